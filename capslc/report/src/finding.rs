//! What is said about one goal for one role, and what that means for the exit status.

use cil::Spec;
use cil::notation::Notation;
use cil_search::{Finishing, GoalResult, Reason, Stop, Verdict};

use crate::attack::Run;
use crate::prose::count;
use crate::protocol::Protocol;

/// How a result bears on the whole check. The greatest one decides.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    /// Proved, or as much as was asked for.
    #[default]
    Passed,
    Unsettled,
    Attacked,
}

/// A [`Verdict`] without its details.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VerdictKind {
    Attack,
    Proved,
    Bounded,
    Unreachable,
    Unknown,
}

impl VerdictKind {
    pub const ALL: [VerdictKind; 5] = [Self::Attack, Self::Proved, Self::Bounded, Self::Unreachable, Self::Unknown];

    fn of(verdict: &Verdict) -> VerdictKind {
        match verdict {
            Verdict::Attack { .. } => Self::Attack,
            Verdict::Proved => Self::Proved,
            Verdict::Bounded { .. } => Self::Bounded,
            Verdict::Unreachable { .. } => Self::Unreachable,
            Verdict::Unknown(_) => Self::Unknown,
        }
    }

    pub fn word(self) -> &'static str {
        match self {
            Self::Attack => "attack",
            Self::Proved => "proved",
            Self::Bounded => "bounded",
            Self::Unreachable => "unreachable",
            Self::Unknown => "unknown",
        }
    }
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub file: Option<String>,
    pub line: Option<u32>,
    pub goal: String,
    pub role: String,
    pub verdict: VerdictKind,
    /// What the verdict covers, or why there is none.
    pub detail: String,
    /// The runs of an attack, or the bound that was covered.
    pub runs: Option<usize>,
    pub standing: Standing,
    /// The limit that cut the search short.
    pub stop: Option<Stop>,
    /// Would a bound on runs leave it unknown too?
    pub needs_a_law: bool,
    pub attack: Option<Breach>,
}

/// How one of a report's attacks breaks a goal.
#[derive(Clone, Debug)]
pub struct Breach {
    /// An index into the report's attacks.
    pub story: usize,
    /// How many of that attack's steps it takes.
    pub steps: usize,
    pub runs: Vec<Run>,
    pub conclusion: String,
    pub caveats: Vec<String>,
    pub smallest: bool,
}

impl Finding {
    pub fn new(protocol: &Protocol, result: &GoalResult, attack: Option<Breach>) -> Finding {
        let goal = &protocol.spec.goals[result.goal];
        let (runs, standing, stop) = match &result.verdict {
            Verdict::Attack { attack, .. } => (Some(attack.execution.trace.runs.len()), Standing::Attacked, None),
            Verdict::Proved | Verdict::Unreachable { uncast: true } => (None, Standing::Passed, None),
            Verdict::Bounded { runs, stop: Stop::Runs } => (Some(*runs), Standing::Passed, None),
            Verdict::Bounded { runs, stop } => (Some(*runs), Standing::Unsettled, Some(*stop)),
            Verdict::Unknown(Reason::Stopped(stop) | Reason::StoppedAtLaw(stop, _)) => {
                (None, Standing::Unsettled, Some(*stop))
            }
            Verdict::Unknown(_) | Verdict::Unreachable { uncast: false } => (None, Standing::Unsettled, None),
        };
        Finding {
            file: goal.source.as_ref().map(|source| source.file.to_string()),
            line: goal.source.as_ref().map(|source| source.line),
            goal: protocol.text_of(goal),
            role: protocol.role_name(&goal.role),
            verdict: VerdictKind::of(&result.verdict),
            detail: detail(result),
            runs,
            standing,
            stop,
            needs_a_law: matches!(result.verdict, Verdict::Unknown(Reason::StoppedAtLaw(..))),
            attack,
        }
    }

    /// It passes only because the goal never applies, which is nothing to be glad of.
    pub fn is_moot(&self) -> bool {
        self.standing == Standing::Passed && self.verdict == VerdictKind::Unreachable
    }
}

/// Whether a role of a protocol without goals can finish.
#[derive(Clone, Debug)]
pub struct Ending {
    pub role: String,
    pub finishes: Option<bool>,
    pub detail: String,
    pub standing: Standing,
}

impl Ending {
    pub fn new(protocol: &Protocol, finishing: &Finishing) -> Ending {
        let (detail, standing) = match &finishing.finishes {
            Ok(true) => ("can finish".to_owned(), Standing::Passed),
            // An environment need not have agents for every role.
            Ok(false) if finishing.environment.is_some() => ("cannot finish here".to_owned(), Standing::Passed),
            Ok(false) => ("cannot finish with honest partners".to_owned(), Standing::Unsettled),
            Err(reason) => (format!("may not be able to finish: {}", why_unknown(reason)), Standing::Unsettled),
        };
        let finishes = finishing.finishes.as_ref().ok().copied();
        Ending { role: protocol.role_name(&finishing.role), finishes, detail, standing }
    }
}

/// A result on one line, such as `proved for A: holds for any number of runs`.
pub fn verdict_line(spec: &Spec, result: &GoalResult) -> String {
    let role = &spec.goals[result.goal].role;
    let own_slot = spec.slots.iter().find(|slot| slot.role == *role && slot.position == 1);
    let role = Notation::new(&spec.symbols).name(own_slot.map_or(role, |slot| &slot.variable)).to_owned();
    let place = result.environment.map_or(String::new(), |index| format!(" in {}", spec.environments[index].name));
    format!("{} for {role}{place}: {}", VerdictKind::of(&result.verdict).word(), detail(result))
}

fn detail(result: &GoalResult) -> String {
    match &result.verdict {
        Verdict::Attack { attack, .. } => format!("broken with {}", count(attack.execution.trace.runs.len(), "run")),
        Verdict::Proved if result.environment.is_some() => "holds in every execution".into(),
        Verdict::Proved => "holds for any number of runs".into(),
        Verdict::Bounded { runs, stop } => {
            let cut = if *stop == Stop::Runs { String::new() } else { format!("; then {}", why_stopped(*stop)) };
            format!("no attack with up to {}{cut}", count(*runs, "run"))
        }
        Verdict::Unreachable { uncast: true } => "no agent has this role and honest partners".into(),
        Verdict::Unreachable { uncast: false } => "no run with honest partners gets this far".into(),
        Verdict::Unknown(reason) => why_unknown(reason),
    }
}

fn why_unknown(reason: &Reason) -> String {
    match reason {
        Reason::Stopped(stop) => why_stopped(*stop).to_owned(),
        Reason::Law(law) => format!("it may depend on a law that the search does not cover: {law}"),
        Reason::StoppedAtLaw(stop, law) => {
            format!("{}, and a proof would need a law that the search does not cover: {law}", why_stopped(*stop))
        }
        Reason::UndefinedSubprotocol => "only a subprotocol that is not defined could lead to this goal".into(),
        Reason::NeverFinishes => "the later loss never comes, as no run with honest partners finishes".into(),
        Reason::NeverApart(name) => {
            format!("{name} cannot be exposed alone, as each run on one way to the goal has a second name for it")
        }
    }
}

fn why_stopped(stop: Stop) -> &'static str {
    match stop {
        Stop::Runs => "no execution within the bound on runs gets this far",
        Stop::Time => "time ran out",
        Stop::Memory => "the memory limit was reached",
        Stop::Interrupted => "the search was interrupted",
    }
}
