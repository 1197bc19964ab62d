//! Checks environments. One that imports another goes on from it: it has the other's agents and exposed terms too.

use cil::prelude::FIELD;
use cil::{Agent, Name, Order, Term};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Checker;
use super::terms::Side;
use crate::desugar::terms::substitute;
use crate::diagnostic::{Diagnostic, near_miss};
use crate::index::{Declaration, DeclarationKind};
use crate::model::Environment;
use crate::sources::Span;
use crate::syntax::ast::{self, Ident, OrderKind};

/// Each agent's name where it is declared.
pub type Agents<'p> = FxHashMap<&'p str, &'p Ident>;

impl<'p> Checker<'p, '_> {
    /// Adds a module's agents, exposed terms and order to an environment.
    pub(super) fn scenario(&mut self, module: &'p ast::Module, agents: &mut Agents<'p>, into: &mut Environment) {
        for agent in &module.agents {
            if let Some(first) = agents.insert(&agent.name.name, &agent.name) {
                let error =
                    Diagnostic::error("E0102", agent.name.span, format!("two agents are named `{}`", first.name));
                self.diagnostics.push(error.label(first.span, "the first"));
            }
            self.index_agent(&agent.name, None);
            if let Some(bindings) = self.bindings(agent) {
                into.scenario.agents.push(Agent { name: agent.name.name.clone(), bindings });
                into.bound_at.push(agent.bindings.iter().map(|(variable, _)| variable.span).collect());
            }
        }
        for term in &module.exposed {
            let value = self.ground(term, FIELD, "an exposed term", &[]);
            value.iter().for_each(|value| self.warn_of_exposed_name(value, term.span));
            into.scenario.exposed.extend(value);
        }
        self.warn_of_defined_variables(module);
        if let Some(order) = module.order.as_ref().and_then(|order| self.order(order, agents, &mut Default::default()))
        {
            into.scenario.order = Some(order);
        }
    }

    fn bindings(&mut self, agent: &'p ast::Agent) -> Option<Vec<(Name, Term)>> {
        if agent.bindings.is_empty() {
            let message = format!("the agent `{}` has no role", agent.name.name);
            let note = "its first equation names its role and its principal, as in `A = Alice;`";
            return self.fail(Diagnostic::error("E0127", agent.name.span, message).note(note));
        }
        let mut bindings: Vec<(Name, Term)> = Vec::new();
        for (written, value) in &agent.bindings {
            let Some(variable) = self.variable(written) else { continue };
            if bindings.iter().any(|(name, _)| *name == variable.name) {
                let message = format!("this agent already has a value for `{}`", written.name);
                self.diagnostics.push(Diagnostic::error("E0127", written.span, message));
                continue;
            }
            let ty = Name::from(self.algebra.type_of(&Term::name(variable.name.clone())));
            let value = self.ground(value, &ty, &format!("the value of `{}`", written.name), &bindings);
            bindings.extend(value.map(|value| (variable.name, value)));
        }
        (bindings.len() == agent.bindings.len()).then_some(bindings)
    }

    /// A term whose only variables are among the `bindings`, with their values put in.
    fn ground(&mut self, term: &'p ast::Term, ty: &str, what: &str, bindings: &[(Name, Term)]) -> Option<Term> {
        let written = self.record(term.span, |this| this.typed(term, ty, what, Side::Neither))?;
        let value = |name: &Name| cil::algebra::bound(bindings, name).cloned();
        let is_free = |name: &&Name| self.algebra.signature().is_variable(name) && value(name).is_none();
        if let Some(name) = written.value.subterms().filter_map(Term::as_name).find(is_free) {
            let message = format!("the variable `{}` has no value here", self.written(name));
            let note = "an environment is written with constants: declare one under `CONSTANTS`";
            return self.fail(Diagnostic::error("E0127", written.place_of(name), message).note(note));
        }
        let ground = substitute(&written.value, &value);
        self.record(term.span, |this| {
            this.places.push((ground.clone(), term.span));
            Some(ground)
        })
        .map(|ground| ground.value)
    }

    fn order(&mut self, order: &'p ast::Order, agents: &Agents<'p>, seen: &mut FxHashSet<&'p str>) -> Option<Order> {
        let mut all = |parts: &'p [ast::Order]| {
            let checked: Vec<_> = parts.iter().map(|part| self.order(part, agents, seen)).collect();
            checked.into_iter().collect::<Option<Vec<Order>>>()
        };
        let Ident { name, span } = match &order.kind {
            OrderKind::Sequence(parts) => return all(parts).map(Order::Sequence),
            OrderKind::Parallel(parts) => return all(parts).map(Order::Parallel),
            OrderKind::Agent(name) => name,
        };
        let Some(declared) = agents.get(name.as_str()) else {
            let error = Diagnostic::error("E0101", *span, format!("there is no agent named `{name}`"));
            return self.fail(error.suggest(*span, near_miss(name, agents.keys().copied())));
        };
        self.index_agent(declared, Some(*span));
        if !seen.insert(name) {
            let error = Diagnostic::error("E0129", *span, format!("`{name}` stands twice in this order"));
            return self.fail(error.note("an agent is one run; declare another agent for a second run"));
        }
        Some(Order::Agent(name.clone()))
    }

    fn index_agent(&mut self, Ident { name, span }: &Ident, used_at: Option<Span>) {
        if let Some(index) = self.index.as_deref_mut() {
            let (kind, signature) = (DeclarationKind::Agent, format!("AGENT {name}"));
            let declaration = index.declare(Declaration { name: name.clone(), kind, span: *span, signature });
            used_at.into_iter().for_each(|span| index.refer(span, declaration));
        }
    }
}
