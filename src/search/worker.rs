//! One thread's state during a search, and the steps that every kind of node takes.

use smallvec::SmallVec;

use super::control::Control;
use super::correction::{Patterns, Slots};
use super::history::{Context, Continuation, History, QuietEntries};
use super::parameters::{CORRECTION_GRAIN, TUNING, UNIT};
use super::picker::Supplies;
use super::queue::Queue;
use super::repetition::Trail;
use super::request::Request;
use super::table::{Entry, Table};
use super::time::Timer;
use crate::base::score::{INFINITE, MATE, MAX_EVAL, MAX_PLY};
use crate::base::{Colour, Isa, MoveList, MoveWord, Score};
use crate::eval::{Evaluate, Evaluator, Network};
use crate::game::Repetition;

/// The limits are checked after this many nodes: a fraction of a millisecond.
const POLL_NODES: u64 = 512;
/// However soon it is stopped, a search may take this many to finish its first iteration.
const GRACE_NODES: u64 = 2048;
/// Stands for the evaluation of a position in check.
pub const NO_EVALUATION: Score = -INFINITE;

/// What a node leaves for its descendants and siblings.
pub struct Frame<G: Evaluate> {
    /// The move being searched. `None` is a null move.
    pub played: Option<G::Move>,
    pub continuation: Continuation,
    /// Set when that move is a quiet one of the main search.
    pub quiet_entries: Option<QuietEntries>,
    patterns: Patterns,
    /// With its correction.
    pub evaluation: Score,
    pub killer: Option<G::Move>,
    /// How many nodes at this ply have failed high since the one two plies above began.
    pub cutoffs: u32,
    /// The best line from here, at a PV node.
    pub line: SmallVec<[G::Move; 16]>,
    pub queue: Queue,
    /// Set when the quiet moves are queued.
    pub scene: Option<G::Scene>,
}

/// What became of a move when it was played.
pub enum Arrival {
    /// The new position has to be searched.
    Open,
    /// A rule gives its score, from the view of the side that moved.
    Settled(Score),
    /// History forbids the move.
    Banned,
}

pub struct Worker<'a, G: Evaluate> {
    pub request: &'a Request<G>,
    pub control: &'a Control,
    /// Only the main thread watches the limits.
    pub timer: Option<Timer>,
    pub table: &'a Table,
    pub history: &'a mut History,
    pub evaluator: Evaluator<'a, G>,
    pub trail: Trail<G>,
    pub frames: Box<[Frame<G>; MAX_PLY + 2]>,
    scratch: MoveList<G::Move>,
    /// Moves played.
    pub nodes: u64,
    /// How many of them the control has been told of.
    shared_nodes: u64,
    next_poll: u64,
    /// Once this is set, scores mean nothing.
    pub aborted: bool,
    /// The depth of the current iteration.
    pub root_depth: i32,
    pub selective_depth: usize,
    root_side: Colour,
    /// The ply of the search at which the game is drawn by its length.
    pub last_ply: usize,
}

impl<'a, G: Evaluate> Worker<'a, G> {
    pub fn new(
        request: &'a Request<G>,
        control: &'a Control,
        timer: Option<Timer>,
        table: &'a Table,
        network: Option<&'a Network>,
        history: &'a mut History,
    ) -> Self {
        let root = request.record.position();
        history.fit::<G>();
        let patterns = history.corrections.patterns(root);
        let frame = |_| Frame {
            played: None,
            continuation: Continuation::NONE,
            quiet_entries: None,
            patterns,
            evaluation: NO_EVALUATION,
            killer: None,
            cutoffs: 0,
            line: SmallVec::new(),
            queue: Queue::default(),
            scene: None,
        };
        // A client that plays on past the cap is given a real search.
        let plies_left = request.max_plies.and_then(|cap| cap.checked_sub(root.ply()));
        Self {
            request,
            control,
            timer,
            table,
            history,
            evaluator: Evaluator::new(network),
            trail: Trail::new(&request.record),
            frames: Box::new(std::array::from_fn(frame)),
            scratch: MoveList::new(),
            nodes: 0,
            shared_nodes: 0,
            next_poll: 1,
            aborted: false,
            root_depth: 0,
            selective_depth: 0,
            root_side: root.side(),
            last_ply: plies_left.filter(|&left| left > 0).map_or(usize::MAX, |left| left as usize),
        }
    }

    pub fn share_nodes(&mut self) {
        self.control.add_nodes(self.nodes - self.shared_nodes);
        self.shared_nodes = self.nodes;
    }

    #[cold]
    #[inline(never)]
    fn poll(&mut self) {
        self.share_nodes();
        let limit = self.request.limits.nodes.unwrap_or(u64::MAX);
        let nodes_left = limit.saturating_sub(self.control.nodes());
        self.next_poll = self.nodes + nodes_left.clamp(1, POLL_NODES);
        if let Some(timer) = &self.timer {
            if self.root_depth <= 1 && self.nodes < GRACE_NODES {
                return;
            }
            if nodes_left == 0 || timer.is_up(self.control) {
                self.control.finish();
            }
        }
        self.aborted = self.control.is_over();
    }

    /// Starts loading the table's entry for the position that a legal move leads to.
    #[inline(always)]
    pub fn prefetch_after(&self, position: &G, mv: G::Move) {
        if G::LOADS_AHEAD {
            self.table.prefetch(position.key_after(mv));
        }
    }

