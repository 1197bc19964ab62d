//! `capslc FILE`: compiles, and writes the result in the form that `--emit` names.

use std::path::PathBuf;

use capslc_compiler::diagnostic::near_miss;
use cil::{Form, Spec};
use clap::CommandFactory;

use super::Cli;
use crate::export::{Choice, export, only};
use crate::input::{Inputs, is_stdin};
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
    choice: Choice,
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
    /// A model for Maude
    Maude,
    /// A theory for PVS
    Pvs,
    /// A model for Maude-NPA
    Npa,
    /// A model for ProVerif
    Proverif,
    /// A model for Scyther
    Scyther,
    /// The messages as a chart in SVG
    Svg,
    /// The messages as a Mermaid diagram
    Mermaid,
    /// The messages as a TikZ picture
    Latex,
    /// Each role's states, for Graphviz
    Dot,
}

impl Compile {
    pub fn run(self) -> Result<Status, Error> {
        self.refuse_misspelt_command()?;
        let specs = self.choice.among(self.inputs.specs(!self.no_optimize, &self.output)?)?;
        self.output.write(&self.emit.text(&specs)?)?;
        Ok(Status::Success)
    }

    /// A word that is no command is taken for a file, so clap cannot suggest the command.
    fn refuse_misspelt_command(&self) -> Result<(), Error> {
        let is_word = |path: &&PathBuf| path.extension().is_none() && !is_stdin(path) && !path.exists();
        let Some(word) = self.inputs.files.first().filter(is_word).and_then(|path| path.to_str()) else {
            return Ok(());
        };
        match near_miss(word, Cli::command().get_subcommands().map(clap::Command::get_name)) {
            Some(meant) => Err(Error::new(format!("`{word}` is no file or command; did you mean `capslc {meant}`?"))),
            None => Ok(()),
        }
    }
}

impl Emit {
    fn text(self, specs: &[Spec]) -> Result<String, Error> {
        let form = match self {
            Emit::Cil => Form::Text,
            Emit::Json => Form::Json,
            Emit::Yaml => Form::Yaml,
            Emit::Maude => return export(cil_maude::export, specs),
            Emit::Pvs => return export(cil_pvs::export, specs),
            Emit::Npa => return export(cil_npa::export, specs),
            Emit::Proverif => return export(cil_proverif::export, specs),
            Emit::Scyther => return export(cil_scyther::export, specs),
            Emit::Svg => return only(specs).map(capslc_report::svg),
            Emit::Mermaid => return only(specs).map(capslc_report::mermaid),
            Emit::Latex => return only(specs).map(capslc_report::latex),
            Emit::Dot => return only(specs).map(capslc_report::dot),
        };
        // The readers must accept whatever is written.
        for spec in specs {
            cil::validate(spec)
                .map_err(|invalid| Error::new(format!("cannot write {} as CIL: {invalid}", spec.name)))?;
        }
        let file = cil::write(specs, form);
        cil::form::check_size(file.len()).map_err(Error::new)?;
        Ok(file)
    }
}
