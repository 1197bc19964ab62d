//! Keeps a verdict from resting on a step that only a constant mode or flag would let a run take.

use super::desk::Desk;
use crate::claim::{Claim, ClaimKind};
use crate::verdict::{Jobs, reachable};
use crate::{Reason, Stop, Verdict};

impl Desk<'_, '_> {
    /// Where the scenario leaves such a value open, a verdict of no attack stands only if runs take every step.
    pub fn heed_settings(&mut self, verdict: Verdict, stop: Stop) -> Verdict {
        let is_at_stake =
            matches!(verdict, Verdict::Proved | Verdict::Bounded { .. } | Verdict::Unreachable { uncast: false });
        let model = &self.scenarios[self.scenario].model;
        let Some(doubt) = model.open_setting.as_ref().filter(|_| is_at_stake) else { return verdict };
        // An environment may lack the agents for a step, so the question is put in the open scenario.
        let mut open = Desk { scenario: 0, jobs: self.jobs, numbers: self.numbers, asked: self.asked, ..*self };
        for (index, role) in model.roles.roles.iter().enumerate() {
            for end in role.leaves() {
                match reachable(open.ask(Claim::new(index, vec![end], ClaimKind::Never), None), stop) {
                    Ok(Some(_)) => {}
                    Ok(None) => return Verdict::Unknown(Reason::Law(doubt.clone())),
                    Err(reason) => return Verdict::Unknown(reason),
                }
            }
        }
        verdict
    }
}
