//! Typed unification modulo the built-in arrangements, for finding overlaps.
//!
//! Two applications of one function are equal if their arguments are, or if one law is used once at the top:
//!
//! | law | `f(a,b) = f(c,d)` also if |
//! |---|---|
//! | COMM | `a = d` and `b = c` |
//! | `kas` | `a = kap(d)` and `c = kap(b)` |
//! | `exp` | `a = f(Z,d)` and `c = f(Z,b)`, for a new `Z` |
//! | ASSOC | `a = f(c,Z)` and `f(Z,b) = d`, or the same with the sides swapped |
//!
//! The last two can go on for ever, and functions that are both ASSOC and COMM have more unifiers than these. The
//! result then says that it is incomplete.

use super::Matching;
use super::system::System;
use crate::algebra::{Bindings, bound};
use crate::limits::MAX_TERM_SIZE;
use crate::prelude::{ATOM, EXP, KAP, KAS, XOR, ZERO};
use crate::{Name, Term};

/// The most new variables in one unifier.
const MAX_SPLITS: usize = 4;
/// The most steps spent on one pair of terms.
const FUEL: usize = 20_000;

#[derive(Clone, Default)]
pub struct Unifier {
    /// No value holds a variable that is bound.
    bindings: Bindings,
    /// The new variables with their types. Their names are numbers after a `'`.
    pub new: Vec<(Name, Name)>,
}

impl Unifier {
    pub fn apply(&self, term: &Term) -> Term {
        term.substitute(&|name| bound(&self.bindings, name).cloned())
    }
}

pub struct Unifiers {
    pub found: Vec<Unifier>,
    pub complete: bool,
    pub steps: usize,
}

/// Equations still to solve, and the unifier so far.
type Branch = (Vec<(Term, Term)>, Unifier);

pub fn unify(system: &System, one: &Term, other: &Term) -> Unifiers {
    let mut search = Search { system, branches: Vec::new(), complete: true, steps: 0 };
    search.branches.push((vec![(one.clone(), other.clone())], Unifier::default()));
    let mut found = Vec::new();
    while let Some(branch) = search.branches.pop() {
        found.extend(search.solve(branch));
    }
    Unifiers { found, complete: search.complete, steps: search.steps }
}

struct Search<'s, 'a> {
    system: &'s System<'a>,
    branches: Vec<Branch>,
    complete: bool,
    steps: usize,
}

impl Search<'_, '_> {
    /// Follows one branch to its end, and leaves the alternatives on the way for later.
    fn solve(&mut self, (mut pairs, mut unifier): Branch) -> Option<Unifier> {
        while let Some((s, t)) = pairs.pop() {
            self.steps += 1;
            if self.steps > FUEL {
                self.complete = false;
                return None;
            }
            let [s, t] = [s, t].map(|term| self.nested_right(term, &unifier));
            match (self.type_of(&s, &unifier), self.type_of(&t, &unifier)) {
                (Some(_), Some(_)) if s == t => {}
                (_, Some(ty)) if self.admits(ty, &s, &unifier) => self.bind(&t.head, &s, &mut unifier)?,
                (Some(ty), _) if self.admits(ty, &t, &unifier) => self.bind(&s.head, &t, &mut unifier)?,
                (None, None) if s.head == t.head && s.args.len() == t.args.len() => {
                    self.branch(&s, &t, &pairs, &unifier);
                    pairs.extend(s.args.iter().cloned().zip(t.args.iter().cloned()).rev());
                }
                _ => {
                    self.complete &= s.head != XOR && t.head != XOR;
                    return None;
                }
            }
        }
        Some(unifier)
    }

    /// The term's value, turned so that an ASSOC function at its top is not also that of its first argument.
    fn nested_right(&self, term: Term, unifier: &Unifier) -> Term {
        let value = |term: &Term| bound(&unifier.bindings, &term.head).unwrap_or(term).clone();
        let mut term = value(&term);
        while let [first, c] = &*term.args
            && self.system.algebra.structure(&term.head).0
            && let Term { head, args } = value(first)
            && let (true, [a, b]) = (head == term.head, &*args)
        {
            term = Term::apply(head.clone(), [a.clone(), Term::apply(head, [b.clone(), c.clone()])]);
        }
        term
    }

