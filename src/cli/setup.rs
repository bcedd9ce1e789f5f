//! The flags that choose a game and a position.

use clap::ValueEnum;

use crate::chu;
use crate::game::{Game, GameLine, Notation, SetupError, parse_position};

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum GameName {
    Shogi,
    #[value(alias = "chushogi")]
    Chu,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum RulesName {
    Classic,
    Lishogi,
}

#[derive(Clone, Copy, Debug, clap::Args)]
pub struct GameArgs {
    /// The game
    #[arg(long, value_enum, default_value_t = GameName::Shogi)]
    pub game: GameName,
    /// Chu's rule set
    #[arg(long, value_enum, default_value_t = RulesName::Classic)]
    pub rules: RulesName,
}

impl GameArgs {
    pub fn chu_rules(self) -> chu::Rules {
        let set = match self.rules {
            RulesName::Classic => chu::RuleSet::Classic,
            RulesName::Lishogi => chu::RuleSet::Lishogi,
        };
        chu::Rules { set, ..chu::Rules::default() }
    }
}

/// `with_game!(args, G, rules => work)` evaluates `work` with `G` as the chosen game.
macro_rules! with_game {
    ($args:expr, $game:ident, $rules:pat => $work:expr) => {{
        let args: $crate::cli::setup::GameArgs = $args;
        match args.game {
            $crate::cli::setup::GameName::Shogi => {
                type $game = $crate::shogi::Shogi;
                let $rules = $crate::shogi::Rules::default();
                $work
            }
            $crate::cli::setup::GameName::Chu => {
                type $game = $crate::chu::Chu;
                let $rules = args.chu_rules();
                $work
            }
        }
    }};
}
pub(crate) use with_game;

#[derive(Clone, Debug, clap::Args)]
pub struct PositionArgs {
    /// The position, in SFEN [default: the start of the game]
    #[arg(long)]
    pub sfen: Option<String>,
    /// Moves to play first, in USI notation
    #[arg(long, num_args = 1.., value_name = "MOVE")]
    pub moves: Vec<String>,
}

impl PositionArgs {
    pub fn record<G: Game>(&self, rules: G::Rules) -> Result<GameLine<G>, SetupError> {
        let sfen = self.sfen.as_deref().unwrap_or("startpos").trim_start_matches('\u{feff}').trim();
        // People paste a whole `position` line as often as a bare SFEN.
        let has = |keyword| sfen.split_whitespace().any(|word| word == keyword);
        let before = if has("sfen") || has("position") { "" } else { "sfen" };
        let after = if has("moves") { "" } else { "moves" };
        parse_position(
            &format!("{before} {sfen} {after} {}", self.moves.join(" ")),
            Notation::Usi,
            rules,
        )
    }
}
