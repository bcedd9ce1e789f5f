//! `shishi book`.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::setup::RecordArgs;
use super::shared::{CommandResult, MAX_ERRORS_SHOWN, records_in, refuse_input_as_output};
use crate::base::file;
use crate::book::{Book, BookBuilder};

#[derive(clap::Args)]
pub struct Args {
    /// Game records in any format, or - for standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The book to write, in YaneuraOu's format
    #[arg(long, value_name = "BOOK.db")]
    output: PathBuf,
    /// How many plies of each game to take
    #[arg(long, value_name = "N", default_value_t = 32, value_parser = clap::value_parser!(u16).range(1..))]
    plies: u16,
    #[command(flatten)]
    game: RecordArgs,
}

pub fn run(args: Args) -> CommandResult {
    let output = args.output.display();
    if args.output == Path::new("-") {
        return Err("--output takes the name of a file".into());
    }
    refuse_input_as_output(&args.files, &args.output)?;
    if holds_something_else(&args.output) {
        return Err(format!("{output} exists and is no book: choose another --output").into());
    }
    let (book, read, refused) = read(&args)?;
    let loss = format!("{refused} of {} games could not be read", read + refused);
    // Part of the games is worth having, but not in place of a book that may hold them all.
    if refused > 0 && (book.positions() == 0 || args.output.exists()) {
        return Err(format!("{loss}, so {output} was not written").into());
    }
    if book.positions() == 0 {
        return Err(format!("the records have no moves, so {output} was not written").into());
    }
    let written = file::replace(&args.output, book.to_string().as_bytes());
    written.map_err(|error| format!("cannot write {output}: {error}"))?;
    writeln!(io::stdout(), "{output}: {} positions from {read} games", book.positions())?;
    if refused > 0 { Err(loss.into()) } else { Ok(()) }
}

/// A shell turns `--output *.kif` into an output that is a record, and is no input.
fn holds_something_else(path: &Path) -> bool {
    path.extension().is_none_or(|extension| !extension.eq_ignore_ascii_case("db"))
        && fs::metadata(path).is_ok_and(|file| file.len() > 0)
        && Book::open(path).is_err()
}

/// The book, with how many games were read and how many refused. Each refusal is reported.
fn read(args: &Args) -> io::Result<(BookBuilder, usize, usize)> {
    let (mut book, mut read, mut refused) = (BookBuilder::default(), 0, 0);
    let plies = usize::from(args.plies);
    for record in args.files.iter().flat_map(|path| records_in(path, args.game.overrides)) {
        match record {
            Ok(record) => {
                // One more ply gives the last move its reply.
                book.add(&record.board_at(plies + 1), plies);
                read += 1;
            }
            Err(error) => {
                refused += 1;
                if refused <= MAX_ERRORS_SHOWN {
                    writeln!(io::stderr(), "error: {error}")?;
                }
            }
        }
    }
    Ok((book, read, refused))
}
