//! The root: iterative deepening with aspiration windows.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::alpha_beta::MoveSearch;
use super::mates::MateQuestion;
use super::node::{Node, NodeArgs};
use super::playable::Playable;
use super::pv;
use super::report::{Bound, PvLine, Report};
use super::tt::{TtData, TtEntry};
use super::worker::{NO_EVALUATION, RepetitionCheck, Worker};
use crate::base::isa::{Plain, dispatch};
use crate::base::score::{INFINITE, MATE, MAX_PLY, WON, plies_to_mate};
use crate::base::{Isa, MoveWord, Score};
use crate::game::stage;

const ASPIRATION_MIN_DEPTH: i32 = 4;

struct RootMove<M> {
    /// The last search that gave the move more than an upper bound.
    line: PvLine<M>,
    /// Its score in the current pass, or `-INFINITE` if it was not among the best.
    rank: Score,
    /// Spent below it, in all iterations.
    nodes: u64,
    /// Whether it is mated, and the solver's line if so.
    mate_question: MateQuestion,
    refutation: Option<PvLine<M>>,
    /// The quickest loss that either the solver or the search has found, or else `INFINITE`.
    loss: Score,
}

impl<M> RootMove<M> {
    fn new(mv: M) -> Self {
        let (moves, bound) = (vec![mv], Bound::Exact);
        let line = PvLine { depth: 0, selective_depth: 0, score: 0, bound, moves };
        Self {
            line,
            rank: -INFINITE,
            nodes: 0,
            mate_question: Default::default(),
            refutation: None,
            loss: INFINITE,
        }
    }
}

