//! The concrete meaning of CIL: which traces are executions, and which executions break a goal.
//!
//! A trace names the rule that each run fires and the value of each variable, so nothing is searched for here. The
//! interpreter evaluates the rule and checks each condition on it. It trusts no part of a trace, and shares no code
//! with any search.

mod error;
mod goal;
mod scene;
mod scope;
mod start;
mod state;
#[cfg(test)]
mod tests;

use std::sync::OnceLock;

use rustc_hash::FxHashSet;

pub use error::{Fault, ReplayError};
pub(crate) use scene::Scene;
pub(crate) use scope::check_order;
use state::RunState;
pub(crate) use state::State;

use crate::algebra::Algebra;
use crate::deduction::Openings;
use crate::prelude::BITWISE;
use crate::roles::Roles;
use crate::theory::Theory;
use crate::trace::{Attack, Event, Execution, Trace};
use crate::{Axiom, Located, Name, Spec};

/// Replays traces of one spec.
#[derive(Debug)]
pub struct Interpreter<'a> {
    spec: &'a Spec,
    roles: &'a Roles,
    /// The operators that are not in play.
    idle: Vec<&'static str>,
    has_honest_servers: bool,
    /// Each role with each variable for which it makes a value.
    made: FxHashSet<(&'a Name, &'a Name)>,
    open: Laws<'a>,
    /// The laws of each environment that has axioms of its own.
    extended: Vec<Option<Laws<'a>>>,
}

/// The attacker's form of the laws is made on first use.
type Laws<'a> = (Algebra<'a>, OnceLock<Openings>);

impl<'a> Interpreter<'a> {
    pub fn new(spec: &'a Spec, roles: &'a Roles) -> Self {
        Interpreter::with_theory(spec, roles, &Theory::new(spec, roles))
    }

    /// As [`Interpreter::new`], for one who has the theory already.
    pub fn with_theory(spec: &'a Spec, roles: &'a Roles, theory: &Theory<'a>) -> Self {
        let idle = BITWISE.into_iter().filter(|operator| !theory.has(operator)).collect();
        let laws = |own: &'a [Axiom]| {
            (Algebra::with_signature(theory.signature.clone(), spec.axioms.iter().chain(own)), OnceLock::new())
        };
        let extended = spec.environments.iter().map(|it| (!it.axioms.is_empty()).then(|| laws(&it.axioms))).collect();
        let made = roles.roles.iter().flat_map(|role| role.made().map(|variable| (&role.name, variable))).collect();
        Interpreter {
            spec,
            roles,
            idle,
            has_honest_servers: theory.has_honest_servers,
            made,
            open: laws(&[]),
            extended,
        }
    }

    /// Confirms that the trace is an execution in which run 0 breaks the goal.
    pub fn attack(&self, mut trace: Trace, goal: &Located) -> Result<Attack, ReplayError> {
        let scene = Scene::new(self, &trace)?;
        let mut state = scene.begin(&mut trace)?;
        let (mut effects, mut violation) = (Vec::with_capacity(trace.events.len()), None);
        for (index, event) in trace.events.iter().enumerate() {
            effects.push(state.observe(event).map_err(|fault| fault.at(index))?);
            if violation.is_none() && !goal.assertion.is_judged_at_end() && matches!(event, Event::Fire { run: 0, .. })
            {
                violation = state.violation(0, goal).map_err(|fault| fault.at(index))?;
            }
        }
        state.check_reached(goal)?;
        if goal.assertion.is_judged_at_end() {
            violation = state.violation(0, goal)?;
        }
        let violation = violation.ok_or(Fault::GoalHolds)?;
        let held = state.runs.iter().map(RunState::holdings).collect();
        Ok(Attack { execution: Execution { trace, effects, held }, violation })
    }

    /// Confirms that the trace is an execution in which run 0 gets to one of the goal's nodes with honest principals.
    pub fn reaches(&self, mut trace: Trace, goal: &Located) -> Result<(), ReplayError> {
        let scene = Scene::new(self, &trace)?;
        let mut state = scene.begin(&mut trace)?;
        for (index, event) in trace.events.iter().enumerate() {
            state.apply(event).map_err(|fault| fault.at(index))?;
        }
        state.check_reached(goal)
    }

    /// The laws of a scenario that exists.
    fn laws(&self, environment: Option<usize>) -> (&Algebra<'a>, &Openings) {
        let (algebra, openings) = environment.and_then(|index| self.extended[index].as_ref()).unwrap_or(&self.open);
        let openings = openings.get_or_init(|| {
            let own = environment.into_iter().flat_map(|index| &self.spec.environments[index].axioms);
            Openings::new(algebra, self.spec.axioms.iter().chain(own), self.idle.clone())
        });
        (algebra, openings)
    }
}
