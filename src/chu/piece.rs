//! The pieces and how they move, a row for each.

use std::fmt;

use crate::base::{Colour, Score};

/// Groups of pieces whose moves are generated alike. Each piece is in exactly one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Pawn,
    /// Steps and jumps only.
    Stepper,
    /// The king and the prince.
    Royal,
    Slider,
    /// The falcon and the eagle, which slide, and move twice along a line.
    Hunter,
    Lion,
}

impl Class {
    pub const COUNT: usize = 6;
}

/// How a piece moves, as sets of [directions](super::square::Direction).
#[derive(Clone, Copy, Debug)]
pub struct Gait {
    /// To the next square, by whatever means.
    pub step: u8,
    pub slide: u8,
    /// To the second square, over anything.
    pub jump: u8,
    /// The first of two steps in one turn.
    pub double: u8,
}

/// Directions are the digits of a keypad as the owner sees it: 8 is forward.
const fn keypad(digits: &str) -> u8 {
    let (mut set, mut i) = (0, 0);
    while i < digits.len() {
        set |= [0, 32, 64, 128, 8, 0, 16, 1, 2, 4][(digits.as_bytes()[i] - b'0') as usize];
        i += 1;
    }
    set
}

const fn gait(step: &str, slide: &str, jump: &str, double: &str) -> Gait {
    let (slide, double) = (keypad(slide), keypad(double));
    Gait { step: keypad(step) | slide | double, slide, jump: keypad(jump) | double, double }
}

const ALL: &str = "78946123";
const STRAIGHT: &str = "8462";
const DIAGONAL: &str = "7913";

const GOLD: Gait = gait("789462", "", "", "");
const ELEPHANT: Gait = gait("7894613", "", "", "");
const KING: Gait = gait(ALL, "", "", "");
const SIDE_MOVER: Gait = gait("82", "46", "", "");
const VERTICAL_MOVER: Gait = gait("46", "82", "", "");
const BISHOP: Gait = gait("", DIAGONAL, "", "");
const ROOK: Gait = gait("", STRAIGHT, "", "");
const HORSE: Gait = gait(STRAIGHT, DIAGONAL, "", "");
const DRAGON: Gait = gait(DIAGONAL, STRAIGHT, "", "");
const QUEEN: Gait = gait("", ALL, "", "");
/// It may also turn between its steps, and so reaches the knight's squares.
const LION: Gait = gait("", "", "", ALL);

/// The name in SFEN, class, gait and value of each kind. The kinds that promote come first, and
/// their promoted forms last, in the same order.
#[rustfmt::skip]
const KINDS: [(&str, Class, Gait, Score); Piece::KINDS] = [
    ("P",  Class::Pawn,    gait("8", "", "", ""),             70),
    ("I",  Class::Stepper, gait("82", "", "", ""),            90),
    ("L",  Class::Slider,  gait("", "8", "", ""),            420),
    ("E",  Class::Stepper, ELEPHANT,                         450),
    ("C",  Class::Stepper, gait("7892", "", "", ""),         240),
    ("S",  Class::Stepper, gait("78913", "", "", ""),        290),
    ("G",  Class::Stepper, GOLD,                             420),
    ("F",  Class::Stepper, gait("789123", "", "", ""),       340),
    ("T",  Class::Stepper, gait("7946123", "", "", ""),      400),
    ("A",  Class::Slider,  gait("", "82", "", ""),           450),
    ("M",  Class::Slider,  SIDE_MOVER,                       580),
    ("V",  Class::Slider,  VERTICAL_MOVER,                   850),
    ("B",  Class::Slider,  BISHOP,                           800),
    ("R",  Class::Slider,  ROOK,                            1050),
    ("H",  Class::Slider,  HORSE,                           1280),
    ("D",  Class::Slider,  DRAGON,                          1450),
    ("X",  Class::Stepper, gait(STRAIGHT, "", DIAGONAL, ""), 620),
    ("O",  Class::Stepper, gait(DIAGONAL, "", STRAIGHT, ""), 700),
    ("Q",  Class::Slider,  QUEEN,                           2000),
    ("K",  Class::Royal,   KING,                            1000),
    ("N",  Class::Lion,    LION,                            2800),
    ("+P", Class::Stepper, GOLD,                             450),
    ("+I", Class::Stepper, ELEPHANT,                         470),
    ("+L", Class::Slider,  gait("", "7892", "", ""),        1200),
    ("+E", Class::Royal,   KING,                            1000),
    ("+C", Class::Slider,  SIDE_MOVER,                       560),
    ("+S", Class::Slider,  VERTICAL_MOVER,                   720),
    ("+G", Class::Slider,  ROOK,                            1000),
    ("+F", Class::Slider,  BISHOP,                           760),
    ("+T", Class::Slider,  gait("467913", "82", "", ""),    1200),
    ("+A", Class::Slider,  gait("", "8123", "", ""),        1100),
    ("+M", Class::Slider,  gait("", "467913", "", ""),      1750),
    ("+V", Class::Slider,  gait("", "827913", "", ""),      1800),
    ("+B", Class::Slider,  HORSE,                           1200),
    ("+R", Class::Slider,  DRAGON,                          1380),
    ("+H", Class::Hunter,  gait("", "7946123", "", "8"),    2200),
    ("+D", Class::Hunter,  gait("", "846123", "", "79"),    2350),
    ("+X", Class::Slider,  QUEEN,                           2000),
    ("+O", Class::Lion,    LION,                            2800),
];

