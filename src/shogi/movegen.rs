//! Generates the legal moves, a set of destinations at a time.

use std::iter::once;

use super::bitboard::Window;
use super::legality::dead_squares;
use super::{Bitboard, Gait, Kind, Move, Shogi, Square, attacks};
use crate::base::{Colour, Isa, MoveWord, Sink};
use crate::game::stage::{ALL, NOISY, QUIET, UNLIKELY};

/// Captures and pawn promotions are noisy. Declining a promotion is unlikely where it gains no move:
/// for a pawn, bishop or rook, and for a lance on the second rank.
#[inline(always)]
pub fn generate<const STAGES: u8, I: Isa>(position: &Shogi, isa: I, sink: &mut impl Sink<Move>) {
    // With the colour a constant, so are all the ranks and windows that depend on it.
    match position.side {
        Colour::Sente => Generator::<STAGES, _, _>::new(position, Colour::Sente, isa, sink).run(),
        Colour::Gote => Generator::<STAGES, _, _>::new(position, Colour::Gote, isa, sink).run(),
    }
}

struct Generator<'a, const STAGES: u8, I, S> {
    position: &'a Shogi,
    us: Colour,
    isa: I,
    sink: &'a mut S,
    /// Where a piece other than the king may arrive.
    targets: Bitboard,
}

impl<'a, const STAGES: u8, I: Isa, S: Sink<Move>> Generator<'a, STAGES, I, S> {
    #[inline(always)]
    fn new(position: &'a Shogi, us: Colour, isa: I, sink: &'a mut S) -> Self {
        let targets = position.check_answers().without(position.pieces(us));
        Self { position, us, isa, sink, targets }
    }

    #[inline(always)]
    fn run(mut self) {
        let (position, us) = (self.position, self.us);
        let free = position.pieces(us).without(position.pinned());
        self.pawns(free & position.with_gait(Gait::Pawn));
        self.steppers(free);
        self.sliders(free);
        for from in position.pinned() {
            let kind = position.kind_on(from);
            let reach = attacks::attacks(us, kind.gait(), from, position.occupied());
            self.far_moves(kind, from, reach & position.pin_line(from));
        }
        if let Some(king) = position.king(us) {
            self.king(king);
        }
        if STAGES & QUIET != 0 {
            self.drops();
        }
    }

    /// All the pawns advance at once.
    #[inline(always)]
    fn pawns(&mut self, pawns: Bitboard) {
        let us = self.us;
        let zone = Bitboard::zone(us);
        // The rear window holds just the pawns that may stay pawns. One rank on, it is the inner
        // ranks, so their bits need no shift.
        let rear = Window::rear(us);
        let advances = pawns.window(rear) & self.targets.inner_ranks();
        let wanted = self.in_stages(!zone).inner_ranks() | self.if_unlikely(zone).inner_ranks();
        let first = Move::new(Square::new(rear.start()), Square::new(9), false);
        let advances = if STAGES == ALL { advances } else { advances & wanted };
        self.sink.push_set(self.isa, advances, first.word(), Move::PARALLEL);

        if STAGES & NOISY != 0 {
            let (from, to) = [(9, 0), (45, 54)][us];
            let front = Window::front(us);
            let origins = pawns.window(front) >> (from - front.start());
            let promotions = origins & (self.targets & zone).window(front) >> (to - front.start());
            if promotions != 0 {
                let first = Move::new(Square::new(from), Square::new(to), true);
                self.sink.push_set(self.isa, promotions, first.word(), Move::PARALLEL);
            }
        }
    }

    /// Knights, silvers and golds.
    #[inline(always)]
    fn steppers(&mut self, free: Bitboard) {
        let (position, us) = (self.position, self.us);
        let gaits = position.with_gait(Gait::Knight)
            | position.with_gait(Gait::Silver)
            | position.with_gait(Gait::Gold);
        let mut steppers = free & gaits;
        if STAGES == NOISY {
            steppers &= position.steppers_that_take(self.isa)[us];
        }
        // From the four home ranks not even a knight reaches the zone.
        let (home, rear) = (Bitboard::far_ranks(!us, 4), Window::rear(us));
        for from in (steppers & home).squares_in(rear) {
            let reach = attacks::steps(us, position.kind_on(from).gait(), from);
            self.push(from, self.in_stages(reach & self.targets), rear, false);
        }
        let front = Window::front(us);
        for from in steppers.without(home).squares_in(front) {
            let kind = position.kind_on(from);
            self.moves(kind, from, attacks::steps(us, kind.gait(), from), front);
        }
    }

    #[inline(always)]
    fn sliders(&mut self, free: Bitboard) {
        let (position, occupied) = (self.position, self.position.occupied());
        for from in free & position.with_gait(Gait::Lance) {
            self.far_moves(Kind::Lance, from, attacks::lance(self.us, from, occupied));
        }
        for from in free & position.with_gait(Gait::Bishop) {
            self.far_moves(Kind::Bishop, from, attacks::bishop(from, occupied));
        }
        for from in free & position.with_gait(Gait::Rook) {
            self.far_moves(Kind::Rook, from, attacks::rook(from, occupied));
        }
        if (free & (position.with_gait(Gait::Horse) | position.with_gait(Gait::Dragon))).is_empty()
        {
            return;
        }
        for from in free & position.with_gait(Gait::Horse) {
            self.far_moves(
                Kind::Horse,
                from,
                attacks::bishop(from, occupied) | attacks::king(from),
            );
        }
        for from in free & position.with_gait(Gait::Dragon) {
            self.far_moves(Kind::Dragon, from, attacks::rook(from, occupied) | attacks::king(from));
        }
    }

