//! A finished game of a match, as the log stores it.

use serde::{Deserialize, Serialize};

use crate::base::Colour;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MatchGame {
    /// Counts from 1. Games 1 and 2 share an opening, and the first engine is sente in the odd
    /// ones.
    pub number: usize,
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
    /// How many moves each colour's engine made, and the time that they took.
    pub engine_moves: [usize; 2],
    pub engine_ms: [u64; 2],
}

impl MatchGame {
    /// Which engine had this colour: 0 for the first.
    pub fn engine(&self, side: Colour) -> usize {
        engine_of(self.number, side)
    }
}

/// Which engine has this colour in game `number`: 0 for the first.
pub fn engine_of(number: usize, side: Colour) -> usize {
    (number - 1 + side.index()) % 2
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