    /// The type of the term, if it is a variable.
    fn type_of<'u>(&self, term: &Term, unifier: &'u Unifier) -> Option<&'u str>
    where
        Self: 'u,
    {
        let name = term.as_name()?;
        let new = unifier.new.iter().find(|(new, _)| new == name);
        new.map(|(_, ty)| ty.as_str()).or_else(|| self.system.variable_type(name))
    }

    fn admits(&self, ty: &str, value: &Term, unifier: &Unifier) -> bool {
        let (algebra, matching) = (&self.system.algebra, self.system.matching);
        let has_bits = |ty: &str| algebra.fits(&Term::name(ZERO), ty);
        let is_atomic = |ty: &str| algebra.signature().is_subtype(ty, ATOM);
        match self.type_of(value, unifier) {
            _ if matching == Matching::Untyped => true,
            Some(own) if algebra.signature().is_subtype(own, ty) => true,
            Some(own) => matching == Matching::WithBits && is_atomic(own) && has_bits(own) && has_bits(ty),
            None => algebra.fits(value, ty),
        }
    }

    fn bind(&mut self, variable: &Name, value: &Term, unifier: &mut Unifier) -> Option<()> {
        let value = unifier.apply(value);
        if value.subterms().any(|part| part.head == *variable) {
            return None;
        }
        for (_, earlier) in &mut unifier.bindings {
            *earlier = earlier.substitute(&|name| (name == variable).then(|| value.clone()));
        }
        unifier.bindings.push((variable.clone(), value));
        let size = unifier.bindings.iter().flat_map(|(_, value)| value.subterms()).take(MAX_TERM_SIZE).count();
        self.steps += size / 8;
        self.complete &= size < MAX_TERM_SIZE;
        (size < MAX_TERM_SIZE).then_some(())
    }

    /// Adds a branch for each way to make two applications of one function equal by a law.
    fn branch(&mut self, s: &Term, t: &Term, pairs: &[(Term, Term)], unifier: &Unifier) {
        let ([a, b], [c, d]) = (&*s.args, &*t.args) else { return };
        let (associative, commutative) = self.system.algebra.structure(&s.head);
        self.complete &= !(associative && commutative);
        let f = |x: &Term, y: &Term| Term::apply(s.head.clone(), [x.clone(), y.clone()]);
        let kap = |x: &Term| Term::apply(KAP, [x.clone()]);
        let z = Term::name(format!("'{}", unifier.new.len() + 1));
        // Can this argument be an application of the function itself?
        let may_nest = |arg: &Term| {
            let arg = bound(&unifier.bindings, &arg.head).unwrap_or(arg);
            self.type_of(arg, unifier).map_or(arg.head == s.head, |ty| self.system.algebra.fits(s, ty))
        };

        let mut ways = Vec::new();
        if commutative {
            ways.push((false, [(a.clone(), d.clone()), (b.clone(), c.clone())]));
        } else if s.head == KAS {
            ways.push((false, [(a.clone(), kap(d)), (c.clone(), kap(b))]));
        } else if s.head == EXP && may_nest(a) && may_nest(c) {
            ways.push((true, [(a.clone(), f(&z, d)), (c.clone(), f(&z, b))]));
        } else if associative {
            for [a, b, c, d] in [[a, b, c, d], [c, d, a, b]].into_iter().filter(|[a, ..]| may_nest(a)) {
                ways.push((true, [(f(&z, b), d.clone()), (a.clone(), f(c, &z))]));
            }
        }
        for (splits, equations) in ways {
            let mut unifier = unifier.clone();
            if splits {
                if unifier.new.len() == MAX_SPLITS {
                    self.complete = false;
                    continue;
                }
                let function = self.system.algebra.signature().get(&s.head);
                unifier.new.extend(function.map(|function| (z.head.clone(), function.args[0].clone())));
            }
            self.branches.push(([pairs, &equations].concat(), unifier));
        }
    }
}
