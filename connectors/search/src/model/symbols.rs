//! The numbering of symbols, who can compute each, and the sorts of values and variables.

use cil::prelude::{self, BITWISE};
use cil::{Law, Name, Property, Status};
use rustc_hash::FxHashMap;

use super::Model;
use crate::terms::{Head, Kind, Sort, Sorts, Sym, Term};

/// When the attacker can make a value from its arguments.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Access {
    Public,
    /// Never: it is a CRYPTO constant or fresh value.
    Secret,
    /// If it has the secrets of the principal at one of these positions.
    Owners(Vec<usize>),
    /// If it has the secrets of any argument.
    Members,
    /// A fresh value that the step which makes it also sends in clear.
    Disclosed,
}

#[derive(Clone, Debug)]
pub struct Symbol {
    pub name: Name,
    pub access: Access,
    /// For a fresh value: the template and step that make it, and its place in the template.
    pub maker: Option<(usize, usize, Term)>,
}

#[derive(Debug, Default)]
pub struct Symbols {
    symbols: Vec<Symbol>,
    by_name: FxHashMap<Name, Head>,
}

impl std::ops::Index<Head> for Symbols {
    type Output = Symbol;
    fn index(&self, head: Head) -> &Symbol {
        &self.symbols[head.sym() as usize]
    }
}

impl std::ops::IndexMut<Head> for Symbols {
    fn index_mut(&mut self, head: Head) -> &mut Symbol {
        &mut self.symbols[head.sym() as usize]
    }
}

impl Symbols {
    pub fn len(&self) -> usize {
        self.symbols.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Symbol> {
        self.symbols.iter()
    }

    pub fn get(&self, name: &str) -> Option<Head> {
        self.by_name.get(name).copied()
    }

    /// The positions of the principals who can compute an application. `None` if anyone can.
    pub fn owners(&self, head: Head) -> Option<impl Iterator<Item = usize>> {
        let (listed, all) = match &self[head].access {
            Access::Public => return None,
            Access::Owners(positions) => (&positions[..], 0),
            Access::Members => (&[][..], head.arity()),
            Access::Secret | Access::Disclosed => (&[][..], 0),
        };
        Some(listed.iter().copied().chain(0..all))
    }
}

/// The symbols that the unifiers know by number, in the order of their numbers.
const BUILT_IN: [(&str, Head); 7] = [
    (prelude::ZERO, Head::ZERO),
    (prelude::CAT, Head::CAT),
    (prelude::CON, Head::CON),
    (prelude::XOR, Head::XOR),
    (prelude::EXP, Head::EXP),
    (prelude::KAP, Head::KAP),
    (prelude::KAS, Head::KAS),
];

impl Model<'_> {
    pub(super) fn declare_symbols(&mut self) -> Result<(), String> {
        let signature = &self.theory.signature;
        let own = self.scenario().map_or(&[][..], |environment| &environment.symbols);
        let is_elsewhere =
            |name| !own.contains(name) && self.spec.environments.iter().any(|e| e.symbols.contains(name));
        let symbols = || self.spec.symbols.iter().filter(|symbol| !is_elsewhere(&symbol.name));
        let is_used = |symbol: &&cil::Symbol| {
            let built_in = || BUILT_IN.iter().any(|(name, _)| symbol.name == *name);
            symbol.status == Status::Var || self.theory.has(&symbol.name) || symbol.name == prelude::TRUE || built_in()
        };
        let mut types: Vec<&Name> = symbols().filter(is_used).map(|symbol| &symbol.ty).collect();
        let basic = [prelude::FIELD, prelude::ATOM, prelude::NAT, prelude::SKEY, prelude::PKEY, prelude::PRINCIPAL];
        types.extend(basic.iter().filter_map(|ty| signature.get(ty)).map(|ty| &ty.name));
        types.sort_unstable();
        types.dedup();
        if let Some(wide) = symbols().find(|symbol| symbol.args.len() > Head::MAX_ARITY) {
            return Err(format!("{}, which has more than {} arguments", wide.name, Head::MAX_ARITY));
        }
        let bits_in_play = self.theory.has_bits();
        self.sorts = Sorts::new(signature, &types, bits_in_play).ok_or("a protocol with this many types")?;

        let constants = symbols().filter(|s| s.status == Status::Op && s.args.is_empty());
        let principals: Vec<_> = constants.filter(|constant| signature.is_principal(&constant.name)).collect();
        // A function that returns a principal can hide a secret in it.
        let is_opaque = |symbol: &cil::Symbol| {
            symbol.status == Status::Op
                && self.theory.has(&symbol.name)
                && signature.is_subtype(&symbol.ty, prelude::PRINCIPAL)
                && (symbol.has(Property::Crypto) || !symbol.args.is_empty())
        };
        if !symbols().any(is_opaque) {
            self.known = self.sorts.principals();
        }
        for (name, head) in BUILT_IN {
            let class = match head {
                Head::ZERO if bits_in_play => Sort::BITS,
                Head::ZERO => self.sorts.class(prelude::NAT, false),
                Head::CAT => Sort::CAT,
                Head::XOR if self.theory.has(name) => Sort::BITS,
                Head::XOR => Sort::NONE,
                _ => signature.get(name).map_or(Sort::NONE, |symbol| self.sorts.class(&symbol.ty, false)),
            };
            self.declare(name.into(), head.kind(), head.arity(), Access::Public, class);
        }
        if self.environment.is_some() {
            let is_rewritten = |name: &Name| {
                self.axioms().any(|it| matches!(&it.law, Law::Equation { left, .. } if left.head == *name))
            };
            let values: Vec<_> = principals.iter().filter(|principal| !is_rewritten(&principal.name)).collect();
            self.principals = values.into_iter().map(|principal| self.function(&principal.name)).collect();
            let classes = self.principals.iter().map(|head| self.store.classes[head.sym() as usize]);
            self.absent = classes.fold(self.sorts.principals(), |absent, class| absent - class);
            for function in symbols().filter(|symbol| is_opaque(symbol) && !symbol.args.is_empty()) {
                let class = self.sorts.class(&function.ty, false);
                if self.absent.meets(class) {
                    self.uncovered =
                        Some(format!("{}, which gives a {} where none is declared", function.name, function.ty));
                    self.absent = self.absent - class;
                }
            }
        } else if self.theory.has_honest_servers {
            self.absent = self.sorts.of_type(prelude::SERVER) & self.sorts.exposed;
        }
        for family in &self.roles.families {
            let access = if family.secret { Access::Members } else { Access::Public };
            self.declare(family.name.clone(), Kind::Set, 0, access, self.sorts.class(&family.ty, false));
        }
        [self.store.field, self.store.atom] = [prelude::FIELD, prelude::ATOM].map(|ty| self.variable_sort(ty));
        if self.allows.wide_sums {
            self.store.atom = self.sorts.everything - self.absent;
        }
        (self.store.nat, self.store.skey) = (self.sorts.nat, self.sorts.skey);
        Ok(())
    }

