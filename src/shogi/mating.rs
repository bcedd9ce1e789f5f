//! Checks and defences, for the mate solver.

use crate::base::table::table;
use smallvec::SmallVec;

use super::legality::dead_squares;
use super::{Bitboard, Check, Gait, Hand, Kind, Move, Origin, Shogi, Square, attacks};
use crate::base::{Colour, Isa};
use crate::game::{Choice, Effort, Holding, Mating, Turn};

/// The order in which to try drops.
const CHEAPEST_FIRST: [Kind; 7] =
    [Kind::Pawn, Kind::Lance, Kind::Knight, Kind::Silver, Kind::Gold, Kind::Bishop, Kind::Rook];

impl Mating for Shogi {
    const POLL_INTERVAL: u32 = 256;

    #[inline(always)]
    fn problem_key(&self) -> u64 {
        self.board_key
    }

    /// Strength backfires where a pawn may not be dropped because it would mate.
    #[inline(always)]
    fn checks<I: Isa>(&self, _: I, list: &mut impl FnMut(Choice<Move>)) -> bool {
        let us = self.side;
        let Some(king) = self.king(!us) else { return false };
        let mut offer = |mv, turn| list(self.choice(mv, turn, us));
        self.checks_on_board(king, &mut offer);
        let mut backfires = false;
        for kind in CHEAPEST_FIRST {
            if !self.hand(us).has(kind) {
                continue;
            }
            for to in self.checking_drops(king, kind) {
                if kind == Kind::Pawn
                    && self.mates_by_contact(king, Bitboard::EMPTY, to, Gait::Pawn)
                {
                    backfires = true;
                } else {
                    offer(Move::drop(kind, to), Turn::Now);
                }
            }
        }
        backfires
    }

    /// Strength backfires where a pawn is dropped with check, which weaker pieces might not parry.
    #[inline(always)]
    fn defences<I: Isa>(&self, _: I, list: &mut impl FnMut(Choice<Move>)) -> bool {
        let us = self.side;
        let Some(king) = self.king(us) else { return false };
        let mut offer = |mv, turn| list(self.choice(mv, turn, !us));
        for to in self.flights(us, king) {
            offer(Move::new(king, to, false), Turn::Now);
        }
        let Check::By(checker) = self.check() else { return false };
        let gap = attacks::between(king, checker);
        let movable = self.pieces(us).without(self.pinned() | Bitboard::of(king));
        for to in gap | Bitboard::of(checker) {
            for from in self.attackers(us, to, self.occupied()) & movable {
                let kind = self.kind_on(from);
                let promotes = may_promote(us, kind, from, to);
                if promotes {
                    offer(Move::new(from, to, true), Turn::Now);
                }
                if !dead_squares(us, kind).contains(to) {
                    let waits = promotes && gains_every_move(us, kind, to);
                    offer(Move::new(from, to, false), if waits { Turn::Next } else { Turn::Now });
                }
            }
        }
        if gap.is_empty() {
            return false;
        }
        let pawn_drops =
            if self.hand(us).has(Kind::Pawn) { self.pawn_drops(us, gap) } else { Bitboard::EMPTY };
        // Drops on one square mostly fail alike. The squares nearest the king come first.
        let (mut to, mut rest) = (king, gap);
        while let Some(next) = (attacks::king(to) & rest).first() {
            (to, rest) = (next, rest ^ Bitboard::of(next));
            let mut turn = Turn::Now;
            if pawn_drops.contains(to) {
                offer(Move::drop(Kind::Pawn, to), std::mem::replace(&mut turn, Turn::Next));
            }
            for kind in self.hand(us).officers() {
                if !dead_squares(us, kind).contains(to) {
                    offer(Move::drop(kind, to), std::mem::replace(&mut turn, Turn::Next));
                }
            }
        }
        self.king(!us)
            .is_some_and(|rival| (attacks::steps(!us, Gait::Pawn, rival) & pawn_drops).any())
    }

    #[inline(always)]
    fn final_check<I: Isa>(&self, isa: I, _: &mut impl FnMut() -> bool) -> Result<Move, Holding> {
        isa.enter(
            #[inline(always)]
            || {
                let (us, mut most) = (self.side, self.stock());
                let Some(king) = self.king(!us) else { return Err(most) };
                let flights = self.flights(!us, king);
                let mut likely = SmallVec::<[Move; 32]>::new();
                self.checks_on_board(king, &mut |mv, turn| {
                    if turn == Turn::Now && self.may_close(mv, flights) {
                        likely.push(mv);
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
                            likely.push(Move::drop(kind, to));
                        } else {
                            most = most.beyond(all_of(kind));
                        }
                    }
                }
                for check in likely {
                    let (mut next, mut first) = (*self, None);
                    next.play(check);
                    if next.flights(!us, king).any() {
                        continue;
                    }
                    next.defences(isa, &mut |defence| first = first.or(Some(defence.mv)));
                    let Some(defence) = first else { return Ok(check) };
                    // Drops come last. If one is needed, the defender must keep the piece.
                    if let Origin::Hand(kind) = defence.origin() {
                        most = most.common(self.stock().beyond(one(kind)));
                    }
                }
                Err(most)
            },
        )
    }

