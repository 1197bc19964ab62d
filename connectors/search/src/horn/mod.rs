//! An over-approximation of all executions by Horn clauses, after Blanchet.
//!
//! A clause says that the attacker knows its conclusion if it knows its premises. Each send of each role gives one, and
//! so does each law. The clauses forget that a run takes each step once, so they derive all that the attacker can know
//! and perhaps more. A fresh value becomes a function of its run and of what the run had when it made it.
//!
//! Resolving on one chosen premise of each clause ends, if it does, in *solved* clauses, which derive the same terms.
//! Their premises are all *idle*: variables, or powers of variables, which can be built in endless ways. The backward
//! search then drops each pattern that asks for terms which these cannot derive together. That closes the endless
//! regressions in which each run needs one more like itself.
//!
//! For a claim about partners, a clause also lists the *events* that it rests on: the values of each run of the peer
//! that took part. A derivation with the event that the claim asks for is no attack, and does not count.

mod abstraction;
mod clause;
mod derive;
mod generate;

use std::collections::VecDeque;

use cil::{Loss, Name, prelude};

pub use derive::Oracle;

use crate::budget::Budget;
use crate::claim::{Claim, ClaimKind};
use crate::model::Model;
use crate::terms::{Head, Kind, Store, Term};
use clause::{Clause, Draft};

/// What building and comparing clauses may cost for one step of the budget, to be on a par with the search.
const CELLS_A_STEP: u64 = 16;
const CELL_PAIRS_A_STEP: u64 = 1024;
/// The ways to unify two powers grow with the factorial of their exponents.
const MAX_EXPONENTS: usize = 3;

/// What a set of clauses is for.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Purpose {
    events: Events,
    /// The variables that `DESPITE OLD` names. The clauses let every finished run leak them, old or not.
    leaked: Vec<Name>,
}

/// The runs that a set of clauses keeps track of.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Events {
    None,
    /// Every run, by its player.
    Players,
    /// The runs of this role, by these variables.
    Partners(usize, Vec<Name>),
}

impl Purpose {
    /// `None` if no clauses cover the claim.
    pub fn of(model: &Model, claim: &Claim) -> Option<Purpose> {
        let rewrites_powers =
            model.may_lower(Head::EXP) || model.rewrites.iter().any(|rule| model.store.head(rule.left) == Head::EXP);
        if model.theory.has(prelude::XOR) || rewrites_powers || model.environment.is_some() {
            return None;
        }
        let leaked = claim.losses.iter().map(|loss| if let Loss::Old(name) = loss { Some(name.clone()) } else { None });
        let events = match &claim.kind {
            ClaimKind::Alive(_) => Events::Players,
            ClaimKind::Partners { peer, variables, count: 1 } => Events::Partners(*peer, variables.clone()),
            _ => Events::None,
        };
        Some(Purpose { events, leaked: leaked.collect::<Option<_>>()? })
    }
}

/// The solved clauses.
pub struct Saturated {
    store: Store,
    clauses: Vec<Clause>,
}

struct Saturation<'s> {
    model: &'s Model<'s>,
    /// Where a new clause is built, before it is moved to the store.
    scratch: Store,
    drafted: Vec<Clause>,
    budget: &'s mut Budget,
}

impl Saturated {
    /// `None` if the budget runs out.
    pub fn new(model: &Model, purpose: &Purpose, budget: &mut Budget) -> Option<Saturated> {
        let mut store = model.store.clone();
        let mut saturation = Saturation { model, scratch: model.store.emptied(), drafted: Vec::new(), budget };
        let (mut queue, mut kept) = (VecDeque::new(), Vec::<Clause>::new());
        saturation.generate(&mut store, purpose);
        loop {
            queue.extend(saturation.drafted.drain(..).map(|clause| clause.moved(&saturation.scratch, &mut store)));
            saturation.scratch.clear();
            let size = queue.front().map_or(0, |new: &Clause| u64::from(new.block.end - new.block.start));
            if !saturation
                .budget
                .spend_many(1 + (kept.len() as u64 + size / 8) * size / CELL_PAIRS_A_STEP, store.bytes())
            {
                return None;
            }
            let Some(new) = queue.pop_front() else { break };
            if kept.iter().any(|old| old.subsumes(&new, &mut store)) {
                continue;
            }
            kept.retain(|old| !new.subsumes(old, &mut store));
            for old in &kept {
                saturation.resolve(&mut store, &new, old);
                saturation.resolve(&mut store, old, &new);
            }
            if let Some(selected) = new.selected {
                each_way_to_build(model, &mut store, new.premises[selected], &mut |store, parts| {
                    saturation.add(store, new.draft().replacing(selected, parts));
                    false
                });
            }
            kept.push(new);
        }
        kept.retain(|clause| clause.selected.is_none());
        (!saturation.scratch.has_overflowed()).then_some(Saturated { store, clauses: kept })
    }
}

impl Saturation<'_> {
    /// Replaces the selected premise of `open` by the premises of `solved`.
    fn resolve(&mut self, store: &mut Store, open: &Clause, solved: &Clause) {
        let (Some(selected), None) = (open.selected, solved.selected) else { return };
        store.trial(|store| {
            store.unify(open.premises[selected], solved.conclusion)
                && store.any_solution(&mut |store| {
                    let mut draft = open.draft().replacing(selected, &solved.premises);
                    draft.events.extend(&solved.events);
                    draft.differences.extend(&solved.differences);
                    self.add(store, draft);
                    self.budget.is_spent()
                })
        });
    }

    fn add(&mut self, store: &mut Store, draft: Draft) {
        let top = self.scratch.top();
        if !self.budget.is_spent() {
            store.trial(|store| draft.finish(self.model, store, &mut self.scratch, &mut self.drafted));
        }
        self.budget.spend_many(1 + u64::from(self.scratch.top() - top) / CELLS_A_STEP, self.scratch.bytes());
    }
}

fn is_too_high(store: &Store, term: Term) -> bool {
    store.power(term).1.len() > MAX_EXPONENTS
}

/// Is it a variable, or a power of one? A power that is too high counts as one too.
fn is_idle(store: &Store, term: Term) -> bool {
    let (base, exponents) = store.power(term);
    store.kind(base) == Kind::Var || exponents.len() > MAX_EXPONENTS
}

/// Calls `found` with the parts of each way to build a term that is not idle, until it returns true.
fn each_way_to_build(
    model: &Model,
    store: &mut Store,
    term: Term,
    found: &mut dyn FnMut(&mut Store, &[Term]) -> bool,
) -> bool {
    let term = store.follow(term);
    if store.kind(term) == Kind::Exp {
        let (base, exponents) = store.power(term);
        return (0..exponents.len()).any(|last| {
            store.trial(|store| {
                let rest = store.raise(base, &exponents, Some(last));
                found(store, &[rest, exponents[last]])
            })
        });
    }
    let mut from_arguments = |store: &mut Store, term: Term| found(store, &store.args(term));
    match model.symbols.owners(store.head(term)) {
        Some(mut owners) => owners.any(|position| {
            store.trial(|store| {
                store.restrict(store.raw_arg(term, position), model.sorts.exposed) && from_arguments(store, term)
            })
        }),
        None => {
            from_arguments(store, term)
                || store.head(term) == Head::KAS
                    && store.trial(|store| store.swap_secrets(term).is_some_and(|term| from_arguments(store, term)))
        }
    }
}
