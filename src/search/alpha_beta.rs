//! Principal variation search, with its pruning, reductions and extensions.

use std::ops::ControlFlow::{self, Break, Continue};

use super::history::Context;
use super::parameters::*;
use super::picker::Picker;
use super::request::Bound;
use super::table::{Entry, Finding};
use super::worker::{Arrival, NO_EVALUATION, Worker};
use crate::base::score::{INFINITE, MATE, MAX_PLY, WON};
use crate::base::{Isa, MoveWord, Score};
use crate::eval::Evaluate;

/// What a parent asks of a node.
#[derive(Clone, Copy)]
pub struct Query<M> {
    pub ply: usize,
    pub depth: i32,
    pub alpha: Score,
    pub beta: Score,
    /// The node is expected to fail high.
    pub cut: bool,
    /// A move to leave out, to learn whether it is the only good one.
    pub excluded: Option<M>,
}

impl<M> Query<M> {
    /// Asks whether the move just played from this node scores above `alpha`.
    #[inline(always)]
    pub fn scout(&self, depth: i32, alpha: Score, cut: bool) -> Self {
        Self { ply: self.ply + 1, depth, alpha: -alpha - 1, beta: -alpha, cut, excluded: None }
    }

    /// Asks for the exact score of the move just played from this node.
    #[inline(always)]
    pub fn full(&self, depth: i32) -> Self {
        Self { alpha: -self.beta, ..self.scout(depth, self.alpha, false) }
    }
}

/// What is known of a node before its moves are tried.
struct Node<'a, G: Evaluate> {
    position: &'a G,
    query: Query<G::Move>,
    in_check: bool,
    entry: Entry,
    table_move: Option<G::Move>,
    was_pv: bool,
    evaluation: Score,
    /// The evaluation is above that of two plies ago.
    improving: bool,
    context: Context,
}

/// A move about to be searched.
#[derive(Clone, Copy)]
struct Candidate<M> {
    mv: M,
    noisy: bool,
    checks: bool,
    /// What is left after the move and its reduction.
    depth: i32,
    /// In fractions of a ply.
    reduction: i32,
}

/// The first moves that failed to be best, whose history is lowered.
struct Failures<M> {
    moves: [M; 32],
    len: usize,
}

