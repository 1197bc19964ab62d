//! The terms that the attacker has in a pattern, each with the moment at which it first has it.

use super::order::Moment;
use crate::terms::{Digest, Store, Term};

#[derive(Clone, Copy, Debug)]
pub struct Fact {
    pub term: Term,
    pub moment: Moment,
    pub origin: Origin,
    digest: Digest,
    /// The fact before it with the same symbol.
    previous: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Built,
    /// Taken out of what this step sent.
    Sent(Moment),
    /// Taken out of the result of an equation.
    Oracle,
    /// The search does not fix one derivation, as by way of a sum.
    Any,
}

impl Origin {
    pub fn excludes(self, other: Origin) -> bool {
        self != other && self != Origin::Any && other != Origin::Any
    }
}

#[derive(Default)]
pub struct Facts {
    all: Vec<Fact>,
    /// The latest fact with each symbol.
    latest: Vec<Option<u32>>,
}

impl Facts {
    pub fn all(&self) -> &[Fact] {
        &self.all
    }

    pub fn add(&mut self, store: &Store, term: Term, moment: Moment, origin: Origin) {
        let digest = store.digest(term);
        self.latest.resize(store.classes.len(), None);
        let previous = self.latest[digest.sym as usize].replace(self.all.len() as u32);
        self.all.push(Fact { term, moment, origin, digest, previous });
    }

    pub fn truncate(&mut self, count: usize) {
        for fact in self.all.drain(count..).rev() {
            self.latest[fact.digest.sym as usize] = fact.previous;
        }
    }

    pub fn find(&self, store: &Store, term: Term) -> Option<Fact> {
        let latest = *self.latest.get(store.head(store.follow(term)).sym() as usize)?;
        self.equal_from(latest, store, term, store.digest(term)).next().copied()
    }

    /// The pairs of facts whose terms have become equal since they were added.
    pub fn twins(&self, store: &Store) -> impl Iterator<Item = (&Fact, &Fact)> {
        self.all.iter().flat_map(move |fact| {
            self.equal_from(fact.previous, store, fact.term, fact.digest).map(move |earlier| (fact, earlier))
        })
    }

    /// The facts about the term, among this one and those before it.
    fn equal_from(&self, last: Option<u32>, store: &Store, term: Term, digest: Digest) -> impl Iterator<Item = &Fact> {
        let fact = |index: Option<u32>| index.map(|index| &self.all[index as usize]);
        std::iter::successors(fact(last), move |later| fact(later.previous))
            .filter(move |fact| fact.digest.may_equal(digest) && store.equal(fact.term, term))
    }
}
