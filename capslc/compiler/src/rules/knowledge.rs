//! What a role holds at one point of a path, and what it can compute from that.
//!
//! Terms come in as they are written. What comes out is the same value in the variables of the role's state, with
//! definitions written out.

use std::cell::Cell;
use std::rc::Rc;

use cil::algebra::{Bindings, bound};
use cil::{Name, Property, Term};
use rustc_hash::{FxHashMap, FxHashSet};

use super::theory::Theory;
use crate::desugar::definitions::Definitions;
use crate::desugar::extent::Extent;
use crate::desugar::terms::{apply, substitute};

/// How many equations may be used within each other, and in all, to find another way to compute one term.
const REWRITE_DEPTH: usize = 6;
const REWRITE_ATTEMPTS: usize = 256;

#[derive(Clone)]
pub struct Knowledge<'m> {
    /// The role's principal variable.
    pub role: Name,
    /// The variables that are in its state as values of their own, and not as abbreviations.
    pub held: FxHashSet<Name>,
    /// Those of them that it made, or that `HOLDS` gave it.
    pub own: FxHashSet<Name>,
    /// The parts that it has received whole and cannot build, each with how its state expresses it.
    pub parts: FxHashMap<Term, Term>,
    pub definitions: Rc<Definitions<'m>>,
    /// The value that was assigned to a variable.
    pub values: FxHashMap<Name, (Term, Extent)>,
}

/// One attempt to compute or match a term.
pub struct Solver<'a, 'm> {
    pub theory: &'a Theory<'m>,
    pub knowledge: &'a Knowledge<'m>,
    /// What has been taken out of a message that is still being read.
    extracted: Option<&'a FxHashSet<Term>>,
    rebuilds: bool,
    attempts: Cell<usize>,
}

impl<'m> Knowledge<'m> {
    pub fn solver<'a>(&'a self, theory: &'a Theory<'m>) -> Solver<'a, 'm> {
        Solver { theory, knowledge: self, extracted: None, rebuilds: false, attempts: Cell::new(0) }
    }

    /// The term that a variable stands for, unless the role has come to hold it as a plain variable.
    pub fn definition(&self, name: &str) -> Option<&'m Term> {
        self.definitions.get(name).filter(|_| !self.held.contains(name)).map(|definition| &definition.value.value)
    }

    /// The variables that the role would have to get before it could compute the term, in order and with repeats.
    pub fn lacking<'t>(&self, term: &'t Term, theory: &Theory, found: &mut Vec<&'t Name>)
    where
        'm: 't,
    {
        if self.parts.contains_key(term) {
        } else if !term.args.is_empty() {
            term.args.iter().for_each(|arg| self.lacking(arg, theory, found));
        } else if let Some(definition) = self.definition(&term.head) {
            self.lacking(definition, theory, found);
        } else if !self.held.contains(&term.head) && theory.signature().is_variable(&term.head) {
            found.push(&term.head);
        }
    }

    /// The term with definitions written out, if the role holds all its variables. It need not be able to compute it.
    pub fn express(&self, term: &Term, theory: &Theory) -> Option<Term> {
        if let Some(part) = self.parts.get(term) {
            Some(part.clone())
        } else if !term.args.is_empty() {
            Some(apply(&term.head, term.args.iter().map(|arg| self.express(arg, theory)).collect::<Option<_>>()?))
        } else if let Some(definition) = self.definition(&term.head) {
            self.express(definition, theory)
        } else {
            (self.held.contains(&term.head) || !theory.signature().is_variable(&term.head)).then(|| term.clone())
        }
    }

    /// The extent of a computed term, with the assigned variables written out.
    pub fn extent(&self, term: &Term) -> Extent {
        Extent::of(term, &|name| self.values.get(name).map(|&(_, extent)| extent))
    }
}

