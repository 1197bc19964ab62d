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
    /// Each term in the roles, goals and environments, and in those results.
    calls: Vec<Term>,
    known: FxHashSet<Term>,
    /// Did the equations give too much to follow, so that a term may stand for anything?
    pub is_partial: bool,
}

/// A law, as far as it tells what terms stand for.
struct Rule<'s> {
    left: &'s Term,
    /// The terms that a match brings into play: a right side, or the part and keys of an `INVERT`.
    results: Vec<&'s Term>,
    /// Is the call equal to its result?
    rewrites: bool,
    is_own: bool,
}

impl<'s> Rule<'s> {
    fn new(axiom: &'s Axiom) -> Option<Self> {
        let (left, rewrites) = match &axiom.law {
            Law::Equation { left, .. } => (left, !is_operator(left)),
            Law::Invertible { term, .. } => (term, false),
            _ => return None,
        };
        let results = if is_operator(left) { Vec::new() } else { axiom.law.terms().split_off(1) };
        let is_own = axiom.source.is_some();
        (rewrites || is_own).then_some(Rule { left, results, rewrites, is_own })
    }

    /// Does a match show that an argument is compared with this? Most laws of an operator would fit any call, so only
    /// their constants count.
    fn compares_with(&self, term: &Term) -> bool {
        self.is_own && (!is_operator(self.left) || self.left.subterms().any(|part| part == term))
    }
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
        let axioms = super::uncovered::all_axioms(spec);
        let rules: Vec<_> = axioms.into_iter().filter_map(Rule::new).collect();
        let is_call = |value: &Term| !value.args.is_empty() || rules.iter().any(|rule| rule.left == value);
        for (variable, value) in agents.flat_map(|agent| &agent.bindings).filter(|(_, value)| is_call(value)) {
            meanings.likeness.join(&Term::name(variable.clone()), value);
            meanings.add(value);
        }
        meanings.is_partial = meanings.apply(&rules, theory).is_none();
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
        let is_new = |part: &&Term| self.known.insert((*part).clone());
        let new: Vec<Term> = term.subterms().filter(is_new).cloned().collect();
        self.calls.extend(new.into_iter().rev());
    }

    /// Joins each call with what the equations give for it, and with what a user's law tests its arguments against.
    /// `None` if that gives too much.
    fn apply(&mut self, rules: &[Rule], theory: &Theory) -> Option<()> {
        let (mut applied, mut room, mut is_growing) = (FxHashSet::default(), MOST_ADDED, true);
        while std::mem::take(&mut is_growing) {
            for index in 0..self.calls.len() {
                let call = self.calls[index].clone();
                is_growing |= self.blur(&call, theory);
                for (number, rule) in rules.iter().enumerate().filter(|(_, rule)| rule.left.head == call.head) {
                    let (bindings, tests) = self.fit(rule.left, &call, theory);
                    for (one, other) in tests.iter().filter(|(one, _)| rule.compares_with(one)) {
                        is_growing |= self.likeness.join(one, other);
                    }
                    let is_due = |&(place, term): &(usize, &&Term)| {
                        theory.signature.is_bound(term, &bindings) && applied.insert((index, number, place))
                    };
                    for (_, term) in rule.results.iter().enumerate().filter(is_due) {
                        let result = term.substitute(&|name| bound(&bindings, name).cloned());
                        room = room.checked_sub(result.subterms().take(room + 1).count())?;
                        if rule.rewrites {
                            self.likeness.join(&call, &result);
                        }
                        self.add(&result);
                        is_growing = true;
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

fn is_operator(term: &Term) -> bool {
    term.head == EXP || is_bitwise(term)
}

fn is_bitwise(term: &Term) -> bool {
    BITWISE.contains(&term.head.as_str())
}
