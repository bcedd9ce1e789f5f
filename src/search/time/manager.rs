//! Time management: how long to think.

use std::time::Duration;

use super::clock::Clock;
use super::control::{ClockState, Control};
use super::lag::Lag;
use super::limits::Limits;

/// Lag is reserved for every move up to this ply, at which the most patient clients end a game.
pub(super) const LAST_PLY: u32 = 1000;
/// Lag is reserved for at least this many moves, in case the game goes on all the same.
const FEWEST_MOVES_RESERVED: u32 = 50;
/// The most that a move takes when its whole time is within the overhead.
const HURRIED: Duration = Duration::from_millis(25);
/// Longer clocks are treated as this, which keeps the arithmetic from overflowing.
const LONGEST: Duration = Duration::from_secs(365 * 24 * 3600);

/// The time for one move, counted from when the engine's clock started.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Budget {
    /// Time that is lost if unused.
    least: Duration,
    /// What a move should take on average.
    usual: Duration,
    most: Duration,
}

/// How much of `time` may go to thinking, if the answer can be as late as `lag`.
fn usable(time: Duration, lag: Duration) -> Duration {
    if time > lag { (time - lag).min(LONGEST) } else { (time / 2).min(HURRIED) }
}

impl Limits {
    /// Makes the fixed time, if there is no clock, one that the answer must arrive in.
    pub(crate) fn with_deadline(self) -> Self {
        let period = self.move_time.map(|byoyomi| Clock { byoyomi, ..Clock::default() });
        Self { clock: self.clock.or(period), ..self }
    }

    /// The longest that a search may think, if time limits it. See [`TimeManager::new`] for the plies.
    pub(crate) fn longest(self, ply: u32, typical_plies: u32) -> Option<Duration> {
        TimeManager::new(self, ply, typical_plies).budget(self.clock).map(|budget| budget.most)
    }
}

/// Decides when the main thread's search is over.
pub struct TimeManager {
    limits: Limits,
    /// How many more moves the main time is expected to pay for.
    moves_expected: u32,
    /// The moves until [`LAST_PLY`], this one included.
    moves_possible: u32,
}

impl TimeManager {
    /// `typical_plies` is the usual length of a game, and `ply` how far this one has come.
    pub fn new(limits: Limits, ply: u32, typical_plies: u32) -> Self {
        // A game that has outlasted the usual length is not about to end.
        let plies_left = typical_plies.saturating_sub(ply).max(typical_plies / 2);
        let moves_possible = LAST_PLY.saturating_sub(ply).div_ceil(2).max(1);
        Self { limits, moves_expected: plies_left * 3 / 8, moves_possible }
    }

    fn budget(&self, clock: Option<Clock>) -> Option<Budget> {
        let Limits { move_time, lag, .. } = self.limits;
        let until_flag =
            |clock: Clock| usable(clock.remaining.saturating_add(clock.byoyomi), lag.worst());
        if let Some(time) = move_time {
            // The whole overhead would take most of a short time, so only a clock gets all of it.
            let time =
                usable(time, lag.overhead.min(time / 5)).min(clock.map_or(LONGEST, until_flag));
            return Some(Budget { least: time, usual: time, most: time });
        }
        let clock =
            clock.map(|clock| Clock { increment: clock.increment.min(LONGEST), ..clock })?;
        // A byoyomi that lag could eat is nothing to fall back on.
        Some(if clock.byoyomi > lag.worst() || clock.remaining.is_zero() {
            self.with_byoyomi(clock, until_flag(clock))
        } else {
            self.without_byoyomi(clock, lag)
        })
    }

    /// With byoyomi to fall back on, the main time can be spent sooner and to the end.
    fn with_byoyomi(&self, clock: Clock, until_flag: Duration) -> Budget {
        let main = clock.remaining.min(until_flag);
        let free = until_flag - main;
        let share = main / self.shares(clock) + clock.increment * 3 / 4;
        let usual = (share * 2).min(main) + free;
        let least = if usual >= clock.remaining { usual } else { Duration::ZERO };
        Budget { least, usual, most: (share * 6).min(main) + free }
    }

    /// Shares out what is left once the lag of the moves to come is set aside.
    fn without_byoyomi(&self, clock: Clock, lag: Lag) -> Budget {
        let reserve = |lag: Duration, moves: u32| {
            let later_moves = moves.min(clock.moves_to_go.unwrap_or(moves)).saturating_sub(1);
            lag.saturating_sub(clock.increment) * later_moves
        };
        // A clock too short to pay the overhead on every move would leave no time to think at all,
        // so it pays only for the lag that there is.
        let pays_overhead =
            clock.remaining >= lag.overhead + reserve(lag.overhead, self.moves_possible);
        let reserved = if pays_overhead { lag.overhead.max(lag.measured) } else { lag.measured };
        let moves = self.moves_possible.max(FEWEST_MOVES_RESERVED);
        let spare = clock.remaining.min(LONGEST).saturating_sub(lag.worst());
        let spare = spare.saturating_sub(reserve(reserved, moves));
        // Each move brings its increment, or frees its part of the reserve.
        let income = clock.increment.max(reserved) - lag.measured;
        let share = spare / self.shares(clock) + income * 3 / 4;
        let most = (share * 4).min(spare / 2);
        Budget { least: Duration::ZERO, usual: share.min(most), most }
    }

    /// Into how many parts the main time is cut.
    fn shares(&self, clock: Clock) -> u32 {
        let to_top_up = clock.moves_to_go.map_or(u32::MAX, |moves| moves.saturating_add(1));
        self.moves_expected.min(to_top_up).max(2)
    }

    /// The budget, and how much of it has gone. `None` while no clock runs.
    fn reading(&self, control: &Control) -> Option<(Budget, Duration)> {
        let ClockState::Ours { since, clock } = control.turn() else { return None };
        let budget = self.budget(clock.or(self.limits.clock))?;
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
            let enough = budget.usual.mul_f64(time_scale / 1.6);
            time_scale == 0.0 || used >= budget.least && control.elapsed() >= enough
        })
    }
}
