//! From parsed modules to CIL: runs the stages in order.
//!
//! A stage that reports an error leaves gaps, and what later stages would say of those is only an echo. So they do not
//! run, unless an editor wants the index, and then their diagnostics are dropped.

use cil::Spec;
use cil::notation::Notation;

use crate::diagnostic::Diagnostic;
use crate::index::Index;
use crate::limits::MAX_STATE_ENTRIES;
use crate::model::Model;
use crate::sources::Sources;
use crate::syntax::Program;
use crate::{Options, check, desugar, emit, localize, optimize, rules};

/// One specification for each protocol that no other includes and that has no error.
pub fn translate(
    program: &Program,
    sources: &Sources,
    options: &Options,
    diagnostics: &mut Vec<Diagnostic>,
) -> (Vec<Spec>, Index) {
    let mut index = options.index.then(|| Index::new(options.describe_messages));
    let bundles = check::bundles(program, diagnostics);
    let check = |bundle| check::check(program, bundle, sources, index.as_mut(), diagnostics);
    let models: Vec<Model> = bundles.iter().map(check).filter(|model| !model.protocols.is_empty()).collect();
    let is_checked = !has_errors(diagnostics);

    let mut specs = Vec::new();
    for model in models.into_iter().filter(|_| is_checked || options.index) {
        let mut found = Vec::new();
        let spec = protocol(&model, sources, options.optimize, index.as_mut(), &mut found);
        if is_checked {
            diagnostics.append(&mut found);
            specs.extend(spec.map(|spec| complete(spec, model)));
        }
    }
    (specs, index.unwrap_or_default())
}

/// Stages 3 to 6.
fn protocol(
    model: &Model,
    sources: &Sources,
    optimize: bool,
    index: Option<&mut Index>,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Spec> {
    let notation = &Notation::new(&model.symbols);
    let script = desugar::desugar(model, sources, notation, diagnostics)?;
    if has_errors(diagnostics) {
        rules::generate(model, &script, sources, notation, Some(index?), &mut Vec::new());
        return None;
    }
    let mut rules = rules::generate(model, &script, sources, notation, index, diagnostics)?;
    let signature = notation.signature();
    let mut localized = localize::localize(model, &script, &rules, signature, sources, notation, diagnostics);
    if has_errors(diagnostics) {
        return None;
    }
    if optimize {
        optimize::optimize(&mut rules, &mut localized, signature);
    }
    if emit::state_entries(&rules) > MAX_STATE_ENTRIES {
        diagnostics.push(model.too_large(&format!("{MAX_STATE_ENTRIES} values in all its states")));
        return None;
    }
    Some(emit::emit(rules, localized, script.arrows))
}

/// Adds what goes from the model into CIL unchanged.
fn complete(mut spec: Spec, model: Model) -> Spec {
    let Model { mut symbols, mut axioms, environments, protocols, .. } = model;
    symbols.append(&mut spec.symbols);
    axioms.append(&mut spec.axioms);
    let environments = environments.into_iter().map(|environment| environment.scenario).collect();
    Spec { name: protocols[0].module.name.name.clone(), symbols, axioms, environments, ..spec }
}

fn has_errors(diagnostics: &[Diagnostic]) -> bool {
    diagnostics.iter().any(Diagnostic::is_error)
}
