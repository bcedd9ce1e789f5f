//! The accumulators along the line being searched: for each perspective, the sum of the weights of
//! the active piece features.

use super::game::Nnue;
use super::kernels::Block;
use super::network::{Linear, Network};
use super::refresh_cache::RefreshCache;
use super::threats::MAX_THREATS;
use crate::base::score::MAX_PLY;
use crate::base::{Colour, Isa, Score, memory};
use crate::game::{DirtyPieces, PieceSquare};

/// Marks an accumulator that has yet to be computed.
const STALE: u16 = u16::MAX;
/// Updating through more moves than this costs more than a refresh.
const LONGEST_CATCH_UP: usize = 8;
/// A power of two, so that a mask keeps each threat in bounds.
const THREAT_SLOTS: usize = MAX_THREATS.next_power_of_two();

/// What is kept for each ply beside its accumulators.
#[derive(Clone, Copy)]
struct AccumulatorState {
    /// The move that led here.
    dirty: DirtyPieces,
    /// The perspective that each side's accumulator was computed in, which its king may have left.
    perspectives: [u16; 2],
    linear: [Linear; 2],
}

/// Updates lazily: it notes each move, and does the arithmetic only when an evaluation is wanted.
pub struct AccumulatorStack<'a, G> {
    network: &'a Network,
    plies: [AccumulatorState; MAX_PLY + 1],
    /// One for each side at each ply.
    accumulators: Vec<Block>,
    /// Where the weights of each side's threat features start, in the position being evaluated.
    threats: [[u32; THREAT_SLOTS]; 2],
    /// The mover's accumulator and the other's, with those weights added.
    with_threats: Vec<Block>,
    refresh_cache: RefreshCache<G>,
}

impl<'a, G: Nnue> AccumulatorStack<'a, G> {
    /// The embedded network serves unless one for this game is given.
    pub fn new(network: Option<&'a Network>) -> Self {
        let network =
            network.filter(|network| network.suits::<G>()).unwrap_or_else(|| G::embedded());
        let entry = AccumulatorState {
            dirty: DirtyPieces::default(),
            perspectives: [STALE; 2],
            linear: Default::default(),
        };
        let accumulators = vec![Block::ZERO; 2 * (MAX_PLY + 1) * network.blocks];
        let with_threats = accumulators[..2 * network.blocks].to_vec();
        Self {
            network,
            plies: [entry; MAX_PLY + 1],
            accumulators,
            threats: [[0; THREAT_SLOTS]; 2],
            with_threats,
            refresh_cache: RefreshCache::new(),
        }
    }

    /// Notes the move played at `ply`.
    #[inline(always)]
    pub fn push(&mut self, ply: usize, dirty: DirtyPieces) {
        let entry = &mut self.plies[ply + 1];
        (entry.dirty, entry.perspectives) = (dirty, [STALE; 2]);
    }

    #[inline(always)]
    pub fn push_null(&mut self, ply: usize) {
        self.push(ply, DirtyPieces::default());
    }

    /// The evaluation of `position`, which is the one at `ply`.
    #[inline(always)]
    pub fn evaluate<I: Isa>(&mut self, isa: I, position: &G, ply: usize) -> Score {
        isa.enter(
            #[inline(always)]
            move || {
                // The threats come first, so that their weights can load during the other work.
                let counts = self.collect_threats(isa, position);
                // At the embedded networks' width, the loops are unrolled.
                match self.network.blocks {
                    2 => self.evaluate_at_width(isa, 2, position, ply, counts),
                    blocks => self.evaluate_at_width(isa, blocks, position, ply, counts),
                }
            },
        )
    }

    /// Returns how many are active for each colour.
    #[inline(always)]
    fn collect_threats<I: Isa>(&mut self, isa: I, position: &G) -> [usize; 2] {
        let (network, mut counts) = (self.network, [0; 2]);
        let (weights, blocks) = (&network.weights[..], network.blocks);
        position.threat_features(
            isa,
            #[inline(always)]
            |colour, threat| {
                let start = G::GEOMETRY.threat_feature(threat.index()) * blocks;
                memory::prefetch_at(weights, start);
                memory::prefetch_at(weights, start + 1);
                self.threats[colour][counts[colour] % THREAT_SLOTS] = start as u32;
                counts[colour] += 1;
            },
        );
        counts
    }

    #[inline(always)]
    fn evaluate_at_width<I: Isa>(
        &mut self,
        isa: I,
        blocks: usize,
        position: &G,
        ply: usize,
        counts: [usize; 2],
    ) -> Score {
        self.catch_up(isa, blocks, position, ply, Colour::Sente);
        self.catch_up(isa, blocks, position, ply, Colour::Gote);

        let (us, them) = (position.side(), !position.side());
        let accumulators =
            |colour: Colour| &self.accumulators[(2 * ply + colour.index()) * blocks..][..blocks];
        let mut linear = [self.plies[ply].linear[us], self.plies[ply].linear[them]];
        let (ours, theirs) = self.with_threats[..2 * blocks].split_at_mut(blocks);
        let threats = |colour: Colour| &self.threats[colour][..counts[colour]];
        add_rows(&self.network.weights, threats(us), accumulators(us), ours, &mut linear[0]);
        add_rows(&self.network.weights, threats(them), accumulators(them), theirs, &mut linear[1]);
        let phases = [position.phase(us), position.phase(them)];
        self.network.output(isa, blocks, [ours, theirs], linear, phases)
    }

