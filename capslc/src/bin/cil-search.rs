use std::process::ExitCode;

use capslc::commands::completions::CompletionsOption;
use capslc::commands::verify::{Input, Search};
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
    #[command(flatten)]
    completions: CompletionsOption,
}

fn run(Arguments { input, search, completions }: Arguments) -> Result<Status, Error> {
    let origin = Input { path: shown(input.path()), is_capsl: false };
    completions.or::<Arguments>(|| search.run(&input.specs(&search.output)?, origin))
}

fn main() -> ExitCode {
    capslc::process::run(run)
}
