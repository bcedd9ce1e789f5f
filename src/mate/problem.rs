//! A mating problem, and the conventions by which it is read.

use crate::base::Colour;
use crate::base::isa::Plain;
use crate::game::{Mating, PackedHand};

/// Which interposed drops count toward the length of a mate.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Interpositions {
    /// [`Useful`](Self::Useful) if the attacker has no king, which marks a composed problem, and
    /// otherwise [`All`](Self::All).
    #[default]
    Auto,
    /// Every one, as in a game.
    All,
    /// All but the futile ones. A drop is futile if the attacker can take it, hand it back, and
    /// mate no later than after the defences that are shorter than the drop.
    Useful,
}

impl Interpositions {
    pub(crate) const ALL: [Self; 3] = [Self::Auto, Self::All, Self::Useful];

    pub(crate) const fn name(self) -> &'static str {
        ["auto", "all", "useful"][self as usize]
    }
}

#[derive(Clone, Copy)]
pub struct Problem<G> {
    pub position: G,
    pub attacker: Colour,
    pub interpositions: Interpositions,
}

impl<G: Mating> Problem<G> {
    /// The side to move attacks, unless it is in check and has no king to attack.
    pub fn new(position: G, interpositions: Interpositions) -> Self {
        let side = position.side();
        let defends = position.in_check(Plain) && position.royal(!side).is_none();
        Self { position, attacker: if defends { !side } else { side }, interpositions }
    }

    pub fn is_composed(&self) -> bool {
        self.position.royal(self.attacker).is_none()
    }

    pub fn skips_futile_drops(&self) -> bool {
        G::HAS_HANDS
            && match self.interpositions {
                Interpositions::Auto => self.is_composed(),
                Interpositions::All => false,
                Interpositions::Useful => true,
            }
    }

    /// Whether the attacker still holds a piece at the `end`, which a composer would not allow.
    pub fn has_leftovers(&self, end: &G) -> bool {
        self.is_composed() && end.packed_hand(self.attacker) != PackedHand::NONE
    }
}
