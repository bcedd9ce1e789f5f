//! The command line.

mod analyse;
mod bench;
mod book;
mod calibrate;
mod convert;
mod datagen;
mod generation;
mod perft;
#[cfg(feature = "tune")]
mod policy;
mod progress;
mod review;
mod setup;
mod shared;
mod solve;
mod tournament;
mod train;
#[cfg(feature = "tune")]
mod tune;

use std::error::Error;
use std::io::{self, Write};
use std::process::ExitCode;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Parser, Subcommand};

use self::shared::{CommandResult, SendError};
use crate::base::isa::InstructionSet;
use crate::search::STACK_BYTES;

/// A chu shogi and shogi engine. With no command, it speaks USI, UCI or XBoard on standard input.
#[derive(Parser)]
#[command(version)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    /// Use no instruction set above this one [default: the best that the CPU has]
    #[arg(long, global = true, env = "SHISHI_ISA", value_parser = isa_parser())]
    isa: Option<InstructionSet>,
}

fn isa_parser() -> impl TypedValueParser<Value = InstructionSet> {
    PossibleValuesParser::new(InstructionSet::ALL.map(InstructionSet::name))
        .try_map(|name| InstructionSet::ALL.into_iter().find(|set| set.name() == name).ok_or(name))
}

#[derive(Subcommand)]
enum Command {
    /// Judge every move of a game, and show where it went wrong
    Review(review::Args),
    /// Show the board, the search as it deepens, and the best move
    Analyse(analyse::Args),
    /// Rewrite game records in another format
    Convert(convert::Args),
    /// Time a fixed search of fixed positions
    Bench(bench::Args),
    /// Count the lines of a given length
    Perft(perft::Args),
    /// Solve mating problems
    Solve(solve::Args),
    /// Make an opening book from game records
    Book(book::Args),
    /// Play a match or a tournament between engines
    Match(tournament::Args),
    /// Play games against itself, to train on
    Datagen(datagen::Args),
    /// Train a network on games from `datagen`
    Train(train::Args),
    /// Play, train, and keep the new network if it wins a match
    Generation(generation::Args),
    /// Fit the expected result to games from `datagen`, and check it on others
    Calibrate(calibrate::Args),
    /// Tune the parameters of the search by self-play
    #[cfg(feature = "tune")]
    Tune(tune::Args),
    /// Train the policy that orders quiet moves, by self-play
    #[cfg(feature = "tune")]
    Policy(policy::Args),
}

/// The `shishi` program.
pub fn main() -> ExitCode {
    env_logger::Builder::from_env(env_logger::Env::new().filter_or("SHISHI_LOG", "off")).init();
    match run(Cli::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        // A reader such as `head` closed the pipe, which is no failure.
        Err(error) if is_broken_pipe(&*error) => ExitCode::SUCCESS,
        Err(error) => {
            let _ = writeln!(io::stderr(), "error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(cli: Cli) -> CommandResult {
    if let Some(set) = cli.isa {
        set.make_ceiling();
    }
    match cli.command {
        Some(Command::Review(args)) => review::run(args),
        Some(Command::Analyse(args)) => on_large_stack(|| analyse::run(args)),
        Some(Command::Bench(args)) => on_large_stack(|| bench::run(args)),
        Some(Command::Convert(args)) => convert::run(args),
        Some(Command::Book(args)) => book::run(args),
        Some(Command::Perft(args)) => perft::run(args),
        Some(Command::Solve(args)) => on_large_stack(|| solve::run(args)),
        Some(Command::Match(args)) => tournament::run(args),
        Some(Command::Datagen(args)) => datagen::run(args),
        Some(Command::Train(args)) => train::run(args),
        Some(Command::Generation(args)) => generation::run(args),
        Some(Command::Calibrate(args)) => calibrate::run(args),
        #[cfg(feature = "tune")]
        Some(Command::Tune(args)) => tune::run(args),
        #[cfg(feature = "tune")]
        Some(Command::Policy(args)) => policy::run(args),
        None => crate::protocol::serve(),
    }
}

/// Windows gives the main thread too little stack for a search.
fn on_large_stack(command: impl FnOnce() -> Result<(), SendError> + Send) -> CommandResult {
    std::thread::scope(|scope| {
        let thread =
            std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, command)?;
        thread
            .join()
            .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            .map_err(|error| error as _)
    })
}

fn is_broken_pipe(error: &(dyn Error + 'static)) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
