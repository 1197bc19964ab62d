//! An attack told as a story: who takes part, what is sent, how the attacker made it, and what goes wrong.

mod cast;
mod caveats;
mod conclusion;
mod method;
mod naming;
mod steps;

use std::cmp::Reverse;

use cil::Located;
use cil::trace::Attack;
use cil_search::{GoalResult, Verdict};

use crate::finding::Breach;
use crate::prose::{agree, count, distinct, grouped, list};
use crate::protocol::Protocol;
use cast::Cast;
use naming::Glossary;
pub use steps::{Kind, Line, Step};

#[derive(Clone, Debug)]
pub struct Story {
    /// The scenarios in which it was found, with `None` for the open one.
    scenarios: Vec<Option<String>>,
    pub attacker: String,
    pub glossary: Glossary,
    /// In the order of their first steps.
    pub runs: Vec<Run>,
    pub steps: Vec<Step>,
    pub conclusions: Vec<Conclusion>,
    /// What the attack depends on, and how to rule that out.
    pub caveats: Vec<String>,
    /// The run whose view of the others gave them their names.
    focus: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Run {
    pub principal: String,
    pub role: String,
    pub agent: Option<String>,
    /// Whom it takes to play the other roles.
    pub partners: Vec<(String, String)>,
}

/// What goes wrong, with the goals that this breaks.
#[derive(Clone, Debug)]
pub struct Conclusion {
    pub goals: Vec<String>,
    pub text: String,
}

/// An attack on the goal of the result at `index`.
struct Case<'a> {
    index: usize,
    goal: &'a Located,
    attack: &'a Attack,
    smallest: bool,
}

impl Story {
    /// Tells attacks that share one execution, with names from the view of the run at position `focus`, or else of the
    /// checked run. Also gives the closing sentence of each.
    fn tell(protocol: &Protocol, cases: &[&Case], focus: Option<usize>) -> Vec<(Story, String)> {
        let execution = &cases[0].attack.execution;
        let mut cast = Cast::new(protocol, execution, focus);
        let glossary = naming::name_all(&mut cast);
        let script = steps::Script::new(&cast);
        let conclude = |case: &&Case| conclusion::conclusion(&cast, &script, case.goal, &case.attack.violation);
        let conclusions: Vec<String> = cases.iter().map(conclude).collect();
        let environment = execution.trace.environment.map(|at| protocol.spec.environments[at].name.to_string());
        let story = Story {
            scenarios: vec![environment],
            attacker: cast.attacker.clone(),
            glossary,
            runs: cast.order.iter().map(|&run| cast.introduce(run)).collect(),
            steps: script.steps,
            conclusions: Vec::new(),
            caveats: Vec::new(),
            focus: cast.focus,
        };
        let stories = std::iter::repeat_n(story, cases.len()).zip(cases);
        let stories =
            stories.map(|(story, case)| Story { caveats: caveats::caveats(&cast, &case.attack.violation), ..story });
        stories.zip(conclusions).collect()
    }

    /// Is `other` this story, or a beginning of it that lacks none of its losses?
    fn begins_with(&self, other: &Story) -> bool {
        let same_run = |(one, two): (&Run, &Run)| {
            (&one.principal, &one.role, &one.partners) == (&two.principal, &two.role, &two.partners)
        };
        // In another scenario the attacker may start with other knowledge.
        let is_same_scenario = self.scenarios.contains(&other.scenarios[0]);
        let same_step = |(one, two): (&Step, &Step)| {
            (&one.number, &one.line) == (&two.number, &two.line) && (is_same_scenario || one.how == two.how)
        };
        let (ours, theirs) = (&self.glossary, &other.glossary);
        (self.runs.len(), &self.attacker, &ours.accomplices) == (other.runs.len(), &other.attacker, &theirs.accomplices)
            && self.runs.iter().zip(&other.runs).all(same_run)
            && theirs.shared.iter().all(|sentence| ours.shared.contains(sentence))
            && ours.abbreviations.starts_with(&theirs.abbreviations)
            && other.steps.len() <= self.steps.len()
            && self.steps.iter().zip(&other.steps).all(same_step)
            && self.steps[other.steps.len()..].iter().all(|step| !matches!(step.line, Line::Leak(_)))
    }

    fn absorb(&mut self, other: Story) {
        self.caveats = distinct(self.caveats.drain(..).chain(other.caveats));
        self.scenarios = distinct(self.scenarios.drain(..).chain(other.scenarios));
        self.scenarios.sort();
        for (run, other) in self.runs.iter_mut().zip(other.runs) {
            run.agent.take_if(|agent| other.agent.as_ref() != Some(agent));
        }
    }

    fn conclude(&mut self, goal: String, text: &str) {
        match self.conclusions.iter_mut().find(|conclusion| conclusion.text == text) {
            Some(conclusion) if conclusion.goals.contains(&goal) => {}
            Some(conclusion) => conclusion.goals.push(goal),
            None => self.conclusions.push(Conclusion { goals: vec![goal], text: text.to_owned() }),
        }
    }

