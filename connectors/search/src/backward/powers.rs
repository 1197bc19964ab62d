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
use super::pattern::Task;
use crate::terms::{Approximation, Term};

/// The most exponents of one power whose subsets are listed.
const MAX_EXPONENTS: usize = 12;
/// From this many exponents inside a variable on, the search no longer tells how many there are.
const MANY_HIDDEN: usize = 3;

/// The attacker knows the root raised to some exponents, which it knows in turn by `raised`.
#[derive(Clone, Copy, Debug)]
pub struct Hidden {
    root: Term,
    raised: Moment,
}

impl Search<'_, '_> {
    pub(super) fn raise_cases(&mut self, power: Term, has_open_base: bool) {
        let count = self.store.power(power).1.len();
        if count > MAX_EXPONENTS {
            return self.cases.push(Case::Raise { exponents: 0, hidden: 0 });
        }
        let all = (1 << count) - 1;
        self.cases.extend((1..=all).rev().map(|exponents| Case::Raise { exponents, hidden: 0 }));
        for hidden in (1..=MANY_HIDDEN).filter(|_| has_open_base) {
            self.cases.extend((0..all).map(|exponents| Case::Raise { exponents, hidden }));
        }
    }

    /// The attacker applies the `chosen` exponents of the power, and `hidden` more.
    pub(super) fn raise(&mut self, power: Term, chosen: u32, hidden: usize, moment: Moment) -> bool {
        let (base, exponents) = self.store.power(power);
        if chosen == 0 && hidden == 0 {
            return self.store.approximate(Approximation::Exponents);
        }
        let part =
            |wanted| exponents.iter().enumerate().filter(move |(i, _)| chosen >> i & 1 == wanted).map(|(_, &e)| e);
        let (mut applied, kept): (Vec<Term>, Vec<Term>) = (part(1).collect(), part(0).collect());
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

    fn any_exponents(&mut self, count: usize) -> Vec<Term> {
        (0..count).map(|_| self.store.variable(self.store.field)).collect()
    }
}
