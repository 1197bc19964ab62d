//! The attacker's use of axioms.
//!
//! A deduction gives a result from premises. The attacker gains by it only if it could not build the premises from
//! their variables, so some compound part of them, the *anchor*, is a message that it holds. Each anchor gives one
//! equation for `analysed`, which matches the anchor and derives the premises. A deduction that only applies a function
//! to values of the attacker's choice, as a definition does, has no anchor and extends `builds` instead. One that adds a
//! secret of its own is of use on premises that the attacker builds too, and does both.

use cil::algebra::Algebra;
use cil::export::ExportError;
use cil::prelude::CAT;
use cil::theory::Deduction;
use cil::{Axiom, Name, Term};

use crate::model::{Model, unsupported};
use crate::module::{Conditions, Module};

pub fn write(model: &Model, module: &mut Module, axioms: &[Axiom], earlier: &[Axiom]) -> Result<(), ExportError> {
    let known = model.theory.deductions(earlier).len();
    let mut all = model.theory.deductions(earlier.iter().chain(axioms));
    // The attacker holds normal forms, and Maude does not rewrite a pattern.
    let algebra = Algebra::with_signature(model.theory.signature.clone(), earlier.iter().chain(axioms));
    for premise in all.iter_mut().flat_map(|deduction| &mut deduction.premises) {
        *premise = algebra.normalize(premise).unwrap_or_else(|_| premise.clone());
    }
    refuse_growth(model, &all)?;
    let is_public = |term: &Term| term.is_numeral() || term.args.is_empty() && is_public_constant(model, &term.head);
    let useful: Vec<_> = all[known..].iter().filter(|deduction| !is_public(&deduction.result)).collect();
    if !useful.is_empty() {
        module.comment("What the axioms let the attacker learn.");
    }
    for deduction in useful {
        model.declare_variables(module, deduction.premises.iter().chain([&deduction.result]));
        let anchors = anchors(model, deduction);
        if anchors.is_empty() || adds_a_secret(model, deduction) {
            analyse(model, module, deduction, None);
            if !messages(model, [&deduction.result]).is_empty() && !deduction.result.args.is_empty() {
                build(model, module, deduction);
            }
        }
        for anchor in anchors {
            analyse(model, module, deduction, Some(anchor));
        }
    }
    Ok(())
}

fn is_public_constant(model: &Model, name: &str) -> bool {
    let signature = &model.theory.signature;
    !signature.is_variable(name) && !signature.has(name, cil::Property::Crypto)
}

/// Has the result a CRYPTO constant or a function with owners that no premise has? It must also differ from them in its
/// head, or `builds` could go round for ever.
fn adds_a_secret(model: &Model, Deduction { premises, result, .. }: &Deduction) -> bool {
    let signature = &model.theory.signature;
    let is_new = |term: &Term| premises.iter().flat_map(Term::subterms).all(|part| part.head != term.head);
    let is_secret = |term: &Term| match signature.get(&term.head).filter(|symbol| !symbol.is_variable()) {
        Some(constant) if term.args.is_empty() => constant.has(cil::Property::Crypto),
        function => function.is_some_and(|function| signature.owners(function).is_some()),
    };
    is_new(result) && result.subterms().any(|term| is_secret(term) && is_new(term))
}

/// The variables that stand for messages, and not for principals, of whom there are few.
fn messages<'t>(model: &Model, terms: impl IntoIterator<Item = &'t Term>) -> Vec<&'t Name> {
    let mut variables = model.theory.variables(terms);
    variables.retain(|variable| !model.theory.signature.is_principal(variable));
    variables
}

fn anchors<'d>(model: &Model, deduction: &'d Deduction) -> Vec<&'d Term> {
    let wanted = messages(model, [&deduction.result]);
    let holds_wanted = |term: &Term| messages(model, [term]).iter().any(|variable| wanted.contains(variable));
    let mut anchors: Vec<&Term> = Vec::new();
    for term in deduction.premises.iter().flat_map(Term::subterms) {
        let is_result = deduction.result.subterms().any(|part| part == term);
        if !term.args.is_empty() && term.head != CAT && holds_wanted(term) && !is_result && !anchors.contains(&term) {
            anchors.push(term);
        }
    }
    anchors
}

