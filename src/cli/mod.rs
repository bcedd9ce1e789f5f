//! The command line.

mod solve;
mod tournament;

use std::error::Error;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// The error is printed as one line, so it names its cause.
type CommandResult = Result<(), Box<dyn Error>>;

/// A chu shogi and shogi engine. With no command, it speaks USI, UCI or XBoard on standard input.
#[derive(Parser)]
#[command(version)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Solve mating problems
    Solve(solve::Args),
    /// Play two engines against each other
    Match(tournament::Args),
}

/// The `shishi` program.
pub fn main() -> ExitCode {
    env_logger::Builder::from_env(env_logger::Env::new().filter_or("SHISHI_LOG", "off")).init();
    match run(Cli::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(cli: Cli) -> CommandResult {
    match cli.command {
        Some(Command::Solve(args)) => solve::run(args),
        Some(Command::Match(args)) => tournament::run(args),
        None => {
            crate::protocol::serve();
            Ok(())
        }
    }
}
