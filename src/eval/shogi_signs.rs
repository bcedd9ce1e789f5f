//! The signs of shogi. Each side sees what threatens it, and how much room it has.

use super::signs::{Sign, Topic};
use crate::base::{Colour, Isa};
use crate::game::Game;
use crate::shogi::{Bitboard, Cover, Gait, Kind, Pair, Shogi, Square, Window, attacks};

/// A piece under attack: whose turn it is, its gait, its guards, the cheapest attacker, whether
/// there are more, and whether it has a safe step.
const ATTACKED: Topic = Topic::first(&[2, Gait::COUNT, 3, 5, 2, 2]);
/// A square under attack near the king: its ring, whether it has several attackers, its guards
/// besides the king, what stands on it, and where in the ring it is.
const PRESSED: Topic = ATTACKED.next(&[2, 2, 3, 3, 16]);
/// Whose turn it is, and whether the enemy has a safe check by dropping each of [`DROPS`].
const DROP_CHECKS: Topic = PRESSED.next(&[2, 2, 2, 2, 2, 2, 2]);
/// The same for the kinds that the enemy has yet to get.
const WANTED_CHECKS: Topic = DROP_CHECKS.next(&[2, 2, 2, 2, 2, 2, 2]);
/// Whose turn it is; safe checks by a slider, a knight and a general; and entries into the camp by
/// a pawn, along a diagonal and along a file.
const INROADS: Topic = WANTED_CHECKS.next(&[2, 2, 2, 2, 2, 2, 2]);
/// Whose turn it is, and whether a pawn can come to attack a major piece, a general and a minor
/// piece: not at all, alone, or with support.
const PAWN_THREATS: Topic = INROADS.next(&[2, 3, 3, 3]);
/// The safe squares of the bishops and horses, and of the rooks and dragons: how many such pieces
/// there are, and the number of squares in fours and ones.
const DIAGONAL_ROOM: Topic = PAWN_THREATS.next(&[3, 6, 4]);
const STRAIGHT_ROOM: Topic = DIAGONAL_ROOM.next(&[3, 6, 4]);
/// Whether the enemy holds a rook or bishop, and the unguarded empty squares of the camp.
const HOLES: Topic = STRAIGHT_ROOM.next(&[4, 4, 4]);
/// The squares that it attacks more often than the enemy does, in eights and twos.
const GROUND: Topic = HOLES.next(&[9, 4]);

pub const TOPICS: [Topic; 10] = [
    ATTACKED,
    PRESSED,
    DROP_CHECKS,
    WANTED_CHECKS,
    INROADS,
    PAWN_THREATS,
    DIAGONAL_ROOM,
    STRAIGHT_ROOM,
    HOLES,
    GROUND,
];

const DROPS: [Kind; 6] =
    [Kind::Rook, Kind::Gold, Kind::Silver, Kind::Bishop, Kind::Knight, Kind::Lance];

#[inline(always)]
pub fn read<I: Isa>(isa: I, position: &Shogi, mut see: impl FnMut(Colour, Sign)) {
    let ours = Cover::new(isa, position);
    let outlook = Outlook { isa, position, ours, theirs: ours.swapped() };
    let (checks, pawn_threats) = (outlook.checks(), outlook.pawn_threats());
    outlook.read(Colour::Sente, checks[0], pawn_threats[0], &mut see);
    outlook.read(Colour::Gote, checks[1], pawn_threats[1], &mut see);
}

/// The position as each side sees it.
struct Outlook<'a, I> {
    isa: I,
    position: &'a Shogi,
    ours: Cover<I>,
    theirs: Cover<I>,
}

