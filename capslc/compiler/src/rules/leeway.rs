//! Openings that no pattern describes, mostly as they accept more than the part as it is written. The role takes any
//! value in that place, and tests what its openers can tell.

use cil::algebra::{Bindings, bound};
use cil::prelude::{ATOM, BITWISE, CAT, EXP, FIELD, KAS};
use cil::{Name, Signature, Statement, Term};

use super::generated::Generated;
use super::knowledge::Solver;
use super::opening::Opening;
use super::theory::{Opener, Theory};
use crate::desugar::terms::substitute;

/// Stands for the part in a [`Leeway::Call`].
const PART: &str = "#1";

pub enum Leeway {
    /// The role cannot tell the value of a variable, yet not just any will do. A key `k(U, V)` that commutes leaves two.
    Variable,
    /// Another equation may rewrite this call too, so the role knows only that it gives this result.
    Call(Term, Term),
}

impl Opener {
    fn loose_call(&self) -> Option<&Term> {
        if let Some(Leeway::Call(call, _)) = &self.leeway { Some(call) } else { None }
    }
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

    /// The leeway of a variable that the part and keys do not fix, if it is in a key, repeated, or an item of a `cat`.
    pub fn leeway_of_variables(&self, Opener { whole, part, keys, .. }: &Opener) -> Option<Leeway> {
        let normal: Vec<Term> = keys.iter().chain(part).filter_map(|term| self.algebra.normalize(term).ok()).collect();
        let is_loose = |variable: &Term| {
            let uses = keys.iter().chain([whole]).flat_map(Term::subterms).filter(|&inner| inner == variable).count();
            let is_item = whole.subterms().any(|inner| inner.head == CAT && inner.args.contains(variable));
            (uses > 1 || is_item) && !normal.iter().any(|term| self.fixes(term, variable))
        };
        whole.subterms().filter(|term| self.is_pattern_variable(&term.head)).any(is_loose).then_some(Leeway::Variable)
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

/// Can a pattern say what the openings of a part tell? They must have no leeway and open one form of it. What they use
/// and give must be accounted for already, which it need not be where an equation abbreviates a larger term.
pub fn suit_a_pattern(solver: &Solver, openings: &[Opening]) -> bool {
    openings.iter().all(|Opening { opener, bindings, .. }| {
        let is_accounted_for = |term: &Term| solver.compute(&solver.instance(term, bindings)).is_ok();
        opener.leeway.is_none()
            && opener.whole.head == openings[0].opener.whole.head
            && opener.keys.iter().chain(&opener.part).all(is_accounted_for)
    })
}

/// A variable for a part that has these openings, and all that they tell of it.
pub fn as_tests(solver: &Solver, openings: &[Opening], names: &mut Generated) -> (Term, Vec<Statement>) {
    let signature = solver.theory.signature();
    let calls = || openings.iter().filter_map(|opening| Some((opening, opening.opener.loose_call()?)));
    let types = calls().map(|(_, call)| type_in(signature, call, PART));
    let ty = types.fold(FIELD, |ty, other| if signature.is_subtype(other, ty) { other } else { ty });
    let value = Term::name(names.variable("Unread", ty, solver.theory));
    // An `INVERT` says what can be had. It is no further check on what a function of the role has given.
    let part = |it: &Opening| it.opener.part.as_ref().map(|part| solver.instance(part, &it.bindings));
    let is_spare = |it: &Opening| it.opener.destructor.is_none() && calls().any(|(other, _)| part(other) == part(it));
    let tests = openings.iter().filter(|it| !is_spare(it)).flat_map(|it| tests(solver, it, &value, names)).collect();
    (value, tests)
}

/// The type of an axiom's variable, or for an untyped one that of the argument which it is in the term.
fn type_in<'s>(signature: &Signature<'s>, term: &Term, variable: &str) -> &'s str {
    let of_argument =
        |call: &Term| signature.get(&call.head)?.args.get(call.args.iter().position(|arg| arg.head == variable)?);
    let declared = signature.get(variable).map(|symbol| &symbol.ty);
    declared.or_else(|| term.subterms().find_map(of_argument)).map_or(FIELD, |ty| ty)
}

/// What an opening tells of a value that came in the place of its whole.
fn tests(
    solver: &Solver,
    Opening { opener, bindings, .. }: &Opening,
    value: &Term,
    names: &mut Generated,
) -> Vec<Statement> {
    let written = |pattern: &Term| solver.instance(pattern, bindings);
    if let Some(Leeway::Call(call, result)) = &opener.leeway {
        let with_value = [&bindings[..], &[(PART.into(), value.clone())]].concat();
        return vec![Statement::Equal(written(result), solver.instance(call, &with_value))];
    }
    let unread = |(variable, _): &(Name, Term)| {
        let ty = type_in(solver.theory.signature(), &opener.whole, variable);
        (variable.clone(), Term::name(names.variable("Unread", ty, solver.theory)))
    };
    let any: Bindings = bindings.iter().map(unread).collect();
    let received = |pattern: &Term| written(&substitute(pattern, &|name| bound(&any, name).cloned()));
    let shown = opener.part.iter().chain(&opener.keys).map(|term| Statement::Equal(written(term), received(term)));
    [Statement::Equal(received(&opener.whole), value.clone())].into_iter().chain(shown).collect()
}