fn analyse(model: &Model, module: &mut Module, deduction: &Deduction, anchor: Option<&Term>) {
    let result = model.syntax.term(&deduction.result);
    let mut conditions = Conditions::default();
    if let Some(anchor) = anchor {
        conditions.pick(&model.syntax.pattern(anchor), "Known");
    }
    let bound = model.theory.variables(anchor);
    let premises = choose_rest(model, module, deduction, &bound, &mut conditions);
    conditions.require(format!("not {result} in Known"));
    derive(model, deduction, premises.into_iter().filter(|&premise| Some(premise) != anchor), &mut conditions);
    module.equation("analysed(Known)", &format!("learn({result}, Known)"), &conditions);
}

fn build(model: &Model, module: &mut Module, deduction: &Deduction) {
    let mut conditions = Conditions::default();
    let premises = choose_rest(model, module, deduction, &model.theory.variables([&deduction.result]), &mut conditions);
    derive(model, deduction, premises, &mut conditions);
    module.equation(&format!("builds(Known, {})", model.syntax.pattern(&deduction.result)), "true", &conditions);
}

/// Gives values to the variables that are not `bound`, and returns the premises that are left to derive. A variable that
/// is a premise and nothing else can be any value of the attacker's, and is dropped, unless it is a principal.
fn choose_rest<'d>(
    model: &Model,
    module: &mut Module,
    deduction: &'d Deduction,
    bound: &[&Name],
    conditions: &mut Conditions,
) -> Vec<&'d Term> {
    let Deduction { premises, owner, result } = deduction;
    let is_scarce = |premise: &&Term| !premise.args.is_empty() || model.theory.signature.is_principal(&premise.head);
    let needed = model.theory.variables(premises.iter().filter(is_scarce).chain(owner).chain([result]));
    for &variable in needed.iter().filter(|variable| !bound.contains(variable)) {
        let values = if model.theory.signature.is_principal(variable) {
            "principals".into()
        } else {
            let ty = model.type_of(variable);
            let junk = model.syntax.tokens.coined(&format!("junk {}", deduction.result), &format!("any-{variable}"));
            module.attacker_value(&junk, &model.syntax.name(ty));
            let grows = !result.args.is_empty() && result.subterms().any(|term| term.head == *variable);
            if grows { junk } else { format!("parts(Known) & {junk}") }
        };
        conditions.pick(&model.syntax.name(variable), &values);
    }
    let is_idle =
        |premise: &Term| model.theory.signature.is_variable(&premise.head) && !needed.contains(&&premise.head);
    premises.iter().filter(|premise| !is_idle(premise)).collect()
}

fn derive<'d>(
    model: &Model,
    deduction: &Deduction,
    premises: impl IntoIterator<Item = &'d Term>,
    conditions: &mut Conditions,
) {
    if let Some(owner) = &deduction.owner {
        conditions.require(format!("secrets({}) in Known", model.syntax.term(owner)));
    }
    for premise in premises {
        conditions.require(format!("Known |- {}", model.syntax.term(premise)));
    }
}

/// Refuses a deduction that puts a message deeper than it found it, in a result that a deduction can start from again.
fn refuse_growth(model: &Model, deductions: &[Deduction]) -> Result<(), ExportError> {
    fn depth(term: &Term, variable: &Name) -> Option<usize> {
        let below = term.args.iter().filter_map(|arg| depth(arg, variable)).max().map(|depth| depth + 1);
        below.or((term.head == *variable).then_some(0))
    }
    let composing = deductions.iter().filter(|deduction| !deduction.result.args.is_empty());
    let starts: Vec<&Name> =
        composing.clone().flat_map(|deduction| anchors(model, deduction)).map(|anchor| &anchor.head).collect();
    for deduction in composing {
        let result = &deduction.result;
        let deepens = |anchor| messages(model, [anchor]).iter().any(|v| depth(result, v) > depth(anchor, v));
        if anchors(model, deduction).into_iter().any(deepens) && result.subterms().any(|t| starts.contains(&&t.head)) {
            return Err(unsupported(format!(
                "the axiom that yields `{result}`, which the attacker could apply for ever"
            )));
        }
    }
    Ok(())
}