    /// How many runs it takes, and where it was found unless that is only the open scenario.
    pub fn extent(&self) -> String {
        let runs = count(self.runs.len(), "run");
        let place =
            |name: &Option<String>| name.as_ref().map_or("the open scenario".into(), |it| format!("environment {it}"));
        match &self.scenarios[..] {
            [None] => runs,
            scenarios => format!("{runs}, in {}", list(&scenarios.iter().map(place).collect::<Vec<_>>())),
        }
    }

    /// Who plays what, who shares what, and who attacks.
    pub fn setting(&self) -> Vec<String> {
        let run = |(run, number): (&Run, usize)| {
            let agent = run.agent.as_ref().map_or(String::new(), |agent| format!(" (agent {agent})"));
            let partners: Vec<_> = run.partners.iter().map(|(role, who)| format!("{who} as {role}")).collect();
            let with = if partners.is_empty() { "" } else { ", with " };
            format!("Run {number}{agent}: {} plays {}{with}{}.", run.principal, run.role, list(&partners))
        };
        let mut attacker = format!("{} is the attacker", self.attacker);
        if !self.glossary.accomplices.is_empty() {
            attacker += &format!(", and also acts as {}", list(&self.glossary.accomplices));
            attacker += agree(&self.glossary.accomplices, ", who is exposed", ", who are exposed");
        }
        self.runs.iter().zip(1..).map(run).chain(self.glossary.shared.iter().cloned()).chain([attacker + "."]).collect()
    }

    /// How to read the steps, with an example from them.
    pub fn legend(&self) -> Vec<String> {
        let number = self.steps.iter().rev().find_map(|step| step.number.split_once('.'));
        let number = number
            .map(|(run, message)| format!("Step {run}.{message} is message {message} of the protocol, in run {run}."));
        let victim = self.steps.iter().find_map(|step| step.posing_as.as_ref());
        let posing = victim.map(|victim| format!("{0}({victim}) is {0} in the place of {victim}.", self.attacker));
        posing.into_iter().chain(number).collect()
    }
}

/// The distinct attacks among the results, in the order of the goals, and for each result how it is broken.
///
/// Attacks are compared as they are told, so neither the search's names nor the scenario matter. One that is the
/// beginning of a longer one with the same runs is told as part of that.
pub fn tell_all(protocol: &Protocol, results: &[GoalResult]) -> (Vec<Story>, Vec<Option<Breach>>) {
    let cases = results.iter().enumerate().filter_map(|(index, result)| match &result.verdict {
        Verdict::Attack { attack, smallest } => {
            Some(Case { index, goal: &protocol.spec.goals[result.goal], attack, smallest: *smallest })
        }
        _ => None,
    });
    let cases: Vec<Case> = cases.collect();
    // One trace often breaks several goals.
    let first_alike =
        |case: &Case| cases.iter().position(|it| it.attack.execution.trace == case.attack.execution.trace);
    let mut tellings = Vec::with_capacity(cases.len());
    for (_, alike) in grouped(cases.iter().map(|case| (first_alike(case), case))) {
        tellings.extend(alike.iter().copied().zip(Story::tell(protocol, &alike, None)));
    }
    tellings.sort_by_key(|(case, _)| (Reverse(case.attack.execution.effects.len()), case.index));

    let mut stories: Vec<Story> = Vec::new();
    let mut breaches: Vec<Option<Breach>> = vec![None; results.len()];
    for (case @ &Case { index, smallest, .. }, own) in tellings {
        let alike = stories.iter().filter(|story| story.runs.len() == own.0.runs.len());
        let others = distinct(alike.map(|story| story.focus).filter(|&focus| focus != own.0.focus));
        let find = |told: &Story| stories.iter().position(|story| story.begins_with(told));
        let retold = |focus| Story::tell(protocol, &[case], Some(focus)).pop().filter(|(told, _)| find(told).is_some());
        let (mut told, conclusion) =
            if find(&own.0).is_some() { own } else { others.into_iter().find_map(retold).unwrap_or(own) };

        if !smallest {
            told.caveats.push("An attack with fewer runs may exist.".to_owned());
        }
        let (story, steps) = (find(&told).unwrap_or(stories.len()), told.steps.len());
        let (runs, caveats) = (told.runs.clone(), told.caveats.clone());
        breaches[index] = Some(Breach { story, steps, runs, conclusion, caveats, smallest });
        match stories.get_mut(story) {
            Some(known) => known.absorb(told),
            None => stories.push(told),
        }
    }

    let order = distinct(breaches.iter().flatten().map(|breach| breach.story));
    let position = |story: usize| order.iter().take_while(|&&other| other != story).count();
    let mut stories: Vec<(usize, Story)> = stories.into_iter().enumerate().collect();
    stories.sort_by_key(|(story, _)| position(*story));
    let mut stories: Vec<Story> = stories.into_iter().map(|(_, story)| story).collect();
    for (result, breach) in results.iter().zip(&mut breaches) {
        let Some(breach) = breach else { continue };
        let goal = &protocol.spec.goals[result.goal];
        breach.story = position(breach.story);
        let goal = format!("{} for {}", protocol.text_of(goal), protocol.role_name(&goal.role));
        stories[breach.story].conclude(goal, &breach.conclusion);
    }
    (stories, breaches)
}
