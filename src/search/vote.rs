//! Chooses among the answers of several threads.

use super::report::{Bound, PvLine};
use crate::base::score::WON;

/// Even the thread with the lowest score has this many points to vote with.
const LEAST_LEAD: i64 = 20;

/// The index of the line to play. Each thread votes for its move, by its depth and by how far its
/// score is above the lowest. A proven result outweighs any votes, and the first line wins a tie.
pub fn elect<M: Copy + PartialEq>(lines: &[&PvLine<M>]) -> usize {
    let lowest = lines.iter().map(|line| line.score).min().unwrap_or(0);
    let weight =
        |line: &PvLine<M>| (i64::from(line.score - lowest) + LEAST_LEAD) * i64::from(line.depth);
    let merit = |line: &PvLine<M>| {
        let same_move = || lines.iter().filter(|other| other.moves[0] == line.moves[0]);
        let win = (line.score >= WON && line.bound != Bound::Upper).then_some(line.score);
        // An exact loss holds for every move, and that line has the longest defence.
        let loss = (line.score <= -WON && line.bound == Bound::Exact).then_some(line.score);
        let is_refuted =
            same_move().any(|other| other.score <= -WON && other.bound == Bound::Upper);
        let votes: i64 = same_move().map(|other| weight(other)).sum();
        (line.depth > 0, win, loss, !is_refuted, votes, weight(line))
    };
    (0..lines.len()).rev().max_by_key(|&index| merit(lines[index])).unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::score::MATE;

    fn winner(answers: &[(char, u32, i32)]) -> usize {
        let line = |&(mv, depth, score): &(char, u32, i32)| PvLine {
            depth,
            selective_depth: depth,
            score,
            bound: Bound::Exact,
            moves: vec![mv],
        };
        let lines: Vec<_> = answers.iter().map(line).collect();
        elect(&lines.iter().collect::<Vec<_>>())
    }

    #[test]
    fn agreement_and_depth_outweigh_a_slightly_higher_score() {
        assert_eq!(winner(&[('a', 10, 110), ('b', 12, 100), ('b', 11, 100)]), 1);
        assert_eq!(winner(&[('a', 10, 105), ('b', 16, 100)]), 1);
        assert_eq!(winner(&[('a', 10, 100), ('b', 10, 100)]), 0);
    }

    #[test]
    fn a_move_that_one_thread_has_refuted_is_not_played() {
        let line = |mv, score, bound| PvLine {
            depth: 9,
            selective_depth: 9,
            score,
            bound,
            moves: vec![mv],
        };
        let lines = [
            line('a', 300, Bound::Exact),
            line('a', 8 - MATE, Bound::Upper),
            line('b', -200, Bound::Exact),
        ];
        assert_eq!(elect(&lines.each_ref()), 2);
    }

    #[test]
    fn a_proven_result_outweighs_the_votes() {
        assert_eq!(winner(&[('a', 20, MATE - 9), ('a', 20, MATE - 9), ('b', 5, MATE - 7)]), 2);
        assert_eq!(winner(&[('a', 9, 300), ('a', 9, 300), ('b', 12, 8 - MATE)]), 2);
        assert_eq!(winner(&[('a', 9, 8 - MATE), ('b', 0, 50)]), 0);
    }
}
