//! Exports CIL protocols to ProVerif.
//!
//! The file models the open scenario exactly: a goal's queries are all true if and only if the goal has no attack.
//! Whatever would break that is refused, or the goal is left out with a warning.
//!
//! ```
//! let source = "PROTOCOL Hello; VARIABLES A, B: PKUser; N: Nonce, CRYPTO; ASSUMPTIONS HOLDS A: B;
//!               MESSAGES A -> B: {A, N}pk(B); GOALS SECRET N; END;";
//! let spec = &capslc_compiler::compile_text(source).specs[0];
//! assert!(cil_proverif::export(spec)?.text.contains("query"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod checks;
mod ciphers;
mod exponents;
mod goals;
mod matching;
mod model;
mod principals;
mod process;
mod scope;
mod theory;
mod types;

use cil::Spec;
use cil::export::{Export, ExportError};
use cil::names::one_line;
use cil::plain::Plain;

use crate::model::Model;

/// Writes a protocol in ProVerif's typed pi calculus. The events of `spec.goals[n - 1]` are named `g{n}_...`.
pub fn export(spec: &Spec) -> Result<Export, ExportError> {
    let plain = Plain::new(spec, "ProVerif")?;
    exponents::vet(&plain)?;
    let model = Model::new(&plain)?;
    let checks = goals::checks(&model);
    let processes = process::write(&model, &checks)?;
    let theory = theory::write(&model, &checks)?;

    let title = comment(&format!("{}, exported from CAPSL. A goal holds if all its queries are true.", spec.name));
    let left_out: Vec<_> = checks.warnings.iter().map(|warning| comment(warning)).collect();
    let preamble = format!("{title}\n\nset ignoreTypes = false.\nfree {}: channel.", model.word("c"));
    let mut sections = vec![preamble];
    sections.extend(theory);
    sections.extend([checks.declarations.join("\n"), checks.query().unwrap_or_default(), left_out.join("\n")]);
    sections.extend(processes);
    sections.retain(|section| !section.is_empty());
    Ok(Export { text: sections.join("\n\n") + "\n", warnings: checks.warnings })
}

fn comment(text: &str) -> String {
    format!("(* {} *)", one_line(text).replace("(*", "( *").replace("*)", "* )"))
}
