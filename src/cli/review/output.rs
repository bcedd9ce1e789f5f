//! The file of `review --output`.

use std::ffi::OsStr;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::base::file;
use crate::cli::shared::{CommandResult, refuse_input_as_output};
use crate::record::{Format, Style};
use crate::review::{Review, page};

pub struct Output<'a> {
    path: &'a Path,
    /// `None` for the page.
    format: Option<Format>,
}

impl<'a> Output<'a> {
    /// Refuses now what would fail after the searches.
    pub fn new(path: &'a Path, inputs: &[PathBuf]) -> Result<Self, Box<dyn std::error::Error>> {
        refuse_input_as_output(inputs, path)?;
        let extension = path.extension().and_then(OsStr::to_str).map(str::to_ascii_lowercase);
        let format = match extension.as_deref() {
            Some("html" | "htm") => None,
            Some("kif" | "kifu") => Some(Format::Kif),
            Some("pgn") => Some(Format::Pgn),
            _ => {
                let path = path.display();
                return Err(
                    format!("--output {path} must end in .html, .kif, .kifu or .pgn").into()
                );
            }
        };
        let output = Self { path, format };
        file::check_replaceable(path).map_err(|error| output.failure(&error))?;
        Ok(output)
    }

    pub fn write(&self, reviews: &[Review], style: Style) -> CommandResult {
        let text = match self.format {
            None => page(reviews, style),
            Some(format) => {
                let texts = reviews.iter().map(|it| it.annotated(format, style).write(format));
                texts.collect::<Result<Vec<_>, _>>()?.join(format.separator())
            }
        };
        file::replace(self.path, text.as_bytes()).map_err(|error| self.failure(&error))?;
        Ok(writeln!(io::stderr(), "Wrote {}", self.path.display())?)
    }

    fn failure(&self, error: &io::Error) -> String {
        format!("cannot write {}: {error}", self.path.display())
    }
}
