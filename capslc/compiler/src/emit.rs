//! Lays the steps out as rules over states, and puts the CIL specification together.

use cil::prelude::ROLE;
use cil::{Arrow, Name, Node, RoleVariable, Rule, Slot, Spec, State, Status, Term, Values};
use rustc_hash::FxHashMap;

use crate::localize::Localized;
use crate::rules::{Role, Rules};

/// The protocol's part of a specification: all but its name, the user's symbols and axioms, and the environments.
pub fn emit(mut rules: Rules, localized: Localized, arrows: Vec<Arrow>) -> Spec {
    let mut spec = Spec {
        assumptions: localized.assumptions.into_iter().map(|(_, located)| located).collect(),
        goals: localized.goals.into_iter().map(|(_, located)| located).collect(),
        arrows,
        ..Spec::default()
    };
    let mut timed: Vec<(usize, Rule)> = Vec::new();
    for role in rules.roles {
        let name = role.name();
        rules.generated.declare(name.clone(), Status::Op, ROLE);
        for (variable, position) in role.slots.iter().zip(1..) {
            spec.slots.push(Slot { variable: variable.clone(), role: name.clone(), position });
            if role.any_atom.contains(variable) {
                spec.any_atom.push(RoleVariable { role: name.clone(), variable: variable.clone() });
            }
        }
        let finals = role.steps.iter().zip(0..).filter(|(step, _)| step.is_final);
        spec.finals.extend(finals.map(|(_, label)| Node { role: name.clone(), label }));
        lay_out(role, &name, &mut timed);
    }
    timed.sort_by_key(|&(moment, _)| moment);
    spec.rules = timed.into_iter().map(|(_, rule)| rule).collect();
    Spec { symbols: rules.generated.symbols, axioms: rules.generated.axioms, ..spec }
}

/// How many slots the states of all rules have together.
pub fn state_entries(rules: &Rules) -> usize {
    let entries = |role: &Role| {
        let positions = positions(&role.slots);
        let mut widths: Vec<usize> = Vec::with_capacity(role.steps.len());
        for step in &role.steps {
            let gained = step.gained.iter().map(|variable| positions[variable] + 1);
            widths.push(gained.chain(step.parent.map(|parent| widths[parent])).max().unwrap_or_default());
        }
        2 * widths.into_iter().sum::<usize>()
    };
    rules.roles.iter().map(entries).sum()
}

fn positions(slots: &[Name]) -> FxHashMap<&Name, usize> {
    slots.iter().zip(0..).collect()
}

/// Adds the role's rules, each with the moment of its step.
fn lay_out(role: Role, name: &Name, rules: &mut Vec<(usize, Rule)>) {
    let positions = positions(&role.slots);
    let state = |label: usize, terms| State { role: name.clone(), label: label as u32, terms };
    let variables: Values = role.slots.iter().cloned().map(Term::name).collect();
    // For each step so far, its state as the next rule matches it.
    let mut patterns: Vec<Values> = Vec::with_capacity(role.steps.len());
    for (label, step) in role.steps.into_iter().enumerate() {
        if label > 0 && step.parent.is_none() {
            patterns.push(Values::default());
            continue;
        }
        let from = step.parent.map(|parent| state(parent, patterns[parent].clone()));
        let before = from.as_ref().map_or_else(Values::default, |from| from.terms.clone());
        let pattern = fill(&before, step.gained.iter().map(|variable| positions[variable]).collect(), &variables);
        let terms = match step.assigned.is_empty() {
            true => pattern.clone(),
            false => pattern.iter().map(|term| step.assigned.get(&term.head).unwrap_or(term).clone()).collect(),
        };
        patterns.push(pattern);
        let (receive, tests, fresh, sends) = (step.receive, step.tests, step.fresh, step.sends);
        rules.push((step.moment, Rule { from, receive, tests, fresh, to: state(label, terms), sends }));
    }
}

/// The state with its variable in each of these slots too. Unless it has a gap, it is a prefix of the `variables`.
fn fill(before: &Values, slots: Vec<usize>, variables: &Values) -> Values {
    let len = slots.iter().map(|slot| slot + 1).fold(before.len(), usize::max);
    if before.common_len(variables) + slots.len() == len {
        return variables.prefix(len);
    }
    let mut terms = before.to_vec();
    terms.resize(len, Term::unknown());
    slots.into_iter().for_each(|slot| terms[slot] = variables[slot].clone());
    terms.into()
}
