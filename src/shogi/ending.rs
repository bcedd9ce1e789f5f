//! How a game ends: mate, repetition and impasse.

use super::{Bitboard, Impasse, Kind, Shogi, Square};
use crate::base::Colour;
use crate::game::{Game, Outcome, Reason, Repetition};

/// What a piece counts for in a declaration.
pub fn points(kind: Kind) -> usize {
    if matches!(kind.unpromoted(), Kind::Bishop | Kind::Rook) { 5 } else { 1 }
}

impl Shogi {
    #[inline(always)]
    pub(super) fn won_by_try(&self) -> Option<Outcome> {
        const GOAL: Square = Square::at(0, 4);
        if self.impasse != Impasse::TryRule {
            return None;
        }
        // If both kings are there, that of the side to move came first.
        let has_arrived = |&colour: &Colour| self.king(colour) == Some(GOAL.seen_by(colour));
        let winner = [self.side, !self.side].into_iter().find(has_arrived)?;
        Some(Outcome::win(winner, Reason::Try))
    }

    #[inline(always)]
    pub(super) fn wins_by_declaration(&self) -> bool {
        self.king(self.side).is_some_and(|king| king.is_in_zone_of(self.side))
            && !self.is_in_check()
            && self.has_material_to_declare()
    }

    fn has_material_to_declare(&self) -> bool {
        const PIECES_WITH_KING: u32 = 11;
        let us = self.side;
        let needed = match self.impasse {
            Impasse::Points27 => [28, 27][us],
            Impasse::Points24 => 31,
            Impasse::TryRule | Impasse::None => return false,
        };
        let entered = self.pieces(us) & Bitboard::zone(us);
        if entered.count() < PIECES_WITH_KING {
            return false;
        }
        let kinds = entered.into_iter().map(|square| self.kind_on(square));
        let on_board: usize = kinds.filter(|&kind| kind != Kind::King).map(points).sum();
        let held = Kind::IN_HAND.map(|kind| self.hand(us).count(kind) * points(kind));
        on_board + held.iter().sum::<usize>() + usize::from([0, self.handicap][us]) >= needed
    }
}

pub fn outcome(line: &[Shogi]) -> Option<Outcome> {
    let now = line.last()?;
    if let won @ Some(_) = now.won_by_try() {
        return won;
    }
    if now.moves().is_empty() {
        let reason = if now.is_in_check() { Reason::Checkmate } else { Reason::NoLegalMove };
        return Some(Outcome::win(!now.side, reason));
    }
    let is_same = |&i: &usize| line[i].key() == now.key() && line[i].board() == now.board();
    let first_of_four = (0..line.len()).rev().filter(is_same).nth(3)?;
    Some(match perpetual_checker(&line[first_of_four + 1..]) {
        Some(checker) => Outcome::win(!checker, Reason::PerpetualCheck),
        None => Outcome::draw(Reason::Repetition),
    })
}

/// An exact repetition outranks a return to the same board with a better or worse hand.
pub fn repetition(line: &[Shogi]) -> Option<Repetition> {
    let now = line.last()?;
    let (us, hand) = (now.side, now.hand(now.side));
    let mut by_hand = None;
    for i in (0..line.len() - 1).rev().take_while(|&i| !line[i + 1].follows_null) {
        if line[i].board_key != now.board_key {
            continue;
        }
        let earlier = line[i].hand(us);
        if earlier == hand {
            return Some(match perpetual_checker(&line[i + 1..]) {
                Some(checker) if checker == us => Repetition::Loss,
                Some(_) => Repetition::Win,
                None => Repetition::Draw,
            });
        } else if hand.dominates(earlier) {
            by_hand = by_hand.or(Some(Repetition::Better));
        } else if earlier.dominates(hand) {
            by_hand = by_hand.or(Some(Repetition::Worse));
        }
    }
    by_hand
}

/// The side that gave check with each of its moves that led to these positions.
fn perpetual_checker(cycle: &[Shogi]) -> Option<Colour> {
    Colour::BOTH.into_iter().find(|&checker| {
        cycle.iter().all(|position| position.side == checker || position.is_in_check())
    })
}
