//! Skipping the other cases of a goal when its first died of a cause that has nothing to do with it.
//!
//! When a case dies, the *culprit* is the goal whose descendant died last. If that is another goal than the one split,
//! a *probe* splits the culprit instead, and then only what descends from it. If all that dies, so does the pattern, as
//! any choice of goals is complete. The probe is given up as soon as the culprit can be met, or after about as many steps
//! as the dead case took.

use super::pattern::Goal;
use super::{Search, Stop};

/// A case that died in fewer steps is not worth a probe.
const MIN_STEPS: u64 = 3;

#[derive(Clone, Copy)]
pub struct Probe {
    culprit: u32,
    /// The number of the first goal that descends from it.
    descendants: u32,
    /// The count of steps at which it is given up.
    pub last_step: u64,
}

impl Probe {
    pub fn covers(&self, goal: &Goal) -> bool {
        goal.number == self.culprit || goal.number >= self.descendants
    }
}

impl Search<'_, '_> {
    /// Does the pattern die of the culprit alone, within about this many steps?
    pub(super) fn probe(&mut self, steps: u64) -> Result<bool, Stop> {
        if steps < MIN_STEPS {
            return Ok(false);
        }
        let culprit = self.culprit;
        let (own, flags) = (self.steps + steps, (self.pass.cut, self.pass.cut_short));
        let last_step = self.probe.map_or(own, |outer| outer.last_step.min(own));
        let outer = self.probe.replace(Probe { culprit, descendants: self.pattern.counts.goals, last_step });
        let (terms, pattern, cases) = (self.store.mark(), self.pattern.mark(), self.cases.len());
        let result = self.explore();
        (self.probe, self.culprit) = (outer, culprit);
        self.store.undo(terms);
        self.pattern.undo(pattern);
        self.cases.truncate(cases);
        // The other cases may yet die without a cut, and then they prove more.
        let has_died = result.is_ok() && flags == (self.pass.cut, self.pass.cut_short);
        (self.pass.cut, self.pass.cut_short) = flags;
        if self.budget.is_spent() { Err(Stop) } else { Ok(has_died) }
    }
}
