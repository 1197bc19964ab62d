//! `prelude.capsl` as `build.rs` has read it, since that takes longer than compiling a usual protocol.
//!
//! Its axioms are stored as laws. The tests check their types, so a compilation does not.

use std::sync::LazyLock;

use cil::{Law, Name, Term};

use crate::syntax::ast::Module;

/// The modules without their axioms.
pub static MODULES: LazyLock<Vec<Module>> =
    LazyLock::new(|| read(include_bytes!(concat!(env!("OUT_DIR"), "/prelude.bin"))));

/// Whether it is an equation or else an `INVERT`, and the heads of its terms in preorder, each with its arity.
type StoredLaw = (bool, Vec<(&'static str, usize)>);

/// The laws, in which the variables that are `renamed` have their other names.
pub fn laws(renamed: &[(&Name, &Name)]) -> impl Iterator<Item = Law> {
    let stored: Vec<StoredLaw> = read(include_bytes!(concat!(env!("OUT_DIR"), "/laws.bin")));
    stored.into_iter().filter_map(|(is_equation, heads)| {
        let mut heads = heads.into_iter();
        let mut terms = std::iter::from_fn(|| next_term(&mut heads, renamed));
        let (first, second) = (terms.next()?, terms.next()?);
        Some(match is_equation {
            true => Law::Equation { left: first, right: second },
            false => Law::Invertible { term: first, part: second, keys: terms.collect() },
        })
    })
}

fn next_term(heads: &mut std::vec::IntoIter<(&str, usize)>, renamed: &[(&Name, &Name)]) -> Option<Term> {
    let (head, arity) = heads.next()?;
    let head = renamed.iter().find(|(written, _)| *written == head).map_or_else(|| head.into(), |&(_, it)| it.clone());
    let mut args = ecow::EcoVec::with_capacity(arity);
    for _ in 0..arity {
        args.push(next_term(heads, renamed)?);
    }
    Some(Term { head, args })
}

fn read<T: serde::Deserialize<'static>>(bytes: &'static [u8]) -> T {
    postcard::from_bytes(bytes).expect("build.rs wrote this type")
}

#[cfg(test)]
mod tests {
    use crate::sources::{FileId, PRELUDE};

    #[test]
    fn the_stored_trees_are_those_of_the_text() {
        let mut modules = crate::syntax::parse(FileId::PRELUDE, PRELUDE).modules;
        modules.iter_mut().for_each(|module| module.axioms.clear());
        assert_eq!(*super::MODULES, modules);
    }

    /// A user's axiom is checked, and then dropped if it repeats one of the prelude's.
    #[test]
    fn the_stored_laws_are_those_that_checking_the_text_gives() {
        // The first module has no axioms, and declares the top type, which no user can.
        let modules = &super::MODULES[1..];
        let text = &PRELUDE[modules[0].span.start as usize..];
        let names: Vec<&str> = modules.iter().map(|module| module.name.name.as_str()).collect();
        let protocol = "VARIABLES A, B: PKUser; ASSUMPTIONS HOLDS A: B; MESSAGES A -> B: A; END;";
        let compiled = crate::compile_text(&format!("{text} PROTOCOL P; IMPORTS {}; {protocol}", names.join(", ")));
        assert_eq!(compiled.render_diagnostics(), "");
        let written: usize = compiled.program.units.iter().map(|unit| unit.module.axioms.len()).sum();
        let axioms = &compiled.specs[0].axioms;
        assert_eq!((axioms.len(), axioms.iter().find(|axiom| axiom.source.is_some())), (written, None));
    }
}
