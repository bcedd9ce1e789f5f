//! One thread's state during a search, and the steps that every kind of node takes.

use smallvec::SmallVec;

use super::eval_cache::EvalCache;
use super::finishing::with_king_hunt;
use super::history::{
    CORRECTION_GRAIN, Continuation, CorrectionIndices, CorrectionKeys, Histories, PreviousMoves,
    QuietEntries,
};
use super::mates::MateSearch;
use super::move_picker::PickerInputs;
use super::move_queue::MoveQueue;
use super::playable::Playable;
use super::quiet_order::QuietOrder;
use super::repetition::RepetitionTracker;
use super::request::Request;
use super::threads::ThreadData;
use super::time::Control;
use super::time::TimeManager;
use super::tt::{TranspositionTable, TtEntry};
use crate::base::score::{INFINITE, MATE, MAX_EVAL, MAX_PLY};
use crate::base::{Colour, Isa, MoveList, MoveWord, Score};
use crate::game::{Repetition, UNIT};
use crate::nnue::{AccumulatorStack, Network};

/// The limits are checked after this many nodes: a fraction of a millisecond.
const POLL_NODES: u64 = 512;
/// However soon it is stopped, a search may take this many to finish its first iteration.
const GRACE_NODES: u64 = 2048;
/// Stands for the evaluation of a position in check.
pub const NO_EVALUATION: Score = -INFINITE;

/// What a node leaves for its descendants and siblings.
pub struct StackEntry<G: Playable> {
    /// The move being searched. `None` is a null move.
    pub played: Option<G::Move>,
    pub continuation: Continuation,
    /// Set when that move is a quiet one of the main search.
    pub quiet_entries: Option<QuietEntries>,
    /// That quiet move's place in the order, from 1.
    pub move_count: usize,
    correction_keys: CorrectionKeys,
    /// With its correction.
    pub evaluation: Score,
    /// The size of that correction. Where the network is known to be out, the search is warier.
    pub uncertainty: Score,
    pub tt_pv: bool,
    pub killer: Option<G::Move>,
    /// How many nodes at this ply have failed high since the one two plies above began.
    pub cutoffs: u32,
    /// The best line from here, at a PV node.
    pub line: SmallVec<[G::Move; 16]>,
    pub queue: MoveQueue,
    /// Set when the quiet moves are queued, and at the root.
    pub ordering: Option<G::OrderingContext>,
}

/// What the rules of repetition make of a move.
pub enum RepetitionCheck {
    /// The new position has to be searched.
    Open,
    /// A rule gives its score, from the view of the side that moved.
    Settled(Score),
    /// History forbids the move.
    Banned,
}

pub struct Worker<'a, G: Playable> {
    pub request: &'a Request<G>,
    pub control: &'a Control,
    /// Only the main thread watches the limits.
    pub timer: Option<TimeManager>,
    /// Only the main thread asks the solver.
    pub mate_search: Option<MateSearch<'a>>,
    pub tt: &'a TranspositionTable,
    pub histories: &'a mut Histories,
    eval_cache: &'a mut EvalCache,
    pub accumulators: AccumulatorStack<'a, G>,
    pub repetitions: RepetitionTracker<G>,
    pub stack: Box<[StackEntry<G>; MAX_PLY + 2]>,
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
    /// The root moves that the solver has shown to be mated.
    pub refuted: Vec<G::Move>,
    root_side: Colour,
    /// The ply of the search at which the game is drawn by its length.
    pub last_ply: usize,
}

