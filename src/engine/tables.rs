//! The memory and the threads that the options grant. The search and the solver take turns with
//! the memory.

use super::options::{GameKind, Options};
use crate::chu::Chu;
use crate::mate::{MemoryError, Solver};
use crate::search::{ResourceError, Searcher};
use crate::shogi::Shogi;

/// What the search keeps while the solver has the rest.
const LEAST_MEGABYTES: usize = 1;

pub(super) struct Tables {
    searcher: Searcher,
    solver: Option<Solver>,
    /// For both together. 0 until the options have been applied.
    megabytes: usize,
    is_shrunk: bool,
}

impl Tables {
    pub fn new() -> Self {
        Self { searcher: Searcher::new(), solver: None, megabytes: 0, is_shrunk: false }
    }

    pub fn fit(&mut self, options: &Options) -> Result<(), ResourceError> {
        let (megabytes, threads) = (options.hash_megabytes as usize, options.threads as usize);
        if self.megabytes != megabytes {
            self.give_to_search(megabytes)?;
        }
        match options.game {
            GameKind::Shogi => self.searcher.prepare::<Shogi>(threads),
            GameKind::Chu => self.searcher.prepare::<Chu>(threads),
        }
    }

    pub fn clear(&mut self) {
        self.searcher.clear();
    }

    /// Takes the memory back from the solver. That is slow, so no clock may be running.
    pub fn reclaim(&mut self) {
        if self.is_shrunk
            && let Err(error) = self.give_to_search(self.megabytes)
        {
            log::warn!("{error}");
        }
    }

    pub fn searcher(&mut self) -> &mut Searcher {
        &mut self.searcher
    }

    pub fn solver(&mut self) -> Result<&mut Solver, MemoryError> {
        let solver = match self.solver.take() {
            Some(solver) => solver,
            None => {
                self.is_shrunk |= self.searcher.set_hash(LEAST_MEGABYTES).is_ok();
                Solver::new(self.megabytes.saturating_sub(LEAST_MEGABYTES).max(LEAST_MEGABYTES))?
            }
        };
        Ok(self.solver.insert(solver))
    }

    fn give_to_search(&mut self, megabytes: usize) -> Result<(), ResourceError> {
        self.solver = None;
        self.searcher.set_hash(megabytes)?;
        (self.megabytes, self.is_shrunk) = (megabytes, false);
        Ok(())
    }
}
