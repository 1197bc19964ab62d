//! Openers that accept more than the part as it is written. A role that uses one takes any value in that place, and
//! tests only what the opener can tell.

use cil::algebra::{Bindings, bound};
use cil::prelude::{ATOM, BITWISE, CAT, EXP, FIELD, KAS};
use cil::{Name, Statement, Term};

use super::generated::Generated;
use super::knowledge::Solver;
use super::theory::{Opener, Theory};
use crate::desugar::terms::substitute;

/// Stands for the part in a [`Leeway::Call`].
const PART: &str = "#1";

pub enum Leeway {
    /// The same keys fit other values of the variables, as `k(U, V)` does if it commutes.
    Keys,
    /// Another equation may rewrite this call too, so the role knows only that it gives this result.
    Call(Term, Term),
}

impl Theory<'_> {
    /// The leeway of a user's equation, as the opener of the argument at `position`.
    pub fn leeway_of_call(&self, left: &Term, right: &Term, position: usize) -> Option<Leeway> {
        let mut call = left.args.to_vec();
        call[position] = Term::name(PART);
        let call = Term::apply(left.head.clone(), call);
        let mut others = self.equations(&left.head).filter(|other| (other.left, other.right) != (left, right));
        let has_rival = others.any(|other| self.may_meet(other.right, right) && self.may_meet_below(other.left, &call));
        has_rival.then(|| Leeway::Call(call, right.clone()))
    }

    /// The leeway of an opener whose keys mention a variable of the whole, and yet do not fix it.
    pub fn leeway_of_keys(&self, Opener { whole, part, keys, .. }: &Opener) -> Option<Leeway> {
        let normal: Vec<Term> = keys.iter().filter_map(|key| self.algebra.normalize(key).ok()).collect();
        let is_loose = |variable: &Term| {
            let is_in = |term: &Term| term.subterms().any(|inner| inner == variable);
            keys.iter().any(is_in) && !part.iter().any(is_in) && !normal.iter().any(|key| self.fixes(key, variable))
        };
        whole.subterms().filter(|term| self.is_pattern_variable(&term.head)).any(is_loose).then_some(Leeway::Keys)
    }

    /// Does the value of the term leave the variable only one value?
    fn fixes(&self, term: &Term, variable: &Term) -> bool {
        let is_plain = match (term.head.as_str(), &*term.args) {
            (CAT, [item, _]) => self.algebra.fits(item, ATOM),
            (EXP, [base, _]) => base.args.is_empty() && self.is_rigid(base) && self.equations(EXP).next().is_none(),
            _ => self.is_rigid(term),
        };
        term == variable || is_plain && term.args.iter().any(|arg| self.fixes(arg, variable))
    }

    /// Has every instance of the term its head, and its arguments in their places?
    fn is_rigid(&self, term: &Term) -> bool {
        let head = term.head.as_str();
        !self.is_pattern_variable(head)
            && ![EXP, KAS].iter().chain(&BITWISE).any(|&operator| head == operator)
            && self.algebra.structure(head) == (false, false)
            && self.equations(head).next().is_none()
    }

    /// False only if no instances of the two are equal.
    fn may_meet(&self, one: &Term, other: &Term) -> bool {
        !(self.is_rigid(one) && self.is_rigid(other)) || one.head == other.head && self.may_meet_below(one, other)
    }

    fn may_meet_below(&self, one: &Term, other: &Term) -> bool {
        self.algebra.structure(&one.head) != (false, false)
            || one.args.iter().zip(&other.args).all(|(one, other)| self.may_meet(one, other))
    }
}

/// The type of the values that all the openers can be tried on.
pub fn type_for<'a>(theory: &'a Theory, openers: impl Iterator<Item = &'a Opener>) -> &'a str {
    let signature = theory.signature();
    let of_argument = |opener: &Opener| {
        let Some(Leeway::Call(call, _)) = &opener.leeway else { return None };
        signature.get(&call.head)?.args.get(call.args.iter().position(|arg| arg.head == PART)?)
    };
    openers.filter_map(of_argument).fold(FIELD, |ty, other| if signature.is_subtype(other, ty) { other } else { ty })
}

/// What an opener tells of a received value, where `bindings` would make its whole the part as it is written.
pub fn tests(
    solver: &Solver,
    opener: &Opener,
    bindings: &Bindings,
    value: &Term,
    names: &mut Generated,
) -> Vec<Statement> {
    let written = |pattern: &Term| solver.instance(pattern, bindings);
    if let Some(Leeway::Call(call, result)) = &opener.leeway {
        let with_value = [&bindings[..], &[(PART.into(), value.clone())]].concat();
        return vec![Statement::Equal(written(result), solver.instance(call, &with_value))];
    }
    let unread = |(variable, _): &(Name, Term)| {
        let ty = solver.theory.signature().get(variable).map_or(FIELD, |symbol| &symbol.ty);
        (variable.clone(), Term::name(names.variable("Unread", ty, solver.theory)))
    };
    let any: Bindings = bindings.iter().map(unread).collect();
    let received = |pattern: &Term| written(&substitute(pattern, &|name| bound(&any, name).cloned()));
    let shown = opener.part.iter().chain(&opener.keys).map(|term| Statement::Equal(written(term), received(term)));
    [Statement::Equal(received(&opener.whole), value.clone())].into_iter().chain(shown).collect()
}
