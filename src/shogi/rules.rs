//! The rules on which shogi's players differ.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rules {
    /// How a game ends once a king has entered the enemy camp.
    pub impasse: Impasse,
}

/// A way to win with a king that has entered the enemy camp.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Impasse {
    /// A declaration wins with 28 points for sente, or 27 for gote.
    #[default]
    Points27,
    /// A declaration wins with 31 points, which leave the opponent short of 24.
    Points24,
    /// A king wins by reaching the square where the other king starts.
    TryRule,
    /// Play goes on.
    None,
}
