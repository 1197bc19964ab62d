//! The tests that a run is about to make. A rule that receives makes them early, so that a choice of the attacker's
//! that would only leave the run stuck is dropped before it multiplies with the next.

use cil::Statement;
use cil::roles::Role;

use crate::model::Model;
use crate::syntax::ordered_terms;

/// The tests that a run must pass after this step, before it sends, finishes or gets to a goal.
pub fn tests_ahead(model: &Model, role: &Role, mut step: usize) -> Vec<Statement> {
    let goals = || model.spec.goals.iter().filter(|goal| goal.role == role.name);
    let has_effect = |step: usize| {
        let step = &role.steps[step];
        !step.sends.is_empty() || step.is_final || goals().any(|goal| goal.labels.contains(&step.label))
    };
    let mut tests = Vec::new();
    // The step's own tests may bind variables that later ones use.
    if !role.steps[step].tests.is_empty() {
        return tests;
    }
    while let [child] = role.steps[step].children[..]
        && !has_effect(step)
        && role.steps[child].receive.is_none()
        && role.steps[child].tests.iter().all(|test| ordered_terms(test).is_empty())
    {
        tests.extend(role.steps[child].tests.iter().map(|test| test.map_terms(&|term| role.expand(child, term))));
        step = child;
    }
    tests
}
