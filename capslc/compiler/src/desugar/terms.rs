//! Builds terms in which every `cat` has two arguments and nests to the right.

use cil::prelude::CAT;
use cil::{Name, Term};

pub fn apply(function: &Name, args: Vec<Term>) -> Term {
    if function == CAT && args.first().is_some_and(|first| first.head == CAT) {
        let items = args[0].items().into_iter().cloned().chain(args[1..].iter().cloned());
        return Term::chain(CAT, items).unwrap_or_else(Term::unknown);
    }
    Term { head: function.clone(), args: args.into() }
}

/// `{items}` for `cat`, or `[items]` for `con`. A single item is itself, and none is `None`.
pub fn list(function: &str, items: Vec<Term>) -> Option<Term> {
    if function == CAT && items.iter().any(|item| item.head == CAT) {
        Term::chain(CAT, items.iter().flat_map(Term::items).cloned())
    } else {
        Term::chain(function, items.into_iter())
    }
}

/// Replaces each name for which `value` gives a term.
pub fn substitute(term: &Term, value: &impl Fn(&Name) -> Option<Term>) -> Term {
    match term.as_name() {
        Some(name) => value(name).unwrap_or_else(|| term.clone()),
        None => apply(&term.head, term.args.iter().map(|arg| substitute(arg, value)).collect()),
    }
}
