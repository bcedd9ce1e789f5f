//! Legal moves that a referee may rule against.

use super::{Move, Shogi};
use crate::game::{Disputes, Game, GameLine, Outcome, Reason, RefereeQuirks};

impl Disputes for Shogi {
    /// Referees call a perpetual check a foul, whether the check or its evasion completes it.
    fn is_last_resort(line: &GameLine<Self>, mv: Move, _: Option<RefereeQuirks>) -> bool {
        let next = line.position().after(mv);
        let loss = Outcome::win(next.side(), Reason::PerpetualCheck);
        let is_foul = |sequel: &[Self]| {
            sequel.last().is_some_and(|now| line.occurrences(now) >= 2)
                && Self::outcome(&[line.positions(), sequel].concat()) == Some(loss)
        };
        next.is_in_check()
            && (is_foul(&[next])
                || next.moves().into_iter().any(|evasion| is_foul(&[next, next.after(evasion)])))
    }
}
