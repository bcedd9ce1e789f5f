//! The features by which quiet moves are ordered: where one leaves, where it lands, and what it
//! threatens.

use super::{AttackMap, Bitboard, Gait, Kind, Move, Origin, Pair, Shogi, Square, attacks};
use crate::base::table::table;
use crate::base::{Colour, Isa, Score};

/// See [`role`].
const ROLES: usize = Gait::COUNT + Kind::IN_HAND.len();
/// The cheapest attacker of a square (or none), whether there are several, and in the low two bits,
/// its guards.
const STATES: usize = 5 * 2 * 4;
/// Ranks ahead of a king or behind it, and files aside, each up to four.
const OFFSETS: usize = 9 * 5;

const LANDINGS: usize = 0;
const DEPARTURES: usize = LANDINGS + ROLES * STATES * 3;
const ATTACKS: usize = DEPARTURES + ROLES * STATES * 2 * 2;
const DEFENCES: usize = ATTACKS + ROLES * OFFSETS * 2;
pub const MOVE_FEATURES: usize = DEFENCES + ROLES * OFFSETS * 2;

/// A square's rank and its file from the middle, or last, a hand.
const PLACES: usize = 9 * 5 + 1;
#[cfg(any(test, feature = "tune"))]
pub const MOVE_PLACES: usize = 2 * ROLES * PLACES;

#[derive(Clone, Copy)]
pub struct OrderingContext {
    /// A byte for each square, and then 0 for each kind of drop.
    states: [u64; 11],
    /// For each gait, where it would threaten one enemy piece, and where it would fork two.
    threats: [[Bitboard; 2]; Gait::COUNT],
    /// For each gait, where it would give check.
    checks: [Bitboard; Gait::COUNT],
    /// Each square's offset from the mover's king, and from the other.
    offsets: [&'static [u8; Square::COUNT]; 2],
    /// Where the departure features start, which depends on whether a piece is in danger.
    departures: usize,
    /// Where the defence features start, which depends on whether the king is under pressure.
    defences: usize,
}

impl OrderingContext {
    /// `None` unless each side has a king.
    #[inline(always)]
    pub fn new<I: Isa>(isa: I, position: &Shogi) -> Option<Self> {
        let (us, them) = (position.side, !position.side);
        let kings = [position.king(us)?, position.king(them)?];
        let attack_map = AttackMap::new(isa, position);
        let by_minor =
            attack_map.by_pawn[them] | attack_map.by_lance[them] | attack_map.by_knight[them];
        let by_small = by_minor | attack_map.by_general[them];
        let mut states = [0; 11];
        let planes = [
            (attack_map.once[them], 8),
            (by_small, 8),
            (by_minor, 8),
            (attack_map.by_pawn[them], 8),
            (attack_map.twice[them], 4),
            (attack_map.once[us], 1),
            (attack_map.twice[us], 1),
        ];
        for (squares, worth) in planes {
            for (state, bits) in states.iter_mut().zip(squares.spread()) {
                *state += bits * worth;
            }
        }

        let majors = position.diagonal_sliders() | position.straight_sliders();
        let generals = position.with_gait(Gait::Silver) | position.with_gait(Gait::Gold);
        let officers = !position.with_gait(Gait::Pawn);
        let enemies = position.pieces(them) & officers;
        let prizes = enemies & (majors | position.with_gait(Gait::King) | !attack_map.once[them]);
        let minor_prizes = Pair::alike(isa, prizes | enemies & generals);
        let mut threats = [[Bitboard::EMPTY; 2]; Gait::COUNT];
        let mut add = |gait: Gait, squares: Bitboard| {
            let [once, twice] = threats[gait as usize];
            threats[gait as usize] = [once | squares, twice | once & squares];
        };
        add(Gait::Pawn, Pair::alike(isa, enemies).shifted(1, 0).mended()[them]);
        add(Gait::Knight, minor_prizes.shifted(2, -1).mended()[them]);
        add(Gait::Knight, minor_prizes.shifted(2, 1).mended()[them]);
        for prize in prizes {
            let diagonal = attacks::bishop(prize, position.occupied());
            let straight = attacks::rook(prize, position.occupied());
            add(Gait::Lance, straight & attacks::open_lance(them, prize));
            add(Gait::Silver, attacks::steps(them, Gait::Silver, prize));
            add(Gait::Gold, attacks::steps(them, Gait::Gold, prize));
            add(Gait::Bishop, diagonal);
            add(Gait::Rook, straight);
            add(Gait::Horse, diagonal | attacks::king(prize));
            add(Gait::Dragon, straight | attacks::king(prize));
        }

        let in_danger = majors & by_small
            | generals & by_minor
            | officers
                & (attack_map.by_pawn[them] | attack_map.once[them].without(attack_map.once[us]));
        let is_threatened = (in_danger & position.pieces(us)).any();
        let is_pressed = (attacks::king(kings[0]) & attack_map.once[them]).has_several();
        Some(Self {
            states,
            threats,
            checks: checking_squares(position, kings[1]),
            offsets: [&OFFSET[us][kings[0]], &OFFSET[us][kings[1]]],
            departures: DEPARTURES + usize::from(is_threatened) * ROLES * STATES * 2,
            defences: DEFENCES + usize::from(is_pressed) * ROLES * OFFSETS,
        })
    }

