//! Axioms as rewrite rules for the roles, and as steps of the attacker.
//!
//! From an equation `f(l1, .., ln) = r` the attacker gets `r` if it has each `li`. If `r` is a subterm, walk down to it
//! from `f`: the attacker built the outer terms on the way itself, and obtained some inner one whole, or else it had
//! `r` already. Each choice of that inner term is one [`Destructor`]. Any other equation is an oracle.

use cil::algebra::argument_lists;
use cil::prelude::{self, CAT, CIPHERS, CON, KEYPAIR, PED, PUB, TRUE};
use cil::{Axiom, Law, Name};

use super::build::{Builder, TEXT, UNPAIRED_KEY};
use super::{Access, Demands, Eval, Model};
use crate::terms::{Block, Head, Kind, Store, Term};

#[derive(Debug)]
pub struct Rewrite {
    pub block: Block,
    pub left: Term,
    pub right: Term,
    /// The applications in `right` that may rewrite in turn.
    pub evals: Vec<Eval>,
    /// The proper subterms of `left` whose head some rule rewrites. They are in normal form when this rule applies.
    pub inner: Vec<Term>,
    /// Does `left` match a term in one way at most?
    rigid: bool,
    pub(super) variables: Vec<(Name, Term)>,
    pub(super) written_right: cil::Term,
}

/// From `whole`, the attacker who meets the demands obtains `part`.
#[derive(Debug)]
pub struct Destructor {
    pub block: Block,
    pub whole: Term,
    pub part: Term,
    pub demands: Demands,
    /// Does `whole` match a term in one way at most?
    pub rigid: bool,
    /// The position of `part`, if it is an argument of `whole`.
    pub argument: Option<usize>,
    /// Is `part` the second of two arguments, and does it take that out whatever it is, on the same demands?
    pub opens_any_text: bool,
    /// Does it open a ciphertext, but not what that comes to if the cipher cancels? Only a cipher's own laws do.
    pub is_partial: bool,
    /// The variables that only the demands have. The attacker chooses their values.
    pub choices: Vec<Term>,
}

/// From the premises, the attacker obtains the results.
pub(super) struct Oracle {
    pub premises: Vec<cil::Term>,
    /// The function that it applies to the premises, if any.
    pub function: Option<Name>,
    pub results: Vec<cil::Term>,
}

impl<'a> Model<'a> {
    pub(super) fn axioms(&self) -> impl Iterator<Item = &'a Axiom> + use<'a> {
        self.spec.axioms.iter().chain(self.scenario().into_iter().flat_map(|environment| &environment.axioms))
    }

    /// Makes the rewrite rules and the destructors, and returns the oracles.
    pub(super) fn compile_laws(&mut self) -> Vec<Oracle> {
        let axioms: Vec<&Axiom> = self.axioms().filter(|axiom| self.is_relevant(axiom)).collect();
        let equations = self.equations(&axioms);
        // A function that no role applies still turns up in variants if another equation has it.
        let inner = equations.iter().flat_map(|(left, right)| left.args.iter().chain([right]));
        let inner: Vec<&Name> = inner.flat_map(cil::Term::subterms).map(|term| &term.head).collect();
        let is_applied = |(left, _): &&(cil::Term, _)| self.theory.has(&left.head) || inner.contains(&&left.head);
        let rules: Vec<_> = equations.iter().filter(is_applied).collect();
        // A right side is normalised by all the rules, so the left sides are built alone first.
        self.rewrites = rules.iter().map(|(left, right)| self.rewrite(left, right, false)).collect();
        self.rewrites = rules.iter().map(|(left, right)| self.rewrite(left, right, true)).collect();

        let evals = self.rewrites.iter().flat_map(|rule| &rule.evals);
        self.sources.applications.extend(evals.map(|eval| (eval.value, eval.application)));

        let mut oracles = Vec::new();
        for (left, right) in &equations {
            for premises in argument_lists(left) {
                let oracle = Oracle { premises, function: Some(left.head.clone()), results: vec![right.clone()] };
                self.add_deduction(oracle, &mut oracles);
            }
        }
        for axiom in axioms {
            if let Law::Invertible { term, part, keys } = &axiom.law {
                let premises = [term].into_iter().chain(keys).cloned().collect();
                self.add_deduction(Oracle { premises, function: None, results: vec![part.clone()] }, &mut oracles);
            }
        }
        if let Some(environment) = self.scenario().filter(|environment| !environment.exposed.is_empty()) {
            oracles.push(Oracle { premises: Vec::new(), function: None, results: environment.exposed.clone() });
        }
        oracles
    }

