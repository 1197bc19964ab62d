//! Assumptions and goals: they name real roles and states, and a run holds there what they speak of.

use rustc_hash::{FxHashMap, FxHashSet};

use super::scope::{Scope, within_limits};
use super::{Checked, Invalid, Part, require};
use crate::roles::{Role, Roles};
use crate::{Assertion, Located, Loss, Name, Spec, State};

pub fn well_named(located: &Located, scope: &Scope) -> Checked {
    located.losses.iter().try_for_each(|loss| match loss {
        Loss::Exposed(principal) | Loss::Later(principal) => scope.principal_variable(principal),
        Loss::Old(variable) => scope.variable(variable),
    })?;
    assertion(&located.assertion, 1, scope)
}

fn assertion(claim: &Assertion, depth: usize, scope: &Scope) -> Checked {
    within_limits(depth, 0)?;
    let (principals, variables): (Vec<&Name>, Vec<&Name>) = match claim {
        Assertion::Statement(statement) => return scope.statement(statement, depth),
        Assertion::Believes { role, assertion: inner } | Assertion::Knows { role, assertion: inner } => {
            assertion(inner, depth + 1, scope)?;
            (vec![role], Vec::new())
        }
        Assertion::Secret { variable, principals } => (principals.iter().collect(), vec![variable]),
        Assertion::Alive { peer, role } => (vec![peer, role], Vec::new()),
        Assertion::Precedes { peer, role, variables, .. } => (vec![peer, role], variables.iter().collect()),
        Assertion::Agree { roles, variables, keys } => (roles.iter().collect(), variables.iter().chain(keys).collect()),
        Assertion::Holds { role, variables } => (vec![role], variables.iter().collect()),
    };
    principals.into_iter().try_for_each(|name| scope.principal_variable(name))?;
    variables.into_iter().try_for_each(|name| scope.variable(name))
}

pub fn check(spec: &Spec, roles: &Roles, scope: &Scope) -> Result<(), Invalid> {
    let mut states: FxHashMap<(&Name, u32), Vec<&State>> = FxHashMap::default();
    for rule in &spec.rules {
        states.entry((&rule.to.role, rule.to.label)).or_default().push(&rule.to);
    }
    let check = |located: &Located, is_goal: bool| {
        require!(!located.role.is_empty(), "it has no node, and no note gives its role");
        let role = roles.named(&located.role);
        let role = role.ok_or_else(|| format!("no role is called `{}`", located.role.escape_debug()))?;
        let needed = match located.assertion.core() {
            _ if located.labels.is_empty() => Vec::new(),
            Assertion::Statement(claim) => claim.terms().into_iter().flat_map(|term| scope.variables(term)).collect(),
            _ if is_goal => needed(located, role, roles)?,
            _ => Vec::new(),
        };
        for &label in &located.labels {
            let arrivals = states.get(&(&role.name, label));
            for state in arrivals.ok_or_else(|| format!("no rule leads to state {label} of `{}`", role.name))? {
                let slots = role.slots.iter().zip(&state.terms);
                let held: FxHashSet<_> = slots.filter(|(_, value)| !value.is_unknown()).map(|(slot, _)| slot).collect();
                if let Some(name) = needed.iter().find(|name| !held.contains(*name) && !role.has_partner(name)) {
                    return Err(format!("`{}` does not hold `{name}` in state {label}", role.name));
                }
            }
        }
        Ok(())
    };
    Part::Assumptions.each(&spec.assumptions, |assumption| check(assumption, false))?;
    Part::Goals.each(&spec.goals, |goal| check(goal, true))
}

fn ever_holds<'a>(role: &Role, names: impl IntoIterator<Item = &'a Name>) -> Checked {
    for name in names {
        require!(role.slots.contains(name) || role.has_partner(name), "`{}` never holds `{name}`", role.name);
    }
    Ok(())
}

/// The variables that the checked run must hold wherever the goal applies.
fn needed<'a>(goal: &'a Located, checked: &Role, roles: &Roles) -> Checked<Vec<&'a Name>> {
    let played_by = |name: &Name| roles.played_by(name).ok_or_else(|| format!("`{name}` is the principal of no role"));
    let own = |name: Option<&Name>| {
        require!(name == Some(&checked.principal), "its nodes are of `{}`, for which it is not checked", checked.name);
        Ok(())
    };
    let lost = goal.losses.iter().map(|(Loss::Exposed(name) | Loss::Later(name) | Loss::Old(name))| name);
    ever_holds(checked, lost)?;
    Ok(match goal.assertion.core() {
        Assertion::Secret { variable, .. } => vec![variable],
        Assertion::Alive { peer, role } => {
            own(Some(role))?;
            vec![peer]
        }
        Assertion::Precedes { peer, role, variables, .. } => {
            own(Some(role))?;
            ever_holds(played_by(peer)?, variables.iter().chain([role]))?;
            variables.iter().chain([peer]).collect()
        }
        Assertion::Agree { roles, keys, .. } => {
            own(roles.first())?;
            require!(
                !roles[1..].contains(&roles[0]),
                "`agree` compares different roles, but lists `{}` twice",
                roles[0]
            );
            roles.iter().try_for_each(|name| played_by(name).map(drop))?;
            keys.iter().collect()
        }
        Assertion::Holds { role, variables } if *role != checked.principal => {
            played_by(role)?;
            variables.iter().chain([role]).collect()
        }
        _ => Vec::new(),
    })
}
