//! The types of values, which are judged on normal forms.

use super::Algebra;
use crate::prelude::{ATOM, BITWISE, EXP, NAT, OBJECT, PRINCIPAL, SD, SE, SKEY, XOR, ZERO};
use crate::{Symbol, Term};

impl Algebra<'_> {
    /// The least type of a normal form. An unknown name is an `Object`.
    pub fn type_of(&self, value: &Term) -> &str {
        let head = value.head.as_str();
        if value.is_numeral() {
            NAT
        } else if head == EXP || head != XOR && BITWISE.contains(&head) {
            let natural = |arg| self.signature().is_subtype(self.type_of(arg), NAT);
            if value.args.iter().all(natural) { NAT } else { SKEY }
        } else if let Some(symbol) = self.signature().get(head) {
            &symbol.ty
        } else {
            self.declared.get(head).map_or(OBJECT, |declared| &declared.ty)
        }
    }

    /// Is this normal form a value of the type? Bits are values of every atomic type but a principal.
    pub fn fits(&self, value: &Term, ty: &str) -> bool {
        let signature = self.signature();
        if value.head != ZERO && !BITWISE.contains(&value.head.as_str()) {
            return signature.is_subtype(self.type_of(value), ty);
        }
        signature.is_subtype(ATOM, ty) || signature.is_subtype(ty, ATOM) && !signature.is_subtype(ty, PRINCIPAL)
    }

    /// Can a variable of the type take this normal form? In an untyped algebra it always can.
    pub fn admits(&self, value: &Term, ty: &str) -> bool {
        self.untyped || self.fits(value, ty)
    }

    /// Are these normal forms arguments that the function admits? Any atom serves as a symmetric key.
    pub fn accepts(&self, function: &Symbol, args: &[Term]) -> bool {
        let is_key = |position| position == 0 && (function.name == SE || function.name == SD);
        let mut pairs = args.iter().zip(&function.args).enumerate();
        args.len() == function.args.len()
            && pairs.all(|(i, (arg, ty))| self.admits(arg, if is_key(i) { ATOM } else { ty }))
    }
}
