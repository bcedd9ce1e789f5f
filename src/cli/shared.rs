//! Types, flags and output that several commands have in common.

use std::error::Error;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use same_file::Handle;

use crate::record::{GameRecord, Overrides, RecordError, Records};
use crate::search::STACK_BYTES;

/// The error is printed as one line, so it names its cause.
pub type CommandResult = Result<(), Box<dyn Error>>;
pub type SendError = Box<dyn Error + Send + Sync>;

/// A file that is no record at all would otherwise get an error for each line.
pub const MAX_ERRORS_SHOWN: usize = 20;

#[derive(Clone, Copy, clap::Args)]
pub struct ThreadArgs {
    /// How many threads to use
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: u16,
}

impl ThreadArgs {
    pub fn pool(self) -> Result<rayon::ThreadPool, rayon::ThreadPoolBuildError> {
        let builder = rayon::ThreadPoolBuilder::new().stack_size(2 * STACK_BYTES);
        builder.num_threads(self.threads.into()).build()
    }
}

pub fn parse_seconds(text: &str) -> Result<Duration, SendError> {
    Ok(Duration::try_from_secs_f64(text.trim().parse()?)?)
}

/// Each game of a file. A file that cannot be read counts as one game that cannot.
pub fn records_in(
    path: &Path,
    overrides: Overrides,
) -> impl Iterator<Item = Result<GameRecord, RecordError>> {
    let (records, error) = match Records::open(path, overrides) {
        Ok(records) => (Some(records), None),
        Err(error) => (None, Some(Err(error))),
    };
    records.into_iter().flatten().chain(error).inspect(|record| record.iter().for_each(warn_of))
}

/// Says so if part of a record was left out.
pub fn warn_of(record: &GameRecord) {
    if let Some(warning) = record.warning() {
        let _ = writeln!(io::stderr(), "warning: {warning}");
    }
}

/// Compares the files and not their names, so it sees through links and a redirected `-`.
pub fn refuse_input_as_output(inputs: &[PathBuf], output: &Path) -> CommandResult {
    // Opening a named pipe could block, or end its writer.
    let open = |path: &Path| path.is_file().then(|| Handle::from_path(path).ok()).flatten();
    let input = |path: &PathBuf| if path == "-" { Handle::stdin().ok() } else { open(path) };
    if open(output).is_some_and(|output| inputs.iter().filter_map(input).any(|it| it == output)) {
        return Err(format!("{} is an input: choose another --output", output.display()).into());
    }
    Ok(())
}

/// The last line of `perft` and `bench`, as OpenBench reads it.
pub fn print_speed(nodes: u64, elapsed: Duration) -> io::Result<()> {
    let per_second = nodes as f64 / elapsed.as_secs_f64().max(1e-9);
    writeln!(io::stdout(), "{nodes} nodes {per_second:.0} nps")
}
