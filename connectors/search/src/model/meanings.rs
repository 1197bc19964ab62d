//! What the terms of a protocol may stand for when it runs as written.

use cil::algebra::{Bindings, bound};
use cil::prelude::{BITWISE, CAT, EXP};
use cil::roles::{Likeness, Roles, Step};
use cil::theory::Theory;
use cil::{Axiom, Law, Property, Spec, Statement, Term};
use rustc_hash::FxHashSet;

/// The most subterms that equations may add. Nested definitions can double their number at each level.
const MOST_ADDED: usize = 20_000;

/// The classes of terms that the roles compare, with the result of each equation that may apply to one.
pub struct Meanings {
    likeness: Likeness,
    /// Each function application in the roles, goals and environments, and in those results.
    calls: Vec<Term>,
    known: FxHashSet<Term>,
    /// Did the equations give too much to follow, so that a term may stand for anything?
    pub is_partial: bool,
}

impl Meanings {
    pub fn new(spec: &Spec, roles: &Roles, theory: &Theory) -> Self {
        let likeness = Likeness::anywhere(roles, roles.statements(spec));
        let mut meanings = Meanings { likeness, calls: Vec::new(), known: FxHashSet::default(), is_partial: false };
        let steps = roles.roles.iter().flat_map(|role| &role.steps);
        let exposed = spec.environments.iter().flat_map(|environment| &environment.exposed);
        let terms = steps.flat_map(Step::terms).chain(roles.statements(spec).flat_map(Statement::terms));
        terms.chain(exposed).for_each(|term| meanings.add(term));
        let agents = spec.environments.iter().flat_map(|environment| &environment.agents);
        for (variable, value) in agents.flat_map(|agent| &agent.bindings).filter(|(_, value)| !value.args.is_empty()) {
            meanings.likeness.join(&Term::name(variable.clone()), value);
            meanings.add(value);
        }
        meanings.is_partial = meanings.apply(&super::uncovered::all_axioms(spec), theory).is_none();
        meanings
    }

    pub fn calls(&self) -> &[Term] {
        &self.calls
    }

    /// The terms that it may be equal to. A sum or product may cancel to any of its operands.
    pub fn of<'t>(&'t self, term: &'t Term) -> Vec<&'t Term> {
        let (mut values, mut seen, mut pending) = (Vec::new(), FxHashSet::default(), vec![term]);
        while let Some(term) = pending.pop() {
            let class = self.likeness.of(term);
            if seen.insert(&class[0]) {
                values.extend(class);
                pending.extend(class.iter().filter(|value| is_bitwise(value)).flat_map(|sum| &sum.args));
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
    /// Most laws of an operator would fit any call, so only their constants count.
    fn apply(&mut self, axioms: &[&Axiom], theory: &Theory) -> Option<()> {
        let is_operator = |term: &Term| term.head == EXP || is_bitwise(term);
        let laws = axioms.iter().filter_map(|axiom| {
            let (terms, is_own) = (axiom.law.terms(), axiom.source.is_some());
            match &axiom.law {
                Law::Equation { left, .. } if !is_operator(left) => Some((terms, true, is_own)),
                Law::Equation { .. } | Law::Invertible { .. } if is_own => Some((terms, false, true)),
                _ => None,
            }
        });
        let laws: Vec<_> = laws.collect();
        let (mut applied, mut room, mut is_growing) = (FxHashSet::default(), MOST_ADDED, true);
        while std::mem::take(&mut is_growing) {
            for index in 0..self.calls.len() {
                let call = self.calls[index].clone();
                is_growing |= self.blur(&call, theory);
                for (law, (terms, rewrites, is_own)) in laws.iter().enumerate().filter(|it| it.1.0[0].head == call.head)
                {
                    let (bindings, tests) = self.fit(terms[0], &call, theory);
                    let is_telling = |one: &Term| !is_operator(&call) || terms[0].subterms().any(|part| part == one);
                    for (one, other) in tests.iter().filter(|(one, _)| *is_own && is_telling(one)) {
                        is_growing |= self.likeness.join(one, other);
                    }
                    let is_bound = |part: &Term| {
                        !theory.signature.is_variable(&part.head) || bound(&bindings, &part.head).is_some()
                    };
                    for (place, term) in terms.iter().enumerate().skip(1).filter(|_| !is_operator(&call)) {
                        if term.subterms().all(is_bound) && applied.insert((index, law, place)) {
                            let result = term.substitute(&|name| bound(&bindings, name).cloned());
                            room = room.checked_sub(result.subterms().take(room + 1).count())?;
                            if *rewrites {
                                self.likeness.join(&call, &result);
                            }
                            self.add(&result);
                            is_growing = true;
                        }
                    }
                }
            }
        }
        Some(())
    }

    /// Joins a call with its arguments where their places say nothing: in a list that holds a list, as `{ }` is
    /// associative, and in a list or sum that is compared with a constant. Tells whether that is new.
    fn blur(&mut self, call: &Term, theory: &Theory) -> bool {
        let is_constant = |term: &Term| term.args.is_empty() && !theory.signature.is_variable(&term.head);
        let is_nested = call.head == CAT && self.likeness.of(&call.args[0]).iter().any(|item| item.head == CAT);
        let is_solved = (call.head == CAT || is_bitwise(call)) && self.likeness.of(call).iter().any(is_constant);
        let arguments = call.args.iter().filter(|_| is_nested || is_solved);
        arguments.fold(false, |is_new, argument| self.likeness.join(call, argument) | is_new)
    }

    /// What the variables of a left side stand for in a call, and the pairs that may have to be equal for it to match.
    /// A part whose function nothing shows is passed over.
    fn fit(&self, left: &Term, call: &Term, theory: &Theory) -> (Bindings, Vec<(Term, Term)>) {
        let (mut bindings, mut tests, mut pending) = (Bindings::new(), Vec::new(), vec![(left, call)]);
        while let Some((pattern, value)) = pending.pop() {
            if !pattern.args.is_empty() {
                let is_alike = |other: &&Term| other.head == pattern.head;
                let Some(alike) = Some(value).filter(is_alike).or_else(|| self.of(value).into_iter().find(is_alike))
                else {
                    continue;
                };
                pending.extend(pattern.args.iter().zip(&alike.args));
                if let ([one, other], true) = (&*alike.args, theory.signature.has(&alike.head, Property::Comm)) {
                    tests.push((one.clone(), other.clone()));
                }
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

fn is_bitwise(term: &Term) -> bool {
    BITWISE.contains(&term.head.as_str())
}
