//! Goals that the attacker knows a term: it builds the term, or gets it from a source.

use super::Search;
use super::chain::Target;
use super::choose::{Actor, Case, Urgency};
use super::facts::{Fact, Origin};
use super::order::Moment;
use super::pattern::Task;
use super::sums::Sum;
use crate::model::Access;
use crate::terms::{Head, Kind, Term, Terms};

type Needed = smallvec::SmallVec<[(Term, Moment); 16]>;

/// The attacker knows a term.
#[derive(Clone, Copy, Debug)]
pub struct Know {
    pub term: Term,
    /// Must it have got the term in some other way than by building it?
    received: bool,
    /// Is it to be split before all others?
    is_first: bool,
    /// The range of [`super::pattern::Pattern::candidates`] that it may come from.
    sources: (usize, usize),
}

impl Know {
    pub fn has_sources(self) -> bool {
        self.sources.0 < self.sources.1
    }

    pub fn without_sources(self) -> Know {
        Know { sources: (0, 0), ..self }
    }
}

impl<'m> Search<'m, '_> {
    /// Demands that the attacker knows a term by a moment, and does at once what needs no choice.
    pub(super) fn require(&mut self, term: Term, before: Moment) -> bool {
        let term = self.store.value(term);
        let head = self.store.head(term);
        let symbol = &self.model.symbols[head];
        match head.kind() {
            _ if head.is_pair() => self.require_arguments(term, before),
            _ if self.model.always_known_in(&self.store, term) => true,
            Kind::Var => self.pattern.wait(term, before),
            Kind::Xor => {
                self.pattern.sums.push((term, before));
                self.require_sum(Sum::of(term), before)
            }
            Kind::Name if symbol.access == Access::Disclosed => {
                self.making_of(term).is_some_and(|made| self.pattern.order.precede(made, before))
            }
            Kind::Exp if !self.require_own_exponents(term, before) => false,
            kind => match self.candidates(term, false) {
                (first, end)
                    if first == end && matches!(kind, Kind::Free | Kind::Set) && !self.store.is_large(term) =>
                {
                    self.build(term, before)
                }
                sources => match self.fact_for(term) {
                    Some(fact) => self.pattern.order.precede(fact.moment, before),
                    None => {
                        self.pattern.add(Task::Know(Know { term, received: false, is_first: false, sources }), before)
                    }
                },
            },
        }
    }

    /// Demands that the attacker gets an application in some other way than by building it.
    pub(super) fn require_received(&mut self, term: Term, before: Moment) -> bool {
        self.add_received(term, false, before)
    }

    /// The same, as a goal that is split before all others.
    pub(super) fn require_first(&mut self, term: Term, before: Moment) -> bool {
        self.add_received(term, true, before)
    }

    fn add_received(&mut self, term: Term, is_first: bool, before: Moment) -> bool {
        let sources = self.candidates(term, false);
        self.pattern.add(Task::Know(Know { term, received: true, is_first, sources }), before)
    }

    fn require_arguments(&mut self, term: Term, before: Moment) -> bool {
        (0..self.store.head(term).arity()).all(|i| self.require(self.store.raw_arg(term, i), before))
    }

    fn build(&mut self, term: Term, before: Moment) -> bool {
        let is_public = self.model.symbols[self.store.head(term)].access == Access::Public;
        (is_public || self.pattern.add(Task::Own(term), before)) && self.require_arguments(term, before)
    }

    /// Turns the waits on variables that have been bound into goals.
    pub(super) fn wake(&mut self) -> bool {
        (0..self.pattern.waits().len()).rev().all(|index| {
            let value = self.store.follow(self.pattern.waits()[index].variable);
            self.store.kind(value) == Kind::Var || {
                let wait = self.pattern.wake(index);
                self.require(value, wait.before)
            }
        })
    }

    pub(super) fn fact_for(&self, term: Term) -> Option<Fact> {
        self.pattern.facts.find(&self.store, term)
    }

    pub(super) fn add_fact(&mut self, term: Term, moment: Moment, origin: Origin) {
        self.pattern.facts.add(&self.store, term, moment, origin);
    }

    /// The moment at which the attacker first has a term that it takes out of a message.
    pub(super) fn learn(&mut self, term: Term, origin: Origin) -> Option<Moment> {
        match self.fact_for(term) {
            Some(fact) => (!fact.origin.excludes(origin)).then_some(fact.moment),
            None => {
                let moment = self.pattern.order.moments(1);
                self.add_fact(term, moment, origin);
                Some(moment)
            }
        }
    }

    pub(super) fn know_cases(
        &mut self,
        Know { term, received, is_first, sources }: Know,
        before: Moment,
        limit: Urgency,
    ) -> Urgency {
        let term = self.store.follow(term);
        if !received
            && (self.model.always_known_in(&self.store, term) || self.model.is_transparent(&mut self.store, term))
        {
            self.cases.push(Case::Plain);
            return Urgency::Now;
        } else if let Some(fact) = self.fact_for(term) {
            self.cases.push(Case::Known(fact.moment));
            return Urgency::Now;
        } else if self.is_secret(term, before)
            || self.store.kind(term) == Kind::Exp && self.model.is_reducible(&mut self.store, term)
        {
            return Urgency::Now;
        } else if !is_first && self.is_beside_the_point(before) {
            return Urgency::Blocked;
        }
        let has_open_base =
            self.store.kind(term) == Kind::Exp && self.store.kind(self.store.power(term).0) == Kind::Var;
        let urgency = match received {
            _ if is_first => Urgency::Now,
            false if self.is_easy(term, before) => Urgency::Easy,
            false if has_open_base => Urgency::Late,
            _ => Urgency::Normal,
        };
        if let Some(&source) = self.pattern.candidates[sources.0..sources.1]
            .iter()
            .find(|source| self.model.always_gives(&mut self.store, source, term))
        {
            self.cases.push(Case::Source(source, Actor::Oracle));
            return Urgency::Now;
        } else if urgency > limit {
            return Urgency::Blocked;
        } else if !received && self.is_worth_dividing(term, urgency) && self.divisor_cases(term, before) {
            return urgency;
        } else if !received {
            self.build_cases(term, has_open_base, before);
        }
        self.source_cases(term, sources, before);
        if urgency == Urgency::Late && self.model.may_divide { Urgency::Last } else { urgency }
    }

    /// Could the attacker build the term from what it chooses freely, or is to know anyway and may know by the moment?
    pub(super) fn is_easy(&mut self, term: Term, before: Moment) -> bool {
        let mut facts = Needed::new();
        self.is_easy_given(term, 6, &mut facts)
            && (facts.is_empty() || {
                self.pattern.order.mark_from(before);
                facts.iter().all(|&(_, moment)| !self.pattern.order.is_marked(moment))
            })
            && !(self.query.claim.loses_only_later() && facts.iter().any(|&(fact, _)| self.is_secret(fact, before)))
    }

    /// Lists the facts that it takes. What is built after a loss may be secret before, so facts then come first.
    fn is_easy_given(&self, term: Term, depth: u8, facts: &mut Needed) -> bool {
        let term = self.store.follow(term);
        let head = self.store.head(term);
        let inner = depth.saturating_sub(u8::from(!head.is_pair()));
        let is_fact = |facts: &mut Needed| {
            !head.is_pair() && self.fact_for(term).map(|fact| facts.push((term, fact.moment))).is_some()
        };
        head.kind() == Kind::Var
            || self.model.symbols[head].access == Access::Disclosed
            || self.query.claim.loses_only_later() && is_fact(facts)
            || depth > 0
                && self.model.can_apply(&self.store, term)
                && (0..head.arity()).all(|i| self.is_easy_given(self.store.raw_arg(term, i), inner, facts))
            || is_fact(facts)
    }

    fn build_cases(&mut self, term: Term, has_open_base: bool, before: Moment) {
        let has_losses = self.has_losses(before);
        match self.store.kind(term) {
            Kind::Exp => self.raise_cases(term, has_open_base, has_losses),
            Kind::Kas => {
                for swapped in [false, true] {
                    let possible = self.store.trial(|store| {
                        let term = if swapped { store.swap_secrets(term) } else { Some(term) };
                        term.is_some_and(|term| !self.model.cannot_build(store, term, has_losses, 3))
                    });
                    self.cases.extend(possible.then_some(Case::Build { swapped }));
                }
            }
            _ if self.model.cannot_build(&self.store, term, has_losses, 3) => {}
            _ if self.needs_secret(term, before) => {}
            _ => self.cases.push(Case::Build { swapped: false }),
        }
    }

    /// Would building the term take a fresh value that the attacker cannot have by then?
    fn needs_secret(&mut self, term: Term, before: Moment) -> bool {
        let items = self.store.args(term).into_iter().flat_map(|arg| self.store.leaves(arg, Head::is_pair));
        items.collect::<Terms>().into_iter().any(|leaf| {
            let head = self.store.head(leaf);
            head.kind() == Kind::Name
                && self.model.symbols[head].access == Access::Secret
                && match self.fact_for(leaf) {
                    Some(fact) => self.pattern.order.reaches(before, fact.moment),
                    None => self.is_secret(leaf, before),
                }
        })
    }

    pub(super) fn know(&mut self, term: Term, before: Moment, case: Case<'m>) -> bool {
        let term = self.store.follow(term);
        let moment = match case {
            Case::Known(moment) => return self.pattern.order.precede(moment, before),
            Case::Plain => return self.require_arguments(term, before),
            _ => self.pattern.order.moment_before(before),
        };
        if let Case::Source(source, actor) = case {
            return self.draw_on(source, actor, Target::Term(term), moment);
        }
        self.add_fact(term, moment, Origin::Built);
        match case {
            Case::Raise { exponents, hidden } => self.raise(term, exponents, hidden, moment),
            Case::Build { swapped: true } => self.store.swap_secrets(term).is_some_and(|term| self.build(term, moment)),
            _ => self.build(term, moment),
        }
    }
}