    #[inline(always)]
    fn king(&mut self, king: Square) {
        let steps = self.in_stages(attacks::king(king).without(self.position.pieces(self.us)));
        if STAGES == ALL || steps.any() {
            let safe = steps.without(self.position.guarded_around(!self.us, king));
            self.push(king, safe, Window::around(king), false);
        }
    }

    #[inline(always)]
    fn drops(&mut self) {
        let (position, us) = (self.position, self.us);
        let hand = position.hand(us);
        let empty = self.targets.without(position.pieces(!us));
        if hand.has(Kind::Pawn) {
            let (squares, pawn) = (position.pawn_drops(us, empty), || once(Kind::Pawn));
            self.drops_behind_far_ranks(squares, pawn());
            self.drops_on_far_rank(squares, 2, pawn());
        }
        let officers = hand.officers();
        if !officers.is_empty() {
            self.drops_behind_far_ranks(empty, officers);
            let officers = officers.without(Kind::Knight);
            self.drops_on_far_rank(empty, 2, officers);
            self.drops_on_far_rank(empty, 1, officers.without(Kind::Lance));
        }
    }

    /// Drops on the seven ranks where any piece may stand.
    #[inline(always)]
    fn drops_behind_far_ranks(&mut self, to: Bitboard, kinds: impl ExactSizeIterator<Item = Kind>) {
        let rear = Window::rear(self.us);
        let firsts = kinds.map(|kind| Move::drop(kind, Square::new(rear.start())).word());
        self.sink.push_sets::<63, I>(self.isa, to.window(rear), firsts);
    }

    /// Drops on the last rank, which is 1, or the one before it.
    #[inline(always)]
    fn drops_on_far_rank(
        &mut self,
        to: Bitboard,
        rank: usize,
        kinds: impl ExactSizeIterator<Item = Kind>,
    ) {
        let (front, left) = (Window::front(self.us), Square::at([rank - 1, 9 - rank][self.us], 0));
        let squares = to.window(front) >> (left.index() - front.start()) & 0x1ff;
        self.sink.push_sets::<9, I>(
            self.isa,
            squares,
            kinds.map(|kind| Move::drop(kind, left).word()),
        );
    }

    /// The moves of a piece whose reach may not fit in one window.
    #[inline(always)]
    fn far_moves(&mut self, kind: Kind, from: Square, reach: Bitboard) {
        let us = self.us;
        // Most pieces have nothing to take.
        if STAGES == NOISY && kind != Kind::Pawn && self.in_stages(reach).is_empty() {
            return;
        }
        self.moves(kind, from, reach, Window::front(us));
        self.moves(kind, from, reach & Bitboard::far_ranks(!us, 2), Window::rear(us));
    }

    /// The moves of a piece that end in `window`, with and without promotion.
    #[inline(always)]
    fn moves(&mut self, kind: Kind, from: Square, reach: Bitboard, window: Window) {
        let (us, reach) = (self.us, reach & self.targets);
        let promoting = if from.is_in_zone_of(us) { reach } else { reach & Bitboard::zone(us) };
        if !kind.can_promote() || promoting.window(window) == 0 {
            return self.push(from, self.in_stages(reach), window, false);
        }
        let promotions = match kind {
            Kind::Pawn if STAGES & NOISY == 0 => Bitboard::EMPTY,
            Kind::Pawn => promoting,
            _ => self.in_stages(promoting),
        };
        self.push(from, promotions, window, true);

        let staying = reach.without(dead_squares(us, kind));
        let pointless = match kind {
            Kind::Knight | Kind::Silver => Bitboard::EMPTY,
            Kind::Lance => staying & Bitboard::far_ranks(us, 2),
            _ => staying & promoting,
        };
        let wanted = self.in_stages(staying ^ pointless) | self.if_unlikely(pointless);
        self.push(from, if STAGES == ALL { staying } else { wanted }, window, false);
    }

    #[inline(always)]
    fn push(&mut self, from: Square, to: Bitboard, window: Window, promotes: bool) {
        let first = Move::new(from, Square::new(window.start()), promotes);
        self.sink.push_set(self.isa, to.window(window), first.word(), 1);
    }

    /// Keeps the captures if noisy moves are wanted, and the rest if quiet ones are.
    #[inline(always)]
    fn in_stages(&self, to: Bitboard) -> Bitboard {
        let enemies = self.position.pieces(!self.us);
        match (STAGES & NOISY != 0, STAGES & QUIET != 0) {
            (true, true) => to,
            (true, false) => to & enemies,
            (false, true) => to.without(enemies),
            (false, false) => Bitboard::EMPTY,
        }
    }

    #[inline(always)]
    fn if_unlikely(&self, to: Bitboard) -> Bitboard {
        if STAGES & UNLIKELY != 0 { to } else { Bitboard::EMPTY }
    }
}
