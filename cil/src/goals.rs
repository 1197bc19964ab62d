//! Goals in terms of the steps of roles: where each is judged, whom it trusts, and which runs can back it.

use crate::names::one_line;
use crate::roles::{Role, Roles, Step};
use crate::{Assertion, Located, Loss, Name, Signature, Spec, Statement};

/// A goal that asks for a run of role `peer` which has sent or received, and holds the same `variables`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Correspondence<'a> {
    pub peer: &'a Name,
    /// Each once, the peer's principal first.
    pub variables: Vec<&'a Name>,
    pub injective: bool,
}

/// One way to break `AGREE`: a run of `other` has finished at step `end`, holds the `same` values as the checked run,
/// and holds another value for one of the variables that `must_agree`.
#[derive(Clone, Debug)]
pub struct Comparison<'a> {
    pub other: &'a Role,
    pub end: usize,
    pub same: Vec<&'a Name>,
    pub must_agree: Vec<&'a Name>,
}

impl Located {
    /// The steps of its role that arrive at one of its states.
    pub fn arrivals(&self, role: &Role) -> Vec<usize> {
        (0..role.steps.len()).filter(|&step| self.labels.contains(&role.steps[step].label)).collect()
    }

    /// The arrivals from which a goal applies whichever way the run goes on.
    pub fn commitments(&self, role: &Role) -> Vec<usize> {
        let (mut arrivals, before) = (self.arrivals(role), self.before_arrivals(role));
        arrivals.retain(|&step| !before[step]);
        arrivals
    }

    /// The steps at or after one of its states, but for those of a `SECRET` that have left the way to a later one.
    pub fn onward(&self, role: &Role) -> Vec<usize> {
        let (commitments, before) = (self.commitments(role), self.before_arrivals(role));
        let is_committed = |step: &Step| commitments.iter().any(|&own| role.steps[own].label == step.label);
        let committed = role.at_or_after(is_committed);
        let mut steps = role.at_or_after(|step| self.labels.contains(&step.label));
        steps.retain(|step| before[*step] || committed.binary_search(step).is_ok());
        steps
    }

    /// For each step, whether it is on the way to a later state of a `SECRET`.
    fn before_arrivals(&self, role: &Role) -> Vec<bool> {
        let mut before = vec![false; role.steps.len()];
        if let Assertion::Secret { .. } = self.assertion.core() {
            for (index, step) in role.steps.iter().enumerate().rev() {
                if let Some(parent) = step.parent {
                    before[parent] |= before[index] || self.labels.contains(&step.label);
                }
            }
        }
        before
    }

    /// The steps after which a run is judged.
    pub fn judged(&self, role: &Role) -> Vec<usize> {
        if self.assertion.is_judged_at_end() { self.onward(role) } else { self.arrivals(role) }
    }

