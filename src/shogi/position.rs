//! The position, and how a move changes it.

use super::piece_square::{PIECE_SQUARES, Place, piece_square};
use super::{Bitboard, Gait, Hand, Impasse, Kind, Move, Origin, Pair, Piece, Square, attacks};
use crate::base::table::table;
use crate::base::{Colour, Isa, zobrist_key};
use crate::game::{DirtyPieces, PieceSquare};

/// A shogi position. The side that is not to move is never in check.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(64))]
pub struct Shogi {
    by_colour: [Bitboard; 2],
    by_gait: [Bitboard; Gait::COUNT],
    pinned: Bitboard,
    /// The kind on each square, or [`VACANT`].
    kinds: [Kind; Square::COUNT],
    hands: [Hand; 2],
    /// The index of each king's square, or [`NO_KING`].
    kings: [u8; 2],
    /// The index of the checker's square, [`NO_CHECK`] or [`DOUBLE_CHECK`].
    check: u8,
    pub(super) board_key: u64,
    pub(super) side: Colour,
    pub(super) ply: u32,
    pub(super) follows_null: bool,
    pub(super) impasse: Impasse,
    /// The points of the pieces that gote gave up as a handicap.
    pub(super) handicap: u8,
}

const _: () = assert!(size_of::<Shogi>() == 320);

/// No move ends on a king, so on a destination this kind can stand for none.
const VACANT: Kind = Kind::King;
const NO_KING: u8 = u8::MAX;
const NO_CHECK: u8 = u8::MAX;
const DOUBLE_CHECK: u8 = u8::MAX - 1;

/// What attacks the king of the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Check {
    None,
    By(Square),
    Double,
}

const GOTE_KEY: u64 = zobrist_key(0);
static KEYS: [u64; PIECE_SQUARES] =
    table!(piece_square in PIECE_SQUARES => zobrist_key(piece_square as u64));

#[inline(always)]
fn hands_key([sente, gote]: [Hand; 2]) -> u64 {
    zobrist_key(!(u64::from(gote.bits()) << 32 | u64::from(sente.bits())))
}

impl Shogi {
    /// Trusts the caller that the position is possible.
    pub(super) fn assemble(board: &[Option<Piece>], hands: [Hand; 2], side: Colour) -> Self {
        let mut position = Self {
            by_colour: [Bitboard::EMPTY; 2],
            by_gait: [Bitboard::EMPTY; Gait::COUNT],
            pinned: Bitboard::EMPTY,
            kinds: [VACANT; Square::COUNT],
            hands,
            kings: [NO_KING; 2],
            check: NO_CHECK,
            board_key: [0, GOTE_KEY][side],
            side,
            ply: 0,
            follows_null: false,
            impasse: Impasse::default(),
            handicap: 0,
        };
        for (square, piece) in Square::all().zip(board) {
            if let Some(piece) = piece {
                position.put(piece.colour(), piece.kind(), square);
            }
        }
        position.find_pins_and_slider_checks(side);
        if let Some(king) = position.king(side) {
            for stepper in position.step_attackers(!side, king) {
                position.add_checker(stepper);
            }
        }
        position
    }

    #[inline(always)]
    pub fn piece_on(&self, square: Square) -> Option<Piece> {
        let colour =
            if self.pieces(Colour::Gote).contains(square) { Colour::Gote } else { Colour::Sente };
        self.occupied().contains(square).then_some(Piece::new(colour, self.kinds[square]))
    }

    /// The square must be occupied.
    #[inline(always)]
    pub fn kind_on(&self, square: Square) -> Kind {
        self.kinds[square]
    }

    /// Every square, in reading order.
    pub fn board(&self) -> [Option<Piece>; Square::COUNT] {
        std::array::from_fn(|index| self.piece_on(Square::new(index)))
    }

    #[inline(always)]
    pub fn hand(&self, colour: Colour) -> Hand {
        self.hands[colour]
    }

