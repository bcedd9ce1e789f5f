//! The circumstances of a quiet move: where it leaves, where it lands, and what it threatens.

use super::bitboard::{Bitboard, Targets};
use super::cover::{Cover, STATES};
use super::moves::Move;
use super::piece::{Class, Piece};
use super::plane::Plane;
use super::position::Chu;
use super::ranks::Ranks;
use super::square::{SIZE, SQUARES, Square};
use super::star;
use crate::base::{Colour, Isa};

/// A square's distance from a king, and whether the move comes nearer.
const APPROACHES: usize = SIZE * 2;

const LANDINGS: usize = 0;
const DEPARTURES: usize = LANDINGS + Piece::ROLES * STATES * 4;
const ATTACKS: usize = DEPARTURES + Piece::ROLES * STATES * 2;
const DEFENCES: usize = ATTACKS + Piece::ROLES * APPROACHES;
pub const MOVE_FEATURES: usize = DEFENCES + Piece::ROLES * APPROACHES * 2;

#[derive(Clone, Copy)]
pub struct OrderingContext {
    states: [u8; SQUARES],
    /// The enemy's sliders and lions.
    nobles: Targets,
    /// The directions in which each square sees a great enemy, and above those, has one beside it.
    sights: [u16; SQUARES],
    /// Each square's distance from the mover's king, and from the other.
    distances: [&'static [u8; SQUARES]; 2],
    /// Where the cues of departure start, which depends on whether a piece is in danger.
    departures: usize,
    /// Where those of defence do, which depends on whether the king is pressed.
    defences: usize,
}

impl OrderingContext {
    /// `None` unless each side has a royal.
    #[inline(always)]
    pub fn new<I: Isa>(isa: I, position: &Chu) -> Option<Self> {
        let (us, them) = (position.side, !position.side);
        let royal = |colour| position.pieces(colour, Class::Royal).next();
        let kings = [royal(us)?, royal(them)?];
        let cover = Cover::new(isa, position);
        let lions = position.class(Class::Lion);
        let nobles = position.class(Class::Slider) | position.class(Class::Hunter) | lions;
        let mut sights = [0; SQUARES];
        (great_pieces(isa, position) & position.army(them)).each(
            #[inline(always)]
            |prize| {
                let (shape, spokes) = (star::shape(prize), star::spokes(prize));
                let occupied = position.lines[0].star(prize) | position.lines[1].star(prize);
                for slot in star::each(shape.visible(occupied)) {
                    let halves = 1 | ((shape.adjacent >> slot & 1) as u16) << 8;
                    sights[spokes.square[slot].index()] |= u16::from(spokes.inward[slot]) * halves;
                }
            },
        );

        let attacked = cover.first.squares(isa, them, 1);
        let in_danger = attacked & !cover.first.squares(isa, us, 1) & !position.class(Class::Pawn)
            | attacked & lions
            | cover.first.squares(isa, them, 3) & nobles;
        let is_threatened = !(in_danger & position.army(us)).is_empty();
        let is_pressed = !(Bitboard::surroundings(kings[0]) & attacked).is_empty();
        Some(Self {
            states: cover.states(isa, us),
            nobles: Targets::new(nobles & position.army(them)),
            sights,
            distances: kings.map(|king| &DISTANCES[king.number()]),
            departures: DEPARTURES + usize::from(is_threatened) * Piece::ROLES * STATES,
            defences: DEFENCES + usize::from(is_pressed) * Piece::ROLES * APPROACHES,
        })
    }

    /// An attack on the square that it leaves may follow it.
    #[inline(always)]
    pub fn is_out_of_reach(&self, mv: Move) -> bool {
        let is_attacked = |square: Square| Cover::tells_of_attack(self.states[square.index()]);
        !(is_attacked(mv.from()) | is_attacked(mv.to()))
    }

    #[inline(always)]
    pub fn move_features(&self, position: &Chu, mv: Move) -> [usize; 4] {
        let (from, to) = (mv.from().index(), mv.to().index());
        let piece = position.piece_on(mv.from());
        let (role, gait) = (piece.role(), piece.gait());
        let aims = u16::from_le_bytes([gait.slide, gait.step]);
        let threat = 2 * usize::from(aims & self.sights[to] != 0)
            + usize::from(self.nobles.are_a_step_from(piece, mv.to()));
        let approach = |king: usize| {
            let (before, after) = (self.distances[king][from], self.distances[king][to]);
            2 * usize::from(after) + usize::from(after < before)
        };
        [
            LANDINGS + (role * STATES + usize::from(self.states[to])) * 4 + threat,
            self.departures + role * STATES + usize::from(self.states[from]),
            ATTACKS + role * APPROACHES + approach(1),
            self.defences + role * APPROACHES + approach(0),
        ]
    }
}

/// Those worth so much that they must heed any attack.
#[inline(always)]
fn great_pieces<I: Isa>(isa: I, position: &Chu) -> Bitboard {
    /// By half of a piece's index.
    static IS_GREAT: [u8; 48] = {
        let (mut great, mut half) = ([0; 48], 0);
        while half < great.len() {
            great[half] = (Piece::from_index(2 * half).value() > 1700) as u8;
            half += 1;
        }
        great
    };
    let mut plane = Plane(bytemuck::cast(position.board));
    for bytes in &mut plane.0 {
        *bytes = Ranks::new(isa, *bytes).looked_up(&IS_GREAT).bytes();
    }
    plane.squares(isa, Colour::Sente, 1)
}

/// By the number of one square and the index of the other.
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
    fn a_landing_tells_what_the_piece_threatens_and_what_can_take_it() {
        // The rook can face the queen along a file or a rank, and the gold can step up to the lance.
        let sfen = "k11/12/3q8/12/12/12/12/12/11l/12/5R4G1/K11 b - 1";
        let position = Chu::from_text(sfen, Notation::Usi, Default::default()).unwrap();
        let scene = OrderingContext::new(Plain, &position).unwrap();
        let read = |text| position.parse_move(text, Notation::Usi).unwrap();
        let threat = |text| (scene.move_features(&position, read(text))[0] - LANDINGS) % 4;
        assert_eq!(["7k9k", "7k7c", "2k2j", "7k8k"].map(threat), [2, 2, 1, 0]);
        let is_out_of_reach = |text| scene.is_out_of_reach(read(text));
        assert_eq!(["7k9k", "2k3j"].map(is_out_of_reach), [false, true]);
    }
}
