//! An unguessable value is in no term before the step that makes it, unless `model::partners` finds that it can be.

use super::Search;
use super::order::Moment;
use super::pattern::{Goal, Task};
use crate::model::Access;
use crate::terms::{Kind, Term};

impl Search<'_, '_> {
    /// The moment at which a fresh value is made.
    pub(super) fn making_of(&self, value: Term) -> Option<Moment> {
        let (_, step, _) = self.model.symbols[self.store.head(value)].maker?;
        Some(self.moment(self.run_of(value)?, step))
    }

    /// Puts the making of each unguessable value that a goal asks the attacker for before the goal's moment.
    pub(super) fn make_in_time(&mut self, Goal { task, before, .. }: Goal) -> bool {
        let term = match task {
            _ if self.model.allows.early_values => return true,
            Task::Know(know) => know.term,
            Task::Sum(sum) => sum.sum,
            _ => return true,
        };
        // A variable that the attacker knows by then has no later value in it, and so cancels none.
        let (store, pattern) = (&self.store, &mut self.pattern);
        let parts = store.lasting_parts([term], |summand| pattern.is_chosen_by(store, summand, before));
        parts.into_iter().all(|part| {
            self.store.kind(part) != Kind::Name
                || self.model.symbols[self.store.head(part)].access == Access::Public
                || self.making_of(part).is_none_or(|made| self.pattern.order.precede(made, before))
        })
    }
}
