//! Stands in for the search thread where there are no threads. Work waits here until the host has
//! passed on all of its input.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::io;

use super::resources::Resources;

/// Returns whether it is done.
type Step = Box<dyn FnMut(&mut Resources) -> bool>;

thread_local! {
    static QUEUE: RefCell<VecDeque<Step>> = RefCell::default();
    static RESOURCES: RefCell<Resources> = RefCell::new(Resources::new());
}

/// Runs the next piece of work. Returns whether there was one, and it did not pause.
pub fn run_queued() -> bool {
    let Some(mut step) = QUEUE.with_borrow_mut(VecDeque::pop_front) else { return false };
    let is_done = RESOURCES.with_borrow_mut(&mut step);
    if !is_done {
        QUEUE.with_borrow_mut(|queue| queue.push_front(step));
    }
    is_done
}

pub(super) struct SearchThread;

impl SearchThread {
    pub fn spawn() -> io::Result<Self> {
        Ok(Self)
    }

    pub fn run(&self, work: impl FnOnce(&mut Resources) + 'static) {
        let mut work = Some(work);
        self.run_steps(move |resources| work.take().map(|work| work(resources)).is_some());
    }

    pub fn run_steps(&self, step: impl FnMut(&mut Resources) -> bool + 'static) {
        QUEUE.with_borrow_mut(|queue| queue.push_back(Box::new(step)));
    }

    /// Runs `work` after all that is queued. Any job there has been stopped, and so cannot pause.
    pub fn call<T>(&self, work: impl FnOnce(&mut Resources) -> T) -> T {
        while run_queued() {}
        RESOURCES.with_borrow_mut(work)
    }
}
