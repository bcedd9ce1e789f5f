//! The one list of options, which each dialect prints and sets in its own way.

use std::ops::RangeInclusive;
use std::path::Path;

use thiserror::Error;

use super::dialect::Dialect;
use crate::base::Colour;
use crate::base::host::{MAX_HASH_MEGABYTES, MAX_THREADS};
use crate::engine::{MAX_LEVEL, Options};
use crate::mate::Interpositions;
use crate::variant::{RULE_OPTIONS, RuleOption, Variant, is_same_word};

pub const FIRST_RANK: &str = "First rank";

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

/// The options that are not part of [`Options`], since setting them reads a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileOption {
    Eval,
    Book,
}

const FILE_OPTIONS: [(&str, FileOption); 2] =
    [("BookFile", FileOption::Book), ("EvalFile", FileOption::Eval)];

#[derive(Clone)]
enum OptionKind {
    Check(fn(&mut Options) -> &mut bool),
    Spin(RangeInclusive<i32>, fn(&mut Options) -> &mut i32),
    /// The choice of game.
    Game,
    /// Which side solves for mate, if either.
    Tsume,
    Interpositions,
    Rule(&'static RuleOption),
}

#[derive(Clone)]
struct EngineOption {
    /// Under USI, UCI and XBoard. Empty where the dialect has a command instead, or nothing.
    names: [&'static str; 3],
    kind: OptionKind,
}

const fn named(names: [&'static str; 3], kind: OptionKind) -> EngineOption {
    EngineOption { names, kind }
}

const fn shared(name: &'static str, kind: OptionKind) -> EngineOption {
    EngineOption { names: [name; 3], kind }
}

const VARIANT: [&str; 3] = ["USI_Variant", "UCI_Variant", ""];

#[rustfmt::skip]
const OPTIONS: &[EngineOption] = {
    use OptionKind::{Check, Game, Interpositions, Spin, Tsume};
    &[
        named(VARIANT, Game),
        named(["USI_Hash", "Hash", ""], Spin(1..=MAX_HASH_MEGABYTES, |o| &mut o.hash_megabytes)),
        named(["Threads", "Threads", ""], Spin(1..=MAX_THREADS, |o| &mut o.threads)),
        named(["USI_Ponder", "Ponder", ""], Check(|o| &mut o.ponder)),
        named(["USI_OwnBook", "OwnBook", "OwnBook"], Check(|o| &mut o.own_book)),
        shared("MultiPV", Spin(1..=800, |o| &mut o.multi_pv)),
        shared("Level", Spin(0..=MAX_LEVEL, |o| &mut o.level)),
        shared("Variety", Spin(0..=200, |o| &mut o.variety)),
        shared("MoveOverhead", Spin(0..=10_000, |o| &mut o.overhead_ms)),
        named(["", "", "Resign"], Check(|o| &mut o.resign)),
        shared("ResignScore", Spin(0..=30_000, |o| &mut o.resign_score)),
        shared("Contempt", Spin(-200..=200, |o| &mut o.contempt)),
        named(["MaxMovesToDraw", "MaxPlies", "MaxPlies"], Spin(0..=100_000, |o| &mut o.max_plies)),
        named(["", "", "Tsume"], Tsume),
        named(["Interpositions", "", "Interpositions"], Interpositions),
        named(["", "", FIRST_RANK], Spin(0..=1, |o| &mut o.first_rank)),
    ]
};

/// Options that a client sets by itself, and that would only puzzle a user in its dialog.
const UNDECLARED: &[EngineOption] = &[named(
    ["USI_AnalyseMode", "UCI_AnalyseMode", ""],
    OptionKind::Check(|o| &mut o.analyse_mode),
)];

fn declared_options() -> impl Iterator<Item = EngineOption> {
    let rule = |rule: &'static RuleOption| {
        named([rule.name, rule.name, rule.xboard_name], OptionKind::Rule(rule))
    };
    OPTIONS.iter().cloned().chain(RULE_OPTIONS.map(rule))
}

/// The lines that declare the dialect's options, with their defaults.
pub fn declarations(dialect: Dialect) -> impl Iterator<Item = String> {
    let declared = declared_options().filter_map(move |option| {
        let name = option.names[dialect as usize];
        let defaults = dialect.default_options();
        (!name.is_empty()).then(|| match dialect {
            Dialect::XBoard => {
                format!("feature option=\"{name} {}\"", option.kind.widget(defaults).xboard_form())
            }
            _ => format!("option name {name} type {}", option.kind.widget(defaults).usi_form()),
        })
    });
    declared.chain(FILE_OPTIONS.map(|(name, _)| match dialect {
        Dialect::Usi => format!("option name {name} type filename default {EMPTY}"),
        Dialect::Uci => format!("option name {name} type string default {EMPTY}"),
        Dialect::XBoard => format!("feature option=\"{name} -file \""),
    }))
}

pub fn file_option(name: &str) -> Option<FileOption> {
    FILE_OPTIONS.into_iter().find(|(own, _)| is_same_word(name, own)).map(|(_, option)| option)
}

pub fn is_variant(name: &str) -> bool {
    is_among(name, &VARIANT)
}

fn is_among(name: &str, names: &[&str]) -> bool {
    names.iter().any(|known| !known.is_empty() && is_same_word(name, known))
}

/// The file that the value of a [`FileOption`] names, if any. Windows copies a path with quotes
/// around it.
pub fn path(value: &str) -> Option<&Path> {
    let path = value.trim_matches('"');
    (!path.is_empty() && path != EMPTY).then(|| Path::new(path))
}

/// `options` with one of them changed. Any dialect's name for it will do.
pub fn with_value(mut options: Options, name: &str, value: &str) -> Result<Options, OptionError> {
    let alias = ALIASES.iter().find(|(alias, _)| is_same_word(name, alias));
    let wanted = alias.map_or(name, |&(_, declared)| declared);
    let option = declared_options()
        .chain(UNDECLARED.iter().cloned())
        .find(|option| is_among(wanted, &option.names));
    let kind = &option.ok_or_else(|| OptionError::Unknown(name.to_owned()))?.kind;
    match kind.set(&mut options, value) {
        Some(()) => Ok(options),
        None => Err(OptionError::Value {
            name: name.to_owned(),
            expected: kind.widget(options).expected(),
            value: value.to_owned(),
        }),
    }
}

const TSUME_ATTACKERS: [(&str, Option<Colour>); 3] =
    [("no", None), ("Sente mates", Some(Colour::Sente)), ("Gote mates", Some(Colour::Gote))];

/// An option's type and value, as a client is told them.
enum Widget {
    Check(bool),
    Spin(i32, RangeInclusive<i32>),
    Combo(&'static str, Vec<&'static str>),
}

impl OptionKind {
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
            Self::Game => {
                let game =
                    Variant::GAMES.into_iter().find(|game| is_same_word(game.usi_name(), value))?;
                options.rules = options.rules.with_game(game);
            }
            Self::Tsume => {
                (_, options.tsume_attacker) =
                    *TSUME_ATTACKERS.iter().find(|(name, _)| is_same_word(name, value))?;
            }
            Self::Interpositions => {
                options.interpositions =
                    Interpositions::ALL.into_iter().find(|it| is_same_word(it.name(), value))?;
            }
            Self::Rule(rule) => options.rules = rule.set(options.rules, value).ok()?,
        }
        Some(())
    }

