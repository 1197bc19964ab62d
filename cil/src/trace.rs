//! A concrete execution as a search proposes it, and as the interpreter confirms it.

use std::sync::Arc;

use ecow::EcoVec;

use crate::{Message, Name, Term};

/// A claimed execution. Every term is ground, but need not be in normal form.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Trace {
    /// An index into `Spec::environments`, or `None` for the open scenario.
    pub environment: Option<usize>,
    pub untyped: bool,
    /// The names that the trace uses beside the spec's constants. None is the name of a symbol.
    pub values: Vec<Value>,
    /// Run 0 is the checked run.
    pub runs: Vec<Run>,
    pub events: Vec<Event>,
    /// The values that `<` compares, least first. It must agree with the numerals.
    pub order: Vec<Term>,
    /// Function applications, not normalised, that the attacker may find useful. They are never trusted.
    pub hints: Vec<Term>,
}

impl Trace {
    /// The values that its runs bind, and its hints.
    pub fn terms(&self) -> impl Iterator<Item = &Term> {
        let bindings = self.events.iter().flat_map(|event| match event {
            Event::Fire { bindings, .. } => &bindings[..],
            _ => &[],
        });
        bindings.map(|(_, value)| value).chain(&self.hints)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Value {
    pub name: Name,
    pub ty: Name,
    pub kind: ValueKind,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ValueKind {
    /// A principal of the open scenario. One whose secrets are lost through `DESPITE` is not `exposed`.
    Principal { exposed: bool },
    /// Made by a run, when it starts or as a rule's fresh value.
    Fresh { run: usize, variable: Name },
    /// Made by the attacker.
    Attacker,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Run {
    /// Such as `roleA`.
    pub role: Name,
    /// In an environment, the agent that it is.
    pub agent: Option<Name>,
    /// The value of each parameter whose origin is `Origin::Partner`.
    pub partners: Vec<(Name, Term)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event {
    /// A run takes `Spec::rules[rule]`. The bindings cover the rule's variables that its `from` state does not bind.
    Fire { run: usize, rule: usize, bindings: Vec<(Name, Term)> },
    /// The attacker gets this principal's secrets, by `DESPITE EXPOSED` or `DESPITE LATER`.
    Expose { principal: Term },
    /// The attacker gets a finished run's value, by `DESPITE OLD`.
    Leak { run: usize, variable: Name },
}

/// A trace that the interpreter has executed. Every term is in normal form.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Execution {
    pub trace: Trace,
    /// What happened at each event of the trace.
    pub effects: Vec<Effect>,
    /// What each run holds at the end, in the order of its slots.
    pub held: Vec<Vec<(Name, Term)>>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Effect {
    /// The message, and how the attacker made each of its fields.
    pub received: Option<(Message, Vec<Recipe>)>,
    pub sent: Vec<Message>,
    /// What the attacker can newly take out of all that it has seen.
    pub learned: Vec<Term>,
    /// Did `ped`, `se` or `sd` cancel in a term that the run built or matched?
    pub cancelled: bool,
}

/// How the attacker got a value. Clones share their parts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Recipe {
    pub value: Term,
    pub how: How,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum How {
    /// A name, numeral or public constant.
    Public,
    /// The attacker's own value.
    Made,
    /// A run's value, or a long-term one, that is not CRYPTO.
    Guessed,
    /// A secret of this exposed principal.
    Exposed(Term),
    /// An `EXPOSED` term or constant.
    Given,
    /// A field of a message sent at this event.
    Seen { event: usize },
    /// Leaked at this event.
    Leaked { event: usize },
    /// A function applied to known values, and then normalised.
    Applied { function: Name, args: EcoVec<Recipe> },
    /// Taken out of a known value, with these keys.
    Opened { from: Arc<Recipe>, keys: EcoVec<Recipe> },
}

/// An execution in which the interpreter has seen run 0 break a goal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Attack {
    pub execution: Execution,
    pub violation: Violation,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Violation {
    Disclosed {
        variable: Name,
        recipe: Recipe,
    },
    /// This principal has taken no step.
    NotAlive {
        principal: Term,
    },
    /// No run of the role with this principal variable has taken a step and holds these values.
    NoPartner {
        peer: Name,
        wanted: Vec<(Name, Term)>,
    },
    /// More `runs` than `partners` hold these values.
    SharedPartner {
        peer: Name,
        wanted: Vec<(Name, Term)>,
        runs: Vec<usize>,
        partners: Vec<usize>,
    },
    /// This other run holds another value for the variable.
    Disagreement {
        other: usize,
        variable: Name,
    },
    /// The run does not hold the variable.
    NotHeld {
        variable: Name,
    },
    /// The statement is false of the run's values.
    False,
}