impl<'a, G: Playable> Worker<'a, G> {
    pub fn new(
        request: &'a Request<G>,
        control: &'a Control,
        timer: Option<TimeManager>,
        tt: &'a TranspositionTable,
        network: Option<&'a Network>,
        ThreadData { histories, eval_cache, .. }: &'a mut ThreadData,
    ) -> Self {
        let root = request.game.position();
        let correction_keys = histories.correction.keys(root);
        let entry = |_| StackEntry {
            played: None,
            continuation: Continuation::NONE,
            quiet_entries: None,
            move_count: 0,
            correction_keys,
            evaluation: NO_EVALUATION,
            uncertainty: 0,
            tt_pv: true,
            killer: None,
            cutoffs: 0,
            line: SmallVec::new(),
            queue: MoveQueue::default(),
            ordering: None,
        };
        // A client that plays on past the cap is given a real search.
        let plies_left = request.max_plies.and_then(|cap| cap.checked_sub(root.ply()));
        Self {
            request,
            control,
            timer,
            mate_search: None,
            tt,
            histories,
            eval_cache,
            accumulators: AccumulatorStack::new(network),
            repetitions: RepetitionTracker::new(&request.game),
            stack: Box::new(std::array::from_fn(entry)),
            scratch: MoveList::new(),
            nodes: 0,
            shared_nodes: 0,
            next_poll: 1,
            aborted: false,
            root_depth: 0,
            selective_depth: 0,
            refuted: Vec::new(),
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

    /// Prefetches the TT entry for the position that a legal move leads to.
    #[inline(always)]
    pub fn prefetch_after(&self, position: &G, mv: G::Move) {
        if G::PREFETCH_TT {
            self.tt.prefetch(position.key_after(mv));
        }
    }

    /// Plays `mv` on `position`, a copy of the one at `ply`.
    #[inline(always)]
    pub fn make_move<I: Isa>(&mut self, isa: I, position: &mut G, mv: G::Move, ply: usize) {
        let entry = &mut self.stack[ply];
        (entry.played, entry.continuation) = (Some(mv), Continuation::of(position, mv));
        entry.quiet_entries = None;
        let dirty = position.apply(isa, mv);
        self.tt.prefetch(position.key());
        self.eval_cache.prefetch(position.key());
        self.accumulators.push(ply, dirty);
        self.stack[ply + 1].correction_keys = self.histories.correction.keys_after(
            self.stack[ply].correction_keys,
            dirty,
            position.surroundings(mv),
        );
        self.nodes += 1;
        if self.nodes >= self.next_poll {
            self.poll();
        }
    }

    /// Plays a null move on `position`, a copy of the one at `ply`.
    #[inline(always)]
    pub fn make_null_move<I: Isa>(&mut self, isa: I, position: &mut G, ply: usize) {
        let entry = &mut self.stack[ply];
        (entry.played, entry.continuation, entry.quiet_entries) = (None, Continuation::NONE, None);
        position.apply_null(isa);
        self.tt.prefetch(position.key());
        self.eval_cache.prefetch(position.key());
        self.accumulators.push_null(ply);
        self.stack[ply + 1].correction_keys = self.stack[ply].correction_keys;
    }

    /// Applies the rules that depend on history to `next`, which the move at `ply` reached.
    #[inline(always)]
    pub fn check_repetition(&mut self, next: &G, ply: usize) -> RepetitionCheck {
        if self.repetitions.may_hold(next) {
            std::hint::cold_path();
            let moves = self.stack[..=ply].iter().map(|entry| entry.played);
            match self.repetitions.judge(next, moves) {
                Some(Repetition::Banned) => return RepetitionCheck::Banned,
                Some(Repetition::Draw) => return RepetitionCheck::Settled(-self.draw_score(next)),
                // A cycle must come round again to decide the game, so these are not mates.
                Some(Repetition::Win | Repetition::Better) => {
                    return RepetitionCheck::Settled(-MAX_EVAL);
                }
                Some(Repetition::Loss | Repetition::Worse) => {
                    return RepetitionCheck::Settled(MAX_EVAL);
                }
                None => {}
            }
        }
        RepetitionCheck::Open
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

    /// The TT move, if it is legal here.
    #[inline(always)]
    pub fn tt_move<I: Isa>(isa: I, position: &G, entry: TtEntry) -> Option<G::Move> {
        let mv = G::Move::from_word(entry.move_word());
        if entry.move_word() != 0 && position.is_legal(isa, mv) { Some(mv) } else { None }
    }

    #[inline(always)]
    pub fn evaluate<I: Isa>(&mut self, isa: I, position: &G, ply: usize, entry: TtEntry) -> Score {
        if entry.is_hit() && entry.evaluation() != NO_EVALUATION {
            return entry.evaluation();
        }
        self.cached_evaluation(isa, position, ply)
    }

    #[inline(always)]
    pub fn cached_evaluation<I: Isa>(&mut self, isa: I, position: &G, ply: usize) -> Score {
        self.histories.correction.prefetch(self.correction_indices(position, ply));
        let key = position.key();
        if let Some(evaluation) = self.eval_cache.get(key) {
            return evaluation;
        }
        let evaluation = self.accumulators.evaluate(isa, position, ply);
        let evaluation = with_king_hunt(isa, position, evaluation);
        self.eval_cache.put(key, evaluation);
        evaluation
    }

    #[inline(always)]
    pub fn correction_indices(&self, position: &G, ply: usize) -> CorrectionIndices {
        CorrectionIndices::new(
            self.stack[ply].correction_keys,
            self.previous_moves(ply),
            position.side(),
        )
    }

    #[inline(always)]
    pub fn corrected(&self, position: &G, ply: usize, evaluation: Score) -> Score {
        let total = self.histories.correction.total(self.correction_indices(position, ply));
        let correction =
            total * self.request.parameters().correction_weight / (UNIT * CORRECTION_GRAIN);
        (evaluation + correction).clamp(1 - MAX_EVAL, MAX_EVAL - 1)
    }

    #[inline(always)]
    pub fn previous_moves(&self, ply: usize) -> PreviousMoves {
        let back = |plies| match ply.checked_sub(plies) {
            Some(earlier) => self.stack[earlier].continuation,
            None => Continuation::NONE,
        };
        [back(1), back(2)]
    }

    #[inline(always)]
    pub fn picker_inputs<'b>(
        &'b mut self,
        position: &'b G,
        ply: usize,
        previous_moves: PreviousMoves,
    ) -> PickerInputs<'b, G> {
        let (StackEntry { queue, ordering, .. }, scratch) =
            (&mut self.stack[ply], &mut self.scratch);
        PickerInputs {
            position,
            request: self.request,
            histories: self.histories,
            previous_moves,
            queue,
            ordering,
            scratch,
        }
    }

    #[inline(always)]
    pub fn quiet_order<'b>(
        &'b self,
        position: &'b G,
        context: &'b G::OrderingContext,
        previous_moves: PreviousMoves,
    ) -> QuietOrder<'b, G> {
        let (histories, parameters) = (&*self.histories, self.request.parameters());
        let rows = histories.quiet.rows(position, previous_moves);
        QuietOrder { position, context, histories, rows, parameters }
    }

    /// Makes the best line at `ply` that move, and then the line below it.
    pub fn update_pv(&mut self, ply: usize, mv: G::Move) {
        let (above, below) = self.stack.split_at_mut(ply + 1);
        let line = &mut above[ply].line;
        line.clear();
        line.push(mv);
        line.extend_from_slice(&below[0].line);
    }
}
