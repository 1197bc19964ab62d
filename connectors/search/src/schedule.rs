//! Shares the time among the goals.
//!
//! Each goal asks for the jobs that its verdict still depends on. The jobs that have had the fewest turns go next, and
//! each turn has four times the steps of the one before. Short turns run one after another, and each job has the lemmas
//! of all before it. Long turns run in parallel, with the lemmas that there were when they began. So what a job finds
//! in a turn does not depend on the number of threads.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Instant;

use cil::interpreter::Interpreter;
use cil::roles::Roles;
use cil::theory::Theory;
use cil::{Assertion, Located, Spec};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::budget::Budget;
use crate::claim::{Claim, ClaimKind, Lemma};
use crate::horn::{Events, Saturated};
use crate::job::{Job, Status, Tools};
use crate::model::Model;
use crate::terms::Store;
use crate::verdict::{self, Jobs};
use crate::{Error, Finishing, GoalResult, Options, Outcome, Reason, Scenarios, Stop, Verdict};

const FIRST_TURN_STEPS: u64 = 500;
/// The turn from which threads are worth starting.
const FIRST_PARALLEL_TURN: u32 = 3;

struct Scenario<'a> {
    model: Model<'a>,
    store: Store,
    lemmas: Vec<Lemma>,
    /// Is every execution of it one of the open scenario too?
    is_part_of_open: bool,
    jobs: FxHashMap<Claim, usize>,
    /// Each set of clauses that has been saturated, or the last turn at which that failed.
    clauses: FxHashMap<Events, Result<Arc<Saturated>, u32>>,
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
    pool: Option<rayon::ThreadPool>,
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

    let uncovered = crate::model::uncovered_law(spec);
    let environments = [None].into_iter().chain(selected.iter().copied().filter(Option::is_some));
    let scenario = |environment| {
        Model::new(spec, &roles, &theory, environment, options.untyped, uncovered.clone()).map(Scenario::new)
    };
    let scenarios = match environments.map(scenario).collect() {
        Ok(scenarios) => scenarios,
        Err(limit) => return Ok(all_unknown(&selected, &goals, limit)),
    };
    let interpreter = Interpreter::new(spec, &roles);
    let mut schedule =
        Schedule { options, deadline, interpreter, scenarios, jobs: Vec::new(), asked: Vec::new(), pool: None };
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
    Outcome { results: results.collect(), finishing: Vec::new() }
}

impl<'a> Scenario<'a> {
    fn new(model: Model<'a>) -> Self {
        let signature = &model.theory.signature;
        let names_principals = |agent: &cil::Agent| {
            agent
                .bindings
                .iter()
                .all(|(name, value)| signature.is_principal(name) && signature.is_principal(&value.head))
        };
        let is_part_of_open = !model.theory.has(cil::prelude::SSK)
            && model.scenario().is_some_and(|environment| {
                environment.exposed.is_empty()
                    && environment.axioms.is_empty()
                    && environment.agents.iter().all(names_principals)
            });
        let (lemmas, jobs, clauses) = Default::default();
        Scenario { store: model.store.clone(), model, lemmas, is_part_of_open, jobs, clauses }
    }
}

/// The jobs of one scenario.
struct Desk<'d, 'a> {
    scenarios: &'d [Scenario<'a>],
    scenario: usize,
    limit: Option<usize>,
    jobs: &'d mut Vec<Job>,
    numbers: &'d mut [FxHashMap<Claim, usize>],
    asked: &'d mut Vec<usize>,
}

impl Desk<'_, '_> {
    fn number(&mut self, scenario: usize, claim: Claim, goal: Option<&Located>) -> usize {
        let model = &self.scenarios[scenario].model;
        // That a run gets to a goal may take more runs than the user lets an attack have.
        let slack = if claim.kind == ClaimKind::Never { 2 * model.roles.roles.len() } else { 0 };
        let limit = self.limit.filter(|_| scenario == 0).map_or(usize::MAX, |runs| runs.saturating_add(slack));
        let number = *self.numbers[scenario].entry(claim).or_insert_with_key(|claim| {
            self.jobs.push(Job::new(scenario, model, claim.clone(), goal.cloned(), limit));
            self.jobs.len() - 1
        });
        if self.jobs[number].is_open() {
            self.asked.push(number);
        }
        number
    }
}

impl Desk<'_, '_> {
    /// Where a claim has outlasted its first turn, asks for the secrecy of each fresh value, for the sake of the lemmas.
    fn ask_for_lemmas(&mut self) {
        let is_hard = |job: &Job| job.scenario == self.scenario && job.claim.losses.is_empty() && job.turns > 0;
        let turns = self.asked.iter().map(|&job| &self.jobs[job]).filter(|job| is_hard(job)).map(|job| job.turns).max();
        let model = &self.scenarios[self.scenario].model;
        for claim in turns.into_iter().flat_map(|_| Claim::fresh_secrets(model)) {
            let known = self.numbers[self.scenario].get(&claim);
            if known.is_none_or(|&job| Some(self.jobs[job].turns) < turns) {
                self.number(self.scenario, claim, None);
            }
        }
    }
}