    /// Plays `mv` on `position`, a copy of the one at `ply`.
    #[inline(always)]
    pub fn advance<I: Isa>(&mut self, isa: I, position: &mut G, mv: G::Move, ply: usize) {
        let frame = &mut self.frames[ply];
        (frame.played, frame.continuation) = (Some(mv), Continuation::of(position, mv));
        frame.quiet_entries = None;
        let delta = position.apply(isa, mv);
        self.table.prefetch(position.key());
        self.history.recall.prefetch(position.key());
        self.evaluator.follow(ply, delta);
        self.frames[ply + 1].patterns =
            self.history.corrections.follow(self.frames[ply].patterns, delta);
        self.nodes += 1;
        if self.nodes >= self.next_poll {
            self.poll();
        }
    }

    /// Hands over the turn in `position`, a copy of the one at `ply`.
    #[inline(always)]
    pub fn advance_null<I: Isa>(&mut self, isa: I, position: &mut G, ply: usize) {
        let frame = &mut self.frames[ply];
        (frame.played, frame.continuation, frame.quiet_entries) = (None, Continuation::NONE, None);
        position.apply_null(isa);
        self.table.prefetch(position.key());
        self.history.recall.prefetch(position.key());
        self.evaluator.follow_null(ply);
        self.frames[ply + 1].patterns = self.frames[ply].patterns;
    }

    /// Applies the rules that depend on history to `next`, which the move at `ply` reached.
    #[inline(always)]
    pub fn arrive(&mut self, next: &G, ply: usize) -> Arrival {
        if self.trail.may_hold(next) {
            std::hint::cold_path();
            let moves = self.frames[..=ply].iter().map(|frame| frame.played);
            match self.trail.judge(next, moves) {
                Some(Repetition::Banned) => return Arrival::Banned,
                Some(Repetition::Draw) => return Arrival::Settled(-self.draw_score(next)),
                // A cycle must come round again to decide the game, so these are not mates.
                Some(Repetition::Win | Repetition::Better) => return Arrival::Settled(-MAX_EVAL),
                Some(Repetition::Loss | Repetition::Worse) => return Arrival::Settled(MAX_EVAL),
                None => {}
            }
        }
        Arrival::Open
    }

    #[inline(always)]
    fn draw_score(&self, position: &G) -> Score {
        let contempt = self.request.contempt;
        if position.side() == self.root_side { -contempt } else { contempt }
    }

    /// The score of a node that has no children: the game is over, or the search can go no deeper.
    #[inline(always)]
    pub fn final_score<I: Isa>(&mut self, isa: I, position: &G, ply: usize) -> Option<Score> {
        let win = MATE - ply as Score;
        if let Some(outcome) = position.decided() {
            return Some(match outcome.winner {
                Some(winner) if winner == position.side() => win,
                Some(_) => -win,
                None => self.draw_score(position),
            });
        }
        // A side that is in check at the cap may be mated, which counts.
        if ply >= self.last_ply && (ply > self.last_ply || !position.in_check(isa)) {
            return Some(self.draw_score(position));
        }
        if position.may_declare() {
            return Some(win - 1);
        }
        (ply >= MAX_PLY - 1).then_some(0)
    }

    /// The table's move, if it is legal here.
    #[inline(always)]
    pub fn table_move<I: Isa>(isa: I, position: &G, entry: Entry) -> Option<G::Move> {
        let mv = G::Move::from_word(entry.move_word());
        if entry.move_word() != 0 && position.is_legal(isa, mv) { Some(mv) } else { None }
    }

    #[inline(always)]
    pub fn evaluate<I: Isa>(&mut self, isa: I, position: &G, ply: usize, entry: Entry) -> Score {
        if entry.is_hit() && entry.evaluation() != NO_EVALUATION {
            return entry.evaluation();
        }
        self.recall_or_evaluate(isa, position, ply)
    }

    #[inline(always)]
    pub fn recall_or_evaluate<I: Isa>(&mut self, isa: I, position: &G, ply: usize) -> Score {
        self.history.corrections.prefetch(self.correction_slots(position, ply));
        let key = position.key();
        if let Some(evaluation) = self.history.recall.get(key) {
            return evaluation;
        }
        let evaluation = self.evaluator.score(isa, position, ply);
        self.history.recall.put(key, evaluation);
        evaluation
    }

    #[inline(always)]
    pub fn correction_slots(&self, position: &G, ply: usize) -> Slots {
        Slots::new(self.frames[ply].patterns, self.context(ply), position.side())
    }

    #[inline(always)]
    pub fn corrected(&self, position: &G, ply: usize, evaluation: Score) -> Score {
        let total = self.history.corrections.total(self.correction_slots(position, ply));
        let correction = total * TUNING.correction_weight / (UNIT * CORRECTION_GRAIN);
        (evaluation + correction).clamp(1 - MAX_EVAL, MAX_EVAL - 1)
    }

    #[inline(always)]
    pub fn context(&self, ply: usize) -> Context {
        let back = |plies| match ply.checked_sub(plies) {
            Some(earlier) => self.frames[earlier].continuation,
            None => Continuation::NONE,
        };
        [back(1), back(2)]
    }

    #[inline(always)]
    pub fn supplies<'b>(
        &'b mut self,
        position: &'b G,
        ply: usize,
        context: Context,
    ) -> Supplies<'b, G> {
        let (Frame { queue, scene, .. }, scratch) = (&mut self.frames[ply], &mut self.scratch);
        Supplies { position, history: self.history, context, queue, scene, scratch }
    }

    /// Makes the best line at `ply` that move, and then the line below it.
    pub fn adopt_line(&mut self, ply: usize, mv: G::Move) {
        let (above, below) = self.frames.split_at_mut(ply + 1);
        let line = &mut above[ply].line;
        line.clear();
        line.push(mv);
        line.extend_from_slice(&below[0].line);
    }
}
