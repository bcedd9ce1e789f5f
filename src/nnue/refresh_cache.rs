//! The accumulator refresh cache (a Finny table). It keeps the last position seen from each king
//! square, so that after a king move only the pieces that differ from it are updated.

use super::game::Nnue;
use super::kernels::Block;
use super::network::{Linear, Network};
use crate::game::PieceSquare;

struct RefreshEntry<G> {
    position: G,
    accumulator: Accumulator,
}

struct Accumulator {
    lanes: Box<[Block]>,
    linear: Linear,
}

/// By perspective. A short search meets few of them, so each is made when first needed.
pub struct RefreshCache<G>(Vec<Option<Box<RefreshEntry<G>>>>);

impl<G: Nnue> RefreshCache<G> {
    pub fn new() -> Self {
        Self((0..G::GEOMETRY.perspectives()).map(|_| None).collect())
    }

    /// The accumulator of `position` in a perspective. The network is the same at each call.
    #[inline(always)]
    pub fn refresh(
        &mut self,
        network: &Network,
        blocks: usize,
        position: &G,
        perspective: usize,
    ) -> (&[Block], Linear) {
        let entry = self.0[perspective]
            .get_or_insert_with(|| RefreshEntry::new(network, position, perspective));
        position.changes_since(
            &entry.position,
            #[inline(always)]
            |piece_square, adds| {
                entry.accumulator.update::<G>(network, blocks, perspective, piece_square, adds)
            },
        );
        entry.position = *position;
        (&entry.accumulator.lanes[..blocks], entry.accumulator.linear)
    }
}

impl<G: Nnue> RefreshEntry<G> {
    #[cold]
    fn new(network: &Network, position: &G, perspective: usize) -> Box<Self> {
        let blocks = network.blocks;
        let biases = &network.weights[G::GEOMETRY.features() * blocks..][..blocks];
        let mut accumulator = Accumulator { lanes: biases.into(), linear: Linear::default() };
        position.piece_squares().for_each(|piece_square| {
            accumulator.update::<G>(network, blocks, perspective, piece_square, true)
        });
        Box::new(Self { position: *position, accumulator })
    }
}

impl Accumulator {
    #[inline(always)]
    fn update<G: Nnue>(
        &mut self,
        network: &Network,
        blocks: usize,
        perspective: usize,
        piece_square: PieceSquare,
        adds: bool,
    ) {
        for feature in
            G::GEOMETRY.features_of(&network.feature_indices, perspective, G::unpack(piece_square))
        {
            let row = &network.weights[feature * blocks..][..blocks];
            for (sum, block) in self.lanes[..blocks].iter_mut().zip(row) {
                let mut total = *sum;
                if adds {
                    total.add(block)
                } else {
                    total.subtract(block)
                }
                *sum = total;
            }
            for (total, &weight) in self.linear.iter_mut().zip(&row[0].0) {
                *total += if adds { i32::from(weight) } else { -i32::from(weight) };
            }
        }
    }
}
