//! `capslc check`: diagnostics and nothing else.

use crate::input::{Inputs, show_diagnostics};
use crate::output::print;
use crate::process::{Error, Status};

const EXAMPLES: &str = "\
Examples:
  capslc check nspk.capsl
  capslc check specs/*.capsl --format json";

/// Look for mistakes, and write nothing else
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Check {
    #[command(flatten)]
    inputs: Inputs,
    /// How to show the diagnostics
    #[arg(long, default_value = "text")]
    format: Format,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Format {
    /// With their source lines, on standard error
    Text,
    /// As one object, on standard output
    Json,
}

impl Check {
    pub fn run(self) -> Result<Status, Error> {
        let compiled = self.inputs.compile(false)?;
        match self.format {
            Format::Text => show_diagnostics(&compiled)?,
            Format::Json => {
                let records: Vec<_> =
                    compiled.diagnostics.iter().map(|found| found.record(&compiled.sources)).collect();
                print(&format!("{:#}\n", serde_json::json!({ "diagnostics": records })))?;
            }
        }
        Ok(if compiled.has_errors() { Status::BadInput } else { Status::Success })
    }
}
