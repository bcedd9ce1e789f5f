//! Move ordering: the features of a quiet move, such as what attacks the squares that it leaves and
//! lands on, and what it threatens. The search keeps a history score for each feature.

use super::attack_map::{AttackMap, STATES};
use super::bitboard::{Bitboard, PaddedBitboard};
use super::byteboard::Byteboard;
use super::moves::Move;
use super::piece::Piece;
use super::piece_table::{Class, KINDS, Tier};
use super::position::Chu;
use super::rank_pair::RankPair;
use super::square::{SIZE, SQUARES, Square};
use super::star;
use crate::base::table::table;
use crate::base::{Colour, Isa};

/// The values of a king feature: the destination's distance from the king, and whether the move
/// comes nearer.
const KING_FEATURES: usize = SIZE * 2;

const DESTINATION: usize = 0;
const ORIGIN: usize = DESTINATION + Piece::THREAT_GROUPS * STATES * 4;
const THEIR_KING: usize = ORIGIN + Piece::THREAT_GROUPS * STATES * 2;
const OUR_KING: usize = THEIR_KING + Piece::THREAT_GROUPS * KING_FEATURES;
pub const MOVE_FEATURES: usize = OUR_KING + Piece::THREAT_GROUPS * KING_FEATURES * 2;

/// A square's rank, and its file from the middle.
const PLACES: usize = SIZE * SIZE / 2;
#[cfg(any(test, feature = "tune"))]
pub const MOVE_PLACES: usize = 2 * Piece::KINDS * PLACES;

#[derive(Clone, Copy)]
pub struct OrderingContext {
    states: [u8; SQUARES],
    /// The enemy's sliders and lions.
    sliders_and_lions: PaddedBitboard,
    /// For each square, the directions of a clear line to an enemy piece of the top tier, and in
    /// the high byte the directions in which one is adjacent.
    lines_to_top_tier: [u16; SQUARES],
    /// Each square's distance from the mover's king, and from the other.
    distances: [&'static [u8; SQUARES]; 2],
    /// The first feature for a move's origin. There are two sets, by whether any of our pieces is
    /// in danger.
    origin_base: usize,
    /// The first feature for the distance to our king. There are two sets, by whether its zone is
    /// attacked.
    our_king_base: usize,
}

impl OrderingContext {
    /// `None` unless each side has a royal.
    #[inline(always)]
    pub fn new<I: Isa>(isa: I, position: &Chu) -> Option<Self> {
        let (us, them) = (position.side, !position.side);
        let royal = |colour| position.pieces(colour, Class::Royal).next();
        let kings = [royal(us)?, royal(them)?];
        let attack_map = AttackMap::new(isa, position);
        let lions = position.class(Class::Lion);
        let sliders_and_lions =
            position.class(Class::Slider) | position.class(Class::Raptor) | lions;
        let mut lines_to_top_tier = [0; SQUARES];
        (top_tier_pieces(isa, position) & position.occupied_by(them)).each(
            #[inline(always)]
            |target| {
                let (masks, slot_map) = (star::masks(target), star::slot_map(target));
                let occupied = position.lines[0].star(target) | position.lines[1].star(target);
                for slot in star::each(masks.visible(occupied)) {
                    let bytes = 1 | ((masks.adjacent >> slot & 1) as u16) << 8;
                    lines_to_top_tier[slot_map.square[slot].index()] |=
                        u16::from(slot_map.inward[slot]) * bytes;
                }
            },
        );

        let attacked = attack_map.first.squares(isa, them, 1);
        let in_danger =
            attacked & !attack_map.first.squares(isa, us, 1) & !position.class(Class::Pawn)
                | attacked & lions
                | attack_map.first.squares(isa, them, 3) & sliders_and_lions;
        let is_threatened = !(in_danger & position.occupied_by(us)).is_empty();
        let is_king_zone_attacked = !(Bitboard::king_zone(kings[0]) & attacked).is_empty();
        Some(Self {
            states: attack_map.states(isa, us),
            sliders_and_lions: PaddedBitboard::new(sliders_and_lions & position.occupied_by(them)),
            lines_to_top_tier,
            distances: kings.map(|king| &DISTANCES[king.number()]),
            origin_base: ORIGIN + usize::from(is_threatened) * Piece::THREAT_GROUPS * STATES,
            our_king_base: OUR_KING
                + usize::from(is_king_zone_attacked) * Piece::THREAT_GROUPS * KING_FEATURES,
        })
    }

    /// Whether neither square of the move is attacked. The origin counts because a slider that
    /// attacks it may see through to the destination.
    #[inline(always)]
    pub fn is_out_of_reach(&self, mv: Move) -> bool {
        let is_attacked =
            |square: Square| AttackMap::is_attacked_state(self.states[square.index()]);
        !(is_attacked(mv.from()) | is_attacked(mv.to()))
    }

