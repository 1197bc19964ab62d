use std::process::ExitCode;

use capslc::export::Exporter;

const EXAMPLES: &str = "\
Examples:
  capslc nspk.capsl | cil2proverif
  cil2proverif nspk.cil -o nspk.pv && proverif nspk.pv";

/// Turn CIL into a model for ProVerif
#[derive(Debug, clap::Parser)]
#[command(name = "cil2proverif", version, after_help = EXAMPLES)]
struct Arguments {
    #[command(flatten)]
    exporter: Exporter,
}

fn main() -> ExitCode {
    capslc::process::run(|arguments: Arguments| arguments.exporter.run::<Arguments>(cil_proverif::export))
}
