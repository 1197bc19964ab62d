//! Slots, rules and what refers to them. Every variable that a rule uses has a value by then, and every rule can be
//! reached from the start of its role.

use rustc_hash::{FxHashMap, FxHashSet};

use super::scope::{Scope, identifier, within_limits};
use super::{Checked, Invalid, Part, require};
use crate::roles::{Role, Roles};
use crate::{Name, Rule, Spec, Statement, Term};

type Bound<'a> = FxHashSet<&'a Name>;

pub fn check(spec: &Spec, scope: &Scope) -> Result<(), Invalid> {
    let started: Bound = spec.rules.iter().filter(|rule| rule.from.is_none()).map(|rule| &rule.to.role).collect();
    let (mut variables, mut positions, mut principals) = (FxHashSet::default(), FxHashSet::default(), Bound::default());
    Part::Slots.each(&spec.slots, |slot| {
        let (variable, role, position) = (&slot.variable, &slot.role, slot.position);
        identifier(role)?;
        scope.variable(variable)?;
        require!(started.contains(role), "no rule starts `{role}`");
        require!(variables.insert((role, variable)), "`{variable}` has two slots in `{role}`");
        require!(position > 0, "positions count from 1");
        require!(positions.insert((role, position)), "`{role}` has two slots at position {position}");
        if position == 1 {
            scope.principal_variable(variable).map_err(|problem| format!("slot 1 names the role, but {problem}"))?;
            require!(principals.insert(variable), "`{variable}` is the principal of two roles");
        }
        Ok(())
    })?;

    Part::Rules.each(&spec.rules, |rule| {
        let role = &rule.to.role;
        require!(positions.contains(&(role, 1)), "`{}` has no slot at position 1", role.escape_debug());
        require!(rule.from.as_ref().is_none_or(|from| from.role == *role), "the rule's states are of two roles");
        well_named(rule, spec, scope)?;
        well_bound(rule, scope)
    })?;

    let states: FxHashSet<_> = spec.rules.iter().map(|rule| (&rule.to.role, rule.to.label)).collect();
    Part::Finals.each(&spec.finals, |node| {
        let (role, label) = (&node.role, node.label);
        require!(states.contains(&(role, label)), "no rule leads to state {label} of `{}`", role.escape_debug());
        Ok(())
    })?;
    Part::AnyAtom.each(&spec.any_atom, |entry| {
        require!(started.contains(&entry.role), "no role is called `{}`", entry.role.escape_debug());
        scope.variable(&entry.variable)
    })?;
    Part::Arrows.each(&spec.arrows, |arrow| {
        [&arrow.sender, &arrow.receiver].into_iter().try_for_each(|role| scope.principal_variable(role))
    })
}

fn addresses(rule: &Rule) -> impl Iterator<Item = &Term> {
    rule.messages().flat_map(|message| [&message.sender, &message.receiver])
}

fn well_named(rule: &Rule, spec: &Spec, scope: &Scope) -> Checked {
    let slots = rule.from.iter().chain([&rule.to]).flat_map(|state| &state.terms);
    slots.chain(addresses(rule)).filter(|term| !term.is_unknown()).try_for_each(|term| scope.term(term))?;
    for message in rule.messages() {
        message.fields.iter().try_for_each(|field| scope.term(field))?;
        require!(message.arrow.is_none_or(|arrow| arrow < spec.arrows.len()), "a message's arrow does not exist");
    }
    rule.tests.iter().try_for_each(|test| scope.statement(test, 1))?;
    rule.fresh.iter().try_for_each(|name| {
        require!(!scope.signature.is_principal(name), "`{name}` is a principal, which a run cannot make");
        scope.variable(name)
    })
}

