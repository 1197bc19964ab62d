//! Whether a fresh value can be used before it is made.
//!
//! A run has its long-term values from the start, even those of a partner whose name it has yet to learn. If a name can
//! be any term, that one may turn out to contain a value that was made in the meantime.

use cil::roles::Role;

use super::{Model, Template};

impl Model<'_> {
    /// Can the role make, send or lose a value while it lacks the name of a partner that may have a fresh value in it?
    pub(super) fn acts_before_naming(&self, role: &Role, template: &Template) -> bool {
        let partners = template.steps[0].bindings.iter().filter(|(name, _)| role.has_partner(name));
        partners.filter(|(_, term)| !self.store.sort(*term).within(self.known)).any(|(name, term)| {
            let mut named = Vec::with_capacity(role.steps.len());
            role.steps.iter().zip(&template.steps).any(|(written, step)| {
                // What a step works out may come from its own fresh values. What it receives does not.
                let is_named = step.parent.is_some_and(|parent| named[parent])
                    || self.store.lasting_parts(step.demands.known.iter().copied(), |_| false).contains(term);
                let is_assigned = written.assigned.iter().any(|(variable, _)| variable == name);
                named.push(is_named || is_assigned || written.learned.contains(name));
                // `DESPITE OLD` takes values from a run that has finished.
                !is_named && (written.is_final || !step.sends.is_empty() || !written.fresh.is_empty())
            })
        })
    }
}
