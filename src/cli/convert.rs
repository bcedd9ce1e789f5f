//! `shishi convert`.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::setup::RecordArgs;
use super::shared::{CommandResult, MAX_ERRORS_SHOWN, records_in, refuse_input_as_output};
use crate::base::file;
use crate::record::Format;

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
    refuse_input_as_output(&args.files, path)?;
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
        for record in records_in(path, args.game.overrides) {
            let text = record.map_err(|error| error.to_string()).and_then(|record| {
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