fn well_bound(rule: &Rule, scope: &Scope) -> Checked {
    let mut bound = Bound::default();
    match &rule.from {
        Some(from) => bound.extend(from.terms.iter().filter_map(Term::as_name)),
        None => {
            let only_starts = rule.messages().next().is_none() && rule.tests.is_empty() && rule.fresh.is_empty();
            require!(only_starts, "a rule that consumes no state starts a run, and may do nothing else");
            let own = rule.to.terms.first().and_then(Term::as_name);
            require!(own.is_some_and(|own| scope.variable(own).is_ok()), "a run must start with its own principal");
            bound.extend(rule.to.terms.iter().filter_map(Term::as_name));
        }
    }
    bound.extend(rule.receive.iter().flat_map(|message| &message.fields).flat_map(|field| scope.variables(field)));
    for name in &rule.fresh {
        require!(bound.insert(name), "`{name}` is made new, but already has a value");
    }
    rule.tests.iter().try_for_each(|test| bind(test, &mut bound, scope))?;
    let sent = rule.sends.iter().flat_map(|message| &message.fields);
    let mut used = rule.to.terms.iter().chain(sent).chain(addresses(rule)).filter(|term| !term.is_unknown());
    used.try_for_each(|term| all_bound(term, &bound, scope))
}

fn all_bound(term: &Term, bound: &Bound, scope: &Scope) -> Checked {
    match scope.variables(term).find(|variable| !bound.contains(variable)) {
        Some(free) => Err(format!("nothing gives `{free}` a value: it is not held, received, new or assigned")),
        None => Ok(()),
    }
}

/// An equation with one side known binds the variables of the other. Any other test needs all of its own.
fn bind<'a>(test: &'a Statement, bound: &mut Bound<'a>, scope: &Scope) -> Checked {
    match test {
        Statement::Equal(left, right) => {
            all_bound(left, bound, scope).or_else(|_| all_bound(right, bound, scope))?;
            bound.extend(scope.variables(left).chain(scope.variables(right)));
            Ok(())
        }
        Statement::And(parts) => parts.iter().try_for_each(|part| bind(part, bound, scope)),
        _ => test.terms().into_iter().try_for_each(|term| all_bound(term, bound, scope)),
    }
}

pub fn check_unfolded(spec: &Spec, roles: &Roles, scope: &Scope) -> Result<(), Invalid> {
    let mut reached = vec![false; spec.rules.len()];
    for role in &roles.roles {
        role.steps.iter().for_each(|step| reached[step.rule] = true);
        check_start(role, spec, scope).map_err(|problem| Part::Rules.at(role.steps[0].rule, problem))?;
        check_expansion(role)?;
    }
    match reached.iter().position(|&reached| !reached) {
        Some(rule) => Err(Part::Rules.at(rule, "no run gets to the state that this rule consumes".into())),
        None => Ok(()),
    }
}

/// A starting value is a parameter, which has its slot's name, or is computed from parameters.
fn check_start(role: &Role, spec: &Spec, scope: &Scope) -> Checked {
    let values = role.slots.iter().zip(&spec.rules[role.steps[0].rule].to.terms);
    let parameters: Bound = values.filter(|(slot, value)| value.head == **slot).map(|(slot, _)| slot).collect();
    require!(parameters.contains(&role.principal), "a run must start with its own principal, `{}`", role.principal);
    role.steps[0].assigned.iter().try_for_each(|(_, value)| all_bound(value, &parameters, scope))
}

/// Measures each term as it would be with the assigned variables replaced by their values, without building it.
fn check_expansion(role: &Role) -> Result<(), Invalid> {
    fn measure(term: &Term, assigned: &FxHashMap<&Name, (usize, usize)>) -> (usize, usize) {
        let own = assigned.get(&term.head).copied().unwrap_or((1, 1));
        let args = term.args.iter().map(|arg| measure(arg, assigned));
        args.fold(own, |(depth, size), arg| (depth.max(arg.0 + 1), size.saturating_add(arg.1)))
    }

    // A step follows its parent, or a whole branch beside it, and `gained` clears what that branch left behind.
    let mut assigned = FxHashMap::default();
    for step in &role.steps {
        for variable in step.gained.iter().chain(&step.learned).chain(&step.fresh) {
            assigned.remove(variable);
        }
        let fields = step.receive.iter().chain(&step.sends).flat_map(|message| &message.fields);
        let used = fields.chain(step.tests.iter().flat_map(Statement::terms)).map(|term| (None, term));
        for (variable, term) in step.assigned.iter().map(|(variable, term)| (Some(variable), term)).chain(used) {
            let (depth, size) = measure(term, &assigned);
            within_limits(depth, size).map_err(|problem| {
                Part::Rules.at(step.rule, format!("once assigned variables are replaced by their values, {problem}"))
            })?;
            assigned.extend(variable.map(|variable| (variable, (depth, size))));
        }
    }
    Ok(())
}
