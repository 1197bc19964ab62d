//! Look-ups in a symbol table.

use rustc_hash::FxHashMap;

use crate::{Name, Property, Status, Symbol, prelude};

#[derive(Clone, Debug)]
pub struct Signature<'a> {
    by_name: FxHashMap<&'a str, &'a Symbol>,
}

impl<'a> Signature<'a> {
    pub fn new(symbols: &'a [Symbol]) -> Self {
        Signature { by_name: symbols.iter().map(|symbol| (symbol.name.as_str(), symbol)).collect() }
    }

    pub fn get(&self, name: &str) -> Option<&'a Symbol> {
        self.by_name.get(name).copied()
    }

    pub fn is_variable(&self, name: &str) -> bool {
        self.get(name).is_some_and(Symbol::is_variable)
    }

    pub fn has(&self, name: &str, property: Property) -> bool {
        self.get(name).is_some_and(|symbol| symbol.has(property))
    }

    /// The type and its supertypes, nearest first.
    pub fn supertypes(&self, ty: &str) -> impl Iterator<Item = &'a Name> {
        let parent = |ty: &&Symbol| self.get(&ty.ty).filter(|parent| parent.name != ty.name);
        std::iter::successors(self.get(ty), parent).take(self.by_name.len()).map(|ty| &ty.name)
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