    /// What a variable of the type can take.
    pub(super) fn variable_sort(&self, ty: &str) -> Sort {
        if self.untyped { self.sorts.everything - self.absent } else { self.sorts.of_type(ty) - self.absent }
    }

    /// The head of a function, constant or numeral, which is numbered on first use.
    pub(super) fn function(&mut self, name: &Name) -> Head {
        if let Some(head) = self.symbols.get(name) {
            return head;
        }
        let signature = &self.theory.signature;
        let Some(symbol) = signature.get(name) else {
            return self.declare(name.clone(), Kind::Free, 0, Access::Public, self.sorts.class(prelude::NAT, false));
        };
        let commutes = symbol.has(Property::Comm) && symbol.args.len() == 2;
        if symbol.has(Property::Assoc) || symbol.has(Property::Comm) && !commutes {
            let property = if symbol.has(Property::Assoc) { "ASSOC" } else { "COMM" };
            self.uncovered = Some(format!("the property {property} of {name}"));
        }
        let exposed = symbol.has(Property::Exposed) && symbol.args.is_empty();
        let access = match signature.owners(symbol) {
            _ if symbol.args.is_empty() && symbol.has(Property::Crypto) && !exposed => Access::Secret,
            Some(_) if symbol.args.is_empty() => Access::Public,
            Some(owners) if commutes && !owners.is_empty() => Access::Members,
            Some(owners) => Access::Owners(owners),
            None => Access::Public,
        };
        let class = if BITWISE.contains(&name.as_str()) {
            Sort::BITS
        } else if !self.is_paired_key(name) {
            self.sorts.class(&symbol.ty, exposed)
        } else {
            if symbol.ty != prelude::PKEY {
                self.uncovered = Some(format!("a key pair of type {}", symbol.ty));
            }
            Sort::PAIRED_KEY
        };
        self.declare(name.clone(), if commutes { Kind::Set } else { Kind::Free }, symbol.args.len(), access, class)
    }

    /// Has a key with this head an inverse of its own, so that `pub` gives it none?
    fn is_paired_key(&self, name: &Name) -> bool {
        [prelude::PK, prelude::SK, prelude::PUB].contains(&name.as_str())
            || self.axioms().any(|axiom| matches!(&axiom.law, Law::Keypair(a, b) if a.head == *name || b.head == *name))
    }

    /// A fresh value that a step of the template under construction makes.
    pub(super) fn fresh_value(&mut self, variable: &cil::Symbol, step: usize) -> Term {
        let access = if variable.has(Property::Crypto) { Access::Secret } else { Access::Public };
        let head = self.declare(variable.name.clone(), Kind::Name, 0, access, self.sorts.class(&variable.ty, false));
        let term = self.store.apply(head, &[]);
        self.symbols[head].maker = Some((self.templates.len(), step, term));
        term
    }

    fn declare(&mut self, name: Name, kind: Kind, arity: usize, access: Access, class: Sort) -> Head {
        let head = Head::new(kind, (self.symbols.len() % Head::MAX_SYM) as Sym, arity);
        if kind != Kind::Name {
            self.symbols.by_name.insert(name.clone(), head);
        }
        self.symbols.symbols.push(Symbol { name, access, maker: None });
        self.store.classes.push(class);
        head
    }
}
