use std::process::ExitCode;

use capslc::export::Exporter;

const EXAMPLES: &str = "\
Examples:
  capslc nspk.capsl | cil2npa
  cil2npa nspk.cil -o nspk.maude && maude maude-npa.maude nspk.maude < /dev/null";

/// Turn CIL into a model for Maude-NPA
#[derive(Debug, clap::Parser)]
#[command(name = "cil2npa", version, after_help = EXAMPLES)]
struct Arguments {
    #[command(flatten)]
    exporter: Exporter,
}

fn main() -> ExitCode {
    capslc::process::run(|arguments: Arguments| arguments.exporter.run::<Arguments>(cil_npa::export))
}
