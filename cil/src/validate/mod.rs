//! What makes a spec well formed. Connectors rely on all of it, and the readers return no spec that lacks any.

mod environments;
mod goals;
mod rules;
mod scope;
mod symbols;
mod types;

use std::fmt;

use crate::roles::Roles;
use crate::{Signature, Spec};
use scope::Scope;

/// One of the lists of a [`Spec`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Symbols,
    Slots,
    Axioms,
    Assumptions,
    Rules,
    Goals,
    Environments,
    Finals,
    AnyAtom,
    Arrows,
}

impl Part {
    /// The name of the list, in the model and in JSON.
    pub fn field(self) -> &'static str {
        self.names().0
    }

    fn names(self) -> (&'static str, &'static str) {
        match self {
            Part::Symbols => ("symbols", "symbol"),
            Part::Slots => ("slots", "slot"),
            Part::Axioms => ("axioms", "axiom"),
            Part::Assumptions => ("assumptions", "assumption"),
            Part::Rules => ("rules", "rule"),
            Part::Goals => ("goals", "goal"),
            Part::Environments => ("environments", "environment"),
            Part::Finals => ("finals", "final state"),
            Part::AnyAtom => ("any_atom", "any-atom variable"),
            Part::Arrows => ("arrows", "arrow"),
        }
    }

    /// Checks each entry of this list, and blames the first that fails.
    fn each<'a, T>(self, entries: &'a [T], mut check: impl FnMut(&'a T) -> Checked) -> Result<(), Invalid> {
        let mut entries = entries.iter().enumerate();
        entries.try_for_each(|(index, entry)| check(entry).map_err(|problem| self.at(index, problem)))
    }

    fn at(self, index: usize, problem: String) -> Invalid {
        Invalid { entry: Some((self, index)), problem }
    }
}

/// The first fault of a spec.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct Invalid {
    /// The entry at fault, by its index from 0.
    pub entry: Option<(Part, usize)>,
    pub problem: String,
}

impl fmt::Display for Invalid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.entry {
            Some((part, index)) => write!(f, "in {} {}: {}", part.names().1, index + 1, self.problem),
            None => f.write_str(&self.problem),
        }
    }
}

/// A value, or what is wrong with the entry in hand.
type Checked<T = ()> = Result<T, String>;

macro_rules! require {
    ($condition:expr, $($problem:tt)+) => {
        if !$condition {
            return Err(format!($($problem)+));
        }
    };
}
use require;

/// Checks a spec that was built in code. [`read`](crate::read) does so for those of a file.
pub fn validate(spec: &Spec) -> Result<(), Invalid> {
    let whole = |problem| Invalid { entry: None, problem };
    scope::identifier(&spec.name).map_err(whole)?;
    let signature = Signature::new(&spec.symbols);
    let local = spec.environments.iter().flat_map(|environment| &environment.symbols).collect();
    let scope = Scope::new(&signature, &local);
    symbols::check(&spec.symbols, &scope)?;
    Part::Axioms.each(&spec.axioms, |axiom| scope.law(&axiom.law))?;
    rules::check(spec, &scope)?;
    // Unfolding the roles walks the assumptions, so their depth is checked first.
    Part::Assumptions.each(&spec.assumptions, |assumption| goals::well_named(assumption, &scope))?;
    Part::Goals.each(&spec.goals, |goal| goals::well_named(goal, &scope))?;

    let roles = Roles::new(spec).map_err(|error| {
        let first = spec.rules.iter().position(|rule| rule.to.role == error.role);
        Invalid { entry: first.map(|rule| (Part::Rules, rule)), problem: error.to_string() }
    })?;
    rules::check_unfolded(spec, &roles, &scope)?;
    goals::check(spec, &roles, &scope)?;
    environments::check(&spec.environments, &roles, &scope)?;
    types::check(spec, &roles, &signature)
}
