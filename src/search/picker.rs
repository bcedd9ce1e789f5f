//! Hands out a node's moves, likeliest first, generating each stage only when it is reached.

use super::history::{Context, History};
use super::parameters::{TUNING, UNIT};
use super::queue::Queue;
use crate::base::{Isa, MoveList, MoveWord, Score};
use crate::game::{Tactics, stage};

/// What a picker borrows for each step, so that the search is free to recurse between steps.
pub struct Supplies<'a, G: Tactics> {
    pub position: &'a G,
    pub history: &'a History,
    pub context: Context,
    pub queue: &'a mut Queue,
    pub scene: &'a mut Option<G::Scene>,
    pub scratch: &'a mut MoveList<G::Move>,
}

impl<G: Tactics> Supplies<'_, G> {
    /// Leaves out the moves that win less than `least_gain` and give no check, and returns the most
    /// that one of those wins.
    #[inline(always)]
    fn queue_noisy<I: Isa>(self, isa: I, least_gain: Score) -> Option<Score> {
        let Self { position, history, queue, scratch, .. } = self;
        isa.enter(
            #[inline(always)]
            move || {
                scratch.clear();
                position.generate::<{ stage::NOISY }, I>(isa, &mut scratch.writer());
                let mut forgone = Score::MIN;
                queue.fill(
                    scratch,
                    #[inline(always)]
                    |mv| {
                        let gain = position.gain(mv);
                        if gain < least_gain && !position.may_check(None, mv) {
                            forgone = forgone.max(gain);
                            return (0, false);
                        }
                        let prospect = 4 * gain.min(6000) - position.stake(mv) / 8;
                        (prospect + history.noisy_score(position, mv) / 16, true)
                    },
                );
                (forgone != Score::MIN).then_some(forgone)
            },
        )
    }

    #[inline(always)]
    fn queue_quiet<I: Isa>(self, isa: I, only_checks: bool) {
        let Self { position, history, context, queue, scene, scratch } = self;
        isa.enter(
            #[inline(always)]
            move || {
                scratch.clear();
                position.generate::<{ stage::QUIET }, I>(isa, &mut scratch.writer());
                let mut len = scratch.len();
                if only_checks {
                    let moves = &mut scratch[..];
                    len = 0;
                    for index in 0..moves.len() {
                        moves[len] = moves[index];
                        len += usize::from(position.may_check(None, moves[index]));
                    }
                }
                // Checks and evasions are too few to pay for a scene.
                let is_short = only_checks || position.in_check(isa);
                let scores = history.quiet_scores(position, context);
                if !is_short {
                    // The rows arrive while the scene is worked out.
                    scores.prefetch();
                    *scene = position.scene(isa);
                }
                let bonus = |checks| TUNING.check_bonus * i32::from(checks);
                match scene.as_ref().filter(|_| !is_short) {
                    Some(scene) => queue.fill(
                        &scratch[..len],
                        #[inline(always)]
                        |mv| {
                            let cues = history.cues.score(position, scene, mv);
                            let score = scores.of(position, mv)
                                + bonus(position.may_check(Some(scene), mv))
                                + cues * TUNING.cue_weight / UNIT;
                            (score.clamp(-0x7fff, 0x7fff), true)
                        },
                    ),
                    None => queue.fill(
                        &scratch[..len],
                        #[inline(always)]
                        |mv| (scores.of(position, mv) + bonus(position.may_check(None, mv)), true),
                    ),
                }
            },
        );
    }

    #[inline(always)]
    fn lend(&mut self) -> Supplies<'_, G> {
        let Self { position, history, context, .. } = *self;
        Supplies {
            position,
            history,
            context,
            queue: self.queue,
            scene: self.scene,
            scratch: self.scratch,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Step {
    TableMove,
    GenerateNoisy,
    Noisy,
    Killer,
    GenerateQuiet,
    Quiet,
    Losing,
}

/// Noisy moves that lose material wait for the quiet ones. Any beyond this many go at once.
const MOST_POSTPONED: usize = 32;

pub struct Picker<M> {
    step: Step,
    table_move: Option<M>,
    killer: Option<M>,
    wants_quiet: bool,
    only_checks: bool,
    least_gain: Score,
    forgone_gain: Option<Score>,
    postpones_losing: bool,
    losing: [M; MOST_POSTPONED],
    losing_len: usize,
    losing_taken: usize,
}

impl<M: MoveWord> Picker<M> {
    /// All moves. `table_move` is legal; `killer` is a quiet move from a sibling, and may not be.
    #[inline(always)]
    pub fn new(table_move: Option<M>, killer: Option<M>) -> Self {
        Self {
            step: Step::TableMove,
            table_move,
            killer,
            wants_quiet: true,
            only_checks: false,
            least_gain: Score::MIN,
            forgone_gain: None,
            postpones_losing: true,
            losing: [M::from_word(0); MOST_POSTPONED],
            losing_len: 0,
            losing_taken: 0,
        }
    }

    /// Noisy moves that win `least_gain` or check, without judging their exchanges, and then quiet
    /// ones if wanted.
    #[inline(always)]
    pub fn for_quiescence(table_move: Option<M>, least_gain: Score, wants_quiet: bool) -> Self {
        Self { wants_quiet, least_gain, postpones_losing: false, ..Self::new(table_move, None) }
    }

    /// The most that a move wins which was left out for winning too little.
    #[inline(always)]
    pub fn forgone_gain(&self) -> Option<Score> {
        self.forgone_gain
    }

    /// Leaves out the quiet moves that give no check, or all of them once they are queued.
    #[inline(always)]
    pub fn keep_only_checks(&mut self) {
        self.wants_quiet &= self.only_checks || self.step != Step::Quiet;
        self.only_checks = true;
    }

    #[inline(always)]
    pub fn skip_quiet(&mut self) {
        self.wants_quiet = false;
    }

    /// Whether the next move, if there is one, comes from the queue.
    #[inline(always)]
    pub fn is_on_queue(&self) -> bool {
        self.step == Step::Noisy || self.step == Step::Quiet && self.wants_quiet
    }

    /// Whether the last move is known not to lose material.
    #[inline(always)]
    pub fn gave_sound_capture(&self) -> bool {
        self.step == Step::Noisy
    }

    #[inline(always)]
    pub fn next<G: Tactics<Move = M>, I: Isa>(
        &mut self,
        isa: I,
        mut from: Supplies<G>,
    ) -> Option<M> {
        if self.step == Step::TableMove {
            self.step = Step::GenerateNoisy;
            if self.table_move.is_some() {
                return self.table_move;
            }
        }
        if self.step == Step::GenerateNoisy {
            self.step = Step::Noisy;
            self.forgone_gain = from.lend().queue_noisy(isa, self.least_gain);
        }
        if self.step == Step::Noisy {
            while let Some(mv) = from.queue.take(isa) {
                if Some(mv) == self.table_move {
                    continue;
                }
                let may_postpone = self.postpones_losing && self.losing_len < MOST_POSTPONED;
                if !may_postpone || from.position.exchange_wins(isa, mv, 0) {
                    return Some(mv);
                }
                self.losing[self.losing_len] = mv;
                self.losing_len += 1;
            }
            self.step = Step::Killer;
        }
        if self.wants_quiet
            && let Some(mv) = self.next_quiet(isa, &mut from)
        {
            return Some(mv);
        }
        self.step = Step::Losing;
        let mv = *self.losing[..self.losing_len].get(self.losing_taken)?;
        self.losing_taken += 1;
        Some(mv)
    }

    #[inline(always)]
    fn next_quiet<G: Tactics<Move = M>, I: Isa>(
        &mut self,
        isa: I,
        from: &mut Supplies<G>,
    ) -> Option<M> {
        if self.step == Step::Killer {
            self.step = Step::GenerateQuiet;
            match self.killer {
                Some(mv)
                    if self.killer != self.table_move
                        && from.position.is_legal(isa, mv)
                        && !from.position.is_noisy(mv) =>
                {
                    return self.killer;
                }
                _ => {}
            }
        }
        if self.step == Step::GenerateQuiet {
            self.step = Step::Quiet;
            from.lend().queue_quiet(isa, self.only_checks);
        }
        while let Some(mv) = from.queue.take(isa) {
            if Some(mv) != self.table_move && Some(mv) != self.killer {
                return Some(mv);
            }
        }
        None
    }
}
