//! The mate solver's share of a search. It finds long mates by checks far sooner than alpha-beta:
//! ours at the root, and theirs after a move that is about to become the best.
//!
//! Its allowance is counted in nodes, so a search by nodes stays repeatable.

use super::playable::Playable;
use super::report::PvLine;
use super::worker::Worker;
use crate::base::Score;
use crate::base::score::{MATE, WON};
use crate::mate::{Burst, MateFinder, Verdict};

/// One question may have a node of the solver's for this many of the search's.
const QUESTION_SHARE: u64 = 64;
/// All questions together may have one for this many.
const TOTAL_SHARE: u64 = 20;
/// With a lead this great, a mate is the likeliest way to end the game, and about the only way to lose it.
const DECISIVE_LEAD: Score = 2000;
/// The solver's shares are then so many times as large.
const DECISIVE_FACTOR: u64 = 4;
/// Enough to find again the mate that an earlier move proved.
const LEAST_BURST: u64 = 8;

pub struct MateSearch<'a> {
    finder: &'a mut MateFinder,
    /// Spent on all questions.
    nodes: u64,
}

impl<'a> MateSearch<'a> {
    pub fn new(finder: &'a mut MateFinder) -> Self {
        Self { finder, nodes: 0 }
    }
}

/// How far the solver has come with one position.
#[derive(Default)]
pub struct MateQuestion {
    nodes: u64,
    /// Its own, however much the other questions have spent.
    reserve: u64,
    is_settled: bool,
}

impl MateQuestion {
    /// Questions about the opponent's mates must not crowd out the first look for our own.
    pub fn of_win() -> Self {
        Self { reserve: LEAST_BURST, ..Self::default() }
    }
}

impl<G: Playable> Worker<'_, G> {
    /// A mate for the side to move that scores above `best`.
    pub fn find_win(
        &mut self,
        question: &mut MateQuestion,
        best: Score,
    ) -> Option<PvLine<G::Move>> {
        let plies = (MATE - best - 1).min(self.longest_mate());
        let moves = self.ask_solver(question, self.request.game.position(), plies, best)?;
        // The client may have ruled the move out.
        question.is_settled = !self.request.root_moves.contains(&moves[0]);
        (!question.is_settled).then(|| PvLine::forced(moves, self.root_depth as u32))
    }

    /// The line in which `mv` is mated. `next` is the position after it, and `score` the search's for it.
    pub fn find_refutation(
        &mut self,
        question: &mut MateQuestion,
        mv: G::Move,
        next: &G,
        score: Score,
    ) -> Option<PvLine<G::Move>> {
        // No mate follows a move that ends the game, as a fourth occurrence does.
        question.is_settled |= next.decided().is_some() || self.request.game.occurrences(next) >= 3;
        let mut moves = self.ask_solver(question, next, self.longest_mate() - 1, score)?;
        question.is_settled = true;
        self.refuted.push(mv);
        moves.insert(0, mv);
        Some(PvLine::forced(moves, self.root_depth as u32))
    }

    /// From the root: what a score can express, and the game has plies left for.
    fn longest_mate(&self) -> Score {
        self.last_ply.min((MATE - WON) as usize) as Score
    }

    /// A mate from `position` within `plies`. `lead` is the root's score.
    fn ask_solver(
        &mut self,
        question: &mut MateQuestion,
        position: &G,
        plies: Score,
        lead: Score,
    ) -> Option<Vec<G::Move>> {
        let search = self.mate_search.as_mut().filter(|_| !question.is_settled)?;
        let plies = u16::try_from(plies - 1).ok()? | 1;
        // A known mate only needs shortening.
        let is_decisive = (DECISIVE_LEAD..WON).contains(&lead);
        let earned = self.nodes * if is_decisive { DECISIVE_FACTOR } else { 1 };
        let own = (earned / QUESTION_SHARE + LEAST_BURST).saturating_sub(question.nodes);
        let common = (earned / TOTAL_SHARE + 4 * LEAST_BURST).saturating_sub(search.nodes);
        let common = common.max(question.reserve.saturating_sub(question.nodes));
        // Each burst starts by walking back down the tree, so a short one would be wasted.
        let nodes =
            Some(own.min(common)).filter(|&it| it >= LEAST_BURST.max(question.nodes / 4))?;
        let is_up = || self.timer.as_ref().is_some_and(|timer| timer.is_up(self.control));
        let burst = Burst { plies, nodes, should_stop: &|| self.control.is_over() || is_up() };
        let (verdict, spent) = search.finder.find(&self.request.game, position, burst);
        (question.nodes, search.nodes) = (question.nodes + spent, search.nodes + spent);
        question.is_settled = verdict == Verdict::NoMate;
        let Verdict::Mate(moves) = verdict else { return None };
        Some(moves)
    }
}
