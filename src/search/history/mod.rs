//! What a thread has learnt of moves and evaluations elsewhere in the tree. It lasts a whole game.

mod capture;
mod correction;
mod gravity;
mod move_features;
mod quiet;

use capture::CaptureHistory;
use correction::CorrectionHistory;
pub use correction::{CORRECTION_GRAIN, CorrectionIndices, CorrectionKeys};
pub use gravity::HISTORY_LIMIT;
use move_features::MoveFeatureHistory;
use quiet::QuietHistory;
pub use quiet::{Continuation, PreviousMoves, QuietEntries, QuietRows};

use super::playable::Playable;

pub struct Histories {
    pub quiet: QuietHistory,
    pub capture: CaptureHistory,
    pub move_features: MoveFeatureHistory,
    pub correction: CorrectionHistory,
}

impl Histories {
    /// `None` if the memory cannot be had.
    pub fn new<G: Playable>() -> Option<Self> {
        Some(Self {
            quiet: QuietHistory::new::<G>()?,
            capture: CaptureHistory::new::<G>()?,
            move_features: MoveFeatureHistory::new()?,
            correction: CorrectionHistory::new::<G>()?,
        })
    }

    pub fn clear(&mut self) {
        self.quiet.clear();
        self.capture.clear();
        self.move_features.clear();
        self.correction.clear();
    }
}
