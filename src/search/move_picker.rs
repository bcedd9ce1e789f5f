//! The staged move picker. It hands out a node's moves, likeliest first, and generates each stage
//! only when it is reached.

use super::history::{Histories, PreviousMoves};
use super::move_queue::MoveQueue;
use super::quiet_order::QuietOrder;
use super::request::Request;
use crate::base::{Isa, MoveList, MoveWord, Score};
use crate::game::{MoveOrdering, UNIT, stage};

/// What a picker borrows for each step, so that the search is free to recurse between steps.
pub struct PickerInputs<'a, G: MoveOrdering> {
    pub position: &'a G,
    pub request: &'a Request<G>,
    pub histories: &'a Histories,
    pub previous_moves: PreviousMoves,
    pub queue: &'a mut MoveQueue,
    pub ordering: &'a mut Option<G::OrderingContext>,
    pub scratch: &'a mut MoveList<G::Move>,
}

impl<G: MoveOrdering> PickerInputs<'_, G> {
    /// Leaves out the moves that win less than `least_gain` and give no check, and returns the most
    /// that one of those wins.
    #[inline(always)]
    fn queue_noisy<I: Isa>(self, isa: I, least_gain: Score) -> Option<Score> {
        let Self { position, request, histories, queue, scratch, .. } = self;
        isa.enter(
            #[inline(always)]
            move || {
                scratch.clear();
                position.generate::<{ stage::NOISY }, I>(isa, &mut scratch.writer());
                let weight = request.parameters().capture_history_in_order;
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
                        (prospect + histories.capture.score(position, mv) * weight / UNIT, true)
                    },
                );
                (forgone != Score::MIN).then_some(forgone)
            },
        )
    }

    #[inline(always)]
    fn queue_quiet<I: Isa>(self, isa: I, only_checks: bool) {
        let Self { position, request, histories, previous_moves, queue, ordering, scratch } = self;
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
                let (moves, parameters) = (&scratch[..len], request.parameters());
                let rows = histories.quiet.rows(position, previous_moves);
                // Checks and evasions are too few to pay for an ordering context.
                let is_short = only_checks || position.in_check(isa);
                if !is_short {
                    // The rows arrive while the context is worked out.
                    rows.prefetch();
                    *ordering = position.ordering_context(isa);
                }
                match ordering.as_ref().filter(|_| !is_short) {
                    Some(context) => {
                        let order = QuietOrder { position, context, histories, rows, parameters };
                        queue.fill(
                            moves,
                            #[inline(always)]
                            |mv| (order.queue_score(G::POLICY, mv), true),
                        );
                    }
                    None => queue.fill(
                        moves,
                        #[inline(always)]
                        |mv| {
                            let checks = i32::from(position.may_check(None, mv));
                            (rows.score(position, mv) + parameters.check_bonus * checks, true)
                        },
                    ),
                }
            },
        );
    }

    #[inline(always)]
    fn reborrow(&mut self) -> PickerInputs<'_, G> {
        let Self { position, request, histories, previous_moves, .. } = *self;
        PickerInputs {
            position,
            request,
            histories,
            previous_moves,
            queue: self.queue,
            ordering: self.ordering,
            scratch: self.scratch,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    TtMove,
    GenerateNoisy,
    Noisy,
    Killer,
    GenerateQuiet,
    Quiet,
    /// The queue holds only checks.
    QuietChecks,
    BadCaptures,
}

/// Bad captures, which lose material by SEE, wait for the quiet moves. Any more go at once.
const MAX_BAD_CAPTURES: usize = 32;

pub struct MovePicker<M> {
    stage: Stage,
    tt_move: Option<M>,
    killer: Option<M>,
    wants_quiet: bool,
    only_checks: bool,
    least_gain: Score,
    forgone_gain: Option<Score>,
    postpones_bad_captures: bool,
    bad_captures: [M; MAX_BAD_CAPTURES],
    bad_captures_len: usize,
    bad_captures_taken: usize,
}

impl<M: MoveWord> MovePicker<M> {
    /// All moves. `tt_move` is legal; `killer` is a quiet move from a sibling, and may not be.
    #[inline(always)]
    pub fn new(tt_move: Option<M>, killer: Option<M>) -> Self {
        Self {
            stage: Stage::TtMove,
            tt_move,
            killer,
            wants_quiet: true,
            only_checks: false,
            least_gain: Score::MIN,
            forgone_gain: None,
            postpones_bad_captures: true,
            bad_captures: [M::from_word(0); MAX_BAD_CAPTURES],
            bad_captures_len: 0,
            bad_captures_taken: 0,
        }
    }

