//! From parsed modules to CIL: runs the stages, in order, on each bundle.

use cil::notation::Notation;
use cil::{Signature, Spec};

use crate::Options;
use crate::check::{self, Bundle};
use crate::diagnostic::Diagnostic;
use crate::index::Index;
use crate::limits::MAX_STATE_ENTRIES;
use crate::model::Model;
use crate::sources::Sources;
use crate::syntax::Program;
use crate::{desugar, emit, localize, optimize, rules};

/// One specification for each protocol that no other includes and that has no error.
pub fn translate(
    program: &Program,
    sources: &Sources,
    options: &Options,
    diagnostics: &mut Vec<Diagnostic>,
) -> (Vec<Spec>, Index) {
    let mut index = Index::default();
    let mut specs = Vec::new();
    for bundle in check::bundles(program, diagnostics) {
        let mut stages =
            Stages { sources, options, index: options.index.then_some(&mut index), diagnostics: Vec::new() };
        specs.extend(stages.run(program, &bundle));
        diagnostics.append(&mut stages.diagnostics);
    }
    (specs, index)
}

struct Stages<'a> {
    sources: &'a Sources,
    options: &'a Options,
    index: Option<&'a mut Index>,
    diagnostics: Vec<Diagnostic>,
}

impl Stages<'_> {
    fn run(&mut self, program: &Program, bundle: &Bundle) -> Option<Spec> {
        let model = check::check(program, bundle, self.sources, self.index.as_deref_mut(), &mut self.diagnostics);
        let name = model.protocols.first()?.module.name.name.clone();
        if self.has_errors() {
            // What is left of the protocol still tells an editor something, but its errors would only be echoes.
            if self.index.is_some() {
                let reported = self.diagnostics.len();
                self.protocol(&model);
                self.diagnostics.truncate(reported);
            }
            return None;
        }
        let mut spec = self.protocol(&model)?;
        let Model { mut symbols, axioms, environments, .. } = model;
        symbols.append(&mut spec.symbols);
        let environments = environments.into_iter().map(|environment| environment.scenario).collect();
        Some(Spec { name, symbols, axioms, environments, ..spec })
    }

    fn protocol(&mut self, model: &Model) -> Option<Spec> {
        let (sources, notation) = (self.sources, &Notation::new(&model.symbols));
        let script = desugar::desugar(model, sources, notation, &mut self.diagnostics)?;
        let has_owners = !self.has_errors();
        let reported = self.diagnostics.len();
        let rules =
            rules::generate(model, &script, sources, notation, self.index.as_deref_mut(), &mut self.diagnostics);
        if !has_owners {
            self.diagnostics.truncate(reported);
            return None;
        }
        let mut rules = rules?;
        let mut localized = localize::localize(model, &script, &rules, sources, notation, &mut self.diagnostics);
        if self.has_errors() {
            return None;
        } else if self.options.optimize {
            optimize::optimize(&mut rules, &mut localized, &Signature::new(&model.symbols));
        }
        if emit::state_entries(&rules) > MAX_STATE_ENTRIES {
            self.diagnostics.push(model.too_large(&format!("{MAX_STATE_ENTRIES} values in all its states")));
            return None;
        }
        Some(emit::emit(rules, localized, script.arrows))
    }

    fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }
}
