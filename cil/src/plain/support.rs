//! What no free algebra with honest and exposed principals can express.

use super::Plain;
use crate::export::ExportError;
use crate::prelude::{BITWISE, CAT, KEYPAIR, PRINCIPAL, ZERO};
use crate::{Property, Status, Symbol, Term};

/// The prelude's functions whose laws need an associative `cat`.
const SPLITTERS: [&str; 2] = ["first", "rest"];

impl Plain<'_> {
    pub(super) fn vet(&self) -> Result<(), ExportError> {
        let construct = self.in_bits().or_else(|| self.used().into_iter().find_map(|symbol| self.in_symbol(symbol)));
        construct.or_else(|| self.in_families()).map_or(Ok(()), |construct| Err(self.unsupported(construct)))
    }

    /// An operator is in play for the attacker even where the roles' own uses of it cancel.
    fn in_bits(&self) -> Option<String> {
        if let Some(name) = BITWISE.iter().find(|name| self.theory.is_written(name)) {
            return Some(format!(
                "{}, as the values of xor and of + - * / fit every type",
                crate::notation::sign(name)
            ));
        }
        let (one, other) = self.theory.has(ZERO).then(|| self.meeting_in_zero())??;
        Some(format!("0, which fits every type and so lets {one} pass for {other}; use another numeral"))
    }

    fn in_symbol(&self, symbol: &Symbol) -> Option<String> {
        let name = symbol.name.as_str();
        let is_secret = symbol.status == Status::Op && symbol.has(Property::Crypto);
        let is_unnamed = || !symbol.args.is_empty() || is_secret || self.is_made(&symbol.name);
        if SPLITTERS.contains(&name) || name != CAT && symbol.has(Property::Assoc) {
            Some(format!("{name}, which needs associativity"))
        } else if name == KEYPAIR {
            Some(format!("{name} outside an axiom"))
        } else if self.signature().is_subtype(&symbol.ty, PRINCIPAL) && is_unnamed() {
            Some(format!("{name}, a principal that is computed, secret or new"))
        } else {
            None
        }
    }

    fn in_families(&self) -> Option<String> {
        let is_family = |term: &&Term| self.families.iter().any(|family| family.name == term.head);
        let value = self.terms().flat_map(Term::subterms).filter(is_family).find(|value| value.args.len() != 2)?;
        Some(format!("{value}, a long-term value of roles with one fixed player"))
    }
}
