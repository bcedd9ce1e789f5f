//! The referee's clock for one side in one game.

use std::time::Duration;

use super::spec::{EngineSpec, Protocol, TimeLimit};

/// XBoard's `st` has whole seconds only, and HaChu spends 40% of them. So a time per move is given
/// as a sudden-death clock that holds this many moves' time, and gains one move's time after each.
/// HaChu aims to spend 1/58 of such a clock.
const MOVES_ON_CLOCK: i64 = 58;
/// Time saved or overspent on that clock is multiplied by this before the engine is told, so that
/// an engine that spends another fraction of its clock soon averages the time per move too.
const FEEDBACK_GAIN: i64 = 4;

#[derive(Clone, Copy, Debug)]
pub struct GameClock {
    pub control: TimeLimit,
    /// Main time before this move's increment, in microseconds. It goes negative when an engine
    /// uses its time margin, so that the margin is not a second increment.
    left: i64,
    increment: i64,
    /// Byoyomi or USI's `movetime`: given afresh for each move, and lost if unused.
    period: i64,
    margin: i64,
    /// This side's moves, the opening's included: an XBoard engine counts its periods that way.
    moves_made: usize,
}

impl GameClock {
    /// `None` for an engine with no time limit.
    pub fn new(spec: &EngineSpec, moves_made: usize) -> Option<Self> {
        let control = spec.limit.time?;
        let (left, increment, period) = match control {
            TimeLimit::Fischer { base, increment }
            | TimeLimit::Repeating { base, increment, .. } => (micros(base), micros(increment), 0),
            TimeLimit::Byoyomi { base, period } => (micros(base), 0, micros(period)),
            TimeLimit::PerMove(time) => match spec.protocol {
                Protocol::Usi | Protocol::Uci => (0, 0, micros(time)),
                Protocol::XBoard => ((MOVES_ON_CLOCK - 1) * micros(time), micros(time), 0),
            },
        };
        let margin = spec.margin.as_micros() as i64;
        Some(Self { control, left, increment, period, margin, moves_made })
    }

    /// USI's `btime`, which leaves out the increment and the byoyomi.
    pub fn main_time(&self) -> Duration {
        duration(self.left)
    }

    pub fn increment(&self) -> Duration {
        duration(self.increment)
    }

    /// UCI's `wtime`, which includes the increment.
    pub fn uci_time(&self) -> Duration {
        duration(self.left + self.increment)
    }

    /// The moves until a repeating clock is refilled, the next one included.
    pub fn moves_to_go(&self) -> Option<usize> {
        let TimeLimit::Repeating { moves, .. } = self.control else { return None };
        Some(moves as usize - self.moves_made % moves as usize)
    }

    /// XBoard's `time`, which includes the increment.
    pub fn xboard_time(&self) -> Duration {
        let (available, full) =
            (self.left + self.increment + self.period, MOVES_ON_CLOCK * self.increment);
        duration(match self.control {
            TimeLimit::PerMove(_) if full > 0 => {
                (full + FEEDBACK_GAIN * (available - full)).max(self.increment)
            }
            _ => available,
        })
    }

    /// The longest that the next move may take without losing on time.
    pub fn allowance(&self) -> Duration {
        duration(self.left + self.increment + self.period + self.margin)
    }

    pub fn charge(&mut self, spent: Duration) {
        self.left += self.increment - spent.as_micros() as i64;
        if self.period > 0 {
            self.left = self.left.max(0);
        }
        if let (TimeLimit::Repeating { base, .. }, Some(1)) = (self.control, self.moves_to_go()) {
            self.left += micros(base);
        }
        self.moves_made += 1;
    }
}

fn micros(millis: u32) -> i64 {
    1000 * i64::from(millis)
}

fn duration(micros: i64) -> Duration {
    Duration::from_micros(micros.max(0).cast_unsigned())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arena::EngineLimits;

    fn clock(protocol: Protocol, time: TimeLimit) -> GameClock {
        let limit = EngineLimits { time: Some(time), ..EngineLimits::default() };
        GameClock::new(&EngineSpec { protocol, ..EngineSpec::new("engine", limit) }, 0).unwrap()
    }

    /// Main time and allowance after each move, in milliseconds.
    fn readings<const N: usize>(mut clock: GameClock, moves: [u64; N]) -> [(u128, u128); N] {
        moves.map(|spent| {
            clock.charge(Duration::from_millis(spent));
            (clock.main_time().as_millis(), clock.allowance().as_millis())
        })
    }

    #[test]
    fn an_increment_is_saved_and_the_margin_is_owed() {
        let clock = clock(Protocol::Usi, TimeLimit::Fischer { base: 1000, increment: 50 });
        assert_eq!(readings(clock, [20, 1160, 0]), [(1030, 1180), (0, 70), (0, 120)]);
    }

    #[test]
    fn a_repeating_clock_is_refilled_and_keeps_what_was_saved() {
        let clock =
            clock(Protocol::Uci, TimeLimit::Repeating { moves: 2, base: 900, increment: 0 });
        assert_eq!(
            readings(clock, [300; 4]),
            [(600, 700), (1200, 1300), (900, 1000), (1500, 1600)]
        );
        let after_opening = GameClock { moves_made: 5, ..clock };
        assert_eq!((clock.moves_to_go(), after_opening.moves_to_go()), (Some(2), Some(1)));
        assert_eq!(readings(after_opening, [300]), [(1500, 1600)]);
    }

    #[test]
    fn byoyomi_starts_afresh_once_main_time_is_spent() {
        let clock = clock(Protocol::Usi, TimeLimit::Byoyomi { base: 1000, period: 500 });
        assert_eq!(readings(clock, [600, 950, 1]), [(400, 1000), (0, 600), (0, 600)]);
    }

    #[test]
    fn xboard_engines_average_the_time_per_move_whatever_share_they_take() {
        for share in [20, 58, 90] {
            let mut clock = clock(Protocol::XBoard, TimeLimit::PerMove(100));
            let mut total = Duration::ZERO;
            for _ in 0..100 {
                let spent = clock.xboard_time() / share;
                clock.charge(spent);
                total += spent;
            }
            assert!((total / 100).as_millis().abs_diff(100) <= 10, "{share}: {total:?}");
        }
    }
}
