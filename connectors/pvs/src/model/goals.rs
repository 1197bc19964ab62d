//! Goals in terms of the states of runs.

use cil::export::ExportError;
use cil::prelude::SERVER;
use cil::{Assertion, Located, Loss, Name, Term};

use super::messages::agent;
use super::translate::Translator;
use super::{Condition, Run};
use crate::unsupported;

pub struct Goal {
    pub name: Name,
    pub title: String,
    /// The position of the checked role.
    pub run: usize,
    pub cases: Vec<Case>,
    /// The principals whose secrets the attacker gets once the checked run has finished.
    pub later: Vec<Term>,
    /// The variables whose values the attacker gets from older runs.
    pub old: Vec<Term>,
}

/// What a goal says of a run that is in one state.
pub struct Case {
    pub step: usize,
    pub honest: Vec<Term>,
    /// Each agent that may be exposed after all, if it is none of the others listed with it.
    pub exposed: Vec<(Term, Vec<Term>)>,
    pub claim: Claim,
}

pub enum Claim {
    Secret(Term),
    Alive(Term),
    /// A run in one of these `steps` of the role at position `peer` holds the same `variables`.
    Precedes {
        peer: usize,
        steps: Vec<usize>,
        variables: Vec<Term>,
        injective: bool,
    },
    /// A run in any of these states that holds the same `keys` holds the same `variables`.
    Agree(Vec<Agreement>),
    Holds(Vec<Condition>),
}

pub struct Agreement {
    pub state: Term,
    pub keys: Vec<Term>,
    pub variables: Vec<Term>,
}

impl Goal {
    /// Is it about secrecy, on the traces in which nothing is lost along the way?
    pub fn is_plain_secrecy(&self) -> bool {
        self.later.is_empty() && self.old.is_empty() && matches!(self.cases[0].claim, Claim::Secret(_))
    }
}

impl Translator<'_, '_> {
    pub fn goal(
        &mut self,
        goal: &Located,
        runs: &[Run],
        run: usize,
        honest_servers: bool,
    ) -> Result<Goal, ExportError> {
        let role = runs[run].role;
        if goal.exposes_an_alias(role) {
            return unsupported("the loss of a principal with two names");
        }
        let (mut exposed, mut later, mut old) = (Vec::new(), Vec::new(), Vec::new());
        for loss in &goal.losses {
            let (list, name) = match loss {
                Loss::Exposed(name) => (&mut exposed, name),
                Loss::Later(name) => (&mut later, name),
                Loss::Old(name) => (&mut old, name),
            };
            let (signature, ty) = (&self.theory.signature, self.type_of(name));
            if honest_servers && (signature.is_subtype(ty, SERVER) || signature.is_subtype(SERVER, ty)) {
                return unsupported(format!("the loss of {name}, who may be a server with every client's key"));
            }
            list.push(self.variable(name));
        }
        let mut cases = Vec::new();
        for step in goal.judged(role) {
            let (trusted, all) =
                (goal.trusted(role, step, &self.theory.signature), role.principals(step, &self.theory.signature));
            let (mut honest, all) = (self.variables(trusted), self.variables(all));
            let others = |agent: &Term| all.iter().filter(|&other| other != agent).cloned().collect();
            let exposed = honest.extract_if(.., |agent| exposed.contains(agent)).map(|a| (a.clone(), others(&a)));
            let exposed = exposed.collect();
            cases.push(Case { step, honest, exposed, claim: self.claim(goal, runs, run, step)? });
        }
        if cases.is_empty() {
            return unsupported("a goal that applies in no state");
        }
        let name = self.names.fresh(&goal.words(role).join("_"));
        Ok(Goal { name, title: goal.title(role), run, cases, later, old })
    }

    fn claim(&mut self, goal: &Located, runs: &[Run], run: usize, step: usize) -> Result<Claim, ExportError> {
        let role = runs[run].role;
        let played_by = |name: &Name| match runs.iter().position(|run| run.role.principal == *name) {
            Some(position) => Ok(position),
            None => unsupported(format!("a goal about {name}, which is not a role")),
        };
        if let Some(wanted) = goal.correspondence(role) {
            let peer = played_by(wanted.peer)?;
            let steps = runs[peer].role.witnesses(&wanted.variables);
            let variables = self.variables(wanted.variables);
            return Ok(Claim::Precedes { peer, steps, variables, injective: wanted.injective });
        }
        Ok(match goal.assertion.core() {
            Assertion::Secret { variable: name, .. } => {
                let variable = self.variable(name);
                Claim::Secret(if self.theory.signature.is_principal(name) { agent(&variable) } else { variable })
            }
            Assertion::Alive { peer, .. } => Claim::Alive(self.variable(peer)),
            Assertion::Agree { .. } => {
                let mut agreements = Vec::new();
                for comparison in goal.comparisons(self.roles, role, step) {
                    agreements.push(Agreement {
                        state: runs[played_by(&comparison.other.principal)?].transitions[comparison.end].state.clone(),
                        keys: self.variables(comparison.same),
                        variables: self.variables(comparison.must_agree),
                    });
                }
                Claim::Agree(agreements)
            }
            Assertion::Statement(statement) => {
                Claim::Holds(self.conditions(&statement.map_terms(&|term| role.expand(step, term)))?)
            }
            _ if goal.is_met_by_state(role, step) => Claim::Holds(Vec::new()),
            _ => Claim::Holds(vec![Condition::Not(Vec::new())]),
        })
    }

    fn variables<'v>(&mut self, names: impl IntoIterator<Item = &'v Name>) -> Vec<Term> {
        names.into_iter().map(|name| self.variable(name)).collect()
    }
}
