//! The list of games, and the macro that turns a choice among them into a type.

use std::path::Path;

use crate::base::Score;
use crate::base::score::{plies_to_mate, sigmoid};
use crate::chu::{self, Chu, RuleSet};
use crate::game::{Game, GameLine, PieceKind, PieceNames};
use crate::nnue::{Network, NetworkError, Nnue};
use crate::shogi::{self, Shogi};

/// A game, with its rule set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Variant {
    /// Shogi.
    Shogi,
    /// Chu shogi by the historic rules.
    ChuClassic,
    /// Chu shogi as lishogi.org plays it.
    ChuLishogi,
}

/// A [`Variant`], with a value for each of the rule options that refine it.
///
/// ```
/// use shishi::{Board, Rules, Variant};
///
/// let rules = Rules::from(Variant::Shogi).with_option("Impasse", "try-rule")?;
/// let mut board = Board::from_sfen(rules, "9/4K4/9/9/k8/9/9/9/9 b - 1")?;
/// board.play("5b5a")?;
/// assert_eq!(board.outcome().unwrap().to_string(), "sente try");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rules {
    variant: Variant,
    // A client may set a game's options before it chooses that game, so each game's are kept.
    pub(crate) shogi: shogi::Rules,
    pub(crate) chu: chu::Rules,
}

/// A line of play in any game.
#[derive(Clone)]
pub enum AnyLine {
    Shogi(GameLine<Shogi>),
    Chu(GameLine<Chu>),
}

/// Compiles `work` once for each game, and runs the copy for the chosen one.
///
/// - `with_game!(rules, G, game_rules => work)` takes [`Rules`] or a [`Variant`], and binds `G` to
///   the game's type and `game_rules` to its `G::Rules`.
/// - `with_game!(any_line, line => work)` binds `line` to the `GameLine<G>` in an [`AnyLine`].
macro_rules! with_game {
    ($rules:expr, $G:ident, $game_rules:pat => $work:expr) => {{
        let rules: $crate::variant::Rules = $rules.into();
        match rules.variant() {
            $crate::variant::Variant::Shogi => {
                type $G = $crate::shogi::Shogi;
                let $game_rules = rules.shogi;
                $work
            }
            $crate::variant::Variant::ChuClassic | $crate::variant::Variant::ChuLishogi => {
                type $G = $crate::chu::Chu;
                let $game_rules = rules.chu;
                $work
            }
        }
    }};
    ($any:expr, $line:ident => $work:expr) => {
        match $any {
            $crate::variant::AnyLine::Shogi($line) => $work,
            $crate::variant::AnyLine::Chu($line) => $work,
        }
    };
}
pub(crate) use with_game;

impl From<GameLine<Shogi>> for AnyLine {
    fn from(line: GameLine<Shogi>) -> Self {
        Self::Shogi(line)
    }
}

impl From<GameLine<Chu>> for AnyLine {
    fn from(line: GameLine<Chu>) -> Self {
        Self::Chu(line)
    }
}

impl Variant {
    /// Each game, under its usual rule set.
    pub(crate) const GAMES: [Self; 2] = [Self::Shogi, Self::ChuClassic];
    /// The game of a USI or UCI session that names none, and of the command line.
    pub(crate) const USI_DEFAULT: Self = Self::Shogi;
    /// The game of an XBoard session that names none.
    pub(crate) const XBOARD_DEFAULT: Self = Self::ChuClassic;

    /// The number of files, which is also that of ranks.
    pub fn size(self) -> usize {
        with_game!(self, G, _ => G::SIZE)
    }

    /// `shogi` or `chu`.
    pub fn game_name(self) -> &'static str {
        with_game!(self, G, _ => G::NAME)
    }

    /// The English name of a kind of piece, if this game has it.
    pub fn piece_name(self, kind: PieceKind) -> Option<&'static str> {
        self.piece_names(kind).map(|names| names.english)
    }

    /// All the names of a kind of piece, if this game has it.
    pub fn piece_names(self, kind: PieceKind) -> Option<&'static PieceNames> {
        self.pieces().iter().find(|names| names.kind == kind)
    }

    /// Every kind of piece in this game.
    pub fn pieces(self) -> &'static [PieceNames] {
        with_game!(self, G, _ => G::PIECES)
    }

    /// The expected result, from 0 to 1, at a score that an engine reports. A lead of 600 in shogi,
    /// or 500 in chu, multiplies the odds of winning by e.
    pub fn expected_result(self, score: Score) -> f64 {
        match plies_to_mate(score) {
            Some(_) => f64::from(score > 0),
            None => sigmoid(f64::from(score) / f64::from(with_game!(self, G, _ => G::POINTS_UNIT))),
        }
    }

    /// A reported score that is not a forced result, on the scale that XBoard is shown.
    pub(crate) fn xboard_points(self, score: Score) -> Score {
        with_game!(self, G, _ => score * G::XBOARD_POINTS_UNIT / G::POINTS_UNIT)
    }

    pub(crate) fn has_hands(self) -> bool {
        with_game!(self, G, _ => G::HAS_HANDS)
    }

    /// The value of `USI_Variant`.
    pub(crate) fn usi_name(self) -> &'static str {
        with_game!(self, G, _ => G::USI_NAME)
    }

    /// The game with this name or USI name, under its usual rule set.
    pub(crate) fn of_game(name: &str) -> Option<Self> {
        Self::GAMES.into_iter().find(|game| [game.game_name(), game.usi_name()].contains(&name))
    }

    pub(crate) fn is_same_game(self, other: Self) -> bool {
        self.game_name() == other.game_name()
    }

    /// Reads a network, and tells which game it is for.
    pub(crate) fn load_network(path: &Path) -> Result<(Self, Network), NetworkError> {
        let network =
            Network::load(path, &Self::GAMES.map(|game| with_game!(game, G, _ => G::GEOMETRY)))?;
        let suits = |game: &Self| with_game!(*game, G, _ => network.suits::<G>());
        Ok((Self::GAMES.into_iter().find(suits).expect("it was read for one of them"), network))
    }
}

impl From<Variant> for Rules {
    fn from(variant: Variant) -> Self {
        let set = if variant == Variant::ChuLishogi { RuleSet::Lishogi } else { RuleSet::Classic };
        Self {
            variant,
            shogi: shogi::Rules::default(),
            chu: chu::Rules { set, ..chu::Rules::default() },
        }
    }
}

impl Rules {
    /// The game and its rule set.
    pub fn variant(self) -> Variant {
        self.variant
    }

    /// The same options for the game of `variant`. They choose its rule set.
    pub(crate) fn with_game(self, variant: Variant) -> Self {
        let variant = match (variant, self.chu.set) {
            (Variant::Shogi, _) => variant,
            (Variant::ChuClassic | Variant::ChuLishogi, RuleSet::Classic) => Variant::ChuClassic,
            (Variant::ChuClassic | Variant::ChuLishogi, RuleSet::Lishogi) => Variant::ChuLishogi,
        };
        Self { variant, ..self }
    }
}