impl<G: Playable> Worker<'_, G> {
    /// Searches until a limit is met. `on_report` hears of each finished iteration.
    pub fn iterative_deepening(
        &mut self,
        on_report: &mut dyn FnMut(&Report<G::Move>),
    ) -> Vec<PvLine<G::Move>> {
        let (limits, root) = (self.request.limits, self.request.game.position());
        self.histories.quiet.age(self.request.parameters().history_kept);
        if !root.in_check(Plain) {
            self.stack[0].ordering = dispatch!(isa => root.ordering_context(isa));
        }
        let mut moves = self.root_moves();
        let shown = self.request.multi_pv.max(1).min(moves.len());
        let evaluation = self.cached_evaluation(Plain, root, 0);
        let evaluation = self.corrected(root, 0, evaluation);
        self.stack[0].evaluation = if root.in_check(Plain) { NO_EVALUATION } else { evaluation };
        moves.iter_mut().for_each(|root_move| root_move.line.score = evaluation);

        self.seed_stored_win(&mut moves);
        let deepest = limits.depth.unwrap_or(u32::MAX).clamp(1, MAX_PLY as u32 - 8);
        let (mut stable_iterations, mut win_question) = (0, MateQuestion::of_win());
        for depth in (1..=deepest as i32).take_while(|_| shown > 0) {
            let (previous_move, previous_score) = (moves[0].line.moves[0], moves[0].line.score);
            (self.root_depth, self.selective_depth) = (depth, 0);
            // The moves that took the longest to refute are the likeliest to take over.
            moves[shown..].sort_by_key(|root_move| Reverse(root_move.nodes));
            for settled in 0..shown {
                self.aspiration_search(&mut moves[settled..]);
                if self.aborted {
                    self.share_nodes();
                    return best_lines(&moves, shown);
                }
                moves[..=settled].sort_by_key(|root_move| Reverse(root_move.rank));
            }
            self.share_nodes();
            if let Some(win) = self.find_win(&mut win_question, moves[0].line.score) {
                adopt_win(&mut moves, win);
            }
            let Some(timer) = &self.timer else { continue };
            let best = &moves[0];
            stable_iterations =
                if best.line.moves[0] == previous_move { stable_iterations + 1 } else { 0 };
            let time_scale = if moves.len() == 1 || is_proven(&best.line) {
                0.0
            } else {
                let effort = best.nodes as f64 / self.nodes.max(1) as f64;
                time_scale(stable_iterations, previous_score - best.line.score, effort)
            };
            if depth == deepest as i32
                || timer.is_enough(self.control, time_scale)
                || limits.soft_nodes.is_some_and(|nodes| self.control.nodes() >= nodes)
            {
                break;
            }
            on_report(&self.report(best_lines(&moves, shown)));
        }
        best_lines(&moves, shown)
    }

    /// Keeps a forced win for a later search of the same position, which may be a shorter one.
    fn store_win(&self, mv: G::Move, score: Score) {
        let data = TtData {
            move_word: mv.word(),
            score,
            bound: Bound::Lower,
            evaluation: NO_EVALUATION,
            depth: self.root_depth,
            tt_pv: true,
        };
        self.tt.store(self.request.game.position().key(), 0, data);
    }

    /// Starts from the forced win that an earlier search left in the table, if there is one.
    fn seed_stored_win(&self, moves: &mut [RootMove<G::Move>]) {
        let entry = self.tt.probe(self.request.game.position().key());
        let is_stored =
            |root_move: &RootMove<G::Move>| root_move.line.moves[0].word() == entry.move_word();
        if entry.is_win()
            && (MATE - entry.score(0)) as usize <= self.last_ply
            && let Some(index) = moves.iter().position(is_stored)
        {
            moves[index].line.score = entry.score(0);
            moves[..=index].rotate_right(1);
        }
    }

    pub fn report(&self, mut lines: Vec<PvLine<G::Move>>) -> Report<G::Move> {
        lines.iter_mut().for_each(|line| pv::complete(line, &self.request.game, self.tt));
        let (nodes, elapsed) = (self.control.nodes(), self.control.elapsed());
        Report { lines, nodes, elapsed, hash_full: self.tt.hashfull() }
    }

    /// The requested moves, without those that are unsafe or of the unlikely stage while others are not, and with
    /// one spelling of each.
    fn root_moves(&self) -> Vec<RootMove<G::Move>> {
        let root = self.request.game.position();
        let mut unlikely = Vec::new();
        root.generate::<{ stage::UNLIKELY }, _>(Plain, &mut unlikely);
        let in_check = root.in_check(Plain);
        let flaws = |mv: &G::Move| (!root.is_safe(Plain, *mv, in_check), unlikely.contains(mv));
        let mut moves = self.request.root_moves.clone();
        let fewest = moves.iter().map(flaws).min();
        moves.retain(|mv| Some(flaws(mv)) == fewest);
        let mut reached = HashSet::new();
        moves.retain(|&mv| !unlikely.contains(&mv) || reached.insert(root.after(mv).key()));
        moves.sort_by_key(|&mv| Reverse(root.gain(mv)));
        if let Some(count) = self.request.shortlist {
            dispatch!(isa => self.shortlist(isa, &mut moves, count));
        }
        moves.into_iter().map(RootMove::new).collect()
    }

    /// Brings the best of `moves` to the front, searching in a window around its last score that
    /// widens until the score falls inside.
    fn aspiration_search(&mut self, moves: &mut [RootMove<G::Move>]) {
        let guess = moves[0].line.score;
        let mut margin = if self.root_depth >= ASPIRATION_MIN_DEPTH {
            self.request.parameters().aspiration_window + guess.abs() / 32
        } else {
            2 * INFINITE
        };
        let (mut alpha, mut beta) =
            ((guess - margin).max(-INFINITE), (guess + margin).min(INFINITE));
        if guess >= WON {
            // Only a shorter win is of interest.
            (alpha, beta) = (guess - 1, INFINITE);
        }
        let mut depth = self.root_depth;
        loop {
            let args = NodeArgs {
                ply: 0,
                depth,
                alpha,
                beta,
                cut_node: false,
                excluded: None,
                reduction: 0,
            };
            let score = dispatch!(isa => self.search_root(isa, moves, args));
            moves.sort_by_key(|root_move| Reverse(root_move.rank));
            replace_refuted(moves);
            if self.aborted || alpha < score && score < beta {
                return;
            }
            if score <= alpha {
                (alpha, beta) = ((score - margin).max(-INFINITE), (alpha + beta) / 2 + 1);
                depth = self.root_depth;
            } else {
                // A move that keeps failing high is confirmed at a lesser depth.
                beta = (score + margin).min(INFINITE);
                depth = (depth - 1).max(self.root_depth - 2).max(1);
            }
            margin += margin / 2;
        }
    }

    #[inline(always)]
    fn search_root<I: Isa>(
        &mut self,
        isa: I,
        moves: &mut [RootMove<G::Move>],
        args: NodeArgs<G::Move>,
    ) -> Score {
        let (position, evaluation) = (self.request.game.position(), self.stack[0].evaluation);
        let mut node = Node {
            position,
            args,
            in_check: evaluation == NO_EVALUATION,
            entry: TtEntry::default(),
            tt_move: Some(moves[0].line.moves[0]),
            tt_pv: true,
            raw_evaluation: evaluation,
            evaluation,
            improving: true,
            previous_moves: self.previous_moves(0),
        };
        (self.stack[1].cutoffs, self.stack[2].cutoffs) = (0, 0);
        let mut best = -INFINITE;
        moves.iter_mut().for_each(|root_move| root_move.rank = -INFINITE);
        for (index, root_move) in moves.iter_mut().enumerate() {
            let (mv, nodes_before) = (root_move.line.moves[0], self.nodes);
            let mut next = *position;
            self.make_move(isa, &mut next, mv, 0);
            self.stack[1].line.clear();
            let ceiling = root_move.refutation.as_ref().map_or(INFINITE, |line| line.score);
            let mut score = match self.check_repetition(&next, 0) {
                RepetitionCheck::Banned => -MATE,
                RepetitionCheck::Settled(score) => score,
                RepetitionCheck::Open if ceiling <= node.args.alpha => ceiling,
                RepetitionCheck::Open => {
                    let rated = self.rate_move(&node, mv, index + 1);
                    let reduction = self.late_move_reduction::<true>(&node, rated);
                    let (depth, checks) = (node.args.depth - 1, rated.checks);
                    let child = MoveSearch { depth, reduction, checks, best };
                    self.search_child::<true, I>(isa, &next, &node.args, child)
                }
            };
            let args = &mut node.args;
            root_move.nodes += self.nodes - nodes_before;
            if self.aborted {
                break;
            }
            // Reductions may hide a forced win from a later iteration, but cannot refute it.
            if root_move.line.score >= WON && score < root_move.line.score {
                let line = &mut root_move.line;
                (line.depth, line.bound) = (self.root_depth as u32, Bound::Exact);
                if line.score > args.alpha {
                    (root_move.rank, args.alpha, best) = (line.score, line.score, line.score);
                }
                continue;
            }
            if score > args.alpha && score.abs() < WON {
                let found = self.find_refutation(&mut root_move.mate_question, mv, &next, score);
                root_move.refutation = found.or(root_move.refutation.take());
            }
            if let Some(refutation) = root_move.refutation.as_ref().filter(|it| it.score < score) {
                score = refutation.score;
                self.stack[1].line = refutation.moves[1..].into();
            }
            if score <= -WON {
                root_move.loss = root_move.loss.min(score);
            }
            best = best.max(score);
            if score <= args.alpha {
                if index == 0 {
                    (root_move.line.score, root_move.line.bound) = (score, Bound::Upper);
                }
                continue;
            }
            if score >= WON {
                self.store_win(mv, score);
            }
            self.update_pv(0, mv);
            root_move.rank = score;
            root_move.line = PvLine {
                depth: self.root_depth as u32,
                selective_depth: self.selective_depth.max(self.stack[0].line.len()) as u32,
                score,
                bound: if score >= args.beta { Bound::Lower } else { Bound::Exact },
                moves: self.stack[0].line.to_vec(),
            };
            if score >= args.beta {
                break;
            }
            args.raise_alpha(score);
        }
        best
    }
}

