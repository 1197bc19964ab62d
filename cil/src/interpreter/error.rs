//! Why a trace is refused.

use crate::algebra::Diverges;
use crate::{Name, Statement, Term};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{fault}", event.map(|event| format!("at event {event}, ")).unwrap_or_default())]
pub struct ReplayError {
    /// An index into `Trace::events`, unless the fault is one of the whole trace.
    pub event: Option<usize>,
    pub fault: Fault,
}

impl ReplayError {
    /// Might the trace be right after all, by an axiom that rewriting does not decide?
    pub fn is_undecided(&self) -> bool {
        matches!(self.fault, Fault::Undecided { .. } | Fault::Diverges(_))
    }
}

impl Fault {
    pub(super) fn at(self, event: usize) -> ReplayError {
        ReplayError { event: Some(event), fault: self }
    }
}

impl From<Fault> for ReplayError {
    fn from(fault: Fault) -> Self {
        ReplayError { event: None, fault }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    #[error("there is no {0}")]
    Missing(String),
    #[error("{name} cannot be declared so: {cause}")]
    Declaration { name: Name, cause: &'static str },
    #[error("{0} is not a value of this scenario")]
    NoValue(Term),
    #[error("run {run} cannot take rule {rule} from its state")]
    NotEnabled { run: usize, rule: usize },
    #[error("{0} has no value")]
    Unbound(Name),
    #[error("{variable} cannot take {value}, which is not of its type")]
    IllTyped { variable: Name, value: Term },
    #[error("{value} is not a new value of this run's {variable}")]
    NotFresh { variable: Name, value: Term },
    #[error("{variable} must be {expected}, not {value}")]
    WrongValue { variable: Name, value: Term, expected: Term },
    #[error("{later} starts before {earlier} has finished")]
    TooEarly { earlier: Name, later: Name },
    #[error("the attacker cannot derive {0}")]
    Underivable(Term),
    #[error("the test or assumption {0:?} is false")]
    False(Box<Statement>),
    #[error("{0} has no place in the trace's order")]
    Unordered(Term),
    #[error("the trace's order repeats a value or disagrees with the numerals")]
    BadOrder,
    #[error("the goal does not allow this loss at this moment")]
    ForbiddenLoss,
    #[error("the checked run does not get to the goal with honest principals")]
    NotReached,
    #[error("the goal holds")]
    GoalHolds,
    #[error("the trace rests on a comparison of {value}, which may depend on the axiom {axiom}")]
    Undecided { value: Term, axiom: String },
    #[error(transparent)]
    Diverges(#[from] Diverges),
}
