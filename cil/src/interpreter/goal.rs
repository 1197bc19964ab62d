//! When a run breaks a goal, and which losses the goal allows. [`Assertion`] and [`Loss`] state the definitions.

use super::scope::Scope;
use super::state::RunState;
use super::{Fault, ReplayError, State};
use crate::algebra::Bindings;
use crate::prelude::PRINCIPAL;
use crate::trace::{Event, Violation};
use crate::{Assertion, Located, Loss, Name};

impl State<'_> {
    /// Has the run been at one of the goal's nodes while the goal's principals were honest?
    pub fn has_reached(&self, run: usize, goal: &Located) -> bool {
        let Some(run) = self.runs.get(run) else { return false };
        arrivals(run, goal).any(|step| self.is_honest(run, step, goal))
    }

    /// How the run breaks the goal now, if the goal applies to it now.
    pub fn violation(&mut self, index: usize, goal: &Located) -> Result<Option<Violation>, Fault> {
        let run = self.run(index)?;
        let Some(arrival) = arrivals(run, goal).next() else { return Ok(None) };
        let is_judged =
            |step| step == arrival || goal.assertion.is_judged_at_end() && goal.onward(run.role).contains(&step);
        if !run.step.is_some_and(|step| is_judged(step) && self.is_honest(run, step, goal)) {
            return Ok(None);
        }
        match goal.assertion.core() {
            Assertion::Secret { variable, .. } => {
                let value = run.required(variable)?.clone();
                Ok(self.derive(&value).ok().map(|recipe| Violation::Disclosed { variable: variable.clone(), recipe }))
            }
            Assertion::Alive { peer, .. } => self.not_alive(run, peer),
            Assertion::Precedes { peer, role, variables, injective } => {
                let wanted = values(run, [peer, role].into_iter().chain(variables))?;
                self.unpartnered(peer, wanted, injective.then_some(goal))
            }
            Assertion::Holds { role, variables } if *role == run.role.principal => {
                let lacking = variables.iter().find(|variable| run.held(variable).is_none());
                Ok(lacking.map(|variable| Violation::NotHeld { variable: variable.clone() }))
            }
            Assertion::Holds { role, variables } => {
                self.unpartnered(role, values(run, [role].into_iter().chain(variables))?, None)
            }
            Assertion::Agree { roles, variables, keys } => self.disagreement(run, roles, variables, keys),
            Assertion::Statement(statement) => {
                let holds = Scope::new(self.scene, &self.order, &|name| run.value(name).cloned()).holds(statement)?;
                Ok((!holds).then_some(Violation::False))
            }
            Assertion::Believes { .. } | Assertion::Knows { .. } => unreachable!("the core is inside these"),
        }
    }

    /// Checks that run 0 has reached the goal, with no loss that the goal does not allow.
    pub(super) fn check_reached(&self, goal: &Located) -> Result<(), ReplayError> {
        self.check_losses(0, goal)?;
        if self.has_reached(0, goal) { Ok(()) } else { Err(Fault::NotReached.into()) }
    }

    /// Checks each loss so far against a goal of this run.
    pub fn check_losses(&self, run: usize, goal: &Located) -> Result<(), ReplayError> {
        let run = self.run(run)?;
        let allowed =
            |(time, event): &(usize, Event)| goal.losses.iter().any(|loss| self.allows(run, loss, *time, event));
        let forbidden = self.losses.iter().find(|loss| !allowed(loss));
        forbidden.map_or(Ok(()), |&(time, _)| Err(Fault::ForbiddenLoss.at(time)))
    }

    fn allows(&self, run: &RunState, loss: &Loss, time: usize, event: &Event) -> bool {
        match (loss, event) {
            (Loss::Exposed(name), Event::Expose { principal }) => {
                let signature = self.scene.algebra().signature();
                let principals = run.step.map(|step| run.role.principals(step, signature)).unwrap_or_default();
                let same: Vec<_> = principals.into_iter().filter(|other| run.value(other) == Some(principal)).collect();
                same.contains(&name)
                    && same.iter().all(|other| run.role.names_of(name, run.step.unwrap_or(0)).contains(other))
            }
            (Loss::Later(name), Event::Expose { principal }) => {
                run.value(name) == Some(principal) && run.finished.is_some() && run.moved < time
            }
            (Loss::Old(name), Event::Leak { run: old, variable }) => {
                let (old, deadline) = (&self.runs[*old], run.first_message.map_or(time, |first| first.min(time)));
                name == variable && !std::ptr::eq(old, run) && old.finished.is_some_and(|finished| finished < deadline)
            }
            _ => false,
        }
    }

    /// Are the principals honest that the goal takes to be so after this step?
    fn is_honest(&self, run: &RunState, step: usize, goal: &Located) -> bool {
        let names = goal.trusted(run.role, step, self.scene.algebra().signature());
        let is_honest = |name: &Name, value| {
            !self.scene.exposed.contains(value)
                && (self.scene.algebra().fits(value, PRINCIPAL) || run.role.works_out(name))
        };
        names.into_iter().all(|name| run.value(name).is_some_and(|value| is_honest(name, value)))
    }

    fn not_alive(&self, run: &RunState, peer: &Name) -> Result<Option<Violation>, Fault> {
        let principal = run.required(peer)?;
        for other in self.runs.iter().filter(|other| other.first_message.is_some()) {
            if self.scene.equal(other.required(&other.role.principal)?, principal)? {
                return Ok(None);
            }
        }
        Ok(Some(Violation::NotAlive { principal: principal.clone() }))
    }

    /// Looks for the runs of `peer` that hold the wanted values, and needs one for each run that has reached the
    /// `injective` goal with them.
    fn unpartnered(
        &self,
        peer: &Name,
        wanted: Bindings,
        injective: Option<&Located>,
    ) -> Result<Option<Violation>, Fault> {
        let (mut partners, mut runs) = (Vec::new(), Vec::new());
        for (index, other) in self.runs.iter().enumerate() {
            let held: Option<Vec<_>> = wanted.iter().map(|(name, value)| Some((other.held(name)?, value))).collect();
            if let Some(pairs) = held.filter(|_| other.role.principal == *peer && other.first_message.is_some())
                && self.scene.all_equal(pairs.into_iter())?
            {
                partners.push(index);
            }
            let same = || wanted.iter().all(|(name, value)| other.value(name) == Some(value));
            if injective.is_some_and(|goal| same() && self.has_reached(index, goal)) {
                runs.push(index);
            }
        }
        let peer = peer.clone();
        Ok(match partners.len() {
            0 => Some(Violation::NoPartner { peer, wanted }),
            count if count < runs.len() => Some(Violation::SharedPartner { peer, wanted, runs, partners }),
            _ => None,
        })
    }

    fn disagreement(
        &self,
        run: &RunState,
        roles: &[Name],
        variables: &[Name],
        keys: &[Name],
    ) -> Result<Option<Violation>, Fault> {
        for (index, other) in self.runs.iter().enumerate() {
            let both = |name: &Name| run.held(name).zip(other.held(name));
            let is_listed = other.role.name != run.role.name && roles.contains(&other.role.principal);
            let same_principals = roles.iter().filter_map(both).all(|(one, other)| one == other);
            let same_keys = keys.iter().all(|key| both(key).is_some_and(|(one, other)| one == other));
            if is_listed && other.finished.is_some() && same_principals && same_keys {
                for variable in variables {
                    if !self.scene.all_equal(both(variable).into_iter())? {
                        return Ok(Some(Violation::Disagreement { other: index, variable: variable.clone() }));
                    }
                }
            }
        }
        Ok(None)
    }
}

/// The steps by which the run has arrived at the goal's nodes, latest first.
fn arrivals(run: &RunState, goal: &Located) -> impl Iterator<Item = usize> {
    let steps = &run.role.steps;
    let path = std::iter::successors(run.step.filter(|_| run.role.name == goal.role), |&step| steps[step].parent);
    path.filter(|&step| goal.labels.contains(&steps[step].label))
}

/// The run's values for these variables, each once.
fn values<'n>(run: &RunState, variables: impl Iterator<Item = &'n Name>) -> Result<Bindings, Fault> {
    let mut values: Bindings = Vec::new();
    for variable in variables {
        if values.iter().all(|(other, _)| other != variable) {
            values.push((variable.clone(), run.required(variable)?.clone()));
        }
    }
    Ok(values)
}
