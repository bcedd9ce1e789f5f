//! Chu's threat features. Each side's perspective holds what threatens it, and its mobility.

use crate::base::{Colour, Isa};
use crate::chu::{AttackMap, Bitboard, Chu, Class, PaddedBitboard, Piece, STATES, Square};
use crate::game::Game;
use crate::nnue::threats::{FeatureGroup, MAX_THREATS, ThreatFeature};

/// A piece under attack. The four fields after its group are an [`AttackMap::state`].
const ATTACKED: FeatureGroup = FeatureGroup::first(&[
    ("enemy to move", 2),
    ("threat group", Piece::THREAT_GROUPS),
    ("guards", 3),
    ("cheapest attacker", 5),
    ("enemy lion: far, two steps or one", 3),
    ("several attackers", 2),
    ("has a safe step", 2),
]);
/// An attacked square within two steps of the king.
const KING_ZONE: FeatureGroup = ATTACKED.next(&[
    ("outer ring", 2),
    ("attacked by a lion", 2),
    ("several attackers", 2),
    ("guards", 3),
    ("empty, own or enemy", 3),
    ("rank from the king", 5),
    ("files from the king", 3),
]);
/// The mobility of the side's lions.
const LION_MOBILITY: FeatureGroup = KING_ZONE.next(&[
    ("enemy to move", 2),
    ("a lion is attacked", 2),
    ("safe squares / 3", 8),
    ("safe squares in the enemy's camp", 4),
]);
/// What an enemy lion can threaten from a safe square.
const LION_THREATS: FeatureGroup = LION_MOBILITY.next(&[
    ("enemy to move", 2),
    ("loose pieces in its reach", 5),
    ("pieces above a pawn beside it", 5),
]);
/// What an enemy pawn can attack by a supported advance.
const PAWN_THREATS: FeatureGroup =
    LION_THREATS.next(&[("enemy to move", 2), ("a lion", 2), ("a slider", 2), ("a stepper", 2)]);
/// The pieces above a pawn that nothing guards.
const LOOSE: FeatureGroup = PAWN_THREATS.next(&[("pieces / 4", 4), ("pieces % 4", 4)]);
/// The squares that the side attacks more often than the enemy does.
const SPACE: FeatureGroup = LOOSE.next(&[
    ("third of the board, from the enemy's camp", 3),
    ("squares / 8", 7),
    ("squares % 8 / 2", 4),
]);

pub const THREAT_GROUPS: [FeatureGroup; 7] =
    [ATTACKED, KING_ZONE, LION_MOBILITY, LION_THREATS, PAWN_THREATS, LOOSE, SPACE];

/// The most attacked pieces that leave room for the other features. Only a set-up with more than a
/// full army can exceed it, and it then gets no [`ATTACKED`] features.
const MAX_ATTACKED: usize = MAX_THREATS - 31;

#[inline(always)]
pub fn read<I: Isa>(isa: I, position: &Chu, mut visit: impl FnMut(Colour, ThreatFeature)) {
    let attack_map = &AttackMap::new(isa, position);
    let (sente, gote) = (Colour::Sente, Colour::Gote);
    let attacked =
        [attack_map.first.squares(isa, sente, 1), attack_map.first.squares(isa, gote, 1)];
    let safe = [
        Bitboard::ALL & !(position.occupied_by(sente) | attacked[gote]),
        Bitboard::ALL & !(position.occupied_by(gote) | attacked[sente]),
    ];
    let reader = ThreatReader {
        position,
        attack_map,
        attacked,
        safe_squares: [PaddedBitboard::new(safe[sente]), PaddedBitboard::new(safe[gote])],
        attacked_twice: [
            attack_map.second.squares(isa, sente, 1),
            attack_map.second.squares(isa, gote, 1),
        ],
        safe_lion_moves: [
            attack_map.lions.squares(isa, sente, 1) & safe[sente],
            attack_map.lions.squares(isa, gote, 1) & safe[gote],
        ],
    };
    reader.read(Colour::Sente, &mut visit);
    reader.read(Colour::Gote, &mut visit);
}

/// The sets of squares that the features are read from, each by colour.
struct ThreatReader<'a> {
    position: &'a Chu,
    attack_map: &'a AttackMap,
    attacked: [Bitboard; 2],
    attacked_twice: [Bitboard; 2],
    /// The squares that the side does not occupy and the enemy does not attack.
    safe_squares: [PaddedBitboard; 2],
    safe_lion_moves: [Bitboard; 2],
}

