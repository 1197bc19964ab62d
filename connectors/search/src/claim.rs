//! Claims: the questions about one role's runs that a goal comes down to.

use cil::roles::Role;
use cil::{Assertion, Located, Loss, Name};
use rustc_hash::FxHashMap;

use crate::model::{Access, Model, Template};
use crate::terms::{Head, Kind, Sort, Term};

/// What a run with honest principals relies on when it gets to one of some steps.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Claim {
    pub role: usize,
    pub steps: Vec<usize>,
    /// The principals taken to be honest beside the run's own. If empty, all that it holds.
    pub trusted: Vec<Name>,
    /// Does it also speak of runs that have something other than a principal for one of those? Only `--untyped` has any.
    pub is_lax: bool,
    pub kind: ClaimKind,
    pub losses: Vec<Loss>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ClaimKind {
    /// That no run gets there under the terms of the losses. Its refutation shows that the steps can be reached.
    Never,
    Secret(Name),
    Alive(Name),
    /// That `count` runs which get there with the same `variables` have as many runs of `peer` that hold those too.
    Partners {
        peer: usize,
        variables: Vec<Name>,
        count: usize,
    },
    /// That a run of `peer` holds the same `variables`, and in `slot` names this run by one of its fresh values.
    Tied {
        peer: usize,
        variables: Vec<Name>,
        slot: Name,
    },
    /// That no two runs get there with the same values of these variables.
    Unique(Vec<Name>),
    /// That a finished run of any of the `others` with the same `keys` has the same `variables`.
    Agree {
        others: Vec<usize>,
        /// Compared like the `keys`, but only where both runs hold them.
        roles: Vec<Name>,
        keys: Vec<Name>,
        variables: Vec<Name>,
    },
    /// The statement of the goal with this index.
    Statement(usize),
    Holds(Vec<Name>),
}

/// Once a run has passed `step`, the attacker does not know `secret` if all the `principals` are honest.
#[derive(Clone, Debug)]
pub struct Lemma {
    pub template: usize,
    pub step: usize,
    pub secret: Term,
    /// All that the goal would trust, on any way that the run may go on, each with what counts as honest for it.
    pub principals: Vec<(Term, Sort)>,
}

/// The lemmas of a scenario.
#[derive(Debug, Default)]
pub struct Lemmas {
    /// Those about a fresh value of the run itself, by its head.
    fresh: FxHashMap<Head, Vec<Lemma>>,
    others: Vec<Lemma>,
}

impl Lemmas {
    pub fn add(&mut self, model: &Model, claim: &Claim) {
        for lemma in claim.lemmas(model) {
            match model.store.head(lemma.secret) {
                head if head.kind() == Kind::Name => self.fresh.entry(head).or_default().push(lemma),
                _ => self.others.push(lemma),
            }
        }
    }

    /// Those that may be about a term with this head.
    pub fn about(&self, head: Head) -> impl Iterator<Item = &Lemma> {
        self.fresh.get(&head).into_iter().flatten().chain(&self.others)
    }
}

impl Claim {
    /// A claim that trusts all principals of the run, and allows no loss.
    pub fn new(role: usize, steps: Vec<usize>, kind: ClaimKind) -> Claim {
        Claim { role, steps, trusted: Vec::new(), is_lax: false, kind, losses: Vec::new() }
    }

    /// Has it losses, and none but `LATER`?
    pub fn loses_only_later(&self) -> bool {
        !self.losses.is_empty() && self.losses.iter().all(|loss| matches!(loss, Loss::Later(_)))
    }

    /// Is it that a fresh value of the run itself stays secret?
    pub fn is_makers_secret(&self, model: &Model) -> bool {
        self.lemmas(model).iter().any(|lemma| model.store.kind(lemma.secret) == Kind::Name)
    }

