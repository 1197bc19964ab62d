//! One copy of each term, so that two terms are told apart, and hashed, in constant time.

use cil::{Name, Term};
use rustc_hash::{FxHashMap, FxHashSet};

/// Names a shared term by its head and the address of its arguments.
pub type Id = (Name, usize);

pub fn id(shared: &Term) -> Id {
    (shared.head.clone(), shared.args.as_ptr().addr())
}

#[derive(Default)]
pub struct Sharing {
    by_parts: FxHashMap<(Name, Vec<Id>), Term>,
    ids: FxHashSet<Id>,
}

impl Sharing {
    pub fn share(&mut self, term: &Term) -> Term {
        if self.ids.contains(&id(term)) {
            return term.clone();
        }
        let args: Vec<Term> = term.args.iter().map(|arg| self.share(arg)).collect();
        let entry = self.by_parts.entry((term.head.clone(), args.iter().map(id).collect()));
        let shared = entry.or_insert_with(|| Term::apply(term.head.clone(), args));
        self.ids.insert(id(shared));
        shared.clone()
    }

    /// Each term that has been shared, and each of its parts, once.
    pub fn terms(&self) -> impl Iterator<Item = &Term> {
        self.by_parts.values()
    }
}
