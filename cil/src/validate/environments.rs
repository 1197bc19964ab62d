//! Environments: each agent plays a role, with values that have no variables.

use rustc_hash::FxHashSet;

use super::scope::{Scope, identifier, within_limits};
use super::{Checked, Invalid, Part, require};
use crate::roles::Roles;
use crate::{Agent, Environment, Name, Order, Term};

pub fn check(environments: &[Environment], roles: &Roles, scope: &Scope) -> Result<(), Invalid> {
    let mut names = FxHashSet::default();
    Part::Environments.each(environments, |environment| {
        let Environment { name, symbols, axioms, agents, exposed, order } = environment;
        let scope = &scope.within(environment);
        identifier(name)?;
        require!(names.insert(name), "two environments are called `{name}`");
        for symbol in symbols {
            scope.symbol(symbol)?;
            require!(!super::symbols::is_built_in(symbol), "`{symbol}` is built in, so it exists in every scenario");
        }
        axioms.iter().try_for_each(|axiom| scope.law(&axiom.law))?;
        exposed.iter().try_for_each(|term| ground(term, scope))?;
        let mut cast = FxHashSet::default();
        for agent in agents {
            identifier(&agent.name)?;
            require!(cast.insert(&agent.name), "two agents are called `{}`", agent.name);
            bindings(agent, roles, scope).map_err(|problem| format!("for agent `{}`, {problem}", agent.name))?;
        }
        order.iter().try_for_each(|order| ordered(order, 1, &mut cast))
    })
}

fn ground(term: &Term, scope: &Scope) -> Checked {
    scope.term(term)?;
    scope.variables(term).next().map_or(Ok(()), |name| Err(format!("the variable `{name}` stands for no value here")))
}

fn bindings(agent: &Agent, roles: &Roles, scope: &Scope) -> Checked {
    let mut given = FxHashSet::default();
    for (variable, value) in &agent.bindings {
        scope.variable(variable)?;
        require!(given.insert(variable), "`{variable}` is given two values");
        ground(value, scope)?;
        if scope.signature.is_principal(variable) {
            let ty = &scope.symbol(variable)?.ty;
            let fits = scope.signature.get(&value.head).is_some_and(|value| scope.signature.is_subtype(&value.ty, ty));
            require!(fits, "`{variable}` needs a `{ty}`, which `{value}` is not");
        }
    }
    let role = agent.bindings.first().and_then(|(principal, _)| roles.played_by(principal));
    let role = role.ok_or("the first equation must give the principal of a role")?;
    for (variable, _) in &agent.bindings {
        let is_held = role.parameters.iter().any(|parameter| parameter.variable == *variable);
        require!(is_held, "`{variable}` is given a value, but `{}` does not start with it", role.name);
    }
    Ok(())
}

/// `unplaced` holds the agents that the order has not named yet.
fn ordered(order: &Order, depth: usize, unplaced: &mut FxHashSet<&Name>) -> Checked {
    within_limits(depth, 0)?;
    match order {
        Order::Agent(name) => {
            require!(
                unplaced.remove(name),
                "the order names `{}`, which is no agent or comes twice",
                name.escape_debug()
            );
            Ok(())
        }
        Order::Sequence(parts) | Order::Parallel(parts) => {
            parts.iter().try_for_each(|part| ordered(part, depth + 1, unplaced))
        }
    }
}
