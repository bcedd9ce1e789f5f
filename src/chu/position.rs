//! The position, and how a move changes it.

use super::bitboard::Bitboard;
use super::moves::Move;
use super::piece::Piece;
use super::piece_table::Class;
use super::rules::Rules;
use super::square::{SIZE, SQUARES, Square};
use super::star::RotatedBitboards;
use crate::base::{Colour, zobrist_key};
use crate::game::{DirtyPieces, PieceSquare};

/// A chu shogi position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C, align(64))]
pub struct Chu {
    pub(super) board: [Piece; SQUARES],
    pub(super) lines: [RotatedBitboards; 2],
    pub(super) colours: [Bitboard; 2],
    pub(super) classes: [Bitboard; Class::COUNT],
    /// Hashes the board and the side to move.
    pub(super) board_key: u64,
    pub(super) ply: u32,
    /// Plies since the set-up, a null move, or a move that cannot be undone.
    pub(super) reversible_plies: u32,
    pub(super) rules: Rules,
    pub(super) side: Colour,
    /// Where a non-lion has just taken a lion.
    pub(super) lion_taken: Square,
    /// Each side's piece that has just entered the zone unpromoted.
    pub(super) deferred: [Square; 2],
    /// Where the last move ended.
    pub(super) last_destination: Square,
    /// The side to move has lost its last royal. A side that is set up without one has not.
    pub(super) royals_lost: bool,
    /// Each side's royal if it has exactly one, which a search treats as a king.
    pub(super) kings: [Square; 2],
}

const _: () = assert!(size_of::<Chu>() == 11 * 64);

const SIDE_KEY: u64 = zobrist_key(0);

static PIECE_KEYS: [[u64; SQUARES]; Piece::COUNT] = {
    let mut keys = [[0; SQUARES]; Piece::COUNT];
    let mut i = 0;
    while i < Piece::COUNT * SQUARES {
        keys[i / SQUARES][i % SQUARES] = zobrist_key(i as u64);
        i += 1;
    }
    keys
};

#[inline(always)]
pub const fn piece_square(piece: Piece, square: Square) -> PieceSquare {
    PieceSquare::new(1 + (piece.index() - 2) * SIZE * SIZE + square.number())
}

impl Chu {
    /// Chu has no illegal set-ups: any material is playable.
    pub(super) fn new(
        pieces: impl Iterator<Item = (Square, Piece)>,
        side: Colour,
        rules: Rules,
    ) -> Self {
        let mut position = Self {
            board: [Piece::NONE; SQUARES],
            lines: Default::default(),
            colours: Default::default(),
            classes: Default::default(),
            board_key: if side == Colour::Gote { SIDE_KEY } else { 0 },
            ply: 0,
            reversible_plies: 0,
            rules: rules.in_force(),
            side,
            lion_taken: Square::NONE,
            deferred: [Square::NONE; 2],
            last_destination: Square::NONE,
            royals_lost: false,
            kings: [Square::NONE; 2],
        };
        for (square, piece) in pieces {
            position.put(piece, square);
        }
        position.find_kings();
        position
    }

    #[inline(always)]
    pub fn piece_on(&self, square: Square) -> Piece {
        self.board[square.index()]
    }

    #[inline(always)]
    pub(super) fn class(&self, class: Class) -> Bitboard {
        self.classes[class as usize]
    }

    #[inline(always)]
    pub fn pieces(&self, colour: Colour, class: Class) -> Bitboard {
        self.colours[colour] & self.class(class)
    }

    #[inline(always)]
    pub fn occupied_by(&self, colour: Colour) -> Bitboard {
        self.colours[colour]
    }

    /// The side's royal, if it has exactly one.
    #[inline(always)]
    pub fn king(&self, colour: Colour) -> Option<Square> {
        Some(self.kings[colour]).filter(|&square| square != Square::NONE)
    }

