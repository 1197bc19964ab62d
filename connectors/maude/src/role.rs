//! The module of one role, with a rule for each of its steps.

use cil::export::ExportError;
use cil::prelude::OBJECT;
use cil::roles::{Role, Step};

use crate::lookahead::tests_ahead;
use crate::model::Model;
use crate::module::Module;
use crate::rule::{Rule, is_assigned};

pub fn module(model: &Model, role: &Role) -> Result<String, ExportError> {
    let syntax = &model.syntax;
    let mut module = Module::default();
    module.declare(format!("including {}", model.module_name("TERMS")));
    for variable in crate::flow::chosen_variables(model, role) {
        module.declare(format!("op {} : Set -> Set [memo]", syntax.choices(&role.principal, variable)));
    }
    module.variable("Known", "Set");
    module.variable("Others", "Facts");
    module.variable("Run", "Agent");
    let steps = role.steps.iter().flat_map(|step| step.learned.iter().chain(&step.fresh).chain(&step.gained));
    for variable in role.parameters.iter().map(|parameter| &parameter.variable).chain(steps) {
        let ty = if is_assigned(role, variable) { OBJECT } else { model.type_in(role, variable) };
        module.variable(&syntax.name(variable), &syntax.name(ty));
    }
    for (index, step) in role.steps.iter().enumerate() {
        if let Some(parent) = step.parent {
            let ahead = tests_ahead(model, role, index);
            Rule::new(model, role, &mut module, parent, &ahead).write(parent, index)?;
        }
    }

    module.comment("Where a run has yet to send or receive, and where it has finished.");
    let active = role.at_or_after(Step::communicates);
    for (index, step) in role.steps.iter().enumerate() {
        let state = format!("{}, {}", syntax.name(&role.name), model.label(role, index));
        if active.binary_search(&index).is_err() {
            module.define(&format!("silent({state})"), "true");
        }
        if step.is_final {
            module.define(&format!("final({state})"), "true");
        }
    }
    Ok(module.finish(&model.module_name(&role.name)))
}
