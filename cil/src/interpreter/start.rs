//! The conditions on starting a run: who it is, what it holds, and when it may begin.

use super::scope::Scope;
use super::{Fault, State};
use crate::algebra::bound;
use crate::roles::{Origin, Parameter, Role};
use crate::trace::Run;
use crate::{Agent, Name, Term};

impl<'a> State<'a> {
    /// The agent that a further run is. In an environment each run is an agent of its role, and no two are the same.
    pub(super) fn cast(&self, run: &Run, role: &Role) -> Result<Option<&'a Agent>, Fault> {
        if let Some((variable, _)) = run.partners.iter().find(|(variable, _)| !role.has_partner(variable)) {
            return Err(Fault::Missing(format!("partner {variable} of {}", role.name)));
        } else if self.scene.environment.is_none() && run.agent.is_none() {
            return Ok(None);
        }
        let mut agents = self.scene.environment.into_iter().flat_map(|environment| &environment.agents);
        let agent = agents.find(|agent| Some(&agent.name) == run.agent.as_ref());
        let plays_role = |agent: &&Agent| agent.bindings.first().is_some_and(|(name, _)| *name == role.principal);
        let is_free = |agent: &&Agent| self.runs.iter().all(|other| other.agent.is_none_or(|a| a.name != agent.name));
        let missing = || Fault::Missing(format!("agent left to be run {} of {}", self.runs.len(), role.name));
        agent.filter(plays_role).filter(is_free).map(Some).ok_or_else(missing)
    }

    /// Checks a run that has just fired its start rule.
    pub(super) fn check_start(&mut self, index: usize) -> Result<(), Fault> {
        self.check_turn(index)?;
        let role = self.runs[index].role;
        for parameter @ Parameter { variable, origin } in &role.parameters {
            let value = self.runs[index].required(variable)?.clone();
            self.check_type(role, variable, &value)?;
            let run = &self.runs[index];
            match (self.fixed_value(index, parameter, &|name| run.value(name).cloned())?, origin) {
                (Some(fixed), _) => expect(variable, &value, &fixed)?,
                (None, Origin::New) => self.make(index, variable, &value)?,
                (None, Origin::Partner) => {}
                (None, _) => _ = self.derive(&value)?,
            }
        }
        Ok(())
    }

    /// The value that the scenario fixes for a parameter, given the values of the run's principals.
    pub fn fixed_value(
        &self,
        run: usize,
        parameter: &Parameter,
        lookup: &dyn Fn(&Name) -> Option<Term>,
    ) -> Result<Option<Term>, Fault> {
        let given = self.runs[run].agent.and_then(|agent| bound(&agent.bindings, &parameter.variable));
        let term = match (given, &parameter.origin) {
            (Some(term), _) => term.clone(),
            (None, Origin::LongTerm { family, holders }) => {
                Term::apply(self.scene.roles.families[*family].name.clone(), holders.iter().cloned().map(Term::name))
            }
            (None, _) => return Ok(None),
        };
        Scope::new(self.scene, &[], lookup).value(&term).map(Some)
    }

    /// Checks that every agent that `ORDER` puts before this run has finished.
    pub fn check_turn(&self, run: usize) -> Result<(), Fault> {
        let order = self.scene.environment.and_then(|environment| environment.order.as_ref());
        let (Some(order), Some(agent)) = (order, self.runs[run].agent) else { return Ok(()) };
        let has_finished = |name: &Name| {
            self.runs.iter().any(|run| run.finished.is_some() && run.agent.is_some_and(|agent| agent.name == *name))
        };
        match order.pairs().into_iter().find(|&(earlier, later)| *later == agent.name && !has_finished(earlier)) {
            Some((earlier, later)) => Err(Fault::TooEarly { earlier: earlier.clone(), later: later.clone() }),
            None => Ok(()),
        }
    }
}

pub(super) fn expect(variable: &Name, value: &Term, expected: &Term) -> Result<(), Fault> {
    let wrong = || Fault::WrongValue { variable: variable.clone(), value: value.clone(), expected: expected.clone() };
    (value == expected).then_some(()).ok_or_else(wrong)
}