    #[inline(always)]
    pub fn checks(&self, position: &Shogi, mv: Move) -> bool {
        self.checks[position.arrival(mv).gait() as usize].bit(mv.to()) != 0
    }

    /// Whether neither square of the move is attacked. The origin counts because a slider that
    /// attacks it may see through to the destination.
    #[inline(always)]
    pub fn is_out_of_reach(&self, mv: Move) -> bool {
        let states: &[u8; 88] = bytemuck::cast_ref(&self.states);
        states[mv.origin_index()] | states[mv.to().index()] < 8
    }

    #[inline(always)]
    pub fn evident_loss(&self, position: &Shogi, mv: Move) -> Score {
        /// The most that a recapture wins, by the cheapest attacker.
        const RECAPTURES: [Score; 8] = {
            let mut most = [Score::MAX; 8];
            most[2] = Kind::Gold.capture_value();
            most[3] = Kind::Knight.capture_value();
            most[4] = Kind::Pawn.capture_value();
            most
        };
        let states: &[u8; 88] = bytemuck::cast_ref(&self.states);
        let landing = usize::from(states[mv.to().index()]);
        // The mover is one of the guards, and a guard of the square that it leaves may slide on.
        let guards = landing % 4 + usize::from(states[mv.origin_index()]) % 4;
        let is_free = (guards == usize::from(!mv.is_drop())) & (landing >= 8);
        let regained = if is_free { 0 } else { RECAPTURES[landing / 8 % 8] };
        let (mover, arrival) = (position.mover(mv), position.arrival(mv));
        (arrival.capture_value() - arrival.value() + mover.value() - regained).max(0)
    }

