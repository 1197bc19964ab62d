//! Termination, by the size-change principle (Lee, Jones and Ben-Amram, 2001) on dependency pairs (Arts and Giesl,
//! 2000).
//!
//! A *call* is a part of a rule's right side that some rule could rewrite at its top. Rewriting goes on for ever only
//! along an endless chain of calls. Each call passes on some of the left side's arguments, whole or in part. If every
//! cycle of calls, when repeated, keeps passing on a proper part of some argument, no chain is endless. Equations that
//! are not recursive, as those of cryptography mostly are, have no cycle at all.
//!
//! The built-in arrangements keep the size of a term, so a proper part stays smaller under them.

use std::collections::BTreeMap;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;
use petgraph::visit::EdgeRef;
use rustc_hash::FxHashSet;

use super::system::{Kind, System};
use super::{Blamed, Fault, loops};
use crate::Term;
use crate::prelude::XOR;

/// The most chains of calls that are compared.
const FUEL: usize = 200_000;

/// For an argument of the first rule and one of the last: is the second a proper part of the first, or only no larger?
type SizeChange = BTreeMap<(usize, usize), bool>;

/// A chain of calls from one rule to another.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Chain {
    from: usize,
    to: usize,
    change: SizeChange,
}

pub fn check(system: &System) -> Result<(), Blamed> {
    let mut calls: DiGraph<(), &Term, usize> = DiGraph::default();
    let nodes: Vec<_> = system.rules.iter().map(|_| calls.add_node(())).collect();
    for (from, rule) in system.rules.iter().enumerate().filter(|(_, rule)| rule.kind == Kind::Equation) {
        // A proper part of the left side has been rewritten already.
        let is_new = |call: &&Term| !rule.left.args.iter().any(|arg| parts(arg).contains(call));
        for call in rule.right.subterms().filter(|call| system.is_defined(&call.head)).filter(is_new) {
            for &to in
                system.rewriting(&call.head).iter().filter(|&&to| may_match(system, call, &system.rules[to].left))
            {
                calls.add_edge(nodes[from], nodes[to], call);
            }
        }
    }

    for component in kosaraju_scc(&calls) {
        let members: FxHashSet<_> = component.iter().copied().collect();
        let edges = component.iter().flat_map(|&node| calls.edges(node));
        let cyclic = edges.filter(|edge| members.contains(&edge.target()));
        let cyclic: Vec<_> =
            cyclic.map(|edge| (edge.source().index(), *edge.weight(), edge.target().index())).collect();
        if let Some(call) = endless(system, &cyclic) {
            let rules: Vec<_> = component.iter().map(|node| node.index()).collect();
            let (from, call, _) = cyclic[call];
            let unproved = Fault::MayLoop { left: system.rules[from].left.clone(), call: call.clone() };
            return Err(loops::find(system, &rules).unwrap_or((rules, unproved)));
        }
    }
    Ok(())
}

/// The term and the parts that are smaller in every instance. The operands of a sum may cancel, so they need not be.
fn parts(term: &Term) -> Vec<&Term> {
    let mut parts = vec![term];
    let mut next = 0;
    while let Some(&part) = parts.get(next) {
        parts.extend(part.args.iter().filter(|_| part.head != XOR));
        next += 1;
    }
    parts
}

/// Could the call match this left side once its arguments are rewritten? It errs toward yes.
fn may_match(system: &System, call: &Term, left: &Term) -> bool {
    let may_become = |(arg, pattern): (&Term, &Term)| {
        let is_open = system.is_variable(arg) || system.is_defined(&arg.head);
        is_open || system.is_variable(pattern) || pattern.head == XOR || may_match(system, arg, pattern)
    };
    let moves_arguments = system.regroups(&call.head) || system.algebra.structure(&call.head).1;
    call.head == left.head && (moves_arguments || call.args.iter().zip(&left.args).all(may_become))
}

/// The index of a call that begins a cycle along which nothing is seen to shrink.
fn endless(system: &System, calls: &[(usize, &Term, usize)]) -> Option<usize> {
    let mut single = Vec::new();
    for (index, &(from, call, to)) in calls.iter().enumerate() {
        let change = size_change(system, &system.rules[from].left, call);
        if system.algebra.structure(&call.head).1 {
            let swapped = change.iter().map(|(&(before, after), &shrinks)| ((before, 1 - after), shrinks));
            single.push((index, Chain { from, to, change: swapped.collect() }));
        }
        single.push((index, Chain { from, to, change }));
    }

    let (mut pending, mut seen, mut steps) = (single.clone(), FxHashSet::default(), 0);
    while let Some((first, chain)) = pending.pop() {
        if !seen.insert(chain.clone()) {
            continue;
        }
        steps += single.len();
        let repeats = chain.from == chain.to && compose(&chain.change, &chain.change) == chain.change;
        let shrinks = chain.change.iter().any(|(&(before, after), &shrinks)| before == after && shrinks);
        if repeats && !shrinks || steps > FUEL {
            return Some(first);
        }
        for (_, next) in single.iter().filter(|(_, next)| next.from == chain.to) {
            pending
                .push((first, Chain { from: chain.from, to: next.to, change: compose(&chain.change, &next.change) }));
        }
    }
    None
}

fn size_change(system: &System, left: &Term, call: &Term) -> SizeChange {
    let mut change = SizeChange::new();
    if !system.regroups(&left.head) && !system.regroups(&call.head) {
        for (before, whole) in left.args.iter().enumerate() {
            let parts = parts(whole);
            let passed = call.args.iter().enumerate().filter(|(_, arg)| parts.contains(arg));
            change.extend(passed.map(|(after, arg)| ((before, after), arg != whole)));
        }
    }
    change
}

fn compose(first: &SizeChange, second: &SizeChange) -> SizeChange {
    let mut both = SizeChange::new();
    for (&(before, middle), &early) in first {
        for (&(_, after), &late) in second.range((middle, 0)..(middle + 1, 0)) {
            *both.entry((before, after)).or_default() |= early || late;
        }
    }
    both
}
