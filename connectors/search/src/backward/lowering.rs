//! The cases in which the attacker *lowers* a power: it takes exponents off by a law of `model::lowerings`.
//!
//! Lowering a power that it has raised itself gives what it gets by lowering first and raising afterwards. So the fixed
//! derivation lowers only what it has taken out of a message, and takes off all the exponents in one step.
//!
//! That step either leaves a power, which is the sought term, or the base, where the chain goes on. If the base is a
//! variable `X`, exponents may come off that too. [`Lowered`] then stands for "`X'` is `X` with some taken off", and
//! waits for `X` to be bound. If instead the attacker knows `X` before the message is sent, there are two cases:
//!
//! - It can take all those exponents off by then, and so has `X'` by then as well. No exponent and one are cases of their
//!   own, and for more the search drops the tie between `X` and `X'`.
//! - There is one that it can take off only later.

use super::Search;
use super::chain::{Chain, Target};
use super::choose::{Case, Urgency};
use super::facts::Origin;
use super::order::Moment;
use super::pattern::{Constraint, Task};
use super::powers::{MAX_EXPONENTS, partition};
use crate::terms::{Approximation, Kind, Shift, Term};

/// The most variables, each the base of the value of the one before, that one step is followed through.
const MAX_DEPTH: u8 = 4;

/// The attacker can take exponents off `from` so that `to` is left.
#[derive(Clone, Copy, Debug)]
pub struct Lowered {
    pub from: Term,
    to: Term,
    /// Must it be at least one?
    strict: bool,
    depth: u8,
    /// The step that sends the power, unless it is no step of a run.
    sent: Option<Moment>,
}

/// The attacker can take this exponent off a power.
#[derive(Clone, Copy, Debug)]
pub struct Removal {
    exponent: Term,
    /// It cannot yet at this step.
    not_by: Option<Moment>,
}

impl Lowered {
    fn of(chain: Chain) -> Lowered {
        let (Target::Term(to) | Target::Summand(to, _)) = chain.target;
        let sent = if let Origin::Sent(sent) = chain.origin { Some(sent) } else { None };
        Lowered { from: chain.from, to, strict: true, depth: 0, sent }
    }
}

