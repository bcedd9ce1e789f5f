//! Checks and defences, for the mate solver.

use crate::base::table::table;
use smallvec::SmallVec;

use super::legality::dead_squares;
use super::{Bitboard, Check, Gait, Hand, Kind, Move, Origin, Shogi, Square, attacks};
use crate::base::{Colour, Isa};
use crate::game::{Edge, Expansion, FULL_WEIGHT, Mating, PackedHand, ProofNumbers};

/// The order in which to try drops.
const CHEAPEST_FIRST: [Kind; 7] =
    [Kind::Pawn, Kind::Lance, Kind::Knight, Kind::Silver, Kind::Gold, Kind::Bishop, Kind::Rook];

impl Mating for Shogi {
    const POLL_INTERVAL: u32 = 256;
    const CHECK_WEIGHT: u64 = FULL_WEIGHT / 8;
    const DEFENCE_WEIGHT: u64 = FULL_WEIGHT / 2;

    #[inline(always)]
    fn problem_key(&self) -> u64 {
        self.board_key
    }

    /// A weaker piece may mate where a pawn drop is illegal because it would mate.
    #[inline(always)]
    fn checks<I: Isa>(&self, _: I, list: &mut impl FnMut(Edge<Move>)) -> bool {
        let us = self.side;
        let Some(king) = self.king(!us) else { return false };
        let mut emit = |mv, expansion| list(self.edge(mv, expansion, us));
        self.checks_on_board(king, &mut emit);
        let mut weaker_may_mate = false;
        for kind in CHEAPEST_FIRST {
            if !self.hand(us).has(kind) {
                continue;
            }
            for to in self.checking_drops(king, kind) {
                if kind == Kind::Pawn
                    && self.mates_by_contact(king, Bitboard::EMPTY, to, Gait::Pawn)
                {
                    weaker_may_mate = true;
                } else {
                    emit(Move::drop(kind, to), Expansion::Immediate);
                }
            }
        }
        weaker_may_mate
    }

    /// A weaker piece may mate where the defender drops a pawn with check: against weaker pieces
    /// that could be a pawn-drop mate, and so illegal.
    #[inline(always)]
    fn defences<I: Isa>(&self, _: I, list: &mut impl FnMut(Edge<Move>)) -> bool {
        let us = self.side;
        let Some(king) = self.king(us) else { return false };
        let mut emit = |mv, expansion| list(self.edge(mv, expansion, !us));
        for to in self.flights(us, king) {
            emit(Move::new(king, to, false), Expansion::Immediate);
        }
        let Check::By(checker) = self.check() else { return false };
        let gap = attacks::between(king, checker);
        let movable = self.pieces(us).without(self.pinned() | Bitboard::of(king));
        for to in gap | Bitboard::of(checker) {
            for from in self.attackers(us, to, self.occupied()) & movable {
                let kind = self.kind_on(from);
                let promotes = may_promote(us, kind, from, to);
                if promotes {
                    emit(Move::new(from, to, true), Expansion::Immediate);
                }
                if !dead_squares(us, kind).contains(to) {
                    let is_delayed = promotes && gains_every_move(us, kind, to);
                    emit(
                        Move::new(from, to, false),
                        if is_delayed { Expansion::Delayed } else { Expansion::Immediate },
                    );
                }
            }
        }
        if gap.is_empty() {
            return false;
        }
        let pawn_drops =
            if self.hand(us).has(Kind::Pawn) { self.pawn_drops(us, gap) } else { Bitboard::EMPTY };
        // Drops on one square mostly fail alike, and so do those on squares that nothing defends.
        // So all but the first are delayed. The squares nearest the king come first.
        let (mut to, mut rest, mut expansion) = (king, gap, Expansion::Immediate);
        while let Some(next) = (attacks::king(to) & rest).first() {
            (to, rest) = (next, rest ^ Bitboard::of(next));
            if self.attackers(us, to, self.occupied()).any() {
                expansion = Expansion::Immediate;
            }
            if pawn_drops.contains(to) {
                emit(
                    Move::drop(Kind::Pawn, to),
                    std::mem::replace(&mut expansion, Expansion::Delayed),
                );
            }
            for kind in self.hand(us).officers() {
                if !dead_squares(us, kind).contains(to) {
                    emit(
                        Move::drop(kind, to),
                        std::mem::replace(&mut expansion, Expansion::Delayed),
                    );
                }
            }
        }
        self.king(!us).is_some_and(|their_king| {
            (attacks::steps(!us, Gait::Pawn, their_king) & pawn_drops).any()
        })
    }

