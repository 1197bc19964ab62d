//! The truth of statements about values.

use std::cmp::Ordering;

use rustc_hash::FxHashSet;

use super::state::Scope;
use super::{Fault, Scene};
use crate::prelude::TRUE;
use crate::{Statement, Term};

impl Scene<'_> {
    /// Are two normal forms the same value? It is a fault to ask if an undecided axiom could make them so.
    pub(super) fn equal(&self, one: &Term, other: &Term) -> Result<bool, Fault> {
        if one == other {
            return Ok(true);
        }
        let doubt = [one, other].into_iter().find_map(|value| Some((value, self.algebra().undecided(value)?)));
        doubt.map_or(Ok(false), |(value, axiom)| {
            let axiom = axiom.source.as_ref().map_or_else(|| format!("{:?}", axiom.law), |source| source.text.clone());
            Err(Fault::Undecided { value: value.clone(), axiom })
        })
    }

    /// Is each pair equal? One pair that is known to differ settles it.
    pub(super) fn all_equal<'t>(&self, pairs: impl Iterator<Item = (&'t Term, &'t Term)>) -> Result<bool, Fault> {
        all(pairs.map(|(one, other)| self.equal(one, other)))
    }
}

/// A conjunction, which is false if any part is, even if another part cannot be judged.
fn all(parts: impl Iterator<Item = Result<bool, Fault>>) -> Result<bool, Fault> {
    let mut verdict = Ok(true);
    for part in parts {
        match part {
            Ok(true) => {}
            Ok(false) => return part,
            Err(_) => verdict = verdict.and(part),
        }
    }
    verdict
}

impl Scope<'_> {
    pub fn holds(&self, statement: &Statement) -> Result<bool, Fault> {
        match statement {
            Statement::Equal(one, other) => self.scene.equal(&self.value(one)?, &self.value(other)?),
            Statement::Less(one, other) => Ok(self.compare(one, other)?.is_lt()),
            Statement::LessOrEqual(one, other) => Ok(self.compare(one, other)?.is_le()),
            Statement::Boolean(term) => self.scene.equal(&self.value(term)?, &Term::name(TRUE)),
            Statement::Not(inner) => Ok(!self.holds(inner)?),
            Statement::And(parts) => all(parts.iter().map(|part| self.holds(part))),
            Statement::If { condition, then, otherwise } => match self.holds(condition)? {
                true => self.holds(then),
                false => otherwise.as_ref().map_or(Ok(true), |otherwise| self.holds(otherwise)),
            },
        }
    }

    fn compare(&self, one: &Term, other: &Term) -> Result<Ordering, Fault> {
        let (one, other) = (self.value(one)?, self.value(other)?);
        if self.scene.equal(&one, &other)? {
            return Ok(Ordering::Equal);
        } else if one.is_numeral() && other.is_numeral() {
            return Ok(magnitude(&one).cmp(&magnitude(&other)));
        }
        let place = |value: Term| self.order.iter().position(|other| *other == value).ok_or(Fault::Unordered(value));
        Ok(place(one)?.cmp(&place(other)?))
    }
}

/// Sorts numerals by their value.
fn magnitude(numeral: &Term) -> (usize, &str) {
    (numeral.head.len(), &numeral.head)
}

/// Checks that a list of normal forms can be extended to a strict total order that agrees with the numerals.
pub fn check_order(order: &[Term]) -> Result<(), Fault> {
    let distinct = order.iter().collect::<FxHashSet<_>>().len() == order.len();
    let ascending = order.iter().filter(|value| value.is_numeral()).map(magnitude).is_sorted();
    (distinct && ascending).then_some(()).ok_or(Fault::BadOrder)
}
