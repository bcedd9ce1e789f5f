//! Shares weights between rows while training.
//!
//! A row is trained as a sum of factors: its own, and some that it has in common with like rows.
//! So a piece that is seldom seen on a square starts from what is known of it on that rank.

use std::collections::HashMap;

use fastrand::Rng;

use crate::nnue::{LINEAR_LANES, LINEAR_POINTS, Network, Nnue, ONE};

/// A piece or a family, with whether it is the viewer's enemy.
type Who = (usize, bool);

/// What the rows that share a factor have in common. Files are counted from the nearer edge, and
/// offsets from the king leave out left and right.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Share {
    Row(usize),
    Piece(Who),
    PieceRank(Who, usize),
    PieceFile(Who, usize),
    PieceDistance(Who, usize),
    PieceWithoutOffset(Who),
    FamilyRank(Who, usize),
    FamilySquare(Who, usize, usize),
    FamilyDistance(Who, usize),
    FamilyOffset(Who, usize, usize),
    /// A topic, how many of its first digits, and the number that they make.
    SignStem(usize, usize, usize),
    /// A topic, its first digit, and a later digit's place and value.
    SignDigit(usize, usize, usize, usize),
    /// A row of biases or of output weights.
    Extra(usize),
}

impl Share {
    /// How firmly the factor is held at zero: the more so, the less data it will see. A piece that
    /// stands still through a game is seen but once, in effect, while signs change with each move.
    fn restraint(self) -> f32 {
        match self {
            Self::Row(_) => 500.0,
            Self::PieceRank(..) | Self::PieceFile(..) | Self::PieceDistance(..) => 60.0,
            Self::FamilySquare(..) | Self::FamilyOffset(..) => 60.0,
            Self::FamilyRank(..) | Self::FamilyDistance(..) | Self::PieceWithoutOffset(_) => 30.0,
            Self::Piece(_) => 15.0,
            Self::SignStem(_, digits, _) => digits as f32,
            Self::SignDigit(..) => 0.7,
            Self::Extra(_) => 0.5,
        }
    }
}

/// `row` counts from the first that belongs to a piece.
fn shares<G: Nnue>(row: usize) -> Vec<Share> {
    let geometry = G::GEOMETRY;
    let (index, place) = (row / geometry.features_per_piece(), row % geometry.features_per_piece());
    if let Some(sign) = (row + geometry.first_feature()).checked_sub(geometry.threat_feature(0)) {
        return sign_shares::<G>(sign);
    }
    let (piece, family) = ((index / 2, index % 2 == 1), (G::family(index / 2), index % 2 == 1));
    let cell = place.wrapping_sub(geometry.places());
    if place < geometry.squares() {
        let (rank, column) = (place / geometry.size, place % geometry.size);
        let file = column.min(geometry.size - 1 - column);
        vec![
            Share::Row(row),
            Share::Piece(piece),
            Share::PieceRank(piece, rank),
            Share::PieceFile(piece, file),
            Share::FamilyRank(family, rank),
            Share::FamilySquare(family, rank, file),
        ]
    } else if place < geometry.places() {
        vec![Share::Row(row), Share::Piece(piece)]
    } else if cell < geometry.span().pow(2) {
        let (rank, files) =
            (cell / geometry.span(), (cell % geometry.span()).abs_diff(geometry.radius));
        let distance = files.max(rank.abs_diff(geometry.radius));
        vec![
            Share::Row(row),
            Share::PieceDistance(piece, distance),
            Share::FamilyDistance(family, distance),
            Share::FamilyOffset(family, rank, files),
        ]
    } else {
        vec![Share::PieceWithoutOffset(piece)]
    }
}

/// Past the last sign come the extra rows.
fn sign_shares<G: Nnue>(sign: usize) -> Vec<Share> {
    let Some(topic) = G::THREAT_GROUPS.iter().position(|topic| sign < topic.end()) else {
        return vec![Share::Extra(sign - G::GEOMETRY.threats)];
    };
    let stems: Vec<_> = G::THREAT_GROUPS[topic].stems(sign).collect();
    let mut shares = Vec::new();
    for (place, &(stem, digit)) in stems.iter().enumerate() {
        shares.push(Share::SignStem(topic, place + 1, stem));
        if place >= 2 {
            shares.push(Share::SignDigit(topic, stems[0].1, place, digit));
        }
    }
    shares
}

pub struct Factor {
    pub rows: Vec<usize>,
    pub restraint: f32,
    pub is_extra: bool,
    share: Share,
}

/// The factors of a game, and those of each row.
pub struct Factors {
    pub all: Vec<Factor>,
    pub of_row: Vec<Vec<usize>>,
}

impl Factors {
    pub fn new<G: Nnue>() -> Self {
        let (mut all, mut numbers) = (Vec::new(), HashMap::new());
        let mut enter = |row, share: Share| {
            let number = *numbers.entry(share).or_insert(all.len());
            if number == all.len() {
                let is_extra = matches!(share, Share::Extra(_));
                all.push(Factor {
                    rows: Vec::new(),
                    restraint: share.restraint(),
                    is_extra,
                    share,
                });
            }
            all[number].rows.push(row);
            number
        };
        let rows = 0..G::GEOMETRY.features() - G::GEOMETRY.first_feature() + Network::EXTRA_ROWS;
        let of_row =
            rows.map(|row| shares::<G>(row).into_iter().map(|s| enter(row, s)).collect()).collect();
        Self { all, of_row }
    }
}

/// A network that knows only the material values, with small random units that are ready to learn.
pub fn untrained<G: Nnue>(width: usize) -> Network {
    let factors = Factors::new::<G>();
    let mut weights = vec![0i16; factors.of_row.len() * width];
    let mut rng = Rng::with_seed(0);
    let outputs: Vec<i16> = (0..width).map(|lane| [ONE / 16, -ONE / 16][lane % 2]).collect();
    for factor in &factors.all {
        let mut values = vec![0; width];
        // Noise goes only where the data will correct it, and is too small to saturate a unit.
        for (value, &output) in values.iter_mut().zip(&outputs).skip(LINEAR_LANES) {
            *value = match factor.share {
                Share::Piece(_) | Share::FamilyRank(..) | Share::FamilyDistance(..) => {
                    rng.i16(-6..=6)
                }
                Share::Extra(row) => [ONE / 2, output, -output][row],
                _ => 0,
            };
        }
        if let Share::Piece((kind, is_enemy)) = factor.share {
            // Each view gives half of the score.
            let half = G::material(kind) * i32::from(ONE) / LINEAR_POINTS / 2;
            values[0] = if is_enemy { -half } else { half } as i16;
        }
        for &row in &factor.rows {
            weights[row * width..]
                .iter_mut()
                .zip(&values)
                .for_each(|(weight, value)| *weight += value);
        }
    }
    Network::new(G::GEOMETRY, width, &weights)
}
