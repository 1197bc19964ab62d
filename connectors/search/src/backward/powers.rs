//! Goals that the attacker knows a power, which it can build in many ways.
//!
//! It raises a *root*, which it did not get by raising, to exponents that it knows. If the base of the power is a
//! variable `X`, some of those may be *hidden* in it: `X = root^H`. One and two hidden exponents are cases of their own.
//! For more, the search drops the tie between `X` and the root, and keeps only what follows if the attacker knows `X`:
//!
//! `X` is then some `r^H'` too, where `r` was not got by raising. Take out of `H` all that is not an exponent of `r`.
//! The attacker can make `root^F` for the rest `F` as early as `X`. Either `F` is small, or it has received a power with
//! many exponents that it comes to know.

use super::Search;
use super::choose::{Case, Urgency};
use super::order::Moment;
use super::pattern::{Goal, Task};
use crate::terms::{Approximation, Kind, Shift, Term};

/// The most exponents of one power whose subsets are listed.
pub const MAX_EXPONENTS: usize = 12;
/// From this many exponents inside a variable on, the search no longer tells how many there are.
const MANY_HIDDEN: usize = 3;

/// The attacker knows the root raised to some exponents, which it knows in turn by `raised`.
#[derive(Clone, Copy, Debug)]
pub struct Hidden {
    root: Term,
    raised: Moment,
}

impl Search<'_, '_> {
    pub(super) fn raise_cases(&mut self, power: Term, has_open_base: bool, has_losses: bool) {
        let exponents = self.store.power(power).1;
        if exponents.len() > MAX_EXPONENTS {
            return self.cases.push(Case::TooHigh);
        }
        let is_hopeless = |i: &usize| self.model.cannot_know(&self.store, exponents[*i], has_losses, 3);
        let hopeless: u32 = (0..exponents.len()).filter(is_hopeless).map(|i| 1 << i).sum();
        let (all, is_possible) = ((1 << exponents.len()) - 1, |chosen: &u32| chosen & hopeless == 0);
        self.cases.extend((1..=all).rev().filter(is_possible).map(|exponents| Case::Raise { exponents, hidden: 0 }));
        for hidden in (1..=MANY_HIDDEN).filter(|_| has_open_base) {
            self.cases.extend((0..all).filter(is_possible).map(|exponents| Case::Raise { exponents, hidden }));
        }
    }

    /// The attacker applies the `chosen` exponents of the power, and `hidden` more.
    pub(super) fn raise(&mut self, power: Term, chosen: u32, hidden: usize, moment: Moment) -> bool {
        let (base, exponents) = self.store.power(power);
        let (mut applied, kept) = partition(&exponents, chosen);
        let mut root = base;
        if hidden > 0 {
            let mut waits = self.pattern.waits().iter();
            let known = waits.find(|wait| self.store.follow(wait.variable) == base).map(|wait| wait.before);
            let extra = self.any_exponents(hidden);
            root = self.store.variable(self.store.field);
            let raised = self.store.raise(root, &extra, None);
            if !self.store.unify(base, raised) {
                return false;
            } else if hidden == MANY_HIDDEN {
                self.store.approximate(Approximation::Exponents);
                root = self.store.variable(self.store.field);
                if let Some(by) = known {
                    self.pattern.add(Task::Hidden(Hidden { root, raised: moment }), by);
                }
            }
            applied.extend(extra);
        }
        let term = self.store.raise(root, &kept, None);
        applied.into_iter().all(|exponent| self.require(exponent, moment))
            && if kept.is_empty() { self.require(term, moment) } else { self.require_received(term, moment) }
    }

    /// Demands each exponent of a power that only the attacker can have put on its base (`model::raisings`).
    pub(super) fn require_own_exponents(&mut self, power: Term, before: Moment) -> bool {
        let (model, (base, exponents)) = (self.model, self.store.power(power));
        let Some(raisings) = &model.raisings else { return true };
        exponents.into_iter().all(|exponent| {
            raisings.iter().any(|&raising| self.may_raise(raising, base, exponent)) || self.require(exponent, before)
        })
    }

    /// Might some run, of the pattern or not, put the exponent on the base by this power of its template?
    fn may_raise(&mut self, raising: Term, base: Term, exponent: Term) -> bool {
        let template = self.model.place_of(raising).map(|(template, _)| template);
        let runs = self.pattern.runs.iter().filter(|run| Some(run.template) == template);
        runs.map(|run| run.shift).chain([Shift::default()]).any(|shift| {
            self.store.trial(|store| {
                let own = store.power(raising + shift).0;
                let is_open = store.kind(own) == Kind::Var || store.kind(base) == Kind::Var;
                store.unify(store.arg(raising + shift, 1), exponent)
                    && (is_open || store.unify(own, base))
                    && store.may_solve(&|_| true)
            })
        })
    }

    /// Do the powers that the attacker has, or is to have, keep to the pass's limit on exponents?
    pub(super) fn powers_are_low(&self) -> bool {
        let Some(height) = self.query.height else { return true };
        let known = self.pattern.agenda().iter().filter_map(Goal::known);
        known
            .chain(self.pattern.facts.all().iter().map(|fact| fact.term))
            .all(|term| self.store.power(term).1.len() <= height)
    }

    /// A case for each size of `F`.
    pub(super) fn hidden_cases(&mut self) -> Urgency {
        self.cases.extend((0..=MANY_HIDDEN).map(Case::Pick));
        Urgency::Late
    }

    pub(super) fn unhide(&mut self, Hidden { root, raised }: Hidden, count: usize, before: Moment) -> bool {
        let exponents = self.any_exponents(count);
        let root = if count == MANY_HIDDEN { self.store.variable(self.store.field) } else { root };
        let power = self.store.raise(root, &exponents, None);
        exponents.into_iter().all(|exponent| self.require(exponent, raised))
            && if count == MANY_HIDDEN { self.require_received(power, before) } else { self.require(power, before) }
    }

    pub(super) fn any_exponents(&mut self, count: usize) -> Vec<Term> {
        (0..count).map(|_| self.store.variable(self.store.field)).collect()
    }
}

/// The exponents in the set, and the others.
pub fn partition(exponents: &[Term], chosen: u32) -> (Vec<Term>, Vec<Term>) {
    let part = |wanted| exponents.iter().enumerate().filter(move |(i, _)| chosen >> i & 1 == wanted).map(|(_, &e)| e);
    (part(1).collect(), part(0).collect())
}
