//! The checks that kill a pattern without splitting a goal.

use cil::Loss;

use super::order::Moment;
use super::pattern::{Constraint, Goal};
use super::{Query, Search};
use crate::claim::Lemma;
use crate::terms::{Kind, Sort, Term};

/// With more facts than this, comparing all pairs at each step costs more than it saves.
const MAX_COMPARED_FACTS: usize = 40;

impl Search<'_, '_> {
    pub(super) fn is_consistent(&mut self) -> bool {
        let mut is_ordered = false;
        for index in 0..self.pattern.constraints.len() {
            let holds = match self.pattern.constraints[index] {
                Constraint::Differ(a, b) => !self.store.equal(a, b),
                Constraint::Normal(term) => !self.model.is_reducible(&mut self.store, term),
                Constraint::Unmixed(value, mixes, moment) => self.is_unmixed(value, mixes, moment),
                Constraint::Lacks(terms, shift, step) => !self.has_all_by(terms, shift, step),
                Constraint::First(divisor) => self.comes_first(divisor),
                Constraint::Lost(loss, _) => self.may_lose(&self.query.claim.losses[loss]),
                Constraint::Less(..) => std::mem::replace(&mut is_ordered, true) || self.value_order().is_some(),
                Constraint::Divided(..) | Constraint::Exposed(_) | Constraint::Leaked(..) => true,
            };
            if !holds {
                return false;
            }
        }
        self.store.is_well_sorted()
            && self.powers_are_low()
            && self.facts_are_distinct()
            && self.principals_are_distinct()
    }

    /// A principal that is exposed from the start must not be another of the claim's principals too.
    fn may_lose(&self, loss: &Loss) -> bool {
        let (Loss::Exposed(lost), run) = (loss, &self.pattern.runs[0]) else { return true };
        let principals = || self.model.templates[run.template].principals(run.step);
        principals().filter(|(name, _)| name == lost).all(|&(_, term)| {
            let mut same = principals().filter(|(_, other)| self.store.equal(term + run.shift, *other + run.shift));
            same.all(|(name, _)| {
                name == lost || self.model.roles.roles[run.template].names_of(lost, run.step).contains(&name)
            })
        })
    }

    /// Terms of two facts may have become equal since they were added.
    fn facts_are_distinct(&mut self) -> bool {
        let (facts, order) = (&self.pattern.facts, &mut self.pattern.order);
        facts.all().len() > MAX_COMPARED_FACTS
            || facts.twins(&self.store).all(|(a, b)| {
                !a.origin.excludes(b.origin) && !order.reaches(a.moment, b.moment) && !order.reaches(b.moment, a.moment)
            })
    }

    /// The values that `<` compares, least first, if there is such an order that agrees with the numerals.
    pub(super) fn value_order(&self) -> Option<Vec<Term>> {
        let (mut values, mut edges) = (Vec::<Term>::new(), Vec::new());
        let mut number = |term| {
            values.iter().position(|&value| self.store.equal(value, term)).unwrap_or_else(|| {
                values.push(self.store.value(term));
                values.len() - 1
            })
        };
        for constraint in &self.pattern.constraints {
            if let &Constraint::Less(a, b) = constraint {
                edges.push((number(a), number(b)));
            }
        }
        let numeral = |index: usize| {
            let name = match self.store.kind(values[index]) {
                Kind::Xor if self.store.summands(values[index]).is_empty() => cil::prelude::ZERO,
                Kind::Free => &self.model.symbols[self.store.head(values[index])].name,
                _ => return None,
            };
            cil::Term::name(name).is_numeral().then_some((name.len(), name, index))
        };
        let mut numerals: Vec<_> = (0..values.len()).filter_map(numeral).collect();
        numerals.sort_unstable();
        edges.extend(numerals.windows(2).map(|pair| (pair[0].2, pair[1].2)));
        let (mut sorted, mut left) = (Vec::new(), (0..values.len()).collect::<Vec<_>>());
        while !left.is_empty() {
            let least = left.remove(left.iter().position(|&value| edges.iter().all(|&(_, to)| to != value))?);
            edges.retain(|&(from, _)| from != least);
            sorted.push(values[least]);
        }
        Some(sorted)
    }

    /// Does a lemma say that the attacker cannot have the term by this moment?
    pub(super) fn is_secret(&mut self, term: Term, before: Moment) -> bool {
        let Query { claim, lemmas, .. } = self.query;
        if claim.losses.is_empty() {
            let applies = |lemma, first_run| self.keepers(lemma, term).any(|run| run >= first_run);
            return lemmas.about(self.store.head(term)).any(|lemma| applies(lemma, 0))
                || before != self.plan.end && self.plan.hypotheses.iter().any(|lemma| applies(lemma, 1));
        }
        // Up to the last step of run 0, an execution under `DESPITE LATER` is one without losses.
        claim.loses_only_later()
            && lemmas.about(self.store.head(term)).any(|lemma| {
                let (keepers, last) = (Vec::from_iter(self.keepers(lemma, term)), self.last_moment(0));
                keepers.into_iter().any(|run| {
                    self.pattern.order.reaches(self.moment(run, lemma.step), last)
                        && self.pattern.order.reaches(before, last)
                })
            })
    }

    /// The runs of which the lemma says that the term is their secret.
    fn keepers(&self, lemma: &Lemma, term: Term) -> impl Iterator<Item = usize> {
        (0..self.pattern.runs.len()).filter(move |&index| {
            let run = &self.pattern.runs[index];
            let is_honest =
                |&(term, honest): &(Term, Sort)| self.store.sort(self.store.follow(term + run.shift)).within(honest);
            run.template == lemma.template
                && self.model.templates[run.template].passes(run.step, lemma.step)
                && self.store.equal(lemma.secret + run.shift, term)
                && lemma.principals.iter().all(is_honest)
        })
    }

    /// Do the Horn clauses show that the attacker cannot know all that the pattern asks of it, with `taken`?
    pub(super) fn is_underivable(&mut self, taken: Goal) -> bool {
        let Some(oracle) = &mut self.oracle else { return false };
        if !oracle.is_due() {
            return false;
        }
        let mut terms: Vec<Term> = self.pattern.agenda().iter().chain([&taken]).filter_map(Goal::known).collect();
        terms.extend(self.pattern.facts.all().iter().map(|fact| fact.term));
        terms.extend(self.pattern.waits().iter().map(|wait| wait.variable));
        let (derivable, steps) = oracle.may_derive(&self.store, &terms, &self.plan.wanted);
        self.budget.spend_many(u64::from(steps), 0);
        !derivable
    }
}
