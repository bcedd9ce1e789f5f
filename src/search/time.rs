//! How long to think.

use std::time::Duration;

use super::control::{ClockState, Control};
use super::request::{Clock, Limits};

/// The time for one move, counted from when the engine's clock started.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget {
    /// Time that is lost if unused.
    least: Duration,
    /// What a move should take on average.
    usual: Duration,
    most: Duration,
}

impl Budget {
    /// `moves_left` is how many more moves the main time is expected to pay for.
    pub fn new(clock: Clock, moves_left: u32) -> Self {
        let total = clock.remaining.saturating_add(clock.byoyomi).min(LONGEST);
        let usable = total - clock.overhead.min(total / 2);
        let main = clock.remaining.min(usable);
        let free = usable - main;
        let moves = clock
            .moves_to_go
            .map_or(moves_left, |to_go| to_go.saturating_add(1).min(moves_left))
            .max(2);
        let share = main / moves + clock.increment.min(LONGEST) * 3 / 4;
        if clock.byoyomi.is_zero() {
            let most = (share * 4).min(main / 2);
            return Self { least: Duration::ZERO, usual: share.min(most), most };
        }
        // With byoyomi to fall back on, the main time can be spent sooner and to the end.
        let usual = (share * 2).min(main) + free;
        let least = if usual >= clock.remaining { usual } else { Duration::ZERO };
        Self { least, usual, most: (share * 6).min(main) + free }
    }
}

/// Longer clocks are treated as this, which keeps the arithmetic from overflowing.
const LONGEST: Duration = Duration::from_secs(365 * 24 * 3600);

/// Decides when the main thread's search is over.
pub struct TimeManager {
    limits: Limits,
    moves_left: u32,
}

impl TimeManager {
    /// `typical_plies` is the usual length of a game, and `ply` how far this one has come.
    pub fn new(limits: Limits, ply: u32, typical_plies: u32) -> Self {
        // A game that has outlasted the usual length is not about to end.
        let plies_left = typical_plies.saturating_sub(ply).max(typical_plies / 2);
        Self { limits, moves_left: plies_left * 3 / 8 }
    }

    /// The budget, and how much of it has gone. `None` while no clock runs.
    fn reading(&self, control: &Control) -> Option<(Budget, Duration)> {
        let ClockState::Ours { since, clock } = control.turn() else { return None };
        let budget = match self.limits.move_time {
            Some(time) => Budget { least: time, usual: time, most: time },
            None => Budget::new(clock.or(self.limits.clock)?, self.moves_left),
        };
        Some((budget, control.elapsed().saturating_sub(since)))
    }

    /// Whether to stop in the middle of an iteration.
    pub fn is_up(&self, control: &Control) -> bool {
        self.reading(control).is_some_and(|(budget, used)| {
            let pondered_enough =
                control.elapsed().saturating_sub(used) >= budget.most && used >= budget.least;
            used >= budget.most || pondered_enough
        })
    }

    /// Whether to start no further iteration. `time_scale` is 1 for a search of average stability, and
    /// 0 when there is nothing to think about.
    pub fn is_enough(&self, control: &Control, time_scale: f64) -> bool {
        // An iteration that starts now would end at about 1.6 times the time so far.
        self.reading(control).is_some_and(|(budget, used)| {
            let enough = budget.usual.min(LONGEST).mul_f64(time_scale / 1.6);
            time_scale == 0.0 || used >= budget.least && control.elapsed() >= enough
        })
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;
    use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

    use super::*;

    const fn ms(millis: u64) -> Duration {
        Duration::from_millis(millis)
    }

    fn clock(remaining: u64, increment: u64, byoyomi: u64) -> Clock {
        let [remaining, increment, byoyomi] = [remaining, increment, byoyomi].map(ms);
        Clock { remaining, increment, byoyomi, moves_to_go: None, overhead: ms(20) }
    }

    /// The shortest and the longest that a move may take, in milliseconds of a stopwatch that the
    /// test turns. The search first ponders for `pondered`.
    fn span(limits: Limits, ply: u32, typical_plies: u32, pondered: u64) -> (u64, u64) {
        let now = Arc::new(AtomicU64::new(pondered));
        let reader = Arc::clone(&now);
        let control =
            Control::with_stopwatch(Box::new(move || ms(reader.load(Relaxed)))).pondering();
        let timer = TimeManager::new(limits, ply, typical_plies);
        assert!(!timer.is_up(&control) && !timer.is_enough(&control, 0.0));
        control.ponder_hit(None);
        let first = |done: &dyn Fn() -> bool| {
            (0..).find(|time| {
                now.store(pondered + time, Relaxed);
                done()
            })
        };
        let longest = first(&|| timer.is_up(&control)).unwrap();
        (first(&|| timer.is_enough(&control, 1.0)).unwrap().min(longest), longest)
    }

    fn on(clock: Clock) -> Limits {
        Limits { clock: Some(clock), ..Limits::default() }
    }

    #[test]
    fn byoyomi_is_used_nearly_in_full_and_never_overrun() {
        assert_eq!(span(on(clock(0, 0, 1000)), 50, 120, 0), (980, 980));
        assert_eq!(span(on(clock(0, 0, 100)), 50, 120, 5000), (80, 80));
        assert_eq!(span(on(clock(0, 0, 10)), 50, 120, 0), (5, 5));
        let (shortest, longest) = span(on(clock(300, 0, 1000)), 50, 120, 0);
        assert!(shortest >= 980 && longest <= 1280);
    }

    #[test]
    fn a_fixed_time_beats_the_clock_and_pays_no_overhead() {
        let limits = Limits { move_time: Some(ms(250)), ..on(clock(9000, 0, 0)) };
        assert_eq!(span(limits, 0, 120, 0), (250, 250));
    }

    #[test]
    fn no_clock_runs_out_even_if_every_move_takes_its_longest() {
        for (start, increment, period) in [(2000, 0, None), (2000, 50, None), (3000, 0, Some(40))] {
            let mut remaining = start;
            for played in 0..500 {
                let moves_to_go = period.map(|period| period - played % period);
                let limits = on(Clock { moves_to_go, ..clock(remaining, increment, 0) });
                let (_, longest) = span(limits, 2 * played, 500, 0);
                assert!(longest < remaining, "move {played} of {start}+{increment}");
                // The test's stopwatch rounds up to whole milliseconds.
                remaining -= longest.saturating_sub(1);
                remaining += increment + if moves_to_go == Some(1) { start } else { 0 };
            }
        }
    }

    #[test]
    fn a_long_game_is_given_less_for_each_move() {
        let usual = |typical_plies| span(on(clock(60_000, 0, 0)), 0, typical_plies, 0).0;
        assert!(usual(500) * 3 < usual(120));
    }

    #[test]
    fn a_long_ponder_is_answered_at_once() {
        assert_eq!(span(on(clock(60_000, 0, 0)), 0, 120, 30_000), (0, 0));
    }
}
