//! Threat features: facts about attacks, which a network would need very many games to work out
//! from the pieces. They are not incremental, and are read afresh for each evaluation.
//!
//! A feature is a mixed-radix number. Each digit is one field of its group: what is attacked, say,
//! by what, and how well it is guarded.

/// No perspective has more active at once.
pub const MAX_THREATS: usize = 80;

/// One value of each field of a group, numbered among all the threat features of its game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ThreatFeature(u16);

impl ThreatFeature {
    #[inline(always)]
    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// A field's name, and how many values it takes.
pub type Field = (&'static str, usize);

/// The features with the same fields. Those whose first fields agree share weights in training, so
/// the fields that matter most come first.
#[derive(Clone, Copy)]
pub struct FeatureGroup {
    start: usize,
    fields: &'static [Field],
}

impl FeatureGroup {
    pub const fn first(fields: &'static [Field]) -> Self {
        Self { start: 0, fields }
    }

    /// The group whose features are numbered after this one's.
    pub const fn next(self, fields: &'static [Field]) -> Self {
        Self { start: self.end(), fields }
    }

    pub const fn end(self) -> usize {
        let (mut features, mut place) = (1, 0);
        while place < self.fields.len() {
            features *= self.fields[place].1;
            place += 1;
        }
        self.start + features
    }

    pub const fn features_in(groups: &[Self]) -> usize {
        groups[groups.len() - 1].end()
    }

    /// The feature with these values of the fields.
    #[inline(always)]
    pub fn feature<const N: usize>(self, values: [usize; N]) -> ThreatFeature {
        debug_assert_eq!(N, self.fields.len());
        let mut number = 0;
        for (place, value) in values.into_iter().enumerate() {
            let (name, radix) = self.fields[place];
            debug_assert!(value < radix, "{name}");
            number = number * radix + value;
        }
        self.numbered(number)
    }

    /// The feature whose fields, as digits, make this number.
    #[inline(always)]
    pub fn numbered(self, number: usize) -> ThreatFeature {
        debug_assert!(self.start + number < self.end());
        ThreatFeature((self.start + number) as u16)
    }

    /// For each field of one of its features: the number made by the fields so far, and its value.
    pub fn prefixes(self, feature: usize) -> impl Iterator<Item = (usize, usize)> {
        let mut unit = self.end() - self.start;
        self.fields.iter().map(move |(_, radix)| {
            unit /= radix;
            let prefix = (feature - self.start) / unit;
            (prefix, prefix % radix)
        })
    }
}
