//! What keeps a search that finds no attack from being a proof.

use cil::algebra::bound;
use cil::convergence::Matching;
use cil::notation::Notation;
use cil::prelude::{BOOLEAN, DIV, EXP, MNS, PLS, TMS};
use cil::roles::{Origin, Parameter, Role, Roles, Step};
use cil::theory::Theory;
use cil::{Agent, Axiom, Name, Spec, Statement, Term};
use rustc_hash::FxHashMap;

use super::Model;
use crate::Options;

/// A law that the search does not cover, in the user's words.
pub fn uncovered_law(spec: &Spec, roles: &Roles, theory: &Theory, options: &Options) -> Option<String> {
    let environments = spec.environments.iter().flat_map(|environment| &environment.axioms);
    let axioms: Vec<&Axiom> = spec.axioms.iter().chain(environments).collect();
    undecided_axiom(spec, &axioms, theory, options).or_else(|| arithmetic_of_powers(spec, roles, &axioms, theory))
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
    if !theory.has(EXP) {
        return None;
    }
    let sides = axioms.iter().filter(|axiom| axiom.source.is_some()).flat_map(|axiom| axiom.law.terms());
    let powers: Vec<&Term> = sides.flat_map(Term::subterms).filter(|term| term.head == EXP).collect();
    let has_inverses = powers.iter().any(|power| power.args[1].is_reciprocal());
    if powers.iter().any(|power| has_arithmetic(power, &Values::default(), true)) {
        return None;
    }
    let find = |terms: &mut dyn Iterator<Item = &Term>, values: &Values| {
        let power = terms.flat_map(Term::subterms).find(|term| has_arithmetic(term, values, has_inverses))?;
        Some(format!("the arithmetic of {}", Notation::new(&spec.symbols).term(power)))
    };
    let agents = spec.environments.iter().flat_map(|environment| &environment.agents);
    let exposed = spec.environments.iter().flat_map(|environment| &environment.exposed);
    let mut given = agents.flat_map(|agent| &agent.bindings).map(|(_, value)| value).chain(exposed);
    let in_role = |role: &Role| find(&mut role.steps.iter().flat_map(Step::terms), &values_in(role));
    roles.roles.iter().find_map(in_role).or_else(|| find(&mut given, &Values::default()))
}

type Values<'t> = FxHashMap<&'t Name, &'t Term>;

/// What the variables of a role are assigned, or matched with item by item, with other names for it looked up.
fn values_in(role: &Role) -> Values<'_> {
    let mut values = Values::default();
    for step in &role.steps {
        let mut pairs: Vec<(&Name, &Term)> = step.assigned.iter().map(|(name, value)| (name, value)).collect();
        for test in &step.tests {
            if let Statement::Equal(pattern, value) = test {
                let value = values.get(&value.head).copied().unwrap_or(value);
                let items = pattern.operands(&value.head).into_iter().zip(value.operands(&value.head));
                let matched = [(pattern, value)].into_iter().chain(items.filter(|_| pattern.head == value.head));
                pairs.extend(matched.filter(|(it, _)| step.learned.contains(&it.head)).map(|(it, to)| (&it.head, to)));
            }
        }
        for (name, value) in pairs {
            values.insert(name, values.get(&value.head).copied().unwrap_or(value));
        }
    }
    values
}

/// Is it a power of a product or quotient, or one whose exponent is worked out by `+ - * /` and is no covered `1/E`?
fn has_arithmetic(term: &Term, values: &Values, has_inverses: bool) -> bool {
    let (EXP, [base, exponent]) = (term.head.as_str(), &*term.args) else { return false };
    let [base, mut exponent] = [base, exponent].map(|term| values.get(&term.head).copied().unwrap_or(term));
    if has_inverses && exponent.is_reciprocal() {
        exponent = values.get(&exponent.args[1].head).copied().unwrap_or(&exponent.args[1]);
    }
    [TMS, DIV].contains(&base.head.as_str()) || [PLS, MNS, TMS, DIV].contains(&exponent.head.as_str())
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
        let mut parameters = self.roles.roles.iter().flat_map(|role| role.parameters.iter().map(move |it| (role, it)));
        let (_, Parameter { variable, .. }) = parameters.find(|(role, Parameter { variable, origin })| {
            let &Origin::LongTerm { family, .. } = origin else { return false };
            let family = &self.roles.families[family];
            !family.secret && is_left_open(role, variable) && self.tests_against_a_constant(&family.ty)
        })?;
        let name = Notation::new(&self.spec.symbols).name(variable).to_owned();
        Some(format!("that the long-term value {name} may be a constant"))
    }

    fn tests_against_a_constant(&self, ty: &str) -> bool {
        let (theory, signature) = (self.theory, &self.theory.signature);
        let may_hold =
            |term: &Term| signature.is_variable(&term.head) && signature.is_subtype(ty, theory.type_of(term));
        let is_constant = |term: &Term| {
            term.args.is_empty() && !signature.is_variable(&term.head) && signature.is_subtype(theory.type_of(term), ty)
        };
        let mut pending: Vec<&Statement> = self.roles.statements(self.spec).collect();
        while let Some(statement) = pending.pop() {
            match statement {
                Statement::Equal(a, b) if may_hold(a) && is_constant(b) || may_hold(b) && is_constant(a) => {
                    return true;
                }
                _ => pending.extend(statement.parts()),
            }
        }
        ty == BOOLEAN
    }
}
