//! An exhaustive search for the tests to compare the solver with. It uses only the move generator.

use std::collections::HashMap;

use crate::base::isa::Plain;
use crate::chu::{Chu, Class};
use crate::game::{Game, Mating, Notation, Reason};
use crate::shogi::Shogi;

/// The definitions of check and defence.
pub trait ProblemRules: Mating {
    fn all_checks(&self) -> Vec<Self::Move>;

    /// Whether the legal move that reached `next` defends against a check.
    fn is_defended(next: &Self) -> bool;

    /// If `defence` is a drop: the position after each capture of it by a piece that then attacks
    /// the king, with the dropped piece back in the defender's hand.
    fn all_hand_backs(&self, _defence: Self::Move) -> Option<Vec<Self>> {
        None
    }

    fn all_defences(&self) -> Vec<Self::Move> {
        moves_where(self, Self::is_defended)
    }
}

fn moves_where<G: Game>(position: &G, holds: impl Fn(&G) -> bool) -> Vec<G::Move> {
    position.moves().into_iter().filter(|&mv| holds(&position.after(mv))).collect()
}

impl ProblemRules for Shogi {
    fn all_checks(&self) -> Vec<Self::Move> {
        moves_where(self, Self::is_in_check)
    }

    fn is_defended(_: &Self) -> bool {
        true
    }

    fn all_hand_backs(&self, defence: Self::Move) -> Option<Vec<Self>> {
        Self::unpack_move(defence).from().is_none().then(|| {
            let (dropped, king) = (self.after(defence), self.king(self.side()).unwrap());
            let captures = dropped.moves().into_iter().filter(|mv| mv.to() == defence.to());
            let checks = |taken: &Self| {
                taken.attackers(!self.side(), king, taken.occupied()).contains(defence.to())
            };
            // The hands are as they were before the drop.
            let hands = |at: &Self| at.to_text(Notation::Usi).split(' ').nth(2).unwrap().to_owned();
            let with_old_hands = |taken: Self| {
                let text = taken.to_text(Notation::Usi);
                let fields: Vec<_> = text.split(' ').take(2).collect();
                let text = format!("{} {}", fields.join(" "), hands(self));
                Self::from_text(&text, Notation::Usi, Default::default()).unwrap()
            };
            captures.map(|mv| dropped.after(mv)).filter(checks).map(with_old_hands).collect()
        })
    }
}

impl ProblemRules for Chu {
    fn all_checks(&self) -> Vec<Self::Move> {
        let checks = |next: &Self| next.has_attacked_royal(Plain, next.side());
        if has_lost(self) { Vec::new() } else { moves_where(self, checks) }
    }

    fn is_defended(next: &Self) -> bool {
        has_lost(next) || !can_take_last_royal(next)
    }
}

fn has_lost(position: &Chu) -> bool {
    position.decided().is_some_and(|outcome| outcome.reason == Reason::RoyalsLost)
}

fn can_take_last_royal(position: &Chu) -> bool {
    let royals = position.pieces(!position.side(), Class::Royal).len() as usize;
    let takes_all =
        |&mv: &_| position.victims(mv).iter().filter(|v| v.is_royal()).count() == royals;
    position.has_attacked_royal(Plain, !position.side())
        && (royals == 1 || position.moves().iter().any(takes_all))
}

/// Tries every check and every defence.
#[derive(Default)]
pub struct Exhaustive(HashMap<(u64, usize), bool>);

impl Exhaustive {
    /// The length of the shortest mate, if it is within `limit`.
    pub fn shortest<G: ProblemRules>(&mut self, position: &G, limit: usize) -> Option<usize> {
        (1..=limit).step_by(2).find(|&plies| self.mates(position, plies))
    }

    fn mates<G: ProblemRules>(&mut self, position: &G, plies: usize) -> bool {
        if let Some(&known) = self.0.get(&(position.key(), plies)) {
            return known;
        }
        let mates = position.all_checks().into_iter().any(|check| {
            let checked = position.after(check);
            // Lazily, since a side with two royals has a defence in nearly every move.
            let replies = checked.moves().into_iter().map(|reply| checked.after(reply));
            replies.filter(G::is_defended).all(|next| plies > 1 && self.mates(&next, plies - 2))
        });
        self.0.insert((position.key(), plies), mates);
        mates
    }
}

/// The same, with futile drops left out. It follows their definition word for word.
#[derive(Default)]
pub struct Conventional {
    attacks: HashMap<(u64, usize), Option<usize>>,
    defences: HashMap<(u64, usize), Option<usize>>,
}

impl Conventional {
    /// The length with the attacker to move, if it is within `limit`.
    pub fn attack<G: ProblemRules>(&mut self, position: &G, limit: usize) -> Option<usize> {
        if let Some(&known) = self.attacks.get(&(position.key(), limit)) {
            return known;
        }
        let checks = position.all_checks();
        let length = (1..=limit).step_by(2).find(|plies| {
            checks.iter().any(|&check| self.defend(&position.after(check), plies - 1).is_some())
        });
        *self.attacks.entry((position.key(), limit)).or_insert(length)
    }

    /// The length with the defender to move, if it is within `limit`.
    pub fn defend<G: ProblemRules>(&mut self, position: &G, limit: usize) -> Option<usize> {
        if let Some(&known) = self.defences.get(&(position.key(), limit)) {
            return known;
        }
        let length = self.longest_defence(position, limit);
        *self.defences.entry((position.key(), limit)).or_insert(length)
    }

    fn longest_defence<G: ProblemRules>(&mut self, position: &G, limit: usize) -> Option<usize> {
        let mut after = |mv| Some(1 + self.attack(&position.after(mv), limit.saturating_sub(1))?);
        let is_drop = |&mv: &G::Move| G::unpack_move(mv).from().is_none();
        let (drops, others): (Vec<_>, Vec<_>) =
            position.all_defences().into_iter().partition(is_drop);
        let mut length = others.into_iter().try_fold(0, |most, mv| Some(after(mv)?.max(most)))?;
        let mut drops: Vec<_> = drops.into_iter().map(|mv| (after(mv), mv)).collect();
        drops.sort_by_key(|&(plies, _)| plies.unwrap_or(usize::MAX));
        for (plies, mv) in drops {
            let taken = position.all_hand_backs(mv).unwrap();
            if !taken.iter().any(|taken| self.defend(taken, length).is_some()) {
                length = length.max(plies?);
            }
        }
        Some(length)
    }
}

/// Asserts that the moves are checks and defences that end in mate, and that none is a repeat.
pub fn assert_mating_line<G: ProblemRules>(root: &G, line: &[G::Move]) {
    let sfen = root.to_text(Notation::Usi);
    let mut positions = vec![*root];
    for (ply, &mv) in line.iter().enumerate() {
        let position = positions[ply];
        let allowed = if ply % 2 == 0 { position.all_checks() } else { position.all_defences() };
        let next = position.after(mv);
        assert!(allowed.contains(&mv), "ply {ply} of {sfen}");
        assert!(positions.iter().all(|earlier| earlier.key() != next.key()), "ply {ply} of {sfen}");
        positions.push(next);
    }
    assert!(line.len() % 2 == 1 && positions[line.len()].all_defences().is_empty(), "{sfen}");
}
