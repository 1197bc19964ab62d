//! `capslc FILE`: compiles, and writes the result in the form that `--emit` names.

use cil::{Form, Spec};

use crate::input::Inputs;
use crate::output::Output;
use crate::process::{Error, Status};

#[derive(Debug, clap::Args)]
pub struct Compile {
    #[command(flatten)]
    inputs: Inputs,
    /// What to write
    #[arg(long, value_name = "FORM", default_value = "cil")]
    emit: Emit,
    #[command(flatten)]
    output: Output,
    /// Keep one rule for each send, receive and action
    #[arg(long)]
    no_optimize: bool,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Emit {
    /// CIL as text
    Cil,
    /// CIL as JSON
    Json,
    /// CIL as YAML
    Yaml,
}

impl Compile {
    pub fn run(self) -> Result<Status, Error> {
        let specs = self.inputs.specs(!self.no_optimize, &self.output)?;
        self.output.write(&self.emit.text(&specs)?)?;
        Ok(Status::Success)
    }
}

impl Emit {
    fn text(self, specs: &[Spec]) -> Result<String, Error> {
        Ok(match self {
            Emit::Cil => cil::write(specs, Form::Text),
            Emit::Json => cil::write(specs, Form::Json),
            Emit::Yaml => cil::write(specs, Form::Yaml),
        })
    }
}
