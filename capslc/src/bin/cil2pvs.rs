use std::process::ExitCode;

use capslc::export::Exporter;

const EXAMPLES: &str = "\
Examples:
  capslc nspk.capsl | cil2pvs
  cil2pvs nspk.cil -o nspk.pvs && proveit -i -s nspk.pvs";

/// Turn CIL into a theory for PVS
#[derive(Debug, clap::Parser)]
#[command(name = "cil2pvs", version, after_help = EXAMPLES)]
struct Arguments {
    #[command(flatten)]
    exporter: Exporter,
}

fn main() -> ExitCode {
    capslc::process::run(|arguments: Arguments| arguments.exporter.run::<Arguments>(cil_pvs::export))
}
