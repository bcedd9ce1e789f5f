//! The memory and the threads that the options grant.

use super::options::Options;
use crate::search::{ResourceError, Searcher};

pub(super) struct Tables {
    searcher: Searcher,
    /// `None` until the options have been applied once.
    megabytes: Option<usize>,
    threads: usize,
}

impl Tables {
    pub fn new() -> Self {
        Self { searcher: Searcher::new(), megabytes: None, threads: 1 }
    }

    pub fn fit(&mut self, options: &Options) -> Result<(), ResourceError> {
        let (megabytes, threads) = (options.hash_megabytes as usize, options.threads as usize);
        if self.megabytes != Some(megabytes) {
            self.searcher.set_hash(megabytes)?;
            self.megabytes = Some(megabytes);
        }
        if let Err(error) = self.searcher.set_threads(threads) {
            self.searcher.set_threads(self.threads)?;
            return Err(error);
        }
        self.threads = threads;
        Ok(())
    }

    pub fn clear(&mut self) {
        self.searcher.clear();
    }

    pub fn searcher(&mut self) -> &mut Searcher {
        &mut self.searcher
    }
}
