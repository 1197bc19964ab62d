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

mod algebra;
mod attacker;
mod attacks;
mod model;
mod strand;

use cil::Spec;
use cil::export::{Export, ExportError};
use cil::names::one_line;
use cil::roles::Roles;

use crate::model::Model;
use crate::strand::{Strand, event_name, event_variables};

const MERGED_TYPES: &str = "Maude-NPA cannot give `xor` and arithmetic their types, so a variable of an atomic type other \
    than a principal takes any atom that these operators take: an attack may rest on such a confusion";
const INCOMPLETE: &str = "with `xor` or arithmetic, Maude-NPA can run out of states although there is an attack, so a \
    search that finds none gives `inconclusive`";

pub fn export(spec: &Spec) -> Result<Export, ExportError> {
    let open = without_environments(spec);
    let roles = Roles::new(&open)?;
    let model = Model::new(&open, &roles)?;
    let equations = algebra::equations(&model);

    let (mut strands, mut events) = (Vec::new(), Vec::new());
    for role in &roles.roles {
        for (index, step) in role.steps.iter().enumerate() {
            let arity = event_variables(&model, role, index).len();
            events.extend((arity > 0).then(|| (event_name(&model, role, index), arity)));
            let strand = step.children.is_empty().then(|| Strand::new(&model, role, index, "", &[])).transpose()?;
            if let Some(strand) = strand.filter(|strand| !strand.nodes.is_empty()) {
                strands.push(format!("--- Role {}\n     {}", role.principal, strand.text(false)));
            }
        }
    }
    let protocol = if strands.is_empty() { "empty".into() } else { strands.join(" &\n     ") };
    let attacker = attacker::strands(&model).join(" &\n     ");

    let mut warnings: Vec<String> = model.bits.iter().flat_map(|_| [MERGED_TYPES.into(), INCOMPLETE.into()]).collect();
    let exhausted = if model.bits.is_some() { "inconclusive" } else { "no-attack" };
    let (mut states, mut commands) = (String::new(), String::new());
    let mut numbers = 0..;
    for goal in &open.goals {
        let Some(role) = roles.named(&goal.role) else { continue };
        let title = goal.title(role);
        match attacks::of_goal(&model, goal, role) {
            Ok(attacks) if attacks.is_empty() => commands += &format!("\n--- {title}: no state can break it\n"),
            Ok(attacks) => {
                for (attack, number) in attacks.iter().zip(&mut numbers) {
                    let title = format!("--- {title}{}", attack.case);
                    states +=
                        &format!("\n  {title}\n  eq ATTACK-STATE({number})\n   = {}\n  [nonexec] .\n", attack.text());
                    commands += &format!("\n{title}\nred verdict({number}) .\n");
                }
            }
            Err(reason) => warnings.push(format!("{title} is left out: {reason}")),
        }
    }

    let (name, variables) = (one_line(&spec.name), model.take_variables());
    let notes: String = warnings.iter().map(|warning| format!("--- Warning: {}\n", one_line(warning))).collect();
    let symbols = algebra::symbols(&model, &events);
    let text = format!(
        "\
--- Protocol {name}, exported from CIL for Maude-NPA 3.1. Run it as `maude maude-npa.maude FILE`.
---
--- The scenario is the open one: any number of runs, by any principals, of whom any may be exposed. Each search goes
--- backward from an attack state, and gives `attack` with an execution, or `no-attack`. A search may also never end.
--- A goal holds if all its searches give `no-attack`.
---
--- A strand sends and receives the items of a message one by one, and leaves out those that the attacker has anyway.
--- A message of sort Event only records what a run holds, for a goal to refer to.
{notes}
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

--- Goes back one step at a time, until an initial state turns up or no state is left.
mod VERDICTS is
  including MAUDE-NPA .
  sort Verdict .
  op attack : IdSystemSet -> Verdict .
  op {exhausted} : -> Verdict .
  op verdict : Nat -> Verdict .
  op verdict-from : Nat Nat Summary -> Verdict .
  vars Number Depth Open Found : Nat .
  eq verdict(Number) = verdict-from(Number, 1, summary(Number, 1)) .
  eq verdict-from(Number, Depth, States>> Open Solutions>> s Found) = attack(initials(Number, Depth)) .
  eq verdict-from(Number, Depth, States>> 0 Solutions>> 0) = {exhausted} .
  eq verdict-from(Number, Depth, States>> s Open Solutions>> 0)
   = verdict-from(Number, s Depth, summary(Number, s Depth)) .
endm
{commands}"
    );
    Ok(Export { text, warnings })
}

/// The protocol without its environments and their symbols.
fn without_environments(spec: &Spec) -> Spec {
    let mut open = Spec { environments: Vec::new(), ..spec.clone() };
    open.symbols
        .retain(|symbol| spec.environments.iter().all(|environment| !environment.symbols.contains(&symbol.name)));
    open
}