    #[inline(always)]
    pub fn move_features(&self, position: &Shogi, mv: Move) -> [usize; 4] {
        let states: &[u8; 88] = bytemuck::cast_ref(&self.states);
        let to = mv.to();
        let gait = position.arrival(mv).gait() as usize;
        let role = role(position, mv);
        let departure = match mv.origin() {
            Origin::Board(from) => {
                2 * usize::from(states[from.index()]) + usize::from(mv.promotes())
            }
            // A drop leaves no square, so the rank that it lands on takes that place.
            Origin::Hand(_) => to.seen_by(position.side).row(),
        };
        let landing = usize::from(states[to.index()]);
        let [once, twice] = &self.threats[gait];
        let offset = |king: usize| usize::from(self.offsets[king][to]);
        let is_supported = landing % 4 > usize::from(role < Gait::COUNT);
        [
            LANDINGS + (role * STATES + landing) * 3 + once.bit(to) + twice.bit(to),
            self.departures + role * STATES * 2 + departure,
            ATTACKS + (role * OFFSETS + offset(1)) * 2 + usize::from(is_supported),
            self.defences + role * OFFSETS + offset(0),
        ]
    }
}

/// The gait that the piece arrives with. Drops are numbered after the moves on the board.
#[inline(always)]
fn role(position: &Shogi, mv: Move) -> usize {
    position.arrival(mv).gait() as usize + Gait::COUNT * usize::from(mv.is_drop())
}

#[inline(always)]
pub fn move_places(position: &Shogi, mv: Move) -> [usize; 2] {
    /// By a move's [origin index](Move::origin_index), which for a square is its own.
    static PLACE: [[u8; 128]; 2] = table!(colour in 2 => table!(index in 128 => {
        let place = match Square::try_new(index) {
            Some(square) => {
                5 * square.seen_by(Colour::BOTH[colour]).row() + square.column().abs_diff(4)
            }
            None => PLACES - 1,
        };
        place as u8
    }));
    let role = role(position, mv);
    let place = |index: usize| 2 * PLACES * role + usize::from(PLACE[position.side][index]);
    [place(mv.to().index()), PLACES + place(mv.origin_index())]
}

/// By gait, where a piece of the side to move would attack `king`.
#[inline(always)]
fn checking_squares(position: &Shogi, king: Square) -> [Bitboard; Gait::COUNT] {
    let mut squares = [Bitboard::EMPTY; Gait::COUNT];
    for gait in Gait::ALL {
        squares[gait as usize] = attacks::attacks(!position.side, gait, king, position.occupied());
    }
    squares
}

/// As each colour sees it, by the king's square and then the other.
static OFFSET: [[[u8; 81]; 81]; 2] = table!(colour in 2 => table!(king in 81 => table!(to in 81 => {
    let rank = [(to / 9 + 4).saturating_sub(king / 9), (king / 9 + 4).saturating_sub(to / 9)][colour];
    let files = (to % 9).abs_diff(king % 9);
    (5 * if rank < 8 { rank } else { 8 } + if files < 4 { files } else { 4 }) as u8
})));

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::isa::Plain;
    use crate::game::properties::random_positions;
    use crate::game::{Game, MoveOrdering, Notation, Searchable};

    #[test]
    fn it_finds_the_same_checks_as_the_position() {
        let positions = random_positions(&[Shogi::start(Default::default()); 12]);
        for position in positions.iter().filter(|position| !position.is_in_check()) {
            let context = OrderingContext::new(Plain, position).unwrap();
            for mv in position.moves() {
                assert_eq!(context.checks(position, mv), position.may_check(None, mv));
            }
        }
    }

    #[test]
    fn an_evident_loss_is_nearly_always_real() {
        let (mut evident, mut mistaken) = (0, 0);
        let positions = random_positions(&[Shogi::start(Default::default()); 12]);
        for position in positions.iter().filter(|position| !position.is_in_check()) {
            let context = OrderingContext::new(Plain, position).unwrap();
            for mv in position.moves().into_iter().filter(|&mv| !position.is_noisy(mv)) {
                let loss = context.evident_loss(position, mv);
                evident += usize::from(loss > 0);
                mistaken += usize::from(loss > 0 && position.see_ge(Plain, mv, 1 - loss));
            }
        }
        assert!(mistaken < evident / 50, "{mistaken} of {evident}");
    }

    #[test]
    fn places_tell_a_drop_from_a_move_but_not_colours_or_wings() {
        let places = |side, text| {
            let sfen = format!("4k4/9/1p5p1/9/9/9/1P5P1/9/4K4 {side} Gg 1");
            let position = Shogi::from_text(&sfen, Notation::Usi, Default::default()).unwrap();
            move_places(&position, position.parse_move(text, Notation::Usi).unwrap())
        };
        let [to, from] = places("b", "2g2f");
        assert_eq!([places("b", "8g8f"), places("w", "2c2d")], [[to, from]; 2]);
        assert_eq!(places("b", "G*2f"), places("w", "G*8d"));
        assert_ne!(places("b", "G*5h")[0], places("b", "5i5h")[0]);
        assert!(![places("b", "G*2f")[0], from].contains(&to));
    }
}
