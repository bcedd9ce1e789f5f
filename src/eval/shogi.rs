//! Shogi as a network sees it.

use once_cell::sync::Lazy;

use super::inputs::{Evaluate, Figure, Geometry, PHASES};
use super::network::Network;
use super::shogi_signs;
use super::signs::{Sign, Topic};
use crate::base::{Colour, Isa, Score};
use crate::game::{Game, Token};
use crate::shogi::token::{Place, decode};
use crate::shogi::{Gait, Kind, Shogi, Square};

static FIGURES: [Figure; Shogi::TOKENS] = {
    let (mut figures, mut index) = ([Figure { piece: 0, place: 0 }; Shogi::TOKENS], 1);
    while index < Shogi::TOKENS {
        let (colour, kind, place) = decode(Token::new(index)).unwrap();
        let place = match place {
            Place::Board(square) => square.row() * Shogi::SIZE + square.column(),
            Place::Hand(others) => Square::COUNT + others,
        };
        let piece = 2 * (kind.index() + 1) + colour.index();
        figures[index] = Figure { piece: piece as u8, place: place as u8 };
        index += 1;
    }
    figures
};

impl Evaluate for Shogi {
    const GEOMETRY: Geometry = Geometry {
        size: Self::SIZE,
        kinds: Kind::COUNT,
        hand: Kind::Pawn.in_set(),
        radius: 4,
        signs: Topic::signs_in(Self::TOPICS),
    };
    const TOPICS: &[Topic] = &shogi_signs::TOPICS;

    fn embedded() -> &'static Network {
        static NETWORK: Lazy<Network> = Lazy::new(|| {
            Network::from_bytes(include_bytes!("networks/shogi.nnue")).expect("a test reads it")
        });
        &NETWORK
    }

    #[inline(always)]
    fn figure(token: Token) -> Figure {
        FIGURES[token.index()]
    }

    #[inline(always)]
    fn king_place(&self, colour: Colour) -> Option<usize> {
        self.king(colour).map(|square| square.row() * Self::SIZE + square.column())
    }

    /// What the enemy can drop.
    #[inline(always)]
    fn phase(&self, colour: Colour) -> i32 {
        let hand = self.hand(!colour);
        let minor = hand.count(Kind::Lance) + hand.count(Kind::Knight);
        let generals = hand.count(Kind::Silver) + hand.count(Kind::Gold);
        let major = hand.count(Kind::Bishop) + hand.count(Kind::Rook);
        ((2 * minor + 3 * (generals + major)) as i32).min(PHASES)
    }

    #[inline(always)]
    fn read_signs<I: Isa>(&self, isa: I, see: impl FnMut(Colour, Sign)) {
        shogi_signs::read(isa, self, see);
    }

    fn material(kind: usize) -> Score {
        Kind::new(kind).value()
    }

    fn is_royal(kind: usize) -> bool {
        Kind::new(kind) == Kind::King
    }

    fn is_strong(kind: usize) -> bool {
        matches!(Kind::new(kind).gait(), Gait::Bishop | Gait::Rook | Gait::Horse | Gait::Dragon)
    }

    fn family(kind: usize) -> usize {
        match Kind::new(kind).gait() {
            Gait::Pawn => 0,
            Gait::Lance | Gait::Knight => 1,
            Gait::Silver | Gait::Gold => 2,
            Gait::Bishop | Gait::Rook | Gait::Horse | Gait::Dragon => 3,
            Gait::King => 4,
        }
    }
}
