//! The symbols and axioms that the compiler adds to the user's.

use cil::prelude::ATOM;
use cil::{Axiom, Law, Name, Property, Source, Status, Symbol, Term};
use rustc_hash::FxHashMap;

use super::theory::Theory;

#[derive(Default)]
pub struct Generated {
    pub symbols: Vec<Symbol>,
    pub axioms: Vec<Axiom>,
    count: usize,
}

impl Generated {
    /// A new variable for a role's state or pattern.
    pub(super) fn variable(&mut self, stem: &str, ty: &str, theory: &Theory) -> Name {
        self.numbered(stem, Status::Pvar, ty, theory).name.clone()
    }

    /// Lets the attacker have a term that `holder` starts with, but that its secrets alone do not give, once `holder` is exposed.
    ///
    /// Exposure gives the values of PRIVATE functions. So for a term `t` with the further variables `X`, this adds the
    /// function `stored(holder, X): PRIVATE` and the axiom `INVERT stored(holder, X): t`. The holder may be a constant.
    pub(super) fn store(&mut self, holder: &Name, term: &Term, source: Source, theory: &Theory) {
        let signature = theory.signature();
        let names = std::iter::once(holder).chain(term.subterms().map(|inner| &inner.head));
        let (mut renaming, mut locals, mut types) = (FxHashMap::default(), Vec::new(), Vec::new());
        if let Some(constant) = signature.get(holder).filter(|symbol| !symbol.is_variable()) {
            types.push(constant.ty.clone());
            locals.push(Term::name(holder.clone()));
        }
        for variable in names.filter_map(|name| signature.get(name)).filter(|symbol| symbol.is_variable()) {
            renaming.entry(&variable.name).or_insert_with(|| {
                types.push(variable.ty.clone());
                let local = self.numbered("Any", Status::Var, &variable.ty, theory);
                locals.push_mut(Term::name(local.name.clone())).clone()
            });
        }
        let function = self.numbered("stored", Status::Op, ATOM, theory);
        (function.args, function.props) = (types, vec![Property::Private]);
        let whole = Term::apply(function.name.clone(), locals);
        let part = term.substitute(&|name| renaming.get(name).cloned());
        self.axioms.push(Axiom { law: Law::Invertible { term: whole, part, keys: Vec::new() }, source: Some(source) });
    }

    /// Adds a symbol without arguments or properties.
    pub fn declare(&mut self, name: Name, status: Status, ty: &str) -> &mut Symbol {
        self.symbols.push_mut(Symbol { name, status, args: vec![], ty: ty.into(), props: vec![], written: None })
    }

    fn numbered(&mut self, stem: &str, status: Status, ty: &str, theory: &Theory) -> &mut Symbol {
        loop {
            self.count += 1;
            let name = ecow::eco_format!("{stem}{}", self.count);
            if theory.signature().get(&name).is_none() {
                return self.declare(name, status, ty);
            }
        }
    }
}
