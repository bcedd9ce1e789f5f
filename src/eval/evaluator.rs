//! Keeps the sums of a network's rows along the line being searched.

use super::inputs::Evaluate;
use super::kernels::Block;
use super::network::{Linear, Network};
use super::signs::MOST_SIGNS;
use super::snapshots::Snapshots;
use crate::base::score::MAX_PLY;
use crate::base::{Colour, Isa, Score, memory};
use crate::game::{Delta, Token};

/// Marks sums that have yet to be worked out.
const STALE: u16 = u16::MAX;
/// Following more moves than this costs more than starting from a snapshot.
const LONGEST_CATCH_UP: usize = 8;
/// A power of two, so that a mask keeps each sign in bounds.
const SIGN_PLACES: usize = MOST_SIGNS.next_power_of_two();

#[derive(Clone, Copy)]
struct Frame {
    /// The move that led here.
    delta: Delta,
    /// The view in which each side's sums hold. It need not be the one that its king now gives.
    views: [u16; 2],
    linear: [Linear; 2],
}

/// Notes each move, and does the arithmetic only when a score is wanted.
pub struct Evaluator<'a, G> {
    network: &'a Network,
    frames: [Frame; MAX_PLY + 1],
    /// A row for each side at each ply.
    sums: Vec<Block>,
    /// Where the rows of each side's signs start, in the position being scored.
    signs: [[u32; SIGN_PLACES]; 2],
    /// The mover's sums and the other's, with those rows.
    totals: Vec<Block>,
    snapshots: Snapshots<G>,
}

impl<'a, G: Evaluate> Evaluator<'a, G> {
    /// The embedded network serves unless one for this game is given.
    pub fn new(network: Option<&'a Network>) -> Self {
        let network =
            network.filter(|network| network.suits::<G>()).unwrap_or_else(|| G::embedded());
        let frame =
            Frame { delta: Delta::default(), views: [STALE; 2], linear: Default::default() };
        let sums = vec![Block::ZERO; 2 * (MAX_PLY + 1) * network.blocks];
        let totals = sums[..2 * network.blocks].to_vec();
        Self {
            network,
            frames: [frame; MAX_PLY + 1],
            sums,
            signs: [[0; SIGN_PLACES]; 2],
            totals,
            snapshots: Snapshots::new(),
        }
    }

    /// Notes the move played at `ply`.
    #[inline(always)]
    pub fn follow(&mut self, ply: usize, delta: Delta) {
        let frame = &mut self.frames[ply + 1];
        (frame.delta, frame.views) = (delta, [STALE; 2]);
    }

    #[inline(always)]
    pub fn follow_null(&mut self, ply: usize) {
        self.follow(ply, Delta::default());
    }

    /// The score of `position`, which is the one at `ply`.
    #[inline(always)]
    pub fn score<I: Isa>(&mut self, isa: I, position: &G, ply: usize) -> Score {
        isa.enter(
            #[inline(always)]
            move || {
                // The signs come first, so that their rows can load during the other work.
                let counts = self.note_signs(isa, position);
                // At the embedded networks' width, the loops are unrolled.
                match self.network.blocks {
                    2 => self.score_at_width(isa, 2, position, ply, counts),
                    blocks => self.score_at_width(isa, blocks, position, ply, counts),
                }
            },
        )
    }

    /// Returns how many each colour sees.
    #[inline(always)]
    fn note_signs<I: Isa>(&mut self, isa: I, position: &G) -> [usize; 2] {
        let (network, mut counts) = (self.network, [0; 2]);
        let (weights, blocks) = (&network.weights[..], network.blocks);
        position.read_signs(
            isa,
            #[inline(always)]
            |colour, sign| {
                let start = G::GEOMETRY.row_of_sign(sign.index()) * blocks;
                memory::prefetch_at(weights, start);
                memory::prefetch_at(weights, start + 1);
                self.signs[colour][counts[colour] % SIGN_PLACES] = start as u32;
                counts[colour] += 1;
            },
        );
        counts
    }

    #[inline(always)]
    fn score_at_width<I: Isa>(
        &mut self,
        isa: I,
        blocks: usize,
        position: &G,
        ply: usize,
        counts: [usize; 2],
    ) -> Score {
        self.catch_up(blocks, position, ply, Colour::Sente);
        self.catch_up(blocks, position, ply, Colour::Gote);

        let (us, them) = (position.side(), !position.side());
        let sums = |colour: Colour| &self.sums[(2 * ply + colour.index()) * blocks..][..blocks];
        let mut linear = [self.frames[ply].linear[us], self.frames[ply].linear[them]];
        let (ours, theirs) = self.totals[..2 * blocks].split_at_mut(blocks);
        let signs = |colour: Colour| &self.signs[colour][..counts[colour]];
        add_rows(&self.network.weights, signs(us), sums(us), ours, &mut linear[0]);
        add_rows(&self.network.weights, signs(them), sums(them), theirs, &mut linear[1]);
        let phases = [position.phase(us), position.phase(them)];
        self.network.output(isa, blocks, [ours, theirs], linear, phases)
    }

