//! The flags that choose a game, its rules and a position.

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Arg, ArgAction, ArgMatches, Command};

use crate::record::{Overrides, read_position};
use crate::variant::{Board, Handicap, RULE_OPTIONS, RULE_SET, RuleOption, Rules, Variant};

#[derive(Clone, Copy, Debug, clap::Args)]
pub struct GameFlag {
    /// The game
    #[arg(long, value_parser = game_parser(), default_value = Variant::USI_DEFAULT.game_name())]
    pub game: Variant,
}

fn game_parser() -> impl TypedValueParser<Value = Variant> {
    let names =
        Variant::GAMES.map(|game| PossibleValue::new(game.game_name()).alias(game.usi_name()));
    PossibleValuesParser::new(names).try_map(|name| Variant::of_game(&name).ok_or(name))
}

/// `--game`, and a flag for each rule option, where a record may supply what they leave out.
#[derive(Clone, Copy, Debug)]
pub struct RecordArgs {
    pub overrides: Overrides,
}

impl clap::Args for RecordArgs {
    fn augment_args(command: Command) -> Command {
        let help = format!(
            "The game [default: that of the record, or else {}]",
            Variant::USI_DEFAULT.game_name()
        );
        let game = Arg::new("game").long("game").value_name("GAME").value_parser(game_parser());
        command.arg(game.help(help)).args(RULE_OPTIONS.map(rule_flag))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

fn rule_flag(option: &RuleOption) -> Arg {
    let flag = Arg::new(option.flag).long(option.flag);
    if option.is_switch() {
        let switch = flag.action(ArgAction::Set).num_args(0).default_missing_value("true");
        return switch.help(option.help);
    }
    let help = format!("{} [default: {}]", option.help, option.values[0]);
    flag.value_parser(PossibleValuesParser::new(option.values)).value_name("RULE").help(help)
}

impl clap::FromArgMatches for RecordArgs {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut overrides = Overrides::default();
        if let Some(&game) = matches.get_one("game") {
            overrides = overrides.with_game(game);
        }
        for option in RULE_OPTIONS {
            let Some(value) = matches.get_one::<String>(option.flag) else { continue };
            overrides = overrides.with_option(option.name, value).expect("clap checked the value");
        }
        Ok(Self { overrides })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|args| *self = args)
    }
}

impl RecordArgs {
    /// The rules where there is no record. A flag that would have no effect is refused.
    pub fn rules(self) -> Result<Rules, String> {
        let rules = self.overrides.apply(Variant::USI_DEFAULT.into());
        // A script may name a rule set whatever the game.
        let has_no_effect = |option: &&RuleOption| {
            option.name != RULE_SET.name && !option.variants.contains(&rules.variant())
        };
        let Some(option) = self.overrides.options().map(|(option, _)| option).find(has_no_effect)
        else {
            return Ok(rules);
        };
        let needed = Rules::from(option.variants[0]);
        let rule_set = needed.options().find(|(own, _)| own.name == RULE_SET.name);
        let rule_set = rule_set.map(|(_, set)| format!(" and --rules {set}")).unwrap_or_default();
        Err(format!("--{} needs --game {}{rule_set}", option.flag, needed.variant().game_name()))
    }
}

/// The flags of [`RecordArgs`], for a command that reads no record.
#[derive(Clone, Copy, Debug)]
pub struct GameArgs {
    pub rules: Rules,
}

impl clap::Args for GameArgs {
    fn augment_args(command: Command) -> Command {
        GameFlag::augment_args(command).args(RULE_OPTIONS.map(rule_flag))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for GameArgs {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let conflict = |cause| clap::Error::raw(clap::error::ErrorKind::ArgumentConflict, cause);
        Ok(Self { rules: RecordArgs::from_arg_matches(matches)?.rules().map_err(conflict)? })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|args| *self = args)
    }
}

#[derive(Clone, Debug, clap::Args)]
pub struct PositionArgs {
    /// The position, in SFEN or XBoard's FEN [default: the start of the game]
    #[arg(long)]
    pub sfen: Option<String>,
    /// Start from a handicap, by its English or Japanese name, such as bishop, 二枚落ち or 2-lions
    #[arg(long, value_name = "NAME", conflicts_with = "sfen")]
    pub handicap: Option<String>,
    /// Moves to play first, in USI notation
    #[arg(long, num_args = 1.., value_name = "MOVE")]
    pub moves: Vec<String>,
}

impl PositionArgs {
    pub fn board(&self, rules: Rules) -> Result<Board, String> {
        let handicap =
            self.handicap.as_deref().map(|name| handicap_sfen(name, rules)).transpose()?;
        let sfen = handicap.as_deref().or(self.sfen.as_deref()).unwrap_or("startpos");
        // People paste a whole `position` line as often as a bare SFEN.
        let words = || sfen.trim_start_matches('\u{feff}').split_whitespace();
        let has = |keyword| words().any(|word| word == keyword);
        let before = if has("sfen") || has("fen") || has("position") { "" } else { "sfen" };
        let after = if has("moves") { "" } else { "moves" };
        let text = format!("{before} {sfen} {after} {}", self.moves.join(" "));
        read_position(&text, rules).map_err(|error| error.to_string())
    }
}

fn handicap_sfen(name: &str, rules: Rules) -> Result<String, String> {
    if let Some(board) = Handicap::find(rules.variant(), name).and_then(|it| it.board(rules)) {
        return Ok(board.sfen());
    }
    let other = Variant::GAMES.into_iter().find(|&game| Handicap::find(game, name).is_some());
    if let Some(game) = other.map(Variant::game_name) {
        return Err(format!("'{name}' is a handicap of {game}: use --game {game}"));
    }
    let names: Vec<_> = Handicap::all(rules.variant()).iter().map(|it| it.english).collect();
    let game = rules.variant().game_name();
    Err(format!("unknown handicap '{name}': {game} has {}", names.join(", ")))
}
