//! The timer, against a stopwatch that the tests turn.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use fastrand::Rng;

use super::lag::Lag;
use super::manager::LAST_PLY;
use super::*;

const SHOGI_PLIES: u32 = 140;
const CHU_PLIES: u32 = 500;
const MOVES: u32 = LAST_PLY / 2;

const fn ms(millis: u64) -> Duration {
    Duration::from_millis(millis)
}

fn clock(remaining: u64, increment: u64, byoyomi: u64) -> Clock {
    let [remaining, increment, byoyomi] = [remaining, increment, byoyomi].map(ms);
    Clock { remaining, increment, byoyomi, moves_to_go: None }
}

fn on(clock: Clock) -> Limits {
    let lag = Lag { overhead: ms(20), ..Lag::default() };
    Limits { clock: Some(clock), lag, ..Limits::default() }
}

/// The shortest and the longest that a move may take, to the microsecond below. The search first
/// ponders for `pondered`.
fn span(limits: Limits, ply: u32, typical_plies: u32, pondered: Duration) -> [Duration; 2] {
    let micros = Arc::new(AtomicU64::new(0));
    let reader = Arc::clone(&micros);
    let stopwatch = move || pondered + Duration::from_micros(reader.load(Relaxed));
    let control = Control::with_stopwatch(Box::new(stopwatch)).pondering();
    let timer = TimeManager::new(limits, ply, typical_plies);
    assert!(!timer.is_up(&control) && !timer.is_enough(&control, 0.0));
    control.ponder_hit(None);
    let last_before = |is_done: &dyn Fn() -> bool| {
        let add_bit = |time: u64, bit: u32| {
            micros.store(time | 1 << bit, Relaxed);
            if is_done() { time } else { time | 1 << bit }
        };
        Duration::from_micros((0..34).rev().fold(0, add_bit))
    };
    let longest = last_before(&|| timer.is_up(&control));
    [last_before(&|| timer.is_enough(&control, 1.0)).min(longest), longest]
}

fn span_ms(limits: Limits, pondered: u64) -> [u128; 2] {
    span(limits, 0, SHOGI_PLIES, ms(pondered)).map(|time| time.as_micros().div_ceil(1000))
}

#[test]
fn byoyomi_is_used_nearly_in_full_and_never_overrun() {
    assert_eq!(span_ms(on(clock(0, 0, 1000)), 0), [980, 980]);
    assert_eq!(span_ms(on(clock(0, 0, 100)), 5000), [80, 80]);
    assert_eq!(span_ms(on(clock(0, 0, 10)), 0), [5, 5]);
    let [shortest, longest] = span_ms(on(clock(300, 0, 1000)), 0);
    assert!(shortest >= 980 && longest <= 1280);
}

#[test]
fn a_fixed_time_is_used_but_for_the_overhead_and_yields_to_the_flag() {
    let fixed =
        |clock| span_ms(Limits { move_time: Some(ms(250)), clock, ..on(Clock::default()) }, 0);
    assert_eq!(fixed(None), [230, 230]);
    assert_eq!(span_ms(Limits { move_time: Some(ms(50)), ..on(clock(9000, 0, 0)) }, 0), [40, 40]);
    assert_eq!(fixed(Some(clock(9000, 0, 0))), [230, 230]);
    assert_eq!(fixed(Some(clock(0, 0, 100))), [80, 80]);
}

#[test]
fn a_surcharge_comes_off_a_clock_but_not_off_a_fixed_time() {
    let lag = Lag { overhead: ms(50), surcharge: ms(900), ..Lag::default() };
    assert_eq!(span_ms(Limits { lag, ..on(clock(0, 0, 5000)) }, 0), [4050, 4050]);
    let fixed = Limits { lag, move_time: Some(ms(1000)), ..Limits::default() };
    assert_eq!(span_ms(fixed, 0), [950, 950]);
}

#[test]
fn a_long_game_is_given_less_for_each_move() {
    let usual = |plies| span(on(clock(600_000, 0, 0)), 0, plies, Duration::ZERO)[0];
    assert!(usual(CHU_PLIES) * 3 < usual(SHOGI_PLIES));
}

#[test]
fn a_long_ponder_is_answered_at_once() {
    assert_eq!(span_ms(on(clock(60_000, 0, 0)), 30_000), [0, 0]);
}

/// One side's game of [`LAST_PLY`] plies, as a client times it.
#[derive(Clone, Copy, Debug, Default)]
struct Game {
    /// The clock of the first move. A period, if any, brings as much again.
    start: Clock,
    move_time: Option<Duration>,
    overhead: Duration,
    surcharge: Duration,
    typical_plies: u32,
}

