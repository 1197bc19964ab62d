//! What a search is asked, and what it answers.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::time::Duration;

use cil::Name;
use cil::trace::Attack;

#[derive(Clone, Debug)]
pub struct Options {
    /// Look at no more runs than this in the open scenario.
    pub runs: Option<usize>,
    pub untyped: bool,
    /// The spec comes straight from the compiler, so an axiom without a source is the prelude's and needs no check.
    pub compiled: bool,
    pub scenarios: Scenarios,
    /// Check only the goal on this line.
    pub line: Option<u32>,
    /// The time for the whole spec.
    pub timeout: Duration,
    /// The bytes that the search's tables may take.
    pub memory: usize,
    /// The most threads, or 0 for one on each core.
    pub jobs: usize,
    /// Try the Horn clauses and induction on every claim before any attack is looked for, and split every pass into
    /// parts. It is slower, and tests what only hard claims would use.
    pub stress: bool,
    pub monitor: Arc<Monitor>,
}

impl Default for Options {
    fn default() -> Self {
        Options {
            runs: None,
            untyped: false,
            compiled: false,
            scenarios: Scenarios::All,
            line: None,
            timeout: Duration::from_secs(10),
            memory: 400 << 20,
            jobs: 0,
            stress: false,
            monitor: Arc::default(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Scenarios {
    All,
    Open,
    Environment(Name),
}

/// Lets another thread watch a search and stop it.
#[derive(Debug, Default)]
pub struct Monitor {
    /// Set this to make the search return what it has settled.
    pub stop: Arc<AtomicBool>,
    pub settled: AtomicUsize,
    pub total: AtomicUsize,
}

/// The results for one spec, by scenario (the open one first) and then in the order of its goals.
#[derive(Clone, Debug, Default)]
pub struct Outcome {
    pub results: Vec<GoalResult>,
    /// Only for a spec with no goals: whether each role can finish.
    pub finishing: Vec<Finishing>,
    /// Only beside a proof in the open scenario: messages that no run with honest principals sends, as indices into
    /// `Spec::arrows`. There may be more.
    pub unsent: Vec<usize>,
}

#[derive(Clone, Debug)]
pub struct GoalResult {
    /// An index into `Spec::goals`.
    pub goal: usize,
    /// An index into `Spec::environments`, or `None` for the open scenario.
    pub environment: Option<usize>,
    pub verdict: Verdict,
}

#[derive(Clone, Debug)]
pub enum Verdict {
    /// The interpreter has replayed it. If `smallest`, no attack has fewer runs.
    Attack {
        attack: Arc<Attack>,
        smallest: bool,
    },
    /// No attack with any number of runs, or in any execution of the environment.
    Proved,
    /// No attack with up to this many runs.
    Bounded {
        runs: usize,
        stop: Stop,
    },
    /// No run with honest principals gets to the goal. If `uncast`, the scenario is an environment in which no agent
    /// can play the role with honest partners.
    Unreachable {
        uncast: bool,
    },
    Unknown(Reason),
}

/// Why a search went no further.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// It covered the number of runs that was asked for.
    Runs,
    Time,
    Memory,
    Interrupted,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reason {
    /// It stopped before it found an execution that reaches the goal, or before it covered one run.
    Stopped(Stop),
    /// The answer may depend on this law, which the search does not cover in full.
    Law(String),
    /// A proof would depend on this law, and the search for an attack was stopped.
    StoppedAtLaw(Stop, String),
    /// Only an undefined subprotocol could lead to a state where the goal applies.
    UndefinedSubprotocol,
    /// `DESPITE EXPOSED` gives the attacker nothing on some path, as each run there has a second name for this principal.
    NeverApart(Name),
    /// `DESPITE LATER` gives the attacker nothing, as no run that the goal judges finishes.
    NeverFinishes,
}

#[derive(Clone, Debug)]
pub struct Finishing {
    /// Such as `roleA`.
    pub role: Name,
    pub environment: Option<usize>,
    /// Whether a run with honest principals can finish, or why that is not known.
    pub finishes: Result<bool, Reason>,
}

#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Roles(#[from] cil::roles::RoleError),
    #[error("internal error: the search found a trace for {goal} that the interpreter rejects: {cause}")]
    Replay { goal: String, cause: String },
}
