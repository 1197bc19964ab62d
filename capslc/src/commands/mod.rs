//! The commands of `capslc`, one to a file.

mod check;
mod compile;
pub mod completions;
mod explain;
mod fmt;
mod lsp;
pub mod verify;

use crate::process::{Error, Status};

const EXAMPLES: &str = "\
Examples:
  capslc verify nspk.capsl                       find attacks, or prove the goals
  capslc check nspk.capsl                        only look for mistakes
  capslc nspk.capsl                              print the CIL
  capslc nspk.capsl --emit json -o nspk.json     write it as JSON
  capslc nspk.capsl --emit proverif              export it to another prover

Exit status: 2 for an error in the input or the call; else 1 for an attack; else 3 for a goal that is not proved; else 0.";

/// Compile, verify and export security protocols written in CAPSL
#[derive(Debug, clap::Parser)]
#[command(
    name = "capslc",
    version,
    after_help = EXAMPLES,
    arg_required_else_help = true,
    args_conflicts_with_subcommands = true,
    subcommand_negates_reqs = true
)]
pub struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    compile: compile::Compile,
}

#[derive(Debug, clap::Subcommand)]
enum Command {
    Verify(verify::Verify),
    Check(check::Check),
    Fmt(fmt::Fmt),
    Lsp(lsp::Lsp),
    Explain(explain::Explain),
    Completions(completions::Completions),
}

impl Cli {
    pub fn run(self) -> Result<Status, Error> {
        match self.command {
            None => self.compile.run(),
            Some(Command::Verify(verify)) => verify.run(),
            Some(Command::Check(check)) => check.run(),
            Some(Command::Fmt(fmt)) => fmt.run(),
            Some(Command::Lsp(lsp)) => lsp.run(),
            Some(Command::Explain(explain)) => explain.run(),
            Some(Command::Completions(completions)) => completions.run(),
        }
    }
}
