//! Checks and defences, as mating problems define them.
//!
//! A check attacks any royal. A defence leaves the attacker unable to take the last one at once.

use super::attacks::Siege;
use super::piece::{Class, Piece};
use super::square::{Direction, Square};
use super::star::{self, Slots};
use super::{Chu, Move, aim};
use crate::base::{Colour, Isa, MoveList, Score, Sink};
use crate::game::stage::{NOISY, QUIET};
use crate::game::{Choice, Effort, Game, Holding, Mating, Turn};

/// Without a lion, less material than this seldom mates.
const SMALL_FORCE: Score = 3500;

impl Mating for Chu {
    /// A board of lions has thousands of moves, so one node can take milliseconds.
    const POLL_INTERVAL: u32 = 1;

    #[inline(always)]
    fn problem_key(&self) -> u64 {
        self.full_key()
    }

    #[inline(always)]
    fn checks<I: Isa>(&self, isa: I, list: &mut impl FnMut(Choice<Move>)) -> bool {
        let mut moves = MoveList::new();
        self.likely_checks(isa, &mut moves);
        self.each_variant(
            isa,
            &moves,
            #[inline(always)]
            |mv, next| {
                let is_check =
                    next.has_attacked_royal(isa, next.side) && !next.takes_all_royals(isa);
                if is_check {
                    list(choice(mv, next));
                }
            },
        );
        false
    }

    #[inline(always)]
    fn defences<I: Isa>(&self, isa: I, list: &mut impl FnMut(Choice<Move>)) -> bool {
        let mut moves = MoveList::new();
        self.likely_defences(isa, &mut moves);
        self.each_variant(
            isa,
            &moves,
            #[inline(always)]
            |mv, next| {
                if next.is_defended(isa) {
                    list(choice(mv, next));
                }
            },
        );
        false
    }

    #[inline(always)]
    fn final_check<I: Isa>(
        &self,
        isa: I,
        should_stop: &mut impl FnMut() -> bool,
    ) -> Result<Move, Holding> {
        isa.enter(
            #[inline(always)]
            || {
                let mut checks = MoveList::new();
                let mut writer = checks.writer();
                self.checks(isa, &mut |check| writer.push(check.mv));
                drop(writer);
                for &check in checks.iter() {
                    if self.after(check).has_no_defence(isa) {
                        return Ok(check);
                    }
                    if should_stop() {
                        break;
                    }
                }
                Err(Holding::NONE)
            },
        )
    }

    #[inline(always)]
    fn guess_check<I: Isa>(&self, isa: I, mv: Move) -> Effort {
        let mut next = *self;
        next.play(mv);
        let Some(king) = next.king(next.side) else {
            // With two royals nearly every move is a defence.
            return Effort { proof: 100, disproof: 1 };
        };
        let flights = next.flights(isa, king).count_ones();
        let takers = Siege::new(isa, &next, mv.to()).attackers(next.side).count_ones();
        let mut proof = 1 + flights + 2 * takers;
        // A lion drives a king along by itself. Other pieces mostly chase it to and fro.
        if !next.piece_on(mv.to()).is_lion() {
            proof += flights + 2 * u32::from(takers == 0 && next.reversible_plies > 0);
        }
        if next.has_small_force(self.side) {
            proof *= 4;
        }
        Effort { proof, disproof: 2 }
    }

    #[inline(always)]
    fn guess_defence<I: Isa>(&self, _: I, _: Move) -> Effort {
        Effort { proof: 2, disproof: 2 }
    }
}

#[inline(always)]
fn choice(mv: Move, next: &Chu) -> Choice<Move> {
    Choice { mv, turn: Turn::Now, key: next.full_key(), holding: Holding::NONE }
}

/// Whether a piece that gains every move by promoting may yet do better to decline. A lion may
/// take a protected lion by way of a promoted pawn, and a prince is one more royal to lose.
#[inline(always)]
fn may_regret_promoting(piece: Piece) -> bool {
    piece.is_pawn() || piece.is_elephant()
}

