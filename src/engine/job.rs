//! What the engine can be asked to do.

use std::sync::Arc;
use std::time::Duration;

use super::constraints::Constraints;
use super::options::Options;
use super::resources::Resources;
use crate::book::BookMove;
use crate::game::Move;
use crate::search::{Control, Limits};

/// When a job may answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// As soon as it is done.
    Play,
    /// After a ponder hit or a stop.
    Ponder,
    /// After a stop. It searches at full strength, and never resigns by score.
    Analyse,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Task {
    /// Choose a move: one of `search_moves`, if any of those is legal. A client that `seeks_mate`
    /// wants it searched for, and not taken from the book.
    Search { limits: Limits, search_moves: Vec<Move>, seeks_mate: bool },
    /// Look for a mate by checks alone.
    Mate { time: Option<Duration> },
    /// Count the lines of this length.
    Perft { depth: u32 },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Go {
    pub task: Task,
    pub mode: Mode,
    /// A legal move to suppose played first.
    pub after: Option<Move>,
}

/// A request with all that the search thread needs for it.
pub(super) struct Job {
    pub go: Go,
    pub options: Options,
    pub constraints: Constraints,
    pub control: Arc<Control>,
    /// What the opening book offers, if the job [may use it](Self::may_use_book).
    pub book_moves: Vec<BookMove>,
}

impl Job {
    /// Whether the best move is wanted for its own sake, and will not be played.
    pub fn is_analysis(&self) -> bool {
        self.go.mode == Mode::Analyse || self.options.analyse_mode
    }

    pub fn may_use_book(&self) -> bool {
        matches!(self.go.task, Task::Search { seeks_mate: false, .. })
            && self.options.own_book
            && self.options.tsume_attacker.is_none()
            && !self.is_analysis()
    }

    /// Gives the search its table back, unless the solver is the likelier to need the memory next.
    pub fn reclaim_memory(&self, resources: &mut Resources) {
        if matches!(self.go.task, Task::Search { .. }) && self.options.tsume_attacker.is_none() {
            resources.reclaim();
        }
    }
}