    /// Does the axiom speak of a function that the protocol uses, beside those that need no axiom?
    fn is_relevant(&self, axiom: &Axiom) -> bool {
        let counts = |name: &str| ![CAT, CON, TRUE, prelude::FALSE].contains(&name);
        let is_used =
            |name: &cil::Name| self.theory.has(name) && counts(name) && !self.theory.signature.is_variable(name);
        axiom.source.is_some() || axiom.law.names().any(is_used)
    }

    /// The equations that bear on the protocol, with those of `pub` and of key pairs spelt out.
    fn equations(&self, axioms: &[&Axiom]) -> Vec<(cil::Term, cil::Term)> {
        let key = cil::Term::name(UNPAIRED_KEY);
        let mut pairs = vec![(key.clone(), cil::Term::apply(PUB, [key]))];
        pairs.retain(|_| self.theory.has(PED) || self.theory.has(KEYPAIR));
        let mut equations = Vec::new();
        for axiom in axioms {
            match &axiom.law {
                Law::Equation { left, right } if !cil::algebra::permutes(&self.theory.signature, left, right) => {
                    equations.push((left.clone(), right.clone()));
                }
                Law::Keypair(one, other) => pairs.push((one.clone(), other.clone())),
                _ => {}
            }
        }
        let both_ways = |pairs: &[(cil::Term, cil::Term)]| -> Vec<[cil::Term; 2]> {
            pairs.iter().flat_map(|(a, b)| [[a.clone(), b.clone()], [b.clone(), a.clone()]]).collect()
        };
        let text = cil::Term::name(TEXT);
        for [outer, inner] in both_ways(&pairs) {
            let inner = cil::Term::apply(PED, [inner, text.clone()]);
            equations.push((cil::Term::apply(PED, [outer, inner]), text.clone()));
        }
        if self.theory.has(KEYPAIR) {
            let owned = equations.iter().filter(|(left, _)| left.head == PED && left.args[0].head == prelude::PK);
            let keys =
                owned.map(|(left, _)| (left.args[0].clone(), cil::Term::apply(prelude::SK, left.args[0].args.clone())));
            pairs.extend(keys.take(1));
            equations.extend(
                both_ways(&pairs).into_iter().map(|keys| (cil::Term::apply(KEYPAIR, keys), cil::Term::name(TRUE))),
            );
        }
        equations
    }

    /// The rule of an equation. Unless it is `whole`, its left side stands in for its right.
    fn rewrite(&mut self, left: &cil::Term, written_right: &cil::Term, whole: bool) -> Rewrite {
        let mut builder = Builder::new(self);
        let checkpoint = builder.checkpoint();
        let pattern = builder.pattern(left);
        let variables = left.subterms().filter_map(|term| Some((term.head.clone(), builder.lookup(&term.head)?)));
        let variables: Vec<_> = variables.collect();
        builder.rewind(checkpoint);
        variables.iter().for_each(|(name, variable)| _ = builder.define(name, *variable));
        let right = if whole { builder.term(written_right) } else { pattern };
        let (block, evals) = (builder.block(), builder.evals);
        let mut inner = self.store.subterms(pattern).split_off(1);
        // Exponents commute, so the `X^Y` of `X^Y^Z` may have the one that the run is only now putting on.
        let mut base = pattern;
        while self.store.kind(base) == Kind::Exp {
            inner.retain(|&term| term != base);
            base = self.store.arg(base, 0);
        }
        inner.retain(|&term| self.is_defined(term));
        let (rigid, written_right) = (is_rigid(&self.store, pattern), written_right.clone());
        Rewrite { block, left: pattern, right, evals, inner, rigid, variables, written_right }
    }

