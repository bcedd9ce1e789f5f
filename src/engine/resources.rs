//! The memory and the threads that an engine is granted. The search and the solver take turns with
//! the memory.

use crate::base::ResourceError;
use crate::mate::Solver;
use crate::search::Searcher;
use crate::variant::{Rules, with_game};

/// What the search keeps while the solver has the rest.
const LEAST_MEGABYTES: usize = 1;

pub(super) struct Resources {
    searcher: Searcher,
    solver: Option<Solver>,
    /// For both together. 0 until the options have been applied.
    megabytes: usize,
    is_shrunk: bool,
    rules: Option<Rules>,
}

impl Resources {
    pub fn new() -> Self {
        Self {
            searcher: Searcher::new(),
            solver: None,
            megabytes: 0,
            is_shrunk: false,
            rules: None,
        }
    }

    /// Gets ready to search under `rules`. What was learnt under others would mislead, and goes.
    pub fn fit(
        &mut self,
        rules: Rules,
        megabytes: usize,
        threads: usize,
    ) -> Result<(), ResourceError> {
        if self.megabytes != megabytes {
            self.give_to_search(megabytes)?;
        }
        with_game!(rules, G, _ => self.searcher.prepare::<G>(threads))?;
        if self.rules.replace(rules).is_some_and(|old| !old.plays_like(rules)) {
            self.clear();
        }
        Ok(())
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

    pub fn solver(&mut self) -> Result<&mut Solver, ResourceError> {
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
