//! `shishi convert`.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::setup::RecordArgs;
use super::shared::CommandResult;
use crate::base::file;
use crate::record::{Format, Records};

/// A file that is no record at all would otherwise get an error for each line.
const MAX_ERRORS_SHOWN: usize = 20;

#[derive(clap::Args)]
pub struct Args {
    /// Records in KIF, KI2, BOD, CSA, JKF, PGN, USI, SFEN or FEN, or - for standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The format to write
    #[arg(long, value_name = "FORMAT", value_parser = format_parser(), ignore_case = true)]
    to: Format,
    /// Where to write [default: standard output]
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    game: RecordArgs,
}

fn format_parser() -> impl TypedValueParser<Value = Format> {
    PossibleValuesParser::new(Format::ALL.map(Format::name)).try_map(|name| {
        Format::ALL.into_iter().find(|it| it.name().eq_ignore_ascii_case(&name)).ok_or(name)
    })
}

pub fn run(args: Args) -> CommandResult {
    let Some(path) = args.output.as_deref().filter(|&path| path != Path::new("-")) else {
        return convert(&args, &mut BufWriter::new(io::stdout().lock()));
    };
    let real = |path: &Path| fs::canonicalize(path).ok();
    if real(path).is_some() && args.files.iter().any(|input| real(input) == real(path)) {
        return Err(format!("{} is an input: choose another --output", path.display()).into());
    }
    let mut bytes = Vec::new();
    let converted = convert(&args, &mut bytes);
    // Part of the games is worth having, but not in place of a file that may hold them all.
    if converted.is_ok() || !bytes.is_empty() && !path.exists() {
        let written = file::replace(path, &bytes);
        written.map_err(|error| format!("cannot write {}: {error}", path.display()))?;
        return converted;
    }
    converted.map_err(|error| format!("{error}, so {} was not written", path.display()).into())
}

/// Reports each game that cannot be converted, and goes on.
fn convert(args: &Args, out: &mut dyn Write) -> CommandResult {
    let (mut written, mut refused) = (0, 0);
    for path in &args.files {
        let (records, error) = match Records::open(path, args.game.overrides) {
            Ok(records) => (Some(records), None),
            Err(error) => (None, Some(Err(error))),
        };
        for record in records.into_iter().flatten().chain(error) {
            let text = record.map_err(|error| error.to_string()).and_then(|record| {
                super::setup::warn_of(&record);
                record.write(args.to).map_err(|error| format!("{}: {error}", path.display()))
            });
            match text {
                Ok(text) => {
                    write!(out, "{}{text}", if written > 0 { args.to.separator() } else { "" })?;
                    written += 1;
                }
                Err(error) => {
                    refused += 1;
                    if refused <= MAX_ERRORS_SHOWN {
                        writeln!(io::stderr(), "error: {error}")?;
                    }
                }
            }
        }
    }
    out.flush()?;
    match refused {
        0 => Ok(()),
        _ => Err(format!("{refused} of {} games could not be converted", written + refused).into()),
    }
}