    /// Adds the step as destructors if its result is part of a premise, and else as an oracle if it is of any use.
    fn add_deduction(&mut self, step: Oracle, oracles: &mut Vec<Oracle>) {
        if self.add_lowering(&step) {
            return;
        }
        let result = &step.results[0];
        let Some(path) = step.premises.iter().enumerate().find_map(|(i, premise)| path_to(result, premise, i)) else {
            if result.as_name().is_none() || self.theory.signature.has(&result.head, cil::Property::Crypto) {
                oracles.push(step);
            }
            return;
        };
        for length in 1..path.len() {
            if !self.add_destructor(&step, &path, length) {
                return oracles.push(step);
            }
        }
    }

    /// Adds the destructor for the term at the first `length` positions of `path`. False if it cannot be one.
    fn add_destructor(&mut self, step: &Oracle, path: &[usize], length: usize) -> bool {
        let mut builder = Builder::new(self);
        let (mut args, root) = builder.premises(step);
        let part = builder.pattern(&step.results[0]);
        let block = builder.block();
        let store = &mut self.store;
        let (mut demands, mut outer) = (Demands::default(), root);
        for &position in &path[..length] {
            let Some(&inner) = args.get(position) else { return false };
            demands.owned.extend(outer.filter(|&term| self.symbols[store.head(term)].access != Access::Public));
            demands.known.extend(args.iter().enumerate().filter(|&(i, _)| i != position).map(|(_, &arg)| arg));
            (outer, args) = (Some(inner), store.args(inner).to_vec());
        }
        let Some(whole) = outer.filter(|&whole| !store.head(whole).is_pair()) else { return true };
        // A key that rewrites has to be evaluated, and a rearranged term can be built in other ways.
        let mut parts = store.subterms_of(demands.known.iter().copied());
        let choices = parts.iter().copied().filter(|&term| store.kind(term) == Kind::Var);
        let choices = choices.filter(|term| !store.subterms(whole).contains(term)).collect();
        parts.extend(store.subterms(whole).into_iter().skip(1));
        let (kind, rigid) = (store.kind(whole), is_rigid(store, whole));
        let argument = store.args(whole).iter().position(|&arg| arg == part).filter(|_| kind == Kind::Free);
        if parts.iter().any(|&term| self.is_defined(term)) || matches!(kind, Kind::Kas | Kind::Exp | Kind::Xor) {
            return false;
        }
        let store = &self.store;
        let is_elsewhere =
            || store.subterms_of(demands.known.iter().copied().chain([store.arg(whole, 0)])).contains(&part);
        let opens_any_text = (argument, store.head(whole).arity()) == (Some(1), 2)
            && store.kind(part) == Kind::Var
            && store.field.within(store.sort(part))
            && demands.owned.is_empty()
            && !is_elsewhere();
        let is_cipher = |function: &Name| CIPHERS.contains(&function.as_str());
        let is_partial =
            is_cipher(&self.symbols[store.head(whole)].name) && step.function.as_ref().is_some_and(|f| !is_cipher(f));
        let new = Destructor { block, whole, part, demands, rigid, argument, opens_any_text, is_partial, choices };
        if self.lacks_values(parts) || self.destructors.iter().any(|old| old.subsumes(&new, &mut self.store)) {
            return true;
        }
        // INVERT also opens whatever its term is rewritten to.
        if step.function.is_none() && self.rewrites.iter().any(|rule| self.store.unifiable(rule.left, whole)) {
            return false;
        }
        self.destructors.push(new);
        true
    }

    /// Does some rule rewrite a term with this head?
    pub(super) fn is_defined(&self, term: Term) -> bool {
        self.rewrites.iter().any(|rule| self.store.head(rule.left) == self.store.head(term))
    }

    /// Is there a variable in the terms that can take nothing, as the environment declares no such principal?
    pub(super) fn lacks_values(&self, terms: impl IntoIterator<Item = Term>) -> bool {
        let store = &self.store;
        store.subterms_of(terms).into_iter().any(|term| store.kind(term) == Kind::Var && store.sort(term).is_empty())
    }
}

impl Builder<'_, '_> {
    /// The premises of a step as they are written, and the application that the attacker makes of them.
    pub(super) fn premises(&mut self, step: &Oracle) -> (Vec<Term>, Option<Term>) {
        self.declare_owner(step);
        self.declare_loosely(step);
        let premises = step.premises.iter().map(|premise| self.pattern(premise)).collect();
        (premises, step.function.as_ref().map(|f| self.pattern(&cil::Term::apply(f.clone(), step.premises.clone()))))
    }
}

