//! What keeps a search that finds no attack from being a proof.

use std::cell::LazyCell;

use cil::algebra::bound;
use cil::convergence::Matching;
use cil::notation::Notation;
use cil::prelude::{BOOLEAN, DIV, EXP, MNS, PLS, TMS};
use cil::roles::{Origin, Parameter, Role, Roles, Step};
use cil::theory::Theory;
use cil::{Agent, Axiom, Name, Spec, Statement, Term};

use super::Model;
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
    let agents = spec.environments.iter().flat_map(|environment| &environment.agents);
    let exposed = spec.environments.iter().flat_map(|environment| &environment.exposed);
    let given = agents.flat_map(|agent| &agent.bindings).map(|(_, value)| value).chain(exposed);
    let terms = roles.roles.iter().flat_map(|role| &role.steps).flat_map(Step::terms).chain(given);
    let meanings = Meanings::new(spec, roles);
    let power =
        terms.flat_map(Term::subterms).find(|term| has_arithmetic(term, has_inverses, &|it| meanings.of(it)))?;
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

impl Model<'_> {
    /// A public long-term value that a run may test against a constant. The model gives it a value of its own for each
    /// set of holders, which a mode or a flag has not.
    pub(super) fn tested_setting(&self) -> Option<String> {
        let is_left_open = |role: &Role, variable: &Name| {
            let lacks =
                |agent: &Agent| agent.bindings[0].0 == role.principal && bound(&agent.bindings, variable).is_none();
            self.scenario().is_none_or(|environment| environment.agents.iter().any(lacks))
        };
        let meanings = LazyCell::new(|| Meanings::new(self.spec, self.roles));
        let mut parameters = self.roles.roles.iter().flat_map(|role| role.parameters.iter().map(move |it| (role, it)));
        let (_, Parameter { variable, .. }) = parameters.find(|(role, Parameter { variable, origin })| {
            let &Origin::LongTerm { family, .. } = origin else { return false };
            let family = &self.roles.families[family];
            !family.secret
                && is_left_open(role, variable)
                && self.tests_against_a_constant(&meanings, variable, &family.ty)
        })?;
        let name = Notation::new(&self.spec.symbols).name(variable).to_owned();
        Some(format!("that the long-term value {name} may be a constant"))
    }

    /// Is the variable set equal to a constant of its type, or given to a user's function that can match it with one?
    fn tests_against_a_constant(&self, meanings: &Meanings, variable: &Name, ty: &str) -> bool {
        let (theory, signature, variable) = (self.theory, &self.theory.signature, Term::name(variable.clone()));
        let is_constant = |term: &Term| {
            term.args.is_empty() && !signature.is_variable(&term.head) && signature.is_subtype(theory.type_of(term), ty)
        };
        let is_it = |term: &Term| meanings.of(term).contains(&&variable);
        let matches = |term: &Term| {
            let mut own = meanings.equations(term).filter(|(axiom, ..)| axiom.source.is_some());
            own.any(|(_, left, _)| left.subterms().chain(term.subterms()).any(is_constant))
                && term.subterms().flat_map(|part| meanings.of(part)).flat_map(Term::subterms).any(is_it)
        };
        let steps = self.roles.roles.iter().flat_map(|role| &role.steps);
        let terms = steps.flat_map(Step::terms).chain(self.roles.statements(self.spec).flat_map(Statement::terms));
        ty == BOOLEAN
            || meanings.of(&variable).into_iter().any(is_constant)
            || terms.flat_map(Term::subterms).any(|term| is_constant(term) && is_it(term) || matches(term))
    }
}
