//! Chu as a network sees it.

use once_cell::sync::Lazy;

use super::chu_signs;
use super::inputs::{Evaluate, Figure, Geometry, PHASES};
use super::network::Network;
use super::signs::{Sign, Topic};
use crate::base::{Colour, Isa, Score};
use crate::chu::{Chu, Class, Piece, Square};
use crate::game::{Game, Token};

impl Evaluate for Chu {
    const GEOMETRY: Geometry = Geometry {
        size: Self::SIZE,
        kinds: Piece::KINDS,
        hand: 0,
        radius: 5,
        signs: Topic::signs_in(Self::TOPICS),
    };
    const TOPICS: &[Topic] = &chu_signs::TOPICS;

    fn embedded() -> &'static Network {
        static NETWORK: Lazy<Network> = Lazy::new(|| {
            Network::from_bytes(include_bytes!("networks/chu.nnue")).expect("a test reads it")
        });
        &NETWORK
    }

    #[inline(always)]
    fn figure(token: Token) -> Figure {
        // Tokens count from 1 through the squares of each piece, and pieces count from 2.
        const SQUARES: usize = Chu::GEOMETRY.squares();
        let index = token.index() + 2 * SQUARES - 1;
        Figure { piece: (index / SQUARES) as u8, place: (index % SQUARES) as u8 }
    }

    #[inline(always)]
    fn king_place(&self, colour: Colour) -> Option<usize> {
        self.king(colour).map(Square::number)
    }

    /// How many pieces the enemy has.
    #[inline(always)]
    fn phase(&self, colour: Colour) -> i32 {
        (self.army(!colour).len() as i32 / 3).min(PHASES)
    }

    #[inline(always)]
    fn read_signs<I: Isa>(&self, isa: I, see: impl FnMut(Colour, Sign)) {
        chu_signs::read(isa, self, see);
    }

    fn material(kind: usize) -> Score {
        Piece::new(kind, Colour::Sente).value()
    }

    fn is_royal(kind: usize) -> bool {
        Piece::new(kind, Colour::Sente).is_royal()
    }

    fn is_strong(kind: usize) -> bool {
        Self::material(kind) > 1100
    }

    fn family(kind: usize) -> usize {
        let piece = Piece::new(kind, Colour::Sente);
        match piece.class() {
            _ if piece.is_small() => Class::Pawn as usize,
            Class::Slider if piece.value() > 1000 => Class::COUNT,
            class => class as usize,
        }
    }
}
