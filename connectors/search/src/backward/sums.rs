//! Goals that the attacker knows a sum.
//!
//! Call a normal form that is neither a sum nor `0` a *factor*. What the attacker knows at a moment is the vector space
//! that is spanned by the factors that it knows and by its readings (`backward::reading`) of what it has taken out of
//! messages. Leave out each reading that it knew before, and write the sum with as few readings as can be. Then no
//! reading is used twice, and none is a single factor beside what is public.
//!
//! Take a summand that cannot vanish into the value of a variable. It equals another summand, or is a known factor, or
//! is a summand of one of those readings. Each case leaves a goal of the same kind that has fewer readings, or else
//! fewer summands. Two more rules remove a variable:
//!
//! - One that the attacker knows by then drops out. The rest may need other readings, so those used are forgotten.
//! - One that stands nowhere else in the sum is the `xor` of the rest and of a new variable that the attacker knows.
//!
//! One reading can make several factors known at once, and their facts are then in the order of how many readings each
//! needs. The first rule would upset that count, but the sum that gives a factor has no variable among its summands.

use super::Search;
use super::chain::Target;
use super::choose::{Case, Urgency};
use super::order::Moment;
use super::pattern::Task;
use crate::terms::{Approximation, Head, Kind, Pivot, Term, Terms};

#[derive(Clone, Copy, Debug)]
pub struct Sum {
    pub sum: Term,
    /// A list of the readings that have been added in.
    pub used: Option<Term>,
}

impl Sum {
    pub fn of(sum: Term) -> Sum {
        Sum { sum, used: None }
    }
}

impl<'m> Search<'m, '_> {
    /// The summands, less those that are public.
    pub(super) fn hidden_summands(&self, sum: Term) -> Terms {
        let mut summands = self.store.summands(sum);
        summands.retain(|&mut term| !self.model.always_known_in(&self.store, term));
        summands
    }

    /// The summands that the attacker is not yet sure to know by the moment, and the readings that stay used.
    fn unknown_summands(&mut self, Sum { sum, used }: Sum, moment: Moment) -> (Terms, Option<Term>) {
        let mut summands = self.hidden_summands(sum);
        let count = summands.len();
        summands.retain(|&mut term| !self.pattern.is_chosen_by(&self.store, term, moment));
        let used = used.filter(|_| summands.len() == count);
        (summands, used)
    }

    /// Demands that the attacker knows a sum by a moment.
    pub(super) fn require_sum(&mut self, sum: Sum, before: Moment) -> bool {
        match self.unknown_summands(sum, before).0[..] {
            [] => true,
            [single] => self.require(single, before),
            _ => self.pattern.add(Task::Sum(sum), before),
        }
    }

    /// What is left to know once a reading is added in.
    pub(super) fn with(&mut self, sum: Sum, addend: Term) -> Sum {
        let used = sum.used.map_or(addend, |used| self.store.apply(Head::CON, &[addend, used]));
        Sum { sum: self.store.apply(Head::XOR, &[sum.sum, addend]), used: Some(used) }
    }

    pub(super) fn is_used(&self, addend: Term, sum: Sum) -> bool {
        let used = sum.used.map(|used| self.store.leaves(used, |head| head == Head::CON));
        used.is_some_and(|used| used.iter().any(|&other| self.store.equal(addend, other)))
    }

    /// Is there a summand that cannot cancel, that the attacker never knows, and that is in no reading?
    fn has_hopeless_summand(&mut self, summands: &[Term], before: Moment) -> bool {
        let has_losses = self.has_losses(before);
        summands.iter().any(|&own| {
            self.model.cannot_know(&self.store, own, has_losses, 3) && !self.store.may_cancel(own, summands)
        })
    }

    pub(super) fn sum_cases(&mut self, sum: Sum, before: Moment) -> Urgency {
        let (summands, _) = self.unknown_summands(sum, before);
        if summands.len() <= 1 {
            self.cases.push(Case::Plain);
            return Urgency::Now;
        } else if self.has_hopeless_summand(&summands, before) {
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
            (None, Pivot::Stays(pivot)) if self.store.kind(summands[pivot]) != Kind::Var => {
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
        let (mut summands, used) = self.unknown_summands(sum, before);
        if summands.len() <= 1 {
            return self.require_sum(sum, before);
        }
        let sum = Sum { sum: self.store.sum(&summands, &[]), used };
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
                self.store.unify(summands[pivot], summands[other]) && self.require_sum(rest, before)
            }
            (Case::Pick(_), Pivot::Stays(pivot)) => {
                let rest = Sum { sum: self.store.sum(&summands, &[pivot]), ..sum };
                self.require(summands[pivot], before) && self.require_sum(rest, before)
            }
            (_, Pivot::Tangled) => {
                let summands = self.store.untangle(summands);
                let sum = Sum { sum: self.store.sum(&summands, &[]), ..sum };
                match self.store.pivot(&summands) {
                    Pivot::Tangled => self.store.approximate(Approximation::Xor),
                    _ => self.require_sum(sum, before),
                }
            }
            _ => self.store.approximate(Approximation::Xor),
        }
    }
}
