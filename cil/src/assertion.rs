//! What goals, assumptions and tests say. Roles are named here by their principal variables.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Name, Term};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Assertion {
    /// With no `principals`, all that the run holds are taken to be honest; else only those and the role's own.
    Secret {
        variable: Name,
        principals: Vec<Name>,
    },
    /// The principal that `role` calls `peer` has sent or received in some run.
    Alive {
        peer: Name,
        role: Name,
    },
    /// A run of `peer` has sent or received, and holds the same `peer`, `role` and `variables`. If `injective`, there
    /// are at least as many such runs as there are honest runs of `role` that have arrived here with these values.
    Precedes {
        peer: Name,
        role: Name,
        variables: Vec<Name>,
        injective: bool,
    },
    /// A finished run of the first role and one of another, which agree on the `keys` and on those of the `roles` that
    /// both hold, agree on the `variables` that both hold.
    Agree {
        roles: Vec<Name>,
        variables: Vec<Name>,
        keys: Vec<Name>,
    },
    /// For the checked role itself, its state holds the variables. For another, a run of that role, by the principal
    /// that the checked run calls so, has sent or received and holds the same values.
    Holds {
        role: Name,
        variables: Vec<Name>,
    },
    Believes {
        role: Name,
        assertion: Box<Assertion>,
    },
    Knows {
        role: Name,
        assertion: Box<Assertion>,
    },
    Statement(Statement),
}

impl Assertion {
    /// Is such a goal judged when the trace ends, and not when a run arrives at one of its nodes?
    pub fn is_judged_at_end(&self) -> bool {
        matches!(self.core(), Assertion::Secret { .. } | Assertion::Agree { .. })
    }

    /// The assertion inside any `BELIEVES` or `KNOWS`, which only choose the role that it is checked for.
    pub fn core(&self) -> &Assertion {
        match self {
            Assertion::Believes { assertion, .. } | Assertion::Knows { assertion, .. } => assertion.core(),
            other => other,
        }
    }
}

/// A condition on values. `>` and `>=` are written with their sides swapped.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Statement {
    Equal(Term, Term),
    Less(Term, Term),
    LessOrEqual(Term, Term),
    /// A Boolean term, which holds if its normal form is `true`.
    Boolean(Term),
    Not(Box<Statement>),
    And(Vec<Statement>),
    /// Without `otherwise`, it holds when the condition fails.
    If {
        condition: Box<Statement>,
        then: Box<Statement>,
        otherwise: Option<Box<Statement>>,
    },
}

impl Statement {
    /// The terms that the statement compares, left to right.
    pub fn terms(&self) -> Vec<&Term> {
        match self {
            Statement::Equal(a, b) | Statement::Less(a, b) | Statement::LessOrEqual(a, b) => vec![a, b],
            Statement::Boolean(term) => vec![term],
            Statement::Not(inner) => inner.terms(),
            Statement::And(parts) => parts.iter().flat_map(Statement::terms).collect(),
            Statement::If { condition, then, otherwise } => {
                [condition, then].into_iter().chain(otherwise).flat_map(|part| part.terms()).collect()
            }
        }
    }

    /// The statements right inside this one.
    pub fn parts(&self) -> Vec<&Statement> {
        match self {
            Statement::Not(inner) => vec![inner],
            Statement::And(parts) => parts.iter().collect(),
            Statement::If { condition, then, otherwise } => {
                [condition, then].into_iter().chain(otherwise).map(Box::as_ref).collect()
            }
            _ => Vec::new(),
        }
    }

    /// The statements that it joins by `AND`, at any depth, or else itself.
    pub fn conjuncts(&self) -> Vec<&Statement> {
        match self {
            Statement::And(parts) => parts.iter().flat_map(Statement::conjuncts).collect(),
            _ => vec![self],
        }
    }

    /// The sides of each equation among its conjuncts, both ways round.
    pub fn equations(&self) -> impl Iterator<Item = (&Term, &Term)> {
        let sides = self.conjuncts().into_iter().filter_map(|conjunct| match conjunct {
            Statement::Equal(a, b) => Some([(a, b), (b, a)]),
            _ => None,
        });
        sides.flatten()
    }

    /// Is a Boolean term, which is compared with `true`, anywhere in it?
    pub fn has_bare_boolean(&self) -> bool {
        matches!(self, Statement::Boolean(_)) || self.parts().into_iter().any(Statement::has_bare_boolean)
    }

    pub fn map_terms(&self, f: &impl Fn(&Term) -> Term) -> Statement {
        let boxed = |part: &Statement| Box::new(part.map_terms(f));
        match self {
            Statement::Equal(a, b) => Statement::Equal(f(a), f(b)),
            Statement::Less(a, b) => Statement::Less(f(a), f(b)),
            Statement::LessOrEqual(a, b) => Statement::LessOrEqual(f(a), f(b)),
            Statement::Boolean(term) => Statement::Boolean(f(term)),
            Statement::Not(inner) => Statement::Not(boxed(inner)),
            Statement::And(parts) => Statement::And(parts.iter().map(|part| part.map_terms(f)).collect()),
            Statement::If { condition, then, otherwise } => Statement::If {
                condition: boxed(condition),
                then: boxed(then),
                otherwise: otherwise.as_deref().map(boxed),
            },
        }
    }
}

/// What `DESPITE` gives the attacker. An attack may use any of a goal's losses, or none.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Loss {
    /// This principal's secrets from the start, if no other principal of the checked run is the same one.
    Exposed(#[schemars(with = "String")] Name),
    /// This principal's secrets, once the checked run has finished.
    Later(#[schemars(with = "String")] Name),
    /// This variable of any run that finished before the checked run first sent or received.
    Old(#[schemars(with = "String")] Name),
}
