//! The kinds of piece, a row for each: how it moves, its value, and the groups that it falls in.

use Class::{Lion, Pawn, Raptor, Royal, Slider, Stepper};
use ThreatGroup as Group;
use Tier::{Major, Minor, Top};

use crate::base::Score;
use crate::base::table::table;
use crate::game::PieceNames;

/// One kind of piece. The embedded network was trained with these values of `threat_group` and
/// `cheapness`, so a change to either needs a new network.
#[derive(Clone, Copy)]
pub struct KindRow {
    pub name: &'static str,
    /// As written in a move.
    pub kanji: &'static str,
    /// As drawn on a board. `成` marks a piece that the game also starts with.
    pub symbol: &'static str,
    /// As sente's is written in SFEN.
    pub letter: &'static str,
    pub class: Class,
    pub gait: Gait,
    /// For exchanges and move ordering.
    pub value: Score,
    pub threat_group: ThreatGroup,
    /// Its grade as an attacker in the attack map: from 1 for a royal or a strong piece, to 4 for a
    /// pawn or go-between.
    pub cheapness: u8,
    pub tier: Tier,
    /// Kinds with the same number share their continuation history: 0 pawns and go-betweens,
    /// 1 royals, 2 lions, 3 and 4 weak and strong steppers, and 5 to 7 sliders by strength.
    pub history_group: u8,
    /// Kinds with the same number share weights in training: 0 pawns and go-betweens, 1 steppers,
    /// 2 royals, 3 weak sliders, 4 the falcon and eagle, 5 lions, and 6 strong sliders.
    pub family: u8,
}

/// The kinds that promote come first, and their promoted forms last, in the same order.
#[rustfmt::skip]
pub const KINDS: [KindRow; 39] = [
    // The columns are the fields of `KindRow`, in order.
    row("pawn",              "歩兵",   "歩",   "P",  Pawn,    PAWN,              70, Group::Pawn,          4, Minor, 0, 0),
    row("go-between",        "仲人",   "仲",   "I",  Stepper, GO_BETWEEN,        90, Group::Pawn,          4, Minor, 0, 0),
    row("lance",             "香車",   "香",   "L",  Slider,  LANCE,            420, Group::Lance,         3, Minor, 5, 3),
    row("drunk elephant",    "醉象",   "象",   "E",  Stepper, ELEPHANT,         450, Group::StrongStepper, 3, Minor, 4, 1),
    row("copper general",    "銅将",   "銅",   "C",  Stepper, COPPER,           240, Group::WeakStepper,   3, Minor, 3, 1),
    row("silver general",    "銀将",   "銀",   "S",  Stepper, SILVER,           290, Group::WeakStepper,   3, Minor, 3, 1),
    row("gold general",      "金将",   "金",   "G",  Stepper, GOLD,             420, Group::StrongStepper, 3, Minor, 4, 1),
    row("ferocious leopard", "猛豹",   "豹",   "F",  Stepper, LEOPARD,          340, Group::WeakStepper,   3, Minor, 3, 1),
    row("blind tiger",       "盲虎",   "虎",   "T",  Stepper, TIGER,            400, Group::StrongStepper, 3, Minor, 4, 1),
    row("reverse chariot",   "反車",   "反",   "A",  Slider,  REVERSE_CHARIOT,  450, Group::Lance,         3, Minor, 5, 3),
    row("side mover",        "横行",   "横",   "M",  Slider,  SIDE_MOVER,       580, Group::SideMover,     3, Minor, 5, 3),
    row("vertical mover",    "竪行",   "竪",   "V",  Slider,  VERTICAL_MOVER,   850, Group::Bishop,        2, Minor, 5, 3),
    row("bishop",            "角行",   "角",   "B",  Slider,  BISHOP,           800, Group::Bishop,        2, Minor, 5, 3),
    row("rook",              "飛車",   "飛",   "R",  Slider,  ROOK,            1050, Group::Rook,          2, Minor, 6, 6),
    row("dragon horse",      "龍馬",   "馬",   "H",  Slider,  HORSE,           1280, Group::Dragon,        1, Major, 6, 6),
    row("dragon king",       "龍王",   "龍",   "D",  Slider,  DRAGON,          1450, Group::Dragon,        1, Major, 6, 6),
    row("phoenix",           "鳳凰",   "鳳",   "X",  Stepper, PHOENIX,          620, Group::Phoenix,       3, Minor, 4, 1),
    row("kirin",             "麒麟",   "麒",   "O",  Stepper, KIRIN,            700, Group::Kirin,         2, Minor, 4, 1),
    row("queen",             "奔王",   "奔",   "Q",  Slider,  QUEEN,           2000, Group::Queen,         1, Top,   7, 6),
    row("king",              "玉将",   "玉",   "K",  Royal,   KING,            1000, Group::Royal,         1, Minor, 1, 2),
    row("lion",              "獅子",   "獅",   "N",  Lion,    LION,            2800, Group::Lion,          1, Top,   2, 5),
    row("tokin",             "金将",   "成歩", "+P", Stepper, GOLD,             450, Group::StrongStepper, 3, Minor, 4, 1),
    row("drunk elephant",    "醉象",   "成象", "+I", Stepper, ELEPHANT,         470, Group::StrongStepper, 3, Minor, 4, 1),
    row("white horse",       "白駒",   "駒",   "+L", Slider,  WHITE_HORSE,     1200, Group::Dragon,        1, Major, 6, 6),
    row("prince",            "太子",   "太",   "+E", Royal,   KING,            1000, Group::Royal,         1, Minor, 1, 2),
    row("side mover",        "横行",   "成横", "+C", Slider,  SIDE_MOVER,       560, Group::SideMover,     3, Minor, 5, 3),
    row("vertical mover",    "竪行",   "成竪", "+S", Slider,  VERTICAL_MOVER,   720, Group::Bishop,        2, Minor, 5, 3),
    row("rook",              "金飛車", "成飛", "+G", Slider,  ROOK,            1000, Group::Rook,          2, Minor, 6, 3),
    row("bishop",            "小角",   "成角", "+F", Slider,  BISHOP,           760, Group::Bishop,        2, Minor, 5, 3),
    row("flying stag",       "飛鹿",   "鹿",   "+T", Slider,  FLYING_STAG,     1200, Group::Dragon,        1, Major, 6, 6),
    row("whale",             "鯨鯢",   "鯨",   "+A", Slider,  WHALE,           1100, Group::Dragon,        1, Minor, 6, 6),
    row("free boar",         "奔猪",   "猪",   "+M", Slider,  FREE_BOAR,       1750, Group::Queen,         1, Top,   7, 6),
    row("flying ox",         "飛牛",   "牛",   "+V", Slider,  FLYING_OX,       1800, Group::Queen,         1, Top,   7, 6),
    row("dragon horse",      "龍馬",   "成馬", "+B", Slider,  HORSE,           1200, Group::Dragon,        1, Major, 6, 6),
    row("dragon king",       "龍王",   "成龍", "+R", Slider,  DRAGON,          1380, Group::Dragon,        1, Major, 6, 6),
    row("horned falcon",     "角鷹",   "鷹",   "+H", Raptor,  FALCON,          2200, Group::Queen,         1, Top,   7, 4),
    row("soaring eagle",     "飛鷲",   "鷲",   "+D", Raptor,  EAGLE,           2350, Group::Queen,         1, Top,   7, 4),
    row("queen",             "奔王",   "成奔", "+X", Slider,  QUEEN,           2000, Group::Queen,         1, Top,   7, 6),
    row("lion",              "獅子",   "成獅", "+O", Lion,    LION,            2800, Group::Lion,          1, Top,   2, 5),
];