    #[inline(always)]
    fn exact_mate_in_one<I: Isa>(
        &self,
        isa: I,
        _: &mut impl FnMut() -> bool,
    ) -> Result<Move, PackedHand> {
        isa.enter(
            #[inline(always)]
            || {
                let (us, mut disproof_hand) = (self.side, self.both_hands());
                let Some(king) = self.king(!us) else { return Err(disproof_hand) };
                let flights = self.flights(!us, king);
                let mut candidates = SmallVec::<[Move; 32]>::new();
                self.checks_on_board(king, &mut |mv, expansion| {
                    if expansion == Expansion::Immediate && self.may_cover_flights(mv, flights) {
                        candidates.push(mv);
                    }
                });
                let hand = self.hand(us);
                let lacking = self.hand(!us).officers().filter(|&kind| !hand.has(kind));
                for kind in hand.officers().chain(lacking) {
                    for to in self.checking_drops(king, kind) {
                        if flights.without(attacks::open(us, kind.gait(), to)).any() {
                            continue;
                        }
                        if hand.has(kind) {
                            candidates.push(Move::drop(kind, to));
                        } else {
                            disproof_hand = disproof_hand.saturating_sub(all_of(kind));
                        }
                    }
                }
                for check in candidates {
                    let (mut next, mut first) = (*self, None);
                    next.play(check);
                    if next.flights(!us, king).any() {
                        continue;
                    }
                    next.defences(isa, &mut |defence| first = first.or(Some(defence.mv)));
                    let Some(defence) = first else { return Ok(check) };
                    // Drops are listed last, so if the first defence is one, nothing else defends.
                    // The disproof then holds only while the defender keeps that piece.
                    if let Origin::Hand(kind) = defence.origin() {
                        disproof_hand =
                            disproof_hand.min_each(self.both_hands().saturating_sub(one(kind)));
                    }
                }
                Err(disproof_hand)
            },
        )
    }

    #[inline(always)]
    fn estimate_check<I: Isa>(&self, _: I, mv: Move) -> ProofNumbers {
        let (us, to, occupied) = (self.side, mv.to(), self.occupied());
        let Some(king) = self.king(!us) else { return ProofNumbers { proof: 1, disproof: 1 } };
        let support = self.attackers(us, to, occupied).count() + u32::from(mv.is_drop());
        let defenders = self.attackers(!us, to, occupied).count();
        let is_contact = attacks::king(king).contains(to);
        let gap = attacks::between(king, to).count();
        // The defences, roughly. A king that can run is the hardest to mate.
        let cover =
            attacks::attacks(us, self.arrival(mv).gait(), to, occupied ^ Bitboard::of(king));
        let flights = self.flights(!us, king).without(cover | Bitboard::of(to)).count()
            + u32::from(is_contact && support < 2);
        let others = defenders - u32::from(is_contact) + gap.min(1);
        // A drop from afar mostly does no more than a nearer one.
        let distance = if mv.is_drop() { gap.saturating_sub(1) } else { 0 };
        let proof = 1 + flights * (flights + 2) + 2 * others + 3 * distance;
        match (support > defenders, self.victim(mv)) {
            (true, _) => ProofNumbers { proof, disproof: 4 },
            (false, Some(_)) => ProofNumbers { proof: proof + 2, disproof: 3 },
            (false, None) => ProofNumbers { proof: proof + 2, disproof: 2 },
        }
    }

    #[inline(always)]
    fn estimate_defence<I: Isa>(&self, _: I, mv: Move) -> ProofNumbers {
        let (us, to, occupied) = (self.side, mv.to(), self.occupied());
        let (proof, disproof) = match (self.victim(mv), self.mover(mv)) {
            (Some(_), _) => (3, 1),
            (None, Kind::King) => (2, 2),
            _ if self.attackers(us, to, occupied).count() + u32::from(mv.is_drop())
                > self.attackers(!us, to, occupied).count() =>
            {
                (4, 2)
            }
            _ => (2, 4),
        };
        ProofNumbers { proof, disproof }
    }

