//! `shishi match`.

mod cross_table;
mod key_values;
mod report;

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use indicatif::{ProgressBar, ProgressStyle};

use self::key_values::KeyValues;
use super::setup::GameArgs;
use super::shared::CommandResult;
use crate::arena::{
    Adjudication, EngineSpec, ExportFormat, MatchConfig, MatchEvent, Openings, RANDOM_PLIES,
    Tournament,
};
use crate::variant::{RuleOption, Rules};

const MAX_GAMES: u32 = 1_000_000;

const ENGINE_HELP: &str = "\
Keys of --engine and --each:
  cmd=PROGRAM  arg=WORD  dir=FOLDER  name=NAME  proto=usi|uci|xboard  option.NAME=VALUE
  tc=[MOVES/][MINUTES:]SECONDS[+INCREMENT]  byoyomi=SECONDS  st=SECONDS  nodes=N  depth=N
  ponder           think on the opponent's time
  timemargin=MS    how late a move may be [default: 100]
  timeout=SECONDS  the longest wait for start-up, or for a move with no time limit [default: 60]

Example:
  shishi match --game chu --engine cmd=shishi --engine cmd=hachu proto=xboard \\
    --games 100 --tc 10+0.1 --concurrency 2 --log match.jsonl";

#[derive(clap::Args)]
#[command(after_help = ENGINE_HELP)]
pub struct Args {
    #[command(flatten)]
    engines: Engines,
    /// Which engines meet [default: round-robin]
    #[arg(long, value_enum, value_name = "TYPE")]
    tournament: Option<Tournament>,
    /// Keys for all the engines
    #[arg(long, num_args = 1.., value_name = "KEY=VALUE")]
    each: Vec<String>,
    /// The clock of each engine with no limit of its own, such as 10+0.1 or 40/60
    #[arg(long)]
    tc: Option<String>,
    /// Games for each pairing, two to an opening [default: 2, or until --sprt decides]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=MAX_GAMES.into()))]
    games: Option<u32>,
    /// Games to play at once
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(1..=512))]
    concurrency: u16,
    #[command(flatten)]
    game: GameArgs,
    /// file=FILE order=sequential|random plies=N [default: 8 random plies]
    #[arg(long, num_args = 1.., value_name = "KEY=VALUE")]
    openings: Vec<String>,
    /// Seeds the random openings, or their order
    #[arg(long, visible_alias = "srand", value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Stop when an SPRT decides: elo0=E elo1=E [alpha=0.05 beta=0.05]
    #[arg(long, num_args = 1.., value_name = "KEY=VALUE")]
    sprt: Vec<String>,
    /// Adjudicate a loss: movecount=N score=CP [twosided=true]
    #[arg(long, num_args = 1.., value_name = "KEY=VALUE")]
    resign: Vec<String>,
    /// Adjudicate a draw: movenumber=N movecount=N score=CP
    #[arg(long, num_args = 1.., value_name = "KEY=VALUE")]
    draw: Vec<String>,
    /// Adjudicate a draw after this many moves by each side
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    maxmoves: Option<u32>,
    /// Save each game as a line of JSON, and resume from the games already there
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
    /// Append the games as PGN, for XBoard
    #[arg(long, value_name = "FILE")]
    pgnout: Option<PathBuf>,
    /// Save each game as a KIF file in this folder, or append them all to a .kif or .kifu file
    #[arg(long, value_name = "PATH")]
    kifout: Option<PathBuf>,
    /// Append the games as USI position lines
    #[arg(long, value_name = "FILE")]
    usiout: Option<PathBuf>,
}

/// The words of each `--engine`, which clap's derive would run together.
struct Engines(Vec<Vec<String>>);

impl clap::FromArgMatches for Engines {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let groups = matches.get_occurrences::<String>("engine").into_iter().flatten();
        Ok(Self(groups.map(|words| words.cloned().collect()).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|engines| *self = engines)
    }
}

