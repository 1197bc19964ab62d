//! What goals read from the roles.

use super::Plain;
use crate::names::one_line;
use crate::roles::Role;
use crate::{Assertion, Located, Loss, Name, Term};

impl Plain<'_> {
    /// The checked role, and its steps that arrive where the goal applies, unless there are none.
    pub fn sites(&self, goal: &Located) -> Option<(&Role, Vec<usize>)> {
        let role = self.all.named(&goal.role)?;
        let steps = goal.commitments(role);
        (!steps.is_empty()).then_some((role, steps))
    }

    /// The value of a variable after this step.
    pub fn value(&self, role: &Role, step: usize, variable: &Name) -> Term {
        role.expand(step, &Term::name(variable.clone()))
    }

    /// Names an entry of `Spec::goals` in one line, with its number from 1: `g2, line 13: SECRET Nb, for B`.
    pub fn heading(&self, index: usize) -> String {
        let goal = &self.spec.goals[index];
        let role = self.all.named(&goal.role);
        format!("g{}, {}", index + 1, role.map_or_else(|| one_line(&goal.role), |role| goal.title(role)))
    }

    /// One warning for each environment, since only the open scenario is exported.
    pub fn environment_warnings(&self) -> Vec<String> {
        let warning = |name| format!("environment {name} is left out: {} checks the open scenario", self.target);
        self.spec.environments.iter().map(|environment| warning(one_line(&environment.name))).collect()
    }
}

/// On each path, the first step after which a run has sent or received and holds all the variables.
pub fn first_holding(role: &Role, variables: &[&Name]) -> Vec<usize> {
    let steps = role.witnesses(variables);
    let is_first = |&step: &usize| role.steps[step].parent.is_none_or(|parent| steps.binary_search(&parent).is_err());
    steps.iter().copied().filter(is_first).collect()
}

/// The variables, other than principals, whose values a goal reads.
pub(super) fn named(goal: &Located) -> Vec<&Name> {
    let mut names: Vec<&Name> = match goal.assertion.core() {
        Assertion::Secret { variable, .. } => vec![variable],
        Assertion::Precedes { variables, .. } | Assertion::Holds { variables, .. } => variables.iter().collect(),
        Assertion::Agree { variables, keys, .. } => variables.iter().chain(keys).collect(),
        Assertion::Statement(statement) => {
            statement.terms().into_iter().flat_map(Term::subterms).map(|term| &term.head).collect()
        }
        Assertion::Alive { .. } | Assertion::Believes { .. } | Assertion::Knows { .. } => Vec::new(),
    };
    names.extend(goal.losses.iter().filter_map(|loss| if let Loss::Old(name) = loss { Some(name) } else { None }));
    names
}