    #[inline(always)]
    fn is_drop(mv: Move) -> bool {
        mv.is_drop()
    }

    #[inline(always)]
    fn takes_interposition(&self, drop: Move, check: Move) -> bool {
        let checks = |king| self.checking_squares(king, self.arrival(check)).contains(check.to());
        check.to() == drop.to() && self.king(!self.side).is_some_and(checks)
    }

    #[inline(always)]
    fn hand_back(&mut self, drop: Move) {
        self.give_to_mover(self.mover(drop));
    }

    fn piece_set(&self) -> PackedHand {
        let kinds = self.occupied().into_iter().map(|square| self.kind_on(square).unpromoted());
        kinds.filter(|&kind| kind != Kind::King).fold(self.both_hands(), |set, it| set + one(it))
    }

    #[inline(always)]
    fn packed_hand(&self, colour: Colour) -> PackedHand {
        PackedHand(self.hand(colour).bits())
    }

    #[inline(always)]
    fn base_disproof_hand(&self) -> PackedHand {
        let mut disproof_hand = self.both_hands();
        let Some(king) = self.king(!self.side) else { return disproof_hand };
        for kind in Kind::IN_HAND {
            if !self.hand(self.side).has(kind)
                && self.hand(!self.side).has(kind)
                && self.checking_drops(king, kind).any()
            {
                disproof_hand = disproof_hand.saturating_sub(all_of(kind));
            }
        }
        disproof_hand
    }

    #[inline(always)]
    fn base_proof_hand(&self) -> PackedHand {
        let us = self.side;
        let (Check::By(checker), Some(king)) = (self.check(), self.king(us)) else {
            return PackedHand::NONE;
        };
        let (gap, mut lacking) = (attacks::between(king, checker), PackedHand::NONE);
        if gap.any() {
            for kind in Kind::IN_HAND {
                if !self.hand(us).has(kind) && self.drop_squares(kind, gap).any() {
                    lacking = lacking + all_of(kind);
                }
            }
        }
        self.packed_hand(!us).min_each(lacking)
    }
}

#[inline(always)]
fn one(kind: Kind) -> PackedHand {
    let mut hand = Hand::EMPTY;
    hand.add(kind);
    PackedHand(hand.bits())
}

#[inline(always)]
fn all_of(kind: Kind) -> PackedHand {
    PackedHand(one(kind).0 * kind.in_set() as u32)
}

#[inline(always)]
fn may_promote(us: Colour, kind: Kind, from: Square, to: Square) -> bool {
    kind.can_promote() && (from.is_in_zone_of(us) || to.is_in_zone_of(us))
}

/// Whether promoting on `to` loses none of the piece's moves.
#[inline(always)]
fn gains_every_move(us: Colour, kind: Kind, to: Square) -> bool {
    match kind {
        Kind::Lance => Bitboard::far_ranks(us, 2).contains(to),
        _ => matches!(kind, Kind::Pawn | Kind::Bishop | Kind::Rook),
    }
}

impl Shogi {
    /// Both hands together.
    #[inline(always)]
    fn both_hands(&self) -> PackedHand {
        self.packed_hand(Colour::Sente) + self.packed_hand(Colour::Gote)
    }

    #[inline(always)]
    fn edge(&self, mv: Move, expansion: Expansion, attacker: Colour) -> Edge<Move> {
        let mut hand = self.hand(attacker);
        if self.side == attacker {
            match (mv.origin(), self.victim(mv)) {
                (Origin::Hand(kind), _) => hand.remove(kind),
                (_, Some(victim)) => hand.add(victim.unpromoted()),
                _ => {}
            }
        }
        Edge { mv, expansion, key: self.board_key_after(mv), hand: PackedHand(hand.bits()) }
    }

    /// The flight squares of the king of `colour`.
    #[inline(always)]
    fn flights(&self, colour: Colour, king: Square) -> Bitboard {
        attacks::king(king).without(self.pieces(colour) | self.guarded_around(!colour, king))
    }

