//! Roles, agents and oracles as templates.

use std::mem::take;

use cil::roles::{self, Origin, Parameter, Role};
use cil::{Assertion, Name, prelude};
use rustc_hash::FxHashMap;

use super::build::Builder;
use super::laws::Oracle;
use super::{Access, Agent, Condition, Demands, Model, Step, Template};
use crate::terms::Term;

impl<'a> Model<'a> {
    pub(super) fn compile_role(&mut self, index: usize) {
        let role = &self.roles.roles[index];
        let mut builder = Builder::new(self);
        let mut steps: Vec<Step> = Vec::with_capacity(role.steps.len());
        let mut checkpoints = Vec::with_capacity(role.steps.len());
        for (id, written) in role.steps.iter().enumerate() {
            let mut step =
                Step { parent: written.parent, end: id + 1, active: written.communicates(), ..Step::default() };
            match written.parent {
                Some(parent) => {
                    builder.rewind(checkpoints[parent]);
                    (step.depth, step.active) = (steps[parent].depth + 1, step.active || steps[parent].active);
                }
                None => builder.start(index, &mut step),
            }
            builder.step(role, written, id, &mut step);
            step.top = builder.block().end;
            checkpoints.push(builder.checkpoint());
            builder.refutations(role, written, &mut step);
            steps.push(step);
        }
        for id in (1..steps.len()).rev() {
            let parent = steps[id].parent.unwrap_or_default();
            steps[parent].end = steps[parent].end.max(steps[id].end);
        }
        let block = builder.block();
        self.add_template(Template { block, steps, application: None });
        if self.environment.is_none() {
            self.leave_out_played_runs(index);
        }
    }

    pub(super) fn compile_oracle(&mut self, oracle: &Oracle) {
        let mut builder = Builder::new(self);
        builder.declare_owner(oracle);
        builder.declare_loosely(oracle);
        // An equation applies to arguments that have the shape of its own. INVERT speaks of values, however written.
        let known = match oracle.function {
            Some(_) => oracle.premises.iter().map(|premise| builder.pattern(premise)).collect(),
            None => builder.terms(&oracle.premises),
        };
        let sends = builder.terms(&oracle.results);
        let head = oracle.function.as_ref().map(|function| builder.model.function(function));
        let application = head.map(|head| builder.model.store.apply(head, &known));
        let (block, evals) = (builder.block(), builder.evals);
        let owned = application.filter(|&term| self.symbols[self.store.head(term)].access != Access::Public);
        if self.lacks_values(known.iter().copied().chain(evals.iter().map(|eval| eval.application))) {
            return;
        }
        let inner = self.store.subterms_of(known.iter().copied()).into_iter();
        let inner = inner.filter(|&term| oracle.function.is_some() && self.is_defined(term));
        let demands = Demands {
            conditions: inner.map(Condition::Normal).collect(),
            known,
            owned: owned.into_iter().collect(),
            evals,
        };
        self.add_template(Template {
            block,
            steps: vec![Step { end: 1, top: block.end, demands, sends, ..Step::default() }],
            application,
        });
    }

    /// The ways to open its messages add cells to its block, so they are found while it is the last in the store.
    fn add_template(&mut self, template: Template) {
        self.templates.push(template);
        let index = self.templates.len() - 1;
        self.find_sources(index);
        self.templates[index].block.end = self.store.top();
    }

    pub(super) fn order_agents(&mut self) {
        let Some(environment) = self.scenario() else { return };
        let positions: FxHashMap<Name, usize> = self.agents.iter().map(|agent| agent.name.clone()).zip(0..).collect();
        let mut ordered = vec![false; self.agents.len()];
        for (first, second) in environment.order.iter().flat_map(cil::Order::pairs) {
            if let Some((&first, &second)) = positions.get(first).zip(positions.get(second)) {
                self.agents[second].after.push(first);
                (ordered[first], ordered[second]) = (true, true);
            }
        }
        let mut latest = FxHashMap::default();
        for agent in &environment.agents {
            if let Some(&index) = positions.get(&agent.name).filter(|&&index| !ordered[index]) {
                self.agents[index].twin = latest.insert(&agent.bindings, index);
            }
        }
    }
}

