//! From rules to steps. Rules that share a state make a graph, which is unfolded into a tree.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Role, RoleError, Step};
use crate::limits::MAX_STEPS;
use crate::{Assertion, Message, Name, Rule, Signature, Spec, Statement, Term, Values};

/// The role that this rule starts, with no parameters yet.
pub fn role(spec: &Spec, signature: &Signature, start: usize) -> Result<Role, RoleError> {
    let name = &spec.rules[start].to.role;
    let error = |problem: String| RoleError { role: name.clone(), problem };
    let mut slots: Vec<_> = spec.slots.iter().filter(|slot| slot.role == *name).collect();
    slots.sort_by_key(|slot| slot.position);
    if slots.is_empty() || slots.iter().zip(1..).any(|(slot, position)| slot.position != position) {
        return Err(error("need slots that are numbered from 1 without gaps".into()));
    }
    let slots: Vec<Name> = slots.into_iter().map(|slot| slot.variable.clone()).collect();
    let positions = slots.iter().enumerate().rev().map(|(slot, variable)| (variable.clone(), slot)).collect();
    let (principal, parameters, steps) = (slots[0].clone(), Vec::new(), Vec::new());
    let mut role = Role {
        name: name.clone(),
        principal,
        slots,
        parameters,
        steps,
        positions,
        worked_out: Vec::new(),
        aliases: Vec::new(),
    };
    let mut leaving: FxHashMap<u32, Vec<usize>> = FxHashMap::default();
    for (index, rule) in spec.rules.iter().enumerate() {
        if let Some(from) = rule.from.as_ref().filter(|from| from.role == *name) {
            leaving.entry(from.label).or_default().push(index);
        }
    }

    let nothing = Values::default();
    // Each rule comes with its parent step, its depth, and the slots that were plain in the parent's rule.
    let mut pending = vec![(start, None::<usize>, 0, 0)];
    while let Some((index, parent, depth, plain)) = pending.pop() {
        if depth > spec.rules.len() {
            return Err(error("form a loop".into()));
        } else if role.steps.len() == MAX_STEPS {
            return Err(error(format!("unfold to more than {MAX_STEPS} steps")));
        }
        let before = parent.map_or(&nothing, |parent| &spec.rules[role.steps[parent].rule].to.terms);
        let plain = plain_slots(&role, signature, before, &spec.rules[index], plain);
        let step = read_step(spec, signature, &role, before, plain, index).map_err(error)?;
        let id = role.steps.len();
        if let Some(parent) = parent {
            role.steps[parent].children.push(id);
        }
        let next = leaving.get(&step.label).into_iter().flatten().rev();
        pending.extend(next.map(|&rule| (rule, Some(id), depth + 1, plain)));
        role.steps.push(Step { parent, ..step });
    }
    Ok(role)
}

/// How many slots at the start are plain: the state `before` and both states of the rule have the slot's own variable
/// there. Nothing about them is left to check or to rename. In `before`, the first `known` are so.
fn plain_slots(role: &Role, signature: &Signature, before: &Values, rule: &Rule, known: usize) -> usize {
    let Some(from) = &rule.from else { return 0 };
    let unchanged = before.common_len(&from.terms).min(from.terms.common_len(&rule.to.terms));
    let is_own = |slot: usize| {
        let name = before[slot].as_name().filter(|_| !before[slot].is_unknown());
        name.is_some_and(|name| role.slot_of(name) == Some(slot) && signature.is_variable(name))
    };
    (known..unchanged).find(|&slot| !is_own(slot)).unwrap_or(unchanged)
}

/// Restates a rule in the names of the slots. `before` is the state that it leaves, which shows the slots in use.
fn read_step(
    spec: &Spec,
    signature: &Signature,
    role: &Role,
    before: &[Term],
    plain: usize,
    index: usize,
) -> Result<Step, String> {
    let Rule { from, receive, tests, fresh, to, sends } = &spec.rules[index];
    let slots = &role.slots;
    let is_plain = |name: &Name| role.slot_of(name).is_some_and(|slot| slot < plain);
    let is_held = |slot: usize| before.get(slot).is_some_and(|term| !term.is_unknown());
    let pattern = from.as_ref().map_or(&[][..], |from| &from.terms);
    if to.terms.len().max(pattern.len()) > slots.len() {
        return Err(format!("have more values in state {} than the role has slots", to.label));
    }

    let mut renamed: FxHashMap<&Name, &Name> = FxHashMap::default();
    for (slot, term) in pattern.iter().enumerate().skip(plain).filter(|(_, term)| !term.is_unknown()) {
        let variable = term.as_name().filter(|name| signature.is_variable(name) && is_held(slot) && !is_plain(name));
        if variable.is_none_or(|variable| renamed.insert(variable, &slots[slot]).is_some()) {
            return Err(format!("match {term} in a state, where only a new variable for a held value can stand"));
        }
    }
    let is_matched = |name: &Name| is_plain(name) || renamed.contains_key(name);
    let keeps_names = renamed.iter().all(|(name, slot)| name == slot);
    let rename = |term: &Term| match keeps_names {
        true => term.clone(),
        false => term.substitute(&|name| renamed.get(name).map(|&slot| Term::name(slot.clone()))),
    };
    let message = |message: &Message| Message {
        sender: rename(&message.sender),
        receiver: rename(&message.receiver),
        fields: message.fields.iter().map(rename).collect(),
        arrow: message.arrow,
    };

    let inputs = receive.iter().flat_map(|message| &message.fields).chain(tests.iter().flat_map(Statement::terms));
    let mut bound: FxHashSet<&Name> = fresh.iter().collect();
    let is_new = |name: &&Name| !is_matched(name) && signature.is_variable(name);
    let variables = inputs.flat_map(Term::subterms).filter_map(Term::as_name).filter(is_new);
    let learned: Vec<Name> = variables.filter(|&name| bound.insert(name)).cloned().collect();

    let changed = |variable| Err(format!("change or drop {variable} on the way to state {}", to.label));
    if let Some(variable) = fresh.iter().find(|&variable| is_plain(variable)) {
        return changed(variable);
    }
    let (mut gained, mut assigned) = (Vec::new(), Vec::new());
    for (slot, variable) in slots.iter().enumerate().take(to.terms.len().max(before.len())).skip(plain) {
        let value = to.terms.get(slot).filter(|term| !term.is_unknown());
        let own_name = value.and_then(Term::as_name) == Some(variable) && !is_matched(variable);
        if is_held(slot) {
            if value.is_none_or(|value| Some(value) != pattern.get(slot)) || bound.contains(variable) {
                return changed(variable);
            }
        } else if let Some(value) = value {
            gained.push(variable.clone());
            if !own_name && bound.contains(variable) {
                return Err(format!("bind {variable} but put another value in its slot in state {}", to.label));
            } else if !own_name {
                assigned.push((variable.clone(), rename(value)));
            }
        }
    }

    let here = spec.assumptions.iter().filter(|located| located.role == to.role && located.labels.contains(&to.label));
    let assumed = here.filter_map(|located| match located.assertion.core() {
        Assertion::Statement(statement) => Some(statement.clone()),
        _ => None,
    });
    Ok(Step {
        rule: index,
        parent: None,
        children: Vec::new(),
        label: to.label,
        is_final: spec.finals.iter().any(|node| node.role == to.role && node.label == to.label),
        receive: receive.as_ref().map(message),
        fresh: fresh.clone(),
        tests: tests.iter().map(|test| test.map_terms(&rename)).collect(),
        learned,
        assigned,
        assumed: assumed.collect(),
        sends: sends.iter().map(message).collect(),
        gained,
    })
}