impl clap::Args for Engines {
    fn augment_args(command: Command) -> Command {
        let flag = Arg::new("engine").long("engine").value_name("KEY=VALUE").required(true);
        command
            .arg(flag.num_args(1..).action(ArgAction::Append).help("An engine; give two or more"))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

pub fn run(args: Args) -> CommandResult {
    match args.engines.0.len() {
        0 | 1 => return Err("a match needs --engine twice or more".into()),
        3.. if !args.sprt.is_empty() => return Err("--sprt needs exactly two engines".into()),
        _ => {}
    }
    let tc = args.tc.iter().map(|tc| format!("tc={tc}"));
    let shared: Vec<String> = tc.chain(args.each.iter().cloned()).collect();
    let engines = args.engines.0.iter().map(|own| key_values::engine(&shared, own));
    let engines = engines.collect::<Result<Vec<_>, _>>()?;

    play(&args, amended(args.game.rules, &engines), engines)
}

/// An amendment that is turned on for any engine holds for the match.
fn amended(mut rules: Rules, engines: &[EngineSpec]) -> Rules {
    for (name, value) in engines.iter().flat_map(|engine| &engine.options) {
        if let Some(option) = RuleOption::find(name)
            && option.variants.contains(&rules.variant())
            && let Ok(amended) = option.set(rules, value)
            && option.value(amended) == "true"
        {
            rules = amended;
        }
    }
    rules
}

fn play(args: &Args, rules: Rules, engines: Vec<EngineSpec>) -> CommandResult {
    let sprt = optional("--sprt", &args.sprt, key_values::sprt)?;
    let games = args.games.unwrap_or(if sprt.is_some() { MAX_GAMES } else { 2 });
    let exports = [
        (&args.pgnout, ExportFormat::Pgn),
        (&args.kifout, ExportFormat::Kif),
        (&args.usiout, ExportFormat::Usi),
    ];
    let config = MatchConfig {
        tournament: args.tournament.unwrap_or_default(),
        concurrency: args.concurrency.into(),
        adjudication: Adjudication {
            resign: optional("--resign", &args.resign, key_values::resign)?,
            draw: optional("--draw", &args.draw, key_values::draw)?,
            max_moves: args.maxmoves.map(|moves| moves as usize),
        },
        openings: openings(args, rules)?,
        sprt,
        log: args.log.clone(),
        exports: exports
            .iter()
            .filter_map(|&(path, format)| Some((path.clone()?, format)))
            .collect(),
        ..MatchConfig::new(engines, rules, games as usize)
    };

    static INTERRUPTED: AtomicBool = AtomicBool::new(false);
    // This fails where a signal is ignored, as under nohup. The log is safe without a handler.
    let _ = ctrlc::try_set_handler(|| INTERRUPTED.store(true, Relaxed));
    let games = config.total_games();
    let bar = ProgressBar::new(games as u64);
    let template = if sprt.is_some() {
        "{pos} games: {wide_msg}"
    } else {
        "{pos}/{len} games, {eta} left: {wide_msg}"
    };
    bar.set_style(ProgressStyle::with_template(template)?);
    // A closed output pipe is no reason to stop playing.
    let print = |text: &str| _ = bar.suspend(|| writeln!(io::stdout(), "{text}"));
    let result = config.run(&|| INTERRUPTED.load(Relaxed), &mut |event| match event {
        MatchEvent::Warning(text) => _ = writeln!(io::stderr(), "warning: {text}"),
        MatchEvent::Started(standings) => {
            if standings.games() > 0 {
                print(&format!("Resuming after {} games", standings.games()));
            }
            bar.set_position(standings.games() as u64);
            bar.reset_eta();
            bar.set_message(report::progress(standings, &standings.pairings[0], sprt));
        }
        MatchEvent::Finished(game, standings) => {
            let progress = report::progress(standings, standings.pairing_of(game), sprt);
            print(&report::game_line(game));
            if !io::stderr().is_terminal() {
                print(&format!("  {}/{games} games: {progress}", standings.games()));
            }
            bar.set_message(progress);
            bar.inc(1);
        }
    });
    bar.finish_and_clear();
    let is_tournament = args.tournament.is_some() || config.engines.len() > 2;
    print(&report::summary(&result?, sprt, is_tournament));
    match (INTERRUPTED.load(Relaxed), &args.log) {
        (false, _) => Ok(()),
        (true, Some(_)) => Err("interrupted; the same command carries on".into()),
        (true, None) => Err("interrupted".into()),
    }
}

fn optional<T>(
    flag: &str,
    words: &[String],
    read: fn(&mut KeyValues) -> Result<T, String>,
) -> Result<Option<T>, String> {
    (!words.is_empty()).then(|| KeyValues::read(flag, words, read)).transpose()
}

fn openings(args: &Args, rules: Rules) -> Result<Openings, String> {
    let mut words = args.openings.clone();
    if let Some(path) = words.first_mut().filter(|word| !word.contains('=')) {
        path.insert_str(0, "file=");
    }
    let (file, plies, shuffled) = KeyValues::read("--openings", &words, |words| {
        let shuffled = words.choice("order", [("sequential", false), ("random", true)])?;
        Ok((words.text("file"), words.number("plies", 0..=1000)?, shuffled == Some(true)))
    })?;
    let Some(file) = file else {
        return Ok(Openings::Random { plies: plies.unwrap_or(RANDOM_PLIES), seed: args.seed });
    };
    let (plies, seed) = (plies.unwrap_or(usize::MAX), shuffled.then_some(args.seed));
    Openings::read(Path::new(&file), rules, plies, seed).map_err(|error| error.to_string())
}
