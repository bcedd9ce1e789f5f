//! Which of a position's book moves to play.

use fastrand::Rng;

use super::format::BookMove;
use crate::base::Score;

/// How far below the best a move may score. Books also list the moves that they refute.
const MARGIN: Score = 30;

/// The moves that score near the best, each with a count above 0 that gives its odds.
pub fn good_moves(moves: &[BookMove]) -> Vec<BookMove> {
    let least = moves.iter().map(|entry| entry.score).max().unwrap_or(0).saturating_sub(MARGIN);
    let mut good: Vec<_> = moves.iter().copied().filter(|entry| entry.score >= least).collect();
    // A book that was made by search alone counts every move 0 times.
    if good.iter().all(|entry| entry.count == 0) {
        good.iter_mut().for_each(|entry| entry.count = 1);
    }
    good.retain(|entry| entry.count > 0);
    good
}

/// Draws one of some [`good_moves`], in proportion to their counts.
pub fn choose(good: &[BookMove], rng: &mut Rng) -> Option<BookMove> {
    let total: u128 = good.iter().map(|entry| u128::from(entry.count)).sum();
    let (ticket, mut sum) = (rng.u128(0..total.max(1)), 0);
    good.iter().copied().find(|entry| {
        sum += u128::from(entry.count);
        sum > ticket
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How often each move, given by its score and count, is chosen in a thousand draws.
    fn tally(moves: &[(Score, u64)]) -> Vec<u32> {
        let mv = "7g7f".parse().unwrap();
        let entry = |(&(score, count), depth)| BookMove { mv, reply: None, score, depth, count };
        let good = good_moves(&moves.iter().zip(0..).map(entry).collect::<Vec<_>>());
        let (mut rng, mut counts) = (Rng::with_seed(1), vec![0; moves.len()]);
        (0..1000).for_each(|_| counts[choose(&good, &mut rng).unwrap().depth as usize] += 1);
        counts
    }

    #[test]
    fn the_score_admits_a_move_and_the_count_gives_its_odds() {
        let counts = tally(&[(19, 900), (50, 10), (20, 30), (50, 0)]);
        assert!(matches!(counts[..], [0, 200..300, 700..800, 0]), "{counts:?}");
        let counts = tally(&[(-5, 0), (0, 0), (-99, 7)]);
        assert!(matches!(counts[..], [450..550, 450..550, 0]), "{counts:?}");
    }

    #[test]
    fn extreme_numbers_and_no_moves_are_borne() {
        assert!(tally(&[(Score::MIN, u64::MAX); 2]).iter().all(|&count| count > 400));
        assert_eq!(choose(&good_moves(&[]), &mut Rng::with_seed(1)), None);
    }
}
