//! Matches the agents of an environment with roles.

use super::{Localizer, starts_with};
use crate::diagnostic::Diagnostic;
use crate::model::Environment;

impl Localizer<'_> {
    pub(super) fn agents(&self, environment: &Environment, diagnostics: &mut Vec<Diagnostic>) {
        for (agent, places) in environment.scenario.agents.iter().zip(&environment.bound_at) {
            let role = match self.role(&agent.bindings[0].0, places[0]) {
                Ok(role) => &self.rules.roles[role],
                Err(error) => {
                    diagnostics.push(error.note("an agent's first equation names its role and its principal"));
                    continue;
                }
            };
            for ((variable, _), &span) in agent.bindings.iter().zip(places) {
                if !starts_with(role, variable) {
                    let (who, name) = (self.notation.name(&role.principal), self.notation.name(variable));
                    let (cause, advice) = if self.model.defines(variable, &role.principal) {
                        (format!("`{name}` is defined for {who}"), "or fix the variables of its definition".to_owned())
                    } else {
                        let advice = format!("or add `HOLDS {who}: {name};` to the protocol");
                        (format!("{who} is not given `{name}` at the start"), advice)
                    };
                    let message = format!("{cause}, so an agent cannot fix it");
                    let note = format!("leave this equation out, {advice}");
                    diagnostics.push(Diagnostic::error("E0127", span, message).note(note));
                }
            }
        }
    }
}
