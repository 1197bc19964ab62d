//! Looks for a loop to show: a left side that rewrites to a term with an instance of that left side in it.

use std::collections::VecDeque;

use super::system::{Kind, System, replace};
use super::{Blamed, Fault};
use crate::Term;
use crate::algebra::{Bindings, bound};

/// The most rules that a loop is sought from, the most terms tried for each, and the most names in one of those.
const MAX_STARTS: usize = 32;
const MAX_TERMS: usize = 256;
const MAX_SIZE: usize = 256;

pub fn find(system: &System, suspects: &[usize]) -> Option<Blamed> {
    let mut suspects = suspects.to_vec();
    suspects.sort_unstable();
    suspects.into_iter().rev().take(MAX_STARTS).find_map(|rule| from(system, rule))
}

/// Searches breadth first, so the loop is a shortest one from this rule.
fn from(system: &System, start: usize) -> Option<Blamed> {
    let (left, right) = (&system.rules[start].left, &system.rules[start].right);
    let mut pending = VecDeque::from([(vec![start], vec![left.clone(), right.clone()])]);
    for _ in 0..MAX_TERMS {
        let (rules, steps) = pending.pop_front()?;
        let last = &steps[steps.len() - 1];
        if last.subterms().nth(MAX_SIZE).is_some() {
            continue;
        } else if last.subterms().any(|part| matched(system, left, part).is_some()) {
            return Some((rules, Fault::Loops { steps }));
        }
        for (position, part) in last.subterms().enumerate() {
            for &index in system.rewriting(&part.head) {
                let rule = &system.rules[index];
                if rule.kind == Kind::Equation
                    && pending.len() < MAX_TERMS
                    && let Some(bindings) = matched(system, &rule.left, part)
                {
                    let result = rule.right.substitute(&|name| bound(&bindings, name).cloned());
                    let next = replace(last, position, &result);
                    pending.push_back(([&rules[..], &[index]].concat(), [&steps[..], &[next]].concat()));
                }
            }
        }
    }
    None
}

fn matched(system: &System, pattern: &Term, term: &Term) -> Option<Bindings> {
    system.algebra.matches(pattern, term, &[]).ok()?.into_iter().next()
}