pub const NAMES: [PieceNames; KINDS.len()] = table!(kind in KINDS.len() => {
    let KindRow { letter, name, kanji, symbol, .. } = KINDS[kind];
    PieceNames::new(letter, name, kanji, symbol)
});

#[expect(clippy::too_many_arguments, reason = "one for each column")]
const fn row(
    name: &'static str,
    kanji: &'static str,
    symbol: &'static str,
    letter: &'static str,
    class: Class,
    gait: Gait,
    value: Score,
    threat_group: ThreatGroup,
    cheapness: u8,
    tier: Tier,
    history_group: u8,
    family: u8,
) -> KindRow {
    KindRow {
        name,
        kanji,
        symbol,
        letter,
        class,
        gait,
        value,
        threat_group,
        cheapness,
        tier,
        history_group,
        family,
    }
}

/// Kinds that the network's threat features and the move ordering do not tell apart. Most groups
/// are named after a typical member.
#[derive(Clone, Copy)]
pub enum ThreatGroup {
    Pawn,
    WeakStepper,
    StrongStepper,
    Phoenix,
    Kirin,
    Lance,
    SideMover,
    Bishop,
    Rook,
    Dragon,
    Queen,
    Lion,
    Royal,
}

/// How much a piece dominates the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tier {
    Minor,
    /// It counts in the correction history's key for the strong pieces.
    Major,
    /// As `Major`, and it must heed any attack, so move ordering notes the moves that threaten it.
    Top,
}

/// Groups of pieces whose moves are generated alike. Each piece is in exactly one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Pawn,
    /// Steps and jumps only.
    Stepper,
    /// The king and the prince.
    Royal,
    Slider,
    /// The horned falcon and the soaring eagle, which slide, and move twice along a line.
    Raptor,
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

pub const fn gait(step: &str, slide: &str, jump: &str, double: &str) -> Gait {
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
const PAWN: Gait = gait("8", "", "", "");
const GO_BETWEEN: Gait = gait("82", "", "", "");
const LANCE: Gait = gait("", "8", "", "");
const COPPER: Gait = gait("7892", "", "", "");
const SILVER: Gait = gait("78913", "", "", "");
const LEOPARD: Gait = gait("789123", "", "", "");
const TIGER: Gait = gait("7946123", "", "", "");
const REVERSE_CHARIOT: Gait = gait("", "82", "", "");
const PHOENIX: Gait = gait(STRAIGHT, "", DIAGONAL, "");
const KIRIN: Gait = gait(DIAGONAL, "", STRAIGHT, "");
const WHITE_HORSE: Gait = gait("", "7892", "", "");
const FLYING_STAG: Gait = gait("467913", "82", "", "");
const WHALE: Gait = gait("", "8123", "", "");
const FREE_BOAR: Gait = gait("", "467913", "", "");
const FLYING_OX: Gait = gait("", "827913", "", "");
const FALCON: Gait = gait("", "7946123", "", "8");
const EAGLE: Gait = gait("", "846123", "", "79");
/// A lion may also turn between its steps, and so reaches the knight's squares.
const LION: Gait = gait("", "", "", ALL);