    /// Noisy moves that win `least_gain` or check, without judging their exchanges, and then quiet
    /// ones if wanted.
    #[inline(always)]
    pub fn for_quiescence(tt_move: Option<M>, least_gain: Score, wants_quiet: bool) -> Self {
        Self { wants_quiet, least_gain, postpones_bad_captures: false, ..Self::new(tt_move, None) }
    }

    /// The most that a move wins which was left out for winning too little.
    #[inline(always)]
    pub fn forgone_gain(&self) -> Option<Score> {
        self.forgone_gain
    }

    /// Leaves out the quiet moves that give no check.
    #[inline(always)]
    pub fn keep_only_checks(&mut self) {
        self.only_checks = true;
    }

    #[inline(always)]
    pub fn skip_quiet(&mut self) {
        self.wants_quiet = false;
    }

    /// Whether the next move, if there is one, comes from the queue.
    #[inline(always)]
    pub fn is_on_queue(&self) -> bool {
        match self.stage {
            Stage::Noisy => true,
            Stage::Quiet | Stage::QuietChecks => self.wants_quiet,
            _ => false,
        }
    }

    /// Whether the last move came from the queue of quiet ones.
    #[inline(always)]
    pub fn gave_queued_quiet(&self) -> bool {
        matches!(self.stage, Stage::Quiet | Stage::QuietChecks)
    }

    /// Whether the last move is known not to lose material.
    #[inline(always)]
    pub fn gave_good_capture(&self) -> bool {
        self.stage == Stage::Noisy
    }

    #[inline(always)]
    pub fn next<G: MoveOrdering<Move = M>, I: Isa>(
        &mut self,
        isa: I,
        mut inputs: PickerInputs<G>,
    ) -> Option<M> {
        if self.stage == Stage::TtMove {
            self.stage = Stage::GenerateNoisy;
            if self.tt_move.is_some() {
                return self.tt_move;
            }
        }
        if self.stage == Stage::GenerateNoisy {
            self.stage = Stage::Noisy;
            self.forgone_gain = inputs.reborrow().queue_noisy(isa, self.least_gain);
        }
        if self.stage == Stage::Noisy {
            while let Some(mv) = inputs.queue.take(isa) {
                if Some(mv) == self.tt_move {
                    continue;
                }
                let may_postpone =
                    self.postpones_bad_captures && self.bad_captures_len < MAX_BAD_CAPTURES;
                if !may_postpone || inputs.position.see_ge(isa, mv, 0) {
                    return Some(mv);
                }
                self.bad_captures[self.bad_captures_len] = mv;
                self.bad_captures_len += 1;
            }
            self.stage = Stage::Killer;
        }
        if self.wants_quiet
            && let Some(mv) = self.next_quiet(isa, &mut inputs)
        {
            return Some(mv);
        }
        self.stage = Stage::BadCaptures;
        let mv = *self.bad_captures[..self.bad_captures_len].get(self.bad_captures_taken)?;
        self.bad_captures_taken += 1;
        Some(mv)
    }

    #[inline(always)]
    fn next_quiet<G: MoveOrdering<Move = M>, I: Isa>(
        &mut self,
        isa: I,
        inputs: &mut PickerInputs<G>,
    ) -> Option<M> {
        if self.stage == Stage::Killer {
            self.stage = Stage::GenerateQuiet;
            match self.killer {
                Some(mv)
                    if self.killer != self.tt_move
                        && inputs.position.is_legal(isa, mv)
                        && !inputs.position.is_noisy(mv) =>
                {
                    return self.killer;
                }
                _ => {}
            }
        }
        if self.stage == Stage::GenerateQuiet {
            self.stage = if self.only_checks { Stage::QuietChecks } else { Stage::Quiet };
            inputs.reborrow().queue_quiet(isa, self.only_checks);
        }
        if self.stage == Stage::Quiet && self.only_checks {
            self.stage = Stage::QuietChecks;
            let (position, ordering) = (inputs.position, inputs.ordering.as_ref());
            inputs.queue.retain(
                #[inline(always)]
                |mv| position.may_check(ordering, mv),
            );
        }
        while let Some(mv) = inputs.queue.take(isa) {
            if Some(mv) != self.tt_move && Some(mv) != self.killer {
                return Some(mv);
            }
        }
        None
    }
}
