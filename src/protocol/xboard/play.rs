//! What the engine does of its own accord under XBoard: it thinks, moves, ponders and claims.

use std::time::Duration;

use super::{Activity, XBoard, XBoardMode, text};
use crate::base::host::Instant;
use crate::engine::{Answer, Decision, Go, Mode, Options, Reply, Task};
use crate::game::{Notation, Strictness};
use crate::search::{Limits, Report};

const HINT_TIME: Duration = Duration::from_millis(500);

impl XBoard {
    /// Takes the engine's turn, which began at `since`.
    pub(super) fn think(&mut self, since: Instant) {
        let pondered = self.activity == Some(Activity::Pondering);
        if self.claim_result() {
            return self.abandon();
        }
        let plies = self.engine.board().plies_played();
        self.time_settings.start_turn(plies as u32 / 2);
        let limits = self.limits(plies);
        if pondered {
            self.engine.ponder_hit(limits.clock);
            self.activity = Some(Activity::Thinking);
        } else {
            self.search(Activity::Thinking, limits, since.max(self.last_answer));
        }
    }

    pub(super) fn hint(&mut self) {
        let best_so_far = self.analysis.as_ref().and_then(|line| line.moves.first());
        match best_so_far.or(self.expected.as_ref()) {
            Some(&mv) => self.output.line(text::hint(self.engine.board(), mv, self.ranks())),
            None => {
                let limits = Limits { move_time: Some(HINT_TIME), ..Limits::default() };
                self.search(Activity::Hinting, limits, Instant::now());
            }
        }
    }

    /// Starts the analysis or the pondering that is due, if nothing is running.
    pub(super) fn use_idle_time(&mut self) {
        if self.activity.is_some() || self.engine.is_stale() {
            return;
        }
        // Neither the solver nor a node count can wait for a ponder hit.
        let Options { ponder, tsume_attacker, .. } = *self.engine.options();
        let ponders = ponder && tsume_attacker.is_none() && !self.time_settings.counts_nodes();
        match self.mode {
            XBoardMode::Analysing => {
                self.search(Activity::Analysing, Limits::default(), Instant::now())
            }
            XBoardMode::Playing(_) if ponders && self.expected.is_some() => {
                let limits = self.limits(self.engine.board().plies_played() + 1);
                self.search(Activity::Pondering, limits, Instant::now());
            }
            XBoardMode::Playing(_) | XBoardMode::Force => {}
        }
    }

    pub(super) fn abandon(&mut self) {
        self.engine.abandon();
        (self.activity, self.analysis) = (None, None);
    }

    pub(super) fn relay(&mut self, reply: Reply) {
        match reply {
            Reply::Progress(progress) if progress.lines.is_empty() => {}
            Reply::Progress(progress) => self.show(progress),
            Reply::Answer(answer) => {
                self.last_answer = Instant::now();
                match (self.activity.take(), answer) {
                    (Some(Activity::Thinking), Answer::Decision(decision)) => self.act(decision),
                    (Some(Activity::Hinting), Answer::Decision(Decision::Move { best, .. })) => {
                        self.output.line(text::hint(self.engine.board(), best, self.ranks()));
                    }
                    _ => {}
                }
            }
        }
    }

    fn limits(&self, plies_played: usize) -> Limits {
        self.time_settings.limits(plies_played as u32 / 2)
    }

    fn search(&mut self, activity: Activity, limits: Limits, since: Instant) {
        let (mode, after) = match activity {
            Activity::Thinking | Activity::Hinting => (Mode::Play, None),
            Activity::Pondering => (Mode::Ponder, self.expected),
            Activity::Analysing => (Mode::Analyse, None),
        };
        let task = Task::Search { limits, search_moves: Vec::new(), seeks_mate: false };
        self.engine.start(Go { task, mode, after }, since);
        self.activity = Some(activity);
    }

    fn show(&mut self, progress: Report) {
        let supposed = match self.activity {
            Some(Activity::Thinking) if self.post => None,
            Some(Activity::Pondering) if self.post => {
                self.expected.map(|mv| self.engine.board().move_text(mv, Notation::XBoard))
            }
            Some(Activity::Analysing) => {
                self.analysis = progress.lines.first().cloned();
                None
            }
            _ => return,
        };
        for line in &progress.lines {
            self.output.line(text::thinking(
                self.engine.searched(),
                &progress,
                line,
                supposed.as_deref(),
                self.ranks(),
            ));
        }
    }

    fn act(&mut self, decision: Decision) {
        match decision {
            Decision::Move { best, ponder } => {
                self.output.line(text::engine_move(self.engine.board(), best, self.ranks()));
                self.engine
                    .board_mut()
                    .play_as(best, Strictness::Client)
                    .expect("the engine plays legal moves");
                self.board_changed();
                if !self.claim_result() {
                    self.expected = ponder;
                }
            }
            Decision::Declare => self.output.line(text::declaration(self.engine.board().side())),
            Decision::Resign => self.output.line("resign"),
        }
    }

    /// Announces the end of the game, once: a client that then says `go` gets a move.
    fn claim_result(&mut self) -> bool {
        let XBoardMode::Playing(side) = self.mode else { return false };
        let outcome = self.engine.board().outcome().filter(|_| !self.engine.is_stale());
        match outcome.and_then(|outcome| text::claim(outcome, side, self.needs.disputed_wins)) {
            Some(claim) if !self.claimed => {
                self.output.line(claim);
                (self.claimed, self.expected) = (true, None);
                true
            }
            _ => false,
        }
    }
}
