//! The flags that choose a game, its rules and a position.

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Arg, ArgAction, ArgMatches, Command};

use crate::game::{Notation, SetupError};
use crate::variant::{Board, RULE_OPTIONS, RULE_SET, RuleOption, Rules, Variant};

#[derive(Clone, Copy, Debug, clap::Args)]
pub struct GameFlag {
    /// The game
    #[arg(long, value_parser = game_parser(), default_value = Variant::USI_DEFAULT.game_name())]
    pub game: Variant,
}

fn game_parser() -> impl TypedValueParser<Value = Variant> {
    let names =
        Variant::GAMES.map(|game| PossibleValue::new(game.game_name()).alias(game.usi_name()));
    PossibleValuesParser::new(names).try_map(|name| Variant::of_game(&name).ok_or(name))
}

/// `--game`, and a flag for each rule option.
#[derive(Clone, Copy, Debug)]
pub struct GameArgs {
    pub rules: Rules,
}

impl clap::Args for GameArgs {
    fn augment_args(command: Command) -> Command {
        let flag = |option: &RuleOption| {
            let flag = Arg::new(option.flag).long(option.flag);
            if option.is_switch() {
                return flag
                    .action(ArgAction::Set)
                    .num_args(0)
                    .default_missing_value("true")
                    .help(option.help);
            }
            let help = format!("{} [default: {}]", option.help, option.values[0]);
            flag.value_parser(PossibleValuesParser::new(option.values))
                .value_name("RULE")
                .help(help)
        };
        GameFlag::augment_args(command).args(RULE_OPTIONS.map(flag))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for GameArgs {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut rules = Rules::from(GameFlag::from_arg_matches(matches)?.game);
        for option in RULE_OPTIONS {
            let Some(value) = matches.get_one::<String>(option.flag) else { continue };
            // A script may name a rule set whatever the game.
            if option.name != RULE_SET.name && !option.variants.contains(&rules.variant()) {
                let needed = Rules::from(option.variants[0]);
                let rule_set = needed.options().find(|(own, _)| own.name == RULE_SET.name);
                let rule_set =
                    rule_set.map(|(_, set)| format!(" and --rules {set}")).unwrap_or_default();
                let cause = format!(
                    "--{} needs --game {}{rule_set}",
                    option.flag,
                    needed.variant().game_name()
                );
                return Err(clap::Error::raw(clap::error::ErrorKind::ArgumentConflict, cause));
            }
            rules = option.with(rules, value);
        }
        Ok(Self { rules })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|args| *self = args)
    }
}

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
    pub fn board(&self, rules: Rules) -> Result<Board, SetupError> {
        let sfen = self.sfen.as_deref().unwrap_or("startpos").trim_start_matches('\u{feff}').trim();
        // People paste a whole `position` line as often as a bare SFEN.
        let has = |keyword| sfen.split_whitespace().any(|word| word == keyword);
        let before = if has("sfen") || has("position") { "" } else { "sfen" };
        let after = if has("moves") { "" } else { "moves" };
        Board::parse(
            rules,
            &format!("{before} {sfen} {after} {}", self.moves.join(" ")),
            Notation::Usi,
        )
    }
}
