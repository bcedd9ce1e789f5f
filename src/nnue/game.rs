//! What the network needs of a game.

use super::calibration::Calibration;
use super::features::{Geometry, UnpackedPieceSquare};
use super::network::Network;
use super::threats::{FeatureGroup, ThreatFeature};
use crate::base::{Colour, Isa, Score};
use crate::game::{PieceSquare, Searchable};

/// A game as a network sees it.
pub trait Nnue: Searchable {
    const GEOMETRY: Geometry;
    /// In the order of their features.
    const THREAT_GROUPS: &[FeatureGroup];
    /// What searches with the embedded network forecast.
    const CALIBRATION: Calibration;
    /// The highest [`phase`](Self::phase) that it tells apart.
    const CALIBRATED_PHASES: i32;
    /// The lead, in the points that users see, that multiplies the odds of winning by e.
    const POINTS_UNIT: Score;
    /// The same under XBoard, whose graph ends at 700, or at 1,400 in a game with hands.
    const XBOARD_POINTS_UNIT: Score;

    /// The network in the program.
    fn embedded() -> &'static Network;

    fn unpack(piece_square: PieceSquare) -> UnpackedPieceSquare;

    /// The square of the side's only royal, in reading order.
    fn king_place(&self, colour: Colour) -> Option<usize>;

    /// From 0 to [`PHASES`](super::PHASES). The side's linear weights vary with it.
    fn phase(&self, colour: Colour) -> i32;

    /// Shows `visit` each active threat feature, with the side whose perspective it belongs to.
    fn threat_features<I: Isa>(&self, isa: I, visit: impl FnMut(Colour, ThreatFeature));
}

impl Network {
    /// Whether the network is for this game.
    pub fn suits<G: Nnue>(&self) -> bool {
        self.geometry == G::GEOMETRY
    }
}
