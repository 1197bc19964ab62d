//! Asks the solved clauses whether some instance of a pattern's terms can be derived.

use super::abstraction::Abstraction;
use super::clause::simplify;
use super::generate::event;
use super::{Saturated, each_way_to_build, is_idle};
use crate::model::Model;
use crate::terms::{Store, Term};

/// The steps after which a question is given up, and the answer is yes.
const FUEL: u32 = 400;

/// Answers the questions of one search.
pub struct Oracle<'o> {
    model: &'o Model<'o>,
    saturated: &'o Saturated,
    store: Store,
    /// How many answers in a row were yes, and how many questions to pass over for that.
    misses: u32,
    rest: u32,
}

/// A derivation under way.
#[derive(Clone, Default)]
struct Derivation {
    open: Vec<Term>,
    done: Vec<Term>,
    events: Vec<Term>,
    differences: Vec<Term>,
}

struct Question<'q> {
    model: &'q Model<'q>,
    saturated: &'q Saturated,
    /// The event that no derivation may rest on.
    barred: Option<Term>,
    fuel: u32,
}

impl<'o> Oracle<'o> {
    pub fn new(model: &'o Model<'o>, saturated: &'o Saturated) -> Self {
        Oracle { model, saturated, store: saturated.store.clone(), misses: 0, rest: 0 }
    }

    /// Is it worth asking now? Where the clauses keep deriving everything, they are asked less and less often.
    pub fn is_due(&mut self) -> bool {
        let is_due = self.rest == 0;
        self.rest = self.rest.saturating_sub(1);
        is_due
    }

    /// Might the attacker know all the `terms` of `from`, with no event that has the `barred` values? It also returns
    /// the steps that the answer took.
    pub fn may_derive(&mut self, from: &Store, terms: &[Term], barred: &[Term]) -> (bool, u32) {
        let (model, saturated) = (self.model, self.saturated);
        let answer = self.store.trial(|store| {
            let mut copier = Abstraction::new(model, from, store, true);
            let open: Vec<Term> = terms.iter().map(|&term| copier.copy(term)).collect();
            let barred: Vec<Term> = barred.iter().map(|&term| copier.copy(term)).collect();
            let mut question = Question { model, saturated, barred: event(store, &barred), fuel: FUEL };
            // One term alone often fails, with the variables that it binds, and that is much quicker to see.
            let (idle, others): (Vec<Term>, Vec<Term>) = open.iter().partition(|&&t| is_idle(store, t));
            let alone = |&term: &Term| Derivation { open: [&idle[..], &[term]].concat(), ..Derivation::default() };
            let derivable =
                others.iter().map(alone).all(|derivation| store.trial(|store| question.completes(store, derivation)))
                    && (others.len() == 1 || question.completes(store, Derivation { open, ..Derivation::default() }));
            (derivable || store.has_overflowed(), FUEL - question.fuel)
        });
        self.misses = if answer.0 { self.misses + 1 + answer.1 / 32 } else { self.misses / 4 };
        self.rest = self.misses * self.misses / 16;
        answer
    }
}

impl Question<'_> {
    /// The caller must undo.
    fn completes(&mut self, store: &mut Store, mut derivation: Derivation) -> bool {
        let model = self.model;
        let is_barred = |&event: &Term| self.barred.is_some_and(|barred| same_value(model, store, event, barred));
        if self.fuel == 0 {
            return true;
        } else if derivation.events.iter().any(is_barred)
            || derivation
                .differences
                .iter()
                .any(|&pair| same_value(model, store, store.arg(pair, 0), store.arg(pair, 1)))
        {
            return false;
        }
        self.fuel -= 1;
        let mut open = Vec::new();
        if !derivation.open.iter().all(|&term| simplify(model, store, term, &mut open)) {
            return false;
        }
        open.retain(|&term| !derivation.done.iter().any(|&done| store.equal(done, term)));
        let Some(position) = open.iter().rposition(|&term| !is_idle(store, term)) else {
            return true;
        };
        let goal = open.remove(position);
        derivation.open = open;
        derivation.done.push(goal);

        let by_clause = self.saturated.clauses.iter().any(|clause| {
            store.compatible(clause.conclusion, goal)
                && store.trial(|store| {
                    let shift = store.copy(clause.block);
                    store.unify(clause.conclusion + shift, goal)
                        && store.any_solution(&mut |store| {
                            let mut next = derivation.clone();
                            next.open.extend(clause.premises.iter().map(|&term| term + shift));
                            next.events.extend(clause.events.iter().map(|&term| term + shift));
                            next.differences.extend(clause.differences.iter().map(|&term| term + shift));
                            self.completes(store, next)
                        })
                })
        });
        by_clause
            || each_way_to_build(model, store, goal, &mut |store, parts| {
                let mut next = derivation.clone();
                next.open.extend(parts);
                store.trial(|store| self.completes(store, next))
            })
    }
}

/// Do the terms stand for the same value? Two fresh values of one kind do if they have the same run.
fn same_value(model: &Model, store: &Store, a: Term, b: Term) -> bool {
    let (a, b) = (store.follow(a), store.follow(b));
    let head = store.head(a);
    let compared = if model.is_abstract(store, a) { 1 } else { head.arity() };
    store.equal(a, b)
        || head == store.head(b)
            && compared > 0
            && (0..compared).all(|i| same_value(model, store, store.raw_arg(a, i), store.raw_arg(b, i)))
}
