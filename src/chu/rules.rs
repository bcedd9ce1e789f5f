//! The rule sets, and the one place that says who may promote.

/// Whose reading of the rules applies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum RuleSet {
    /// H. G. Muller's description of the historic game.
    #[default]
    Classic,
    /// What lishogi.org plays.
    Lishogi,
}

/// A rule set, with HaChu's amendments to `Classic`. `Lishogi` ignores them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rules {
    pub set: RuleSet,
    /// Without a capture, a piece may promote only as it enters the zone.
    pub promote_on_entry: bool,
    /// The counter-strike is allowed on an unprotected lion.
    pub okazaki: bool,
    /// A move may repeat a position.
    pub allow_repeats: bool,
}

/// What decides promotion for a set of moves. Each field has a bit for each move.
#[derive(Clone, Copy)]
pub(super) struct PromotionFacts {
    pub starts_in_zone: u64,
    /// Only meaningful for a move that starts outside the zone.
    pub ends_in_zone: u64,
    pub captures: u64,
    /// The piece entered the zone unpromoted on its owner's last turn.
    pub deferred: u64,
    /// A pawn or lance reaches the last rank.
    pub stuck: u64,
}

impl Rules {
    /// Without the amendments that do not apply.
    pub(super) fn in_force(self) -> Self {
        if self.is_lishogi() { Self { set: self.set, ..Self::default() } } else { self }
    }

    #[inline(always)]
    pub(super) fn is_lishogi(self) -> bool {
        self.set == RuleSet::Lishogi
    }

    /// Whether a piece may promote on any move in the zone, but for one turn after declining.
    #[inline(always)]
    pub(super) fn has_deferral(self) -> bool {
        !self.is_lishogi() && !self.promote_on_entry
    }

    #[inline(always)]
    pub(super) fn bans_repeats(self) -> bool {
        !self.is_lishogi() && !self.allow_repeats
    }

    /// Which of the moves may promote, and which may leave the piece as it is.
    #[inline(always)]
    pub(super) fn promotion_choices(self, moves: PromotionFacts) -> (u64, u64) {
        let enters = moves.ends_in_zone & !moves.starts_in_zone;
        let (without_capture, may_decline) = if self.has_deferral() {
            (!moves.deferred, !moves.stuck)
        } else {
            (if self.is_lishogi() { moves.stuck } else { 0 }, !0)
        };
        (enters | moves.starts_in_zone & (moves.captures | without_capture), may_decline)
    }
}
