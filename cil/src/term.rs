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

    /// Numerals have no symbol. They are written without leading zeros.
    pub fn is_numeral(&self) -> bool {
        self.as_name().is_some_and(|name| !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_digit()))
    }

    /// This term and every term inside it, parents first and left to right.
    pub fn subterms(&self) -> impl Iterator<Item = &Term> {
        let mut pending = vec![self];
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
        let (mut items, mut pending) = (Vec::new(), vec![self]);
        while let Some(term) = pending.pop() {
            if term.head == crate::prelude::CAT {
                pending.extend(term.args.iter().rev());
            } else {
                items.push(term);
            }
        }
        items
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