impl Chu {
    /// Whether the side to move, which is in check, is mated.
    #[inline(always)]
    pub(super) fn has_no_defence<I: Isa>(&self, isa: I) -> bool {
        if self.king(self.side).is_some_and(|king| self.flights(isa, king) != 0) {
            return false;
        }
        let (mut moves, mut is_defended) = (MoveList::new(), false);
        self.likely_defences(isa, &mut moves);
        for mv in moves.chunks(1) {
            self.each_variant(
                isa,
                mv,
                #[inline(always)]
                |_, next| is_defended |= next.is_defended(isa),
            );
            if is_defended {
                return false;
            }
        }
        true
    }

    /// Whether the move that led here was a defence: it won, or saved the last royal for now.
    #[inline(always)]
    fn is_defended<I: Isa>(&self, isa: I) -> bool {
        self.beheaded || !self.takes_all_royals(isa)
    }

    #[inline(always)]
    fn has_small_force(&self, colour: Colour) -> bool {
        let values = self.colours[colour].map(|square| self.piece_on(square).value());
        self.pieces(colour, Class::Lion).is_empty() && values.sum::<Score>() < SMALL_FORCE
    }

    /// Visits each move with the position after it. The moves are not idle, so this adds those
    /// idle ones that can matter.
    #[inline(always)]
    fn each_variant<I: Isa>(&self, isa: I, moves: &[Move], mut visit: impl FnMut(Move, &Self)) {
        for &(mut mv) in moves {
            loop {
                let mut next = *self;
                next.play(mv);
                visit(mv, &next);
                if !(mv.promotes() && may_regret_promoting(self.piece_on(mv.from()))) {
                    break;
                }
                mv = Move::direct(mv.from(), mv.path(), false);
                if !self.accepts(isa, mv) {
                    break;
                }
            }
        }
    }

    /// Whether the side to move can take all that is left of the enemy's royals in one move.
    #[inline(always)]
    fn takes_all_royals<I: Isa>(&self, isa: I) -> bool {
        if let Some(king) = self.king(!self.side) {
            return self.is_attacked(isa, king, self.side);
        }
        let mut royals = self.pieces(!self.side, Class::Royal);
        let (Some(one), Some(other), None) = (royals.next(), royals.next(), royals.next()) else {
            return false;
        };
        one.distance(other) == 1
            && (self.takes_both(isa, one, other) || self.takes_both(isa, other, one))
    }

    /// Whether the side to move has a move of two steps by way of `via` to `to`.
    #[inline(always)]
    fn takes_both<I: Isa>(&self, isa: I, via: Square, to: Square) -> bool {
        let Some(second) = Direction::between(via, to) else { return false };
        for back in Direction::each(star::neighbours(via) & self.lines[self.side].around(via)) {
            if self.accepts(isa, Move::two_steps(via.step(back), back.opposite(), second)) {
                return true;
            }
        }
        false
    }

    /// Visits the moves of two steps that capture on the first.
    #[inline(always)]
    fn each_double_capture<I: Isa>(&self, isa: I, mut visit: impl FnMut(Move)) {
        for from in self.colours[self.side] & (self.class(Class::Lion) | self.class(Class::Hunter))
        {
            let first_steps = self.piece_on(from).gait().double & star::neighbours(from);
            for first in Direction::each(first_steps & self.lines[!self.side].around(from)) {
                for second in Direction::each(!0) {
                    let mv = Move::two_steps(from, first, second);
                    if self.accepts(isa, mv) {
                        visit(mv);
                    }
                }
            }
        }
    }

    /// The directions in which the king of the side to move may legally step out of all attack.
    #[inline(always)]
    fn flights<I: Isa>(&self, isa: I, king: Square) -> u8 {
        let mut flights = 0;
        for direction in
            Direction::each(star::neighbours(king) & !self.lines[self.side].around(king))
        {
            let to = king.step(direction);
            let mut siege = Siege::new(isa, self, to);
            siege.lift(king);
            if siege.attackers(!self.side) == 0
                && self.lion_rules_allow(isa, Move::direct(king, star::slot_of(king, to), false))
            {
                flights |= direction.bit();
            }
        }
        flights
    }

