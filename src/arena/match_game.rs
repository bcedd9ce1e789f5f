//! A finished game of a match, as the log stores it.

use serde::{Deserialize, Serialize};

use crate::base::{Colour, Score};
use crate::record::GameResult;
use crate::variant::{Board, Rules};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct MatchGame {
    /// Counts from 1. The schedule says which engines and opening it stands for.
    pub number: usize,
    /// When the game began, as `2026-01-31T23:59:00Z`. Version 1 of the log did not say.
    pub started: Option<String>,
    pub sente: String,
    pub gote: String,
    #[serde(with = "winner")]
    pub winner: Option<Colour>,
    pub reason: String,
    /// What the loser did wrong, if the game was forfeited.
    pub forfeit: Option<String>,
    pub sfen: String,
    /// In USI notation, starting with the opening's.
    pub moves: Vec<String>,
    pub opening_plies: usize,
    /// One for each move after the opening. Version 1 of the log had none.
    pub searches: Vec<SearchSummary>,
    /// How many moves each colour's engine made, and the time that they took.
    pub engine_moves: [usize; 2],
    pub engine_ms: [u64; 2],
}

impl MatchGame {
    /// The game at its end.
    pub(super) fn replay(&self, rules: Rules) -> Result<Board, String> {
        let mut board = Board::from_sfen(rules, &self.sfen).map_err(|it| it.to_string())?;
        self.moves.iter().try_for_each(|text| board.play(text)).map_err(|it| it.to_string())?;
        Ok(board)
    }
}

pub fn game_result(winner: Option<Colour>) -> GameResult {
    winner.map_or(GameResult::Draw, GameResult::Win)
}

/// What an engine last said of its search for a move, and how long that took by the referee's clock.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SearchSummary {
    /// For the side that moved.
    pub score: Option<Score>,
    pub depth: Option<u32>,
    pub ms: u64,
}

mod winner {
    use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

    use crate::base::Colour;

    pub fn serialize<S: Serializer>(winner: &Option<Colour>, out: S) -> Result<S::Ok, S::Error> {
        winner.map(|side| side.to_string()).serialize(out)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<Option<Colour>, D::Error> {
        let Some(text) = Option::<String>::deserialize(input)? else { return Ok(None) };
        let side = Colour::BOTH.into_iter().find(|side| side.to_string() == text);
        side.map(Some).ok_or_else(|| de::Error::custom(format!("bad winner '{text}'")))
    }
}
