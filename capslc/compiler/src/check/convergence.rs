//! Reports a user's equations that do not give every term one normal form.

use cil::convergence::{self, Fault};
use cil::notation::Notation;
use cil::{Axiom, Law, Spec};

use crate::diagnostic::Diagnostic;
use crate::model::Model;
use crate::sources::Span;

/// `place` finds where one of the user's axioms is stated.
pub fn check(model: &Model, place: impl Fn(&Axiom) -> Option<Span>) -> Option<Diagnostic> {
    let scenarios = || model.environments.iter().map(|environment| &environment.scenario);
    let mut axioms = model.axioms.iter().chain(scenarios().flat_map(|scenario| &scenario.axioms));
    if !axioms.any(|axiom| axiom.source.is_some() && matches!(axiom.law, Law::Equation { .. } | Law::Keypair(..))) {
        return None;
    }
    let (symbols, axioms, environments) = (model.symbols.clone(), model.axioms.clone(), scenarios().cloned().collect());
    let problem = convergence::check(&Spec { symbols, axioms, environments, ..Spec::default() }).err()?;
    let notation = Notation::new(&model.symbols);
    let explanation = problem.fault.explain(&|term| notation.term(term));
    let mut places = problem.axioms.iter().filter_map(place);
    let span = places.next()?;
    let diagnostic = match problem.fault {
        Fault::Loops { .. } => Diagnostic::error("E0130", span, "this equation loops")
            .note(explanation)
            .note("an equation rewrites from left to right, so its right side should be the simpler one"),
        Fault::Overlap { term, .. } => {
            Diagnostic::error("E0131", span, "the equations give one term two different values").note(explanation).note(
                match term.head == cil::prelude::EXP {
                    true => "to undo an exponent `E`, raise to `1/E`, which needs no axiom",
                    false => "add an equation that makes the two results equal, or narrow one of the left sides",
                },
            )
        }
        Fault::MayLoop { .. } => Diagnostic::warning("W0108", span, "this equation may loop")
            .note(explanation)
            .note("`verify` will report only the attacks that it can replay, and otherwise `unknown`"),
    };
    Some(
        places
            .filter(|&other| other != span)
            .fold(diagnostic, |diagnostic, other| diagnostic.label(other, "with this one")),
    )
}
