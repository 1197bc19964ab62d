//! `capslc completions`: a script that teaches a shell the command line.

use clap::CommandFactory;
use clap_complete::Shell;

use super::Cli;
use crate::output::print;
use crate::process::{Error, Status};

const EXAMPLES: &str = "\
Examples:
  capslc completions bash > ~/.local/share/bash-completion/completions/capslc
  capslc completions fish > ~/.config/fish/completions/capslc.fish";

/// Print a completion script for a shell
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Completions {
    shell: Shell,
}

impl Completions {
    pub fn run(self) -> Result<Status, Error> {
        print_script::<Cli>(self.shell)
    }
}

/// The `--completions` option of the binaries that have no commands.
#[derive(Debug, clap::Args)]
pub struct CompletionsOption {
    /// Print a completion script for a shell
    #[arg(long, value_name = "SHELL", exclusive = true)]
    completions: Option<Shell>,
}

impl CompletionsOption {
    /// Prints the script if it was asked for, and otherwise does the binary's `work`.
    pub fn or<Binary: CommandFactory>(&self, work: impl FnOnce() -> Result<Status, Error>) -> Result<Status, Error> {
        self.completions.map_or_else(work, print_script::<Binary>)
    }
}

/// Prints the script for the binary whose command line is `Binary`.
fn print_script<Binary: CommandFactory>(shell: Shell) -> Result<Status, Error> {
    let (mut command, mut script) = (Binary::command(), Vec::new());
    let name = command.get_name().to_owned();
    clap_complete::generate(shell, &mut command, name, &mut script);
    print(&String::from_utf8_lossy(&script))?;
    Ok(Status::Success)
}