    #[inline(always)]
    fn catch_up(&mut self, blocks: usize, position: &G, ply: usize, colour: Colour) {
        let view = G::GEOMETRY.view(colour, position.king_place(colour));
        let mut known = ply;
        while usize::from(self.frames[known].views[colour]) != view {
            if known == 0 || ply - known == LONGEST_CATCH_UP {
                return self.refresh(blocks, position, ply, view);
            }
            known -= 1;
        }
        for next in known + 1..ply + 1 {
            self.step(blocks, view, [next - 1, next]);
        }
    }

    /// Works out the sums at one ply from those at the ply before or after it.
    #[inline(always)]
    fn step(&mut self, blocks: usize, view: usize, [from, to]: [usize; 2]) {
        let (side, network) = (view % 2, self.network);
        let Delta { removed, added } = self.frames[from.max(to)].delta;
        let mut linear = self.frames[from].linear[side];
        for block in (0..blocks).step_by(2) {
            let mut change = [Block::ZERO; 2];
            // Only an argument may carry an attribute.
            let mut enter = std::convert::identity(
                #[inline(always)]
                |token, arrives: bool| {
                    for row in G::GEOMETRY.rows_of(&network.sights, view, G::figure(token)) {
                        let start = row * blocks + block;
                        shift_two(&mut change, &network.weights, start, arrives == (from < to));
                    }
                },
            );
            enter(added[0], true);
            enter(removed[0], false);
            if removed[1] != Token::NONE || removed[2] != Token::NONE {
                enter(removed[1], false);
                if added[1] != Token::NONE {
                    enter(added[1], true);
                }
                if removed[2] != Token::NONE {
                    enter(removed[2], false);
                }
            }
            if block == 0 {
                shift_linear(&mut linear, &change[0]);
            }
            for (block, mut sum) in (block..blocks).zip(change) {
                sum.add(&self.sums[(2 * from + side) * blocks + block]);
                self.sums[(2 * to + side) * blocks + block] = sum;
            }
        }
        (self.frames[to].views[side], self.frames[to].linear[side]) = (view as u16, linear);
    }

    #[inline(always)]
    fn refresh(&mut self, blocks: usize, position: &G, ply: usize, view: usize) {
        let side = view % 2;
        let (sums, linear) = self.snapshots.bring_up_to_date(self.network, blocks, position, view);
        self.sums[(2 * ply + side) * blocks..][..blocks].copy_from_slice(sums);
        (self.frames[ply].views[side], self.frames[ply].linear[side]) = (view as u16, linear);
        // A parent that was never scored would have each of its children start afresh.
        if ply > 0 && self.frames[ply - 1].views[side] == STALE {
            self.step(blocks, view, [ply, ply - 1]);
        }
    }
}

/// `rows` are where some rows of `weights` start. Their linear lanes add up to less than 16 bits.
#[inline(always)]
fn add_rows(
    weights: &[Block],
    rows: &[u32],
    sums: &[Block],
    totals: &mut [Block],
    linear: &mut Linear,
) {
    for (pair, totals) in totals.chunks_mut(2).enumerate() {
        let mut added = [Block::ZERO; 2];
        for &row in rows {
            shift_two(&mut added, weights, row as usize + 2 * pair, true);
        }
        if pair == 0 {
            shift_linear(linear, &added[0]);
        }
        for (block, total) in totals.iter_mut().enumerate() {
            added[block].add(&sums[2 * pair + block]);
            *total = added[block];
        }
    }
}

/// Adds two blocks, which fill the registers, or takes them away. The extra rows come last, so even
/// the last block of a row has one after it.
#[inline(always)]
fn shift_two(totals: &mut [Block; 2], weights: &[Block], start: usize, adds: bool) {
    for (total, block) in totals.iter_mut().zip(&weights[start..start + 2]) {
        if adds { total.add(block) } else { total.subtract(block) }
    }
}

#[inline(always)]
fn shift_linear(linear: &mut Linear, added: &Block) {
    for (lane, total) in linear.iter_mut().enumerate() {
        *total += i32::from(added.0[lane]);
    }
}
