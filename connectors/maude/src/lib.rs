//! Exports a CIL protocol as a Maude file that searches each environment for a violation of each goal.
//!
//! The file holds, in order: the library modules that the protocol needs; its terms and their laws; one module of rules
//! for each role; the goals as predicates; and for each environment a module, LTL formulas and the searches.
//!
//! ```
//! let source = "PROTOCOL Hello; VARIABLES A, B: PKUser; N: Nonce, CRYPTO; ASSUMPTIONS HOLDS A: B;
//!               MESSAGES A -> B: {A, N}pk(B); GOALS SECRET N; END;";
//! let spec = &capslc_compiler::compile_text(source).specs[0];
//! assert!(cil_maude::export(spec)?.text.contains("search"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod analysis;
mod choices;
mod default;
mod environment;
mod flow;
mod goals;
mod inverse;
mod laws;
mod library;
mod lookahead;
mod model;
mod module;
mod role;
mod rule;
mod signature;
mod syntax;

use cil::Spec;
use cil::export::{Export, ExportError};
use cil::roles::Roles;

pub use default::with_default_environment;

use crate::model::Model;

const DEFAULT_ENVIRONMENT: &str = "\
--- The protocol has no environment, so this is a default one: one run of each role by an honest principal, and an
--- attacker who also plays an exposed principal. With two roles the attacker picks the partners that a run starts with.
--- With more they are the intended ones; and if those roles use xor or learn many names, one principal plays them all
--- and none is exposed. An attack that needs other runs or principals needs an ENVIRONMENT that has them.
";

pub fn export(spec: &Spec) -> Result<Export, ExportError> {
    let extended = spec.environments.is_empty().then(|| with_default_environment(spec)).transpose()?;
    let spec = extended.as_ref().unwrap_or(spec);
    let roles = Roles::new(spec)?;
    let model = Model::new(spec, &roles);
    let (goals, warnings) = goals::list(&model);

    let mut parts = vec![header(spec), "load model-checker\n".into()];
    parts.extend(model.modules.iter().chain([&library::PREDICATES]).map(|module| module.text.into()));
    parts.push(signature::protocol(&model)?);
    for role in &roles.roles {
        parts.push(role::module(&model, role)?);
    }
    parts.push(goals::module(&model, &goals));
    for environment in &spec.environments {
        let preface = if extended.is_some() { DEFAULT_ENVIRONMENT } else { "" };
        parts.push(preface.to_owned() + &environment::write(&model, environment, &goals)?);
    }
    Ok(Export { text: parts.join("\n"), warnings })
}

fn header(spec: &Spec) -> String {
    format!(
        "\
--- Protocol {name}, exported from CIL for Maude 3.
---
--- Loading this file runs one search for each goal in each environment. A solution is an attack, and `show path N .`
--- lists the steps to its state N. \"No solution.\" means that there is no attack within this bound:
---
---   * The runs are the agents of the environment, and the principals are those that it declares.
---   * The attacker sends a run nothing but instances of the message that it waits for. For each variable in it, the
---     attacker tries up to {own} new values of a type, the values that the protocol could bring to that place, and terms of
---     the protocol's own shapes that it forges from those: with up to {places} places to fill, and nested up to {depth} deep.
---     Each environment spells out these sets.
",
        name = cil::names::one_line(&spec.name),
        own = choices::OWN_VALUES,
        places = choices::FORGED_PLACES,
        depth = choices::FORGING_DEPTH,
    )
}
