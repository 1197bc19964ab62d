//! Finds the messages that no run with honest principals ever sends. A proof may rest on nothing but that.

use cil::roles::Role;

use super::desk::Desk;
use crate::claim::{Claim, ClaimKind};
use crate::job::{Job, Status};

impl Desk<'_, '_> {
    /// The arrow of the first such message on each path, as far as one turn for each step shows.
    pub fn unsent(&mut self) -> Vec<usize> {
        let mut found = Vec::new();
        for (index, role) in self.scenarios[self.scenario].model.roles.roles.iter().enumerate() {
            let dead = self.dead_sends(index, role);
            let arrows = |step: usize| role.steps[step].sends.iter().filter_map(|message| message.arrow);
            let is_sent = |arrow| (0..dead.len()).any(|step| !dead[step] && arrows(step).any(|own| own == arrow));
            let is_first =
                |&step: &usize| dead[step] && role.path_to(step).into_iter().filter(|&it| dead[it]).count() == 1;
            let first = (0..dead.len()).filter(is_first).filter_map(|step| arrows(step).next());
            found.extend(first.filter(|&arrow| !is_sent(arrow)));
        }
        found.sort_unstable();
        found.dedup();
        found
    }

    /// For each step, whether it sends and no run gets to it.
    fn dead_sends(&mut self, index: usize, role: &Role) -> Vec<bool> {
        // A step needs no search if a run may get to a later one.
        let (mut is_passed, mut dead) = (vec![false; role.steps.len()], vec![false; role.steps.len()]);
        for Job { scenario, claim, status, .. } in self.jobs.iter() {
            let is_own = (*scenario, claim.role) == (self.scenario, index) && claim.losses.is_empty();
            if let (true, Status::Refuted(_), &[step]) = (is_own, status, &claim.steps[..]) {
                is_passed[step] = true;
            }
        }
        for (id, step) in role.steps.iter().enumerate().rev() {
            if !is_passed[id] && !step.sends.is_empty() {
                let (steps, kind, (trusted, losses)) = (vec![id], ClaimKind::Never, Default::default());
                let claim = Claim { role: index, steps, trusted, is_lax: false, kind, losses };
                dead[id] = matches!(self.ask_for_turns(claim, None, 1).status, Status::Holds);
                is_passed[id] = !dead[id];
            }
            if let Some(parent) = step.parent {
                is_passed[parent] |= is_passed[id];
            }
        }
        dead
    }
}