impl<I: Isa> Outlook<'_, I> {
    #[inline(always)]
    fn read(
        &self,
        us: Colour,
        checks: usize,
        pawn_threats: usize,
        see: &mut impl FnMut(Colour, Sign),
    ) {
        let Self { position, ours, theirs, .. } = self;
        let (turn, pieces) = (usize::from(us != position.side()), position.pieces(us));
        let safe = !(pieces | theirs.once[us]);
        for square in (pieces & theirs.once[us]).without(position.with_gait(Gait::King)) {
            see(us, self.attacked(us, square, safe));
        }
        let holds = |kind| usize::from(position.hand(!us).has(kind));
        if let Some(king) = position.king(us) {
            let window = Window::around(king);
            for square in (attacks::surroundings(king) & theirs.once[us]).squares_in(window) {
                see(us, self.pressed(us, king, window, square));
            }
            let (drops, mut held) = (checks >> DROPS.len(), 0);
            for kind in DROPS {
                held = 2 * held + holds(kind);
            }
            see(us, DROP_CHECKS.numbered(64 * turn + (drops & held)));
            see(us, WANTED_CHECKS.numbered(64 * turn + (drops & !held)));
            see(us, INROADS.numbered(64 * turn + checks % 64));
        }
        let threat = |place: usize| (pawn_threats >> place & 1) + (pawn_threats >> (place + 3) & 1);
        see(us, PAWN_THREATS.sign([turn, threat(2), threat(1), threat(0)]));
        let (diagonal, straight) = (position.diagonal_sliders(), position.straight_sliders());
        see(us, room(DIAGONAL_ROOM, pieces & diagonal, ours.by_diagonal[us] & safe));
        see(us, room(STRAIGHT_ROOM, pieces & straight, ours.by_straight[us] & safe));

        let holes = Bitboard::zone(!us).without(position.occupied() | ours.once[us]);
        let holes = holes.count().min(15) as usize;
        see(us, HOLES.numbered(32 * holds(Kind::Rook) + 16 * holds(Kind::Bishop) + holes));
        let ground = ours.once.without(theirs.once) | ours.twice.without(theirs.twice);
        see(us, GROUND.numbered(ground[us].count().min(71) as usize / 2));
    }

    #[inline(always)]
    fn attacked(&self, us: Colour, square: Square, safe: Bitboard) -> Sign {
        let Self { position, ours, theirs, .. } = self;
        let (turn, gait) = (usize::from(us != position.side()), position.kind_on(square).gait());
        let has = |squares: Pair<I>| squares[us].bit(square);
        let by_minor = theirs.by_pawn | theirs.by_lance | theirs.by_knight;
        let cheapest = has(theirs.by_pawn)
            + has(by_minor)
            + has(by_minor | theirs.by_general)
            + has(theirs.once_by_army);
        let steps = attacks::open(us, gait, square) & attacks::king(square);
        let can_flee = ((steps | attacks::steps(us, gait, square)) & safe).any();
        let guards = has(ours.once) + has(ours.twice);
        ATTACKED.sign([turn, gait as usize, guards, cheapest, has(theirs.twice), can_flee.into()])
    }

    #[inline(always)]
    fn pressed(&self, us: Colour, king: Square, window: Window, square: Square) -> Sign {
        /// By the difference of the squares' indices. The inner ring counts from 0, and the outer
        /// one from 16.
        #[rustfmt::skip]
        const PLACES: [[u8; 41]; 2] = [
            [
                16, 17, 18, 19, 20, 0, 0, 0, 0,
                21,  0,  1,  2, 22, 0, 0, 0, 0,
                23,  3,  0,  4, 24, 0, 0, 0, 0,
                25,  5,  6,  7, 26, 0, 0, 0, 0,
                27, 28, 29, 30, 31,
            ],
            [
                20, 19, 18, 17, 16, 0, 0, 0, 0,
                22,  2,  1,  0, 21, 0, 0, 0, 0,
                24,  4,  0,  3, 23, 0, 0, 0, 0,
                26,  7,  6,  5, 25, 0, 0, 0, 0,
                31, 30, 29, 28, 27,
            ],
        ];
        let Self { position, ours, theirs, .. } = self;
        let (king, seen) = (king.seen_by(us), square.seen_by(us));
        let places = &PLACES[usize::from(king.column() > 4)];
        let place = usize::from(places[seen.index() + 20 - king.index()]);
        let bit = square.index() - window.start();
        let has = |squares: Bitboard| (squares.window(window) >> bit) as usize & 1;
        let guards = has(ours.once_by_army[us]) + has(ours.twice_by_army[us]);
        let occupant = has(position.occupied()) + has(position.pieces(!us));
        PRESSED.sign([place / 16, has(theirs.twice[us]), guards, occupant, place % 16])
    }

    /// For each side, the six digits of a safe check by each of [`DROPS`], and then of [`INROADS`].
    #[inline(always)]
    fn checks(&self) -> [usize; 2] {
        let Self { isa, position, ours, theirs } = *self;
        let occupied = Pair::alike(isa, position.occupied());
        let enemies = position.armies(isa).swapped();
        let (diagonal, straight) = (self.checkers(Gait::Bishop), self.checkers(Gait::Rook));
        let (gold, knight) = (self.checkers(Gait::Gold), self.checkers(Gait::Knight));
        // The king can take only what has no support, and a piece that moves supports nothing.
        let for_drops = !(occupied | ours.once_by_army | ours.once.without(theirs.once));
        let for_moves = !(enemies | ours.once_by_army | ours.once.without(theirs.twice));
        let camps = Pair::new(isa, [Bitboard::zone(Colour::Gote), Bitboard::zone(Colour::Sente)]);
        let gaps = camps.without(enemies | ours.twice | ours.once.without(theirs.twice));
        Pair::which_have_any([
            for_drops & straight,
            for_drops & gold,
            for_drops & self.checkers(Gait::Silver),
            for_drops & diagonal,
            for_drops & knight,
            for_drops & self.checkers(Gait::Lance),
            for_moves & (diagonal & theirs.by_diagonal | straight & theirs.by_straight),
            for_moves & knight & theirs.by_knight,
            for_moves & gold & theirs.by_general,
            gaps & theirs.by_pawn,
            gaps & theirs.by_diagonal,
            gaps & theirs.by_straight,
        ])
    }

    /// Where an enemy with this gait would check each side. Any square serves for a missing king,
    /// whose checks are not read.
    #[inline(always)]
    fn checkers(&self, gait: Gait) -> Pair<I> {
        let king = |colour| self.position.king(colour).unwrap_or(Square::new(0));
        let occupied = self.position.occupied();
        let sente = attacks::attacks(Colour::Sente, gait, king(Colour::Sente), occupied);
        let gote = attacks::attacks(Colour::Gote, gait, king(Colour::Gote), occupied);
        Pair::new(self.isa, [sente, gote])
    }

    /// For each side, the three digits of [`PAWN_THREATS`] for any pawn, and then for one with support.
    #[inline(always)]
    fn pawn_threats(&self) -> [usize; 2] {
        let Self { isa, position, theirs, .. } = *self;
        let files = |dropper| {
            let open = (position.with_gait(Gait::Pawn) & position.pieces(dropper)).other_files();
            if position.hand(dropper).has(Kind::Pawn) { open } else { Bitboard::EMPTY }
        };
        let drops = Pair::new(isa, [files(Colour::Gote), files(Colour::Sente)])
            .without(Pair::alike(isa, position.occupied()));
        let armies = position.armies(isa);
        let pushes = theirs.by_pawn.without(armies.swapped());
        let any = armies & (drops | pushes).shifted(-1, 0);
        let supported = armies & (drops & theirs.once | pushes & theirs.twice).shifted(-1, 0);
        let either = |a, b| position.with_gait(a) | position.with_gait(b);
        let majors = Pair::alike(isa, position.diagonal_sliders() | position.straight_sliders());
        let generals = Pair::alike(isa, either(Gait::Silver, Gait::Gold));
        let minors = Pair::alike(isa, either(Gait::Knight, Gait::Lance));
        Pair::which_have_any([
            any & majors,
            any & generals,
            any & minors,
            supported & majors,
            supported & generals,
            supported & minors,
        ])
    }
}

