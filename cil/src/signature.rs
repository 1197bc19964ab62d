//! Look-ups in a symbol table.

use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::{Name, Property, Status, Symbol, prelude};

/// Clones share the index.
#[derive(Clone, Debug)]
pub struct Signature<'a> {
    symbols: &'a [Symbol],
    by_name: Arc<FxHashMap<&'a str, usize>>,
    /// For each type, the index of its supertype.
    parents: Arc<[Option<usize>]>,
}

impl<'a> Signature<'a> {
    pub fn new(symbols: &'a [Symbol]) -> Self {
        let mut by_name = FxHashMap::with_capacity_and_hasher(symbols.len(), FxBuildHasher);
        by_name.extend(symbols.iter().map(|symbol| symbol.name.as_str()).zip(0..));
        let parent = |symbol: &Symbol| {
            (symbol.status == Status::Type && symbol.ty != symbol.name).then(|| by_name.get(&*symbol.ty).copied())?
        };
        Signature { symbols, parents: symbols.iter().map(parent).collect(), by_name: Arc::new(by_name) }
    }

    pub fn get(&self, name: &str) -> Option<&'a Symbol> {
        self.by_name.get(name).map(|&index| &self.symbols[index])
    }

    pub fn is_variable(&self, name: &str) -> bool {
        self.get(name).is_some_and(Symbol::is_variable)
    }

    pub fn has(&self, name: &str, property: Property) -> bool {
        self.get(name).is_some_and(|symbol| symbol.has(property))
    }

    /// The type and its supertypes, nearest first.
    pub fn supertypes(&self, ty: &str) -> impl Iterator<Item = &'a Name> {
        let chain = std::iter::successors(self.by_name.get(ty).copied(), |&ty| self.parents[ty]);
        chain.take(self.symbols.len()).map(|ty| &self.symbols[ty].name)
    }

    pub fn is_subtype(&self, ty: &str, of: &str) -> bool {
        self.supertypes(ty).any(|name| name == of)
    }

    /// Is this variable or constant a principal?
    pub fn is_principal(&self, name: &str) -> bool {
        self.get(name).is_some_and(|s| s.status != Status::Type && self.is_subtype(&s.ty, prelude::PRINCIPAL))
    }

    /// The argument positions of the principals who can compute a PRIVATE or SHARED function. `None` if everyone can.
    pub fn owners(&self, function: &Symbol) -> Option<Vec<usize>> {
        if function.has(Property::Shared) {
            let positions = 0..function.args.len();
            Some(positions.filter(|&i| self.is_subtype(&function.args[i], prelude::PRINCIPAL)).collect())
        } else {
            function.has(Property::Private).then(|| (0..function.args.len().min(1)).collect())
        }
    }
}