const PROMOTING_KINDS: usize = 18;
const PROMOTION_OFFSET: usize = Piece::KINDS - PROMOTING_KINDS;
const PAWN: usize = 0;
const GO_BETWEEN: usize = 1;
const LANCE: usize = 2;
const ELEPHANT_KIND: usize = 3;
const LION_KIND: usize = 20;

/// `2 * (kind + 1) + colour`, or [`NONE`](Self::NONE) on an empty square.
#[derive(Clone, Copy, Debug, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub struct Piece(u8);

/// What the hot code asks of a piece, in one load.
#[derive(Clone, Copy)]
#[repr(align(8))]
struct Traits {
    gait: Gait,
    class: Class,
    gains_every_move: bool,
    value: i16,
}

static TRAITS: [Traits; 256] = {
    let none = gait("", "", "", "");
    let mut traits =
        [Traits { gait: none, class: Class::Pawn, gains_every_move: false, value: 0 }; 256];
    let mut kind = 0;
    while kind < Piece::KINDS {
        let (_, class, gait, value) = KINDS[kind];
        let gains_every_move = kind < PROMOTING_KINDS && {
            let promoted = KINDS[kind + PROMOTION_OFFSET].2;
            let lost = gait.step & !promoted.step | gait.slide & !promoted.slide;
            // A kirin may have reason to stay one: the lion rules bind its promoted form.
            lost == 0 && gait.jump == 0
        };
        let sente = Traits { gait, class, gains_every_move, value: value as i16 };
        let turned = Gait {
            step: gait.step.reverse_bits(),
            slide: gait.slide.reverse_bits(),
            jump: gait.jump.reverse_bits(),
            double: gait.double.reverse_bits(),
        };
        traits[Piece::new(kind, Colour::Sente).index()] = sente;
        traits[Piece::new(kind, Colour::Gote).index()] = Traits { gait: turned, ..sente };
        kind += 1;
    }
    traits
};

static ROLE_OF: [u8; 256] = {
    let (mut roles, mut index) = ([0; 256], 2);
    while index < Piece::COUNT {
        let piece = Piece::from_index(index);
        roles[index] = match (piece.class(), piece.value()) {
            _ if piece.is_small() => 0,
            (Class::Stepper, ..400) => 1,
            (Class::Stepper, ..600) => 2,
            (Class::Stepper, ..700) => 3,
            (Class::Stepper, _) => 4,
            (Class::Royal, _) => 12,
            (Class::Lion, _) => 11,
            (_, ..500) => 5,
            (_, ..600) => 6,
            (_, ..1000) => 7,
            (_, ..1100) => 8,
            (_, ..1500) => 9,
            _ => 10,
        };
        index += 1;
    }
    roles
};

