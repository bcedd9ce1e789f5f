//! The pieces, and what they are worth.

use crate::base::table::table;
use std::fmt;

use crate::base::{Colour, Score};
use crate::game::{PieceKind, PieceNames};

/// A piece without its colour. Promotion adds 8 to its number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Pawn,
    Lance,
    Knight,
    Silver,
    Bishop,
    Rook,
    Gold,
    King,
    Tokin,
    PromotedLance,
    PromotedKnight,
    PromotedSilver,
    Horse,
    Dragon,
}

use Kind::*;

impl Kind {
    pub const COUNT: usize = 14;
    pub const ALL: [Self; Self::COUNT] = table!(index in Self::COUNT => Self::new(index));
    /// The kinds that a hand can hold.
    pub const IN_HAND: [Self; 7] = [Pawn, Lance, Knight, Silver, Bishop, Rook, Gold];
    pub const NAMES: [PieceNames; Self::COUNT] = [
        PieceNames::new("P", "pawn", "歩", "歩"),
        PieceNames::new("L", "lance", "香", "香"),
        PieceNames::new("N", "knight", "桂", "桂"),
        PieceNames::new("S", "silver", "銀", "銀"),
        PieceNames::new("B", "bishop", "角", "角"),
        PieceNames::new("R", "rook", "飛", "飛"),
        PieceNames::new("G", "gold", "金", "金"),
        PieceNames::new("K", "king", "玉", "玉"),
        PieceNames::new("+P", "tokin", "と", "と"),
        PieceNames::new("+L", "promoted lance", "成香", "杏"),
        PieceNames::new("+N", "promoted knight", "成桂", "圭"),
        PieceNames::new("+S", "promoted silver", "成銀", "全"),
        PieceNames::new("+B", "horse", "馬", "馬"),
        PieceNames::new("+R", "dragon", "龍", "龍"),
    ];

    /// `index` is below [`COUNT`](Self::COUNT).
    #[inline(always)]
    pub const fn new(index: usize) -> Self {
        match index {
            0 => Pawn,
            1 => Lance,
            2 => Knight,
            3 => Silver,
            4 => Bishop,
            5 => Rook,
            6 => Gold,
            7 => King,
            8 => Tokin,
            9 => PromotedLance,
            10 => PromotedKnight,
            11 => PromotedSilver,
            12 => Horse,
            _ => Dragon,
        }
    }

    #[inline(always)]
    pub const fn index(self) -> usize {
        self as usize
    }

    #[inline(always)]
    pub const fn can_promote(self) -> bool {
        self.index() < Gold.index()
    }

    /// The kind must be able to promote.
    #[inline(always)]
    pub const fn promoted(self) -> Self {
        Self::new(self.index() | 8)
    }

    #[inline(always)]
    pub const fn unpromoted(self) -> Self {
        Self::new(self.index() & 7)
    }

    /// How it moves.
    #[inline(always)]
    pub const fn gait(self) -> Gait {
        const GAITS: [Gait; Kind::COUNT] = {
            use Gait::*;
            [
                Pawn, Lance, Knight, Silver, Bishop, Rook, Gold, King, Gold, Gold, Gold, Gold,
                Horse, Dragon,
            ]
        };
        GAITS[self.index()]
    }

    /// How many of its unpromoted kind a set has.
    pub const fn in_set(self) -> usize {
        [18, 4, 4, 4, 2, 2, 4, 2][self.unpromoted().index()]
    }

    /// Its worth on the board or in a hand. A king counts for nothing.
    #[inline(always)]
    pub const fn value(self) -> Score {
        const VALUES: [Score; Kind::COUNT] =
            [100, 330, 400, 540, 880, 1040, 610, 0, 590, 580, 590, 600, 1130, 1390];
        VALUES[self.index()]
    }

    /// What taking it is worth: one side loses it, and the other gains it unpromoted.
    #[inline(always)]
    pub const fn capture_value(self) -> Score {
        const VALUES: [Score; Kind::COUNT] = table!(index in Kind::COUNT => {
            Kind::new(index).value() + Kind::new(index).unpromoted().value()
        });
        VALUES[self.index()]
    }

    pub const fn name(self) -> &'static str {
        Self::NAMES[self.index()].english
    }

    pub fn unpacked(self) -> PieceKind {
        Self::NAMES[self.index()].kind
    }

    pub fn packed(kind: PieceKind) -> Option<Self> {
        Self::ALL.into_iter().find(|own| own.unpacked() == kind)
    }

    /// The upper-case letter of its unpromoted kind.
    pub const fn letter(self) -> char {
        b"PLNSBRGK"[self.unpromoted().index()] as char
    }

    /// The unpromoted kind with this letter, in either case.
    pub fn from_letter(letter: char) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.letter() == letter.to_ascii_uppercase())
    }
}

/// A piece's way of moving. The four promoted minor pieces share the gold's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gait {
    Pawn,
    Lance,
    Knight,
    Silver,
    Bishop,
    Rook,
    Gold,
    King,
    Horse,
    Dragon,
}

impl Gait {
    pub const COUNT: usize = 10;
    pub const ALL: [Self; Self::COUNT] = {
        use Gait::*;
        [Pawn, Lance, Knight, Silver, Bishop, Rook, Gold, King, Horse, Dragon]
    };
}

/// A kind with its colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Piece {
    colour: Colour,
    kind: Kind,
}

impl Piece {
    #[inline(always)]
    pub const fn new(colour: Colour, kind: Kind) -> Self {
        Self { colour, kind }
    }

    #[inline(always)]
    pub const fn colour(self) -> Colour {
        self.colour
    }

    #[inline(always)]
    pub const fn kind(self) -> Kind {
        self.kind
    }

    /// Reads a letter with its `+`, if any.
    pub fn parse(text: &str) -> Option<Self> {
        let (promoted, rest) = text.strip_prefix('+').map_or((false, text), |rest| (true, rest));
        let letter: char = rest.parse().ok()?;
        let kind = Kind::from_letter(letter).filter(|kind| !promoted || kind.can_promote())?;
        let colour = if letter.is_ascii_uppercase() { Colour::Sente } else { Colour::Gote };
        Some(Self::new(colour, if promoted { kind.promoted() } else { kind }))
    }
}

impl fmt::Display for Piece {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (kind, letter) = (self.kind(), self.kind().letter());
        let sign = if kind == kind.unpromoted() { "" } else { "+" };
        write!(f, "{sign}{}", [letter, letter.to_ascii_lowercase()][self.colour()])
    }
}
