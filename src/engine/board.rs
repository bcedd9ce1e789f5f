//! The game in progress. This is where shogi or chu is chosen.

use super::constraints::Constraints;
use super::options::{GameKind, Options};
use crate::base::Colour;
use crate::chu::Chu;
use crate::game::{Game, GameLine, MoveError, Notation, Outcome, SetupError, parse_position};
use crate::shogi::Shogi;

#[derive(Clone)]
pub enum AnyRecord {
    Shogi(GameLine<Shogi>),
    Chu(GameLine<Chu>),
}

/// Compiles `$body` once for each game, with `$record` bound to its record.
macro_rules! with_record {
    ($any:expr, $record:ident => $body:expr) => {
        match $any {
            $crate::engine::AnyRecord::Shogi($record) => $body,
            $crate::engine::AnyRecord::Chu($record) => $body,
        }
    };
}
pub(crate) use with_record;

/// A game of either kind, read and written in one notation.
///
/// Clients differ on when a game ends, so it takes moves past the end.
#[derive(Clone)]
pub struct Board {
    pub(super) record: AnyRecord,
    notation: Notation,
}

impl Board {
    pub(super) fn start(options: &Options, constraints: Constraints) -> Self {
        let record = match options.game {
            GameKind::Shogi => {
                AnyRecord::Shogi(GameLine::new(Shogi::start(options.shogi_rules(constraints))))
            }
            GameKind::Chu => {
                AnyRecord::Chu(GameLine::new(Chu::start(options.chu_rules(constraints))))
            }
        };
        Self { record, notation: constraints.notation }
    }

    pub(super) fn parse(
        text: &str,
        options: &Options,
        constraints: Constraints,
    ) -> Result<Self, SetupError> {
        let notation = constraints.notation;
        let record = match options.game {
            GameKind::Shogi => {
                AnyRecord::Shogi(parse_position(text, notation, options.shogi_rules(constraints))?)
            }
            GameKind::Chu => {
                AnyRecord::Chu(parse_position(text, notation, options.chu_rules(constraints))?)
            }
        };
        Ok(Self { record, notation })
    }

    /// The same game under the rules of `options`, if they allow it.
    pub(super) fn replay(&self, options: &Options, constraints: Constraints) -> Option<Self> {
        let text = with_record!(&self.record, record => format!(
            "sfen {} moves {}",
            record.positions()[0].to_text(Notation::Usi),
            move_texts(&record.positions()[0], record.moves(), Notation::Usi).join(" "),
        ));
        let replayed =
            Self::parse(&text, options, Constraints { notation: Notation::Usi, ..constraints });
        Some(Self { record: replayed.ok()?.record, notation: self.notation })
    }

    /// Files, and ranks.
    pub fn size(&self) -> usize {
        match self.record {
            AnyRecord::Shogi(_) => Shogi::SIZE,
            AnyRecord::Chu(_) => Chu::SIZE,
        }
    }

    pub fn side(&self) -> Colour {
        with_record!(&self.record, record => record.position().side())
    }

    /// The moves played since the position was set up.
    pub fn plies_played(&self) -> usize {
        with_record!(&self.record, record => record.moves().len())
    }

    pub fn outcome(&self) -> Option<Outcome> {
        with_record!(&self.record, record => record.outcome())
    }

    pub fn diagram(&self) -> String {
        with_record!(&self.record, record => record.position().diagram())
    }

    pub fn position_text(&self, notation: Notation) -> String {
        with_record!(&self.record, record => record.position().to_text(notation))
    }

    /// The engine's own spelling of a move, if it is legal.
    pub fn spell(&self, text: &str) -> Result<String, MoveError> {
        with_record!(&self.record, record => {
            let mv = record.parse_played_move(text, self.notation)?;
            Ok(record.position().move_text(mv, self.notation))
        })
    }

    pub fn play(&mut self, text: &str) -> Result<(), MoveError> {
        with_record!(&mut self.record, record => {
            record.play(record.parse_played_move(text, self.notation)?);
        });
        Ok(())
    }

    /// Takes back the last move, if there is one.
    pub fn undo(&mut self) {
        with_record!(&mut self.record, record => { record.undo(); });
    }
}

/// Writes a line of play from `start`.
pub(super) fn move_texts<G: Game>(start: &G, moves: &[G::Move], notation: Notation) -> Vec<String> {
    let mut position = *start;
    let write_and_play = |&mv: &G::Move| {
        let text = position.move_text(mv, notation);
        position = position.after(mv);
        text
    };
    moves.iter().map(write_and_play).collect()
}
