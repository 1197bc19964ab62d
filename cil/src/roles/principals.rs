//! Where the principals of a role come from: which of them it works out, and which are two names for one.

use rustc_hash::FxHashSet;

use super::{Likeness, Role};
use crate::{Loss, Name, Signature, Spec, Term};

pub(super) fn trace(roles: &mut [Role], spec: &Spec, signature: &Signature) {
    let players: Vec<Name> = roles.iter().map(|role| role.principal.clone()).collect();
    let losses = spec.goals.iter().flat_map(|goal| &goal.losses);
    let exposed: FxHashSet<&Name> =
        losses.filter_map(|loss| if let Loss::Exposed(name) = loss { Some(name) } else { None }).collect();
    for role in roles {
        role.find_worked_out(spec, signature);
        role.aliases = role.find_aliases(&exposed, &players, signature);
    }
}

impl Role {
    /// Does a run compute the principal, take it from a variable of another type or undo it from a sum, so that no check
    /// holds its value to its type? It then counts as honest unless it is exposed.
    pub fn works_out(&self, principal: &Name) -> bool {
        self.worked_out.contains(principal)
    }

    fn find_worked_out(&mut self, spec: &Spec, signature: &Signature) {
        let is_undone = |name: &&Name| signature.is_principal(name) && spec.takes_any_atom(&self.name, name);
        self.worked_out = self.slots.iter().filter(is_undone).cloned().collect();
        for (variable, value) in self.steps.iter().flat_map(|step| &step.assigned) {
            let is_checked = |name: &Name| signature.is_principal(name) && !self.worked_out.contains(name);
            if signature.is_principal(variable) && !value.as_name().is_some_and(is_checked) {
                self.worked_out.push(variable.clone());
            }
        }
    }

    fn find_aliases(&self, of: &FxHashSet<&Name>, players: &[Name], signature: &Signature) -> Vec<(usize, Name, Name)> {
        let mut aliases = Vec::new();
        for leaf in self.leaves().filter(|_| !of.is_empty()) {
            let likeness = Likeness::on_path(self, leaf);
            for &name in of {
                let is_alias = |&other: &&Name| {
                    other != name
                        && signature.is_principal(other)
                        && !(players.contains(name) && players.contains(other))
                };
                let term = Term::name(name.clone());
                let others = likeness.of(&term).iter().filter_map(Term::as_name).filter(is_alias);
                aliases.extend(others.map(|other| (leaf, name.clone(), other.clone())));
            }
        }
        aliases
    }

    /// The name of a principal that a goal exposes, and then the others that the role has for it on some path through
    /// this step, constants included. `DESPITE EXPOSED` counts them as one.
    pub fn names_of<'r>(&'r self, principal: &'r Name, step: usize) -> Vec<&'r Name> {
        let aliases =
            self.aliases.iter().filter(|(leaf, name, _)| name == principal && self.path_to(*leaf).contains(&step));
        [principal].into_iter().chain(aliases.map(|(_, _, other)| other)).collect()
    }
}
