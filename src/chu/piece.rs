//! A piece: a kind from the [piece table](super::piece_table), and a colour.

use std::fmt;

use super::piece_table::{Class, Gait, KINDS, KindRow, ThreatGroup, gait};
use crate::base::{Colour, Score};

const PROMOTING_KINDS: usize = 18;
const PROMOTION_OFFSET: usize = Piece::KINDS - PROMOTING_KINDS;
const PAWN_KIND: usize = 0;
const GO_BETWEEN_KIND: usize = 1;
const LANCE_KIND: usize = 2;
const ELEPHANT_KIND: usize = 3;
const LION_KIND: usize = 20;

/// `2 * (kind + 1) + colour`, or [`NONE`](Self::NONE) on an empty square.
#[derive(Clone, Copy, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub struct Piece(u8);

/// The columns of the piece table that hot code reads, in one load. The gait is turned to the
/// piece's colour.
#[derive(Clone, Copy)]
#[repr(align(8))]
struct HotColumns {
    gait: Gait,
    class: Class,
    gains_every_move: bool,
    value: i16,
}

static HOT_COLUMNS: [HotColumns; 256] = {
    let none = gait("", "", "", "");
    let mut columns =
        [HotColumns { gait: none, class: Class::Pawn, gains_every_move: false, value: 0 }; 256];
    let mut kind = 0;
    while kind < Piece::KINDS {
        let KindRow { class, gait, value, .. } = KINDS[kind];
        let gains_every_move = kind < PROMOTING_KINDS && {
            let promoted = KINDS[kind + PROMOTION_OFFSET].gait;
            let lost = gait.step & !promoted.step | gait.slide & !promoted.slide;
            // A kirin may have reason to stay one: the lion rules bind its promoted form.
            lost == 0 && gait.jump == 0
        };
        let sente = HotColumns { gait, class, gains_every_move, value: value as i16 };
        let reversed = Gait {
            step: gait.step.reverse_bits(),
            slide: gait.slide.reverse_bits(),
            jump: gait.jump.reverse_bits(),
            double: gait.double.reverse_bits(),
        };
        columns[Piece::new(kind, Colour::Sente).index()] = sente;
        columns[Piece::new(kind, Colour::Gote).index()] = HotColumns { gait: reversed, ..sente };
        kind += 1;
    }
    columns
};

/// The threat group and the history group, by a piece's index.
static GROUPS: [[u8; 256]; 2] = {
    let (mut groups, mut index) = ([[0; 256]; 2], 2);
    while index < Piece::COUNT {
        let row = Piece::from_index(index).row();
        (groups[0][index], groups[1][index]) = (row.threat_group as u8, row.history_group);
        index += 1;
    }
    groups
};

impl Piece {
    pub const NONE: Self = Self(0);
    pub const KINDS: usize = KINDS.len();
    pub const THREAT_GROUPS: usize = ThreatGroup::Royal as usize + 1;
    pub const HISTORY_GROUPS: usize = 8;
    /// Every [`index`](Self::index) is below this.
    pub const COUNT: usize = 2 * (Self::KINDS + 1);

    #[inline(always)]
    pub const fn new(kind: usize, colour: Colour) -> Self {
        Self((2 * (kind + 1) + colour.index()) as u8)
    }

    #[inline(always)]
    pub const fn pawn(colour: Colour) -> Self {
        Self::new(PAWN_KIND, colour)
    }

    pub const fn from_index(index: usize) -> Self {
        Self(index as u8)
    }

    /// Reads SFEN's letter, which is upper case for sente.
    pub fn from_name(name: &str) -> Option<Self> {
        let kind = KINDS.iter().position(|row| row.letter.eq_ignore_ascii_case(name))?;
        Some(Self::new(kind, if KINDS[kind].letter == name { Colour::Sente } else { Colour::Gote }))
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
    pub const fn reversed(self) -> Self {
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
        HOT_COLUMNS[self.index()].gait
    }

    #[inline(always)]
    pub const fn class(self) -> Class {
        HOT_COLUMNS[self.index()].class
    }

    /// Its row of the piece table, for code that is not hot. It must not be [`NONE`](Self::NONE).
    pub const fn row(self) -> &'static KindRow {
        &KINDS[self.kind()]
    }

    /// The number of its [`ThreatGroup`], below [`THREAT_GROUPS`](Self::THREAT_GROUPS).
    #[inline(always)]
    pub const fn threat_group(self) -> usize {
        GROUPS[0][self.index()] as usize
    }

    /// Below [`HISTORY_GROUPS`](Self::HISTORY_GROUPS).
    #[inline(always)]
    pub const fn history_group(self) -> usize {
        GROUPS[1][self.index()] as usize
    }

    /// 0 for an empty square.
    #[inline(always)]
    pub const fn value(self) -> Score {
        HOT_COLUMNS[self.index()].value as Score
    }

    #[inline(always)]
    pub const fn is_lion(self) -> bool {
        matches!(self.class(), Class::Lion)
    }

    /// A lion that is not a promoted kirin.
    pub const fn is_unpromoted_lion(self) -> bool {
        self.kind() == LION_KIND
    }

    #[inline(always)]
    pub const fn is_royal(self) -> bool {
        matches!(self.class(), Class::Royal)
    }

    #[inline(always)]
    pub const fn is_pawn(self) -> bool {
        self.kind() == PAWN_KIND
    }

    /// Promotes to a second royal.
    #[inline(always)]
    pub const fn is_elephant(self) -> bool {
        self.kind() == ELEPHANT_KIND
    }

    /// Taking one on the way does not entitle a lion to take a protected lion.
    #[inline(always)]
    pub const fn is_pawn_or_go_between(self) -> bool {
        matches!(self.kind(), PAWN_KIND | GO_BETWEEN_KIND)
    }

    /// These never move back, and are stuck on the last rank.
    #[inline(always)]
    pub const fn is_pawn_or_lance(self) -> bool {
        matches!(self.kind(), PAWN_KIND | LANCE_KIND)
    }

    #[inline(always)]
    pub const fn can_promote(self) -> bool {
        self.kind() < PROMOTING_KINDS
    }

    /// Whether promoting keeps all the piece's moves, so that declining is pointless.
    #[inline(always)]
    pub const fn gains_every_move(self) -> bool {
        HOT_COLUMNS[self.index()].gains_every_move
    }

    #[inline(always)]
    pub const fn promoted_if(self, promote: bool) -> Self {
        Self(self.0 + 2 * PROMOTION_OFFSET as u8 * promote as u8)
    }
}

impl fmt::Display for Piece {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = KINDS.get(self.kind()).map_or(".", |row| row.letter);
        match self.colour() {
            Colour::Sente => f.write_str(name),
            Colour::Gote => f.write_str(&name.to_ascii_lowercase()),
        }
    }
}

impl fmt::Debug for Piece {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self} ({})", KINDS.get(self.kind()).map_or("none", |row| row.name))
    }
}
