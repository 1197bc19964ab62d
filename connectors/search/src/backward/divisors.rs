//! What follows from the first power that the attacker has on its way to another, however long that way is.
//!
//! Say that a power `Q` *divides* `P` if they have one base, and each exponent of `Q` is one of `P` too, as often, or
//! the attacker can take it off by the moment at which it is to know `P`, or it is *loose*. Any kind of exponent may be
//! called loose; those that runs take off are. Take any of the exponents of `P` that the attacker does not know by then.
//! Among the divisors of `P` that have these, there is one that it has first. It did not get that one by raising, as the
//! root would be an earlier one, nor by lowering a power, for the same reason. So it has received it, and nothing that
//! it had earlier both has these exponents and divides it.
//!
//! That rules out each run that only raises what it is sent. And if the base of `P` is a variable, it shows which
//! exponents that must hide. All this only adds to a pattern what is true of it, so any of it may be left out. The goal
//! to know `P` stays. With `xor` a sum can turn out to be a power, so the search then does without.

use super::Search;
use super::choose::{Case, Urgency};
use super::knowledge::Know;
use super::order::Moment;
use super::pattern::{Constraint, Task};
use super::powers::partition;
use crate::terms::{Kind, Term, Terms};

/// The most first divisors in one pattern. Each can call for another.
const MAX_DIVISORS: usize = 16;
/// The most exponents whose subsets are listed, and that are carried over from one divisor.
const MAX_EXPONENTS: usize = 5;

/// The first of the divisors that have its outermost exponents.
#[derive(Clone, Copy, Debug)]
pub struct Divisor {
    power: Term,
    /// How many exponents those are.
    count: usize,
}

/// `part` is the base of `whole`, or divides it.
#[derive(Clone, Copy, Debug)]
pub struct Division {
    part: Term,
    whole: Term,
    /// How many exponents have been carried over.
    depth: usize,
}