    /// `None` for a side with no king, as in a mating problem.
    #[inline(always)]
    pub fn king(&self, colour: Colour) -> Option<Square> {
        Square::try_new(self.kings[colour].into())
    }

    #[inline(always)]
    pub fn occupied(&self) -> Bitboard {
        self.by_colour[0] | self.by_colour[1]
    }

    #[inline(always)]
    pub fn pieces(&self, colour: Colour) -> Bitboard {
        self.by_colour[colour]
    }

    #[inline(always)]
    pub fn armies<I: Isa>(&self, isa: I) -> Pair<I> {
        Pair::new(isa, self.by_colour)
    }

    /// The pieces of both sides that move this way.
    #[inline(always)]
    pub fn with_gait(&self, gait: Gait) -> Bitboard {
        self.by_gait[gait as usize]
    }

    /// The pieces of the side to move that alone shield its king from a slider.
    #[inline(always)]
    pub fn pinned(&self) -> Bitboard {
        self.pinned
    }

    #[inline(always)]
    pub fn check(&self) -> Check {
        match self.check {
            NO_CHECK => Check::None,
            index => Square::try_new(index.into()).map_or(Check::Double, Check::By),
        }
    }

    #[inline(always)]
    pub fn is_in_check(&self) -> bool {
        self.check != NO_CHECK
    }

    /// The kind that makes a move, before any promotion. It has no branch, so that the compiler
    /// shares it among a move's many readers.
    #[inline(always)]
    pub fn mover(&self, mv: Move) -> Kind {
        static DROPPED: [Kind; 128] =
            table!(index in 128 => Kind::new(index.saturating_sub(Square::COUNT) % 8));
        let origin = mv.origin_index();
        let standing = self.kinds[origin.min(Square::COUNT - 1)];
        std::hint::select_unpredictable(mv.is_drop(), DROPPED[origin], standing)
    }

    /// The kind that a legal move takes.
    #[inline(always)]
    pub fn victim(&self, mv: Move) -> Option<Kind> {
        Some(self.kinds[mv.to()]).filter(|&kind| kind != VACANT)
    }

    /// The kind that a move leaves on its destination.
    #[inline(always)]
    pub fn arrival(&self, mv: Move) -> Kind {
        static ARRIVALS: [[Kind; 2]; Kind::COUNT] =
            table!(index in Kind::COUNT => [Kind::new(index), Kind::new(index).promoted()]);
        ARRIVALS[self.mover(mv).index()][usize::from(mv.promotes())]
    }

    /// The squares on which the two boards differ.
    #[inline(always)]
    pub(super) fn squares_unlike(&self, other: &Self) -> Bitboard {
        let mut unlike = self.by_colour[0] ^ other.by_colour[0];
        for (&ours, &others) in self.by_gait.iter().zip(&other.by_gait) {
            unlike |= ours ^ others;
        }
        // Several kinds move as a gold.
        for square in self.with_gait(Gait::Gold) {
            if self.kinds[square] != other.kinds[square] {
                unlike |= Bitboard::of(square);
            }
        }
        unlike
    }

    /// Hashing the hands on demand is cheaper than keeping a second key up to date.
    #[inline(always)]
    pub(super) fn full_key(&self) -> u64 {
        self.board_key ^ hands_key(self.hands)
    }

    /// The key that a legal move leads to.
    #[inline(always)]
    pub(super) fn full_key_after(&self, mv: Move) -> u64 {
        let mut hands = self.hands;
        match (mv.origin(), self.victim(mv)) {
            (Origin::Hand(kind), _) => hands[self.side].remove(kind),
            (_, Some(victim)) => hands[self.side].add(victim.unpromoted()),
            _ => {}
        }
        self.board_key_after(mv) ^ hands_key(hands)
    }

