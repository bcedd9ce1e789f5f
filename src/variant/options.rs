//! The one list of rule options. The protocols, the match runner and the command line all read it.

use thiserror::Error;

use super::games::{Rules, Variant};
use crate::chu::RuleSet;
use crate::shogi::Impasse;

/// A point on which the players of a game differ.
pub struct RuleOption {
    /// Under USI and UCI, and in a match log.
    pub name: &'static str,
    pub xboard_name: &'static str,
    /// On the command line, after the dashes.
    pub flag: &'static str,
    pub help: &'static str,
    /// The first is the default.
    pub values: &'static [&'static str],
    /// Where it has any effect.
    pub variants: &'static [Variant],
    /// These two take an index of `values`.
    get: fn(&Rules) -> usize,
    set: fn(&mut Rules, usize),
}

const SWITCH: &[&str] = &["false", "true"];

pub static IMPASSE: RuleOption = RuleOption {
    name: "Impasse",
    xboard_name: "Impasse",
    flag: "impasse",
    help: "Shogi: the rule for entered kings",
    values: &["27-point", "24-point", "try-rule", "none"],
    variants: &[Variant::Shogi],
    get: |rules| rules.shogi.impasse as usize,
    set: |rules, value| {
        rules.shogi.impasse =
            [Impasse::Points27, Impasse::Points24, Impasse::TryRule, Impasse::None][value];
    },
};

pub static RULE_SET: RuleOption = RuleOption {
    name: "Rules",
    xboard_name: "Rules",
    flag: "rules",
    help: "Chu: the rule set",
    values: &["classic", "lishogi"],
    variants: &[Variant::ChuClassic, Variant::ChuLishogi],
    get: |rules| rules.chu.set as usize,
    set: |rules, value| rules.chu.set = [RuleSet::Classic, RuleSet::Lishogi][value],
};

pub static PROMOTE_ON_ENTRY: RuleOption = RuleOption {
    name: "PromoteOnEntry",
    xboard_name: "Promote on entry",
    flag: "promote-on-entry",
    help: "Classic chu: promote without a capture only on entering the zone",
    values: SWITCH,
    variants: &[Variant::ChuClassic],
    get: |rules| rules.chu.promote_on_entry.into(),
    set: |rules, value| rules.chu.promote_on_entry = value == 1,
};

static OKAZAKI: RuleOption = RuleOption {
    name: "Okazaki",
    xboard_name: "Okazaki rule",
    flag: "okazaki",
    help: "Classic chu: allow the counter-strike on an unprotected lion",
    values: SWITCH,
    variants: &[Variant::ChuClassic],
    get: |rules| rules.chu.okazaki.into(),
    set: |rules, value| rules.chu.okazaki = value == 1,
};

static ALLOW_REPEATS: RuleOption = RuleOption {
    name: "AllowRepeats",
    xboard_name: "Allow repeats",
    flag: "allow-repeats",
    help: "Classic chu: allow a move that repeats a position",
    values: SWITCH,
    variants: &[Variant::ChuClassic],
    get: |rules| rules.chu.allow_repeats.into(),
    set: |rules, value| rules.chu.allow_repeats = value == 1,
};

pub static RULE_OPTIONS: [&RuleOption; 5] =
    [&IMPASSE, &RULE_SET, &PROMOTE_ON_ENTRY, &OKAZAKI, &ALLOW_REPEATS];

/// Why a rule option was refused.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
pub enum RuleError {
    /// No rule option has this name.
    #[error("unknown rule option '{0}'")]
    Unknown(String),
    /// The option has no such value.
    #[error("{name} takes {expected}, not '{value}'")]
    Value {
        /// The option.
        name: &'static str,
        /// The values that it has.
        expected: String,
        /// The value as written.
        value: String,
    },
}

/// Compares the names or the values of options, leaving aside case and the ways to part words.
pub fn is_same_word(one: &str, other: &str) -> bool {
    let plain = |text: &str| text.to_ascii_lowercase().replace(['-', '_', ' ', '\t'], "");
    plain(one) == plain(other)
}

impl RuleOption {
    /// The option with this name in any protocol.
    pub fn find(name: &str) -> Option<&'static Self> {
        let is_named = |option: &&Self| {
            is_same_word(name, option.name) || is_same_word(name, option.xboard_name)
        };
        RULE_OPTIONS.into_iter().find(is_named)
    }

    pub fn is_switch(&self) -> bool {
        self.values == SWITCH
    }

    pub fn value(&self, rules: Rules) -> &'static str {
        self.values[(self.get)(&rules)]
    }

    /// A switch also takes 0 and 1.
    pub fn set(&self, mut rules: Rules, value: &str) -> Result<Rules, RuleError> {
        let named = self.values.iter().position(|own| is_same_word(own, value));
        let index = named
            .or_else(|| ["0", "1"].iter().position(|&digit| digit == value && self.is_switch()));
        let Some(index) = index else {
            let expected = match self.is_switch() {
                true => "true or false".to_owned(),
                false => format!("one of {}", self.values.join(", ")),
            };
            return Err(RuleError::Value { name: self.name, expected, value: value.to_owned() });
        };
        (self.set)(&mut rules, index);
        Ok(rules.with_game(rules.variant()))
    }

    /// As [`set`](Self::set), for a value that the option is known to have.
    pub fn with(&self, rules: Rules, value: &str) -> Rules {
        self.set(rules, value).expect("the option has this value")
    }
}

impl Rules {
    /// Sets `Impasse`, `Rules`, `PromoteOnEntry`, `Okazaki` or `AllowRepeats`, to a value as USI's
    /// `setoption` takes it.
    pub fn with_option(self, name: &str, value: &str) -> Result<Self, RuleError> {
        RuleOption::find(name).ok_or_else(|| RuleError::Unknown(name.to_owned()))?.set(self, value)
    }

    /// The options of the chosen game, each with its value.
    pub(crate) fn options(self) -> impl Iterator<Item = (&'static RuleOption, &'static str)> {
        let is_ours = move |option: &&RuleOption| option.variants[0].is_same_game(self.variant());
        RULE_OPTIONS.into_iter().filter(is_ours).map(move |option| (option, option.value(self)))
    }

    /// Whether both choose the same game, with the same options for it.
    pub(crate) fn plays_like(self, other: Self) -> bool {
        self.variant() == other.variant()
            && self.options().all(|(option, value)| option.value(other) == value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_value_reads_back_and_the_first_is_the_default() {
        for option in RULE_OPTIONS {
            let rules = Rules::from(option.variants[0]);
            assert_eq!(option.value(rules), option.values[0]);
            for &value in option.values {
                assert_eq!(
                    option.value(rules.with_option(option.xboard_name, value).unwrap()),
                    value
                );
            }
        }
    }

    #[test]
    fn a_rule_set_waits_for_its_game() {
        let rules = RULE_SET.with(Variant::Shogi.into(), "lishogi");
        assert!(rules.plays_like(Variant::Shogi.into()));
        assert_eq!(rules.with_game(Variant::ChuClassic), Variant::ChuLishogi.into());
    }
}
