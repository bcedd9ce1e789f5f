//! The thread that owns the resources and runs jobs in the order given.

use std::sync::mpsc::{self, Sender};
use std::{io, thread};

use super::resources::Resources;
use crate::search::STACK_BYTES;

type Work = Box<dyn FnOnce(&mut Resources) + Send>;

pub(super) struct SearchThread(Sender<Work>);

impl SearchThread {
    pub fn spawn() -> io::Result<Self> {
        let (sender, queue) = mpsc::channel::<Work>();
        thread::Builder::new().name("search".into()).stack_size(STACK_BYTES).spawn(move || {
            let mut resources = Resources::new();
            queue.into_iter().for_each(|work| work(&mut resources));
        })?;
        Ok(Self(sender))
    }

    pub fn run(&self, work: impl FnOnce(&mut Resources) + Send + 'static) {
        self.0.send(Box::new(work)).expect("the search thread outlives its handle");
    }

    /// Calls `step` until it says that it is done.
    pub fn run_steps(&self, mut step: impl FnMut(&mut Resources) -> bool + Send + 'static) {
        self.run(move |resources| while !step(resources) {});
    }

    /// Runs `work` after all that is queued, and waits for it.
    pub fn call<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Resources) -> T + Send + 'static,
    ) -> T {
        let (sender, result) = mpsc::channel();
        self.run(move |resources| drop(sender.send(work(resources))));
        result.recv().expect("the search thread outlives its handle")
    }
}
