//! The factoriser, which shares weights between NNUE features while training.
//!
//! A feature's weights are trained as a sum of factors (virtual features): its own, and some that
//! it shares with similar features. So a piece that is seldom seen on a square starts from what is
//! known of it on that rank. A *row* is one feature's weights, or else the biases or output
//! weights.

use std::collections::HashMap;

use fastrand::Rng;

use super::trainable::Trainable;
use crate::nnue::{LINEAR_LANES, LINEAR_POINTS, Network, ONE};

/// A kind of piece or a family of kinds, with whether it is the enemy's from this perspective.
type PieceKey = (usize, bool);

/// The sides of the patches, in squares.
const PATCH_SIZES: [usize; 3] = [2, 4, 6];

/// A square part of the board. Each size tiles the board twice, the second time shifted by half a
/// patch, so that squares share more patches the nearer they are.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Patch {
    size: usize,
    shift: usize,
    rank: usize,
    column: usize,
}

impl Patch {
    fn all_over(rank: usize, column: usize) -> impl Iterator<Item = Self> {
        let tilings = PATCH_SIZES.into_iter().flat_map(|size| [(size, 0), (size, size / 2)]);
        tilings.map(move |(size, shift)| Self {
            size,
            shift,
            rank: (rank + shift) / size,
            column: (column + shift) / size,
        })
    }
}

/// What the rows that share a factor have in common. Files are counted from the nearer edge, and
/// offsets from the king leave out left and right. Patches tell the king's wing from the other.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum FactorKey {
    Row(usize),
    Piece(PieceKey),
    PieceRank(PieceKey, usize),
    PieceFile(PieceKey, usize),
    PieceDistance(PieceKey, usize),
    PieceWithoutOffset(PieceKey),
    FamilyRank(PieceKey, usize),
    FamilySquare(PieceKey, usize, usize),
    FamilyDistance(PieceKey, usize),
    FamilyOffset(PieceKey, usize, usize),
    PiecePatch(PieceKey, Patch),
    FamilyPatch(PieceKey, Patch),
    /// Any piece of one side, with whether that is the enemy.
    SidePatch(bool, Patch),
    /// Threat features that agree in their first fields: the group, how many fields, and their
    /// combined value.
    ThreatPrefix(usize, usize, usize),
    /// Threat features that agree in the first field and a later one: the group, the first field's
    /// value, and the later field's index and value.
    ThreatField(usize, usize, usize, usize),
    /// A row of biases or of output weights.
    Extra(usize),
}

impl FactorKey {
    /// The factor's L2 penalty, which is larger the less data it will see. A piece that stands
    /// still through a game is in effect one sample, while threat features change with each move.
    fn regularisation(self) -> f32 {
        match self {
            Self::Row(_) => 500.0,
            Self::PieceRank(..) | Self::PieceFile(..) | Self::PieceDistance(..) => 60.0,
            Self::FamilySquare(..) | Self::FamilyOffset(..) => 60.0,
            Self::FamilyRank(..) | Self::FamilyDistance(..) | Self::PieceWithoutOffset(_) => 30.0,
            Self::PiecePatch(..) | Self::FamilyPatch(..) | Self::SidePatch(..) => 40.0,
            Self::Piece(_) => 15.0,
            Self::ThreatPrefix(_, fields, _) => fields as f32,
            Self::ThreatField(..) => 0.7,
            Self::Extra(_) => 0.5,
        }
    }
}

/// The factors that sum to a row. `row` counts from the first piece feature.
fn factor_keys<G: Trainable>(row: usize) -> Vec<FactorKey> {
    let geometry = G::GEOMETRY;
    let (index, place) = (row / geometry.features_per_piece(), row % geometry.features_per_piece());
    if let Some(threat) = (row + geometry.first_feature()).checked_sub(geometry.threat_feature(0)) {
        return threat_factor_keys::<G>(threat);
    }
    let (piece, family) = ((index / 2, index % 2 == 1), (G::family(index / 2), index % 2 == 1));
    let cell = place.wrapping_sub(geometry.places());
    if place < geometry.squares() {
        let (rank, column) = (place / geometry.size, place % geometry.size);
        let file = column.min(geometry.size - 1 - column);
        let mut keys = vec![
            FactorKey::Row(row),
            FactorKey::Piece(piece),
            FactorKey::PieceRank(piece, rank),
            FactorKey::PieceFile(piece, file),
            FactorKey::FamilyRank(family, rank),
            FactorKey::FamilySquare(family, rank, file),
        ];
        for patch in Patch::all_over(rank, column) {
            keys.extend([
                FactorKey::PiecePatch(piece, patch),
                FactorKey::FamilyPatch(family, patch),
                FactorKey::SidePatch(piece.1, patch),
            ]);
        }
        keys
    } else if place < geometry.places() {
        vec![FactorKey::Row(row), FactorKey::Piece(piece)]
    } else if cell < geometry.span().pow(2) {
        let (rank, files) =
            (cell / geometry.span(), (cell % geometry.span()).abs_diff(geometry.radius));
        let distance = files.max(rank.abs_diff(geometry.radius));
        vec![
            FactorKey::Row(row),
            FactorKey::PieceDistance(piece, distance),
            FactorKey::FamilyDistance(family, distance),
            FactorKey::FamilyOffset(family, rank, files),
        ]
    } else {
        vec![FactorKey::PieceWithoutOffset(piece)]
    }
}

