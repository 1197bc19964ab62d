//! The powers that runs and laws can bring within the attacker's reach.
//!
//! A position in a term is *closed* if it is inside an argument of a function that no law speaks of, or inside the key
//! of a cipher if no user's law speaks of any. Nothing ever comes out of one. Take the first time that a power with base
//! `b` and exponent `e` stands at an open position of what the attacker has. Rewriting only takes exponents off, or puts
//! a right side in. So the attacker has just applied `e`, or the power is an instance of one at an open position: in a
//! right side, in what a run sends, or in what it matches to learn a variable that it sends.
//!
//! That fails if a run can learn a variable at a closed position, or give away one that nothing fixes.

use cil::prelude::CIPHERS;
use cil::{Axiom, Loss, Name};
use rustc_hash::FxHashSet;

use super::{Condition, Demands, Model};
use crate::terms::{Head, Kind, Term};

impl Model<'_> {
    /// Those powers. `None` if the argument fails, or if no law lowers a power, as the search then does without.
    pub(super) fn find_raisings(&self) -> Option<Vec<Term>> {
        if !self.may_lower(Head::EXP) || self.sources.may_give_anything() {
            return None;
        }
        let mut roots: Vec<Term> = self.rewrites.iter().map(|rule| rule.right).collect();
        roots.extend(self.agents.iter().flat_map(|agent| matched(&agent.demands)));
        let is_leaked = |name: &Name| self.spec.goals.iter().any(|goal| goal.losses.contains(&Loss::Old(name.clone())));
        let mut readers = Vec::new();
        for step in self.templates.iter().flat_map(|template| &template.steps) {
            let inputs = self.open_parts(matched(&step.demands));
            let learned =
                step.bindings.iter().map(|&(_, term)| term).filter(|&term| self.store.kind(term) == Kind::Var);
            let learned: Vec<Term> = learned.filter(|&term| !self.is_always_known(term)).collect();
            if step.parent.is_some() && !learned.iter().all(|term| inputs.contains(term)) {
                return None;
            }
            roots.extend(&step.sends);
            roots.extend(step.gained.iter().filter(|slot| is_leaked(&slot.0)).map(|slot| slot.1));
            readers.push((learned, inputs));
        }
        // A variable may get its value from any term of the step that learns it.
        loop {
            let mut parts = self.open_parts(roots.clone());
            let count = roots.len();
            let feeding = readers.extract_if(.., |(learned, _)| learned.iter().any(|term| parts.contains(term)));
            roots.extend(feeding.flat_map(|(_, inputs)| inputs));
            if roots.len() == count {
                parts.retain(|&term| self.store.kind(term) == Kind::Exp);
                return Some(parts);
            }
        }
    }

    /// The heads of the exponents that a run seems to take off a power that it then sends. Nothing rests on the list.
    pub(super) fn find_loose_exponents(&mut self) -> Vec<Head> {
        let steps = self.templates[..self.roles.roles.len()].iter().flat_map(|template| &template.steps);
        let sends = steps.filter(|_| !self.lowerings.is_empty()).flat_map(|step| &step.sends);
        let parts = self.open_parts(sends.copied().collect());
        let (store, mut heads) = (&mut self.store, Vec::new());
        for &application in parts.iter().filter_map(|part| self.sources.applications.get(part)) {
            let mut keys = store.args(application);
            keys.retain(|&mut key| store.kind(key) != Kind::Var || self.sources.applications.contains_key(&key));
            for (key, lowering) in keys.iter().flat_map(|key| self.lowerings.iter().map(move |law| (key, law))) {
                let key = *self.sources.applications.get(key).unwrap_or(key);
                heads.extend(lowering.demands.known.iter().filter_map(|&premise| {
                    store.trial(|store| store.unify(premise, key).then(|| store.head(store.follow(lowering.exponent))))
                }));
            }
        }
        heads
    }

    /// What stands at the open positions of the terms, where a value that may rewrite counts as its application.
    fn open_parts(&self, mut pending: Vec<Term>) -> Vec<Term> {
        let (mut parts, mut seen) = (Vec::new(), FxHashSet::default());
        while let Some(term) = pending.pop() {
            if seen.insert(term) {
                parts.push(term);
                pending.extend(self.sources.applications.get(&term));
                pending.extend(self.store.args(term).into_iter().skip(self.closed_arguments(self.store.head(term))));
            }
        }
        parts
    }

    /// How many of a function's first arguments are closed.
    fn closed_arguments(&self, head: Head) -> usize {
        if head.arity() == 0 || head.is_pair() || head == Head::EXP {
            return 0;
        }
        let name = &self.symbols[head].name;
        let speaks_of = |axiom: &Axiom, names: &[&str]| axiom.law.names().any(|name| names.contains(&name.as_str()));
        match CIPHERS.contains(&name.as_str()) {
            // A run that solves one cipher for its text puts the key into another.
            true => usize::from(!self.axioms().any(|axiom| axiom.source.is_some() && speaks_of(axiom, &CIPHERS))),
            false if self.axioms().any(|axiom| speaks_of(axiom, &[name])) => 0,
            false => head.arity(),
        }
    }
}

/// The terms that a step receives or sets equal.
fn matched(demands: &Demands) -> Vec<Term> {
    let (mut terms, mut pending) = (demands.known.clone(), Vec::from_iter(&demands.conditions));
    while let Some(condition) = pending.pop() {
        match condition {
            &Condition::Equal(a, b) => terms.extend([a, b]),
            Condition::Either(options) => pending.extend(options.iter().flatten()),
            _ => {}
        }
    }
    terms
}
