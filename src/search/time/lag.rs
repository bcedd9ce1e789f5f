//! Lag: what a client's clock charges for a move beyond the time that the engine took.

use std::time::Duration;

use super::clock::Clock;

/// Each sample counts this much less with every later one.
const DECAY: f64 = 31.0 / 32.0;
/// Lag varies, so a little more than its mean is expected.
const MARGIN: f64 = 1.125;
/// The most that a client's rounding can add to a clock.
const ROUNDING: Duration = Duration::from_millis(20);

/// What is known of the lag of each move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Lag {
    /// The most that the user expects.
    pub overhead: Duration,
    /// What this client may charge to a clock on top of that.
    pub surcharge: Duration,
    /// What earlier moves suggest for both together.
    pub measured: Duration,
}

impl Lag {
    pub(super) fn worst(self) -> Duration {
        self.overhead + self.surcharge
    }
}

/// Measures lag by comparing the clocks of the engine's successive turns.
#[derive(Debug, Default)]
pub struct LagMeter {
    /// The ply of the next turn, and the main time that it would have with no lag.
    forecast: Option<(usize, Duration)>,
    /// A weighted sum of samples. One may be negative, since clients round their clocks.
    seconds: f64,
    weight: f64,
}

impl LagMeter {
    /// Records a turn that began at `ply` with `clock`, and that the engine answered in `taken`.
    pub fn record(&mut self, ply: usize, clock: Clock, taken: Duration) {
        if let Some((_, forecast)) = self.forecast.filter(|&(due, _)| due == ply) {
            // A clock that is well ahead of the forecast was given time, which says nothing.
            let sample = forecast.as_secs_f64() - clock.remaining.as_secs_f64();
            if sample > -ROUNDING.as_secs_f64() {
                self.seconds = self.seconds * DECAY + sample;
                self.weight = self.weight * DECAY + 1.0;
            }
        }
        let is_topped_up = clock.moves_to_go == Some(1);
        let left = clock.remaining.checked_sub(taken).filter(|_| !is_topped_up);
        self.forecast = left.map(|left| (ply + 2, left + clock.increment));
    }

    /// A measurement above the two bounds is taken for a clock that was set by hand.
    pub fn lag(&self, overhead: Duration, surcharge: Duration) -> Lag {
        let mean = self.seconds.max(0.0) / self.weight.max(1.0);
        let measured = Duration::from_secs_f64(mean * MARGIN).min(overhead + surcharge);
        Lag { overhead, surcharge, measured }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The lag in milliseconds after turns of 100 ms each, given by their ply and main time.
    fn measured(turns: &[(usize, u64)]) -> u128 {
        let (mut meter, ms) = (LagMeter::default(), Duration::from_millis);
        for &(ply, remaining) in turns {
            let clock = Clock { remaining: ms(remaining), increment: ms(30), ..Clock::default() };
            meter.record(ply, clock, ms(100));
        }
        meter.lag(ms(50), ms(10)).measured.as_micros().div_ceil(100) / 10
    }

    #[test]
    fn lag_is_what_the_clock_lost_beyond_the_thinking() {
        assert_eq!(measured(&[(0, 9000), (2, 8930)]), 0);
        assert_eq!(measured(&[(0, 9000), (2, 8890), (4, 8780)]), 45);
        assert_eq!(measured(&[(0, 9000), (2, 1000)]), 60);
    }

    #[test]
    fn a_new_game_or_a_gift_of_time_is_no_sample() {
        assert_eq!(measured(&[(40, 9000), (0, 1000)]), 0);
        assert_eq!(measured(&[(0, 9000), (2, 8890), (4, 23_780)]), 45);
    }
}
