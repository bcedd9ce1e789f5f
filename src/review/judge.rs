//! The searches behind a judgement.
//!
//! The move played and the engine's choice are scored alike, each by a search of the position after
//! it. Comparing the searches before and after the move would instead blame the mover for all that
//! the later one sees further.

use std::sync::{Mutex, PoisonError};

use super::appraisal::{Appraisal, after_move};
use super::effort::{Effort, Pass};
use super::judgement::Judgement;
use crate::base::ResourceError;
use crate::base::score::WON;
use crate::engine::Engine;
use crate::record::GameRecord;
use crate::search::StopSignal;

/// A change in the expected result, from one position to the next, that calls for deep searches.
const SHARP_SWING: f64 = 0.05;

/// Judges the moves of one game's main line. Threads may share it, each with an engine of its own,
/// and the order of their calls does not change the judgements.
pub struct Judge<'a> {
    record: &'a GameRecord,
    effort: Effort,
    stop: &'a StopSignal,
    /// For each position and pass, since neighbouring moves want the same searches.
    appraisals: Vec<[Mutex<Option<Appraisal>>; 2]>,
}

impl<'a> Judge<'a> {
    /// Once `stop` is set, no more moves are judged.
    pub fn new(record: &'a GameRecord, effort: Effort, stop: &'a StopSignal) -> Self {
        let appraisals = (0..=record.moves().len()).map(|_| Default::default()).collect();
        Self { record, effort, stop, appraisals }
    }

    /// Judges the move with this index. It clears the engine, and sets the size of its table.
    /// `None` if there is no such move, or if it was stopped.
    pub fn judge(
        &self,
        engine: &mut Engine,
        index: usize,
    ) -> Result<Option<Judgement>, ResourceError> {
        if index >= self.record.moves().len() || self.stop.is_stopped() {
            return Ok(None);
        }
        engine.set_hash(self.effort.hash_megabytes());
        let mut judgement = None;
        if !self.is_sharp(engine, index)? {
            // A fault must show again in the deep searches, which noise seldom does.
            judgement = Some(self.compare(engine, index, Pass::Quick)?).filter(|it| !it.is_fault());
        }
        let judgement = match judgement {
            Some(judgement) => judgement,
            None => self.compare(engine, index, Pass::Deep)?,
        };
        Ok((!self.stop.is_stopped()).then_some(judgement))
    }

    /// Whether the expected result swings at this move or at the reply, which may be the first to
    /// show what the move did.
    fn is_sharp(&self, engine: &mut Engine, index: usize) -> Result<bool, ResourceError> {
        let (variant, mut wins) = (self.record.start().variant(), Vec::new());
        // The last position first: the threads on earlier moves are busy with the others.
        for (ply, sign) in [(index + 2, 1), (index + 1, -1), (index, 1)] {
            if ply < self.appraisals.len() {
                let score = self.appraise(engine, ply, Pass::Quick)?.score;
                wins.push(variant.expected_result(sign * score));
            }
        }
        Ok(wins.windows(2).any(|pair| (pair[0] - pair[1]).abs() >= SHARP_SWING))
    }

    fn compare(
        &self,
        engine: &mut Engine,
        index: usize,
        pass: Pass,
    ) -> Result<Judgement, ResourceError> {
        let (board, mv) = (self.record.board_at(index), self.record.moves()[index].mv());
        let mut played = self.appraise(engine, index + 1, pass)?.reached_by(mv);
        let before = self.appraise(engine, index, pass)?;

        let mut rival = None;
        if let Some(&choice) = before.line.first() {
            let chosen = after_move(&board, choice);
            // A lion has several ways to spell one move.
            if chosen.key() != after_move(&board, mv).key() {
                rival = Some(match before.proof() {
                    Some(proof) => proof,
                    None => Appraisal::new(engine, chosen, self.effort.limits(pass), self.stop)?
                        .reached_by(choice),
                });
            } else if let Some(proof) = before.proof().filter(|_| played.score.abs() < WON) {
                played = proof;
                played.line[0] = mv;
            }
        }
        let best = rival.filter(|it| it.score > played.score).unwrap_or_else(|| played.clone());
        Ok(Judgement { variant: board.variant(), mover: board.side(), played, best })
    }

    /// The position after so many plies. If another thread is searching it, this waits.
    fn appraise(
        &self,
        engine: &mut Engine,
        plies: usize,
        pass: Pass,
    ) -> Result<Appraisal, ResourceError> {
        let slot = &self.appraisals[plies][pass as usize];
        let mut slot = slot.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(appraisal) = &*slot {
            return Ok(appraisal.clone());
        }
        let (board, limits) = (self.record.board_at(plies), self.effort.limits(pass));
        Ok(slot.insert(Appraisal::new(engine, board, limits, self.stop)?).clone())
    }
}
