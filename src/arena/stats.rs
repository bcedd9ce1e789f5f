//! Elo and the SPRT, from pairs of games that share an opening.

/// How many pairs gave the first engine 0, ½, 1, 1½ and 2 points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pentanomial(pub [usize; 5]);

/// The first engine's score, from 0 to 1, in each of the five results of a pair.
const PAIR_SCORES: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];
/// The probability in each tail of a 95% interval, and its normal quantile.
const TAIL: f64 = 0.025;
pub const QUANTILE: f64 = 1.959_963_984_540_054;

/// A logistic Elo difference with its 95% interval. Any of the three may be infinite.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Elo {
    pub estimate: f64,
    pub low: f64,
    pub high: f64,
}

impl std::fmt::Display for Elo {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let Self { estimate, low, high } = self;
        write!(f, "{estimate:+.1} (95%: {low:+.1} to {high:+.1})")
    }
}

impl Pentanomial {
    pub fn count(&self) -> usize {
        self.0.iter().sum()
    }

    /// `None` before the first pair.
    pub fn elo(&self) -> Option<Elo> {
        let count = Some(self.count() as f64).filter(|&count| count > 0.0)?;
        let weights = self.0.map(|pairs| pairs as f64);
        let mean = weighted_sum(weights, |score| score) / count;
        let variance = weighted_sum(weights, |score| (score - mean).powi(2)) / count;
        let (low, high) = if variance > 0.0 {
            let margin = QUANTILE * (variance / count).sqrt();
            (mean - margin, mean + margin)
        } else {
            // Pairs that all ended alike show no variance, so use the Clopper-Pearson bound on the
            // probability of any other result.
            let unseen = 1.0 - TAIL.powf(count.recip());
            (mean - unseen * mean, mean + unseen * (1.0 - mean))
        };
        let [estimate, low, high] = [mean, low, high]
            .map(|score| score.clamp(0.0, 1.0))
            .map(|it| 400.0 * (it / (1.0 - it)).log10());
        Some(Elo { estimate, low, high })
    }
}

fn weighted_sum(weights: [f64; 5], term: impl Fn(f64) -> f64) -> f64 {
    weights.into_iter().zip(PAIR_SCORES).map(|(weight, score)| weight * term(score)).sum()
}

/// A sequential probability ratio test of "the first engine is `elo1` stronger" against "it is
/// `elo0` stronger", with error rates `alpha` and `beta`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sprt {
    pub elo0: f64,
    pub elo1: f64,
    pub alpha: f64,
    pub beta: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hypothesis {
    H0,
    H1,
}

impl Sprt {
    pub fn bounds(&self) -> (f64, f64) {
        ((self.beta / (1.0 - self.alpha)).ln(), ((1.0 - self.beta) / self.alpha).ln())
    }

    /// The generalised log-likelihood ratio: each hypothesis takes the likeliest distribution of
    /// pair results that has its mean. Unlike the normal approximation, it holds for lopsided
    /// scores.
    pub fn llr(&self, pairs: Pentanomial) -> f64 {
        // A small pseudo-count keeps a result that has not yet occurred possible.
        let weights = pairs.0.map(|count| (count as f64).max(1e-3));
        log_likelihood(weights, self.elo1) - log_likelihood(weights, self.elo0)
    }

    pub fn accepted(&self, pairs: Pentanomial) -> Option<Hypothesis> {
        match (self.llr(pairs), self.bounds()) {
            (llr, (lower, _)) if llr <= lower => Some(Hypothesis::H0),
            (llr, (_, upper)) if llr >= upper => Some(Hypothesis::H1),
            _ => None,
        }
    }
}

/// The log-likelihood of the results under `elo`, up to a constant. The likeliest distribution
/// divides each observed frequency by `1 + lambda * (score - mean)`, and bisection finds the
/// Lagrange multiplier `lambda` that gives it the right mean.
fn log_likelihood(weights: [f64; 5], elo: f64) -> f64 {
    let mean = 1.0 / (1.0 + 10_f64.powf(-elo / 400.0));
    let divisor = |lambda: f64, score: f64| 1.0 + lambda * (score - mean);
    let (mut low, mut high) = (-1.0 / (1.0 - mean), 1.0 / mean);
    for _ in 0..50 {
        let lambda = f64::midpoint(low, high);
        let excess = weighted_sum(weights, |score| (score - mean) / divisor(lambda, score));
        *(if excess > 0.0 { &mut low } else { &mut high }) = lambda;
    }
    -weighted_sum(weights, |score| divisor(f64::midpoint(low, high), score).ln())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sprt(elo0: f64, elo1: f64) -> Sprt {
        Sprt { elo0, elo1, alpha: 0.05, beta: 0.05 }
    }

    #[track_caller]
    fn assert_near(value: f64, expected: f64) {
        assert!((value - expected).abs() < 0.01, "{value} is not {expected}");
    }

    #[test]
    fn elo_matches_the_figures_that_fastchess_publishes() {
        for (pairs, estimate, margin) in
            [([34, 54, 63, 64, 75], 55.58, 27.65), ([332, 433, 498, 333, 334], -8.64, 10.33)]
        {
            let elo = Pentanomial(pairs).elo().unwrap();
            assert_near(elo.estimate, estimate);
            assert_near((elo.high - elo.low) / 2.0, margin);
        }
    }

    #[test]
    fn the_llr_matches_the_figures_that_fastchess_publishes() {
        assert_near(sprt(0.5, 2.5).llr(Pentanomial([223, 9863, 21279, 10037, 246])), -3.07);
        assert_near(sprt(0.0, 2.0).llr(Pentanomial([871, 26175, 55983, 26678, 821])), -4.98);
        assert_near(sprt(0.0, 2.0).bounds().0, -2.94);
        assert_near(sprt(0.0, 2.0).bounds().1, 2.94);
    }

    #[test]
    fn a_sweep_is_infinite_but_not_certain() {
        // The Clopper-Pearson interval for 10 out of 10 starts at 0.6915.
        let elo = Pentanomial([0, 0, 0, 0, 10]).elo().unwrap();
        assert_eq!((elo.estimate, elo.high), (f64::INFINITY, f64::INFINITY));
        assert_near(elo.low, 140.22);
        assert_eq!(Pentanomial::default().elo(), None);
        assert_eq!(sprt(0.0, 50.0).accepted(Pentanomial([0, 0, 0, 0, 10])), None);
        assert_eq!(sprt(0.0, 50.0).accepted(Pentanomial([0, 0, 0, 0, 23])), Some(Hypothesis::H1));
    }

    #[test]
    fn the_test_errs_about_as_often_as_alpha_says() {
        let (test, mut rng) = (sprt(0.0, 60.0), fastrand::Rng::with_seed(1));
        let mut verdict_on_equals = || {
            let mut pairs = Pentanomial::default();
            loop {
                pairs.0[rng.usize(..3) + rng.usize(..3)] += 1;
                if let Some(hypothesis) = test.accepted(pairs) {
                    return hypothesis;
                }
            }
        };
        let errors = (0..1000).filter(|_| verdict_on_equals() == Hypothesis::H1).count();
        assert!((25..=65).contains(&errors), "{errors}");
    }
}