impl Rewrite {
    /// Goes down `left` towards `right` for as long as the application has the same functions and lines up with it in
    /// one way only, and returns both parts.
    pub(super) fn line_up(&self, store: &Store, application: Term) -> (Term, Term) {
        let (mut law, mut own) = (self.left, application);
        while law != self.right && store.head(law) == store.head(own) {
            let Some(i) = store.args(law).iter().position(|&arg| store.subterms(arg).contains(&self.right)) else {
                break;
            };
            let fits = |j: usize| (0..2).all(|k| store.compatible(store.arg(law, i ^ k), store.arg(own, j ^ k)));
            let j = match store.kind(law) {
                Kind::Free => i,
                Kind::Set if store.head(law).arity() == 2 && fits(0) != fits(1) => usize::from(fits(1)),
                _ => break,
            };
            (law, own) = (store.arg(law, i), store.arg(own, j));
        }
        (law, own)
    }
}

impl Destructor {
    fn subsumes(&self, other: &Destructor, store: &mut Store) -> bool {
        store.trial(|store| {
            store.matches(self.block, self.whole, other.whole)
                && store.equal(self.part, other.part)
                && self.demands.owned.is_empty()
                && (other.is_partial || !self.is_partial)
                && self.demands.known.iter().all(|&key| other.demands.known.iter().any(|&k| store.equal(key, k)))
        })
    }

    /// Is `whole` a COMM function of two variables, each of which can take either argument of the term?
    pub(super) fn takes_either_order(&self, store: &Store, term: Term) -> bool {
        let takes_both = |own: Term| {
            store.kind(own) == Kind::Var && store.args(term).iter().all(|&arg| store.sort(arg).within(store.sort(own)))
        };
        store.kind(self.whole) == Kind::Set
            && matches!(store.args(self.whole)[..], [a, b] if a != b && takes_both(a) && takes_both(b))
    }

    /// Might it take a term with this head apart?
    pub fn may_open(&self, store: &Store, term: Term) -> bool {
        let head: Head = store.head(term);
        store.head(self.whole) == head && store.compatible(self.whole, term)
    }
}

/// Is the pattern free of all that can be rearranged?
fn is_rigid(store: &Store, pattern: Term) -> bool {
    store.subterms(pattern).into_iter().all(|term| match store.kind(term) {
        Kind::Cat => !store.is_stretchy(store.arg(term, 0)),
        kind => matches!(kind, Kind::Var | Kind::Free),
    })
}

/// The positions that lead from a list of premises to `wanted`, if it lies in the one at `position`.
fn path_to(wanted: &cil::Term, term: &cil::Term, position: usize) -> Option<Vec<usize>> {
    if term == wanted {
        return Some(vec![position]);
    }
    let mut path = term.args.iter().enumerate().find_map(|(i, arg)| path_to(wanted, arg, i))?;
    path.insert(0, position);
    Some(path)
}

impl Model<'_> {
    /// Might the rule's right side come to a concatenation?
    pub(super) fn may_give_cat(&self, rule: &Rewrite) -> bool {
        let head = &rule.written_right.head;
        let is_rewritten = |other: &Rewrite| self.symbols[self.store.head(other.left)].name == *head;
        match rule.variables.iter().find(|(name, _)| name == head) {
            Some(&(_, variable)) => self.store.is_stretchy(variable),
            None => [CAT, prelude::XOR].contains(&head.as_str()) || self.rewrites.iter().any(is_rewritten),
        }
    }

    /// Does a rule rewrite every instance of the application at its root?
    pub fn is_reducible(&self, store: &mut Store, application: Term) -> bool {
        is_reducible(&self.rewrites, store, application)
    }
}

pub(super) fn is_reducible(rules: &[Rewrite], store: &mut Store, application: Term) -> bool {
    let application = store.follow(application);
    let head = store.head(application);
    rules.iter().any(|rule| {
        store.head(rule.left) == head
            && (store.trial(|store| store.matches(rule.block, rule.left, application))
                || !rule.rigid && store.is_instance(rule.block, rule.left, application))
    })
}