    /// The principals that it takes to be honest after this step.
    pub fn trusted<'r>(&self, role: &'r Role, step: usize, signature: &Signature) -> Vec<&'r Name> {
        let mut names = role.principals(step, signature);
        if let Assertion::Secret { principals, .. } = self.assertion.core() {
            names.retain(|&name| principals.is_empty() || principals.contains(name) || *name == role.principal);
        }
        names
    }

    /// Does it expose a principal for which the role has a second name, or a constant?
    pub fn exposes_an_alias(&self, role: &Role) -> bool {
        self.losses.iter().any(|loss| matches!(loss, Loss::Exposed(name) if role.names_of(name, 0).len() > 1))
    }

    /// What `PRECEDES` asks for, or `HOLDS` about another role.
    pub fn correspondence(&self, role: &Role) -> Option<Correspondence<'_>> {
        let (peer, own, listed, injective) = match self.assertion.core() {
            Assertion::Precedes { peer, role, variables, injective } => (peer, Some(role), variables, *injective),
            Assertion::Holds { role: peer, variables } if *peer != role.principal => (peer, None, variables, false),
            _ => return None,
        };
        let mut variables = vec![peer];
        for variable in own.into_iter().chain(listed) {
            if !variables.contains(&variable) {
                variables.push(variable);
            }
        }
        Some(Correspondence { peer, variables, injective })
    }

    /// Is it a `HOLDS` about the checked role itself, which is true after this step?
    pub fn is_met_by_state(&self, role: &Role, step: usize) -> bool {
        let Assertion::Holds { role: holder, variables } = self.assertion.core() else { return false };
        *holder == role.principal && variables.iter().all(|variable| role.held(step).contains(&variable))
    }

    /// What `AGREE` compares a run with after this step.
    pub fn comparisons<'a>(&'a self, all: &'a Roles, role: &Role, step: usize) -> Vec<Comparison<'a>> {
        let Assertion::Agree { roles, variables, keys } = self.assertion.core() else { return Vec::new() };
        let mut comparisons = Vec::new();
        for other in all.roles.iter().filter(|other| other.name != role.name && roles.contains(&other.principal)) {
            for end in (0..other.steps.len()).filter(|&end| other.steps[end].is_final) {
                let (ours, theirs) = (role.held(step), other.held(end));
                let both_hold = |variable: &&Name| ours.contains(variable) && theirs.contains(variable);
                let same = roles.iter().chain(keys).filter(both_hold).collect();
                let must_agree: Vec<_> = variables.iter().filter(both_hold).collect();
                if !must_agree.is_empty() && keys.iter().all(|key| both_hold(&key)) {
                    comparisons.push(Comparison { other, end, same, must_agree });
                }
            }
        }
        comparisons
    }

    /// Words that name it in an export, such as `secret`, `Nb`, `for`, `B`. Two goals may have the same words.
    pub fn words<'a>(&'a self, role: &'a Role) -> Vec<&'a str> {
        let (kind, subject, variables): (&[&str], _, &[Name]) = match self.assertion.core() {
            Assertion::Secret { variable, .. } => (&["secret"], Some(variable), &[]),
            Assertion::Alive { peer, .. } => (&["alive"], Some(peer), &[]),
            Assertion::Precedes { peer, variables, injective: false, .. } => (&["precedes"], Some(peer), variables),
            Assertion::Precedes { peer, variables, .. } => (&["injective", "precedes"], Some(peer), variables),
            Assertion::Agree { variables, .. } => (&["agree"], None, variables),
            Assertion::Holds { role, variables } => (&["holds"], Some(role), variables),
            _ => (&["statement"], None, &[]),
        };
        let mut words = kind.to_vec();
        words.extend(subject.into_iter().chain(variables).map(Name::as_str));
        words.extend(["for", &role.principal]);
        words.extend(self.losses.first().map(|_| "despite"));
        words.extend(self.losses.iter().flat_map(|loss| match loss {
            Loss::Exposed(name) => ["exposed", name],
            Loss::Later(name) => ["later", name],
            Loss::Old(name) => ["old", name],
        }));
        words
    }

    /// One line of plain text for a comment or warning, such as `line 13: SECRET Nb, for B`.
    pub fn title(&self, role: &Role) -> String {
        match &self.source {
            Some(source) => format!("line {}: {}, for {}", source.line, one_line(&source.text), role.principal),
            None => self.words(role).join(" "),
        }
    }
}

impl Roles {
    /// The statements that the roles test or assume, and those that are goals.
    pub fn statements<'a>(&'a self, spec: &'a Spec) -> impl Iterator<Item = &'a Statement> {
        let goals = spec.goals.iter().filter_map(|goal| match goal.assertion.core() {
            Assertion::Statement(statement) => Some(statement),
            _ => None,
        });
        let steps = self.roles.iter().flat_map(|role| &role.steps);
        steps.flat_map(|step| step.tests.iter().chain(&step.assumed)).chain(goals)
    }
}
