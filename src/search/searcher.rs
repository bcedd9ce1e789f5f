//! Lazy SMP: threads search the same root, and help each other through the table.

use std::io;
use std::sync::Arc;
use std::sync::mpsc::{self, Sender};
use std::thread;

use thiserror::Error;

use super::control::Control;
use super::history::History;
use super::request::{Bound, Line, Report, Request};
use super::table::Table;
use super::time::Timer;
use super::worker::Worker;
use crate::eval::{Evaluate, Network};

/// The stack that a thread needs to search.
pub const STACK_BYTES: usize = 8 << 20;
const DEFAULT_HASH_MEGABYTES: usize = 16;

#[derive(Debug, Error)]
pub enum ResourceError {
    #[error("cannot reserve {0} MB for the hash table")]
    Memory(usize),
    #[error("cannot start a thread: {0}")]
    Thread(#[from] io::Error),
}

type Job = Box<dyn FnOnce(&mut History) + Send>;

/// What lasts from move to move: the table, the histories and the helper threads.
pub struct Searcher {
    table: Arc<Table>,
    history: History,
    network: Option<Arc<Network>>,
    /// A helper ends when its sender is dropped.
    helpers: Vec<Sender<Job>>,
    /// Nothing has been searched since the last clearing.
    is_fresh: bool,
}

impl Searcher {
    /// One thread and a small table.
    pub fn new() -> Self {
        let table = Arc::new(Table::new(DEFAULT_HASH_MEGABYTES).expect("out of memory"));
        Self {
            table,
            history: History::default(),
            network: None,
            helpers: Vec::new(),
            is_fresh: true,
        }
    }

    /// Counts the caller's thread. On an error, the threads that did start stay.
    pub fn set_threads(&mut self, threads: usize) -> Result<(), ResourceError> {
        self.helpers.truncate(threads.saturating_sub(1));
        while self.helpers.len() + 1 < threads {
            let (sender, jobs) = mpsc::channel::<Job>();
            thread::Builder::new().name("search".into()).stack_size(STACK_BYTES).spawn(
                move || {
                    let mut history = History::default();
                    jobs.into_iter().for_each(|job| job(&mut history));
                },
            )?;
            self.helpers.push(sender);
        }
        Ok(())
    }

    /// On an error, the old table stays.
    pub fn set_hash(&mut self, megabytes: usize) -> Result<(), ResourceError> {
        self.table = Arc::new(Table::new(megabytes).ok_or(ResourceError::Memory(megabytes))?);
        Ok(())
    }

    /// The network takes the place of the embedded one for its game. Earlier searches are forgotten.
    pub fn set_network(&mut self, network: Option<Arc<Network>>) {
        self.network = network;
        self.clear();
    }

    /// Does now what the first search of a game would otherwise do on its clock.
    pub fn prepare<G: Evaluate>(&mut self) {
        G::embedded();
        self.history.fit::<G>();
        for helper in &self.helpers {
            let _ = helper.send(Box::new(History::fit::<G>));
        }
    }

    /// Forgets all earlier searches.
    pub fn clear(&mut self) {
        if !std::mem::replace(&mut self.is_fresh, true) {
            self.table.clear();
            self.history.clear();
            for helper in &self.helpers {
                let _ = helper.send(Box::new(History::clear));
            }
        }
    }

    /// Searches on this thread and the helpers. `on_report` hears of each iteration but the last,
    /// which is the result. The result has a line if the request has a move.
    pub fn search<G: Evaluate>(
        &mut self,
        request: Request<G>,
        control: &Arc<Control>,
        on_report: &mut dyn FnMut(&Report<G::Move>),
    ) -> Report<G::Move> {
        self.is_fresh = false;
        self.table.begin_search();
        control.begin();
        let request = Arc::new(request);
        let (results, helpers_lines) = mpsc::channel();
        for helper in &self.helpers {
            let (request, control) = (Arc::clone(&request), Arc::clone(control));
            let (table, results) = (Arc::clone(&self.table), results.clone());
            let network = self.network.clone();
            let _ = helper.send(Box::new(move |history| {
                let mut worker =
                    Worker::new(&request, &control, None, &table, network.as_deref(), history);
                let lines = worker.deepen(&mut |_| {});
                worker.share_nodes();
                let _ = results.send(lines);
            }));
        }
        drop(results);

        let timer = Timer::new(request.limits, request.record.position().ply(), G::TYPICAL_PLIES);
        let mut worker = Worker::new(
            &request,
            control,
            Some(timer),
            &self.table,
            self.network.as_deref(),
            &mut self.history,
        );
        let mut lines = worker.deepen(on_report);
        worker.share_nodes();
        control.finish();
        for other in helpers_lines {
            if let ([ours], [theirs]) = (&lines[..], &other[..])
                && outdoes(theirs, ours)
            {
                lines = other;
            }
        }
        worker.report(lines)
    }
}

fn outdoes<M>(line: &Line<M>, other: &Line<M>) -> bool {
    line.bound != Bound::Upper && line.depth >= other.depth && line.score > other.score
}
