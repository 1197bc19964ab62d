//! Exports CIL protocols to Scyther.
//!
//! The file models the open scenario exactly: a goal has an attack if and only if one of its claims fails. Whatever
//! would break that is refused, or the goal is left out with a warning.
//!
//! ```
//! let source = "PROTOCOL Hello; VARIABLES A, B: PKUser; N: Nonce, CRYPTO; ASSUMPTIONS HOLDS A: B;
//!               MESSAGES A -> B: {A, N}pk(B); GOALS SECRET N; END;";
//! let spec = &capslc_compiler::compile_text(source).specs[0];
//! assert!(cil_scyther::export(spec)?.text.contains("claim"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod claims;
mod model;
mod network;
mod role;
mod sorts;
mod support;

use cil::Spec;
use cil::export::{Export, ExportError};
use cil::names::one_line;
use cil::plain::Plain;

use crate::claims::Claims;
use crate::model::Model;

/// Scyther's default order of goals, with the most constrained first among equals.
const HEURISTIC: &str = "option \"--heuristic=678\";";

/// Writes a protocol in Scyther's SPDL. The claims of `spec.goals[n - 1]` are labelled `g{n}`, `g{n}-2`, and so on.
pub fn export(spec: &Spec) -> Result<Export, ExportError> {
    let mut plain = Plain::new(spec, "Scyther")?;
    support::vet(&plain)?;
    network::drop_known_fields(&mut plain);
    let model = Model::new(&plain)?;
    let claims = Claims::new(&model);
    let protocol = role::protocol(&model, &claims)?;
    let exposure = network::exposure(&model, &claims);

    let title = format!("// {}, exported from CAPSL.", one_line(&spec.name));
    let left_out: Vec<_> = claims.warnings.iter().map(|warning| format!("// {warning}")).collect();
    let sections = [vec![title], left_out, vec![HEURISTIC.into()], model.declarations(), protocol, exposure];
    let mut sections = sections.map(|lines| lines.join("\n")).to_vec();
    sections.retain(|section| !section.is_empty());
    Ok(Export { text: sections.join("\n\n") + "\n", warnings: claims.warnings })
}
