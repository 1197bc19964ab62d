//! What the terms of a protocol may stand for when it runs as written.

use cil::algebra::{Bindings, bound};
use cil::prelude::{BITWISE, EXP, XOR};
use cil::roles::{Likeness, Roles, Step};
use cil::theory::Theory;
use cil::{Axiom, Law, Spec, Statement, Term};
use rustc_hash::FxHashSet;

/// The most subterms that equations may add. Nested definitions can double their number at each level.
const MOST_ADDED: usize = 20_000;

/// The classes of terms that the roles compare, with the result of each equation that may apply to one.
pub struct Meanings {
    likeness: Likeness,
    /// Each function application in the roles, goals and environments, and in those results.
    calls: Vec<Term>,
    known: FxHashSet<Term>,
}

impl Meanings {
    pub fn new(spec: &Spec, roles: &Roles, theory: &Theory) -> Self {
        let likeness = Likeness::anywhere(roles, roles.statements(spec));
        let mut meanings = Meanings { likeness, calls: Vec::new(), known: FxHashSet::default() };
        let steps = roles.roles.iter().flat_map(|role| &role.steps);
        let exposed = spec.environments.iter().flat_map(|environment| &environment.exposed);
        let terms = steps.flat_map(Step::terms).chain(roles.statements(spec).flat_map(Statement::terms));
        terms.chain(exposed).for_each(|term| meanings.add(term));
        let agents = spec.environments.iter().flat_map(|environment| &environment.agents);
        for (variable, value) in agents.flat_map(|agent| &agent.bindings).filter(|(_, value)| !value.args.is_empty()) {
            meanings.likeness.join(&Term::name(variable.clone()), value);
            meanings.add(value);
        }
        meanings.apply(&super::uncovered::all_axioms(spec), theory);
        meanings
    }

    pub fn calls(&self) -> &[Term] {
        &self.calls
    }

    /// The terms that it may be equal to. A sum may cancel to any of its operands.
    pub fn of<'t>(&'t self, term: &'t Term) -> Vec<&'t Term> {
        let (mut values, mut seen, mut pending) = (Vec::new(), FxHashSet::default(), vec![term]);
        while let Some(term) = pending.pop() {
            let class = self.likeness.of(term);
            if seen.insert(&class[0]) {
                values.extend(class);
                pending.extend(class.iter().filter(|value| value.head == XOR).flat_map(|sum| &sum.args));
            }
        }
        values
    }

    fn add(&mut self, term: &Term) {
        let is_new = |part: &&Term| !part.args.is_empty() && self.known.insert((*part).clone());
        let new: Vec<Term> = term.subterms().filter(is_new).cloned().collect();
        self.calls.extend(new.into_iter().rev());
    }

    /// Joins each call with what the equations give for it, and with what a user's law tests its arguments against.
    /// The operators are left out, as most of their laws would fit any call.
    fn apply(&mut self, axioms: &[&Axiom], theory: &Theory) {
        let laws = axioms.iter().filter_map(|axiom| match &axiom.law {
            Law::Equation { left, right } => Some((left, Some(right), axiom.source.is_some())),
            Law::Invertible { term, .. } if axiom.source.is_some() => Some((term, None, true)),
            _ => None,
        });
        let laws: Vec<_> = laws.filter(|(left, ..)| left.head != EXP && !BITWISE.contains(&&*left.head)).collect();
        let (mut applied, mut added, mut is_growing) = (FxHashSet::default(), 0, true);
        while std::mem::take(&mut is_growing) {
            for index in 0..self.calls.len() {
                let call = self.calls[index].clone();
                for (law, &(left, right, is_own)) in laws.iter().enumerate().filter(|(_, it)| it.0.head == call.head) {
                    let (bindings, tests) = self.fit(left, &call, theory);
                    for (one, other) in tests.iter().filter(|_| is_own) {
                        is_growing |= self.likeness.join(one, other);
                    }
                    let is_bound = |part: &Term| {
                        !theory.signature.is_variable(&part.head) || bound(&bindings, &part.head).is_some()
                    };
                    let right = right.filter(|right| right.subterms().all(is_bound));
                    if let Some(right) = right.filter(|_| applied.insert((index, law))) {
                        let result = right.substitute(&|name| bound(&bindings, name).cloned());
                        added += result.subterms().take(MOST_ADDED).count();
                        if added >= MOST_ADDED {
                            return;
                        }
                        self.likeness.join(&call, &result);
                        self.add(&result);
                        is_growing = true;
                    }
                }
            }
        }
    }

    /// What the variables of a left side stand for in a call, and the pairs that must be equal for it to match. A part
    /// whose function nothing shows is passed over.
    fn fit(&self, left: &Term, call: &Term, theory: &Theory) -> (Bindings, Vec<(Term, Term)>) {
        let (mut bindings, mut tests) = (Bindings::new(), Vec::new());
        let mut pending = Vec::from_iter(left.args.iter().zip(&call.args));
        while let Some((pattern, value)) = pending.pop() {
            if !pattern.args.is_empty() {
                let alike = self.likeness.of(value).iter().find(|other| other.head == pattern.head);
                pending.extend(alike.into_iter().flat_map(|alike| pattern.args.iter().zip(&alike.args)));
            } else if !theory.signature.is_variable(&pattern.head) {
                tests.push((pattern.clone(), value.clone()));
            } else if let Some(first) = bound(&bindings, &pattern.head) {
                tests.push((first.clone(), value.clone()));
            } else {
                bindings.push((pattern.head.clone(), value.clone()));
            }
        }
        (bindings, tests)
    }
}
