//! Terms: a name applied to arguments. The symbol table says whether a name is a variable.

use std::fmt;

use ecow::{EcoString, EcoVec};

/// The name of a symbol. Cloning is cheap.
pub type Name = EcoString;

/// A variable, constant, numeral or function application. Clones share their arguments.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Term {
    pub head: Name,
    pub args: EcoVec<Term>,
}

impl Term {
    /// A variable, constant or numeral.
    pub fn name(head: impl Into<Name>) -> Term {
        Term { head: head.into(), args: EcoVec::new() }
    }

    pub fn apply(head: impl Into<Name>, args: impl IntoIterator<Item = Term>) -> Term {
        Term { head: head.into(), args: args.into_iter().collect() }
    }

    /// `UNK`: an empty slot, or a sender or receiver whose name the role does not hold.
    pub fn unknown() -> Term {
        Term::name(crate::prelude::UNK)
    }

    pub fn is_unknown(&self) -> bool {
        self.as_name().is_some_and(|name| name == crate::prelude::UNK)
    }

    /// The name, if the term has no arguments.
    pub fn as_name(&self) -> Option<&Name> {
        self.args.is_empty().then_some(&self.head)
    }

    /// Is it `1/E`?
    pub fn is_reciprocal(&self) -> bool {
        self.head == crate::prelude::DIV && self.args.first().is_some_and(|one| one.head == crate::prelude::ONE)
    }

    /// Numerals have no symbol. They are written without leading zeros.
    pub fn is_numeral(&self) -> bool {
        self.as_name().is_some_and(|name| !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_digit()))
    }

    /// This term and every term inside it, parents first and left to right.
    pub fn subterms(&self) -> impl Iterator<Item = &Term> {
        let mut pending = smallvec::SmallVec::<[&Term; 16]>::from_elem(self, 1);
        std::iter::from_fn(move || {
            let term = pending.pop()?;
            pending.extend(term.args.iter().rev());
            Some(term)
        })
    }

    /// Replaces each name for which `value` gives a term.
    pub fn substitute(&self, value: &impl Fn(&Name) -> Option<Term>) -> Term {
        match self.as_name() {
            Some(name) => value(name).unwrap_or_else(|| self.clone()),
            None => Term::apply(self.head.clone(), self.args.iter().map(|arg| arg.substitute(value))),
        }
    }

    /// The items of a concatenation, however it is grouped. Any other term is its own single item.
    pub fn items(&self) -> Vec<&Term> {
        self.operands(crate::prelude::CAT)
    }

    /// The operands of an associative function, however they are grouped. Any other term is its own single operand.
    pub fn operands(&self, function: &str) -> Vec<&Term> {
        let (mut items, mut pending) = (Vec::new(), vec![self]);
        while let Some(term) = pending.pop() {
            if term.head == function {
                pending.extend(term.args.iter().rev());
            } else {
                items.push(term);
            }
        }
        items
    }

    /// The operands joined by a binary function and nested to the right, if there are any.
    pub fn chain(function: &str, operands: impl DoubleEndedIterator<Item = Term>) -> Option<Term> {
        operands.rev().reduce(|rest, operand| Term::apply(function, [operand, rest]))
    }

    /// The base of a power and its exponents, innermost first. Any other term is a base with no exponents.
    pub fn power(&self) -> (&Term, Vec<&Term>) {
        let (mut base, mut exponents) = (self, Vec::new());
        while let (crate::prelude::EXP, [inner, exponent]) = (base.head.as_str(), &*base.args) {
            exponents.push(exponent);
            base = inner;
        }
        exponents.reverse();
        (base, exponents)
    }

    /// This term raised to each exponent in turn.
    pub fn raised<'t>(&self, exponents: impl IntoIterator<Item = &'t Term>) -> Term {
        let raise = |base, exponent: &Term| Term::apply(crate::prelude::EXP, [base, exponent.clone()]);
        exponents.into_iter().fold(self.clone(), raise)
    }
}

/// The CIL text form, such as `ped(pk(B),cat(A,Na))`.
impl fmt::Display for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.head)?;
        for (i, arg) in self.args.iter().enumerate() {
            f.write_str(if i == 0 { "(" } else { "," })?;
            arg.fmt(f)?;
        }
        if self.args.is_empty() { Ok(()) } else { f.write_str(")") }
    }
}

impl fmt::Debug for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
