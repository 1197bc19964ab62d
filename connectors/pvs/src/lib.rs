//! Exports CIL protocols to PVS, by Paulson's inductive method.
//!
//! Messages form a free datatype, and a protocol is the least set of traces that is closed under the steps of its
//! roles and of the attacker. The export goes in three stages:
//!
//! 1. `model` restates the protocol over that datatype. Where a free algebra would be wrong it adds CAPSL's laws, and
//!    then the next stage is left out.
//! 2. `proof` finds an invariant that bounds what the attacker knows, and a run in which the roles finish. It carries
//!    out each proof itself, so a formula gets a script only if the script will succeed.
//! 3. `text` writes the theory and the scripts.
//!
//! Nothing in `proof` is trusted: PVS checks every step, from definitions alone.
//!
//! ```
//! let source = "PROTOCOL Hello; VARIABLES A, B: PKUser; N: Nonce, CRYPTO; ASSUMPTIONS HOLDS A: B;
//!               MESSAGES A -> B: {A, N}pk(B); GOALS SECRET N; END;";
//! let spec = &capslc_compiler::compile_text(source).specs[0];
//! assert!(cil_pvs::export(spec)?.text.contains("THEORY"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod model;
mod names;
mod proof;
mod text;

use cil::Spec;
use cil::export::{Export, ExportError};
use cil::roles::Roles;

use model::{Model, Style};
use names::Names;

/// One PVS theory for the open scenario of the protocol, with ProofLite scripts.
pub fn export(spec: &Spec) -> Result<Export, ExportError> {
    let roles = Roles::new(spec)?;
    let attempt = |style| {
        let mut names = Names::new(text::vocabulary());
        Model::new(spec, &roles, style, &mut names).map(|model| text::theory(&model, &mut names))
    };
    let mut best = attempt(Style::Free).or_else(|_| attempt(Style::Laws))?;
    // More tags tell more values apart, but the invariant is longer and saturation may not end.
    if best.open_secrets.is_some_and(|open| open > 0) {
        let tagged = attempt(Style::Tagged)?;
        best = std::cmp::min_by_key(best, tagged, |theory| theory.open_secrets.unwrap_or(usize::MAX));
    }
    Ok(best.export)
}

fn unsupported<T>(construct: impl Into<String>) -> Result<T, ExportError> {
    Err(ExportError::Unsupported { target: "PVS", construct: construct.into() })
}