    #[inline(always)]
    pub fn move_features(&self, position: &Chu, mv: Move) -> [usize; 4] {
        let (from, to) = (mv.from().index(), mv.to().index());
        let piece = position.piece_on(mv.from());
        let (group, gait) = (piece.threat_group(), piece.gait());
        let directions = u16::from_le_bytes([gait.slide, gait.step]);
        let threat = 2 * usize::from(directions & self.lines_to_top_tier[to] != 0)
            + usize::from(self.sliders_and_lions.has_step_from(piece, mv.to()));
        let king_feature = |king: usize| {
            let (before, after) = (self.distances[king][from], self.distances[king][to]);
            2 * usize::from(after) + usize::from(after < before)
        };
        [
            DESTINATION + (group * STATES + usize::from(self.states[to])) * 4 + threat,
            self.origin_base + group * STATES + usize::from(self.states[from]),
            THEIR_KING + group * KING_FEATURES + king_feature(1),
            self.our_king_base + group * KING_FEATURES + king_feature(0),
        ]
    }
}

#[inline(always)]
pub fn move_places(position: &Chu, mv: Move) -> [usize; 2] {
    static PLACE: [[u8; 256]; 2] = table!(colour in 2 => table!(index in 256 => {
        let square = Square::from_index(index % SQUARES);
        let file = (2 * square.column()).abs_diff(SIZE - 1) / 2;
        (SIZE / 2 * square.ranks_ahead(Colour::BOTH[colour]) + file) as u8
    }));
    let first = 2 * PLACES * position.piece_on(mv.from()).kind();
    let place = |square: Square| usize::from(PLACE[position.side][square.index()]);
    [first + place(mv.to()), first + PLACES + place(mv.from())]
}

/// The pieces of [`Tier::Top`], of both sides.
#[inline(always)]
fn top_tier_pieces<I: Isa>(isa: I, position: &Chu) -> Bitboard {
    /// By `kind + 1`.
    static IS_TOP_TIER: [u8; 48] = {
        let (mut flags, mut kind) = ([0; 48], 0);
        while kind < Piece::KINDS {
            flags[kind + 1] = matches!(KINDS[kind].tier, Tier::Top) as u8;
            kind += 1;
        }
        flags
    };
    let mut byteboard = Byteboard(bytemuck::cast(position.board));
    for bytes in &mut byteboard.0 {
        *bytes = RankPair::new(isa, *bytes).lookup_by_kind(&IS_TOP_TIER).bytes();
    }
    byteboard.squares(isa, Colour::Sente, 1)
}

/// King-step distances, by the number of one square and the index of the other.
static DISTANCES: [[u8; SQUARES]; SIZE * SIZE] = {
    let (mut distances, mut pair) = ([[0; SQUARES]; SIZE * SIZE], 0);
    while pair < SIZE * SIZE * SQUARES {
        let (number, index) = (pair / SQUARES, pair % SQUARES);
        let square = Square::from_cell((number / SIZE, number % SIZE));
        distances[number][index] = square.distance(Square::from_index(index)) as u8;
        pair += 1;
    }
    distances
};

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::isa::Plain;
    use crate::game::{Game, Notation};

    #[test]
    fn a_destination_tells_what_the_piece_threatens_and_what_can_take_it() {
        // The rook can face the queen along a file or a rank, and the gold can step up to the lance.
        let sfen = "k11/12/3q8/12/12/12/12/12/11l/12/5R4G1/K11 b - 1";
        let position = Chu::from_text(sfen, Notation::Usi, Default::default()).unwrap();
        let context = OrderingContext::new(Plain, &position).unwrap();
        let read = |text| position.parse_move(text, Notation::Usi).unwrap();
        let threat = |text| (context.move_features(&position, read(text))[0] - DESTINATION) % 4;
        assert_eq!(["7k9k", "7k7c", "2k2j", "7k8k"].map(threat), [2, 2, 1, 0]);
        let is_out_of_reach = |text| context.is_out_of_reach(read(text));
        assert_eq!(["7k9k", "2k3j"].map(is_out_of_reach), [false, true]);
    }

    #[test]
    fn places_tell_moves_apart_but_not_colours_or_wings() {
        let places = |side, text| {
            let sfen = format!("k11/12/1r8r1/12/12/12/12/12/12/1R3B4R1/12/K11 {side} - 1");
            let position = Chu::from_text(&sfen, Notation::Usi, Default::default()).unwrap();
            move_places(&position, position.parse_move(text, Notation::Usi).unwrap())
        };
        let [to, from] = places("b", "2j2g");
        assert_eq!([places("b", "11j11g"), places("w", "2c2f")], [[to, from]; 2]);
        assert_eq!(places("b", "2j3j")[1], from);
        assert!(![places("b", "2j2h")[0], places("b", "7j10g")[0], from].contains(&to));
    }
}
