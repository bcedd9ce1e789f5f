//! Checks and defences, as mating problems define them.
//!
//! A check attacks any royal. A defence leaves the attacker unable to take the last one at once.

use super::attackers::Attackers;
use super::piece::Piece;
use super::piece_table::Class;
use super::square::{Direction, Square};
use super::star::{self, Slots};
use super::{Chu, Move, pseudo_attackers};
use crate::base::{Colour, Isa, MoveList, Score, Sink};
use crate::game::stage::{NOISY, QUIET};
use crate::game::{Edge, Expansion, Game, Mating, PackedHand, ProofNumbers};

/// A side with no lion and less material than this seldom mates.
const SMALL_FORCE: Score = 3500;

impl Mating for Chu {
    /// A board of lions has thousands of moves, so one node can take milliseconds.
    const POLL_INTERVAL: u32 = 1;

    #[inline(always)]
    fn problem_key(&self) -> u64 {
        self.full_key()
    }

    #[inline(always)]
    fn checks<I: Isa>(&self, isa: I, list: &mut impl FnMut(Edge<Move>)) -> bool {
        let mut moves = MoveList::new();
        self.candidate_checks(isa, &mut moves);
        self.each_with_non_promotions(
            isa,
            &moves,
            #[inline(always)]
            |mv, next| {
                let is_check =
                    next.has_attacked_royal(isa, next.side) && !next.takes_all_royals(isa);
                if is_check {
                    list(edge(mv, next));
                }
            },
        );
        false
    }

    #[inline(always)]
    fn defences<I: Isa>(&self, isa: I, list: &mut impl FnMut(Edge<Move>)) -> bool {
        let mut moves = MoveList::new();
        self.candidate_defences(isa, &mut moves);
        self.each_with_non_promotions(
            isa,
            &moves,
            #[inline(always)]
            |mv, next| {
                if next.is_defended(isa) {
                    list(edge(mv, next));
                }
            },
        );
        false
    }

    #[inline(always)]
    fn exact_mate_in_one<I: Isa>(
        &self,
        isa: I,
        should_stop: &mut impl FnMut() -> bool,
    ) -> Result<Move, PackedHand> {
        isa.enter(
            #[inline(always)]
            || {
                let mut checks = MoveList::new();
                let mut writer = checks.writer();
                self.checks(isa, &mut |check| writer.push(check.mv));
                drop(writer);
                for &check in checks.iter() {
                    if self.after(check).is_mated(isa) {
                        return Ok(check);
                    }
                    if should_stop() {
                        break;
                    }
                }
                Err(PackedHand::NONE)
            },
        )
    }

    #[inline(always)]
    fn estimate_check<I: Isa>(&self, isa: I, mv: Move) -> ProofNumbers {
        let mut next = *self;
        next.play(mv);
        let Some(king) = next.king(next.side) else {
            // With two royals nearly every move is a defence.
            return ProofNumbers { proof: 100, disproof: 1 };
        };
        let flights = next.flights(isa, king).count_ones();
        let capturers = Attackers::new(isa, &next, mv.to()).of(next.side).count_ones();
        let mut proof = 1 + flights + 2 * capturers;
        // A lion can mate alone. Other pieces mostly chase the king to and fro, so they start with
        // a higher proof number.
        if !next.piece_on(mv.to()).is_lion() {
            proof += flights + 2 * u32::from(capturers == 0 && next.reversible_plies > 0);
        }
        if next.has_small_force(self.side) {
            proof *= 4;
        }
        ProofNumbers { proof, disproof: 2 }
    }

    #[inline(always)]
    fn estimate_defence<I: Isa>(&self, _: I, _: Move) -> ProofNumbers {
        ProofNumbers { proof: 2, disproof: 2 }
    }
}

#[inline(always)]
fn edge(mv: Move, next: &Chu) -> Edge<Move> {
    Edge { mv, expansion: Expansion::Immediate, key: next.full_key(), hand: PackedHand::NONE }
}

/// Whether a piece that gains every move by promoting may yet do better to decline. A lion may
/// take a protected lion by way of a promoted pawn, and a prince is one more royal to lose.
#[inline(always)]
fn may_prefer_not_to_promote(piece: Piece) -> bool {
    piece.is_pawn() || piece.is_elephant()
}

