use std::process::ExitCode;

use capslc::commands::completions;
use capslc::commands::verify::Search;
use capslc::input::{CilFile, shown};
use capslc::process::{Error, Status};

const EXAMPLES: &str = "\
Examples:
  capslc nspk.capsl | cil-search
  cil-search nspk.cil --runs 3 --format json";

/// Find attacks on the goals of a CIL file, or prove them
#[derive(Debug, clap::Parser)]
#[command(name = "cil-search", version, after_help = EXAMPLES)]
struct Arguments {
    #[command(flatten)]
    input: CilFile,
    #[command(flatten)]
    search: Search,
    /// Print a completion script for a shell
    #[arg(long, value_name = "SHELL", exclusive = true)]
    completions: Option<clap_complete::Shell>,
}

fn run(Arguments { input, search, completions }: Arguments) -> Result<Status, Error> {
    match completions {
        Some(shell) => completions::print_script::<Arguments>(shell),
        None => search.run(&input.specs(&search.output)?, shown(input.path())),
    }
}

fn main() -> ExitCode {
    capslc::process::run(run)
}