    /// The claim of a goal, leaving injectivity aside.
    pub fn of(model: &Model, index: usize) -> Option<Claim> {
        let goal = &model.spec.goals[index];
        let mut claim = Claim::never(model, goal)?;
        let role = &model.roles.roles[claim.role];
        claim.losses = goal.losses.clone();
        claim.kind = match (goal.assertion.core(), goal.correspondence(role)) {
            (_, Some(wanted)) => {
                let variables = wanted.variables.into_iter().cloned().collect();
                ClaimKind::Partners { peer: model.role_played_by(wanted.peer)?, variables, count: 1 }
            }
            (Assertion::Secret { variable, .. }, _) => ClaimKind::Secret(variable.clone()),
            (Assertion::Alive { peer, .. }, _) => ClaimKind::Alive(peer.clone()),
            (Assertion::Agree { roles, variables, keys }, _) => {
                claim.steps = goal.onward(role);
                let others = roles.iter().skip(1).filter_map(|name| model.role_played_by(name)).collect();
                ClaimKind::Agree { others, roles: roles.clone(), keys: keys.clone(), variables: variables.clone() }
            }
            (Assertion::Holds { variables, .. }, _) => ClaimKind::Holds(variables.clone()),
            _ => ClaimKind::Statement(index),
        };
        Some(claim)
    }

    /// The claim that no run gets to where a goal applies.
    pub fn never(model: &Model, goal: &Located) -> Option<Claim> {
        let role = model.roles.roles.iter().position(|role| role.name == goal.role)?;
        let trusted = match goal.assertion.core() {
            Assertion::Secret { principals, .. } => principals.clone(),
            _ => Vec::new(),
        };
        Some(Claim { trusted, ..Claim::new(role, goal.arrivals(&model.roles.roles[role]), ClaimKind::Never) })
    }

    /// For each unguessable fresh value, that it stays secret among honest principals. Those that hold are lemmas.
    pub fn fresh_secrets(model: &Model) -> impl Iterator<Item = Claim> {
        let secrets = model.symbols.iter().filter(|symbol| symbol.access == Access::Secret);
        secrets.filter_map(|symbol| Some((&symbol.name, symbol.maker?))).flat_map(|(name, (role, step, _))| {
            let claim = Claim::new(role, vec![step], ClaimKind::Secret(name.clone()));
            [model.untyped.then(|| Claim { is_lax: true, ..claim.clone() }), Some(claim)].into_iter().flatten()
        })
    }

    /// Those of the principals that it trusts, each with what it can be.
    pub fn trusted<'t>(
        &'t self,
        model: &'t Model,
        principals: impl Iterator<Item = &'t (Name, Term)>,
    ) -> impl Iterator<Item = (Term, Sort)> {
        let (role, sorts) = (&model.roles.roles[self.role], &model.sorts);
        principals.filter(|(name, _)| self.trusts(role, name)).map(|(name, term)| {
            let is_lax = self.is_lax || role.works_out(name);
            (*term, if is_lax { sorts.everything - sorts.exposed } else { sorts.honest })
        })
    }

    pub fn trusts(&self, role: &Role, principal: &Name) -> bool {
        self.trusted.is_empty() || self.trusted.contains(principal) || *principal == role.principal
    }

    /// What the claim gives the other searches once it is proved.
    pub fn lemmas(&self, model: &Model) -> Vec<Lemma> {
        let ClaimKind::Secret(variable) = &self.kind else { return Vec::new() };
        let template = &model.templates[self.role];
        let lemma = |&step: &usize| {
            let onward = template.steps[step + 1..template.steps[step].end].iter().flat_map(|step| &step.principals);
            let principals = self.trusted(model, template.principals(step).chain(onward)).collect();
            Some(Lemma { template: self.role, step, secret: template.slot(step, variable)?, principals })
        };
        self.commitments(template).filter_map(lemma).collect()
    }

    /// The steps that have no other below them.
    fn commitments(&self, template: &Template) -> impl Iterator<Item = &usize> {
        self.steps
            .iter()
            .filter(|&&step| !self.steps.iter().any(|&other| other != step && template.passes(other, step)))
    }

    /// Is the step on the way to one of the commitments, or after one?
    pub fn is_on_course(&self, template: &Template, step: usize) -> bool {
        self.commitments(template).any(|&own| template.passes(own, step) || template.passes(step, own))
    }
}
