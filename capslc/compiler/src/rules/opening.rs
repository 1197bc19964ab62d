//! Which axioms let a role open a term, and what comes out.

use cil::algebra::Bindings;
use cil::prelude::ATOM;
use cil::{Property, Term};

use super::knowledge::Solver;
use super::theory::Opener;

/// An opener that fits a term.
pub struct Opening<'a> {
    pub opener: &'a Opener,
    pub bindings: Bindings,
    /// A key that the role cannot compute.
    pub missing: Option<Term>,
}

impl<'a> Solver<'a, '_> {
    /// Can the role tell where an item that is not declared atomic ends?
    pub fn is_delimited(&self, item: &Term) -> bool {
        self.compute(item).is_ok()
            || !item.args.is_empty() && self.unfoldings(item).any(|term| self.theory.algebra.fits(&term, ATOM))
    }

    /// The parts that the role can take out of a term, and whether a further key would give more.
    pub fn open(&self, term: &Term, foreign_keys: &mut Vec<Term>) -> (Vec<Term>, bool) {
        let openings = self.openings(term);
        let mut parts: Vec<Term> = Vec::new();
        for Opening { opener, bindings, .. } in openings.iter().filter(|opening| opening.missing.is_none()) {
            let part = opener.part.as_ref().map(|part| self.instance(part, bindings));
            let key = opener.made_key.as_ref().and_then(|key| self.unfoldings(&self.instance(key, bindings)).last());
            let is_news = || part.as_ref().is_some_and(|part| self.compute(part).is_err());
            foreign_keys.extend(key.filter(|key| self.is_foreign(key) && !foreign_keys.contains(key) && is_news()));
            parts.extend(part.filter(|part| !parts.contains(part)));
        }
        // What has served as a key, such as one operand of a sum, is not read again with the part that it gave.
        let value = |opening: &Opening, pattern: &Term| self.instance(pattern, &opening.bindings);
        let (used, locked): (Vec<_>, Vec<_>) = openings.iter().partition(|opening| opening.missing.is_none());
        let is_key = |part: Term| used.iter().any(|it| it.opener.keys.iter().any(|key| value(it, key) == part));
        (parts, locked.iter().any(|it| !it.opener.part.as_ref().is_some_and(|part| is_key(value(it, part)))))
    }

    pub fn openings(&self, term: &Term) -> Vec<Opening<'a>> {
        let mut openings = Vec::new();
        for form in self.unfoldings(term) {
            openings.extend(self.theory.openers(&form.head).iter().filter_map(|opener| self.opening(opener, &form)));
        }
        openings
    }

    /// Does the law of `pub` let the role open this ciphertext? A variable that came in a message most likely holds a
    /// public key, for which the law does not hold, unless it is FRESH or the ciphertext is under its `pub`. So does a
    /// public constant or function of names.
    fn has_public_half(&self, key: &Term, ciphertext: &Term) -> bool {
        let Some(value) = self.unfoldings(key).last() else { return false };
        let is_fresh = self.theory.signature().has(&value.head, Property::Fresh);
        let is_public = self.is_foreign(&value) && !is_fresh || self.theory.is_public_key(&value);
        self.theory.algebra.has_public_half(&value) && (!is_public || ciphertext.args[0] != *key)
    }

    /// Is the key a variable whose value another party chose?
    fn is_foreign(&self, key: &Term) -> bool {
        self.theory.signature().is_variable(&key.head) && !self.knowledge.own.contains(&key.head)
    }

    fn opening(&self, opener: &'a Opener, term: &Term) -> Option<Opening<'a>> {
        let mut bindings = Bindings::new();
        if !self.matches(&opener.whole, term, &mut bindings) {
            return None;
        }
        let instance = |pattern: &Term| self.instance(pattern, &bindings);
        if !opener.made_key.as_ref().is_none_or(|key| self.has_public_half(&instance(key), term)) {
            return None;
        }
        let missing = (opener.keys.iter().map(instance).find(|key| self.compute(key).is_err()))
            .or_else(|| opener.destructor.as_ref().map(instance).filter(|call| !self.may_apply(call)));
        Some(Opening { opener, bindings, missing })
    }
}
