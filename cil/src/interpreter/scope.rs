//! The values of terms, and the truth of statements, when their variables have values.

use std::cell::Cell;
use std::cmp::Ordering;

use rustc_hash::FxHashSet;

use super::{Fault, Scene};
use crate::prelude::TRUE;
use crate::{Message, Name, Statement, Term};

/// Evaluates terms in which every variable must have a value.
pub(super) struct Scope<'s> {
    scene: &'s Scene<'s>,
    order: &'s [Term],
    lookup: &'s dyn Fn(&Name) -> Option<Term>,
    cancelled: Cell<bool>,
}

impl<'s> Scope<'s> {
    pub fn new(scene: &'s Scene<'s>, order: &'s [Term], lookup: &'s dyn Fn(&Name) -> Option<Term>) -> Self {
        Scope { scene, order, lookup, cancelled: Cell::new(false) }
    }

    pub fn value(&self, term: &Term) -> Result<Term, Fault> {
        let algebra = self.scene.algebra();
        let unbound = Cell::new(None);
        let mut evaluator = algebra.evaluator();
        let value = evaluator.evaluate(term, &|name| {
            let value = (self.lookup)(name);
            if value.is_none() && algebra.signature().is_variable(name) {
                unbound.set(Some(name.clone()));
            }
            value
        })?;
        self.cancelled.set(self.cancelled.get() || evaluator.cancelled());
        unbound.take().map_or(Ok(value), |variable| Err(Fault::Unbound(variable)))
    }

    pub fn values(&self, terms: &[Term]) -> Result<Vec<Term>, Fault> {
        let mut values = Vec::with_capacity(terms.len());
        for term in terms {
            values.push(if term.is_unknown() { term.clone() } else { self.value(term)? });
        }
        Ok(values)
    }

    pub fn message(&self, message: &Message) -> Result<Message, Fault> {
        let address = |term| self.value(term).unwrap_or_else(|_| Term::unknown());
        let (sender, receiver) = (address(&message.sender), address(&message.receiver));
        Ok(Message { sender, receiver, fields: self.values(&message.fields)?, arrow: message.arrow })
    }

    pub fn require(&self, statements: &[Statement]) -> Result<(), Fault> {
        statements.iter().try_for_each(|statement| match self.holds(statement)? {
            true => Ok(()),
            false => Err(Fault::False(Box::new(statement.map_terms(&|term| term.substitute(&self.lookup))))),
        })
    }

    /// Has `ped`, `se` or `sd` cancelled in anything evaluated so far?
    pub fn cancelled(&self) -> bool {
        self.cancelled.get()
    }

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
