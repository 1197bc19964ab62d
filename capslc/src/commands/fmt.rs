//! `capslc fmt`: rewrites files in the canonical layout.

use std::io;
use std::path::{Path, PathBuf};

use capslc_compiler::format::format;
use capslc_compiler::render::render;
use capslc_compiler::sources::Sources;

use crate::input::{is_stdin, read_source, shown};
use crate::output::{print, replace, wants_colour};
use crate::process::{Error, Status, tell};

const EXAMPLES: &str = "\
Examples:
  capslc fmt nspk.capsl
  capslc fmt --check specs/*.capsl
  capslc fmt - < nspk.capsl";

/// Rewrite files in the canonical layout
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Fmt {
    /// CAPSL files, or `-` to format standard input to standard output
    #[arg(value_name = "FILE", required = true, value_hint = clap::ValueHint::FilePath)]
    files: Vec<PathBuf>,
    /// Change nothing; list the files that would change, and exit with 1 if there are any
    #[arg(long)]
    check: bool,
}

impl Fmt {
    /// A file that cannot be formatted is left alone, and does not stop the others.
    pub fn run(self) -> Result<Status, Error> {
        let statuses = self.files.iter().map(|path| self.file(path).unwrap_or_else(Error::report));
        Ok(statuses.max_by_key(|&status| status as u8).unwrap_or(Status::Success))
    }

    fn file(&self, path: &Path) -> Result<Status, Error> {
        let mut sources = Sources::default();
        let file = sources.add(read_source(path)?);
        let text = sources[file].text();
        let formatted = format(file, text).map_err(|diagnostics| {
            tell(render(&diagnostics, &sources, wants_colour(io::stderr())));
            Error::Reported
        })?;
        match (self.check, formatted == text) {
            (true, false) => return print(&format!("{}\n", shown(path).display())).map(|()| Status::Failure),
            (false, _) if is_stdin(path) => print(&formatted)?,
            (false, false) => replace(path, &formatted)?,
            (_, true) => {}
        }
        Ok(Status::Success)
    }
}
