//! The helper threads, and the memory that each searching thread keeps from move to move.

use std::any::TypeId;
use std::hint::black_box;
use std::io;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};

use super::eval_cache::EvalCache;
use super::history::Histories;
use super::playable::Playable;

/// The stack that a thread needs to search.
pub const STACK_BYTES: usize = 8 << 20;
/// More than a thread allocates while it searches.
const SEARCH_BYTES: usize = 4 << 20;

/// A thread's own tables, shaped for one game.
pub struct ThreadData {
    game: TypeId,
    pub histories: Histories,
    pub eval_cache: EvalCache,
}

impl ThreadData {
    /// The tables in `slot`, made afresh unless they are for this game. `None` if out of memory.
    pub fn fit<G: Playable>(slot: &mut Option<Self>) -> Option<&mut Self> {
        let game = TypeId::of::<G>();
        slot.take_if(|data| data.game != game);
        if slot.is_none() {
            *slot = Some(Self {
                game,
                histories: Histories::new::<G>()?,
                eval_cache: EvalCache::new()?,
            });
        }
        slot.as_mut()
    }

    pub fn clear(&mut self) {
        self.histories.clear();
        self.eval_cache.clear();
    }
}

type HelperJob = Box<dyn FnOnce(&mut Option<ThreadData>) + Send>;

/// A thread that runs jobs in order, until it is dropped.
pub struct Helper(Option<(Sender<HelperJob>, JoinHandle<()>)>);

impl Helper {
    pub fn spawn() -> io::Result<Self> {
        let (sender, jobs) = mpsc::channel::<HelperJob>();
        let builder = thread::Builder::new().name("search".into()).stack_size(STACK_BYTES);
        let thread = builder.spawn(move || {
            let mut data = None;
            jobs.into_iter().for_each(|job| job(&mut data));
        })?;
        Ok(Self(Some((sender, thread))))
    }

    /// Queues a job, whose result arrives on the receiver.
    pub fn run<T: Send + 'static>(
        &self,
        job: impl FnOnce(&mut Option<ThreadData>) -> T + Send + 'static,
    ) -> Receiver<T> {
        let (sender, result) = mpsc::channel();
        if let Some((jobs, _)) = &self.0 {
            let _ = jobs.send(Box::new(move |data| drop(sender.send(job(data)))));
        }
        result
    }
}

impl Drop for Helper {
    /// Waits for the thread, so that its memory is free again.
    fn drop(&mut self) {
        if let Some((jobs, thread)) = self.0.take() {
            drop(jobs);
            let _ = thread.join();
        }
    }
}

/// Whether so many threads could search now, and one more start. Either would abort the program if
/// it found no memory.
pub fn has_room_for(threads: usize) -> bool {
    let mut probe = Vec::<u8>::new();
    let has_room = probe.try_reserve_exact(threads * SEARCH_BYTES + 2 * STACK_BYTES).is_ok();
    black_box(probe);
    has_room
}
