//! Follows the flows into a variable back to the terms that honest runs build.

use rustc_hash::FxHashSet;

use super::{Flow, Flows};
use crate::terms::{Head, Kind, Sort, Term};

/// The terms that a variable can stand for.
#[derive(Debug, Default)]
pub struct Values {
    /// Those that are no mixes.
    pub terms: Vec<Term>,
    /// Indices into [`Flows::mixed`].
    pub mixes: Vec<usize>,
    /// Can it also be a concatenation or list of several?
    pub several: bool,
}

impl Flows<'_> {
    /// Is it a sum with a variable among its summands, or a variable that is learned by undoing a sum?
    pub fn is_mixed(&self, term: Term) -> bool {
        match self.store.kind(term) {
            Kind::Xor => self.store.summands(term).iter().any(|&summand| self.store.is_bits_variable(summand)),
            Kind::Var => self.undone.iter().any(|&(variable, _)| variable == term),
            _ => false,
        }
    }

    /// The term's index in [`Flows::mixed`]. A mix that is part of a law has none.
    pub fn mix(&self, term: Term) -> Option<usize> {
        self.mixed.binary_search_by_key(&term, |&(mixed, ..)| mixed).ok()
    }

    pub fn is_computed(&self, variable: Term) -> bool {
        self.computed.contains(&variable)
    }

    /// What a variable or a received sum can stand for, or `None` if anything. For the value of an application that a
    /// run computes, the application itself is left out.
    pub fn values(&self, variable: Term) -> Option<Values> {
        let (store, applications) = (self.store, &self.model.sources.applications);
        let sort = store.sort(variable);
        let holds_lists = sort.meets(Sort::CAT | store.classes[Head::CON.sym() as usize]);
        let mut values = Values::default();
        let mut seen = FxHashSet::default();
        let (mut pending, mut is_first) = (vec![(variable, false)], true);
        while let Some((term, in_part)) = pending.pop() {
            // If the variable comes up again it is that of another run, whose application counts.
            let is_own = std::mem::take(&mut is_first);
            if !is_own && !seen.insert((term, in_part)) {
                continue;
            }
            let head = store.head(term);
            values.several |= in_part && holds_lists;
            if !is_own && self.is_mixed(term) {
                // Its value may be a list that the attacker has mixed in, and a part of that is not its value.
                values.mixes.push(self.mix(term).filter(|_| !(in_part && self.splits_lists))?);
                continue;
            } else if is_own || head.kind() == Kind::Var {
                if store.sort(term).within(self.model.known) || !in_part && !store.sort(term).meets(sort) {
                    continue;
                }
                pending.extend(applications.get(&term).filter(|_| !is_own).map(|&term| (term, in_part)));
                for flow in self.into.get(&term)? {
                    pending.push(match *flow {
                        Flow::Whole(term) => (term, in_part),
                        Flow::Part(term) => (term, true),
                        Flow::Anything => return None,
                    });
                }
                continue;
            }
            if head == Head::XOR || in_part && head.is_pair() {
                let parts = if head == Head::XOR { store.summands(term) } else { store.args(term) };
                pending.extend(parts.into_iter().map(|part| (part, in_part)));
            }
            // Another exponent can change the type of a power.
            let may_fit =
                store.sort(term).meets(sort) || self.model.may_lower(head) && sort.meets(store.skey | store.nat);
            if !(in_part && head.is_pair()) && (values.several || may_fit) {
                values.terms.push(term);
            }
        }
        values.mixes.sort_unstable();
        values.mixes.dedup();
        Some(values)
    }
}