impl Game {
    /// The time spent thinking, or the move on which the flag fell. `pace` picks each move's time
    /// from its span, and `lag` gives the lag of the move with that number.
    fn play(
        self,
        mut pace: impl FnMut([Duration; 2]) -> Duration,
        mut lag: impl FnMut(u32) -> Duration,
    ) -> Result<Duration, u32> {
        let (mut clock, mut meter, mut thought) = (self.start, LagMeter::default(), Duration::ZERO);
        for played in 0..MOVES {
            clock.moves_to_go = self.start.moves_to_go.map(|period| period - played % period);
            let limits = Limits {
                clock: self.move_time.is_none().then_some(clock),
                move_time: self.move_time,
                lag: meter.lag(self.overhead, self.surcharge),
                ..Limits::default()
            }
            .with_deadline();
            let taken = pace(span(limits, 2 * played, self.typical_plies, Duration::ZERO));
            meter.record(2 * played as usize, clock, taken);
            let charged = taken + lag(played);
            if charged > self.move_time.unwrap_or(clock.remaining + clock.byoyomi) {
                return Err(played);
            }
            // A player in byoyomi gets no increment.
            let left = clock.remaining.checked_sub(charged);
            clock.remaining = left.map_or(Duration::ZERO, |left| left + clock.increment);
            if clock.moves_to_go == Some(1) {
                clock.remaining += self.start.remaining;
            }
            thought += taken;
        }
        Ok(thought)
    }

    /// Whether a player who never thinks lasts the game, if each move has this much lag.
    fn pays_for(self, lag: Duration) -> bool {
        self.play(|_| Duration::ZERO, |_| lag).is_ok()
    }

    fn random(form: u32, rng: &mut Rng) -> Self {
        // Each order of magnitude is as likely as any other.
        let mut up_to = |most: f64| ms(most.powf(rng.f64()) as u64);
        let (overhead, remaining) = (up_to(2e3), up_to(3e6));
        let (increment, byoyomi, period) = (up_to(1e4), up_to(3e4), up_to(80.0).as_millis() as u32);
        let main = Clock { remaining, ..Clock::default() };
        let start = match form {
            0 => main,
            1 => Clock { increment, ..main },
            2 => Clock { byoyomi, ..main },
            3 => Clock { increment, byoyomi, ..main },
            4 => Clock { moves_to_go: Some(period), ..main },
            5 => Clock { moves_to_go: Some(period), increment, ..main },
            // XBoard's `st`, and then `movetime`.
            _ => Clock { byoyomi, ..Clock::default() },
        };
        let typical_plies = if rng.bool() { SHOGI_PLIES } else { CHU_PLIES };
        let move_time = (form == 7).then_some(byoyomi);
        Self { start, move_time, overhead, typical_plies, ..Self::default() }
    }
}

#[test]
fn no_game_that_the_clock_can_pay_for_is_lost_on_time() {
    let mut rng = Rng::with_seed(1);
    for form in 0..8 {
        let mut games_rng = rng.fork();
        let games = std::iter::repeat_with(|| Game::random(form, &mut games_rng));
        // Even a move that is not thought about takes a moment.
        for game in games.filter(|game| game.pays_for(game.overhead + ms(1) / 10)).take(12) {
            let (most, onset, mut pace_rng) = (game.overhead, rng.u32(..MOVES), rng.fork());
            let results = [
                game.play(|[_, longest]| longest, |_| most),
                game.play(|[_, longest]| longest, |played| most * u32::from(played >= onset)),
                game.play(|span| span[pace_rng.usize(..2)], |_| most.mul_f64(rng.f64())),
            ];
            assert!(results.iter().all(Result::is_ok), "{results:?} in {game:?}");
        }
    }
}

fn sudden_death(seconds: u64, overhead: u64, typical_plies: u32) -> Game {
    let start = clock(1000 * seconds, 0, 0);
    Game { start, overhead: ms(overhead), typical_plies, ..Game::default() }
}

#[test]
fn a_clock_too_short_for_the_overhead_still_pays_for_a_steady_lag() {
    for typical_plies in [SHOGI_PLIES, CHU_PLIES] {
        for (seconds, overhead, lag) in [(30, 50, 40), (30, 500, 40), (10, 50, 15), (2, 50, 1)] {
            let game = sudden_death(seconds, overhead, typical_plies);
            assert_eq!(game.play(|[_, longest]| longest, |_| ms(lag)).err(), None, "{game:?}");
        }
        let game = Game { surcharge: ms(900), ..sudden_death(600, 50, typical_plies) };
        assert_eq!(game.play(|[_, longest]| longest, |_| ms(750)).err(), None);
    }
}

#[test]
fn time_that_lag_does_not_take_goes_to_thinking() {
    for seconds in [2, 10, 30, 600] {
        let game = sudden_death(seconds, 50, CHU_PLIES);
        let thought = game.play(|[shortest, _]| shortest * 8 / 5, |_| Duration::ZERO).unwrap();
        assert!(thought > game.start.remaining * 3 / 4, "{thought:?} of {seconds} s");
    }
}
