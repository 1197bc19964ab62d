//! `capslc lsp`: the language server.

use crate::input::Disk;
use crate::process::{Error, Status};

const EXAMPLES: &str = "\
Examples:
  capslc lsp      as the command of a language server in the editor's settings";

/// Serve an editor over standard input and output
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Lsp {
    /// Some editors pass this to every server
    #[arg(long = "stdio", hide = true)]
    _stdio: bool,
}

impl Lsp {
    pub fn run(self) -> Result<Status, Error> {
        Ok(if capslc_lsp::serve(&Disk).map_err(Error::new)? { Status::Success } else { Status::Failure })
    }
}
