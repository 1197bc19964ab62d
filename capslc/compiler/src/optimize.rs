//! Stage 6: joins a step to the next where no verdict can tell.
//!
//! Joining forces a run to take the second step as soon as it has taken the first. If the second receives nothing and
//! cannot fail, the attacker could always let it do so, and only learns more by it. So a join is safe unless stopping
//! in between is worth something to the attacker, or something is said of the state in between:
//!
//! - The state is final, forks, or carries an assumption or a goal. A SECRET applies from its state onward and so moves
//!   along, and any goal moves past a step that does nothing.
//! - The first step sends, and the second gains a variable that a partner's goal reads. A run that stops in between
//!   has done the attacker a service without being the partner that the goal asks for.
//! - A SECRET applies already, and the second step gains a principal, whom the goal would then take to be honest.

use cil::{Assertion, Located, Name, Signature};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::localize::Localized;
use crate::rules::{Role, Rules, Step};

/// What is said of one state.
#[derive(Clone, Copy, Default)]
struct Marks {
    assumption: bool,
    goal: bool,
    /// A SECRET applies here, from this state or an earlier one.
    secret: bool,
}

/// Joins steps, and moves the goals to the labels that remain. A step that is joined to its child is left without a
/// parent, like the starting step, and the child takes its place.
pub fn optimize(rules: &mut Rules, localized: &mut Localized, signature: &Signature) {
    let mut marks: Vec<Vec<Marks>> = rules.roles.iter().map(|role| vec![Marks::default(); role.steps.len()]).collect();
    let mut read: FxHashMap<&Name, FxHashSet<&Name>> = FxHashMap::default();
    for (role, assumption) in &localized.assumptions {
        assumption.labels.iter().for_each(|&label| marks[*role][label as usize].assumption = true);
    }
    for (role, goal) in &localized.goals {
        for &label in &goal.labels {
            let marks = &mut marks[*role][label as usize];
            *(if matches!(goal.assertion.core(), Assertion::Secret { .. }) {
                &mut marks.secret
            } else {
                &mut marks.goal
            }) = true;
        }
        if let Some((partner, variables)) = read_from_partner(goal) {
            read.entry(partner).or_default().extend(variables);
        }
    }

    let nothing = FxHashSet::default();
    let join = |(role, marks): (&mut Role, Vec<Marks>)| {
        let read = read.get(&role.principal).unwrap_or(&nothing);
        join_steps(role, marks, read, signature)
    };
    let successors: Vec<Vec<usize>> = rules.roles.iter_mut().zip(marks).map(join).collect();
    for (role, goal) in &mut localized.goals {
        goal.labels.iter_mut().for_each(|label| *label = successors[*role][*label as usize] as u32);
    }
}

/// The role whose unfinished runs a goal looks at, with the variables that it reads there.
fn read_from_partner(goal: &Located) -> Option<(&Name, impl Iterator<Item = &Name>)> {
    let (partner, checked, variables) = match goal.assertion.core() {
        Assertion::Precedes { peer, role, variables, .. } => (peer, Some(role), variables),
        Assertion::Holds { role, variables } => (role, None, variables),
        _ => return None,
    };
    Some((partner, variables.iter().chain(checked)))
}

/// Returns, for each step, the step that it has become part of. One pass reaches the fixed point, because a step is
/// joined to its parent before its child is looked at, and a join never makes an earlier one possible.
fn join_steps(role: &mut Role, mut marks: Vec<Marks>, read: &FxHashSet<&Name>, signature: &Signature) -> Vec<usize> {
    let mut successors: Vec<usize> = (0..role.steps.len()).collect();
    for second in 1..role.steps.len() {
        let Some(first) = role.steps[second].parent else { continue };
        marks[second].secret |= marks[first].secret;
        let (one, other) = (&role.steps[first], &role.steps[second]);
        let is_only_way_on = first != 0 && !one.is_final && role.children(first).eq([second]);
        // To assign a principal may be a test, as the run's long-term values already go with some partner.
        let has_test = !other.tests.is_empty() || other.assigned.keys().any(|name| signature.is_principal(name));
        let is_certain = other.receive.is_none() && !has_test && !marks[second].assumption;
        let is_idle = other.gained.is_empty() && other.sends.is_empty();
        let is_needed = marks[first].assumption
            || marks[first].goal && !is_idle
            || !one.sends.is_empty() && other.gained.iter().any(|name| read.contains(name))
            || marks[first].secret && other.gained.iter().any(|name| signature.is_principal(name));
        if is_only_way_on && is_certain && !is_needed {
            let earlier = std::mem::take(&mut role.steps[first]);
            let later = std::mem::take(&mut role.steps[second]);
            role.steps[second] = join(earlier, later);
            marks[second].goal |= marks[first].goal;
            successors[first] = second;
        }
    }
    for step in (0..successors.len()).rev() {
        successors[step] = successors[successors[step]];
    }
    successors
}

fn join(mut first: Step, second: Step) -> Step {
    for mut message in second.sends {
        message.receiver = first.resolve(message.receiver);
        message.fields = message.fields.into_iter().map(|field| first.resolve(field)).collect();
        first.sends.push(message);
    }
    for (variable, value) in second.assigned {
        let value = first.resolve(value);
        first.assigned.insert(variable, value);
    }
    first.fresh.extend(second.fresh);
    first.gained.extend(second.gained);
    Step { is_final: second.is_final, subtree_end: second.subtree_end, ..first }
}