    /// The board key that a legal move leads to.
    #[inline(always)]
    pub(super) fn board_key_after(&self, mv: Move) -> u64 {
        let key =
            |colour, kind, square| KEYS[piece_square(colour, kind, Place::Board(square)).index()];
        let (us, to) = (self.side, mv.to());
        let mut change = GOTE_KEY ^ key(us, self.arrival(mv), to);
        if let Origin::Board(from) = mv.origin() {
            change ^= key(us, self.kind_on(from), from);
            change ^= self.victim(mv).map_or(0, |victim| key(!us, victim, to));
        }
        self.board_key ^ change
    }

    /// Plays a legal move.
    #[inline(always)]
    pub(super) fn play(&mut self, mv: Move) -> DirtyPieces {
        let (us, to) = (self.side, mv.to());
        let mut dirty = DirtyPieces::default();
        let kind = match mv.origin() {
            Origin::Hand(kind) => {
                self.hands[us].remove(kind);
                dirty.removed[0] = piece_square(us, kind, Place::Hand(self.hands[us].count(kind)));
                kind
            }
            Origin::Board(from) => {
                let kind = std::mem::replace(&mut self.kinds[from], VACANT);
                dirty.removed[0] = self.toggle(us, kind, from);
                if let Some(victim) = self.victim(mv) {
                    dirty.removed[1] = self.toggle(!us, victim, to);
                    let prize = victim.unpromoted();
                    dirty.added[1] =
                        piece_square(us, prize, Place::Hand(self.hands[us].count(prize)));
                    self.hands[us].add(prize);
                }
                if mv.promotes() { kind.promoted() } else { kind }
            }
        };
        dirty.added[0] = self.put(us, kind, to);
        // Only the piece that moved can give check by a step.
        let steps = attacks::steps(us, kind.gait(), to);
        let checks = self.king(!us).is_some_and(|king| steps.contains(king));
        self.check = if checks { to.index() as u8 } else { NO_CHECK };
        self.follows_null = false;
        self.end_turn(us);
        dirty
    }

    /// Hands the turn over. The side to move is not in check.
    #[inline(always)]
    pub(super) fn pass(&mut self) {
        self.follows_null = true;
        self.end_turn(self.side);
    }

    /// Moves a piece from the other hand, which has one, to that of the side to move.
    #[inline(always)]
    pub(super) fn give_to_mover(&mut self, kind: Kind) {
        self.hands[!self.side].remove(kind);
        self.hands[self.side].add(kind);
    }

    #[inline(always)]
    fn end_turn(&mut self, mover: Colour) {
        self.side = !mover;
        self.ply += 1;
        self.board_key ^= GOTE_KEY;
        self.find_pins_and_slider_checks(!mover);
    }

    #[inline(always)]
    fn put(&mut self, colour: Colour, kind: Kind, square: Square) -> PieceSquare {
        self.kinds[square] = kind;
        if kind == Kind::King {
            self.kings[colour] = square.index() as u8;
        }
        self.toggle(colour, kind, square)
    }

    #[inline(always)]
    fn toggle(&mut self, colour: Colour, kind: Kind, square: Square) -> PieceSquare {
        let piece_square = piece_square(colour, kind, Place::Board(square));
        self.by_colour[colour] ^= Bitboard::of(square);
        self.by_gait[kind.gait() as usize] ^= Bitboard::of(square);
        self.board_key ^= KEYS[piece_square.index()];
        piece_square
    }

    #[inline(always)]
    fn find_pins_and_slider_checks(&mut self, us: Colour) {
        self.pinned = Bitboard::EMPTY;
        let Some(king) = self.king(us) else { return };
        for slider in self.sliders_in_line(!us, king) {
            let shields = attacks::between(king, slider) & self.occupied();
            if shields.is_empty() {
                self.add_checker(slider);
            } else if !shields.has_several() {
                self.pinned |= shields & self.pieces(us);
            }
        }
    }

    #[inline(always)]
    fn add_checker(&mut self, square: Square) {
        self.check = if self.is_in_check() { DOUBLE_CHECK } else { square.index() as u8 };
    }
}
