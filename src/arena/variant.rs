//! What each game and its rules are called, in a log and to an engine.

use crate::chu::{self, Chu, RuleSet};
use crate::game::Searchable;
use crate::shogi::{self, Impasse, Shogi};

/// A rule, as the engine option that sets it.
#[derive(Clone, Copy, Debug)]
pub struct RuleOption {
    pub usi: &'static str,
    pub xboard: &'static str,
    /// A switch is `true` or `false`.
    pub value: &'static str,
}

/// A game that the arena can referee.
pub trait Variant: Searchable {
    /// On the command line, in logs, in PGN and in XBoard's `variant`.
    const NAME: &str;
    /// The value of `USI_Variant`.
    const USI_NAME: &str;

    fn rule_options(rules: Self::Rules) -> Vec<RuleOption>;
}

impl Variant for Shogi {
    const NAME: &str = "shogi";
    const USI_NAME: &str = "shogi";

    fn rule_options(rules: shogi::Rules) -> Vec<RuleOption> {
        let value = match rules.impasse {
            Impasse::Points27 => "27-point",
            Impasse::Points24 => "24-point",
            Impasse::TryRule => "try-rule",
            Impasse::None => "none",
        };
        vec![RuleOption { usi: "Impasse", xboard: "Impasse", value }]
    }
}

impl Variant for Chu {
    const NAME: &str = "chu";
    const USI_NAME: &str = "chushogi";

    fn rule_options(rules: chu::Rules) -> Vec<RuleOption> {
        let value = match rules.set {
            RuleSet::Classic => "classic",
            RuleSet::Lishogi => "lishogi",
        };
        let switch =
            |usi, xboard, on| RuleOption { usi, xboard, value: if on { "true" } else { "false" } };
        vec![
            RuleOption { usi: "Rules", xboard: "Rules", value },
            switch("PromoteOnEntry", "Promote on entry", rules.promote_on_entry),
            switch("Okazaki", "Okazaki rule", rules.okazaki),
            switch("AllowRepeats", "Allow repeats", rules.allow_repeats),
        ]
    }
}