    fn widget(&self, mut options: Options) -> Widget {
        match self {
            Self::Check(field) => Widget::Check(*field(&mut options)),
            Self::Spin(range, field) => Widget::Spin(*field(&mut options), range.clone()),
            Self::Game => Widget::Combo(
                options.rules.variant().usi_name(),
                Variant::GAMES.map(Variant::usi_name).into(),
            ),
            Self::Tsume => {
                let names = TSUME_ATTACKERS.map(|(name, _)| name);
                Widget::Combo(
                    names[options.tsume_attacker.map_or(0, |side| 1 + side.index())],
                    names.into(),
                )
            }
            Self::Interpositions => Widget::Combo(
                options.interpositions.name(),
                Interpositions::ALL.map(Interpositions::name).into(),
            ),
            Self::Rule(rule) if rule.is_switch() => {
                Widget::Check(rule.value(options.rules) == "true")
            }
            Self::Rule(rule) => Widget::Combo(rule.value(options.rules), rule.values.into()),
        }
    }
}

impl Widget {
    fn expected(&self) -> String {
        match self {
            Self::Check(_) => "true or false".to_owned(),
            Self::Spin(_, range) => format!("a number from {} to {}", range.start(), range.end()),
            Self::Combo(_, names) => format!("one of {}", names.join(", ")),
        }
    }

    fn usi_form(&self) -> String {
        match self {
            Self::Check(value) => format!("check default {value}"),
            Self::Spin(value, range) => {
                format!("spin default {value} min {} max {}", range.start(), range.end())
            }
            Self::Combo(value, names) => {
                format!("combo default {value} var {}", names.join(" var "))
            }
        }
    }

    fn xboard_form(&self) -> String {
        match self {
            Self::Check(value) => format!("-check {}", u8::from(*value)),
            Self::Spin(value, range) => format!("-spin {value} {} {}", range.start(), range.end()),
            Self::Combo(value, names) => {
                let starred = |name| format!("{}{name}", if name == value { "*" } else { "" });
                format!("-combo {}", names.iter().map(starred).collect::<Vec<_>>().join(" /// "))
            }
        }
    }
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
                if file_option(words[2]).is_some() {
                    assert_eq!(path(words[6]), None);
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
        assert_eq!(
            set("Impasse", "Try rule").rules,
            Options::default().rules.with_option("Impasse", "try-rule").unwrap()
        );
        assert!(set("Promote on entry", "1").rules.chu.promote_on_entry);
        assert!(set("promoteonentry", "True").rules.chu.promote_on_entry);
    }

    #[test]
    fn a_refusal_says_what_would_do() {
        let refusal = |name, value| with_value(Options::default(), name, value).unwrap_err();
        assert_eq!(refusal("", "1"), OptionError::Unknown(String::new()));
        assert_eq!(
            refusal("Level", "21").to_string(),
            "Level takes a number from 0 to 20, not '21'"
        );
        assert_eq!(refusal("Rules", "").to_string(), "Rules takes one of classic, lishogi, not ''");
    }
}
