//! Keeps the last position seen in each view, since a king that moves has mostly been there before.

use super::inputs::Evaluate;
use super::kernels::Block;
use super::network::{Linear, Network};
use crate::game::Token;

struct Snapshot<G> {
    position: G,
    totals: Totals,
}

struct Totals {
    sums: Box<[Block]>,
    linear: Linear,
}

/// By view. A short search meets few of them.
pub struct Snapshots<G>(Vec<Option<Box<Snapshot<G>>>>);

impl<G: Evaluate> Snapshots<G> {
    pub fn new() -> Self {
        Self((0..G::GEOMETRY.views()).map(|_| None).collect())
    }

    /// The sums of `position` in a view. The network is the same at each call.
    #[inline(always)]
    pub fn bring_up_to_date(
        &mut self,
        network: &Network,
        blocks: usize,
        position: &G,
        view: usize,
    ) -> (&[Block], Linear) {
        let snapshot = self.0[view].get_or_insert_with(|| Snapshot::new(network, position, view));
        position.changes_since(
            &snapshot.position,
            #[inline(always)]
            |token, arrives| snapshot.totals.shift::<G>(network, blocks, view, token, arrives),
        );
        snapshot.position = *position;
        (&snapshot.totals.sums[..blocks], snapshot.totals.linear)
    }
}

impl<G: Evaluate> Snapshot<G> {
    #[cold]
    fn new(network: &Network, position: &G, view: usize) -> Box<Self> {
        let blocks = network.blocks;
        let biases = &network.weights[G::GEOMETRY.rows() * blocks..][..blocks];
        let mut totals = Totals { sums: biases.into(), linear: Linear::default() };
        position.tokens().for_each(|token| totals.shift::<G>(network, blocks, view, token, true));
        Box::new(Self { position: *position, totals })
    }
}

impl Totals {
    #[inline(always)]
    fn shift<G: Evaluate>(
        &mut self,
        network: &Network,
        blocks: usize,
        view: usize,
        token: Token,
        arrives: bool,
    ) {
        for row in G::GEOMETRY.rows_of(&network.sights, view, G::figure(token)) {
            let row = &network.weights[row * blocks..][..blocks];
            for (sum, block) in self.sums[..blocks].iter_mut().zip(row) {
                let mut total = *sum;
                if arrives {
                    total.add(block)
                } else {
                    total.subtract(block)
                }
                *sum = total;
            }
            for (total, &weight) in self.linear.iter_mut().zip(&row[0].0) {
                *total += if arrives { i32::from(weight) } else { -i32::from(weight) };
            }
        }
    }
}
