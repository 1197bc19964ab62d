//! Whether the attacker can do all that a run does, if one of the run's principals is exposed.
//!
//! If so, an attack stays one when such a run is left out, so the search need not consider them. The test is on the
//! template: with that principal's secrets, the attacker must be able to compute each value that the run sends or holds
//! from what the run received. It mostly can for the player, and for a partner who has all the keys that the role uses.
//! It cannot if the role uses a CRYPTO constant, or could not be implemented.

use cil::{Assertion, Located, Name};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Condition, Model, Template};
use crate::terms::{Kind, Store, Term};

struct Simulation<'m> {
    model: &'m Model<'m>,
    store: &'m mut Store,
    exposed: Term,
    known: FxHashSet<Term>,
    /// Known terms that have not been taken apart yet.
    closed: Vec<Term>,
    applications: FxHashMap<Term, Term>,
}

impl Model<'_> {
    /// Rules out the runs of a role that the attacker could play itself.
    pub(super) fn leave_out_played_runs(&mut self, role: usize) {
        let (mut store, template) = (std::mem::take(&mut self.store), &self.templates[role]);
        for (index, step) in template.steps.iter().enumerate() {
            for (name, exposed) in step.principals.iter().filter(|principal| step.bindings.contains(principal)) {
                let mut leaves = (index..step.end).filter(|&leaf| template.steps[leaf].end == leaf + 1);
                let plays = |leaf| {
                    let (known, closed, applications) = Default::default();
                    Simulation { model: self, store: &mut store, exposed: *exposed, known, closed, applications }
                        .plays(template, leaf)
                };
                if !self.spec.goals.iter().any(|goal| self.speaks_of_exposed(goal, role, name)) && leaves.all(plays) {
                    store.restrict(*exposed, self.sorts.everything - self.sorts.exposed);
                }
            }
        }
        self.store = store;
    }

    /// Might the goal be about a run of the role in which this principal is exposed?
    fn speaks_of_exposed(&self, goal: &Located, role: usize, principal: &Name) -> bool {
        let (role, signature) = (&self.roles.roles[role], &self.theory.signature);
        let is_trusted = |&step: &usize| goal.trusted(role, step, signature).contains(&principal);
        match goal.assertion.core() {
            // It speaks of the other role's runs, whoever plays them.
            Assertion::Agree { roles, .. } if roles[1..].contains(&role.principal) => true,
            _ if goal.role != role.name || *principal == role.principal => false,
            Assertion::Secret { principals, .. } => !principals.is_empty() && !principals.contains(principal),
            // A run may learn the principal after the goal's state, and go on to help against another.
            _ => !goal.arrivals(role).iter().all(is_trusted),
        }
    }
}

impl Simulation<'_> {
    fn plays(&mut self, template: &Template, leaf: usize) -> bool {
        let path: Vec<_> = template.history(leaf).collect();
        path.into_iter().rev().map(|step| &template.steps[step]).all(|step| {
            self.applications.extend(step.demands.evals.iter().map(|eval| (eval.value, eval.application)));
            step.demands.known.iter().for_each(|&term| self.learn(term));
            self.open_all();
            for condition in &step.demands.conditions {
                if let &Condition::Equal(a, b) = condition
                    && (self.computes(a) || self.computes(b))
                {
                    [a, b].into_iter().for_each(|side| self.learn(side));
                    self.open_all();
                }
            }
            step.sends.iter().chain(step.gained.iter().map(|(_, term)| term)).all(|&term| self.computes(term))
        })
    }

    fn learn(&mut self, term: Term) {
        for leaf in self.store.leaves(term, |head| head.is_pair()) {
            if self.known.insert(leaf) {
                match self.applications.get(&leaf) {
                    Some(&application) => self.learn(application),
                    None if self.store.head(leaf).arity() > 0 => self.closed.push(leaf),
                    None => {}
                }
            }
        }
    }

    fn open_all(&mut self) {
        while let Some((index, part)) = (0..self.closed.len()).rev().find_map(|i| Some((i, self.open(self.closed[i])?)))
        {
            self.closed.swap_remove(index);
            self.learn(part);
        }
    }

    fn open(&mut self, term: Term) -> Option<Term> {
        if self.store.kind(term) == Kind::Xor {
            let mut unknown = self.store.summands(term);
            unknown.retain(|&mut summand| !self.computes(summand));
            return unknown.pop().filter(|_| unknown.is_empty());
        }
        let model = self.model;
        let may_cancel = || self.applications.values().any(|&application| application == term);
        let may_cancel = model.destructors.iter().any(|destructor| destructor.is_partial) && may_cancel();
        model.destructors.iter().filter(|destructor| !(destructor.is_partial && may_cancel)).find_map(|destructor| {
            let (mark, top) = (self.store.mark(), self.store.top());
            let opens = self.store.matches(destructor.block, destructor.whole, term)
                && destructor.demands.owned.iter().all(|&application| self.owns(application))
                && destructor.demands.known.iter().all(|&key| self.computes_now(key));
            let part = self.store.follow(destructor.part);
            self.store.undo(mark);
            (opens && part.0 >= destructor.block.end && part.0 < top && !self.known.contains(&part)).then_some(part)
        })
    }

    fn owns(&self, application: Term) -> bool {
        let owners = self.model.symbols.owners(self.store.head(application));
        owners.is_none_or(|mut owners| owners.any(|position| self.store.arg(application, position) == self.exposed))
    }

    /// Remembers each term that it can compute, so that shared parts are looked at once.
    fn computes(&mut self, term: Term) -> bool {
        let computed = self.known.contains(&term)
            || match self.applications.get(&term) {
                Some(&application) => self.computes(application),
                None => self.is_buildable(term) && self.store.args(term).into_iter().all(|arg| self.computes(arg)),
            };
        self.known.extend(computed.then_some(term));
        computed
    }

    /// The same for the key of a destructor, which is not part of the template.
    fn computes_now(&mut self, key: Term) -> bool {
        let term = self.store.follow(key);
        if term != key {
            return self.computes(term);
        }
        self.is_buildable(key)
            && (0..self.store.head(key).arity()).all(|i| self.computes_now(self.store.raw_arg(key, i)))
            || self.known.iter().any(|&known| self.store.equal(known, key))
    }

    fn is_buildable(&self, term: Term) -> bool {
        match self.store.kind(term) {
            Kind::Var => self.store.sort(term).within(self.model.known),
            Kind::Name => true,
            _ => self.owns(term),
        }
    }
}