impl<'a> Solver<'a, '_> {
    /// Lets it use these terms too.
    pub fn with_extracted(self, terms: &'a FxHashSet<Term>) -> Self {
        Solver { extracted: Some(terms), ..self }
    }

    /// Has [`Solver::compute_as_written`] build a part anew where it can, although the role has kept the one that it
    /// received. A definition has one value in a run, so it still stands for the kept one.
    pub fn rebuilding(self, rebuilds: bool) -> Self {
        Solver { rebuilds, ..self }
    }

    /// The term as the role computes it, by any equation. The error is a variable that it does not hold, or a call
    /// that it may not make.
    pub fn compute(&self, term: &Term) -> Result<Term, Term> {
        self.attempts.set(0);
        self.build(term, 0, true)
    }

    /// As [`Solver::compute`], but with each function applied as it is written.
    pub fn compute_as_written(&self, term: &Term) -> Result<Term, Term> {
        self.attempts.set(0);
        self.build(term, 0, false)
    }

    fn build(&self, term: &Term, depth: usize, rewriting: bool) -> Result<Term, Term> {
        let knowledge = self.knowledge;
        let args = || term.args.iter().map(|arg| self.build(arg, depth, rewriting)).collect::<Result<_, _>>();
        if let Some(part) = knowledge.parts.get(term) {
            let is_kept =
                self.rebuilds && !rewriting && part.args.is_empty() && !term.args.is_empty() && self.may_apply(term);
            let anew = is_kept.then(args).and_then(Result::ok);
            return Ok(anew.map_or_else(|| part.clone(), |args| apply(&term.head, args)));
        } else if self.extracted.is_some_and(|extracted| extracted.contains(term)) {
            return Ok(term.clone());
        } else if let Some(name) = term.as_name() {
            return match knowledge.definition(name) {
                Some(definition) => self.build(definition, depth, true),
                None if knowledge.held.contains(name) || !self.theory.signature().is_variable(name) => Ok(term.clone()),
                None => Err(term.clone()),
            };
        }
        let direct = if self.may_apply(term) { args().map(|args| apply(&term.head, args)) } else { Err(term.clone()) };
        direct
            .or_else(|missing| if rewriting { self.build_otherwise(term, depth).ok_or(missing) } else { Err(missing) })
    }

    fn build_otherwise(&self, term: &Term, depth: usize) -> Option<Term> {
        self.theory.equivalences(&term.head).iter().find_map(|equivalence| {
            let mut bindings = Bindings::new();
            let may_try = depth < REWRITE_DEPTH && self.attempts.get() < REWRITE_ATTEMPTS;
            if !(may_try && self.matches(&equivalence.from, term, &mut bindings)) {
                return None;
            }
            self.attempts.set(self.attempts.get() + 1);
            self.build(&self.instance(&equivalence.to, &bindings), depth + 1, true).ok()
        })
    }

    /// May the role make this call, if it has the arguments?
    pub fn may_apply(&self, call: &Term) -> bool {
        let signature = self.theory.signature();
        let Some(function) = signature.get(&call.head) else { return true };
        let is_own = |arg: &Term| self.unfoldings(arg).any(|arg| arg.as_name() == Some(&self.knowledge.role));
        match signature.owners(function) {
            None => true,
            Some(_) if function.has(Property::Comm) => call.args.iter().any(is_own),
            Some(positions) => positions.into_iter().filter_map(|position| call.args.get(position)).any(is_own),
        }
    }

    /// A side of an axiom with these values. A variable that has none takes the role's own name if it can.
    pub fn instance(&self, pattern: &Term, bindings: &Bindings) -> Term {
        let (algebra, own) = (&self.theory.algebra, Term::name(self.knowledge.role.clone()));
        substitute(pattern, &|name| {
            bound(bindings, name).cloned().or_else(|| {
                let variable = algebra.signature().get(name).filter(|symbol| symbol.is_variable())?;
                algebra.fits(&own, &variable.ty).then(|| own.clone())
            })
        })
    }

    /// Extends the bindings so that a side of an axiom is the term, looking through whatever abbreviates a value.
    pub fn matches(&self, pattern: &Term, term: &Term, bindings: &mut Bindings) -> bool {
        self.matches_within(pattern, term, bindings, 0)
    }

    fn matches_within(&self, pattern: &Term, term: &Term, bindings: &mut Bindings, depth: usize) -> bool {
        let algebra = &self.theory.algebra;
        if !(pattern.args.is_empty() && self.theory.is_pattern_variable(&pattern.head)) {
            return self.unfoldings_within(term, depth).any(|term| self.matches_call(pattern, &term, bindings, depth));
        } else if let Some(value) = bound(bindings, &pattern.head) {
            return value == term
                || self.unfoldings_within(value, depth).last() == self.unfoldings_within(term, depth).last();
        }
        let fits = |ty: &Name| self.unfoldings_within(term, depth).any(|term| algebra.fits(&term, ty));
        let admitted = algebra.signature().get(&pattern.head).is_none_or(|variable| fits(&variable.ty));
        bindings.extend(admitted.then(|| (pattern.head.clone(), term.clone())));
        admitted
    }

    fn matches_call(&self, pattern: &Term, term: &Term, bindings: &mut Bindings, depth: usize) -> bool {
        let before = bindings.len();
        let matched = pattern.head == term.head
            && pattern.args.iter().zip(&term.args).all(|(part, arg)| self.matches_within(part, arg, bindings, depth));
        if !matched {
            bindings.truncate(before);
        }
        matched
    }

    /// Does the term stand for the result of `xor` or `+ - * /`?
    pub fn is_bitwise(&self, term: &Term) -> bool {
        self.unfoldings(term).any(|form| cil::prelude::BITWISE.contains(&form.head.as_str()))
    }

    /// The term, and then each thing that it abbreviates in turn: a definition, an assigned value, or what an equation
    /// rewrites it to.
    pub fn unfoldings(&self, term: &Term) -> impl Iterator<Item = Term> {
        self.unfoldings_within(term, 0)
    }

    fn unfoldings_within(&self, term: &Term, depth: usize) -> impl Iterator<Item = Term> {
        let (mut first, mut last) = (Some(term.clone()), None);
        let unfoldings = std::iter::from_fn(move || {
            last = first.take().or_else(|| self.unfold(last.as_ref()?, depth));
            last.clone()
        });
        unfoldings.take(cil::limits::MAX_DEPTH)
    }

    fn unfold(&self, term: &Term, depth: usize) -> Option<Term> {
        let knowledge = self.knowledge;
        let abbreviated = knowledge.definition(&term.head).or_else(|| Some(&knowledge.values.get(&term.head)?.0));
        if abbreviated.is_some() || depth == REWRITE_DEPTH {
            return abbreviated.cloned();
        }
        self.theory.equivalences(&term.head).iter().filter(|equation| equation.forward).find_map(|equation| {
            let mut bindings = Bindings::new();
            self.matches_call(&equation.from, term, &mut bindings, depth + 1)
                .then(|| self.instance(&equation.to, &bindings))
        })
    }
}
