//! The one list of options, which each dialect prints and sets in its own way.

use std::ops::RangeInclusive;
use std::path::Path;

use thiserror::Error;

use super::Dialect;
use crate::base::Colour;
use crate::chu::RuleSet;
use crate::engine::{GameKind, MAX_LEVEL, Options};
use crate::shogi::Impasse;

pub const MAX_HASH_MEGABYTES: i32 = 1 << 20;
pub const MAX_THREADS: i32 = 512;
pub const FIRST_RANK: &str = "First rank";

/// The one option that is not part of [`Options`], since setting it reads a file.
const EVAL_FILE: &str = "EvalFile";
/// Names that are accepted but not declared, since a client that saw both would set both.
const ALIASES: &[(&str, &str)] = &[("USI_MultiPV", "MultiPV")];
/// How USI and UCI write an empty string.
const EMPTY: &str = "<empty>";

#[derive(Debug, Error, PartialEq, Eq)]
pub enum OptionError {
    #[error("unknown option '{0}'")]
    Unknown(String),
    #[error("{name} takes {expected}, not '{value}'")]
    Value { name: String, expected: String, value: String },
}

enum Kind {
    Check(fn(&mut Options) -> &mut bool),
    Spin(RangeInclusive<i32>, fn(&mut Options) -> &mut i32),
    Combo(&'static [Choice]),
}

/// A combo's value, and what choosing it does.
type Choice = (&'static str, fn(&mut Options));

struct Entry {
    /// Under USI, UCI and XBoard. Empty where the dialect has a command instead, or nothing.
    names: [&'static str; 3],
    kind: Kind,
}

const fn named(names: [&'static str; 3], kind: Kind) -> Entry {
    Entry { names, kind }
}

const fn shared(name: &'static str, kind: Kind) -> Entry {
    Entry { names: [name; 3], kind }
}

const VARIANT: [&str; 3] = ["USI_Variant", "UCI_Variant", ""];

const GAMES: &[Choice] =
    &[("shogi", |o| o.game = GameKind::Shogi), ("chushogi", |o| o.game = GameKind::Chu)];

const RULE_SETS: &[Choice] =
    &[("classic", |o| o.chu.set = RuleSet::Classic), ("lishogi", |o| o.chu.set = RuleSet::Lishogi)];

const IMPASSES: &[Choice] = &[
    ("27-point", |o| o.impasse = Impasse::Points27),
    ("24-point", |o| o.impasse = Impasse::Points24),
    ("try-rule", |o| o.impasse = Impasse::TryRule),
    ("none", |o| o.impasse = Impasse::None),
];

const TSUME_ATTACKERS: &[Choice] = &[
    ("no", |o| o.tsume_attacker = None),
    ("Sente mates", |o| o.tsume_attacker = Some(Colour::Sente)),
    ("Gote mates", |o| o.tsume_attacker = Some(Colour::Gote)),
];

#[rustfmt::skip]
const ENTRIES: &[Entry] = {
    use Kind::{Check, Combo, Spin};
    &[
        named(VARIANT, Combo(GAMES)),
        named(["USI_Hash", "Hash", ""], Spin(1..=MAX_HASH_MEGABYTES, |o| &mut o.hash_megabytes)),
        named(["Threads", "Threads", ""], Spin(1..=MAX_THREADS, |o| &mut o.threads)),
        named(["USI_Ponder", "Ponder", ""], Check(|o| &mut o.ponder)),
        shared("MultiPV", Spin(1..=800, |o| &mut o.multi_pv)),
        shared("Level", Spin(1..=MAX_LEVEL, |o| &mut o.level)),
        shared("Variety", Spin(0..=200, |o| &mut o.variety)),
        shared("MoveOverhead", Spin(0..=10_000, |o| &mut o.overhead_ms)),
        named(["", "", "Resign"], Check(|o| &mut o.resign)),
        shared("ResignScore", Spin(0..=30_000, |o| &mut o.resign_score)),
        shared("Contempt", Spin(-200..=200, |o| &mut o.contempt)),
        named(["MaxMovesToDraw", "MaxPlies", "MaxPlies"], Spin(0..=100_000, |o| &mut o.max_plies)),
        shared("Impasse", Combo(IMPASSES)),
        shared("Rules", Combo(RULE_SETS)),
        named(["PromoteOnEntry", "PromoteOnEntry", "Promote on entry"],
            Check(|o| &mut o.chu.promote_on_entry)),
        named(["Okazaki", "Okazaki", "Okazaki rule"], Check(|o| &mut o.chu.okazaki)),
        named(["AllowRepeats", "AllowRepeats", "Allow repeats"],
            Check(|o| &mut o.chu.allow_repeats)),
        named(["", "", "Tsume"], Combo(TSUME_ATTACKERS)),
        named(["", "", FIRST_RANK], Spin(0..=1, |o| &mut o.first_rank)),
    ]
};

/// Options that a client sets by itself, and that would only puzzle a user in its dialog.
const UNDECLARED: &[Entry] =
    &[named(["USI_AnalyseMode", "UCI_AnalyseMode", ""], Kind::Check(|o| &mut o.analyse_mode))];

/// The lines that declare the dialect's options, with their defaults.
pub fn declarations(dialect: Dialect) -> impl Iterator<Item = String> {
    let entries = ENTRIES.iter().filter_map(move |entry| {
        let name = entry.names[dialect as usize];
        let defaults = dialect.default_options();
        (!name.is_empty()).then(|| match dialect {
            Dialect::XBoard => {
                format!("feature option=\"{name} {}\"", entry.kind.xboard_form(defaults))
            }
            _ => format!("option name {name} type {}", entry.kind.usi_form(defaults)),
        })
    });
    entries.chain([match dialect {
        Dialect::Usi => format!("option name {EVAL_FILE} type filename default {EMPTY}"),
        Dialect::Uci => format!("option name {EVAL_FILE} type string default {EMPTY}"),
        Dialect::XBoard => format!("feature option=\"{EVAL_FILE} -file \""),
    }])
}

pub fn is_eval_file(name: &str) -> bool {
    is_same(name, EVAL_FILE)
}

pub fn is_variant(name: &str) -> bool {
    is_among(name, &VARIANT)
}

fn is_among(name: &str, names: &[&str]) -> bool {
    names.iter().any(|known| !known.is_empty() && is_same(name, known))
}

/// Compares names or values, leaving aside case and the ways to part words.
fn is_same(one: &str, other: &str) -> bool {
    let plain = |text: &str| text.to_ascii_lowercase().replace(['-', '_', ' ', '\t'], "");
    plain(one) == plain(other)
}

/// The file that a value of `EvalFile` names, if any. Windows copies a path with quotes around it.
pub fn eval_file(value: &str) -> Option<&Path> {
    let path = value.trim_matches('"');
    (!path.is_empty() && path != EMPTY).then(|| Path::new(path))
}

/// `options` with one of them changed. Any dialect's name for it will do.
pub fn with_value(mut options: Options, name: &str, value: &str) -> Result<Options, OptionError> {
    let alias = ALIASES.iter().find(|(alias, _)| is_same(name, alias));
    let wanted = alias.map_or(name, |&(_, declared)| declared);
    let entry = ENTRIES.iter().chain(UNDECLARED).find(|entry| is_among(wanted, &entry.names));
    let kind = &entry.ok_or_else(|| OptionError::Unknown(name.to_owned()))?.kind;
    match kind.set(&mut options, value) {
        Some(()) => Ok(options),
        None => Err(OptionError::Value {
            name: name.to_owned(),
            expected: kind.expected(),
            value: value.to_owned(),
        }),
    }
}

impl Kind {
    fn set(&self, options: &mut Options, value: &str) -> Option<()> {
        match self {
            Self::Check(field) => {
                *field(options) = match value.to_ascii_lowercase().as_str() {
                    "true" | "1" => true,
                    "false" | "0" => false,
                    _ => return None,
                }
            }
            Self::Spin(range, field) => {
                *field(options) = value.parse().ok().filter(|number| range.contains(number))?;
            }
            Self::Combo(choices) => {
                let (_, choose) = choices.iter().find(|(name, _)| is_same(name, value))?;
                choose(options);
            }
        }
        Some(())
    }

    fn expected(&self) -> String {
        match self {
            Self::Check(_) => "true or false".to_owned(),
            Self::Spin(range, _) => format!("a number from {} to {}", range.start(), range.end()),
            Self::Combo(choices) => format!("one of {}", names(choices).join(", ")),
        }
    }

    fn usi_form(&self, mut defaults: Options) -> String {
        match self {
            Self::Check(field) => format!("check default {}", field(&mut defaults)),
            Self::Spin(range, field) => {
                let (min, max) = (range.start(), range.end());
                format!("spin default {} min {min} max {max}", field(&mut defaults))
            }
            Self::Combo(choices) => {
                let default = current(choices, defaults);
                format!("combo default {default} var {}", names(choices).join(" var "))
            }
        }
    }

    fn xboard_form(&self, mut defaults: Options) -> String {
        match self {
            Self::Check(field) => format!("-check {}", u8::from(*field(&mut defaults))),
            Self::Spin(range, field) => {
                format!("-spin {} {} {}", field(&mut defaults), range.start(), range.end())
            }
            Self::Combo(choices) => {
                let default = current(choices, defaults);
                let starred = |name| format!("{}{name}", if name == default { "*" } else { "" });
                let names: Vec<_> = names(choices).into_iter().map(starred).collect();
                format!("-combo {}", names.join(" /// "))
            }
        }
    }
}

fn names(choices: &[Choice]) -> Vec<&'static str> {
    choices.iter().map(|&(name, _)| name).collect()
}

/// The choice in force is the one that would change nothing.
fn current(choices: &[Choice], options: Options) -> &'static str {
    let is_current = |(_, choose): &&Choice| {
        let mut chosen = options;
        choose(&mut chosen);
        chosen == options
    };
    choices.iter().find(is_current).map_or("", |&(name, _)| name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_declared_default_can_be_sent_back_and_changes_nothing() {
        for dialect in [Dialect::Usi, Dialect::Uci] {
            let defaults = dialect.default_options();
            for line in declarations(dialect) {
                let words: Vec<_> = line.split(' ').collect();
                assert_eq!((words[3], words[5]), ("type", "default"), "{line}");
                if is_eval_file(words[2]) {
                    assert_eq!(eval_file(words[6]), None);
                } else {
                    assert_eq!(with_value(defaults, words[2], words[6]), Ok(defaults), "{line}");
                }
            }
        }
    }

    #[test]
    fn names_and_values_are_read_as_people_type_them() {
        let set = |name, value| with_value(Options::default(), name, value).unwrap();
        assert_eq!(set("usi_multipv", "3").multi_pv, 3);
        assert_eq!(set("Move Overhead", "1000").overhead_ms, 1000);
        assert_eq!([set("MaxPlies", "9").max_plies, set("MaxMovesToDraw", "9").max_plies], [9, 9]);
        assert!(set("USI_AnalyseMode", "true").analyse_mode);
        assert_eq!(set("Impasse", "Try rule").impasse, Impasse::TryRule);
        assert!(set("Promote on entry", "1").chu.promote_on_entry);
        assert!(set("promoteonentry", "True").chu.promote_on_entry);
    }

    #[test]
    fn a_refusal_says_what_would_do() {
        let refusal = |name, value| with_value(Options::default(), name, value).unwrap_err();
        assert_eq!(refusal("", "1"), OptionError::Unknown(String::new()));
        assert_eq!(
            refusal("Level", "21").to_string(),
            "Level takes a number from 1 to 20, not '21'"
        );
        assert_eq!(refusal("Rules", "").to_string(), "Rules takes one of classic, lishogi, not ''");
    }
}
