//! The last check of the terms that a pattern takes to be in normal form.
//!
//! During the search a quick match finds most terms that rewrite in every instance. A trace gives each variable a new
//! value, so it also rewrites if a rule matches after a rearrangement, or for the types that those values happen to
//! get.

use super::pattern::Constraint;
use super::{Search, Stop};
use crate::terms::{Kind, Sort, Store, Term};

/// When a rule applies to a term without binding its variables.
pub enum Rewrites {
    Always,
    /// Unless one of these variables has the sort that goes with it.
    Unless(Vec<(Term, Sort)>),
    /// That depends on what a sum or power comes to.
    Perhaps,
}

impl Search<'_, '_> {
    /// How some term that must be normal could rewrite in the trace.
    pub(super) fn generic_rewrite(&mut self) -> Option<Rewrites> {
        let mut found = None;
        for &constraint in &self.pattern.constraints {
            let Constraint::Normal(term) = constraint else { continue };
            for rule in &self.model.rewrites {
                match rewrites(&mut self.store, rule.left, term) {
                    Some(Rewrites::Perhaps) => found = Some(Rewrites::Perhaps),
                    None => {}
                    certain => return certain,
                }
            }
        }
        found
    }

    pub(super) fn avoid_rewrite(&mut self, variables: &[(Term, Sort)]) -> Result<(), Stop> {
        variables.iter().try_for_each(|&(variable, sort)| self.branch(|search| search.store.restrict(variable, sort)))
    }
}

fn rewrites(store: &mut Store, left: Term, term: Term) -> Option<Rewrites> {
    let term = store.follow(term);
    if store.head(left) != store.head(term) {
        return None;
    }
    let parts = store.subterms(term);
    // The unifier may solve a sum for a variable of the term, although one of the rule would have done.
    let has_sum = parts.iter().any(|&part| store.kind(part) == Kind::Xor);
    let variables = parts.into_iter().filter(|&part| store.kind(part) == Kind::Var);
    let variables: Vec<_> = variables.map(|variable| (variable, store.sort(variable))).collect();
    let (unsettled, mut found) = (store.unsettled_sorts(), None);
    store.trial(|store| {
        store.unify(left, term)
            && store.any_solution(&mut |store| {
                let values: Vec<Term> = variables.iter().map(|&(variable, _)| store.value(variable)).collect();
                let is_free =
                    |(i, value): (usize, &Term)| store.kind(*value) == Kind::Var && !values[..i].contains(value);
                if !values.iter().enumerate().all(is_free) {
                    found = has_sum.then_some(Rewrites::Perhaps);
                    return false;
                }
                let lost = variables.iter().zip(values).map(|(&(own, sort), value)| (own, sort - store.sort(value)));
                let lost: Vec<_> = lost.filter(|(_, sort)| !sort.is_empty()).collect();
                found = Some(match store.approximation().is_some() || store.unsettled_sorts() > unsettled {
                    true => Rewrites::Perhaps,
                    false if lost.is_empty() => Rewrites::Always,
                    false => Rewrites::Unless(lost),
                });
                true
            })
    });
    found
}
