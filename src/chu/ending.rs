//! How a game ends, and what a repetition means.

use super::bitboard::Bitboard;
use super::moves::Move;
use super::piece_table::Class;
use super::position::Chu;
use super::square::Square;
use super::star;
use crate::base::Colour;
use crate::base::isa::Plain;
use crate::game::{Game, Outcome, Reason, Repetition};

const LAST_RANKS: [Bitboard; 2] =
    [Bitboard::farthest_ranks(Colour::Sente, 1), Bitboard::farthest_ranks(Colour::Gote, 1)];
/// lishogi rules on a repetition only after this many reversible plies.
const PLIES_BEFORE_REPETITION: u32 = 12;

impl Chu {
    #[inline(always)]
    pub(super) fn immediate_outcome(&self) -> Option<Outcome> {
        if self.royals_lost {
            return Some(Outcome::win(!self.side, Reason::RoyalsLost));
        }
        if self.rules.is_lishogi()
            && ((self.colours[0] & !LAST_RANKS[0]).len() < 2
                || (self.colours[1] & !LAST_RANKS[1]).len() < 2)
        {
            return self.outcome_by_material();
        }
        None
    }

    #[cold]
    fn outcome_by_material(&self) -> Option<Outcome> {
        match Colour::BOTH.map(|colour| self.bare_royal(colour)) {
            [Some(sente), Some(gote)] => {
                (sente.distance(gote) > 1).then_some(Outcome::draw(Reason::KingsOnly))
            }
            [Some(royal), None] => self.bare_king_win(Colour::Gote, royal),
            [None, Some(royal)] => self.bare_king_win(Colour::Sente, royal),
            [None, None] => None,
        }
    }

    /// The side's only piece if that is a royal, leaving out pawns and lances that are stuck.
    fn bare_royal(&self, colour: Colour) -> Option<Square> {
        let mut pieces = self.live_pieces(colour);
        pieces.next().filter(|&only| self.piece_on(only).is_royal() && pieces.next().is_none())
    }

    fn live_pieces(&self, colour: Colour) -> impl Iterator<Item = Square> {
        self.colours[colour].filter(move |&square| {
            !(self.piece_on(square).is_pawn_or_lance() && square.ranks_ahead(colour) == 0)
        })
    }

    fn bare_king_win(&self, winner: Colour, bare_royal: Square) -> Option<Outcome> {
        let army = || {
            self.live_pieces(winner)
                .filter(|&square| !self.piece_on(square).is_pawn_or_go_between())
        };
        let secure = match army().count() {
            0 | 1 => false,
            2 => army().all(|square| square.distance(bare_royal) > 1),
            _ => true,
        };
        let has_royal = !self.pieces(winner, Class::Royal).is_empty();
        (secure && has_royal && !self.has_attacked_royal(Plain, winner))
            .then_some(Outcome::win(winner, Reason::BareKing))
    }

    /// Whether the last move attacked a royal, or left its piece able to take something.
    fn last_move_attacked(&self) -> bool {
        let mover = Self { side: !self.side, lion_taken: Square::NONE, ..*self };
        let from = self.last_destination;
        self.has_attacked_royal(Plain, self.side)
            || star::each(self.attacks_from(from)).any(|slot| {
                let mv = Move::direct(from, slot, false);
                self.piece_on(mv.to()).belongs_to(self.side) && mover.lion_rules_allow(Plain, mv)
            })
    }
}

/// Where in `earlier` the position that follows it has stood before, latest first.
fn occurrences<'a>(earlier: &'a [Chu], position: &'a Chu) -> impl Iterator<Item = usize> + 'a {
    let reach = earlier.len().min(position.reversible_plies as usize);
    let indices = (2..=reach).step_by(2).map(|back| earlier.len() - back);
    indices.filter(|&index| earlier[index].repetition_key() == position.repetition_key())
}

/// The side that attacked with every one of its moves in `cycle`, if only one did.
fn chaser(cycle: &[Chu]) -> Option<Colour> {
    let chased =
        |colour| cycle.iter().all(|after| after.side == colour || after.last_move_attacked());
    match Colour::BOTH.map(chased) {
        [true, false] => Some(Colour::Sente),
        [false, true] => Some(Colour::Gote),
        _ => None,
    }
}

pub(super) fn outcome(line: &[Chu]) -> Option<Outcome> {
    let position = line.last()?;
    position.immediate_outcome().or_else(|| fourfold(line)).or_else(|| {
        position.moves().is_empty().then_some(Outcome::win(!position.side, Reason::NoMove))
    })
}

fn fourfold(line: &[Chu]) -> Option<Outcome> {
    let (position, earlier) = line.split_last()?;
    if !position.rules.is_lishogi() || position.reversible_plies < PLIES_BEFORE_REPETITION {
        return None;
    }
    let first = occurrences(earlier, position).skip(2).last()?;
    Some(match chaser(&line[first + 1..]) {
        Some(chaser) => Outcome::win(!chaser, Reason::Perpetual),
        None => Outcome::draw(Reason::Repetition),
    })
}

pub(super) fn repetition(line: &[Chu]) -> Option<Repetition> {
    let (position, earlier) = line.split_last()?;
    let last_time = occurrences(earlier, position).next()?;
    if position.rules.bans_repeats() {
        return Some(Repetition::Banned);
    }
    if position.rules.allow_repeats {
        // The repeater loses, unless it was in check: then the checker must deviate.
        let escaped = earlier.last()?.has_attacked_royal(Plain, !position.side);
        return (!escaped).then_some(Repetition::Win);
    }
    Some(match chaser(&line[last_time + 1..]) {
        Some(chaser) if chaser == position.side => Repetition::Loss,
        Some(_) => Repetition::Win,
        None => Repetition::Draw,
    })
}
