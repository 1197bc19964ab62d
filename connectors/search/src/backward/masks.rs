//! Sums that a run was given and that hide in what it sends.
//!
//! A run that gets `Y` and sends `Y ⊕ K` tells the attacker `K`, as it knew `Y`. So the search leaves a chosen variable
//! out of a sum, and `model::flows` does not list what it holds. Once `Y` is bound to `N ⊕ K` the message reads `N`,
//! and its `K` is out of sight. Each message is used once, so the same reading must be on offer whether the variable is
//! bound early or late. A *mask* is a received sum that may have gone into a value in this way, and the attacker may
//! add any masks that it knows to the value before it uses it.

use super::Search;
use super::choose::Case;
use super::order::Moment;
use crate::model::Source;
use crate::terms::{Head, Kind, Term, Terms};

/// The most masks of one value whose subsets are listed.
const MAX_MASKS: usize = 10;

impl Search<'_, '_> {
    /// The received sums that share a summand with the value, or with another such sum.
    pub(super) fn masks(&mut self, value: Term, since: Moment) -> Terms {
        let mut masks = Terms::new();
        if !self.model.theory.has(cil::prelude::XOR) {
            return masks;
        }
        let received = self.received_sums(since);
        let mut sums: Vec<_> = received.into_iter().map(|sum| (sum, self.unknown_summands(sum, since))).collect();
        sums.retain(|(_, summands)| summands.len() > 1);
        let store = &*self.store;
        let mut touched = store.leaves(value, |head| head == Head::XOR);
        while let Some(term) = touched.pop() {
            for (sum, summands) in sums.extract_if(.., |(_, own)| own.iter().any(|&other| store.equal(term, other))) {
                if !masks.iter().any(|&mask| store.equal(mask, sum)) {
                    masks.push(sum);
                    touched.extend(summands);
                }
            }
        }
        masks
    }

    /// The whole sums, at any depth, in the messages that runs may have received by the moment.
    fn received_sums(&mut self, moment: Moment) -> Vec<Term> {
        self.pattern.order.mark_from(moment);
        let (store, mut fields) = (&*self.store, Vec::new());
        for (index, run) in self.pattern.runs.iter().enumerate() {
            let template = &self.model.templates[run.template];
            for step in template.history(run.step) {
                if !self.pattern.order.is_marked(self.moment(index, step)) {
                    fields.extend(
                        template.steps[step].demands.known.iter().map(|&field| store.follow(field + run.shift)),
                    );
                }
            }
        }
        let around =
            store.subterms_of(fields.iter().copied()).into_iter().filter(|&term| store.kind(term) != Kind::Xor);
        fields.extend(around.flat_map(|term| store.args(term)));
        fields.retain(|&term| store.kind(term) == Kind::Xor);
        fields
    }

    /// Has the attacker had to hand some run this term in clear by the moment?
    pub(super) fn is_delivered(&mut self, term: Term, moment: Moment) -> bool {
        (0..self.pattern.runs.len()).any(|index| {
            let (run, model) = (self.pattern.runs[index], self.model);
            let template = &model.templates[run.template];
            template.history(run.step).any(|step| {
                let (fields, received) = (template.steps[step].demands.known.iter(), self.moment(index, step));
                let mut items = fields.flat_map(|&field| self.store.leaves(field + run.shift, Head::is_pair));
                items.any(|item| self.store.equal(item, term)) && self.pattern.order.reaches(received, moment)
            })
        })
    }

    /// Can a variable have brought a mask into the source's own summands?
    pub(super) fn may_be_masked(&self, source: &Source) -> bool {
        let store = &self.model.store;
        store.leaves(source.term, |head| head == Head::XOR).iter().any(|&summand| store.is_bits_variable(summand))
    }

    /// The value with the chosen masks added.
    pub(super) fn unmask(&mut self, value: Term, masks: &[Term], chosen: u32) -> Term {
        let masks = masks.iter().enumerate().filter(|(index, _)| chosen >> index & 1 == 1);
        masks.fold(value, |sum, (_, &mask)| self.store.apply(Head::XOR, &[sum, mask]))
    }

    /// Lists each set of masks that leaves a summand which the sought term may be or lie in.
    pub(super) fn unmask_cases(&mut self, value: Term, sought: Term, since: Moment) {
        let masks = self.masks(value, since);
        if masks.len() > MAX_MASKS {
            return self.cases.push(Case::Unmask(0));
        }
        for chosen in 1..1 << masks.len() {
            let mark = self.store.mark();
            let sum = self.unmask(value, &masks, chosen);
            let may_give = self.unknown_summands(sum, since).iter().any(|&summand| self.may_hold(summand, sought));
            self.cases.extend(may_give.then_some(Case::Unmask(chosen)));
            self.store.undo(mark);
        }
    }
}