    /// Those of the `empty` squares where the side to move may drop a piece, pawn-drop mate aside.
    #[inline(always)]
    fn drop_squares(&self, kind: Kind, empty: Bitboard) -> Bitboard {
        let squares = empty.without(dead_squares(self.side, kind));
        match kind {
            Kind::Pawn => {
                squares & (self.with_gait(Gait::Pawn) & self.pieces(self.side)).other_files()
            }
            _ => squares,
        }
    }

    /// Where a piece of the side to move would attack `king`.
    #[inline(always)]
    fn checking_squares(&self, king: Square, kind: Kind) -> Bitboard {
        attacks::attacks(!self.side, kind.gait(), king, self.occupied())
    }

    #[inline(always)]
    fn checking_drops(&self, king: Square, kind: Kind) -> Bitboard {
        let squares = self.checking_squares(king, kind) & self.check_answers();
        self.drop_squares(kind, squares.without(self.occupied()))
    }

    /// The discovered-check candidates: the pieces of the side to move that alone stand between
    /// `king` and one of its sliders.
    #[inline(always)]
    fn discoverers(&self, king: Square) -> Bitboard {
        let mut discoverers = Bitboard::EMPTY;
        for slider in self.sliders_in_line(self.side, king) {
            let between = attacks::between(king, slider) & self.occupied();
            if !between.has_several() {
                discoverers |= between;
            }
        }
        discoverers & self.pieces(self.side)
    }

    #[inline(always)]
    fn checks_on_board(&self, king: Square, emit: &mut impl FnMut(Move, Expansion)) {
        /// Two knight's moves are the farthest that a stepper can check from.
        static NEAR: [Bitboard; 81] = table!(king in 81 => {
            let (mut near, mut from) = (0, 0usize);
            while from < 81 {
                let is_near = (from / 9).abs_diff(king / 9) <= 4 && (from % 9).abs_diff(king % 9) <= 2;
                near |= (is_near as u128) << from;
                from += 1;
            }
            Bitboard::from_bits(near)
        });
        let (us, discoverers) = (self.side, self.discoverers(king));
        let sliders =
            self.diagonal_sliders() | self.straight_sliders() | self.with_gait(Gait::Lance);
        let targets = self.check_answers().without(self.pieces(us));
        for from in self.pieces(us) & (NEAR[king] | sliders | discoverers) {
            let kind = self.kind_on(from);
            let uncovering = if discoverers.contains(from) {
                !attacks::ray(king, from)
            } else {
                Bitboard::EMPTY
            };
            if kind == Kind::King {
                if uncovering.any() {
                    for to in self.flights(us, from) & uncovering {
                        emit(Move::new(from, to, false), Expansion::Immediate);
                    }
                }
                continue;
            }
            let reach = attacks::attacks(us, kind.gait(), from, self.occupied())
                & targets
                & self.pin_line(from);
            let staying = (reach & (self.checking_squares(king, kind) | uncovering))
                .without(dead_squares(us, kind));
            let mut promoting = Bitboard::EMPTY;
            if kind.can_promote() {
                let may = if from.is_in_zone_of(us) { reach } else { reach & Bitboard::zone(us) };
                if may.any() {
                    promoting = may & (self.checking_squares(king, kind.promoted()) | uncovering);
                }
            }
            for to in promoting | staying {
                let promotes = promoting.contains(to);
                if promotes {
                    emit(Move::new(from, to, true), Expansion::Immediate);
                }
                if staying.contains(to) {
                    let is_weaker = promotes && gains_every_move(us, kind, to);
                    emit(
                        Move::new(from, to, false),
                        if is_weaker { Expansion::Dominated } else { Expansion::Immediate },
                    );
                }
            }
        }
    }

    /// Whether a check by a piece on the board might attack all of the king's `flights`.
    #[inline(always)]
    fn may_cover_flights(&self, mv: Move, flights: Bitboard) -> bool {
        let Origin::Board(from) = mv.origin() else { return true };
        let covered = attacks::open(self.side, self.arrival(mv).gait(), mv.to());
        // Only a slider that the move uncovers could guard the rest.
        let left = flights.without(covered);
        left.is_empty()
            || left.without(attacks::open_bishop(from) | attacks::open_rook(from)).is_empty()
    }
}