impl<'m> Search<'m, '_> {
    /// Might runs pass the term from one to the next without end?
    pub(super) fn is_worth_dividing(&self, term: Term, urgency: Urgency) -> bool {
        let may_be_lowered = || self.store.kind(term) == Kind::Exp && !self.model.loose.is_empty();
        self.model.may_divide && (urgency == Urgency::Late || urgency == Urgency::Normal && may_be_lowered())
    }

    /// Pushes a case for each set of exponents that the attacker may know, unless that would tell nothing new.
    pub(super) fn divisor_cases(&mut self, power: Term, before: Moment) -> bool {
        let exponents = self.store.power(power).1;
        let divided = self.pattern.constraints.iter().filter_map(|constraint| match *constraint {
            Constraint::Divided(other, count) => Some(count == exponents.len() && self.store.equal(power, other)),
            _ => None,
        });
        if exponents.len() > MAX_EXPONENTS || divided.enumerate().any(|(i, is_same)| is_same || i + 1 == MAX_DIVISORS) {
            return false;
        }
        let (mut easy, mut hard) = (0, 0);
        for (i, &exponent) in exponents.iter().enumerate() {
            easy |= u32::from(self.is_easy(exponent, before)) << i;
            hard |= u32::from(self.is_out_of_reach(exponent, before)) << i;
        }
        let all = (1 << exponents.len()) - 1;
        let sets = (0..=all).filter(|known| easy != all && known & (easy | hard) == easy);
        self.cases.extend(sets.map(|known| Case::Divide { known, open: easy }));
        easy != all
    }

    /// Is it plain that the attacker does not know the term by this moment?
    fn is_out_of_reach(&mut self, term: Term, before: Moment) -> bool {
        let has_losses = self.has_losses(before);
        self.is_secret(term, before) || self.model.cannot_know(&self.store, term, has_losses, 3)
    }

    /// Adds the first divisor that has all the exponents but the `known`.
    pub(super) fn divide(&mut self, know: Know, known: u32, open: u32, before: Moment) -> bool {
        let (base, exponents) = self.store.power(know.term);
        self.pattern.add(Task::Know(know), before);
        self.pattern.constrain(Constraint::Divided(know.term, exponents.len()));
        let (rest, unknown) = partition(&exponents, known);
        partition(&exponents, known & !open).0.into_iter().all(|exponent| self.require(exponent, before))
            && (unknown.is_empty() || {
                let (part, whole) = (self.store.variable(self.store.field), self.store.raise(base, &rest, None));
                let power = self.store.raise(part, &unknown, None);
                self.pattern.constrain(Constraint::First(Divisor { power, count: unknown.len() }))
                    && self.pattern.add(Task::Divide(Division { part, whole, depth: 0 }), before)
                    && self.require_received(power, before)
            })
    }

    fn divisors(&self) -> impl Iterator<Item = Divisor> {
        let divisor = |constraint: &Constraint| if let Constraint::First(it) = *constraint { Some(it) } else { None };
        self.pattern.constraints.iter().filter_map(divisor)
    }

    pub(super) fn is_first_divisor(&self, term: Term) -> bool {
        self.divisors().any(|divisor| self.store.equal(divisor.power, term))
    }

    /// Has the attacker no earlier power that would serve as this divisor?
    pub(super) fn comes_first(&mut self, divisor: Divisor) -> bool {
        let Some(own) = self.fact_for(divisor.power) else { return true };
        let goals = self.pattern.agenda().iter().filter_map(|goal| Some((goal.known()?, goal.before)));
        let facts = self.pattern.facts.all().iter().filter(|fact| fact.moment != own.moment);
        let known = goals.chain(facts.map(|fact| (fact.term, fact.moment)));
        let rivals: Vec<Moment> = known.filter(|&(term, _)| self.serves_as(term, divisor)).map(|(_, at)| at).collect();
        !rivals.into_iter().any(|moment| self.pattern.order.reaches(moment, own.moment))
    }

    /// Does the term have the divisor's outermost exponents, and otherwise only what the divisor has?
    fn serves_as(&self, term: Term, Divisor { power, count }: Divisor) -> bool {
        if self.store.kind(self.store.follow(term)) != Kind::Exp {
            return false;
        }
        let ((base, exponents), (own_base, own)) = (self.store.power(term), self.store.power(power));
        self.store.equal(base, own_base)
            && self.without(&own[..count], &exponents).is_empty()
            && self.without(&exponents, &own).into_iter().all(|exponent| self.is_loose(exponent))
    }

    /// Is every instance of the exponent loose?
    fn is_loose(&self, exponent: Term) -> bool {
        self.model.loose.iter().any(|&head| head.kind() == Kind::Var || head == self.store.head(exponent))
    }

    /// The exponents that are left once each of the others has struck out one that it equals.
    fn without(&self, exponents: &[Term], others: &[Term]) -> Terms {
        let mut left = Terms::from_slice(exponents);
        for &other in others {
            left.iter().position(|&own| self.store.equal(own, other)).map(|position| left.remove(position));
        }
        left
    }

    /// The cases of one exponent of the part: it is one of the whole's, is hidden in its base, or comes off.
    pub(super) fn division_cases(&mut self, Division { part, whole, depth }: Division) -> Urgency {
        let ((base, exponents), (whole_base, others)) = (self.store.power(part), self.store.power(whole));
        let is_open = |base| self.store.kind(base) == Kind::Var;
        let Some(&exponent) = exponents.first().filter(|_| depth < MAX_EXPONENTS) else {
            if is_open(base) || is_open(whole_base) {
                return Urgency::Blocked;
            }
            self.cases.push(Case::Plain);
            return Urgency::Now;
        };
        if self.is_loose(exponent) || is_open(exponent) && !self.model.loose.is_empty() {
            self.cases.push(Case::AsItIs);
            return Urgency::Now;
        } else if let Some(same) = others.iter().position(|&other| self.store.equal(exponent, other)) {
            self.cases.push(Case::Pick(same));
            return Urgency::Now;
        }
        let may_hide = is_open(whole_base) && whole_base != base;
        let alike = (0..others.len()).filter(|&i| self.store.unifiable(exponent, others[i]));
        self.cases.extend(alike.chain(may_hide.then_some(others.len())).map(Case::Pick));
        self.cases.extend((!self.model.lowerings.is_empty()).then_some(Case::Lower(1)));
        Urgency::Normal
    }

    pub(super) fn settle_division(
        &mut self,
        Division { part, whole, depth }: Division,
        before: Moment,
        case: Case,
    ) -> bool {
        let ((base, exponents), (whole_base, others)) = (self.store.power(part), self.store.power(whole));
        let (is_met, whole) = match case {
            Case::Pick(i) if i < others.len() => {
                (self.store.unify(exponents[0], others[i]), self.store.raise(whole_base, &others, Some(i)))
            }
            Case::Pick(_) => {
                let root = self.store.variable(self.store.field);
                let raised = self.store.raise(root, &exponents[..1], None);
                (self.store.unify(whole_base, raised), self.store.raise(root, &others, None))
            }
            Case::AsItIs => (true, whole),
            Case::Lower(_) => (self.take_off([exponents[0]], before), whole),
            _ => return self.store.unify(base, whole_base),
        };
        let part = self.store.raise(base, &exponents, Some(0));
        is_met && self.pattern.add(Task::Divide(Division { part, whole, depth: depth + 1 }), before)
    }
}