    /// The pieces that a move takes, on the way and where it lands. Either may be none.
    #[inline(always)]
    pub fn victims(&self, mv: Move) -> [Piece; 2] {
        match mv.via() {
            None => [Piece::NONE, self.piece_on(mv.to())],
            Some(via) if mv.to() == mv.from() => [self.piece_on(via), Piece::NONE],
            Some(via) => [self.piece_on(via), self.piece_on(mv.to())],
        }
    }

    /// Hashes the board, the side to move, the counter-strike ban and the deferred promotions.
    #[inline(always)]
    pub(super) fn full_key(&self) -> u64 {
        let [sente, gote] = self.deferred;
        let bans = self.lion_taken.index() | sente.index() << 8 | gote.index() << 16;
        self.board_key ^ (bans as u64).wrapping_mul(zobrist_key(1) | 1)
    }

    #[inline(always)]
    fn toggle(&mut self, piece: Piece, square: Square) -> PieceSquare {
        self.lines[piece.colour()].toggle(square);
        self.colours[piece.colour()].toggle(square);
        self.classes[piece.class() as usize].toggle(square);
        self.board_key ^= PIECE_KEYS[piece.index()][square.index()];
        piece_square(piece, square)
    }

    #[inline(always)]
    fn put(&mut self, piece: Piece, square: Square) -> PieceSquare {
        self.board[square.index()] = piece;
        self.toggle(piece, square)
    }

    #[inline(always)]
    fn remove(&mut self, piece: Piece, square: Square) -> PieceSquare {
        self.board[square.index()] = Piece::NONE;
        self.toggle(piece, square)
    }

    #[inline(always)]
    fn find_kings(&mut self) {
        for colour in Colour::BOTH {
            self.kings[colour] =
                self.pieces(colour, Class::Royal).single_square().unwrap_or(Square::NONE);
        }
    }

    /// Takes whatever stands on `square`.
    #[inline(always)]
    fn capture(&mut self, mover: Piece, square: Square) -> PieceSquare {
        let victim = self.piece_on(square);
        if !victim.is_some() {
            return PieceSquare::NONE;
        }
        let removed = self.remove(victim, square);
        self.reversible_plies = 0;
        if victim.is_lion() && !mover.is_lion() {
            self.lion_taken = square;
        }
        if self.deferred[victim.colour()] == square {
            self.deferred[victim.colour()] = Square::NONE;
        }
        if victim.is_royal() {
            self.royals_lost = self.pieces(victim.colour(), Class::Royal).is_empty();
            self.kings[victim.colour()] =
                self.pieces(victim.colour(), Class::Royal).single_square().unwrap_or(Square::NONE);
        }
        removed
    }

    #[inline(always)]
    pub(super) fn play(&mut self, mv: Move) -> DirtyPieces {
        let (us, from, to) = (self.side, mv.from(), mv.to());
        let mover = self.piece_on(from);
        let arrival = mover.promoted_if(mv.promotes());
        let reversible = !(mv.promotes() | mover.is_pawn_or_lance());
        self.reversible_plies = if reversible { self.reversible_plies + 1 } else { 0 };
        self.end_turn();

        let left = self.remove(mover, from);
        let taken_on_the_way = match mv.via() {
            Some(via) => self.capture(mover, via),
            None => PieceSquare::NONE,
        };
        let taken = self.capture(mover, to);
        let arrived = self.put(arrival, to);

        self.last_destination = to;
        let enters = to.is_in_zone(us) & !from.is_in_zone(us);
        if enters && arrival.can_promote() && self.rules.has_deferral() {
            self.deferred[us] = to;
        }
        if arrival.is_royal() {
            self.find_kings();
        }
        DirtyPieces {
            removed: [left, taken, taken_on_the_way],
            added: [arrived, PieceSquare::NONE],
        }
    }

    /// Passes the turn. The counter-strike ban and the mover's deferral last one move, so they end
    /// here.
    #[inline(always)]
    pub(super) fn end_turn(&mut self) {
        self.lion_taken = Square::NONE;
        self.deferred[self.side] = Square::NONE;
        self.side = !self.side;
        self.board_key ^= SIDE_KEY;
        self.ply += 1;
    }
}
