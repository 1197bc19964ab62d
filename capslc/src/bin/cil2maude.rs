use std::process::ExitCode;

use capslc::export::Exporter;

const EXAMPLES: &str = "\
Examples:
  capslc nspk.capsl | cil2maude
  cil2maude nspk.cil -o nspk.maude && maude -no-banner nspk.maude < /dev/null";

/// Turn CIL into a model for Maude
#[derive(Debug, clap::Parser)]
#[command(name = "cil2maude", version, after_help = EXAMPLES)]
struct Arguments {
    #[command(flatten)]
    exporter: Exporter,
}

fn main() -> ExitCode {
    capslc::process::run(|arguments: Arguments| arguments.exporter.run::<Arguments>(cil_maude::export))
}
