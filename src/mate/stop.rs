//! Asks the caller whether to stop, often enough to be prompt and seldom enough to cost nothing.

pub struct StopPoller<'a> {
    /// Tells, given the nodes so far, what share of its allowance the solver has spent.
    spent: &'a dyn Fn(u64) -> f64,
    /// The share at which to stop.
    allowed: f64,
    /// The steps between two questions.
    interval: u32,
    countdown: u32,
    stopped: bool,
    pub nodes: u64,
}

impl<'a> StopPoller<'a> {
    pub fn new(spent: &'a dyn Fn(u64) -> f64, interval: u32) -> Self {
        Self { spent, allowed: 1.0, interval, countdown: interval, stopped: false, nodes: 0 }
    }

    /// Lets the work go on for a `share` of the allowance that is left.
    pub fn allow(&mut self, share: f64) {
        let spent = (self.spent)(self.nodes);
        (self.allowed, self.stopped) = (spent + (1.0 - spent) * share, spent >= 1.0);
    }

    /// Counts one step of work. Once it is true, it stays so until more is [allowed](Self::allow).
    #[inline(always)]
    pub fn poll(&mut self) -> bool {
        self.countdown -= 1;
        if self.countdown == 0 {
            self.countdown = self.interval;
            self.stopped = self.stopped || (self.spent)(self.nodes) >= self.allowed;
        }
        self.stopped
    }

    /// The last answer.
    #[inline(always)]
    pub fn is_stopped(&self) -> bool {
        self.stopped
    }
}