    /// Lists the moves that are not idle, less most of those that give no check.
    #[inline(always)]
    fn likely_checks<I: Isa>(&self, isa: I, likely: &mut MoveList<Move>) {
        if self.beheaded {
            return;
        }
        let king = self.king(!self.side).filter(|&king| !self.is_attacked(isa, king, self.side));
        let mut moves = MoveList::new();
        let all = if king.is_some() { &mut moves } else { &mut *likely };
        self.generate::<{ NOISY | QUIET }, I>(isa, &mut all.writer());
        let Some(king) = king else { return };

        let (shape, spokes) = (star::shape(king), star::spokes(king));
        let ours = self.lines[self.side].star(king);
        let visible = shape.visible(ours | self.lines[!self.side].star(king));
        let sliders = aim::of_slots(&self.board, king, ours).sliding;
        let aimed = star::each(sliders).fold(0, |aimed, slot| aimed | spokes.inward[slot]);
        let may_uncover = |square| {
            let slot = star::slot_of(king, square);
            visible >> slot & 1 != 0 && spokes.inward[slot] & aimed != 0
        };
        let mut likely = likely.writer();
        for &mv in moves.iter() {
            let (from, to) = (mv.from(), mv.to());
            let arrival = self.piece_on(from).promoted_if(mv.promotes());
            let aims = star::reach(arrival, to) >> star::slot_of(to, king) & 1 != 0;
            let is_visible = |square| visible >> star::slot_of(king, square) & 1 != 0;
            // A piece that backs away along a line may see down it once it is promoted.
            let may_be_clear = || {
                is_visible(to) || to.distance(king) == 2 || is_visible(from) || mv.via().is_some()
            };
            if aims && may_be_clear() || may_uncover(from) || mv.via().is_some_and(may_uncover) {
                likely.push(mv);
            }
        }
    }

    /// Lists the moves that are not idle, less most of those that are no defence.
    #[inline(always)]
    fn likely_defences<I: Isa>(&self, isa: I, likely: &mut MoveList<Move>) {
        let mut likely = likely.writer();
        let Some(king) = self.king(self.side) else {
            return self.generate::<{ NOISY | QUIET }, I>(isa, &mut likely);
        };
        for direction in Direction::each(self.flights(isa, king)) {
            likely.push(Move::direct(king, star::slot_of(king, king.step(direction)), false));
        }
        for slot in star::each(self.answers(isa, king)) {
            let to = star::spokes(king).square[slot];
            let siege = Siege::new(isa, self, to);
            for slot in star::each(siege.attackers(self.side)) {
                let (from, piece) = (siege.square(slot), siege.piece(slot));
                let mv = |promotes| Move::direct(from, star::slot_for(piece, from, to), promotes);
                let promotes = piece.can_promote() && self.accepts(isa, mv(true));
                if promotes && piece.is_elephant() || from == king {
                    continue;
                }
                if promotes {
                    likely.push(mv(true));
                }
                if !(promotes && piece.gains_every_move()) && self.accepts(isa, mv(false)) {
                    likely.push(mv(false));
                }
            }
        }
        self.each_double_capture(isa, |mv| likely.push(mv));
        // A prince makes the check harmless, wherever it appears.
        for from in self.pieces(self.side, Class::Stepper) {
            if self.piece_on(from).is_elephant() {
                for slot in star::each(self.attacks_from(from)) {
                    let mv = Move::direct(from, slot, true);
                    if self.accepts(isa, mv) {
                        likely.push(mv);
                    }
                }
            }
        }
    }

    /// The slots of the king's star where a piece would take or block one of its attackers. A
    /// defence must deal with them all, so any one will do.
    #[inline(always)]
    fn answers<I: Isa>(&self, isa: I, king: Square) -> Slots {
        let attackers = Siege::new(isa, self, king).attackers(!self.side);
        let Some(checker) = star::each(attackers).next() else { return 0 };
        let (spokes, mut answers) = (star::spokes(king), 1 << checker);
        let mut square = spokes.square[checker];
        if self.piece_on(square).gait().slide & spokes.inward[checker] != 0 {
            let inward = Direction::from_index(spokes.inward[checker].trailing_zeros() as usize);
            while square.step(inward) != king {
                square = square.step(inward);
                answers |= 1 << star::slot_of(king, square);
            }
        }
        answers
    }
}
