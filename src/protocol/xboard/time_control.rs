//! XBoard's forms of time control, as limits for a search.

use std::time::Duration;

use crate::search::{Clock, Limits};

/// The share of the clock that a move gets when time is counted in nodes.
const MOVES_AHEAD: u32 = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TimeControl {
    /// `level`. With no moves per period, `base` is for the whole game.
    Clock { moves_per_period: u32, base: Duration, increment: Duration },
    /// `st`.
    PerMove(Duration),
}

#[derive(Clone, Copy, Debug)]
pub struct TimeSettings {
    control: TimeControl,
    /// What `time` last said. It includes this move's increment.
    remaining: Option<Duration>,
    topped_up: bool,
    /// How many moves the engine's side had made when a period was last seen to begin.
    period_start: u32,
    depth: Option<u32>,
    nodes_per_second: Option<u64>,
}

impl TimeSettings {
    pub fn new() -> Self {
        let (base, increment) = (Duration::from_secs(300), Duration::ZERO);
        Self::with_control(TimeControl::Clock { moves_per_period: 0, base, increment })
    }

    fn with_control(control: TimeControl) -> Self {
        Self {
            control,
            remaining: None,
            topped_up: false,
            period_start: 0,
            depth: None,
            nodes_per_second: None,
        }
    }

    /// Keeps only the time control.
    pub fn new_game(&mut self) {
        *self = Self::with_control(self.control);
    }

    pub fn set_control(&mut self, control: TimeControl) {
        let Self { depth, nodes_per_second, .. } = *self;
        *self = Self { depth, nodes_per_second, ..Self::with_control(control) };
    }

    pub fn set_remaining(&mut self, remaining: Duration) {
        if let (TimeControl::Clock { base, .. }, Some(before)) = (self.control, self.remaining) {
            self.topped_up |= remaining > before + base / 2;
        }
        self.remaining = Some(remaining);
    }

    /// 0 lifts the limit.
    pub fn set_depth(&mut self, depth: u32) {
        self.depth = Some(depth).filter(|&depth| depth > 0);
    }

    /// 0 goes back to real time.
    pub fn set_node_rate(&mut self, nodes_per_second: u64) {
        self.nodes_per_second = Some(nodes_per_second).filter(|&rate| rate > 0);
    }

    pub fn counts_nodes(&self) -> bool {
        self.nodes_per_second.is_some()
    }

    /// Clients count a period's moves differently after a set-up, so a top-up resets the count.
    pub fn start_turn(&mut self, moves_made: u32) {
        if std::mem::take(&mut self.topped_up) {
            self.period_start = moves_made;
        }
    }

    /// The limits of the move that follows `moves_made` moves by the engine's side.
    pub fn limits(&self, moves_made: u32) -> Limits {
        let clock = match self.control {
            // `st` counts whole seconds, so less than one can be given only through `time`.
            TimeControl::PerMove(time) => {
                let byoyomi = self.remaining.filter(|_| time.is_zero()).unwrap_or(time);
                Clock { byoyomi, ..Clock::default() }
            }
            TimeControl::Clock { moves_per_period, base, increment } => {
                let made = moves_made.saturating_sub(self.period_start);
                Clock {
                    remaining: self.remaining.unwrap_or(base),
                    increment,
                    byoyomi: Duration::ZERO,
                    moves_to_go: made.checked_rem(moves_per_period).map(|n| moves_per_period - n),
                }
            }
        };
        let nodes = self.nodes_per_second.map(|rate| {
            let share =
                clock.remaining / clock.moves_to_go.map_or(MOVES_AHEAD, |n| n.saturating_add(1));
            let time = (share + clock.increment).min(clock.remaining / 2) + clock.byoyomi;
            ((time.as_secs_f64() * rate as f64) as u64).max(1)
        });
        let clock = nodes.is_none().then_some(clock);
        Limits { clock, nodes, depth: self.depth, ..Limits::default() }
    }
}

#[cfg(test)]
mod tests {
    use std::time::Instant;

    use super::super::command::Command;
    use super::*;
    use crate::protocol::input::Input;

    fn tell(time_settings: &mut TimeSettings, lines: &[&str]) {
        for &line in lines {
            match Command::parse(Input::Line(line.to_owned(), Instant::now())) {
                Command::TimeControl(control) => time_settings.set_control(control),
                Command::Time(remaining) => time_settings.set_remaining(remaining),
                Command::Depth(depth) => time_settings.set_depth(depth),
                Command::NodeRate(rate) => time_settings.set_node_rate(rate),
                Command::New => time_settings.new_game(),
                other => panic!("{line} was read as {other:?}"),
            }
        }
    }

    fn limits(lines: &[&str], moves_made: u32) -> Limits {
        let mut time_settings = TimeSettings::new();
        tell(&mut time_settings, lines);
        time_settings.limits(moves_made)
    }

    /// Main time, increment and byoyomi.
    fn milliseconds(lines: &[&str]) -> [u128; 3] {
        let clock = limits(lines, 0).clock.unwrap();
        [clock.remaining, clock.increment, clock.byoyomi].map(|time| time.as_millis())
    }

    #[test]
    fn each_form_of_clock_is_read() {
        assert_eq!(milliseconds(&[]), [300_000, 0, 0]);
        assert_eq!(milliseconds(&["level 0 2 12"]), [120_000, 12_000, 0]);
        assert_eq!(milliseconds(&["level 0 1:30 0.5"]), [90_000, 500, 0]);
        assert_eq!(milliseconds(&["level 0 0:02 0.05", "time 205"]), [2050, 50, 0]);
        assert_eq!(milliseconds(&["level 0 0:02 0", "time -3"]), [0, 0, 0]);
        assert_eq!(milliseconds(&["level 40 25+5 0"]), [1_500_000, 0, 0]);
        assert_eq!(milliseconds(&["level 40 0:30+20/5 1"]), [30_000, 1000, 0]);
        assert_eq!(milliseconds(&["st 2", "time 30000"]), [0, 0, 2000]);
        assert_eq!(milliseconds(&["st 0", "time 50"]), [0, 0, 500]);
    }

    #[test]
    fn a_period_is_counted_down_and_restarts_at_a_top_up() {
        let moves_to_go = |made| limits(&["level 40 5 0"], made).clock.unwrap().moves_to_go;
        assert_eq!([0, 39, 40].map(moves_to_go), [Some(40), Some(1), Some(40)]);

        let mut time_settings = TimeSettings::new();
        tell(&mut time_settings, &["level 40 5 0", "time 900", "time 30400"]);
        time_settings.start_turn(39);
        assert_eq!(time_settings.limits(39).clock.unwrap().moves_to_go, Some(40));
    }

    #[test]
    fn a_node_rate_replaces_the_clock() {
        let expected = Limits { nodes: Some(1000), depth: Some(3), ..Limits::default() };
        assert_eq!(limits(&["sd 3", "st 1", "nps 1000"], 0), expected);
    }

    #[test]
    fn a_new_game_keeps_only_the_time_control() {
        let after_new = limits(&["level 0 1 0", "time 5", "sd 3", "nps 9", "new"], 0);
        assert_eq!(after_new, limits(&["level 0 1 0"], 0));
    }
}
