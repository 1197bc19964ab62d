//! Exports a CIL protocol for Maude-NPA: its algebra, its strands, the attacker's strands, and attack states for each
//! goal. The scenario is the open one, with any number of runs.
//!
//! ```
//! let source = "PROTOCOL Hello; VARIABLES A, B: PKUser; N: Nonce, CRYPTO; ASSUMPTIONS HOLDS A: B;
//!               MESSAGES A -> B: {A, N}pk(B); GOALS SECRET N; END;";
//! let spec = &capslc_compiler::compile_text(source).specs[0];
//! assert!(cil_npa::export(spec)?.text.contains("STRANDS-PROTOCOL"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod attacker;
mod attacks;
mod equations;
mod events;
mod model;
mod strand;
mod symbols;
mod syntax;

use cil::Spec;
use cil::export::{Export, ExportError};
use cil::names::one_line;
use cil::roles::Roles;

use crate::model::Model;

const PREFACE: &str = include_str!("fixed/preface.maude");
const SEARCH: &str = include_str!("fixed/search.maude");

const MERGED_TYPES: &str = "Maude-NPA cannot give `xor` and arithmetic their types, so an attack may rest on a variable \
    that takes an atom of another type. Nor does it follow a ciphertext through a sum, so a search that finds no attack \
    gives `inconclusive`";

pub fn export(spec: &Spec) -> Result<Export, ExportError> {
    let open = without_environments(spec);
    let roles = Roles::new(&open)?;
    let model = Model::new(&open, &roles)?;
    let equations = equations::module(&model);

    let protocol = strand::of_protocol(&model)?;
    let attacker = attacker::strands(&model).join(" &\n     ");
    let mut warnings: Vec<String> = model.bits.iter().map(|_| MERGED_TYPES.into()).collect();
    let (states, commands) = goals(&model, &mut warnings);
    warnings.extend(spec.environments.iter().map(|environment| {
        format!("environment {} is left out: Maude-NPA checks the open scenario", environment.name)
    }));

    let (name, variables) = (one_line(&spec.name), model.take_variables());
    let notes: String = warnings.iter().map(|warning| format!("--- Warning: {}\n", one_line(warning))).collect();
    let symbols = symbols::module(&model);
    let search = if model.bits.is_some() { &SEARCH.replace("no-attack", "inconclusive") } else { SEARCH };
    let text = format!(
        "\
--- Protocol {name}, exported from CIL for Maude-NPA 3.1. Run it as `maude maude-npa.maude FILE`.
{PREFACE}{notes}
{symbols}
{equations}
fmod PROTOCOL-SPECIFICATION is
  protecting PROTOCOL-EXAMPLE-SYMBOLS .
  protecting DEFINITION-PROTOCOL-RULES .
  protecting DEFINITION-CONSTRAINTS-INPUT .

{variables}
  eq STRANDS-DOLEVYAO
   = {attacker}
  [nonexec] .

  eq STRANDS-PROTOCOL
   = {protocol}
  [nonexec] .
{states}endfm

{search}{commands}"
    );
    Ok(Export { text, warnings })
}

/// The attack states of all goals, and the commands that search from them.
fn goals(model: &Model, warnings: &mut Vec<String>) -> (String, String) {
    let (mut states, mut commands) = (String::new(), String::new());
    let mut numbers = 0..;
    for goal in &model.spec.goals {
        let Some(role) = model.roles.named(&goal.role) else { continue };
        let title = goal.title(role);
        match attacks::of_goal(model, goal, role) {
            Ok(attacks) if attacks.is_empty() => commands += &format!("\n--- {title}: no state can break it\n"),
            Ok(attacks) => {
                for (attack, number) in attacks.iter().zip(&mut numbers) {
                    let (title, state) = (format!("--- {title}{}", attack.case), attack.text());
                    states += &format!("\n  {title}\n  eq ATTACK-STATE({number})\n   = {state}\n  [nonexec] .\n");
                    commands += &format!("\n{title}\nred verdict({number}) .\n");
                }
            }
            Err(reason) => warnings.push(format!("{title} is left out: {reason}")),
        }
    }
    (states, commands)
}

/// The protocol without its environments and their symbols.
fn without_environments(spec: &Spec) -> Spec {
    let mut open = Spec { environments: Vec::new(), ..spec.clone() };
    open.symbols
        .retain(|symbol| spec.environments.iter().all(|environment| !environment.symbols.contains(&symbol.name)));
    open
}