#[inline(always)]
fn room(topic: Topic, pieces: Bitboard, squares: Bitboard) -> Sign {
    topic.numbered(24 * pieces.count().min(2) as usize + squares.count().min(23) as usize)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::isa::Plain;
    use crate::game::Notation;

    fn seen_by(colour: Colour, sfen: &str) -> Vec<Sign> {
        let position = Shogi::from_text(sfen, Notation::Usi, Default::default()).unwrap();
        let mut signs = Vec::new();
        read(Plain, &position, |side, sign| signs.extend((side == colour).then_some(sign)));
        signs.sort();
        signs
    }

    #[test]
    fn a_side_sees_each_threat_whatever_its_colour_and_wing() {
        // A pawn attacks the rook, a lance bears on the king's corner, and gote holds a gold.
        let signs = seen_by(Colour::Sente, "l7k/9/9/5p3/5R3/9/9/S8/1K7 b gp 1");
        let expected = [
            ATTACKED.sign([0, Gait::Silver as usize, 1, 3, 0, 1]),
            ATTACKED.sign([0, Gait::Rook as usize, 0, 4, 0, 1]),
            PRESSED.sign([0, 0, 0, 1, 0]),
            PRESSED.sign([1, 0, 1, 0, 1]),
            DROP_CHECKS.sign([0; 7]),
            WANTED_CHECKS.sign([0, 1, 0, 0, 1, 1, 1]),
            INROADS.sign([0; 7]),
            PAWN_THREATS.sign([0, 0, 2, 0]),
            DIAGONAL_ROOM.sign([0, 0, 0]),
            STRAIGHT_ROOM.sign([1, 3, 0]),
            HOLES.sign([0, 3, 3]),
            GROUND.sign([2, 1]),
        ];
        assert_eq!(signs, expected);
        assert_eq!(seen_by(Colour::Sente, "k7l/9/9/3p5/3R5/9/9/8S/7K1 b gp 1"), signs);
        assert_eq!(seen_by(Colour::Gote, "7k1/8s/9/9/3r5/3P5/9/9/K7L w GP 1"), signs);
    }
}
