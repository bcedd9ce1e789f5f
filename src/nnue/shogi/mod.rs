//! Shogi as a network sees it.

mod threats;

use once_cell::sync::Lazy;

use super::calibration::Calibration;
use super::features::{Geometry, PHASES, UnpackedPieceSquare};
use super::game::Nnue;
use super::network::Network;
use super::threats::{FeatureGroup, ThreatFeature};
use crate::base::{Colour, Isa, Score};
use crate::game::{Game, PieceSquare, Searchable};
use crate::shogi::piece_square::{Place, decode};
use crate::shogi::{Kind, Shogi, Square};

static UNPACKED: [UnpackedPieceSquare; Shogi::PIECE_SQUARES] = {
    let (mut unpacked, mut index) =
        ([UnpackedPieceSquare { piece: 0, place: 0 }; Shogi::PIECE_SQUARES], 1);
    while index < Shogi::PIECE_SQUARES {
        let (colour, kind, place) = decode(PieceSquare::new(index)).unwrap();
        let place = match place {
            Place::Board(square) => square.row() * Shogi::SIZE + square.column(),
            Place::Hand(others) => Square::COUNT + others,
        };
        let piece = 2 * (kind.index() + 1) + colour.index();
        unpacked[index] = UnpackedPieceSquare { piece: piece as u8, place: place as u8 };
        index += 1;
    }
    unpacked
};

impl Nnue for Shogi {
    const GEOMETRY: Geometry = Geometry {
        size: Self::SIZE,
        kinds: Kind::COUNT,
        hand: Kind::Pawn.in_set(),
        radius: 4,
        threats: FeatureGroup::features_in(Self::THREAT_GROUPS),
    };
    const THREAT_GROUPS: &[FeatureGroup] = &threats::THREAT_GROUPS;
    const CALIBRATION: Calibration = Calibration { lowest_phase: 420.0, highest_phase: 420.0 };
    const CALIBRATED_PHASES: i32 = PHASES;
    /// What shogi GUIs assume.
    const POINTS_UNIT: Score = 600;
    const XBOARD_POINTS_UNIT: Score = 600;

    fn embedded() -> &'static Network {
        static NETWORK: Lazy<Network> = Lazy::new(|| {
            Network::from_bytes(include_bytes!("shogi.nnue"), &[Shogi::GEOMETRY])
                .expect("a test reads it")
        });
        &NETWORK
    }

    #[inline(always)]
    fn unpack(piece_square: PieceSquare) -> UnpackedPieceSquare {
        UNPACKED[piece_square.index()]
    }

    #[inline(always)]
    fn king_place(&self, colour: Colour) -> Option<usize> {
        self.king(colour).map(|square| square.row() * Self::SIZE + square.column())
    }

    /// Rises with the pieces that the enemy can drop.
    #[inline(always)]
    fn phase(&self, colour: Colour) -> i32 {
        let hand = self.hand(!colour);
        let minor = hand.count(Kind::Lance) + hand.count(Kind::Knight);
        let generals = hand.count(Kind::Silver) + hand.count(Kind::Gold);
        let major = hand.count(Kind::Bishop) + hand.count(Kind::Rook);
        ((2 * minor + 3 * (generals + major)) as i32).min(PHASES)
    }

    #[inline(always)]
    fn threat_features<I: Isa>(&self, isa: I, visit: impl FnMut(Colour, ThreatFeature)) {
        threats::read(isa, self, visit);
    }
}
