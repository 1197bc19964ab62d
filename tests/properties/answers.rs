//! A compiled protocol, and the search's verdicts on it in a form that can be compared.

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use capslc_compiler::compile;
use capslc_compiler::sources::{NoFiles, SourceFile};
use cil::Spec;
use cil_search::{Options, Outcome, Verdict};

#[derive(Clone)]
pub struct Case {
    pub text: String,
    pub spec: Spec,
    pub untyped: bool,
}

pub struct Failure {
    /// What shrinking preserves.
    pub kind: &'static str,
    pub detail: String,
}

impl Failure {
    pub fn new(kind: &'static str, detail: impl ToString) -> Failure {
        Failure { kind, detail: detail.to_string() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    Attack { runs: usize, smallest: bool },
    Proved,
    Bounded(usize),
    Unreachable,
    Unknown,
}

pub struct Goal {
    pub index: usize,
    description: String,
}

impl fmt::Display for Goal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.description)
    }
}

fn spec(text: &str, optimize: bool) -> Option<Spec> {
    let options = capslc_compiler::Options { optimize, ..Default::default() };
    let mut compilation = compile(vec![SourceFile::new("random.capsl", text.to_owned())], &NoFiles, &options);
    (!compilation.has_errors()).then(|| compilation.specs.pop())?
}

impl Case {
    /// `None` if the text does not compile.
    pub fn new(text: &str, untyped: bool) -> Option<Case> {
        Some(Case { text: text.to_owned(), spec: spec(text, true)?, untyped })
    }

    pub fn unoptimized(&self) -> Case {
        Case { spec: spec(&self.text, false).expect("the optimizer reports no errors"), ..self.clone() }
    }

    /// Checks a property, and counts a panic as a failure so that it can be shrunk.
    pub fn survives(&self, property: fn(&Case) -> Result<(), Failure>) -> Result<(), Failure> {
        catch_unwind(AssertUnwindSafe(|| property(self))).unwrap_or_else(|_| Err(Failure::new("a panic", "")))
    }

    pub fn options(&self) -> Options {
        Options { untyped: self.untyped, timeout: Duration::from_millis(300), jobs: 1, ..Options::default() }
    }

    pub fn verify(&self, options: Options) -> Result<Outcome, Failure> {
        cil_search::verify(&self.spec, &options).map_err(|error| Failure::new("the search fails", error))
    }

    /// By scenario, the open one first, and then by goal.
    pub fn answers(&self, options: Options) -> Result<Vec<(Goal, Answer)>, Failure> {
        let answers = self.verify(options)?.results.into_iter().map(|result| {
            let answer = match result.verdict {
                Verdict::Attack { attack, smallest } => {
                    Answer::Attack { runs: attack.execution.trace.runs.len(), smallest }
                }
                Verdict::Proved => Answer::Proved,
                Verdict::Bounded { runs, .. } => Answer::Bounded(runs),
                Verdict::Unreachable { .. } => Answer::Unreachable,
                Verdict::Unknown(_) => Answer::Unknown,
            };
            let goal = &self.spec.goals[result.goal];
            let text = goal.source.as_ref().map_or("", |source| &source.text);
            let scenario = if result.environment.is_some() { "the environment" } else { "the open scenario" };
            (Goal { index: result.goal, description: format!("{text} for {} in {scenario}", goal.role) }, answer)
        });
        Ok(answers.collect())
    }
}

/// Checks that two searches do not contradict each other. Either may have run out of time.
pub fn same(one: &[(Goal, Answer)], other: &[(Goal, Answer)]) -> Result<(), Failure> {
    if one.len() != other.len() {
        return Err(Failure::new("the goals differ", format!("{} and {}", one.len(), other.len())));
    }
    for ((goal, one), (_, other)) in one.iter().zip(other) {
        if contradicts(*one, *other) || contradicts(*other, *one) {
            return Err(Failure::new("the verdicts differ", format!("{goal} is {one:?} and {other:?}")));
        }
    }
    Ok(())
}

fn contradicts(one: Answer, other: Answer) -> bool {
    match (one, other) {
        (Answer::Attack { runs, .. }, Answer::Attack { runs: least, smallest: true }) => runs < least,
        (Answer::Attack { runs, .. }, Answer::Bounded(bound)) => runs <= bound,
        (Answer::Attack { .. }, Answer::Proved | Answer::Unreachable) => true,
        (Answer::Proved | Answer::Bounded(_), Answer::Unreachable) => true,
        _ => false,
    }
}
