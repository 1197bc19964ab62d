//! Shares the time among the goals.
//!
//! Each goal asks for the jobs that its verdict still depends on, and those that have had the fewest turns go next.

mod desk;
mod settings;
mod turns;
mod unsent;

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Instant;

use cil::interpreter::Interpreter;
use cil::roles::Roles;
use cil::theory::Theory;
use cil::{Assertion, Located, Spec};
use rustc_hash::FxHashMap;

use crate::claim::{Claim, Lemmas};
use crate::horn::{Purpose, Saturated};
use crate::job::Job;
use crate::model::Model;
use crate::threads::Threads;
use crate::verdict::{self, Jobs};
use crate::{Error, Finishing, GoalResult, Options, Outcome, Reason, Scenarios, Stop, Verdict};
use desk::Desk;

/// The saturated clauses of the open scenario, or the most steps that were too few for them.
type Clauses = Result<Arc<Saturated>, u64>;

struct Scenario<'a> {
    model: Model<'a>,
    /// The same with types, if the model has none.
    typed: Option<Model<'a>>,
    lemmas: Lemmas,
    /// Is every execution of it one of the open scenario too?
    is_part_of_open: bool,
    jobs: FxHashMap<Claim, usize>,
}

struct Schedule<'a> {
    options: &'a Options,
    deadline: Option<Instant>,
    interpreter: Interpreter<'a>,
    /// The open scenario comes first.
    scenarios: Vec<Scenario<'a>>,
    jobs: Vec<Job>,
    /// The jobs that the latest verdicts wait for.
    asked: Vec<usize>,
    clauses: FxHashMap<Purpose, Clauses>,
    /// The steps of all turns so far.
    spent: u64,
    threads: Threads,
}

/// Decides the goals of a spec in each scenario that the options select.
pub fn verify(spec: &Spec, options: &Options) -> Result<Outcome, Error> {
    let deadline = Instant::now().checked_add(options.timeout);
    let roles = Roles::new(spec)?;
    let theory = Theory::new(spec, &roles);
    let is_selected = |environment: &Option<usize>| match (&options.scenarios, environment) {
        (Scenarios::Environment(name), _) => environment.is_some_and(|index| spec.environments[index].name == *name),
        (scenarios, _) => *scenarios == Scenarios::All || environment.is_none(),
    };
    let selected: Vec<_> =
        [None].into_iter().chain((0..spec.environments.len()).map(Some)).filter(is_selected).collect();
    let is_on_line =
        |goal: &Located| options.line.is_none_or(|line| goal.source.as_ref().is_some_and(|s| s.line == line));
    let goals: Vec<usize> = (0..spec.goals.len()).filter(|&goal| is_on_line(&spec.goals[goal])).collect();
    options.monitor.settled.store(0, Ordering::Relaxed);
    options.monitor.total.store(goals.len() * selected.len(), Ordering::Relaxed);

    let uncovered = crate::model::uncovered_law(spec, &roles, &theory, options);
    let environments = [None].into_iter().chain(selected.iter().copied().filter(Option::is_some));
    let scenario = |environment| {
        let model = |untyped| Model::new(spec, &roles, &theory, environment, untyped, uncovered.clone());
        Ok(Scenario::new(model(options.untyped)?, options.untyped.then(|| model(false)).transpose()?))
    };
    let scenarios = match environments.map(scenario).collect() {
        Ok(scenarios) => scenarios,
        Err(limit) => return Ok(all_unknown(&selected, &goals, limit)),
    };
    let interpreter = Interpreter::with_theory(spec, &roles, &theory);
    let (jobs, asked, clauses, spent) = Default::default();
    let threads = Threads::new(options.jobs);
    let mut schedule = Schedule { options, deadline, interpreter, scenarios, jobs, asked, clauses, spent, threads };
    let mut stop = None;
    loop {
        let outcome = schedule.review(&selected, &goals, stop.unwrap_or(Stop::Time));
        if stop.is_some() || schedule.asked.is_empty() {
            return Ok(outcome);
        }
        stop = schedule.take_turns()?;
    }
}