/// Brings the first move of a `win` to the front. It may be one that the search would not try.
fn adopt_win<M: Copy + PartialEq>(moves: &mut Vec<RootMove<M>>, win: PvLine<M>) {
    let index = moves.iter().position(|root_move| root_move.line.moves[0] == win.moves[0]);
    let known = index.map_or_else(|| RootMove::new(win.moves[0]), |index| moves.remove(index));
    moves.insert(0, RootMove { rank: win.score, line: win, ..known });
}

/// If the solver has refuted the first move and none has taken its place yet, brings forward one
/// that is not known to lose, or else the one that holds out longest.
fn replace_refuted<M>(moves: &mut [RootMove<M>]) {
    if moves[0].rank == -INFINITE && moves[0].refutation.is_some() {
        moves.sort_by_key(|root_move| Reverse(root_move.loss));
        let RootMove { line, loss, .. } = &mut moves[0];
        if *loss < line.score {
            (line.score, line.bound) = (*loss, Bound::Upper);
        }
    }
}

/// The first `count` lines, leaving out any but the first that no search has reached.
fn best_lines<M: Copy>(moves: &[RootMove<M>], count: usize) -> Vec<PvLine<M>> {
    let lines = moves[..count].iter().map(|root_move| &root_move.line).enumerate();
    lines
        .filter(|(index, line)| *index == 0 || line.depth > 0)
        .map(|(_, line)| line.clone())
        .collect()
}

/// Whether the line is a forced result that the search has seen well past.
fn is_proven<M>(line: &PvLine<M>) -> bool {
    plies_to_mate(line.score).is_some_and(|plies| line.depth >= 2 * plies.unsigned_abs() + 2)
}

/// How much of its usual time a move deserves: more if the choice has just changed, if the score
/// has dropped, or if other moves took much of the effort to refute.
fn time_scale(stable_iterations: u32, score_drop: Score, effort: f64) -> f64 {
    let wavering = 1.5 - 0.11 * f64::from(stable_iterations.min(6));
    let worry = 1.0 + f64::from(score_drop.clamp(-20, 100)) / 200.0;
    wavering * worry * (1.55 - effort)
}
