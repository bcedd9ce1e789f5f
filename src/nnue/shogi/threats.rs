//! Shogi's threat features. Each side's perspective holds what threatens it, and its mobility.

use crate::base::{Colour, Isa};
use crate::game::Game;
use crate::nnue::threats::{FeatureGroup, ThreatFeature};
use crate::shogi::{AttackMap, Bitboard, Gait, Kind, Pair, Shogi, Square, Window, attacks};

/// A piece under attack.
const ATTACKED: FeatureGroup = FeatureGroup::first(&[
    ("enemy to move", 2),
    ("gait", Gait::COUNT),
    ("guards", 3),
    ("cheapest attacker", 5),
    ("several attackers", 2),
    ("has a safe step", 2),
]);
/// An attacked square within two steps of the king.
const KING_ZONE: FeatureGroup = ATTACKED.next(&[
    ("outer ring", 2),
    ("several attackers", 2),
    ("guards besides the king", 3),
    ("empty, own or enemy", 3),
    ("place in the ring", 16),
]);
/// Which of the pieces in its hand the enemy can drop with a safe check.
const DROP_CHECKS: FeatureGroup = KING_ZONE.next(&[
    ("enemy to move", 2),
    ("rook", 2),
    ("gold", 2),
    ("silver", 2),
    ("bishop", 2),
    ("knight", 2),
    ("lance", 2),
]);
/// The same for the kinds that the enemy has yet to get.
const WANTED_CHECKS: FeatureGroup = DROP_CHECKS.next(&[
    ("enemy to move", 2),
    ("rook", 2),
    ("gold", 2),
    ("silver", 2),
    ("bishop", 2),
    ("knight", 2),
    ("lance", 2),
]);
/// The enemy's safe checks by moves on the board, and its ways into the camp.
const INVASIONS: FeatureGroup = WANTED_CHECKS.next(&[
    ("enemy to move", 2),
    ("check by a slider", 2),
    ("check by a knight", 2),
    ("check by a general", 2),
    ("entry by a pawn", 2),
    ("entry along a diagonal", 2),
    ("entry along a file", 2),
]);
/// What an enemy pawn can come to attack: not at all, alone, or with support.
const PAWN_THREATS: FeatureGroup = INVASIONS.next(&[
    ("enemy to move", 2),
    ("a major piece", 3),
    ("a general", 3),
    ("a minor piece", 3),
]);
/// The mobility of the bishops and horses.
const DIAGONAL_MOBILITY: FeatureGroup =
    PAWN_THREATS.next(&[("pieces", 3), ("safe squares / 4", 6), ("safe squares % 4", 4)]);
/// The mobility of the rooks and dragons.
const STRAIGHT_MOBILITY: FeatureGroup =
    DIAGONAL_MOBILITY.next(&[("pieces", 3), ("safe squares / 4", 6), ("safe squares % 4", 4)]);
/// The unguarded empty squares of the camp, where the enemy could drop.
const HOLES: FeatureGroup = STRAIGHT_MOBILITY.next(&[
    ("enemy holds a rook (2) or bishop (1)", 4),
    ("holes / 4", 4),
    ("holes % 4", 4),
]);
/// The squares that the side attacks more often than the enemy does.
const SPACE: FeatureGroup = HOLES.next(&[("squares / 8", 9), ("squares % 8 / 2", 4)]);

pub const THREAT_GROUPS: [FeatureGroup; 10] = [
    ATTACKED,
    KING_ZONE,
    DROP_CHECKS,
    WANTED_CHECKS,
    INVASIONS,
    PAWN_THREATS,
    DIAGONAL_MOBILITY,
    STRAIGHT_MOBILITY,
    HOLES,
    SPACE,
];

const DROPS: [Kind; 6] =
    [Kind::Rook, Kind::Gold, Kind::Silver, Kind::Bishop, Kind::Knight, Kind::Lance];