/// The factors of a threat feature, or past the last of those, of the biases and output weights.
fn threat_factor_keys<G: Trainable>(threat: usize) -> Vec<FactorKey> {
    let Some(group) = G::THREAT_GROUPS.iter().position(|group| threat < group.end()) else {
        return vec![FactorKey::Extra(threat - G::GEOMETRY.threats)];
    };
    let prefixes: Vec<_> = G::THREAT_GROUPS[group].prefixes(threat).collect();
    let mut keys = Vec::new();
    for (place, &(prefix, field)) in prefixes.iter().enumerate() {
        keys.push(FactorKey::ThreatPrefix(group, place + 1, prefix));
        if place >= 2 {
            keys.push(FactorKey::ThreatField(group, prefixes[0].1, place, field));
        }
    }
    keys
}

pub struct Factor {
    pub regularisation: f32,
    /// Whether it is the biases or output weights, and not a feature's weights.
    pub is_extra: bool,
    key: FactorKey,
}

/// The factors of a game, and those of each row.
pub struct Factors {
    pub all: Vec<Factor>,
    pub of_row: Vec<Vec<usize>>,
}

impl Factors {
    pub fn new<G: Trainable>() -> Self {
        let (mut all, mut numbers) = (Vec::new(), HashMap::new());
        let mut enter = |key: FactorKey| {
            let number = *numbers.entry(key).or_insert(all.len());
            if number == all.len() {
                let is_extra = matches!(key, FactorKey::Extra(_));
                all.push(Factor { regularisation: key.regularisation(), is_extra, key });
            }
            number
        };
        let rows = 0..G::GEOMETRY.features() - G::GEOMETRY.first_feature() + Network::EXTRA_ROWS;
        let of_row =
            rows.map(|row| factor_keys::<G>(row).into_iter().map(&mut enter).collect()).collect();
        Self { all, of_row }
    }
}

/// A network that knows only the material values, with small random weights in its hidden neurons.
pub fn untrained<G: Trainable>(width: usize) -> Network {
    let factors = Factors::new::<G>();
    let mut rng = Rng::with_seed(0);
    let outputs: Vec<i16> = (0..width).map(|lane| [ONE / 16, -ONE / 16][lane % 2]).collect();
    let initial = |factor: &Factor| {
        let mut values = vec![0; width];
        // Noise goes only where the data will correct it, and is too small to saturate a neuron.
        for (value, &output) in values.iter_mut().zip(&outputs).skip(LINEAR_LANES) {
            *value = match factor.key {
                FactorKey::Piece(_) | FactorKey::FamilyRank(..) | FactorKey::FamilyDistance(..) => {
                    rng.i16(-6..=6)
                }
                FactorKey::Extra(row) => [ONE / 2, output, -output][row],
                _ => 0,
            };
        }
        if let FactorKey::Piece((kind, is_enemy)) = factor.key {
            // Each perspective gives half of the score.
            let half = G::material(kind) * i32::from(ONE) / LINEAR_POINTS / 2;
            values[0] = if is_enemy { -half } else { half } as i16;
        }
        values
    };
    let values: Vec<Vec<i16>> = factors.all.iter().map(initial).collect();
    let mut weights = vec![0; factors.of_row.len() * width];
    for (row, factors) in weights.chunks_mut(width).zip(&factors.of_row) {
        for &factor in factors {
            row.iter_mut().zip(&values[factor]).for_each(|(weight, value)| *weight += value);
        }
    }
    Network::new(G::GEOMETRY, width, &weights)
}
