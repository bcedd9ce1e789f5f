//! A mating line, built from its end. Lines that end alike share their moves.

use std::rc::Rc;

struct Link<M> {
    mv: M,
    next: Option<Rc<Link<M>>>,
}

#[derive(Clone)]
pub struct MatingLine<M> {
    pub plies: i32,
    /// The attacker ends with a piece in hand.
    pub has_leftovers: bool,
    pub omits_futile_drops: bool,
    first: Option<Rc<Link<M>>>,
}

impl<M: Copy> MatingLine<M> {
    /// The line of no moves, from a position that is mate.
    pub fn mate(has_leftovers: bool) -> Self {
        Self { plies: 0, has_leftovers, omits_futile_drops: false, first: None }
    }

    /// Stands for a mate within `plies` whose moves are of no interest.
    pub fn bound(plies: i32) -> Self {
        Self { plies, ..Self::mate(false) }
    }

    pub fn preceded_by(self, mv: M) -> Self {
        Self { plies: self.plies + 1, first: Some(Rc::new(Link { mv, next: self.first })), ..self }
    }

    pub fn moves(&self) -> Vec<M> {
        let links = std::iter::successors(self.first.as_deref(), |link| link.next.as_deref());
        links.map(|link| link.mv).collect()
    }

    /// Whether the attacker would rather play this line. Either side breaks a tie as a book would.
    pub fn is_quicker_than(&self, other: &Self) -> bool {
        (self.plies, self.has_leftovers) < (other.plies, other.has_leftovers)
    }

    /// Whether the defender would.
    pub fn outlasts(&self, other: &Self) -> bool {
        (self.plies, !self.has_leftovers) > (other.plies, !other.has_leftovers)
    }

    /// The longest line that might be [quicker](Self::is_quicker_than).
    pub fn limit_to_beat(&self) -> i32 {
        if self.has_leftovers { self.plies } else { self.plies - 2 }
    }

    /// The longest line that cannot [outlast](Self::outlasts) it.
    pub fn floor_to_beat(&self) -> i32 {
        if self.has_leftovers { self.plies - 2 } else { self.plies }
    }
}