impl Jobs for Desk<'_, '_> {
    fn ask(&mut self, claim: Claim, goal: Option<&Located>) -> &Job {
        let is_part_of_open = self.scenarios[self.scenario].is_part_of_open;
        let own = self.numbers[self.scenario].get(&claim).copied();
        if is_part_of_open && claim.kind != ClaimKind::Never && own.is_none_or(|own| self.jobs[own].is_open()) {
            // What holds with any number of runs holds here. That is often the quicker proof, so it goes first.
            let open = self.number(0, claim.clone(), goal);
            if matches!(self.jobs[open].status, Status::Holds) {
                return &self.jobs[open];
            }
        }
        let number = self.number(self.scenario, claim, goal);
        &self.jobs[number]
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
        self.scenarios.iter_mut().zip(numbers).for_each(|(scenario, jobs)| scenario.jobs = jobs);
        self.options.monitor.settled.store(settled, Ordering::Relaxed);
        outcome
    }

    /// Gives a turn to the jobs that have had the fewest. Returns why all work has to end, if it has.
    fn take_turns(&mut self) -> Result<Option<Stop>, Error> {
        // Secrets go first as they make lemmas, and whether a goal is reached last, as an attack settles that too.
        let rank = |job: &Job| match job.claim.kind {
            ClaimKind::Never => (job.turns, 2),
            _ => (job.turns, 0),
        };
        let least = self.asked.iter().map(|&job| rank(&self.jobs[job])).min().unwrap_or_default();
        let mut due: Vec<usize> = self.asked.iter().copied().filter(|&job| rank(&self.jobs[job]) == least).collect();
        due.sort_by_key(|&job| {
            (self.jobs[job].scenario, !matches!(self.jobs[job].claim.kind, ClaimKind::Secret(_)), job)
        });
        due.dedup();
        let first_scenario = self.jobs[due[0]].scenario;
        due.retain(|&job| least.0 >= FIRST_PARALLEL_TURN || self.jobs[job].scenario == first_scenario);
        let steps = FIRST_TURN_STEPS << (2 * least.0).min(40);

        if least.0 < FIRST_PARALLEL_TURN {
            for &number in &due {
                self.saturate(number, steps);
                let job = &mut self.jobs[number];
                let Scenario { model, store, lemmas, .. } = &mut self.scenarios[job.scenario];
                let tools = &mut Tools { model, interpreter: &self.interpreter, lemmas, store };
                job.work(tools, &mut Budget::new(steps, self.deadline, self.options));
                self.conclude(number)?;
            }
        } else {
            due.iter().for_each(|&number| self.saturate(number, steps));
            self.work_in_parallel(&due, steps);
            due.iter().try_for_each(|&number| self.conclude(number))?;
        }
        Ok(Budget::new(steps, self.deadline, self.options).stop)
    }

    /// Gives a job that the search alone has not settled the Horn clauses for its claim, if they can be saturated.
    fn saturate(&mut self, number: usize, steps: u64) {
        let job = &mut self.jobs[number];
        let Scenario { model, clauses, .. } = &mut self.scenarios[job.scenario];
        let Some(events) = Events::for_claim(model, &job.claim).filter(|_| job.turns > 0 && job.clauses.is_none())
        else {
            return;
        };
        let entry = clauses.entry(events.clone()).or_insert(Err(0));
        if entry.as_ref().is_err_and(|&turn| turn < job.turns) {
            let saturated = Saturated::new(model, &events, &mut Budget::new(steps, self.deadline, self.options));
            *entry = saturated.map(Arc::new).ok_or(job.turns);
        }
        job.clauses = entry.clone().ok();
    }

    fn work_in_parallel(&mut self, due: &[usize], steps: u64) {
        let Schedule { scenarios, interpreter, options, deadline, .. } = self;
        let work = |job: &mut Job| {
            let Scenario { model, lemmas, .. } = &scenarios[job.scenario];
            let tools = &mut Tools { model, interpreter, lemmas, store: &mut model.store.clone() };
            job.work(tools, &mut Budget::new(steps, *deadline, options));
        };
        let jobs: Vec<_> =
            self.jobs.iter_mut().enumerate().filter(|(number, _)| due.contains(number)).map(|(_, job)| job).collect();
        if self.pool.is_none() && options.jobs != 1 && jobs.len() > 1 {
            self.pool = rayon::ThreadPoolBuilder::new().num_threads(options.jobs).stack_size(64 << 20).build().ok();
        }
        match &self.pool {
            Some(pool) => pool.install(|| jobs.into_par_iter().with_max_len(1).for_each(work)),
            None => jobs.into_iter().for_each(work),
        }
    }

    /// Takes note of what a job has found in its turn.
    fn conclude(&mut self, number: usize) -> Result<(), Error> {
        let job = &self.jobs[number];
        let Scenario { model, lemmas, .. } = &mut self.scenarios[job.scenario];
        match &job.status {
            Status::Holds => lemmas.extend(job.claim.lemmas(model)),
            Status::Failed(error) => {
                let goal = job.goal.iter().map(|goal| goal.title(&model.roles.roles[job.claim.role])).collect();
                return Err(Error::Replay { goal, cause: error.to_string() });
            }
            _ => {}
        }
        Ok(())
    }
}
