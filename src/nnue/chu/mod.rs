//! Chu as a network sees it.

mod threats;

use once_cell::sync::Lazy;

use super::calibration::Calibration;
use super::features::{Geometry, PHASES, UnpackedPieceSquare};
use super::game::Nnue;
use super::network::Network;
use super::threats::{FeatureGroup, ThreatFeature};
use crate::base::{Colour, Isa, Score};
use crate::chu::{Chu, Piece, Square};
use crate::game::{Game, PieceSquare};

impl Nnue for Chu {
    const GEOMETRY: Geometry = Geometry {
        size: Self::SIZE,
        kinds: Piece::KINDS,
        hand: 0,
        radius: 5,
        threats: FeatureGroup::features_in(Self::THREAT_GROUPS),
    };
    const THREAT_GROUPS: &[FeatureGroup] = &threats::THREAT_GROUPS;
    const CALIBRATION: Calibration = Calibration { lowest_phase: 1725.0, highest_phase: 558.0 };
    // A lead is worth the same until the board is nearly empty. Then it is often too little to win.
    const CALIBRATED_PHASES: i32 = 4;
    const POINTS_UNIT: Score = 500;
    const XBOARD_POINTS_UNIT: Score = 300;

    fn embedded() -> &'static Network {
        static NETWORK: Lazy<Network> = Lazy::new(|| {
            Network::from_bytes(include_bytes!("chu.nnue"), &[Chu::GEOMETRY])
                .expect("a test reads it")
        });
        &NETWORK
    }

    #[inline(always)]
    fn unpack(piece_square: PieceSquare) -> UnpackedPieceSquare {
        // Piece-squares count from 1 through the squares of each piece, and pieces count from 2.
        const SQUARES: usize = Chu::GEOMETRY.squares();
        let index = piece_square.index() + 2 * SQUARES - 1;
        UnpackedPieceSquare { piece: (index / SQUARES) as u8, place: (index % SQUARES) as u8 }
    }

    #[inline(always)]
    fn king_place(&self, colour: Colour) -> Option<usize> {
        self.king(colour).map(Square::number)
    }

    /// Rises with the number of the enemy's pieces.
    #[inline(always)]
    fn phase(&self, colour: Colour) -> i32 {
        (self.occupied_by(!colour).len() as i32 / 3).min(PHASES)
    }

    #[inline(always)]
    fn threat_features<I: Isa>(&self, isa: I, visit: impl FnMut(Colour, ThreatFeature)) {
        threats::read(isa, self, visit);
    }
}
