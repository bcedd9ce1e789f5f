//! The thread that owns the tables and runs jobs in the order given.

use std::sync::mpsc::{self, Sender};
use std::{io, thread};

use super::tables::Tables;
use crate::search::STACK_BYTES;

type Work = Box<dyn FnOnce(&mut Tables) + Send>;

pub(super) struct Worker(Sender<Work>);

impl Worker {
    pub fn spawn() -> io::Result<Self> {
        let (sender, queue) = mpsc::channel::<Work>();
        thread::Builder::new().name("search".into()).stack_size(STACK_BYTES).spawn(move || {
            let mut tables = Tables::new();
            queue.into_iter().for_each(|work| work(&mut tables));
        })?;
        Ok(Self(sender))
    }

    pub fn run(&self, work: impl FnOnce(&mut Tables) + Send + 'static) {
        self.0.send(Box::new(work)).expect("the search thread outlives its handle");
    }

    /// Runs `work` after all that is queued, and waits for it.
    pub fn call<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Tables) -> T + Send + 'static,
    ) -> T {
        let (sender, result) = mpsc::channel();
        self.run(move |tables| drop(sender.send(work(tables))));
        result.recv().expect("the search thread outlives its handle")
    }
}
