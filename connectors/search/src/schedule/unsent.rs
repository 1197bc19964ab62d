//! Finds the messages that no run with honest principals ever sends. A proof may rest on nothing but that.

use cil::roles::Role;

use super::desk::Desk;
use crate::claim::{Claim, ClaimKind};
use crate::job::{Job, Status};

impl Desk<'_, '_> {
    /// The arrow of the first such message on each path, as far as one turn for each question shows.
    pub fn unsent(&mut self) -> Vec<usize> {
        let (model, mut found) = (&self.scenarios[self.scenario].model, Vec::new());
        for (index, role) in model.roles.roles.iter().enumerate() {
            let last = self.unreached_last_sends(index, role);
            let mut first: Vec<usize> =
                last.into_iter().filter_map(|step| self.first_dead(index, role, step)).collect();
            first.sort_unstable();
            first.dedup();
            // An included protocol has its arrows on several paths.
            let is_dead = |step| first.iter().any(|&first| model.templates[index].passes(step, first));
            let arrows = |step: usize| role.steps[step].sends.iter().filter_map(|message| message.arrow);
            let is_unsent =
                |&arrow: &usize| (0..role.steps.len()).all(|it| arrows(it).all(|own| own != arrow) || is_dead(it));
            found.extend(first.iter().filter_map(|&step| arrows(step).next()).filter(is_unsent));
        }
        found.sort_unstable();
        found.dedup();
        found
    }

    /// The steps that send last on their paths, but for those that the work on the goals has got a run past.
    fn unreached_last_sends(&self, index: usize, role: &Role) -> Vec<usize> {
        let (mut is_covered, mut last) = (vec![false; role.steps.len()], Vec::new());
        for Job { scenario, claim, status, goal, .. } in self.jobs.iter() {
            let is_own = (*scenario, claim.role) == (self.scenario, index) && claim.losses.is_empty() && goal.is_some();
            if let (true, Status::Refuted(_), &[step]) = (is_own, status, &claim.steps[..]) {
                is_covered[step] = true;
            }
        }
        for (id, step) in role.steps.iter().enumerate().rev() {
            if !is_covered[id] && !step.sends.is_empty() {
                last.push(id);
                is_covered[id] = true;
            }
            if let Some(parent) = step.parent {
                is_covered[parent] |= is_covered[id];
            }
        }
        last
    }

    /// The first send on the way to this step that no run gets to. `None` also while a question has had no turn.
    fn first_dead(&mut self, index: usize, role: &Role, last: usize) -> Option<usize> {
        self.is_dead(index, last)?.then_some(())?;
        let mut sends = role.path_to(last);
        sends.retain(|&step| !role.steps[step].sends.is_empty());
        let (mut alive, mut dead) = (0, sends.len() - 1);
        while alive < dead {
            let middle = (alive + dead) / 2;
            (alive, dead) = if self.is_dead(index, sends[middle])? { (alive, middle) } else { (middle + 1, dead) };
        }
        Some(sends[dead])
    }

    fn is_dead(&mut self, role: usize, step: usize) -> Option<bool> {
        let job = self.ask_for_turns(Claim::new(role, vec![step], ClaimKind::Never), None, 1);
        (job.turns > 0).then_some(matches!(job.status, Status::Holds))
    }
}
