//! CAPSL's built-in laws, for a protocol that a free algebra would get wrong.
//!
//! The datatype stays free, and the laws are two relations on it. One only *rearranges* a message, and the other
//! *rewrites* it toward its normal form. A run holds only normal forms, so types and goals need not know of the laws.
//! The attacker may say any message that is equal to one that has been said.

use cil::export::ExportError;
use cil::prelude::{BITWISE, CAT, CIPHERS, EXP, KAP, KAS, PED, PKEY, PUB, XOR, ZERO};
use cil::{Name, Term};

use super::messages::{BITS, PAIR};
use super::translate::Translator;
use crate::names::Sort;

/// The function from a message to its normal form.
pub const NORMAL_FORM: &str = "nf";

#[derive(Default)]
pub struct Laws {
    pub rearranges: Vec<[Term; 2]>,
    pub rewrites: Vec<[Term; 2]>,
}

/// Do the laws cover all the ways in which this function can be rewritten?
pub fn are_stated_for(function: &str) -> bool {
    CIPHERS.contains(&function) || BITWISE.contains(&function)
}

impl Translator<'_, '_> {
    /// The laws of the functions in play.
    pub fn laws(&mut self) -> Result<Laws, ExportError> {
        let mut laws = Laws::default();
        let [x, y, z] = ["x", "y", "z"].map(|stem| self.messages.declare(self.names.coined(stem), Sort::Message));
        for symbol in self.theory.functions().collect::<Vec<_>>() {
            let (associates, commutes) = self.algebra.structure(&symbol.name);
            let is_special = [EXP, KAS].contains(&symbol.name.as_str());
            if !associates && !is_special && (!commutes || self.takes_two_principals(symbol)) {
                continue;
            }
            let f = binary(if symbol.name == CAT { PAIR.into() } else { self.function(symbol)? });
            laws.rearranges.extend(associates.then(|| [f(&f(&x, &y), &z), f(&x, &f(&y, &z))]));
            laws.rearranges.extend(commutes.then(|| [f(&x, &y), f(&y, &x)]));
            match symbol.name.as_str() {
                EXP => laws.rearranges.push([f(&f(&x, &y), &z), f(&f(&x, &z), &y)]),
                KAS => {
                    let kap = self.named_function(KAP)?;
                    let half = |secret: &Term| Term::apply(kap.clone(), [secret.clone()]);
                    laws.rearranges.push([f(&half(&x), &y), f(&half(&y), &x)]);
                }
                XOR => {
                    let zero = self.message(&Term::name(ZERO))?;
                    laws.rewrites.extend([[f(&x, &x), zero.clone()], [f(&x, &zero), x.clone()]]);
                }
                _ => {}
            }
        }
        for (left, right) in self.theory.equations(self.spec.axioms.iter().filter(|axiom| axiom.source.is_none())) {
            if are_stated_for(&left.head) && left.head != PED {
                laws.rewrites.push([self.as_written(left)?, self.as_written(right)?]);
            }
        }
        if self.theory.has(PED) {
            let ped = binary(self.named_function(PED)?);
            laws.rewrites.extend(self.key_pairs().map(|[one, other]| [ped(&one, &ped(&other, &x)), x.clone()]));
        }
        Ok(laws)
    }

    /// Each pair of keys under which `ped` undoes itself, both ways round.
    fn key_pairs(&mut self) -> impl Iterator<Item = [Term; 2]> {
        let (half, messages) = (self.names.symbol(PUB), &self.messages);
        let keys = messages.constructors.iter().filter(|key| messages.fits(&key.ty, PKEY));
        keys.flat_map(move |key| match &key.inverse {
            _ if key.pattern.head == half || key.ty == BITS && !key.pattern.args.is_empty() => Vec::new(),
            Some(inverse) => vec![[key.pattern.clone(), inverse.clone()]],
            None => {
                let public = Term::apply(half.clone(), [key.pattern.clone()]);
                vec![[key.pattern.clone(), public.clone()], [public, key.pattern.clone()]]
            }
        })
    }
}

fn binary(function: Name) -> impl Fn(&Term, &Term) -> Term {
    move |left, right| Term::apply(function.clone(), [left.clone(), right.clone()])
}
