//! What has passed the attacker on one path of a role, so that the run tells it nothing by sending that again.
//!
//! A term that has travelled in clear is known from then on. One that has travelled under a key is known as soon as
//! that key is. Let the attacker open ciphertexts in the order in which it got them. Then it has such a term before it
//! opens a later ciphertext under the same key.

use rustc_hash::FxHashMap;

use super::Template;
use crate::terms::{Head, Store, Term};

/// A function of two arguments, with its first.
pub type Seal = (Head, Term);

/// The step at which each term first travelled, in clear or as an item under a seal.
#[derive(Default)]
pub struct Seen(FxHashMap<(Option<Seal>, Term), usize>);

pub fn seal_of(store: &Store, term: Term) -> Option<Seal> {
    (store.head(term).arity() == 2).then(|| (store.head(term), store.arg(term, 0)))
}

impl Seen {
    pub fn has(&self, seal: Option<Seal>, term: Term) -> bool {
        self.0.contains_key(&(seal, term))
    }

    /// Forgets the branches that do not lead to the step.
    pub fn go_to(&mut self, template: &Template, step: usize) {
        if template.steps[step].parent.is_some_and(|parent| parent + 1 < step) {
            self.0.retain(|_, &mut earlier| template.passes(step, earlier));
        }
    }

    /// False if the term has travelled in clear before.
    pub fn add_in_clear(&mut self, term: Term, step: usize) -> bool {
        let is_new = !self.has(None, term);
        self.0.entry((None, term)).or_insert(step);
        is_new
    }

    /// Notes the items of the term's second argument.
    pub fn add_sealed(&mut self, store: &Store, term: Term, step: usize) {
        let Some(seal) = seal_of(store, term) else { return };
        for item in store.leaves(store.arg(term, 1), Head::is_pair) {
            self.0.entry((Some(seal), item)).or_insert(step);
        }
    }
}
