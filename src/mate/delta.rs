//! Adds up the numbers of children that must all be solved.
//!
//! Where their subtrees overlap, a plain sum counts work many times. So as in weak proof-number
//! search (WPNS), the largest number counts in full, and the others for less.

use crate::game::FULL_WEIGHT;

/// What a child adds, however little its own number weighs.
const PER_CHILD: u64 = 2;

pub struct Delta {
    /// Of all but the largest, out of [`FULL_WEIGHT`].
    weight: u64,
    sum: u64,
    largest: u64,
    count: u64,
}

impl Delta {
    #[inline(always)]
    pub fn new(weight: u64) -> Self {
        Self { weight, sum: 0, largest: 0, count: 0 }
    }

    #[inline(always)]
    pub fn add(&mut self, number: u32) {
        self.sum += u64::from(number);
        self.largest = self.largest.max(number.into());
        self.count += 1;
    }

    /// `None` if there is no child.
    #[inline(always)]
    pub fn total(&self) -> Option<u64> {
        let by_count = self.count.checked_sub(1)? * PER_CHILD * (FULL_WEIGHT - self.weight);
        let by_size = (self.sum - self.largest) * self.weight;
        Some(self.largest + (by_count + by_size).div_ceil(FULL_WEIGHT))
    }

    /// What a child's `number` must reach for the total to rise by `rise`.
    #[inline(always)]
    pub fn threshold(&self, number: u32, rise: u32) -> u32 {
        let (number, rise) = (u64::from(number), u64::from(rise));
        let until_largest = (self.largest - number) * self.weight / FULL_WEIGHT;
        let threshold = match rise <= until_largest {
            true => number + rise * FULL_WEIGHT / self.weight,
            false => self.largest + rise - until_largest,
        };
        threshold.min(u32::MAX.into()) as u32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn delta(weight: u64, numbers: &[u32]) -> Delta {
        let mut delta = Delta::new(weight);
        numbers.iter().for_each(|&number| delta.add(number));
        delta
    }

    #[test]
    fn a_child_at_its_threshold_has_raised_the_total_as_asked() {
        assert_eq!(delta(FULL_WEIGHT, &[3, 9, 4]).total(), Some(16));
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let (weight, rise) = (rng.u64(1..=FULL_WEIGHT), rng.u32(1..50));
            let mut numbers = [(); 4].map(|()| rng.u32(1..99));
            let before = delta(weight, &numbers);
            let threshold = before.threshold(numbers[0], rise);
            assert!(std::mem::replace(&mut numbers[0], threshold) < threshold);
            let risen = delta(weight, &numbers).total().unwrap() - before.total().unwrap();
            assert!(risen.abs_diff(rise.into()) <= 1, "{weight} {rise} {numbers:?}");
        }
    }
}