impl<'m> Search<'m, '_> {
    /// The cases of a chain that stands on a power.
    pub(super) fn descent_cases(&mut self, chain: Chain) {
        let (lowered, (base, exponents)) = (Lowered::of(chain), self.store.power(chain.from));
        if exponents.len() > MAX_EXPONENTS {
            return self.cases.push(Case::TooHigh);
        } else if self.may_hold(base, lowered.to) {
            self.cases.push(Case::Lower((1 << exponents.len()) - 1));
        }
        if matches!(self.store.kind(self.store.follow(lowered.to)), Kind::Exp | Kind::Var)
            && !self.is_first_divisor(lowered.to)
        {
            self.subset_cases(lowered, false);
        }
    }

    pub(super) fn descend(&mut self, chain: Chain<'m>, chosen: u32, before: Moment) -> bool {
        let (from, since) = (self.store.follow(chain.from), self.pattern.order.moment_before(before));
        let had = if chain.is_base { Some(chain.since) } else { self.learn(from, chain.origin) };
        let order = &mut self.pattern.order;
        if !had.is_some_and(|had| (chain.is_base || order.precede(chain.since, had)) && order.precede(had, since)) {
            return false;
        }
        self.pattern.counts.has_lowered = true;
        let (base, exponents) = self.store.power(from);
        if chosen.count_ones() as usize == exponents.len() {
            let chain = Chain { from: base, since, strict: false, is_read: false, is_base: true, ..chain };
            self.take_off(exponents, since) && self.pattern.add(Task::Chain(chain), before)
        } else {
            self.lower(Lowered::of(chain), chosen, since)
        }
    }

    pub(super) fn lowered_cases(&mut self, lowered: Lowered, before: Moment) -> Urgency {
        let from = self.store.follow(lowered.from);
        match (self.store.kind(from), lowered.sent) {
            (Kind::Exp | Kind::Var, _) if lowered.depth > MAX_DEPTH => self.cases.push(Case::TooHigh),
            (Kind::Exp, _) if self.store.power(from).1.len() > MAX_EXPONENTS => self.cases.push(Case::TooHigh),
            (Kind::Exp, _) => self.subset_cases(lowered, true),
            (Kind::Var, Some(sent)) if self.is_known_by(from, sent) => {
                match before == sent {
                    true => self.cases.extend((usize::from(lowered.strict)..=2).map(Case::Pick)),
                    false => self.cases.extend([Case::Known(sent), Case::Precede(sent)]),
                }
                return Urgency::Late;
            }
            (Kind::Var, _) => return Urgency::Blocked,
            _ => self.cases.extend((!lowered.strict).then_some(Case::Pick(0))),
        }
        Urgency::Now
    }

    pub(super) fn settle_lowered(&mut self, lowered: Lowered, before: Moment, case: Case) -> bool {
        let Lowered { from, to, depth, .. } = lowered;
        match case {
            Case::Lower(chosen) => self.lower(lowered, chosen, before),
            Case::Known(sent) => self.pattern.add(Task::Lowered(lowered), sent) && self.require(to, sent),
            Case::Precede(sent) => {
                let [root, exponent] = [(); 2].map(|()| self.store.variable(self.store.field));
                let rest = Lowered { from: root, strict: false, depth: depth + 1, ..lowered };
                let raised = self.store.raise(root, &[exponent], None);
                self.store.unify(from, raised)
                    && self.pattern.add(Task::Lowered(rest), before)
                    && self.pattern.add(Task::Remove(Removal { exponent, not_by: Some(sent) }), before)
            }
            Case::Pick(count @ (0 | 1)) => {
                let exponents = self.any_exponents(count);
                let raised = self.store.raise(to, &exponents, None);
                self.store.unify(from, raised) && self.take_off(exponents, before)
            }
            _ => self.store.approximate(Approximation::Exponents),
        }
    }

    /// A case for each set of the exponents in sight that can come off, and for all of them only if `down_to_base`.
    fn subset_cases(&mut self, lowered: Lowered, down_to_base: bool) {
        let ((base, exponents), is_open) = (self.store.power(lowered.from), self.may_hide_more(lowered));
        for chosen in u32::from(lowered.strict && !is_open)..(1 << exponents.len()) - u32::from(!down_to_base) {
            let is_possible = self.store.trial(|store| {
                let root = if is_open { store.variable(store.field) } else { base };
                let left = store.raise(root, &partition(&exponents, chosen).1, None);
                store.unify(left, lowered.to) && store.may_solve(&|_| true)
            });
            self.cases.extend(is_possible.then_some(Case::Lower(chosen)));
        }
    }

    /// Might exponents come off the value of the base? If both sides have that base, it has none to spare.
    fn may_hide_more(&self, Lowered { from, to, .. }: Lowered) -> bool {
        let (store, base) = (&self.store, self.store.power(from).0);
        store.kind(base) == Kind::Var && store.sort(base).meets(store.skey | store.nat) && store.power(to).0 != base
    }

    /// Takes off the `chosen` exponents, and leaves those in the base for later.
    fn lower(&mut self, lowered: Lowered, chosen: u32, before: Moment) -> bool {
        let (mut root, exponents) = self.store.power(lowered.from);
        if self.may_hide_more(lowered) {
            let (to, strict) = (self.store.variable(self.store.field), lowered.strict && chosen == 0);
            self.pattern
                .add(Task::Lowered(Lowered { from: root, to, strict, depth: lowered.depth + 1, ..lowered }), before);
            root = to;
        }
        let (removed, kept) = partition(&exponents, chosen);
        let left = self.store.raise(root, &kept, None);
        self.store.unify(left, lowered.to) && self.take_off(removed, before)
    }

    pub(super) fn take_off(&mut self, exponents: impl IntoIterator<Item = Term>, before: Moment) -> bool {
        exponents.into_iter().all(|exponent| self.pattern.add(Task::Remove(Removal { exponent, not_by: None }), before))
    }

    /// A case for each law that can take the exponent off.
    pub(super) fn removal_cases(&mut self, Removal { exponent, .. }: Removal) -> Urgency {
        for (index, lowering) in self.model.lowerings.iter().enumerate() {
            self.cases.extend(self.store.unifiable(lowering.exponent, exponent).then_some(Case::Open(index)));
        }
        if self.store.kind(self.store.follow(exponent)) == Kind::Var { Urgency::Late } else { Urgency::Now }
    }

    pub(super) fn remove(&mut self, Removal { exponent, not_by }: Removal, law: usize, before: Moment) -> bool {
        let lowering = &self.model.lowerings[law];
        let (shift, demands) = (self.store.copy(lowering.block), &lowering.demands);
        if let Some(step) = not_by.filter(|_| demands.owned.is_empty()) {
            self.pattern.constrain(Constraint::Lacks(&demands.known, shift, step));
        }
        self.store.unify(lowering.exponent + shift, exponent) && self.meet(demands, shift, before)
    }

    /// Is it plain that the attacker can derive all the terms by this step?
    pub(super) fn has_all_by(&mut self, terms: &[Term], shift: Shift, step: Moment) -> bool {
        terms.iter().all(|&term| {
            let term = self.store.follow(term + shift);
            if self.store.kind(term) == Kind::Var {
                return self.model.always_known_in(&self.store, term) || self.is_known_by(term, step);
            }
            self.fact_for(term).is_some_and(|fact| self.pattern.order.reaches(fact.moment, step))
                || self.model.can_apply(&self.store, term)
                    && !self.store.is_large(term)
                    && self.has_all_by(&self.store.args(term), Shift::default(), step)
        })
    }
}