    #[inline(always)]
    fn guess_check<I: Isa>(&self, _: I, mv: Move) -> Effort {
        let (us, to, occupied) = (self.side, mv.to(), self.occupied());
        let is_drop = matches!(mv.origin(), Origin::Hand(_));
        let support = self.attackers(us, to, occupied).count() + u32::from(is_drop);
        let guards = self.attackers(!us, to, occupied).count();
        let (proof, disproof) = match (support > guards, self.victim(mv)) {
            (true, _) => (2, 4),
            (false, Some(_)) => (3, 3),
            (false, None) => (4, 2),
        };
        Effort { proof: if guards > 1 { proof + 2 } else { proof }, disproof }
    }

    #[inline(always)]
    fn guess_defence<I: Isa>(&self, _: I, mv: Move) -> Effort {
        let (us, to, occupied) = (self.side, mv.to(), self.occupied());
        let is_drop = matches!(mv.origin(), Origin::Hand(_));
        let holds = || {
            let support = self.attackers(us, to, occupied).count() + u32::from(is_drop);
            support > self.attackers(!us, to, occupied).count()
        };
        let (proof, disproof) = match (self.victim(mv), self.mover(mv)) {
            (Some(_), _) => (3, 1),
            (None, Kind::King) => (2, 2),
            _ if holds() => (4, 2),
            _ => (2, 4),
        };
        Effort { proof, disproof }
    }

    #[inline(always)]
    fn holding(&self, colour: Colour) -> Holding {
        Holding(self.hand(colour).bits())
    }

    #[inline(always)]
    fn most_for_same_checks(&self) -> Holding {
        let mut most = self.stock();
        let Some(king) = self.king(!self.side) else { return most };
        for kind in Kind::IN_HAND {
            if !self.hand(self.side).has(kind)
                && self.hand(!self.side).has(kind)
                && self.checking_drops(king, kind).any()
            {
                most = most.beyond(all_of(kind));
            }
        }
        most
    }

    #[inline(always)]
    fn least_for_same_defences(&self) -> Holding {
        let us = self.side;
        let (Check::By(checker), Some(king)) = (self.check(), self.king(us)) else {
            return Holding::NONE;
        };
        let (gap, mut lacking) = (attacks::between(king, checker), Holding::NONE);
        if gap.any() {
            for kind in Kind::IN_HAND {
                if !self.hand(us).has(kind) && self.drop_squares(kind, gap).any() {
                    lacking = lacking + all_of(kind);
                }
            }
        }
        self.holding(!us).common(lacking)
    }
}

#[inline(always)]
fn one(kind: Kind) -> Holding {
    let mut hand = Hand::EMPTY;
    hand.add(kind);
    Holding(hand.bits())
}

#[inline(always)]
fn all_of(kind: Kind) -> Holding {
    Holding(one(kind).0 * kind.in_set() as u32)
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
    fn stock(&self) -> Holding {
        self.holding(Colour::Sente) + self.holding(Colour::Gote)
    }

    #[inline(always)]
    fn choice(&self, mv: Move, turn: Turn, attacker: Colour) -> Choice<Move> {
        let mut hand = self.hand(attacker);
        if self.side == attacker {
            match (mv.origin(), self.victim(mv)) {
                (Origin::Hand(kind), _) => hand.remove(kind),
                (_, Some(victim)) => hand.add(victim.unpromoted()),
                _ => {}
            }
        }
        Choice { mv, turn, key: self.board_key_after(mv), holding: Holding(hand.bits()) }
    }

    /// Where the king of `colour` can step.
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

    /// The pieces of the side to move that alone stand between `king` and one of its sliders.
    #[inline(always)]
    fn screens(&self, king: Square) -> Bitboard {
        let mut screens = Bitboard::EMPTY;
        for slider in self.sliders_in_line(self.side, king) {
            let between = attacks::between(king, slider) & self.occupied();
            if !between.has_several() {
                screens |= between;
            }
        }
        screens & self.pieces(self.side)
    }

    #[inline(always)]
    fn checks_on_board(&self, king: Square, offer: &mut impl FnMut(Move, Turn)) {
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
        let (us, screens) = (self.side, self.screens(king));
        let sliders =
            self.diagonal_sliders() | self.straight_sliders() | self.with_gait(Gait::Lance);
        let targets = self.check_answers().without(self.pieces(us));
        for from in self.pieces(us) & (NEAR[king] | sliders | screens) {
            let kind = self.kind_on(from);
            let uncovering =
                if screens.contains(from) { !attacks::ray(king, from) } else { Bitboard::EMPTY };
            if kind == Kind::King {
                if uncovering.any() {
                    for to in self.flights(us, from) & uncovering {
                        offer(Move::new(from, to, false), Turn::Now);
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
                    offer(Move::new(from, to, true), Turn::Now);
                }
                if staying.contains(to) {
                    let is_weaker = promotes && gains_every_move(us, kind, to);
                    offer(
                        Move::new(from, to, false),
                        if is_weaker { Turn::Weaker } else { Turn::Now },
                    );
                }
            }
        }
    }

    /// Whether a check on the board might leave the king none of its `flights`.
    #[inline(always)]
    fn may_close(&self, mv: Move, flights: Bitboard) -> bool {
        let Origin::Board(from) = mv.origin() else { return true };
        let covered = attacks::open(self.side, self.arrival(mv).gait(), mv.to());
        // Only a slider that the move uncovers could guard the rest.
        let left = flights.without(covered);
        left.is_empty()
            || left.without(attacks::open_bishop(from) | attacks::open_rook(from)).is_empty()
    }
}