    #[inline(always)]
    fn catch_up<I: Isa>(
        &mut self,
        isa: I,
        blocks: usize,
        position: &G,
        ply: usize,
        colour: Colour,
    ) {
        let perspective = G::GEOMETRY.perspective(colour, position.king_place(colour));
        let mut known = ply;
        while usize::from(self.plies[known].perspectives[colour]) != perspective {
            if known == 0 || ply - known == LONGEST_CATCH_UP {
                return self.refresh(isa, position, ply, perspective);
            }
            known -= 1;
        }
        for next in known + 1..ply + 1 {
            self.update(blocks, perspective, [next - 1, next]);
        }
    }

    /// Computes the accumulator at one ply from that at the ply before or after it.
    #[inline(always)]
    fn update(&mut self, blocks: usize, perspective: usize, [from, to]: [usize; 2]) {
        let (side, network) = (perspective % 2, self.network);
        let DirtyPieces { removed, added } = self.plies[from.max(to)].dirty;
        let mut linear = self.plies[from].linear[side];
        for block in (0..blocks).step_by(2) {
            let mut change = [Block::ZERO; 2];
            // A closure can carry an attribute only as an argument.
            let mut apply = std::convert::identity(
                #[inline(always)]
                |piece_square, adds: bool| {
                    for feature in G::GEOMETRY.features_of(
                        &network.feature_indices,
                        perspective,
                        G::unpack(piece_square),
                    ) {
                        let start = feature * blocks + block;
                        accumulate_two(&mut change, &network.weights, start, adds == (from < to));
                    }
                },
            );
            apply(added[0], true);
            apply(removed[0], false);
            if removed[1] != PieceSquare::NONE || removed[2] != PieceSquare::NONE {
                apply(removed[1], false);
                if added[1] != PieceSquare::NONE {
                    apply(added[1], true);
                }
                if removed[2] != PieceSquare::NONE {
                    apply(removed[2], false);
                }
            }
            if block == 0 {
                accumulate_linear(&mut linear, &change[0]);
            }
            #[expect(
                clippy::needless_range_loop,
                reason = "iterator adapters are much slower here"
            )]
            for offset in 0..2.min(blocks - block) {
                let (block, mut sum) = (block + offset, change[offset]);
                sum.add(&self.accumulators[(2 * from + side) * blocks + block]);
                self.accumulators[(2 * to + side) * blocks + block] = sum;
            }
        }
        (self.plies[to].perspectives[side], self.plies[to].linear[side]) =
            (perspective as u16, linear);
    }

    /// Out of line, since it is rare.
    #[inline(always)]
    fn refresh<I: Isa>(&mut self, isa: I, position: &G, ply: usize, perspective: usize) {
        isa.enter(
            #[inline(always)]
            || match self.network.blocks {
                2 => self.refresh_at_width(2, position, ply, perspective),
                blocks => self.refresh_at_width(blocks, position, ply, perspective),
            },
        );
    }

    #[inline(always)]
    fn refresh_at_width(&mut self, blocks: usize, position: &G, ply: usize, perspective: usize) {
        let side = perspective % 2;
        let (accumulator, linear) =
            self.refresh_cache.refresh(self.network, blocks, position, perspective);
        self.accumulators[(2 * ply + side) * blocks..][..blocks].copy_from_slice(accumulator);
        (self.plies[ply].perspectives[side], self.plies[ply].linear[side]) =
            (perspective as u16, linear);
        // A parent that was never evaluated would cost a refresh for each of its children.
        if ply > 0 && self.plies[ply - 1].perspectives[side] == STALE {
            self.update(blocks, perspective, [ply, ply - 1]);
        }
    }
}

/// `rows` are where some rows of `weights` start. Their linear lanes add up to less than 16 bits.
#[inline(always)]
fn add_rows(
    weights: &[Block],
    rows: &[u32],
    accumulators: &[Block],
    with_threats: &mut [Block],
    linear: &mut Linear,
) {
    for (pair, with_threats) in with_threats.chunks_mut(2).enumerate() {
        let mut added = [Block::ZERO; 2];
        for &row in rows {
            accumulate_two(&mut added, weights, row as usize + 2 * pair, true);
        }
        if pair == 0 {
            accumulate_linear(linear, &added[0]);
        }
        for (block, total) in with_threats.iter_mut().enumerate() {
            added[block].add(&accumulators[2 * pair + block]);
            *total = added[block];
        }
    }
}

/// Adds two blocks, which fill the registers, or takes them away. The extra rows come last, so even
/// the last block of a row has one after it.
#[inline(always)]
fn accumulate_two(totals: &mut [Block; 2], weights: &[Block], start: usize, adds: bool) {
    let blocks = &weights[start..start + 2];
    for index in 0..2 {
        if adds {
            totals[index].add(&blocks[index])
        } else {
            totals[index].subtract(&blocks[index])
        }
    }
}

#[inline(always)]
fn accumulate_linear(linear: &mut Linear, added: &Block) {
    for (lane, total) in linear.iter_mut().enumerate() {
        *total += i32::from(added.0[lane]);
    }
}
