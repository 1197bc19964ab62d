//! The axioms as equations.

use std::collections::BTreeSet;

use cil::algebra::permutes;
use cil::export::ExportError;
use cil::prelude::{EXP, KAP, KAS, KEYPAIR, OBJECT, PK, SK, TRUE};
use cil::{Axiom, Law, Term};

use crate::analysis;
use crate::model::{Model, unsupported};
use crate::module::{Conditions, Module};
use crate::syntax::call;

/// Fits the principals' own keys into the library's module of key pairs.
pub fn key_pairs(model: &Model, module: &mut Module) {
    let name = |function| model.syntax.name(function);
    if model.theory.has(PK) {
        module.comment("A principal's keys are each other's opposites.");
        for (key, opposite) in [(name(PK), name(SK)), (name(SK), name(PK))] {
            module.define(&format!("paired({key}(X'1))"), &format!("{opposite}(X'1)"));
            module.define(&format!("has-half({key}(X'1))"), "false");
        }
    }
    if model.theory.has(KEYPAIR) {
        let mut conditions = Conditions::default();
        conditions.require("X'1 in opposites(X'2)".into());
        module.equation(&format!("{}(X'1, X'2)", name(KEYPAIR)), &name(TRUE), &conditions);
    }
}

/// Writes axioms as equations, and as ways for the attacker to learn more. The `earlier` ones are written already.
pub fn write(model: &Model, module: &mut Module, axioms: &[Axiom], earlier: &[Axiom]) -> Result<(), ExportError> {
    let Model { syntax, theory, .. } = model;
    let refuse = |axiom: &Axiom, why: &str| Err(unsupported(format!("the axiom `{}`, which {why}", axiom.text())));
    let is_rearranged =
        |term: &Term| term.head == EXP || term.head == KAS && term.args.first().is_some_and(|half| half.head != KAP);
    let mut equations: Vec<(String, String)> = Vec::new();
    for (index, axiom) in axioms.iter().enumerate() {
        match &axiom.law {
            Law::Other(_) => return refuse(axiom, "is not a plain equation"),
            Law::Equation { left, right } if permutes(&theory.signature, left, right) => {
                return refuse(axiom, "only permutes its variables; declare a commutative function COMM instead");
            }
            Law::Equation { left: matched, .. } | Law::Invertible { term: matched, .. }
                if matched.subterms().any(is_rearranged) =>
            {
                return refuse(axiom, "looks inside a power or a key agreement");
            }
            Law::Equation { left, right } if theory.covers(left) => {
                equations.push((syntax.pattern(left), syntax.term(right)));
            }
            Law::Keypair(one, other) => {
                let clashes = |key: &Term| {
                    let pairs = earlier.iter().chain(&axioms[..index]).filter(|a| matches!(a.law, Law::Keypair(..)));
                    pairs.flat_map(|pair| pair.law.terms()).any(|paired| paired.head == key.head)
                        || [PK, SK].contains(&key.head.as_str())
                };
                let mut heads = [one.head.as_str(), &other.head];
                heads.sort_unstable();
                if heads == [PK, SK] && one.args == other.args {
                    continue;
                }
                let variables = |key| theory.variables([key]).into_iter().collect::<BTreeSet<_>>();
                if clashes(one) || clashes(other) || variables(one) != variables(other) {
                    return refuse(axiom, "may give one key several opposites");
                }
                for (key, opposite) in [(one, other), (other, one)] {
                    equations.push((format!("paired({})", syntax.term(key)), syntax.term(opposite)));
                    let any_key = (1..=key.args.len()).map(|position| format!("X'{position}"));
                    any_key.clone().for_each(|arg| module.variable(&arg, OBJECT));
                    equations.push((format!("has-half({})", call(&syntax.name(&key.head), any_key)), "false".into()));
                }
            }
            Law::Equation { .. } | Law::Invertible { .. } => continue,
        }
        model.declare_variables(module, axiom.law.terms());
    }
    if !equations.is_empty() {
        module.comment("The axioms.");
    }
    equations.iter().for_each(|(left, right)| module.define(left, right));
    analysis::write(model, module, axioms, earlier)
}
