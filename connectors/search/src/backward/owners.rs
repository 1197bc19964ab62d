//! Goals that the attacker has the secrets of a principal: it is exposed, or the claim loses it by `DESPITE`.

use cil::Loss;

use super::Search;
use super::choose::Case;
use super::order::Moment;
use super::pattern::Constraint;
use crate::claim::ClaimKind;
use crate::model::Access;
use crate::terms::Term;

impl Search<'_, '_> {
    /// Could the attacker have the secrets of an honest principal by this moment?
    pub(super) fn has_losses(&mut self, before: Moment) -> bool {
        (0..self.query.claim.losses.len()).any(|loss| self.is_lost_by(loss, before))
    }

    fn is_lost_by(&mut self, loss: usize, moment: Moment) -> bool {
        match self.query.claim.losses[loss] {
            Loss::Exposed(_) => true,
            Loss::Later(_) => {
                let latest = self.last_moment(0);
                !self.pattern.order.reaches(moment, latest)
            }
            Loss::Old(_) => false,
        }
    }

    /// Run 0 takes no step once `DESPITE LATER` has given the attacker a secret.
    pub(super) fn precede_later_losses(&mut self, step: usize) -> bool {
        (0..self.pattern.constraints.len()).all(|index| match self.pattern.constraints[index] {
            Constraint::Lost(loss, used) if matches!(self.query.claim.losses[loss], Loss::Later(_)) => {
                self.happens_before(0, step, used)
            }
            _ => true,
        })
    }

    pub(super) fn own_cases(&mut self, application: Term, before: Moment) {
        let (model, first) = (self.model, self.cases.len());
        let Some(owners) = model.symbols.owners(self.store.head(application)) else { return };
        for position in owners {
            let owner = self.store.value(self.store.raw_arg(application, position));
            let sort = self.store.sort(owner);
            if sort.within(model.sorts.exposed) {
                self.cases.truncate(first);
                return self.cases.push(Case::Exposed(position));
            } else if (0..position).any(|i| {
                self.store.arg(application, i) == owner
                    && model.symbols[self.store.head(application)].access == Access::Members
            }) {
                continue;
            }
            self.cases.extend(sort.meets(model.sorts.exposed).then_some(Case::Exposed(position)));
            let run = self.pattern.runs[0];
            for index in 0..self.plan.lost.len() {
                let (loss, step, principal) = self.plan.lost[index];
                let may_go_on = matches!(self.query.claim.kind, ClaimKind::Secret(_))
                    || model.templates[run.template].passes(run.step, step);
                if may_go_on
                    && self.is_lost_by(loss, before)
                    && self.is_on_course(&run, step)
                    && self.store.unifiable(owner, principal + run.shift)
                {
                    self.cases.push(Case::Lost { position, loss, step });
                }
            }
        }
    }

    pub(super) fn own(&mut self, application: Term, before: Moment, case: Case) -> bool {
        match case {
            Case::Lost { position, loss, step } => {
                let mut lost = self.plan.lost.iter().filter(|entry| (entry.0, entry.1) == (loss, step));
                let Some(&(_, _, principal)) = lost.next() else { return false };
                self.pattern.constrain(Constraint::Lost(loss, before))
                    && self.advance(0, step)
                    && self
                        .store
                        .unify(self.store.raw_arg(application, position), principal + self.pattern.runs[0].shift)
                    && self.precede_later_losses(self.pattern.runs[0].step)
            }
            Case::Exposed(position) => {
                let owner = self.store.raw_arg(application, position);
                self.pattern.constrain(Constraint::Exposed(owner))
                    && self.store.restrict(owner, self.model.sorts.exposed)
            }
            _ => false,
        }
    }
}
