//! Syntactic unification, in the rounds that PVS can follow.
//!
//! PVS splits an equation between two applications of one constructor into equations between their arguments, and then
//! reasons by congruence. That yields one round of bindings. If two of them give a variable different compound values,
//! these meet, and are split, only once the bindings have been substituted: in the next round.

use cil::Term;
pub use cil::algebra::Bindings;
use cil::algebra::bound;

use crate::model::messages::Messages;

/// The most names in a term of a proof.
const MAX_TERM: usize = 500;

#[derive(Debug, PartialEq, Eq)]
pub enum Round {
    /// No value mentions a bound variable. There are no bindings only if every equation has identical sides.
    Bind(Bindings),
    /// Two different constructors would be equal.
    Clash,
    /// A value would contain itself, which PVS sees only by induction.
    Cycle,
    /// A value would be too large for a proof.
    TooLarge,
}

pub fn is_too_large(term: &Term) -> bool {
    term.subterms().nth(MAX_TERM).is_some()
}

pub fn substitute(term: &Term, bindings: &Bindings) -> Term {
    // Most terms of a sequent stay as they are, and a clone shares the arguments.
    if term.subterms().all(|part| !part.args.is_empty() || bound(bindings, &part.head).is_none()) {
        return term.clone();
    }
    term.substitute(&|name| bound(bindings, name).cloned())
}

/// Do the terms have different constructors at some place?
pub fn clashes(messages: &Messages, left: &Term, right: &Term) -> bool {
    if left.head == right.head {
        left.args.iter().zip(&right.args).any(|(left, right)| clashes(messages, left, right))
    } else {
        !messages.is_variable(left) && !messages.is_variable(right)
    }
}

/// Where two variables meet, the one on the right is bound.
pub fn round<'t>(messages: &Messages, equations: impl IntoIterator<Item = (&'t Term, &'t Term)>) -> Round {
    let (mut pending, mut leaves): (Vec<_>, Vec<_>) = (equations.into_iter().collect(), Vec::new());
    while let Some((left, right)) = pending.pop() {
        if messages.is_variable(left) || messages.is_variable(right) {
            leaves.push((left, right));
        } else if left.head == right.head {
            pending.extend(left.args.iter().zip(&right.args));
        } else {
            return Round::Clash;
        }
    }
    let mut bindings = Bindings::new();
    for (left, right) in leaves.into_iter().rev() {
        let (mut variable, mut value) = (substitute(right, &bindings), substitute(left, &bindings));
        if !messages.is_variable(&variable) {
            (variable, value) = (value, variable);
        }
        if variable == value || !messages.is_variable(&variable) {
            continue;
        } else if value.subterms().any(|term| *term == variable) {
            return Round::Cycle;
        }
        extend(&mut bindings, vec![(variable.head, value)]);
        if bindings.iter().any(|(_, value)| is_too_large(value)) {
            return Round::TooLarge;
        }
    }
    Round::Bind(bindings)
}

/// Adds later bindings to earlier ones.
pub fn extend(bindings: &mut Bindings, later: Bindings) {
    bindings.iter_mut().for_each(|(_, value)| *value = substitute(value, &later));
    bindings.extend(later);
}

/// Extends the bindings so that the two terms become identical, if values that fit in a proof can do that.
pub fn unify(messages: &Messages, left: &Term, right: &Term, bindings: &mut Bindings) -> bool {
    loop {
        match round(messages, [(&substitute(left, bindings), &substitute(right, bindings))]) {
            Round::Bind(more) if more.is_empty() => return true,
            Round::Bind(more) => extend(bindings, more),
            Round::Clash | Round::Cycle | Round::TooLarge => return false,
        }
    }
}

/// The values that turn the pattern into the term, whose own variables stay as they are.
pub fn matching(messages: &Messages, pattern: &Term, term: &Term) -> Option<Bindings> {
    if clashes(messages, pattern, term) {
        return None;
    }
    let (mut pending, mut bindings) = (vec![(pattern, term)], Bindings::new());
    while let Some((pattern, term)) = pending.pop() {
        if !messages.is_variable(pattern) {
            (pattern.head == term.head).then(|| pending.extend(pattern.args.iter().zip(&term.args)))?;
        } else if let Some(earlier) = bound(&bindings, &pattern.head) {
            (earlier == term).then_some(())?;
        } else {
            bindings.push((pattern.head.clone(), term.clone()));
        }
    }
    Some(bindings)
}

#[cfg(test)]
mod tests {
    use cil::Signature;

    use super::*;
    use crate::model::messages::{PAIR, agent, secrets};

    fn pair(left: &Term, right: &Term) -> Term {
        Term::apply(PAIR, [left.clone(), right.clone()])
    }

    #[test]
    fn two_values_of_one_variable_meet_in_the_second_round() {
        let messages = Messages::new(Signature::new(&[]));
        let [a, x] = ["a1", "x1"].map(Term::name);
        let (left, right) = (pair(&x, &x), pair(&agent(&a), &secrets(&a)));
        assert_eq!(round(&messages, [(&left, &right)]), Round::Bind(vec![(x.head.clone(), agent(&a))]));
        assert!(!unify(&messages, &left, &right, &mut Bindings::new()));
    }

    #[test]
    fn a_value_cannot_contain_itself() {
        let x = Term::name("x1");
        assert_eq!(round(&Messages::new(Signature::new(&[])), [(&x, &pair(&x, &x))]), Round::Cycle);
    }

    #[test]
    fn matching_binds_only_the_pattern() {
        let messages = Messages::new(Signature::new(&[]));
        let [x, y] = ["x1", "x2"].map(Term::name);
        assert_eq!(matching(&messages, &pair(&x, &x), &pair(&x, &y)), None);
        assert_eq!(matching(&messages, &pair(&x, &x), &pair(&y, &y)), Some(vec![(x.head, y)]));
    }
}
