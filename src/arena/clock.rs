//! One side's time in one game.

use std::time::Duration;

use super::spec::{EngineSpec, Protocol, TimeControl};

/// XBoard's `st` has whole seconds only, and HaChu spends 40% of them. So a time per move becomes
/// a sudden-death clock that holds this many moves, topped up after each. HaChu aims at one part
/// in 58 of such a clock.
const MOVES_IN_HAND: i64 = 58;
/// The engine is shown its lead or lag on that clock this many times over, so that one that takes
/// another share soon comes to the right mean.
const STEERING: i64 = 4;

#[derive(Clone, Copy, Debug)]
pub struct Clock {
    pub control: TimeControl,
    /// Main time before this move's increment, in microseconds. An engine that dips into its
    /// margin goes into debt, so that the margin is not a second increment.
    left: i64,
    increment: i64,
    /// Time for each move that cannot be saved.
    period: i64,
    margin: i64,
}

impl Clock {
    /// `None` for an engine with no time limit.
    pub fn new(spec: &EngineSpec) -> Option<Self> {
        let control = spec.limit.time?;
        let micros = |millis: u32| 1000 * i64::from(millis);
        let (left, increment, period) = match control {
            TimeControl::Fischer { base, increment } => (micros(base), micros(increment), 0),
            TimeControl::Byoyomi { base, period } => (micros(base), 0, micros(period)),
            TimeControl::PerMove(time) => match spec.protocol {
                Protocol::Usi => (0, 0, micros(time)),
                Protocol::XBoard => ((MOVES_IN_HAND - 1) * micros(time), micros(time), 0),
            },
        };
        Some(Self { control, left, increment, period, margin: spec.margin.as_micros() as i64 })
    }

    /// USI's `btime`, which leaves out the increment and the byoyomi.
    pub fn main_time(&self) -> Duration {
        duration(self.left)
    }

    pub fn increment(&self) -> Duration {
        duration(self.increment)
    }

    /// XBoard's `time`, which includes them.
    pub fn shown(&self) -> Duration {
        let (available, full) =
            (self.left + self.increment + self.period, MOVES_IN_HAND * self.increment);
        duration(match self.control {
            TimeControl::PerMove(_) if full > 0 => {
                (full + STEERING * (available - full)).max(self.increment)
            }
            _ => available,
        })
    }

    /// When the flag falls.
    pub fn allowance(&self) -> Duration {
        duration(self.left + self.increment + self.period + self.margin)
    }

    pub fn charge(&mut self, spent: Duration) {
        self.left += self.increment - spent.as_micros() as i64;
        if self.period > 0 {
            self.left = self.left.max(0);
        }
    }
}

fn duration(micros: i64) -> Duration {
    Duration::from_micros(micros.max(0).cast_unsigned())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arena::Limit;

    fn clock(protocol: Protocol, time: TimeControl) -> Clock {
        let limit = Limit { time: Some(time), ..Limit::default() };
        Clock::new(&EngineSpec { protocol, ..EngineSpec::new("engine", limit) }).unwrap()
    }

    /// Main time and allowance after each move, in milliseconds.
    fn readings<const N: usize>(mut clock: Clock, moves: [u64; N]) -> [(u128, u128); N] {
        moves.map(|spent| {
            clock.charge(Duration::from_millis(spent));
            (clock.main_time().as_millis(), clock.allowance().as_millis())
        })
    }

    #[test]
    fn an_increment_is_saved_and_the_margin_is_owed() {
        let clock = clock(Protocol::Usi, TimeControl::Fischer { base: 1000, increment: 50 });
        assert_eq!(readings(clock, [20, 1160, 0]), [(1030, 1180), (0, 70), (0, 120)]);
    }

    #[test]
    fn byoyomi_starts_afresh_once_main_time_is_spent() {
        let clock = clock(Protocol::Usi, TimeControl::Byoyomi { base: 1000, period: 500 });
        assert_eq!(readings(clock, [600, 950, 1]), [(400, 1000), (0, 600), (0, 600)]);
    }

    #[test]
    fn xboard_engines_average_the_time_per_move_whatever_share_they_take() {
        for share in [20, 58, 90] {
            let mut clock = clock(Protocol::XBoard, TimeControl::PerMove(100));
            let mut total = Duration::ZERO;
            for _ in 0..100 {
                let spent = clock.shown() / share;
                clock.charge(spent);
                total += spent;
            }
            assert!((total / 100).as_millis().abs_diff(100) <= 10, "{share}: {total:?}");
        }
    }
}
