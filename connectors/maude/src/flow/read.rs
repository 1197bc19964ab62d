//! A role's variables, terms and tests, as the analysis takes them in.

use cil::prelude::TRUE;
use cil::roles::{Origin, Role};
use cil::{Assertion, Environment, Name, Statement, Term};
use rustc_hash::FxHashMap;

use super::{Flow, chosen_variables, qualified};

impl Flow<'_> {
    /// Adds a role's variables, and returns the values of those that are no choice: new and long-term ones.
    fn read_variables<'r>(
        &mut self,
        role: &'r Role,
        environment: &Environment,
        terms: &mut Vec<Term>,
    ) -> FxHashMap<&'r Name, Term> {
        let model = self.model;
        let agents = || environment.agents.iter().filter(|agent| crate::environment::plays(agent, role));
        let made = |variable: &Name| Term::name(format!("{}!{variable}", role.principal));
        let mut values: FxHashMap<&Name, Term> = FxHashMap::default();
        for parameter in &role.parameters {
            let variable = &parameter.variable;
            let default = match &parameter.origin {
                Origin::New => Some(made(variable)),
                Origin::LongTerm { family, holders } => {
                    let holders = holders.iter().map(|holder| Term::name(qualified(role, holder)));
                    Some(Term::apply(model.roles.families[*family].name.clone(), holders))
                }
                Origin::Principal | Origin::Partner | Origin::Public => None,
            };
            let given: Vec<_> = agents().filter_map(|agent| cil::algebra::bound(&agent.bindings, variable)).collect();
            match default {
                Some(value) if given.is_empty() => drop(values.insert(variable, value)),
                _ => {
                    self.add_variable(qualified(role, variable), model.type_in(role, variable));
                    let own = Term::name(qualified(role, variable));
                    terms.extend(given.iter().copied().cloned());
                    self.pending.extend(given.into_iter().cloned().chain(default).map(|value| (own.clone(), value)));
                }
            }
        }
        for step in &role.steps {
            values.extend(step.fresh.iter().map(|variable| (variable, made(variable))));
            for variable in &step.learned {
                self.add_variable(qualified(role, variable), model.type_in(role, variable));
            }
        }
        for variable in chosen_variables(model, role) {
            if let Some(variable) = self.variable_of(role, variable) {
                self.variables[variable].picks = agents().count();
            }
        }

        values
    }

    /// Adds a role's terms, the equations that its tests and goals ask about, and the terms that they compare.
    pub(super) fn read_role(
        &mut self,
        role: &Role,
        environment: &Environment,
        terms: &mut Vec<Term>,
        compared: &mut Vec<Term>,
    ) {
        let (model, values) = (self.model, self.read_variables(role, environment, terms));
        let read = |step: usize, term: &Term| {
            role.expand(step, term).substitute(&|name| {
                let is_variable = model.theory.signature.is_variable(name);
                is_variable.then(|| values.get(name).cloned().unwrap_or_else(|| Term::name(qualified(role, name))))
            })
        };
        let mut statements: Vec<(usize, &Statement, bool)> = Vec::new();
        for (index, step) in role.steps.iter().enumerate() {
            terms.extend(step.terms().map(|term| read(index, term)));
            statements.extend(step.tests.iter().chain(&step.assumed).map(|statement| (index, statement, false)));
        }
        for goal in &model.spec.goals {
            let (variables, keys): (&[Name], &[Name]) = match goal.assertion.core() {
                Assertion::Statement(statement) if goal.role == role.name => {
                    statements.extend(goal.arrivals(role).into_iter().map(|step| (step, statement, true)));
                    continue;
                }
                Assertion::Precedes { variables, .. } | Assertion::Holds { variables, .. } => (variables, &[]),
                Assertion::Agree { variables, keys, .. } => (variables, keys),
                _ => continue,
            };
            for step in (0..role.steps.len()).filter(|&step| role.steps[step].children.is_empty()) {
                compared.extend(variables.iter().map(|variable| read(step, &Term::name(variable.clone()))));
                for key in keys {
                    // The runs of all roles must be able to agree on a key, so each meets one common variable.
                    let common: Name = format!(".{key}").into();
                    self.add_variable(common.clone(), model.type_of(key));
                    self.pending.push((Term::name(common), read(step, &Term::name(key.clone()))));
                }
            }
        }
        while let Some((step, statement, may_fail)) = statements.pop() {
            let sides: Vec<Term> = match statement {
                Statement::Boolean(term) => vec![read(step, term), Term::name(TRUE)],
                Statement::Not(_) | Statement::And(_) | Statement::If { .. } => {
                    let may_fail = may_fail || !matches!(statement, Statement::And(_));
                    statements.extend(statement.parts().into_iter().map(|part| (step, part, may_fail)));
                    continue;
                }
                _ => statement.terms().into_iter().map(|term| read(step, term)).collect(),
            };
            self.pending.push((sides[0].clone(), sides[1].clone()));
            if may_fail || matches!(statement, Statement::Less(..)) {
                compared.extend(sides.iter().cloned());
            }
            terms.extend(sides);
        }
    }
}