impl ThreatReader<'_> {
    #[inline(always)]
    fn read(&self, us: Colour, visit: &mut impl FnMut(Colour, ThreatFeature)) {
        let Self { position, attacked, attacked_twice, safe_squares, safe_lion_moves, .. } = self;
        let (them, enemy_to_move, ours) =
            (!us, usize::from(us != position.side()), position.occupied_by(us));
        if (ours & attacked[them]).len() as usize <= MAX_ATTACKED {
            (ours & attacked[them]).each(
                #[inline(always)]
                |square| {
                    visit(us, self.attacked_piece(us, enemy_to_move, square, &safe_squares[us]))
                },
            );
        }
        if let Some(king) = position.king(us) {
            (Bitboard::king_zone(king) & attacked[them]).each(
                #[inline(always)]
                |square| visit(us, self.king_zone(us, king, square)),
            );
        }

        let count = |squares: Bitboard, most: u32| squares.len().min(most) as usize;
        let lions = position.pieces(us, Class::Lion);
        if !lions.is_empty() {
            let (is_attacked, mobility) =
                (count(lions & attacked[them], 1), count(safe_lion_moves[us], 21));
            let in_camp = safe_lion_moves[us].len_in_third(us, 0).min(3);
            visit(
                us,
                LION_MOBILITY.feature([enemy_to_move, is_attacked, mobility.div_ceil(3), in_camp]),
            );
        }
        let (loose, non_pawns) = (ours & !attacked[us], ours & !position.pieces(us, Class::Pawn));
        if !safe_lion_moves[them].is_empty() {
            let near = safe_lion_moves[them].dilated();
            let (in_reach, adjacent) = (near.dilated() & loose, near & non_pawns);
            visit(
                us,
                LION_THREATS.feature([enemy_to_move, count(in_reach, 4), count(adjacent, 4)]),
            );
        }
        let pushes = position.pieces(them, Class::Pawn).backward(us) & !position.occupied_by(them);
        let targets = (pushes & attacked_twice[them]).backward(us);
        let threat = |class| usize::from(!(targets & position.pieces(us, class)).is_empty());
        let threats =
            [enemy_to_move, threat(Class::Lion), threat(Class::Slider), threat(Class::Stepper)];
        visit(us, PAWN_THREATS.feature(threats));
        visit(us, LOOSE.numbered(count(loose & non_pawns, 15)));

        let space = attacked[us] & !attacked[them] | attacked_twice[us] & !attacked_twice[them];
        for third in 0..3 {
            visit(us, SPACE.numbered(28 * third + space.len_in_third(us, third) / 2));
        }
    }

    #[inline(always)]
    fn attacked_piece(
        &self,
        us: Colour,
        enemy_to_move: usize,
        square: Square,
        safe_squares: &PaddedBitboard,
    ) -> ThreatFeature {
        let piece = self.position.piece_on(square);
        let state = (enemy_to_move * Piece::THREAT_GROUPS + piece.threat_group()) * STATES
            + self.attack_map.state(us, square);
        ATTACKED.numbered(2 * state + usize::from(safe_squares.has_step_from(piece, square)))
    }

    #[inline(always)]
    fn king_zone(&self, us: Colour, king: Square, square: Square) -> ThreatFeature {
        let Self { position, attack_map, .. } = self;
        let occupant = position.piece_on(square);
        KING_ZONE.feature([
            king.distance(square) - 1,
            usize::from(attack_map.lions.nibble(!us, square) & 1),
            attack_map.attackers(!us, square) - 1,
            attack_map.attackers(us, square),
            usize::from(occupant.is_some()) + usize::from(occupant.belongs_to(!us)),
            square.ranks_ahead(us) + 2 - king.ranks_ahead(us),
            square.column().abs_diff(king.column()),
        ])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::nnue::tests::threats_seen_by;

    #[test]
    fn a_side_sees_each_threat_whatever_its_colour_and_wing() {
        // A pawn attacks the lance, the lion stands two steps from the copper, and a lance bears on
        // the king's corner.
        let features = threats_seen_by::<Chu>(
            Colour::Sente,
            "l10k/12/12/12/8n3/12/8C3/4p7/4L7/12/G11/1K10 b - 1",
        );
        let group = |name| Piece::from_name(name).unwrap().threat_group();
        let expected = [
            ATTACKED.feature([0, group("C"), 0, 1, 1, 0, 1]),
            ATTACKED.feature([0, group("G"), 1, 3, 0, 0, 1]),
            ATTACKED.feature([0, group("L"), 0, 4, 0, 0, 1]),
            KING_ZONE.feature([0, 0, 0, 1, 1, 1, 1]),
            KING_ZONE.feature([1, 0, 0, 1, 0, 0, 1]),
            LION_THREATS.feature([0, 2, 1]),
            PAWN_THREATS.feature([0; 4]),
            LOOSE.feature([0, 3]),
            SPACE.feature([0, 0, 0]),
            SPACE.feature([1, 0, 1]),
            SPACE.feature([2, 0, 2]),
        ];
        assert_eq!(features, expected);
        assert_eq!(
            threats_seen_by::<Chu>(
                Colour::Sente,
                "k10l/12/12/12/3n8/12/3C8/7p4/7L4/12/11G/10K1 b - 1"
            ),
            features
        );
        assert_eq!(
            threats_seen_by::<Chu>(
                Colour::Gote,
                "10k1/11g/12/7l4/7P4/3c8/12/3N8/12/12/12/K10L w - 1"
            ),
            features
        );
    }

    #[test]
    fn a_full_board_of_attacked_pieces_stays_within_the_limit() {
        let ranks = ["NnNnNnNnNnNn"; 11].join("/");
        let features =
            threats_seen_by::<Chu>(Colour::Sente, &format!("{ranks}/KnNnNnNnNnNk b - 1"));
        assert!(features.len() <= MAX_THREATS);
    }
}
