use std::process::ExitCode;

use capslc::export::Exporter;

const EXAMPLES: &str = "\
Examples:
  capslc nspk.capsl | cil2scyther
  cil2scyther nspk.cil -o nspk.spdl && scyther nspk.spdl";

/// Turn CIL into a model for Scyther
#[derive(Debug, clap::Parser)]
#[command(name = "cil2scyther", version, after_help = EXAMPLES)]
struct Arguments {
    #[command(flatten)]
    exporter: Exporter,
}

fn main() -> ExitCode {
    capslc::process::run(|arguments: Arguments| arguments.exporter.run::<Arguments>(cil_scyther::export))
}
