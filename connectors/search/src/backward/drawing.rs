//! The cases in which the attacker takes a term out of a message.

use cil::{Loss, Name};

use super::Search;
use super::chain::{Chain, Target};
use super::choose::{Actor, Case};
use super::facts::Origin;
use super::order::Moment;
use super::pattern::{Constraint, Task};
use crate::model::{Access, Condition, Depth, Source};
use crate::terms::{Kind, Shift, Store, Term};

impl<'m> Search<'m, '_> {
    /// Lists the sources that a term, or with `in_sum` a sum that it is a summand of, may come from.
    pub(super) fn candidates(&mut self, term: Term, in_sum: bool) -> (usize, usize) {
        let (first, losses) = (self.pattern.candidates.len(), &self.query.claim.losses);
        let (model, original, digest) = (self.model, self.original_of(term), self.store.digest(term));
        let is_lost = |name: &Name| losses.iter().any(|loss| matches!(loss, Loss::Old(old) if old == name));
        let fits = |source: &&Source| {
            source.leak.as_ref().is_none_or(is_lost)
                && (source.contents.has_sums || !in_sum)
                && source.contents.admits(&self.store, term, digest)
        };
        self.pattern.candidates.extend(model.sources_for(self.store.head(term), original).filter(fits));
        (first, self.pattern.candidates.len())
    }

    /// Lists each of the candidates that can give the term, with each run that can send it.
    pub(super) fn source_cases(&mut self, term: Term, candidates: (usize, usize), before: Moment) {
        let (model, digest) = (self.model, self.store.digest(term));
        let (first, mut is_marked) = (self.cases.len(), false);
        let has_losses = self.has_losses(before);
        let may_be_lowered = model.lowerings.is_empty() || !self.is_first_divisor(term);
        self.looks += (candidates.1 - candidates.0) as u64;
        for index in candidates.0..candidates.1 {
            let source = self.pattern.candidates[index];
            let admits = || {
                (may_be_lowered || source.contents.has_inner_powers)
                    && source.contents.admits(&self.store, term, digest)
            };
            if source.depth == Depth::Inside && !admits() {
                continue;
            }
            let viable = |store: &mut Store, shift, conditions: &[Condition]| {
                store.trial(|store| model.may_yield(store, source, shift, conditions, term, has_losses))
            };
            for index in (0..self.pattern.runs.len()).filter(|_| model.role(source.template).is_some()) {
                let run = self.pattern.runs[index];
                if run.template != source.template
                    || !self.is_on_course(&run, source.step)
                    || !viable(&mut self.store, run.shift, &[])
                    || !self.may_be_in_sum(source, run.shift, term)
                {
                    continue;
                } else if !std::mem::replace(&mut is_marked, true) {
                    self.pattern.order.mark_from(before);
                }
                if !self.pattern.order.is_marked(self.moment(index, source.step.min(run.step))) {
                    self.cases.push(Case::Source(source, Actor::Run(index)));
                }
            }
            if !viable(&mut self.store, Shift::default(), &[]) || !self.may_be_in_sum(source, Shift::default(), term) {
                continue;
            }
            for agent in self.idle_agents(source.template) {
                if agent.is_none_or(|agent| {
                    viable(&mut self.store, Shift::default(), &model.agents[agent].demands.conditions)
                }) {
                    self.cases.push(Case::Source(source, Actor::New(agent)));
                }
            }
        }
        self.cases[first..].sort_by_key(|case| matches!(case, Case::Source(_, Actor::New(_))));
    }

    /// False if the source is a sum whose summands are all in sight, and none can hold the term.
    fn may_be_in_sum(&mut self, source: &Source, shift: Shift, term: Term) -> bool {
        source.summands.as_ref().is_none_or(|all| all.iter().any(|&summand| self.may_hold(summand + shift, term)))
    }

    /// The target comes, at `moment`, from this source in the actor's run.
    pub(super) fn draw_on(&mut self, source: &'m Source, actor: Actor, target: Target, moment: Moment) -> bool {
        let generation = self.pattern.counts.generation;
        let Some(run) = self.cast(actor, source.template) else { return false };
        let (shift, sent) = (self.pattern.runs[run].shift, self.moment(run, source.step));
        let origin = if self.model.role(source.template).is_some() { Origin::Sent(sent) } else { Origin::Oracle };
        let mut inner = moment;
        self.pattern.counts.focus = sent;
        if let Target::Term(term) = target {
            self.add_fact(term, moment, if source.contents.has_sums { Origin::Any } else { origin });
            if source.depth == Depth::Exact && !self.store.unify(source.term + shift, term) {
                return false;
            }
        }
        if source.depth == Depth::Inside {
            inner = self.pattern.order.moment_before(moment);
            let mix = source.mix.map(|index| &self.model.sources.mixes[index]);
            let from = mix.map_or(source.term + shift, |mix| self.read(mix, run));
            let is_read = mix.is_some() || self.model.store.kind(source.term) != Kind::Var;
            let chain = Chain {
                from,
                since: inner,
                origin,
                strict: true,
                mixes: &source.contents.mixes,
                is_read,
                is_base: false,
                target,
            };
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
                self.pattern.constrain(Constraint::Leaked(run, variable, sent))
                    && self.pattern.order.precede(sent, self.pattern.runs[0].start)
            })
    }
}
