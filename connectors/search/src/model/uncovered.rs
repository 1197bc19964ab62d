//! What keeps a search that finds no attack from being a proof.

use cil::convergence::Matching;
use cil::notation::Notation;
use cil::prelude::{DIV, EXP, MNS, PLS, TMS};
use cil::roles::Roles;
use cil::theory::Theory;
use cil::{Axiom, Spec, Term};

use super::meanings::Meanings;
use crate::Options;

/// A law that the search does not cover, in the user's words.
pub fn uncovered_law(spec: &Spec, roles: &Roles, theory: &Theory, options: &Options) -> Option<String> {
    let axioms = all_axioms(spec);
    undecided_axiom(spec, &axioms, theory, options).or_else(|| arithmetic_of_powers(spec, roles, &axioms, theory))
}

pub(super) fn all_axioms(spec: &Spec) -> Vec<&Axiom> {
    spec.axioms.iter().chain(spec.environments.iter().flat_map(|environment| &environment.axioms)).collect()
}

fn undecided_axiom(spec: &Spec, axioms: &[&Axiom], theory: &Theory, options: &Options) -> Option<String> {
    if options.compiled && axioms.iter().all(|axiom| axiom.source.is_none()) {
        return None;
    }
    let text =
        |axiom: &Axiom| axiom.source.as_ref().map_or_else(|| axiom.law.to_string(), |source| source.text.clone());
    let matching = match options.untyped {
        true => Matching::Untyped,
        false if theory.has_bits() => Matching::WithBits,
        false => Matching::Typed,
    };
    match cil::convergence::check_with(spec, matching) {
        Ok(uncovered) => uncovered.first().map(|axiom| format!("the axiom {}", text(axiom))),
        Err(problem) => Some(format!("the axiom {} ({problem})", problem.axioms.first().map(text).unwrap_or_default())),
    }
}

/// A power whose writer counts on more laws of `^` than there are, such as `G^(X*Y)` or `(M*N)^E`. If the user has
/// given laws about such powers, those are taken to be all.
fn arithmetic_of_powers(spec: &Spec, roles: &Roles, axioms: &[&Axiom], theory: &Theory) -> Option<String> {
    if !theory.has(EXP) || ![PLS, MNS, TMS, DIV].into_iter().any(|operator| theory.has(operator)) {
        return None;
    }
    let sides = axioms.iter().filter(|axiom| axiom.source.is_some()).flat_map(|axiom| axiom.law.terms());
    let powers: Vec<&Term> = sides.flat_map(Term::subterms).filter(|term| term.head == EXP).collect();
    let has_inverses = powers.iter().any(|power| power.args[1].is_reciprocal());
    if powers.iter().any(|power| has_arithmetic(power, true, &|term| vec![term])) {
        return None;
    }
    let meanings = Meanings::new(spec, roles, theory);
    let is_doubtful = |term: &&Term| {
        meanings.is_partial && term.head == EXP || has_arithmetic(term, has_inverses, &|it| meanings.of(it))
    };
    let power = meanings.calls().iter().find(is_doubtful)?;
    Some(format!("the arithmetic of {}", Notation::new(&spec.symbols).term(power)))
}

/// Is it a power of a product or quotient, or one whose exponent is worked out by `+ - * /` and is no covered `1/E`?
fn has_arithmetic<'t>(term: &'t Term, has_inverses: bool, values: &dyn Fn(&'t Term) -> Vec<&'t Term>) -> bool {
    let (EXP, [base, exponent]) = (term.head.as_str(), &*term.args) else { return false };
    let inverted =
        |value: &'t Term| if has_inverses && value.is_reciprocal() { values(&value.args[1]) } else { vec![value] };
    let mut exponents = values(exponent).into_iter().flat_map(inverted);
    values(base).iter().any(|base| [TMS, DIV].contains(&base.head.as_str()))
        || exponents.any(|exponent| [PLS, MNS, TMS, DIV].contains(&exponent.head.as_str()))
}
