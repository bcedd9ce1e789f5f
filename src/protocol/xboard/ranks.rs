//! The two numberings of chu's ranks. Older clients count from 0, and give no sign of it.

use crate::engine::Options;
use crate::protocol::options::FIRST_RANK;

/// A client's numbering. The engine's own counts from 1.
#[derive(Clone, Copy)]
pub struct Ranks {
    first: i32,
}

impl Ranks {
    pub fn of(options: &Options) -> Self {
        Self { first: if has_two_numberings(options) { options.first_rank } else { 1 } }
    }

    /// The numbering that is not chosen, if the game has two.
    pub fn other_than(options: &Options) -> Option<Self> {
        (has_two_numberings(options)).then_some(Self { first: 1 - options.first_rank })
    }

    /// The client's squares or moves, in the engine's numbering.
    pub fn read(self, text: &str) -> String {
        shift(text, 1 - self.first)
    }

    /// The engine's squares or moves, in the client's numbering.
    pub fn write(self, text: &str) -> String {
        shift(text, self.first - 1)
    }

    /// Tells the user to choose this numbering, under which `text` would make sense.
    pub fn advice(self, text: &str) -> String {
        let first = self.first;
        format!(
            "tellusererror {text} makes sense only if ranks count from {first}. \
             If they do here, set the engine option '{FIRST_RANK}' to {first}."
        )
    }
}

/// Older clients count from 0 on any board of ten ranks or more.
fn has_two_numberings(options: &Options) -> bool {
    options.rules.variant().size() >= 10
}

/// Adds `by` to each number in `text`.
fn shift(text: &str, by: i32) -> String {
    let (mut shifted, mut rest) = (String::new(), text);
    while let Some(start) = rest.find(|c: char| c.is_ascii_digit()) {
        let end = start + rest[start..].bytes().take_while(u8::is_ascii_digit).count();
        let digits = &rest[start..end];
        shifted += &rest[..start];
        match digits.parse::<u8>() {
            Ok(rank) if rank.to_string() == digits => {
                shifted += &(i32::from(rank) + by).to_string()
            }
            _ => shifted += digits,
        }
        rest = &rest[end..];
    }
    shifted + rest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_form_of_move_is_renumbered_both_ways() {
        let ranks = Ranks { first: 0 };
        let (theirs, ours) = ("a0a9+ f8f9,f9g10 @@@@ l11l10=", "a1a10+ f9f10,f10g11 @@@@ l12l11=");
        assert_eq!([ranks.read(theirs), ranks.write(ours)], [ours, theirs]);
        assert_eq!(ranks.read("a01a99999999999"), "a01a99999999999");
    }
}