fn all_unknown(selected: &[Option<usize>], goals: &[usize], limit: String) -> Outcome {
    let verdict = &Verdict::Unknown(Reason::Law(limit));
    let results = selected.iter().flat_map(|&environment| {
        goals.iter().map(move |&goal| GoalResult { goal, environment, verdict: verdict.clone() })
    });
    Outcome { results: results.collect(), ..Outcome::default() }
}

impl<'a> Scenario<'a> {
    fn new(model: Model<'a>, typed: Option<Model<'a>>) -> Self {
        let signature = &model.theory.signature;
        let is_public_name = |value: &cil::Term| {
            value.args.is_empty()
                && signature.is_principal(&value.head)
                && !signature.has(&value.head, cil::Property::Crypto)
        };
        let names_principals = |agent: &cil::Agent| {
            agent.bindings.iter().all(|(name, value)| signature.is_principal(name) && is_public_name(value))
        };
        let is_part_of_open = !model.theory.has_honest_servers
            && model.scenario().is_some_and(|environment| {
                environment.exposed.is_empty()
                    && environment.axioms.is_empty()
                    && environment.agents.iter().all(names_principals)
            });
        let (lemmas, jobs) = Default::default();
        Scenario { model, typed, lemmas, is_part_of_open, jobs }
    }
}

impl Schedule<'_> {
    /// The outcome if the work ended now. It lists in `asked` the jobs that could improve it.
    fn review(&mut self, selected: &[Option<usize>], goals: &[usize], stop: Stop) -> Outcome {
        self.asked.clear();
        let mut numbers: Vec<_> =
            self.scenarios.iter_mut().map(|scenario| std::mem::take(&mut scenario.jobs)).collect();
        let (mut outcome, mut settled) = (Outcome::default(), 0);
        for (scenario, Scenario { model, .. }) in self.scenarios.iter().enumerate() {
            let environment = model.environment;
            if !selected.contains(&environment) {
                continue;
            }
            let (limit, jobs, asked) = (self.options.runs, &mut self.jobs, &mut self.asked);
            let mut desk = Desk { scenarios: &self.scenarios, scenario, limit, jobs, numbers: &mut numbers, asked };
            for &goal in goals {
                let waiting = desk.asked.len();
                let verdict = verdict::verdict(model, goal, limit, stop, &mut desk);
                if let Verdict::Proved = verdict {
                    // One of several ways to prove it may have done so while the others are open.
                    desk.asked.truncate(waiting);
                }
                let verdict = desk.heed_settings(verdict, stop);
                settled += usize::from(desk.asked.len() == waiting);
                outcome.results.push(GoalResult { goal, environment, verdict });
            }
            desk.ask_for_lemmas();
            for role in model.roles.roles.iter().filter(|_| model.spec.goals.is_empty()) {
                let labels = role.steps.iter().filter(|step| step.is_final).map(|step| step.label).collect();
                let assertion = Assertion::Holds { role: role.principal.clone(), variables: Vec::new() };
                let goal = Located { role: role.name.clone(), labels, assertion, losses: Vec::new(), source: None };
                let finishes = match Claim::never(model, &goal).filter(|claim| !claim.steps.is_empty()) {
                    Some(claim) => verdict::reachable(desk.ask(claim, Some(&goal)), stop).map(|runs| runs.is_some()),
                    None => Err(Reason::UndefinedSubprotocol),
                };
                outcome.finishing.push(Finishing { role: role.name.clone(), environment, finishes });
            }
        }
        let is_proof = |result: &GoalResult| result.environment.is_none() && matches!(result.verdict, Verdict::Proved);
        if self.asked.is_empty() && outcome.results.iter().any(is_proof) {
            let (limit, jobs, asked) = (self.options.runs, &mut self.jobs, &mut self.asked);
            outcome.unsent =
                Desk { scenarios: &self.scenarios, scenario: 0, limit, jobs, numbers: &mut numbers, asked }.unsent();
        }
        self.scenarios.iter_mut().zip(numbers).for_each(|(scenario, jobs)| scenario.jobs = jobs);
        self.options.monitor.settled.store(settled, Ordering::Relaxed);
        outcome
    }
}
