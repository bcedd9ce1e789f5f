//! Facts about attacks, which a network would need very many games to work out from the pieces.
//!
//! A sign is a number whose digits answer the questions of one topic: what is attacked, say, by
//! what, and how well it is guarded. Signs are read afresh for each score.

/// No side sees more in one position.
pub const MOST_SIGNS: usize = 80;

/// One set of answers to a topic, numbered among all those of its game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Sign(u16);

impl Sign {
    #[inline(always)]
    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// Questions with so many answers each. Signs that begin alike share weights in training, so the
/// weightiest questions come first.
#[derive(Clone, Copy)]
pub struct Topic {
    start: usize,
    radices: &'static [usize],
}

impl Topic {
    pub const fn first(radices: &'static [usize]) -> Self {
        Self { start: 0, radices }
    }

    /// The topic whose signs follow this one's.
    pub const fn next(self, radices: &'static [usize]) -> Self {
        Self { start: self.end(), radices }
    }

    pub const fn end(self) -> usize {
        let (mut signs, mut place) = (1, 0);
        while place < self.radices.len() {
            signs *= self.radices[place];
            place += 1;
        }
        self.start + signs
    }

    pub const fn signs_in(topics: &[Self]) -> usize {
        topics[topics.len() - 1].end()
    }

    #[inline(always)]
    pub fn sign<const N: usize>(self, digits: [usize; N]) -> Sign {
        debug_assert_eq!(N, self.radices.len());
        let mut number = 0;
        for (place, digit) in digits.into_iter().enumerate() {
            debug_assert!(digit < self.radices[place]);
            number = number * self.radices[place] + digit;
        }
        self.numbered(number)
    }

    /// The sign whose digits make this number.
    #[inline(always)]
    pub fn numbered(self, number: usize) -> Sign {
        debug_assert!(self.start + number < self.end());
        Sign((self.start + number) as u16)
    }

    /// For each digit of one of its signs: the number made by the digits so far, and the digit.
    pub fn stems(self, sign: usize) -> impl Iterator<Item = (usize, usize)> {
        let mut unit = self.end() - self.start;
        self.radices.iter().map(move |radix| {
            unit /= radix;
            let stem = (sign - self.start) / unit;
            (stem, stem % radix)
        })
    }
}
