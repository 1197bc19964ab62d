//! Goals that the attacker knows a term: it builds the term, or gets it from a source.

use cil::{Loss, Name};

use super::Search;
use super::chain::{Chain, Target};
use super::choose::{Actor, Case, Urgency};
use super::order::Moment;
use super::pattern::{Constraint, Fact, Origin, Task};
use super::sums::Sum;
use crate::model::{Access, Condition, Depth, Source};
use crate::terms::{Approximation, Head, Kind, Shift, Store, Term, Terms};

/// With more sources for a symbol than this, those that suit each term of a template are remembered.
const MANY_SOURCES: usize = 16;
/// The most exponents of one power whose subsets are listed.
const MAX_EXPONENTS: usize = 12;
/// From this many exponents inside a variable on, the search no longer tells how many there are.
const MANY_HIDDEN: u8 = 3;

/// The attacker knows a term.
#[derive(Clone, Copy, Debug)]
pub struct Know {
    pub term: Term,
    /// Must it have got the term in some other way than by building it?
    received: bool,
    /// The range of [`super::pattern::Pattern::candidates`] that it may come from.
    sources: (usize, usize),
}

impl<'m> Search<'m, '_> {
    /// Lists the sources that a term, or with `in_sum` a sum that it is a summand of, may come from.
    pub(super) fn candidates(&mut self, term: Term, in_sum: bool) -> (usize, usize) {
        let (first, losses) = (self.pattern.candidates.len(), &self.query.claim.losses);
        let (model, original) = (self.model, self.original_of(term));
        let is_lost = |name: &Name| losses.iter().any(|loss| matches!(loss, Loss::Old(old) if old == name));
        let fits = |source: &&Source| {
            source.leak.as_ref().is_none_or(is_lost) && (source.has_sums || !in_sum) && source.admits(self.store, term)
        };
        let sources = model.sources.of(self.store.head(term));
        match original.filter(|_| sources.len() > MANY_SOURCES) {
            Some(original) => {
                let shortlist = || sources.filter(|source| source.admits(&model.store, original)).collect();
                let shortlist = self.shortlists.entry(original).or_insert_with(shortlist);
                self.pattern.candidates.extend(shortlist.iter().copied().filter(fits));
            }
            None => self.pattern.candidates.extend(sources.filter(fits)),
        }
        (first, self.pattern.candidates.len())
    }

    /// Demands that the attacker knows a term by a moment, and does at once what needs no choice.
    pub(super) fn require(&mut self, term: Term, before: Moment) -> bool {
        let term = self.store.value(term);
        let head = self.store.head(term);
        let symbol = &self.model.symbols[head];
        match head.kind() {
            _ if head.is_pair() => self.require_arguments(term, before),
            _ if self.model.always_known_in(self.store, term) => true,
            Kind::Var => self.pattern.wait(term, before),
            Kind::Xor => self.pattern.add(Task::Sum(Sum { sum: term, used: None }), before),
            Kind::Name if symbol.access == Access::Disclosed => {
                self.making_of(term).is_some_and(|made| self.pattern.order.precede(made, before))
            }
            kind => match self.candidates(term, false) {
                (first, end)
                    if first == end && matches!(kind, Kind::Free | Kind::Set) && !self.store.is_large(term) =>
                {
                    self.build(term, before)
                }
                sources => match self.fact_for(term) {
                    Some(fact) => self.pattern.order.precede(fact.moment, before),
                    None => self.pattern.add(Task::Know(Know { term, received: false, sources }), before),
                },
            },
        }
    }

    /// The moment at which a fresh value is made.
    fn making_of(&self, value: Term) -> Option<Moment> {
        let (_, step, _) = self.model.symbols[self.store.head(value)].maker?;
        Some(self.moment(self.run_of(value)?, step))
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

    /// Has the attacker been asked to know this variable by the moment?
    pub(super) fn is_chosen_by(&mut self, variable: Term, moment: Moment) -> bool {
        (0..self.pattern.waits().len()).any(|index| {
            let wait = self.pattern.waits()[index];
            self.store.follow(wait.variable) == variable && self.pattern.order.reaches(wait.before, moment)
        })
    }

    fn fact_for(&self, term: Term) -> Option<Fact> {
        self.pattern.facts.iter().find(|fact| self.store.equal(fact.term, term)).copied()
    }

    /// The moment at which the attacker first has a term that it takes out of a message.
    pub(super) fn learn(&mut self, term: Term, origin: Origin) -> Option<Moment> {
        match self.fact_for(term) {
            Some(fact) => (!fact.origin.excludes(origin)).then_some(fact.moment),
            None => {
                let moment = self.pattern.order.moments(1);
                self.pattern.facts.push(Fact { term, moment, origin });
                Some(moment)
            }
        }
    }

    pub(super) fn know_cases(
        &mut self,
        Know { term, received, sources }: Know,
        before: Moment,
        limit: Urgency,
    ) -> Urgency {
        let term = self.store.follow(term);
        if !received && (self.model.always_known_in(self.store, term) || self.model.is_transparent(self.store, term)) {
            self.cases.push(Case::Plain);
            return Urgency::Now;
        } else if let Some(fact) = self.fact_for(term) {
            self.cases.push(Case::Known(fact.moment));
            return Urgency::Now;
        } else if self.is_secret(term, before) {
            return Urgency::Now;
        }
        let has_open_base =
            self.store.kind(term) == Kind::Exp && self.store.kind(self.store.power(term).0) == Kind::Var;
        let urgency = match received {
            false if self.is_easy(term, 6) => Urgency::Easy,
            false if has_open_base => Urgency::Late,
            _ => Urgency::Normal,
        };
        if let Some(&source) = self.pattern.candidates[sources.0..sources.1]
            .iter()
            .find(|source| self.model.always_gives(self.store, source, term))
        {
            self.cases.push(Case::Source(source, Actor::Oracle));
            return Urgency::Now;
        } else if urgency > limit {
            return Urgency::Blocked;
        } else if !received {
            self.build_cases(term, has_open_base, before);
        }
        self.source_cases(term, sources, before);
        urgency
    }

    /// Could the attacker build the term from what it chooses freely or is to know anyway?
    fn is_easy(&self, term: Term, depth: u8) -> bool {
        let term = self.store.follow(term);
        let head = self.store.head(term);
        let inner = depth.saturating_sub(u8::from(!head.is_pair()));
        head.kind() == Kind::Var
            || self.model.symbols[head].access == Access::Disclosed
            || depth > 0
                && self.model.can_apply(self.store, term)
                && (0..head.arity()).all(|i| self.is_easy(self.store.raw_arg(term, i), inner))
            || !head.is_pair() && self.fact_for(term).is_some()
    }

    fn build_cases(&mut self, term: Term, has_open_base: bool, before: Moment) {
        let has_losses = self.has_losses(before);
        match self.store.kind(term) {
            Kind::Exp => {
                let count = self.store.power(term).1.len();
                if count > MAX_EXPONENTS {
                    return self.cases.push(Case::Raise { exponents: 0, hidden: 0 });
                }
                let all = (1 << count) - 1;
                self.cases.extend((1..=all).rev().map(|exponents| Case::Raise { exponents, hidden: 0 }));
                for hidden in (1..=MANY_HIDDEN).filter(|_| has_open_base) {
                    self.cases.extend((0..all).map(|exponents| Case::Raise { exponents, hidden }));
                }
            }
            Kind::Kas => {
                for swapped in [false, true] {
                    let possible = self.store.trial(|store| {
                        let term = if swapped { store.swap_secrets(term) } else { Some(term) };
                        term.is_some_and(|term| !self.model.cannot_build(store, term, has_losses, 3))
                    });
                    self.cases.extend(possible.then_some(Case::Build { swapped }));
                }
            }
            _ if self.model.cannot_build(self.store, term, has_losses, 3) => {}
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

    /// Lists each of the candidates that can give the term, with each run that can send it.
    pub(super) fn source_cases(&mut self, term: Term, candidates: (usize, usize), before: Moment) {
        let model = self.model;
        let (first, mut is_marked) = (self.cases.len(), false);
        let has_losses = self.has_losses(before);
        for index in candidates.0..candidates.1 {
            let source = self.pattern.candidates[index];
            if source.depth == Depth::Inside && !source.admits(self.store, term) {
                continue;
            }
            let viable = |store: &mut Store, shift, conditions: &[Condition]| {
                store.trial(|store| model.may_yield(store, source, shift, conditions, term, has_losses))
            };
            for index in (0..self.pattern.runs.len()).filter(|_| model.role(source.template).is_some()) {
                let run = self.pattern.runs[index];
                if run.template != source.template
                    || !self.is_on_course(&run, source.step)
                    || !viable(self.store, run.shift, &[])
                {
                    continue;
                } else if !std::mem::replace(&mut is_marked, true) {
                    self.pattern.order.mark_from(before);
                }
                if !self.pattern.order.is_marked(self.moment(index, source.step.min(run.step))) {
                    self.cases.push(Case::Source(source, Actor::Run(index)));
                }
            }
            if !viable(self.store, Shift::default(), &[]) {
                continue;
            }
            for agent in self.idle_agents(source.template) {
                if agent
                    .is_none_or(|agent| viable(self.store, Shift::default(), &model.agents[agent].demands.conditions))
                {
                    self.cases.push(Case::Source(source, Actor::New(agent)));
                }
            }
        }
        self.cases[first..].sort_by_key(|case| matches!(case, Case::Source(_, Actor::New(_))));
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
        self.pattern.facts.push(Fact { term, moment, origin: Origin::Built });
        match case {
            Case::Raise { exponents, hidden } => self.raise(term, exponents, hidden, moment),
            Case::Build { swapped: true } => self.store.swap_secrets(term).is_some_and(|term| self.build(term, moment)),
            _ => self.build(term, moment),
        }
    }

    /// The attacker raises a term that it did not get by raising.
    fn raise(&mut self, power: Term, chosen: u32, hidden: u8, moment: Moment) -> bool {
        let (base, exponents) = self.store.power(power);
        if chosen == 0 && hidden == 0 {
            return self.store.approximate(Approximation::Exponents);
        }
        let part =
            |wanted| exponents.iter().enumerate().filter(move |(i, _)| chosen >> i & 1 == wanted).map(|(_, &e)| e);
        let (mut applied, kept): (Vec<Term>, Vec<Term>) = (part(1).collect(), part(0).collect());
        let mut root = base;
        if hidden > 0 {
            let extra: Vec<Term> = (0..hidden).map(|_| self.store.variable(self.store.atom)).collect();
            root = self.store.variable(self.store.atom);
            let raised = self.store.raise(root, &extra, None);
            if !self.store.unify(base, raised) {
                return false;
            } else if hidden == MANY_HIDDEN {
                self.store.approximate(Approximation::Exponents);
                root = self.store.variable(self.store.atom);
            }
            applied.extend(extra);
        }
        let term = self.store.raise(root, &kept, None);
        applied.into_iter().all(|exponent| self.require(exponent, moment))
            && if kept.is_empty() {
                self.require(term, moment)
            } else {
                let sources = self.candidates(term, false);
                self.pattern.add(Task::Know(Know { term, received: true, sources }), moment)
            }
    }

    /// The target comes, at `moment`, from this source in the actor's run.
    pub(super) fn draw_on(&mut self, source: &'m Source, actor: Actor, target: Target, moment: Moment) -> bool {
        let generation = self.pattern.counts.generation;
        let Some(run) = self.cast(actor, source.template) else { return false };
        let (shift, sent) = (self.pattern.runs[run].shift, self.moment(run, source.step));
        let origin = if self.model.role(source.template).is_some() { Origin::Sent(sent) } else { Origin::Oracle };
        let mut inner = moment;
        if let Target::Term(term) = target {
            self.pattern.facts.push(Fact {
                term,
                moment,
                origin: if source.has_sums { Origin::Summed } else { origin },
            });
            if source.depth == Depth::Exact && !self.store.unify(source.term + shift, term) {
                return false;
            }
        }
        if source.depth == Depth::Inside {
            inner = self.pattern.order.moment_before(moment);
            let unmasked = !self.may_be_masked(source);
            let chain = Chain { from: source.term + shift, since: inner, origin, strict: true, unmasked, target };
            self.pattern.add(Task::Chain(chain), moment);
        }
        if !self.advance(run, source.step) {
            return false;
        }
        self.pattern.counts.generation = generation;
        if let Target::Term(term) = target
            && self.model.symbols[self.store.head(term)].access == Access::Secret
            && self.making_of(term).is_some_and(|made| made != sent && !self.pattern.order.precede(made, sent))
        {
            return false;
        }
        for opening in self.model.sources.way_to(source) {
            if !self.meet(&opening.demands, shift, inner) {
                return false;
            } else if let Some(whole) = opening.whole {
                match self.learn(whole + shift, origin) {
                    Some(outer) if self.pattern.order.precede(outer, inner) => inner = outer,
                    _ => return false,
                }
            }
        }
        self.pattern.order.precede(sent, inner)
            && source.leak.as_ref().is_none_or(|variable| {
                self.pattern.constrain(Constraint::Leaked(run, variable))
                    && self.pattern.order.precede(sent, self.pattern.runs[0].start)
            })
    }

    /// Could the attacker have the secrets of an honest principal by this moment?
    fn has_losses(&mut self, before: Moment) -> bool {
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
                let may_go_on = self.plan.trusts_onward || model.templates[run.template].passes(run.step, step);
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
                self.pattern.constrain(Constraint::Lost(loss))
                    && self.advance(0, step)
                    && self
                        .store
                        .unify(self.store.raw_arg(application, position), principal + self.pattern.runs[0].shift)
                    && (matches!(self.query.claim.losses[loss], Loss::Exposed(_))
                        || self.happens_before(0, step, before))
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
