//! Warnings of declarations that are allowed, but do less than they seem to.

use cil::prelude::{BITWISE, CIPHERS, EXP, KAS, PED, PK, PUB};
use cil::{Law, Property, Symbol, Term};

use super::Checker;
use super::axioms::Stated;
use super::table::{Kind, Space};
use crate::diagnostic::Diagnostic;
use crate::sources::Span;
use crate::syntax::ast::{DeclarationKind, Ident, Module};

impl<'p> Checker<'p, '_> {
    /// Warns of the user's functions that obey other laws than they seem to.
    pub(super) fn warn_of_laws(&mut self, laws: &[&Stated]) {
        let terms = laws.iter().flat_map(|(law, span)| law.terms().into_iter().map(move |term| (term, *span)));
        let parts: Vec<(&Term, Span)> =
            terms.flat_map(|(term, span)| term.subterms().map(move |it| (it, span))).collect();
        for (symbol, entry) in self.symbols.iter().zip(&self.table.entries).filter(|(_, entry)| !entry.is_builtin()) {
            let Ident { name, span } = entry.name;
            let has_laws = [EXP, KAS].iter().chain(&CIPHERS).chain(&BITWISE).any(|built_in| name == built_in);
            if entry.kind == Kind::Function && has_laws && parts.iter().all(|(term, _)| term.head != symbol.name) {
                let message = format!("this `{name}` is a new function, without the laws of the built-in one");
                let note = "remove the declaration to get those, or give it axioms";
                self.diagnostics.push(Diagnostic::warning("W0114", *span, message).note(note));
            }
        }

        let signature = self.algebra.signature();
        let is_public = |function: &Symbol| !function.args.is_empty() && signature.owners(function).is_none();
        let is_paired = |key: &Term| {
            [PK, PUB].contains(&key.head.as_str())
                || laws
                    .iter()
                    .any(|(law, _)| matches!(law, Law::Keypair(a, b) if a.head == key.head || b.head == key.head))
        };
        for (key, span) in parts.iter().filter(|(term, _)| term.head == PED).map(|(it, span)| (&it.args[0], *span)) {
            if signature.get(&key.head).is_some_and(is_public) && !is_paired(key) {
                let name = self.written(&key.head);
                let message = format!("whoever has a key `{name}(..)` can open `ped` under it, with its `pub`");
                let note = "pair it with its inverse by a `keypair` axiom, or declare a cipher of your own";
                self.diagnostics.push(Diagnostic::warning("W0114", span, message).note(note));
            }
        }
    }

    /// Warns if an `EXPOSED` term is the name of an honest principal, which is public anyway.
    pub(super) fn warn_of_exposed_name(&mut self, Term { head, args }: &Term, span: Span) {
        let signature = self.algebra.signature();
        let is_plain = ![Property::Crypto, Property::Exposed].iter().any(|&property| signature.has(head, property));
        if args.is_empty() && signature.is_principal(head) && is_plain {
            let name = self.written(head);
            let warning = Diagnostic::warning("W0113", span, format!("this gives away only the name `{name}`"));
            self.diagnostics.push(warning.note(format!("to give away its secrets, declare `{name}` `EXPOSED`")));
        }
    }

    /// Warns of each variable of the protocol that an environment defines.
    pub(super) fn warn_of_defined_variables(&mut self, environment: &'p Module) {
        for declaration in &environment.declarations {
            if let DeclarationKind::Denotes { variable, .. } = &declaration.kind
                && let Ok(&[id]) = self.table.resolve(self.scope, Space::Values, variable)
                && self.table.entries[id].kind == Kind::Variable
            {
                let message = format!("this does not give `{}` a value in any run", variable.name);
                let note = "here `DENOTES` only abbreviates: give the value after `AGENT .. HOLDS`";
                self.diagnostics.push(Diagnostic::warning("W0113", variable.span, message).note(note));
            }
        }
    }
}
