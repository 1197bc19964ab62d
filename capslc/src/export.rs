//! Exports to other provers: what `capslc --emit TARGET` and the `cil2*` binaries have in common.

use cil::Spec;
use cil::export::{Export, ExportError};
use clap::CommandFactory;

use crate::commands::completions::CompletionsOption;
use crate::input::CilFile;
use crate::output::Output;
use crate::process::{Error, Status, tell};

/// The entry of an exporting connector.
pub type Connector = fn(&Spec) -> Result<Export, ExportError>;

/// The `--protocol` option.
#[derive(Debug, clap::Args)]
pub struct Choice {
    /// Write only this protocol. An export needs it if the input has several
    #[arg(long, value_name = "NAME")]
    protocol: Option<String>,
}

impl Choice {
    /// The specs that the user asked for, at least one.
    pub fn among(&self, mut specs: Vec<Spec>) -> Result<Vec<Spec>, Error> {
        if let Some(wanted) = &self.protocol {
            let all = names(&specs);
            specs.retain(|spec| spec.name == wanted.as_str());
            if specs.is_empty() {
                return Err(Error::new(format!("no protocol is called {wanted}; the input has {all}")));
            }
        }
        Ok(specs)
    }
}

fn names(specs: &[Spec]) -> String {
    specs.iter().map(|spec| spec.name.as_str()).collect::<Vec<_>>().join(", ")
}

/// The one spec that an export or a picture is made from.
pub fn only(specs: &[Spec]) -> Result<&Spec, Error> {
    let [spec] = specs else {
        let all = names(specs);
        return Err(Error::new(format!("an export holds one protocol, but there are {all}; choose with --protocol")));
    };
    Ok(spec)
}

/// The other tool's file for the one spec. The connector's warnings go to standard error.
pub fn export(connector: Connector, specs: &[Spec]) -> Result<String, Error> {
    let spec = only(specs)?;
    let Export { text, warnings } = connector(spec).map_err(|error| Error::new(format!("{}: {error}", spec.name)))?;
    warnings.iter().for_each(|warning| tell(format_args!("warning: {warning}\n")));
    Ok(text)
}

/// The arguments of a `cil2*` binary.
#[derive(Debug, clap::Args)]
pub struct Exporter {
    #[command(flatten)]
    input: CilFile,
    #[command(flatten)]
    choice: Choice,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    completions: CompletionsOption,
}

impl Exporter {
    /// Runs the binary whose command line is `Binary`.
    pub fn run<Binary: CommandFactory>(self, connector: Connector) -> Result<Status, Error> {
        self.completions.or::<Binary>(|| {
            let specs = self.choice.among(self.input.specs(&self.output)?)?;
            self.output.write(&export(connector, &specs)?)?;
            Ok(Status::Success)
        })
    }
}