#[inline(always)]
pub fn read<I: Isa>(isa: I, position: &Shogi, mut visit: impl FnMut(Colour, ThreatFeature)) {
    let ours = AttackMap::new(isa, position);
    let reader = ThreatReader { isa, position, ours, theirs: ours.swapped() };
    let (checks, pawn_threats) = (reader.checks(), reader.pawn_threats());
    reader.read(Colour::Sente, checks[0], pawn_threats[0], &mut visit);
    reader.read(Colour::Gote, checks[1], pawn_threats[1], &mut visit);
}

/// A position with the squares that each side attacks (`ours`), and that its enemy does (`theirs`).
struct ThreatReader<'a, I> {
    isa: I,
    position: &'a Shogi,
    ours: AttackMap<I>,
    theirs: AttackMap<I>,
}

impl<I: Isa> ThreatReader<'_, I> {
    #[inline(always)]
    fn read(
        &self,
        us: Colour,
        checks: usize,
        pawn_threats: usize,
        visit: &mut impl FnMut(Colour, ThreatFeature),
    ) {
        let Self { position, ours, theirs, .. } = self;
        let (enemy_to_move, pieces) = (usize::from(us != position.side()), position.pieces(us));
        let safe = !(pieces | theirs.once[us]);
        for square in (pieces & theirs.once[us]).without(position.with_gait(Gait::King)) {
            visit(us, self.attacked(us, square, safe));
        }
        let holds = |kind| usize::from(position.hand(!us).has(kind));
        if let Some(king) = position.king(us) {
            let window = Window::around(king);
            for square in (attacks::surroundings(king) & theirs.once[us]).squares_in(window) {
                visit(us, self.king_zone(us, king, window, square));
            }
            let (drops, mut held) = (checks >> DROPS.len(), 0);
            for kind in DROPS {
                held = 2 * held + holds(kind);
            }
            visit(us, DROP_CHECKS.numbered(64 * enemy_to_move + (drops & held)));
            visit(us, WANTED_CHECKS.numbered(64 * enemy_to_move + (drops & !held)));
            visit(us, INVASIONS.numbered(64 * enemy_to_move + checks % 64));
        }
        let threat = |place: usize| (pawn_threats >> place & 1) + (pawn_threats >> (place + 3) & 1);
        visit(us, PAWN_THREATS.feature([enemy_to_move, threat(2), threat(1), threat(0)]));
        let (diagonal, straight) = (position.diagonal_sliders(), position.straight_sliders());
        visit(us, mobility(DIAGONAL_MOBILITY, pieces & diagonal, ours.by_diagonal[us] & safe));
        visit(us, mobility(STRAIGHT_MOBILITY, pieces & straight, ours.by_straight[us] & safe));

        let holes = Bitboard::zone(!us).without(position.occupied() | ours.once[us]);
        let holes = holes.count().min(15) as usize;
        visit(us, HOLES.numbered(32 * holds(Kind::Rook) + 16 * holds(Kind::Bishop) + holes));
        let space = ours.once.without(theirs.once) | ours.twice.without(theirs.twice);
        visit(us, SPACE.numbered(space[us].count().min(71) as usize / 2));
    }

    #[inline(always)]
    fn attacked(&self, us: Colour, square: Square, safe: Bitboard) -> ThreatFeature {
        let Self { position, ours, theirs, .. } = self;
        let (enemy_to_move, gait) =
            (usize::from(us != position.side()), position.kind_on(square).gait());
        let has = |squares: Pair<I>| squares[us].bit(square);
        let by_minor = theirs.by_pawn | theirs.by_lance | theirs.by_knight;
        let cheapest = has(theirs.by_pawn)
            + has(by_minor)
            + has(by_minor | theirs.by_general)
            + has(theirs.once_by_army);
        let steps = attacks::open(us, gait, square) & attacks::king(square);
        let can_flee = ((steps | attacks::steps(us, gait, square)) & safe).any();
        let guards = has(ours.once) + has(ours.twice);
        ATTACKED.feature([
            enemy_to_move,
            gait as usize,
            guards,
            cheapest,
            has(theirs.twice),
            can_flee.into(),
        ])
    }

    #[inline(always)]
    fn king_zone(&self, us: Colour, king: Square, window: Window, square: Square) -> ThreatFeature {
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
        KING_ZONE.feature([place / 16, has(theirs.twice[us]), guards, occupant, place % 16])
    }

    /// For each side, six bits for a safe check by each of [`DROPS`], and then six for [`INVASIONS`].
    #[inline(always)]
    fn checks(&self) -> [usize; 2] {
        let Self { isa, position, ours, theirs } = *self;
        let occupied = Pair::alike(isa, position.occupied());
        let enemies = position.armies(isa).swapped();
        let (diagonal, straight) =
            (self.checking_squares(Gait::Bishop), self.checking_squares(Gait::Rook));
        let (gold, knight) =
            (self.checking_squares(Gait::Gold), self.checking_squares(Gait::Knight));
        // The king can take only what has no support, and a piece that moves supports nothing.
        let for_drops = !(occupied | ours.once_by_army | ours.once.without(theirs.once));
        let for_moves = !(enemies | ours.once_by_army | ours.once.without(theirs.twice));
        let camps = Pair::new(isa, [Bitboard::zone(Colour::Gote), Bitboard::zone(Colour::Sente)]);
        let gaps = camps.without(enemies | ours.twice | ours.once.without(theirs.twice));
        Pair::which_have_any([
            for_drops & straight,
            for_drops & gold,
            for_drops & self.checking_squares(Gait::Silver),
            for_drops & diagonal,
            for_drops & knight,
            for_drops & self.checking_squares(Gait::Lance),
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
    fn checking_squares(&self, gait: Gait) -> Pair<I> {
        let king = |colour| self.position.king(colour).unwrap_or(Square::new(0));
        let occupied = self.position.occupied();
        let sente = attacks::attacks(Colour::Sente, gait, king(Colour::Sente), occupied);
        let gote = attacks::attacks(Colour::Gote, gait, king(Colour::Gote), occupied);
        Pair::new(self.isa, [sente, gote])
    }

    /// For each side, three bits of [`PAWN_THREATS`] for any pawn, then three for a supported one.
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
fn mobility(group: FeatureGroup, pieces: Bitboard, squares: Bitboard) -> ThreatFeature {
    group.numbered(24 * pieces.count().min(2) as usize + squares.count().min(23) as usize)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::nnue::tests::threats_seen_by;

    #[test]
    fn a_side_sees_each_threat_whatever_its_colour_and_wing() {
        // A pawn attacks the rook, a lance bears on the king's corner, and gote holds a gold.
        let features = threats_seen_by::<Shogi>(Colour::Sente, "l7k/9/9/5p3/5R3/9/9/S8/1K7 b gp 1");
        let expected = [
            ATTACKED.feature([0, Gait::Silver as usize, 1, 3, 0, 1]),
            ATTACKED.feature([0, Gait::Rook as usize, 0, 4, 0, 1]),
            KING_ZONE.feature([0, 0, 0, 1, 0]),
            KING_ZONE.feature([1, 0, 1, 0, 1]),
            DROP_CHECKS.feature([0; 7]),
            WANTED_CHECKS.feature([0, 1, 0, 0, 1, 1, 1]),
            INVASIONS.feature([0; 7]),
            PAWN_THREATS.feature([0, 0, 2, 0]),
            DIAGONAL_MOBILITY.feature([0, 0, 0]),
            STRAIGHT_MOBILITY.feature([1, 3, 0]),
            HOLES.feature([0, 3, 3]),
            SPACE.feature([2, 1]),
        ];
        assert_eq!(features, expected);
        assert_eq!(
            threats_seen_by::<Shogi>(Colour::Sente, "k7l/9/9/3p5/3R5/9/9/8S/7K1 b gp 1"),
            features
        );
        assert_eq!(
            threats_seen_by::<Shogi>(Colour::Gote, "7k1/8s/9/9/3r5/3P5/9/9/K7L w GP 1"),
            features
        );
    }
}