impl Chu {
    /// Whether the side to move, which is in check, is mated.
    #[inline(always)]
    pub(super) fn is_mated<I: Isa>(&self, isa: I) -> bool {
        if self.king(self.side).is_some_and(|king| self.flights(isa, king) != 0) {
            return false;
        }
        let (mut moves, mut is_defended) = (MoveList::new(), false);
        self.candidate_defences(isa, &mut moves);
        for mv in moves.chunks(1) {
            self.each_with_non_promotions(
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
        self.royals_lost || !self.takes_all_royals(isa)
    }

    #[inline(always)]
    fn has_small_force(&self, colour: Colour) -> bool {
        let values = self.colours[colour].map(|square| self.piece_on(square).value());
        self.pieces(colour, Class::Lion).is_empty() && values.sum::<Score>() < SMALL_FORCE
    }

    /// Visits each move with the position after it. The lists leave out pointless non-promotions,
    /// so this adds the few that can matter in a problem.
    #[inline(always)]
    fn each_with_non_promotions<I: Isa>(
        &self,
        isa: I,
        moves: &[Move],
        mut visit: impl FnMut(Move, &Self),
    ) {
        for &(mut mv) in moves {
            loop {
                let mut next = *self;
                next.play(mv);
                visit(mv, &next);
                if !(mv.promotes() && may_prefer_not_to_promote(self.piece_on(mv.from()))) {
                    break;
                }
                mv = Move::direct(mv.from(), mv.path(), false);
                if !self.rules_allow(isa, mv) {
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
            if self.rules_allow(isa, Move::two_steps(via.step(back), back.opposite(), second)) {
                return true;
            }
        }
        false
    }

    /// Visits the moves of two steps that capture on the first.
    #[inline(always)]
    fn each_double_capture<I: Isa>(&self, isa: I, mut visit: impl FnMut(Move)) {
        for from in self.colours[self.side] & (self.class(Class::Lion) | self.class(Class::Raptor))
        {
            let first_steps = self.piece_on(from).gait().double & star::neighbours(from);
            for first in Direction::each(first_steps & self.lines[!self.side].around(from)) {
                for second in Direction::each(!0) {
                    let mv = Move::two_steps(from, first, second);
                    if self.rules_allow(isa, mv) {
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
            let mut attackers = Attackers::new(isa, self, to);
            attackers.remove(king);
            if attackers.of(!self.side) == 0
                && self.lion_rules_allow(isa, Move::direct(king, star::slot_of(king, to), false))
            {
                flights |= direction.bit();
            }
        }
        flights
    }

    /// Lists a superset of the checks, without pointless non-promotions.
    #[inline(always)]
    fn candidate_checks<I: Isa>(&self, isa: I, candidates: &mut MoveList<Move>) {
        if self.royals_lost {
            return;
        }
        let king = self.king(!self.side).filter(|&king| !self.is_attacked(isa, king, self.side));
        let mut moves = MoveList::new();
        let all = if king.is_some() { &mut moves } else { &mut *candidates };
        self.generate::<{ NOISY | QUIET }, I>(isa, &mut all.writer());
        let Some(king) = king else { return };

        let (masks, slot_map) = (star::masks(king), star::slot_map(king));
        let ours = self.lines[self.side].star(king);
        let visible = masks.visible(ours | self.lines[!self.side].star(king));
        let sliders = pseudo_attackers::of_slots(&self.board, king, ours).sliding;
        let slider_directions =
            star::each(sliders).fold(0, |all, slot| all | slot_map.inward[slot]);
        let may_discover = |square| {
            let slot = star::slot_of(king, square);
            visible >> slot & 1 != 0 && slot_map.inward[slot] & slider_directions != 0
        };
        let mut candidates = candidates.writer();
        for &mv in moves.iter() {
            let (from, to) = (mv.from(), mv.to());
            let arrival = self.piece_on(from).promoted_if(mv.promotes());
            let attacks_king =
                star::pseudo_attacks(arrival, to) >> star::slot_of(to, king) & 1 != 0;
            let is_visible = |square| visible >> star::slot_of(king, square) & 1 != 0;
            // A piece that moves away from the king along a line may check down it once promoted.
            let may_be_clear = || {
                is_visible(to) || to.distance(king) == 2 || is_visible(from) || mv.via().is_some()
            };
            if attacks_king && may_be_clear()
                || may_discover(from)
                || mv.via().is_some_and(may_discover)
            {
                candidates.push(mv);
            }
        }
    }

    /// Lists a superset of the defences, without pointless non-promotions. Every move is legal.
    #[inline(always)]
    fn candidate_defences<I: Isa>(&self, isa: I, candidates: &mut MoveList<Move>) {
        let mut candidates = candidates.writer();
        let Some(king) = self.king(self.side) else {
            return self.generate::<{ NOISY | QUIET }, I>(isa, &mut candidates);
        };
        for direction in Direction::each(self.flights(isa, king)) {
            candidates.push(Move::direct(king, star::slot_of(king, king.step(direction)), false));
        }
        for slot in star::each(self.evasion_targets(isa, king)) {
            let to = star::slot_map(king).square[slot];
            let attackers = Attackers::new(isa, self, to);
            for slot in star::each(attackers.of(self.side)) {
                let (from, piece) = (attackers.square(slot), attackers.piece(slot));
                let mv = |promotes| Move::direct(from, star::slot_for(piece, from, to), promotes);
                let promotes = piece.can_promote() && self.rules_allow(isa, mv(true));
                if promotes && piece.is_elephant() || from == king {
                    continue;
                }
                if promotes {
                    candidates.push(mv(true));
                }
                if !(promotes && piece.gains_every_move()) && self.rules_allow(isa, mv(false)) {
                    candidates.push(mv(false));
                }
            }
        }
        self.each_double_capture(isa, |mv| candidates.push(mv));
        // A prince makes the check harmless, wherever it appears.
        for from in self.pieces(self.side, Class::Stepper) {
            if self.piece_on(from).is_elephant() {
                for slot in star::each(self.attacks_from(from)) {
                    let mv = Move::direct(from, slot, true);
                    if self.rules_allow(isa, mv) {
                        candidates.push(mv);
                    }
                }
            }
        }
    }

    /// The slots of the king's star where a piece would capture or block one checker. A defence
    /// must stop every checker, so any one of them gives a superset.
    #[inline(always)]
    fn evasion_targets<I: Isa>(&self, isa: I, king: Square) -> Slots {
        let checkers = Attackers::new(isa, self, king).of(!self.side);
        let Some(checker) = star::each(checkers).next() else { return 0 };
        let (slot_map, mut targets) = (star::slot_map(king), 1 << checker);
        let mut square = slot_map.square[checker];
        if self.piece_on(square).gait().slide & slot_map.inward[checker] != 0 {
            let inward = Direction::from_index(slot_map.inward[checker].trailing_zeros() as usize);
            while square.step(inward) != king {
                square = square.step(inward);
                targets |= 1 << star::slot_of(king, square);
            }
        }
        targets
    }
}