impl Builder<'_, '_> {
    /// Declares the parameters of a run, and the agents that it can be.
    fn start(&mut self, index: usize, step: &mut Step) {
        let role = &self.model.roles.roles[index];
        let agents = self.model.scenario().into_iter().flat_map(|environment| &environment.agents);
        let agents: Vec<_> = agents.filter(|agent| agent.bindings[0].0 == role.principal).collect();
        let mut demands: Vec<Demands> = agents.iter().map(|_| Demands::default()).collect();
        for parameter @ Parameter { variable, origin } in &role.parameters {
            let given: Vec<_> = agents.iter().map(|agent| cil::algebra::bound(&agent.bindings, variable)).collect();
            let default = self.default_value(parameter);
            let term = match default {
                Some(default) if given.iter().all(Option::is_none) => self.define(variable, default),
                _ => self.declare_in(role, variable),
            };
            // The attacker need not know a partner, whose name the run may yet find under a key.
            let is_chosen = *origin != Origin::Partner;
            for (given, demands) in given.into_iter().zip(&mut demands) {
                match given.map(|value| self.term(value)).or(default) {
                    Some(value) => demands.conditions.push(Condition::Equal(term, value)),
                    None => demands.known.extend(is_chosen.then_some(term)),
                }
            }
            if default.is_none() && is_chosen && self.model.environment.is_none() {
                step.demands.known.push(term);
            }
            step.bindings.push((variable.clone(), term));
            if *origin == Origin::Partner {
                step.principals.push((variable.clone(), term));
            }
        }
        let agent = |(agent, demands): (&cil::Agent, _)| Agent {
            name: agent.name.clone(),
            role: index,
            demands,
            after: Vec::new(),
            twin: None,
        };
        self.model.agents.extend(agents.into_iter().zip(demands).map(agent));
    }

    /// The value of a parameter that the attacker does not choose.
    fn default_value(&mut self, parameter: &Parameter) -> Option<Term> {
        match &parameter.origin {
            Origin::New => Some(self.model.fresh_value(self.model.theory.signature.get(&parameter.variable)?, 0)),
            Origin::LongTerm { family, holders } => {
                let family = self.model.roles.families[*family].name.clone();
                Some(self.term(&cil::Term::apply(family, holders.iter().cloned().map(cil::Term::name))))
            }
            Origin::Principal | Origin::Partner | Origin::Public => None,
        }
    }

    fn declare_in(&mut self, role: &Role, variable: &Name) -> Term {
        let model = &self.model;
        let any_atom = model.spec.takes_any_atom(&role.name, variable);
        let ty = model.theory.signature.get(variable).map_or(prelude::FIELD, |symbol| &symbol.ty);
        let sort = match any_atom {
            _ if *variable == role.principal => model.sorts.of_type(ty) - model.absent,
            true => model.variable_sort(ty) | model.variable_sort(prelude::ATOM),
            false => model.variable_sort(ty),
        };
        self.declare(variable, sort)
    }

    fn step(&mut self, role: &Role, written: &roles::Step, id: usize, step: &mut Step) {
        let signature = &self.model.theory.signature;
        for variable in &written.learned {
            let partner = self.lookup(variable).filter(|_| role.has_partner(variable));
            let term = partner.unwrap_or_else(|| self.declare_in(role, variable));
            step.bindings.push((variable.clone(), term));
            let mut parts = written.receive.iter().flat_map(|message| &message.fields).flat_map(cil::Term::subterms);
            self.received.extend((partner.is_none() && parts.any(|part| part.head == *variable)).then_some(term));
        }
        for symbol in written.fresh.iter().filter_map(|variable| signature.get(variable)) {
            let value = self.model.fresh_value(symbol, id);
            step.bindings.push((symbol.name.clone(), self.define(&symbol.name, value)));
        }
        let demands = &mut step.demands;
        demands.known.extend(self.terms(written.receive.iter().flat_map(|message| &message.fields)));
        written.tests.iter().for_each(|test| self.conditions(test, true, &mut demands.conditions));
        if self.model.allows.wide_sums {
            let atom = self.model.variable_sort(prelude::ATOM);
            let sums = self.terms(written.undone_sums().into_iter().map(|(_, sum)| sum));
            demands.conditions.extend(sums.into_iter().map(|sum| Condition::Fits(sum, atom)));
        }
        let values = self.terms(written.assigned.iter().map(|(_, value)| value));
        for ((variable, _), value) in written.assigned.iter().zip(values) {
            // A long-term value may have needed the name of one of its holders already.
            match self.lookup(variable).filter(|_| role.has_partner(variable) || written.parent.is_none()) {
                Some(holder) => demands.conditions.push(Condition::Equal(holder, value)),
                None => _ = self.define(variable, value),
            }
        }
        written.assumed.iter().for_each(|statement| self.conditions(statement, true, &mut demands.conditions));
        step.sends = self.terms(written.sends.iter().flat_map(|message| &message.fields));
        demands.evals = take(&mut self.evals);
        step.gained = written.gained.iter().filter_map(|name| Some((name.clone(), self.lookup(name)?))).collect();
        let principals = step.gained.iter().filter(|(name, _)| signature.is_principal(name) && !role.has_partner(name));
        step.principals.extend(principals.cloned());
    }

    fn refutations(&mut self, role: &Role, written: &roles::Step, step: &mut Step) {
        for (index, goal) in self.model.spec.goals.iter().enumerate() {
            let Assertion::Statement(statement) = goal.assertion.core() else { continue };
            if goal.role == role.name && goal.labels.contains(&written.label) {
                let (checkpoint, mut demands) = (self.checkpoint(), Demands::default());
                self.conditions(statement, false, &mut demands.conditions);
                demands.evals = take(&mut self.evals);
                step.refutations.push((index, demands));
                self.rewind(checkpoint);
            }
        }
    }
}
