//! Scores a position without searching: material, placement and king safety.

mod chu;
mod shogi;

use std::marker::PhantomData;

use crate::base::score::{MAX_EVAL, MAX_PLY};
use crate::base::{Colour, Isa, Score};
use crate::game::{Delta, Tactics, Token};

/// What the side to move gains by having the move.
const TEMPO: Score = 15;

/// A game's terms of evaluation.
pub trait Terms: Tactics {
    /// The worth of each token to sente, by its index.
    const PLACEMENT: &'static [i16];

    /// How well the side's king is sheltered from what threatens it.
    fn king_safety(&self, colour: Colour) -> Score;
}

/// Follows the line being searched, ply by ply.
pub struct Evaluator<G> {
    placements: [Score; MAX_PLY + 1],
    game: PhantomData<G>,
}

impl<G: Terms> Evaluator<G> {
    pub fn new(root: &G) -> Self {
        Self { placements: [root.tokens().map(Self::worth).sum(); MAX_PLY + 1], game: PhantomData }
    }

    #[inline(always)]
    fn worth(token: Token) -> Score {
        Score::from(G::PLACEMENT[token.index()])
    }

    /// Notes the move played at `ply`.
    #[inline(always)]
    pub fn follow(&mut self, ply: usize, delta: Delta) {
        let ([left, taken, passed], [arrived, held]) = (delta.removed, delta.added);
        let gained = Self::worth(arrived) + Self::worth(held);
        let lost = Self::worth(left) + Self::worth(taken) + Self::worth(passed);
        self.placements[ply + 1] = self.placements[ply] + gained - lost;
    }

    #[inline(always)]
    pub fn follow_null(&mut self, ply: usize) {
        self.placements[ply + 1] = self.placements[ply];
    }

    /// The score of `position`, which is the one at `ply`.
    #[inline(always)]
    pub fn score<I: Isa>(&mut self, _: I, position: &G, ply: usize) -> Score {
        let safety = position.king_safety(Colour::Sente) - position.king_safety(Colour::Gote);
        let for_sente = self.placements[ply] + safety;
        ([for_sente, -for_sente][position.side()] + TEMPO).clamp(1 - MAX_EVAL, MAX_EVAL - 1)
    }
}