impl Piece {
    pub const NONE: Self = Self(0);
    pub const KINDS: usize = 39;
    pub const ROLES: usize = 13;
    /// Every [`index`](Self::index) is below this.
    pub const COUNT: usize = 2 * (Self::KINDS + 1);

    #[inline(always)]
    pub const fn new(kind: usize, colour: Colour) -> Self {
        Self((2 * (kind + 1) + colour.index()) as u8)
    }

    #[inline(always)]
    pub const fn pawn(colour: Colour) -> Self {
        Self::new(PAWN, colour)
    }

    pub const fn from_index(index: usize) -> Self {
        Self(index as u8)
    }

    /// Reads SFEN's letter, which is upper case for sente.
    pub fn from_name(name: &str) -> Option<Self> {
        let kind = KINDS.iter().position(|row| row.0.eq_ignore_ascii_case(name))?;
        Some(Self::new(kind, if KINDS[kind].0 == name { Colour::Sente } else { Colour::Gote }))
    }

    #[inline(always)]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// Below [`KINDS`](Self::KINDS) for a real piece.
    #[inline(always)]
    pub const fn kind(self) -> usize {
        (self.index() / 2).wrapping_sub(1)
    }

    #[inline(always)]
    pub const fn colour(self) -> Colour {
        if self.0 & 1 == 0 { Colour::Sente } else { Colour::Gote }
    }

    /// The same kind in the other colour, whose moves are this one's reversed.
    #[inline(always)]
    pub const fn turned(self) -> Self {
        Self(self.0 ^ 1)
    }

    #[inline(always)]
    pub const fn is_some(self) -> bool {
        self.0 != 0
    }

    #[inline(always)]
    pub fn belongs_to(self, colour: Colour) -> bool {
        self.is_some() && self.colour() == colour
    }

    #[inline(always)]
    pub const fn gait(self) -> Gait {
        TRAITS[self.index()].gait
    }

    #[inline(always)]
    pub const fn class(self) -> Class {
        TRAITS[self.index()].class
    }

    /// Pieces of like class and value have one number, below [`ROLES`](Self::ROLES).
    #[inline(always)]
    pub const fn role(self) -> usize {
        ROLE_OF[self.index()] as usize
    }

    /// 0 for an empty square.
    #[inline(always)]
    pub const fn value(self) -> Score {
        TRAITS[self.index()].value as Score
    }

    #[inline(always)]
    pub const fn is_lion(self) -> bool {
        matches!(self.class(), Class::Lion)
    }

    /// A lion that is not a promoted kirin.
    pub const fn is_born_lion(self) -> bool {
        self.kind() == LION_KIND
    }

    #[inline(always)]
    pub const fn is_royal(self) -> bool {
        matches!(self.class(), Class::Royal)
    }

    #[inline(always)]
    pub const fn is_pawn(self) -> bool {
        self.kind() == PAWN
    }

    /// Promotes to a second royal.
    #[inline(always)]
    pub const fn is_elephant(self) -> bool {
        self.kind() == ELEPHANT_KIND
    }

    /// A pawn or go-between: too cheap to pay for a protected lion.
    #[inline(always)]
    pub const fn is_small(self) -> bool {
        matches!(self.kind(), PAWN | GO_BETWEEN)
    }

    /// A pawn or lance: it never comes back, and is stuck on the last rank.
    #[inline(always)]
    pub const fn is_one_way(self) -> bool {
        matches!(self.kind(), PAWN | LANCE)
    }

    #[inline(always)]
    pub const fn can_promote(self) -> bool {
        self.kind() < PROMOTING_KINDS
    }

    /// Whether promoting keeps all the piece's moves, so that declining is pointless.
    #[inline(always)]
    pub const fn gains_every_move(self) -> bool {
        TRAITS[self.index()].gains_every_move
    }

    #[inline(always)]
    pub const fn promoted_if(self, promote: bool) -> Self {
        Self(self.0 + 2 * PROMOTION_OFFSET as u8 * promote as u8)
    }
}

impl fmt::Display for Piece {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = KINDS.get(self.kind()).map_or(".", |row| row.0);
        match self.colour() {
            Colour::Sente => f.write_str(name),
            Colour::Gote => f.write_str(&name.to_ascii_lowercase()),
        }
    }
}
