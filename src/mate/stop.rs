//! Asks the caller whether to stop, often enough to be prompt and seldom enough to cost nothing.

pub struct StopPoller<'a> {
    should_stop: &'a dyn Fn() -> bool,
    /// The steps between two questions.
    interval: u32,
    countdown: u32,
    stopped: bool,
}

impl<'a> StopPoller<'a> {
    pub fn new(should_stop: &'a dyn Fn() -> bool, interval: u32) -> Self {
        Self { should_stop, interval, countdown: interval, stopped: false }
    }

    /// Counts one step of work. Once it is true, it stays so.
    #[inline(always)]
    pub fn poll(&mut self) -> bool {
        self.countdown -= 1;
        if self.countdown == 0 {
            self.countdown = self.interval;
            self.stopped = self.stopped || (self.should_stop)();
        }
        self.stopped
    }

    /// The last answer.
    #[inline(always)]
    pub fn is_stopped(&self) -> bool {
        self.stopped
    }
}
