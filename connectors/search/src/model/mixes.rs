//! Sums into which a run mixes values that it was given. `backward::reading` says what they are for.
//!
//! A *mix* is a sum with a variable among its summands, or a variable that a run learns by undoing a sum. Either is
//! the `xor` of terms that the run itself puts together, which are no sums, and of values that it was given.

use super::Model;
use super::contents::Contents;
use super::flows::{Flows, Values};
use crate::terms::Term;

#[derive(Debug)]
pub struct Mix {
    pub template: usize,
    /// The first step that has it.
    pub step: usize,
    pub term: Term,
    pub own: Vec<Term>,
    /// Values that the attacker always knows, such as those received in clear, are left out.
    pub given: Vec<Given>,
    pub contents: Contents,
}

#[derive(Debug)]
pub struct Given {
    pub term: Term,
    /// What it can be if the attacker did not know it. `None` if anything.
    pub(super) values: Option<Values>,
}

impl Given {
    /// The mixes of earlier steps that it may be the value of.
    pub fn mixes(&self) -> &[usize] {
        self.values.as_ref().map_or(&[], |values| &values.mixes)
    }

    /// Can it be unknown to the attacker, and yet no mix?
    pub fn may_be_plain(&self) -> bool {
        self.values.as_ref().is_none_or(|values| !values.terms.is_empty())
    }
}

impl Model<'_> {
    /// The mixes in the order of [`Flows::mixed`], without their contents.
    pub(super) fn find_mixes(&self, flows: &Flows) -> Vec<Mix> {
        let mix = |&(term, template, step): &(Term, usize, usize)| {
            let (own, given) = self.take_apart(flows, term);
            let given = given.into_iter().map(|term| {
                let mut values = flows.values(term);
                if let Some(values) = &mut values {
                    values.terms.extend(self.sources.applications.get(&term));
                }
                // What the step computes may come from a mix of the same step, and that is not earlier.
                let is_own = |&mix: &usize| matches!(flows.mixed[mix], (_, t, s) if (t, s) == (template, step));
                values.take_if(|values| flows.is_computed(term) && values.mixes.iter().any(is_own));
                Given { term, values }
            });
            let given = given.filter(|given| given.may_be_plain() || !given.mixes().is_empty()).collect();
            Mix { template, step, term, own, given, contents: Contents::default() }
        };
        flows.mixed.iter().map(mix).collect()
    }

    /// The run's own summands of a mix, and the variables and received sums that it was given.
    fn take_apart(&self, flows: &Flows, mix: Term) -> (Vec<Term>, Vec<Term>) {
        let (store, mut given) = (&self.store, Vec::new());
        let mut summands = store.summands(mix);
        // Each sum was undone for one variable, when the run held all its others, so the latest goes first.
        for &(variable, sum) in flows.undone.iter().rev() {
            if summands.contains(&variable) {
                summands = store.summands_of(summands.into_iter().chain([sum]));
                given.push(sum);
            }
        }
        let (variables, own): (Vec<Term>, _) = summands.into_iter().partition(|&term| store.is_bits_variable(term));
        given.extend(variables);
        (own, given)
    }
}
