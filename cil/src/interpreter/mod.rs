//! The concrete meaning of CIL: which traces are executions, and which executions break a goal.
//!
//! A trace names the rule that each run fires and the value of each variable, so nothing is searched for here. The
//! interpreter evaluates the rule and checks each condition on it. It trusts no part of a trace, and shares no code
//! with any search.

mod error;
mod goal;
mod scene;
mod start;
mod state;
mod statement;
#[cfg(test)]
mod tests;

use std::sync::OnceLock;

pub use error::{Fault, ReplayError};
pub(crate) use scene::Scene;
pub(crate) use state::State;
pub(crate) use statement::check_order;

use crate::algebra::Algebra;
use crate::deduction::Openings;
use crate::prelude::{DIV, MNS, PLS, SSK, TMS, XOR};
use crate::roles::Roles;
use crate::theory::Theory;
use crate::trace::{Attack, Event, Execution, Trace, Violation};
use crate::{Axiom, Environment, Located, Spec};

/// Replays traces of one spec.
#[derive(Debug)]
pub struct Interpreter<'a> {
    spec: &'a Spec,
    roles: &'a Roles,
    /// The laws of the open scenario and then of each environment. The attacker's form of them is made on first use.
    scenarios: Vec<(Algebra<'a>, OnceLock<Openings>)>,
    /// The operators that the protocol does not bring into play.
    idle: Vec<&'static str>,
    honest_servers: bool,
}

impl<'a> Interpreter<'a> {
    pub fn new(spec: &'a Spec, roles: &'a Roles) -> Self {
        let environments = [None].into_iter().chain(spec.environments.iter().map(Some));
        let laws = |environment| (Algebra::new(&spec.symbols, axioms(spec, environment)), OnceLock::new());
        let theory = Theory::new(spec, roles);
        let idle = [XOR, PLS, MNS, TMS, DIV].into_iter().filter(|operator| !theory.has(operator)).collect();
        let honest_servers = theory.has(SSK);
        Interpreter { spec, roles, scenarios: environments.map(laws).collect(), idle, honest_servers }
    }

    /// Confirms that the trace is an execution in which run 0 breaks the goal.
    pub fn attack(&self, trace: Trace, goal: &Located) -> Result<Attack, ReplayError> {
        let (execution, violation) = self.replay(trace, goal, |state| state.violation(0, goal))?;
        Ok(Attack { execution, violation: violation.ok_or(Fault::GoalHolds)? })
    }

    /// Confirms that the trace is an execution in which run 0 gets to one of the goal's nodes with honest principals.
    pub fn reaches(&self, trace: Trace, goal: &Located) -> Result<(), ReplayError> {
        self.replay(trace, goal, |_| Ok(None)).map(drop)
    }

    /// Executes a trace that reaches the goal, and has `judge` look at each moment at which the goal is judged.
    fn replay(
        &self,
        mut trace: Trace,
        goal: &Located,
        judge: impl Fn(&mut State) -> Result<Option<Violation>, Fault>,
    ) -> Result<(Execution, Option<Violation>), ReplayError> {
        let scene = Scene::new(self, &trace)?;
        scene.normalize(&mut trace)?;
        let mut state = State::new(&scene, &trace.runs, trace.order.clone())?;
        let (mut effects, mut violation) = (Vec::with_capacity(trace.events.len()), None);
        for (index, event) in trace.events.iter().enumerate() {
            let here = |fault| ReplayError { event: Some(index), fault };
            effects.push(state.apply(event).map_err(here)?);
            if violation.is_none() && !goal.is_judged_at_end() && matches!(event, Event::Fire { run: 0, .. }) {
                violation = judge(&mut state).map_err(here)?;
            }
        }
        state.check_losses(0, goal)?;
        if !state.has_reached(0, goal) {
            return Err(Fault::NotReached.into());
        } else if goal.is_judged_at_end() {
            violation = judge(&mut state)?;
        }
        let held = state.runs.iter().map(state::RunState::holdings).collect();
        Ok((Execution { trace, effects, held }, violation))
    }

    /// The laws of a scenario that exists.
    fn laws(&self, environment: Option<usize>) -> (&Algebra<'a>, &Openings) {
        let (algebra, openings) = &self.scenarios[environment.map_or(0, |index| index + 1)];
        let axioms = || axioms(self.spec, environment.map(|index| &self.spec.environments[index]));
        (algebra, openings.get_or_init(|| Openings::new(algebra, axioms(), self.idle.clone())))
    }
}

fn axioms<'a>(spec: &'a Spec, environment: Option<&'a Environment>) -> impl Iterator<Item = &'a Axiom> {
    spec.axioms.iter().chain(environment.into_iter().flat_map(|environment| &environment.axioms))
}
