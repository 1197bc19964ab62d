//! The part of a run's history that a proof about some messages, its *subject*, goes through.
//!
//! Each message that the run has heard doubles the cases of a proof, since the attacker or a run may have made it. Leaving
//! a condition out only weakens the premises, so it can cost a proof but not make a wrong one.

use cil::{Name, Term};
use rustc_hash::FxHashSet;

use crate::model::Condition;

/// How many of a run's latest messages a proof may always use.
const RECENT: usize = 2;

pub fn relevant(subject: &[Term], mut history: Vec<Condition>) -> Vec<Condition> {
    let typed = history.iter().filter(|condition| matches!(condition, Condition::Typed(..)));
    let learned = names(typed.flat_map(Condition::terms)).collect();
    history.reverse();
    drop_old_messages(&mut history, subject, &learned);
    drop_unused_variables(&mut history, subject, &learned);
    history.reverse();
    history
}

/// Keeps the latest messages, and those from which the run has learned a part of the subject.
fn drop_old_messages(latest_first: &mut Vec<Condition>, subject: &[Term], learned: &FxHashSet<Name>) {
    let (mut parts, mut heard): (FxHashSet<Name>, _) = (names(subject).collect(), 0);
    latest_first.retain(|condition| {
        let has_part = names(condition.terms()).any(|name| learned.contains(&name) && parts.contains(&name));
        match condition {
            Condition::Equal(left, _) if has_part || parts.contains(&left.head) => {
                parts.extend(names(condition.terms()));
            }
            Condition::Heard(_) if heard < RECENT || has_part => heard += 1,
            Condition::Heard(_) => return false,
            _ => {}
        }
        true
    });
}

/// Drops the type or value of each variable that nothing else speaks of.
fn drop_unused_variables(latest_first: &mut Vec<Condition>, subject: &[Term], learned: &FxHashSet<Name>) {
    let is_definition = |condition: &Condition| match condition {
        Condition::Equal(left, right) => {
            left.args.is_empty() && !right.args.is_empty() && !learned.contains(&left.head)
        }
        _ => matches!(condition, Condition::Typed(..)),
    };
    let others = latest_first.iter().filter(|condition| !is_definition(condition));
    let mut used: FxHashSet<Name> = names(others.flat_map(Condition::terms).chain(subject)).collect();
    latest_first.retain(|condition| {
        let is_kept = !is_definition(condition) || used.contains(&condition.terms()[0].head);
        used.extend(names(condition.terms()).filter(|_| is_kept));
        is_kept
    });
}

fn names<'t>(terms: impl IntoIterator<Item = &'t Term>) -> impl Iterator<Item = Name> {
    terms.into_iter().flat_map(Term::subterms).filter_map(Term::as_name).cloned()
}