impl<G: Evaluate> Worker<'_, G> {
    /// Fail-soft. A `PV` node has an open window, and leaves its best line in its frame.
    #[inline(always)]
    pub fn search<const PV: bool, I: Isa>(
        &mut self,
        isa: I,
        position: &G,
        query: Query<G::Move>,
    ) -> Score {
        if self.aborted {
            return 0;
        }
        if PV {
            self.frames[query.ply].line.clear();
        }
        if query.depth <= 0 {
            return self.quiesce(isa, position, query.ply, query.alpha, query.beta);
        }
        isa.enter(
            #[inline(always)]
            move || match self.search_node::<PV, I>(isa, position, query) {
                Break(score) | Continue(score) => score,
            },
        )
    }

    #[inline(always)]
    fn search_node<const PV: bool, I: Isa>(
        &mut self,
        isa: I,
        position: &G,
        mut query: Query<G::Move>,
    ) -> ControlFlow<Score, Score> {
        let ply = query.ply;
        if let Some(score) = self.final_score(isa, position, ply) {
            return Break(score);
        }
        // Mate distance pruning: no line from here beats a shorter mate already found.
        query.alpha = query.alpha.max(ply as Score - MATE - 1);
        query.beta = query.beta.min(MATE - ply as Score);
        if query.alpha >= query.beta {
            return Break(query.alpha);
        }
        query.depth = query.depth.min(MAX_PLY as i32 - 1);

        let in_check = position.in_check(isa);
        let is_whole = query.excluded.is_none();
        let entry = if is_whole { self.table.probe(position.key()) } else { Entry::default() };
        let stored = entry.score(ply);
        if !PV && entry.depth() >= query.depth && entry.bounds(stored >= query.beta) {
            return Break(stored);
        }
        if is_whole
            && !in_check
            && (PV || !entry.is_hit())
            && let Some(mv) = position.mate_in_one(isa)
        {
            if PV {
                self.frames[ply].line.push(mv);
            }
            return Break(MATE - ply as Score - 1);
        }

        if is_whole {
            self.frames[ply].evaluation =
                if in_check { NO_EVALUATION } else { self.evaluate(isa, position, ply, entry) };
        }
        let evaluation = self.frames[ply].evaluation;
        self.frames[ply + 1].killer = None;
        let mut node = Node {
            position,
            query,
            in_check,
            entry,
            table_move: Self::table_move(isa, position, entry),
            was_pv: PV || entry.was_pv(),
            evaluation,
            improving: !in_check && (ply < 2 || evaluation > self.frames[ply - 2].evaluation),
            context: self.context(ply),
        };
        if !PV && !in_check && is_whole {
            self.prune_node(isa, &node)?;
        }
        // Internal reduction: a node with no table move is probably unimportant, and if it is not,
        // the next iteration finds one here.
        if (PV || query.cut)
            && is_whole
            && query.depth >= INTERNAL_REDUCTION_MIN_DEPTH
            && node.table_move.is_none()
        {
            node.query.depth -= 1;
        }
        let extension = self.singular_extension(isa, &node)?;
        Continue(self.search_moves::<PV, I>(isa, node, extension))
    }

    /// Ends a node whose evaluation is so far from the window that its moves hardly matter.
    #[inline(always)]
    fn prune_node<I: Isa>(&mut self, isa: I, node: &Node<G>) -> ControlFlow<Score> {
        let Query { ply, depth, alpha, beta, cut, .. } = node.query;
        let stored = node.entry.score(ply);
        let is_better_guess = stored.abs() < WON && node.entry.bounds(stored > node.evaluation);
        let guess = if is_better_guess { stored } else { node.evaluation };
        if beta.abs() >= WON {
            return Continue(());
        }

        // Reverse futility: the opponent cannot win this much back in the depth left.
        if depth <= REVERSE_FUTILITY_MAX_DEPTH
            && guess - reverse_futility_margin(depth, node.improving) >= beta
        {
            return Break((guess + beta) / 2);
        }

        // Razoring: only a capture could make up this much.
        if depth <= RAZORING_MAX_DEPTH && guess + razoring_margin(depth) <= alpha {
            let score = self.quiesce(isa, node.position, ply, alpha, beta);
            if score <= alpha || self.aborted {
                return Break(score);
            }
        }

        // Null move: if passing holds beta, so will some move. Zugzwang is rare in both games.
        if depth >= NULL_MOVE_MIN_DEPTH && guess >= beta && self.frames[ply - 1].played.is_some() {
            let mut next = *node.position;
            self.advance_null(isa, &mut next, ply);
            let query =
                node.query.scout(depth - null_move_reduction(depth, guess - beta), alpha, !cut);
            self.trail.push(&next);
            let score = -self.search::<false, I>(isa, &next, query);
            self.trail.pop(&next);
            if score >= beta || self.aborted {
                return Break(if score >= WON { beta } else { score });
            }
        }
        Continue(())
    }

    /// How much deeper to search the table move, by how the others fare without it.
    #[inline(always)]
    fn singular_extension<I: Isa>(&mut self, isa: I, node: &Node<G>) -> ControlFlow<Score, i32> {
        let Query { ply, depth, beta, cut, .. } = node.query;
        let stored = node.entry.score(ply);
        if depth < SINGULAR_MIN_DEPTH
            || node.table_move.is_none()
            || node.entry.depth() < depth - 3
            || !node.entry.bounds(true)
            || stored.abs() >= WON
            || ply as i32 >= 2 * self.root_depth
        {
            return Continue(0);
        }
        let bar = stored - singular_margin(depth);
        let (alpha, excluded) = (bar - 1, node.table_move);
        let query = Query { ply, depth: (depth - 1) / 2, alpha, beta: bar, cut, excluded };
        let others = self.search::<false, I>(isa, node.position, query);
        if self.aborted {
            Break(0)
        } else if others < bar {
            Continue(1 + i32::from(!node.was_pv && others < bar - DOUBLE_EXTENSION_MARGIN))
        } else if bar >= beta && !node.was_pv {
            // Multi-cut: two moves beat beta.
            Break(bar)
        } else {
            Continue(-i32::from(stored >= beta || cut))
        }
    }

    #[inline(always)]
    fn search_moves<const PV: bool, I: Isa>(
        &mut self,
        isa: I,
        mut node: Node<G>,
        extension: i32,
    ) -> Score {
        let (position, Query { ply, depth, beta, excluded, .. }) = (node.position, node.query);
        let mut picker = Picker::new(node.table_move, self.frames[ply].killer);
        let mut failures = Failures { moves: [G::Move::from_word(0); 32], len: 0 };
        let (mut best, mut best_move) = (-INFINITE, None);
        let (mut number, mut quiet_moves) = (0, 0);

        loop {
            if best > -WON && !Self::might_reach_alpha(&node, depth - 1) {
                picker.keep_only_checks();
            }
            let Some(mv) = picker.next(isa, self.supplies(position, ply, node.context)) else {
                break;
            };
            // Out of check most moves are safe, and that test can wait until after the pruning.
            if Some(mv) == excluded || node.in_check && !position.is_safe(isa, mv, true) {
                continue;
            }
            let candidate = self.weigh(&node, mv, number + 1);
            quiet_moves += usize::from(!candidate.noisy);
            // Nothing is pruned until some move is known to avoid mate.
            if best > -WON {
                // Late move pruning: a quiet move this far down the order is seldom best.
                if quiet_moves >= late_move_limit(depth, node.improving) {
                    picker.skip_quiet();
                }
                let hopeless = Self::is_hopeless(&node, candidate);
                if hopeless {
                    // Later moves are reduced more, so they have even less hope.
                    picker.keep_only_checks();
                }
                if hopeless
                    || !picker.gave_sound_capture() && Self::loses_too_much(isa, &node, candidate)
                {
                    number += 1;
                    continue;
                }
            }
            if !node.in_check && !position.is_safe(isa, mv, false) {
                continue;
            }

            let mut next = *position;
            self.advance(isa, &mut next, mv, ply);
            let score = match self.arrive(&next, ply) {
                Arrival::Banned => continue,
                Arrival::Settled(score) => {
                    self.frames[ply + 1].line.clear();
                    score
                }
                Arrival::Open => {
                    let depth = depth - 1 + if Some(mv) == node.table_move { extension } else { 0 };
                    let reduction = (number > 0).then_some(candidate.reduction);
                    self.search_child::<PV, I>(isa, &next, &node.query, depth, reduction)
                }
            };
            if self.aborted {
                return 0;
            }
            number += 1;
            best = best.max(score);
            if score > node.query.alpha {
                (node.query.alpha, best_move) = (score, Some(mv));
                if PV {
                    self.adopt_line(ply, mv);
                }
                if score >= beta {
                    break;
                }
            } else if let Some(place) = failures.moves.get_mut(failures.len) {
                *place = mv;
                failures.len += 1;
            }
        }

        if best == -INFINITE {
            // Having no move loses in both games.
            return if excluded.is_some() { node.query.alpha } else { ply as Score - MATE };
        }
        if let Some(mv) = best_move {
            self.learn(&node, mv, &failures.moves[..failures.len]);
        }
        if excluded.is_none() {
            let exact = if best_move.is_some() { Bound::Exact } else { Bound::Upper };
            let finding = Finding {
                move_word: best_move.map_or(0, MoveWord::word),
                score: best,
                bound: if best >= beta { Bound::Lower } else { exact },
                evaluation: node.evaluation,
                depth,
                was_pv: node.was_pv,
            };
            self.table.store(position.key(), ply, finding);
        }
        best
    }

    /// Late move reductions: the less likely a move is to be best, the shallower its first search.
    #[inline(always)]
    fn weigh(&self, node: &Node<G>, mv: G::Move, number: usize) -> Candidate<G::Move> {
        let (noisy, checks) = (node.position.is_noisy(mv), node.position.may_check(mv));
        let mut reduction = reduction(node.query.depth, number) - SPARE_PV * i32::from(node.was_pv)
            + REDUCE_AT_CUT_NODE * i32::from(node.query.cut)
            + REDUCE_NOT_IMPROVING * i32::from(!node.improving)
            - SPARE_CHECK * i32::from(checks);
        if noisy {
            reduction -= SPARE_NOISY;
        } else {
            let history = self.history.quiet_scores(node.position, node.context);
            reduction -= history.of(node.position, mv) / HISTORY_PER_REDUCTION;
            if let Some(table_move) = node.table_move
                && node.position.is_noisy(table_move)
            {
                reduction += REDUCE_AFTER_NOISY_TABLE_MOVE;
            }
        }
        let depth = (node.query.depth - 1 - reduction.max(0) / PLY).max(0);
        Candidate { mv, noisy, checks, depth, reduction }
    }

    /// Futility: whether a quiet move could win enough in a search of this depth.
    #[inline(always)]
    fn might_reach_alpha(node: &Node<G>, depth: i32) -> bool {
        node.in_check
            || depth > FUTILITY_MAX_DEPTH
            || node.evaluation + futility_margin(depth) > node.query.alpha
    }

    #[inline(always)]
    fn is_hopeless(node: &Node<G>, candidate: Candidate<G::Move>) -> bool {
        !candidate.noisy && !candidate.checks && !Self::might_reach_alpha(node, candidate.depth)
    }

    /// Whether a move loses more material than the depth that it gets could win back.
    #[inline(always)]
    fn loses_too_much<I: Isa>(isa: I, node: &Node<G>, candidate: Candidate<G::Move>) -> bool {
        let floor = if candidate.noisy || candidate.checks {
            noisy_exchange_floor(node.query.depth)
        } else {
            quiet_exchange_floor(candidate.depth)
        };
        !node.position.exchange_wins(isa, candidate.mv, floor)
    }

    /// Searches the position after a move. The first move has no `reduction`, and gets the whole
    /// window at once; a later one must first show, cheaply, that it might be better.
    #[inline(always)]
    pub fn search_child<const PV: bool, I: Isa>(
        &mut self,
        isa: I,
        next: &G,
        parent: &Query<G::Move>,
        depth: i32,
        reduction: Option<i32>,
    ) -> Score {
        self.trail.push(next);
        let mut score = INFINITE;
        let reduced = (depth - reduction.unwrap_or(0) / PLY).max(1);
        if reduced < depth {
            score = -self.search::<false, I>(isa, next, parent.scout(reduced, parent.alpha, true));
        }
        if score > parent.alpha && (!PV || reduction.is_some()) {
            score =
                -self.search::<false, I>(isa, next, parent.scout(depth, parent.alpha, !parent.cut));
        }
        if PV && score > parent.alpha {
            score = -self.search::<true, I>(isa, next, parent.full(depth));
        }
        self.trail.pop(next);
        score
    }

    /// Raises the best move's history, and lowers that of the moves tried in vain.
    #[inline(always)]
    fn learn(&mut self, node: &Node<G>, best: G::Move, failures: &[G::Move]) {
        let (position, bonus) = (node.position, history_bonus(node.query.depth));
        let best_is_quiet = !position.is_noisy(best);
        if best_is_quiet {
            self.frames[node.query.ply].killer = Some(best);
            self.history.reward_quiet(position, node.context, best, bonus);
        } else {
            self.history.reward_noisy(position, best, bonus);
        }
        for &mv in failures {
            if position.is_noisy(mv) {
                self.history.reward_noisy(position, mv, -bonus);
            } else if best_is_quiet {
                self.history.reward_quiet(position, node.context, mv, -bonus);
            }
        }
    }
}
