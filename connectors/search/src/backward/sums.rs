//! Goals that the attacker knows a sum.
//!
//! A sum that it knows is the `xor` of known terms that are no sums and of sums that it took out of messages, each used
//! once. So a summand that cannot vanish into a variable is known on its own, or meets its equal in the same sum or in
//! one from a message. A variable that the attacker chose earlier drops out. One that it has not yet had to choose
//! takes whatever value makes the sum known.

use super::Search;
use super::chain::Target;
use super::choose::{Case, Urgency};
use super::order::Moment;
use super::pattern::Task;
use crate::terms::{Approximation, Head, Pivot, Term, Terms};

#[derive(Clone, Copy, Debug)]
pub struct Sum {
    pub sum: Term,
    /// A list of the sums from messages that have been added in.
    pub used: Option<Term>,
}

impl<'m> Search<'m, '_> {
    /// The summands, less those that the attacker is sure to know by the moment.
    pub(super) fn unknown_summands(&mut self, sum: Term, moment: Moment) -> Terms {
        let mut summands = self.store.summands(sum);
        summands.retain(|&mut term| !self.model.always_known_in(self.store, term) && !self.is_chosen_by(term, moment));
        summands
    }

    /// What is left to know once a sum from a message is added in.
    pub(super) fn with(&mut self, sum: Sum, addend: Term) -> Sum {
        let used = sum.used.map_or(addend, |used| self.store.apply(Head::CON, &[addend, used]));
        Sum { sum: self.store.apply(Head::XOR, &[sum.sum, addend]), used: Some(used) }
    }

    pub(super) fn is_used(&self, addend: Term, sum: Sum) -> bool {
        let used = sum.used.map(|used| self.store.leaves(used, |head| head == Head::CON));
        used.is_some_and(|used| used.iter().any(|&other| self.store.equal(addend, other)))
    }

    pub(super) fn sum_cases(&mut self, sum: Sum, before: Moment) -> Urgency {
        let summands = self.unknown_summands(sum.sum, before);
        if summands.len() <= 1 {
            self.cases.push(Case::Plain);
            return Urgency::Now;
        }
        let has_variables = summands.iter().any(|&summand| self.store.is_bits_variable(summand));
        let unordered = (0..self.pattern.waits().len()).find_map(|index| {
            let wait = self.pattern.waits()[index];
            let is_summand = summands.contains(&self.store.follow(wait.variable));
            (is_summand && !self.pattern.order.reaches(before, wait.before)).then_some(wait)
        });
        match (unordered, self.store.pivot(&summands)) {
            (Some(wait), _) => self.cases.extend([Case::Chosen(wait.variable), Case::Precede(wait.before)]),
            (None, Pivot::Stays(pivot)) => {
                self.cases.push(Case::Pick(pivot));
                for (index, &other) in summands.iter().enumerate().filter(|&(index, _)| index != pivot) {
                    if !self.store.is_bits_variable(other) && self.store.unifiable(summands[pivot], other) {
                        self.cases.push(Case::Cancel(index));
                    }
                }
                let candidates = self.candidates(summands[pivot], true);
                self.source_cases(summands[pivot], candidates, before);
            }
            (None, _) => self.cases.push(Case::Plain),
        }
        if has_variables { Urgency::Late } else { Urgency::Normal }
    }

    pub(super) fn add_up(&mut self, sum: Sum, before: Moment, case: Case<'m>) -> bool {
        let mut summands = self.unknown_summands(sum.sum, before);
        if summands.len() <= 1 {
            return summands.iter().all(|&summand| self.require(summand, before));
        }
        match (case, self.store.pivot(&summands)) {
            // This orders no moments, as the two may yet turn out to be those of one fact.
            (Case::Chosen(variable), _) => self.require(variable, before) && self.pattern.add(Task::Sum(sum), before),
            (Case::Precede(other), _) => {
                self.pattern.order.precede(before, other) && self.pattern.add(Task::Sum(sum), before)
            }
            (_, Pivot::Absorbs(position)) => {
                let chosen = self.store.variable(self.store.atom);
                summands.push(chosen);
                self.store.absorb(&summands, position) && self.pattern.wait(chosen, before)
            }
            (Case::Source(source, actor), Pivot::Stays(pivot)) => {
                self.draw_on(source, actor, Target::Summand(summands[pivot], sum), before)
            }
            (Case::Cancel(other), Pivot::Stays(pivot)) => {
                let rest = Sum { sum: self.store.sum(&summands, &[pivot, other]), ..sum };
                self.store.unify(summands[pivot], summands[other]) && self.pattern.add(Task::Sum(rest), before)
            }
            (_, Pivot::Stays(pivot)) => {
                let rest = Sum { sum: self.store.sum(&summands, &[pivot]), ..sum };
                self.require(summands[pivot], before) && self.pattern.add(Task::Sum(rest), before)
            }
            (_, Pivot::Zero | Pivot::Tangled) => self.store.approximate(Approximation::Xor),
        }
    }
}
