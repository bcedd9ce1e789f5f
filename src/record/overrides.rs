//! Which rules a record is read under: those that it states, unless its reader knows better.

use super::game_record::GameRecord;
use super::headers::Headers;
use crate::variant::{RULE_OPTIONS, RULE_SET, RuleError, RuleOption, Rules, Variant};

/// The game and the rule options that hold whatever a record says. By default there are none.
/// Made from [`Rules`], it fixes them all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Overrides {
    pub(super) game: Option<Variant>,
    /// For each of [`RULE_OPTIONS`].
    values: [Option<&'static str>; RULE_OPTIONS.len()],
}

impl Overrides {
    /// Fixes the game. Its rule set is the option `Rules`, whichever variant names the game here.
    pub fn with_game(self, game: Variant) -> Self {
        Self { game: Some(game), ..self }
    }

    /// Fixes an option, as [`Rules::with_option`] takes it.
    pub fn with_option(self, name: &str, value: &str) -> Result<Self, RuleError> {
        let option = RuleOption::find(name).ok_or_else(|| RuleError::Unknown(name.to_owned()))?;
        Ok(self.with(option, option.value(option.set(option.variants[0].into(), value)?)))
    }

    fn with(mut self, option: &RuleOption, value: &'static str) -> Self {
        let index = RULE_OPTIONS.iter().position(|own| own.name == option.name);
        self.values[index.expect("every option is listed")] = Some(value);
        self
    }

    pub(crate) fn options(self) -> impl Iterator<Item = (&'static RuleOption, &'static str)> {
        RULE_OPTIONS.into_iter().zip(self.values).filter_map(|(option, it)| Some((option, it?)))
    }

    pub(super) fn fixes_rule_set(self) -> bool {
        self.options().any(|(option, _)| option.name == RULE_SET.name)
    }

    pub(crate) fn apply(self, rules: Rules) -> Rules {
        let rules = self.options().fold(rules, |rules, (option, value)| option.with(rules, value));
        rules.with_game(self.game.unwrap_or(rules.variant()))
    }

    /// Reads a `Rules` header such as `classic okazaki`. `None` if it is about something else.
    pub(super) fn from_header(text: &str) -> Option<Self> {
        let settings = RULE_OPTIONS
            .iter()
            .flat_map(|&option| option.values.iter().rev().map(move |&value| (option, value)));
        text.split_whitespace().try_fold(Self::default(), |stated, word| {
            let (option, value) =
                settings.clone().find(|&(option, value)| name(option, value) == word)?;
            Some(stated.with(option, value))
        })
    }
}

impl From<Rules> for Overrides {
    fn from(rules: Rules) -> Self {
        let game = Self::default().with_game(rules.variant());
        rules.options().fold(game, |fixed, (option, value)| fixed.with(option, value))
    }
}

/// A switch goes by its flag, and is named only when on.
fn name(option: &RuleOption, value: &'static str) -> &'static str {
    if option.is_switch() { option.flag } else { value }
}

/// The record's headers, with one for its rule options that are not the default, and one for a
/// lion that has just been taken. The rule set is there in any case if `states_rule_set`.
pub(super) fn headers_with_rules(record: &GameRecord, states_rule_set: bool) -> Headers {
    let is_stated = |&(option, value): &(&RuleOption, &str)| {
        value != option.values[0] || states_rule_set && option.name == RULE_SET.name
    };
    let stated = record.start().rules().options().filter(is_stated);
    let words: Vec<_> = stated.map(|(option, value)| name(option, value)).collect();
    let mut headers = record.headers.clone();
    if !words.is_empty() {
        headers.set(Headers::RULES, words.join(" "));
    }
    if !record.start().variant().has_hands() {
        let sfen = record.start().sfen();
        headers.set(Headers::LION_CAPTURE, sfen.split(' ').nth(2).unwrap_or("-").replace('-', ""));
    }
    headers
}
