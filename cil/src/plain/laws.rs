//! Which axioms are in play, and where the built-in laws part from a free algebra.
//!
//! A cipher that is a constructor with a destructor behaves like CIL's as long as no role applies it directly to what
//! may be a ciphertext of the inverse key. Tuples behave like `cat` as long as no two `cat`s can be equal with their
//! items out of step. Both tests look at types alone, so they may report a case that no execution reaches.

use rustc_hash::FxHashSet;

use super::Plain;
use crate::algebra::Algebra;
use crate::export::ExportError;
use crate::prelude::{ATOM, CAT, CIPHERS, CON, PED, PK, SD, SE, SK, TAPE};
use crate::{Law, Name, Term};

/// How far the associativity of `cat` matters.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Regrouping {
    /// Equal `cat`s always match item by item, so flat tuples are exact.
    None,
    /// A last item may stand for several, so pairs nested to the right are exact.
    Last,
    /// In this `cat`, an earlier item may stand for several. No tuple is exact.
    Inner(Term),
}

impl Plain<'_> {
    /// Fills `laws` with the user's axioms that the prelude does not imply, and the prelude's for functions in use.
    pub(super) fn select_laws(&mut self) -> Result<(), ExportError> {
        let (prelude, own): (Vec<_>, Vec<_>) = self.spec.axioms.iter().partition(|axiom| axiom.source.is_none());
        let built_in = Algebra::new(&self.spec.symbols, prelude.iter().copied());
        for axiom in own.into_iter().filter(|axiom| !follows(&built_in, &axiom.law)) {
            self.laws.push(self.normal_law(&axiom.law)?);
        }
        let used: FxHashSet<Name> = self.used().into_iter().map(|symbol| symbol.name.clone()).collect();
        for axiom in prelude {
            let (Law::Equation { left: term, .. } | Law::Invertible { term, .. }) = &axiom.law else { continue };
            if used.contains(&term.head) && ![CAT, CON, PED, SE, SD].contains(&term.head.as_str()) {
                self.laws.push(self.normal_law(&axiom.law)?);
            }
        }
        let variables = self.laws.iter().flat_map(Law::terms).flat_map(|term| self.variables(term));
        let variables: Vec<Name> = variables.cloned().collect();
        self.open.extend(variables);
        Ok(())
    }

    fn normal_law(&self, law: &Law) -> Result<Law, ExportError> {
        let all = |terms: &[Term]| terms.iter().map(|term| self.normalize(term)).collect::<Result<Vec<_>, _>>();
        Ok(match law {
            Law::Equation { left, right } if crate::algebra::permutes(self.signature(), left, right) => law.clone(),
            Law::Equation { left, right } => {
                Law::Equation { left: Term::apply(left.head.clone(), all(&left.args)?), right: self.normalize(right)? }
            }
            Law::Invertible { term, part, keys } => {
                Law::Invertible { term: self.normalize(term)?, part: self.normalize(part)?, keys: all(keys)? }
            }
            Law::Keypair(one, other) => Law::Keypair(self.normalize(one)?, self.normalize(other)?),
            Law::Other(_) => return Err(self.unsupported("an axiom that is no equation, INVERT or keypair")),
        })
    }

    /// The two sides, if the law rewrites every application of a function, which then appears in no other term.
    pub fn abbreviation<'l>(&self, law: &'l Law) -> Option<(&'l Term, &'l Term)> {
        let Law::Equation { left, right } = law else { return None };
        let mut seen = FxHashSet::default();
        let covers = |(arg, ty): (&'l Term, &Name)| {
            self.is_variable(arg) && seen.insert(arg) && self.signature().is_subtype(ty, self.type_of(arg))
        };
        let is_total = left.args.iter().zip(&self.symbol(&left.head)?.args).all(covers);
        (is_total && right.subterms().all(|part| part.head != left.head)).then_some((left, right))
    }

    /// Might an equation rewrite an instance of this term at its head?
    pub fn may_rewrite(&self, term: &Term) -> bool {
        self.laws.iter().any(|law| matches!(law, Law::Equation { left, .. } if left.head == term.head))
    }

    /// Might this `ped`, `se` or `sd` undo the ciphertext inside it?
    pub fn may_cancel(&self, term: &Term) -> bool {
        let (cipher @ (PED | SE | SD), [key, body]) = (term.head.as_str(), &*term.args) else { return false };
        let undoes = match (cipher, body.head.as_str()) {
            (PED, PED) => key.head != body.args[0].head || key.head != PK && key.head != SK,
            (SE, SD) | (SD, SE) => true,
            _ => false,
        };
        undoes || self.may_become(body, ATOM)
    }

    /// Might the value of this term be a `cat` although the term is none?
    pub fn may_be_cat(&self, term: &Term) -> bool {
        self.may_become(term, TAPE)
    }

    /// Might the term stand for an arbitrary value of this type?
    fn may_become(&self, term: &Term, ty: &str) -> bool {
        let is_loose = self.is_open(term) || self.may_rewrite(term);
        is_loose && self.signature().is_subtype(ty, self.type_of(term)) || self.may_cancel(term)
    }

    /// Might two terms have one value, judged by their heads and types?
    pub fn may_meet(&self, a: &Term, b: &Term) -> bool {
        let is_loose =
            |term: &Term| self.is_open(term) || self.may_rewrite(term) || self.signature().is_principal(&term.head);
        let takes = |a: &Term, b: &Term| {
            self.may_cancel(a) || is_loose(a) && self.signature().is_subtype(self.type_of(b), self.type_of(a))
        };
        a.head == b.head || takes(a, b) || takes(b, a)
    }

    pub fn regrouping(&self) -> Regrouping {
        let (mut cats, mut pending) = (Vec::new(), self.terms().collect::<Vec<_>>());
        let mut seen = FxHashSet::default();
        while let Some(term) = pending.pop() {
            if term.head != CAT {
                pending.extend(&term.args);
            } else if seen.insert(term) {
                pending.extend(term.items());
                cats.push((term, term.items()));
            }
        }
        let mut found = Regrouping::None;
        for (cat, items) in cats.iter().filter(|(_, items)| items.iter().any(|item| self.may_be_cat(item))) {
            if cats.iter().any(|(_, other)| self.may_shift(items, other)) {
                if items[..items.len() - 1].iter().any(|item| self.may_be_cat(item)) {
                    return Regrouping::Inner((*cat).clone());
                }
                found = Regrouping::Last;
            }
        }
        found
    }

    /// Might two `cat`s be equal while an item of the first overlaps more than one item of the second?
    ///
    /// A state is a pair of positions, and whether such an overlap lies before them. Each move pairs one atom of each
    /// side, and may stay on an item that can be a `cat`.
    fn may_shift(&self, a: &[&Term], b: &[&Term]) -> bool {
        let (mut seen, mut pending) = (FxHashSet::default(), vec![(0, 0, false)]);
        while let Some(state @ (i, j, shifted)) = pending.pop() {
            if (i, j, shifted) == (a.len(), b.len(), true) {
                return true;
            }
            let (Some(x), Some(y)) = (a.get(i), b.get(j)) else { continue };
            let (x_is_long, y_is_long) = (self.may_be_cat(x), self.may_be_cat(y));
            if seen.insert(state) && (x_is_long || y_is_long || self.may_meet(x, y)) {
                pending.push((i + 1, j + 1, shifted));
                pending.extend(x_is_long.then_some((i, j + 1, true)));
                pending.extend(y_is_long.then_some((i + 1, j, shifted)));
            }
        }
        false
    }
}

/// Does the algebra already have this law? A file may spell out a typespec of the prelude.
pub fn follows(algebra: &Algebra, law: &Law) -> bool {
    let same = |a: &Term, b: &Term| algebra.normalize(a).is_ok_and(|a| algebra.normalize(b) == Ok(a));
    let undone = |cipher: &str, key: &Term, term: &Term| Term::apply(cipher, [key.clone(), term.clone()]);
    match law {
        Law::Equation { left, right } => same(left, right),
        Law::Invertible { term, part, .. } if term.head == CAT || term.head == CON => term.args.contains(part),
        Law::Invertible { term, part, keys } => {
            keys.iter().any(|key| CIPHERS.iter().any(|cipher| same(&undone(cipher, key, term), part)))
        }
        Law::Keypair(one, other) => {
            let body = Term::name(crate::prelude::ZERO);
            same(&undone(PED, one, &undone(PED, other, &body)), &body)
        }
        Law::Other(_) => false,
    }
}
