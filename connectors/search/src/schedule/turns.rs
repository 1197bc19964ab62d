//! Runs the jobs whose turn it is.
//!
//! At first they run one after another, and each has the lemmas of all before it. Once a spec has taken some work, the
//! jobs of a round run side by side with the lemmas that there were when it began. Both the switch and the length of a
//! turn are counted in steps, so what a job finds does not depend on the number of threads.

use std::sync::Arc;

use rayon::prelude::*;

use super::{Scenario, Schedule};
use crate::budget::Budget;
use crate::horn::{Events, Saturated};
use crate::job::{Job, Status, Tools};
use crate::{Error, Stop};

/// Each later turn has four times the steps of the one before.
const FIRST_TURN_STEPS: u64 = 500;
const STEPS_A_SOURCE: u64 = 2;
/// After this many steps in all, threads are worth starting.
const SEQUENTIAL_STEPS: u64 = 4000;
const STACK_BYTES: usize = 64 << 20;

impl Schedule<'_> {
    /// Gives a turn to the jobs that have had the fewest. Returns why all work has to end, if it has.
    pub(super) fn take_turns(&mut self) -> Result<Option<Stop>, Error> {
        let rank = |&number: &usize| {
            let job = &self.jobs[number];
            (job.turns, if job.turns < 2 { (job.scenario, job.rank) } else { (0, 0) })
        };
        let least = self.asked.iter().map(rank).min().unwrap_or_default();
        let mut due: Vec<usize> = self.asked.iter().copied().filter(|job| rank(job) == least).collect();
        due.sort_unstable();
        due.dedup();
        let steps =
            (FIRST_TURN_STEPS + STEPS_A_SOURCE * self.scenarios[0].model.sources.len() as u64) << (2 * least.0).min(32);
        let mut rest = &due[..];
        while !rest.is_empty() {
            let batch;
            (batch, rest) = rest.split_at(if self.spent < SEQUENTIAL_STEPS { 1 } else { rest.len() });
            self.saturate(batch, steps);
            self.work(batch, steps);
            batch.iter().try_for_each(|&number| self.conclude(number))?;
            if least.0 == 0 && batch.iter().any(|&number| self.jobs[number].is_open()) {
                // The lemmas that it now asks for may save the rest their turns.
                break;
            }
        }
        Ok(self.budget(steps).stop)
    }

    fn budget(&self, steps: u64) -> Budget {
        Budget::new(steps, self.deadline, self.options)
    }

    /// Applies `work` to each item, on several threads if there are several items and the user allows it.
    fn each<I: Send, T: Send>(&self, items: Vec<I>, work: impl Fn(I) -> T + Send + Sync) -> Vec<T> {
        let start =
            || rayon::ThreadPoolBuilder::new().num_threads(self.options.jobs).stack_size(STACK_BYTES).build().ok();
        match (items.len() > 1 && self.options.jobs != 1).then(|| self.pool.get_or_init(start)) {
            Some(Some(pool)) => pool.install(|| items.into_par_iter().with_max_len(1).map(work).collect()),
            _ => items.into_iter().map(work).collect(),
        }
    }

    /// Gives each job that its first turn has not settled the Horn clauses for its claim, if they can be saturated.
    fn saturate(&mut self, batch: &[usize], steps: u64) {
        let wish = |&number: &usize| {
            let job = &self.jobs[number];
            let events = Events::for_claim(&self.scenarios[job.scenario].model, &job.claim);
            Some((number, events.filter(|_| job.turns > 0 && job.clauses.is_none())?))
        };
        let wishes: Vec<(usize, Events)> = batch.iter().filter_map(wish).collect();
        let mut untried: Vec<&Events> = Vec::new();
        for (_, events) in &wishes {
            let tried =
                self.clauses.get(events).is_some_and(|known| known.as_ref().err().is_none_or(|&had| had >= steps));
            if !tried && !untried.contains(&events) {
                untried.push(events);
            }
        }
        let saturate = |events: &Events| {
            let saturated = Saturated::new(&self.scenarios[0].model, events, &mut self.budget(steps));
            (events.clone(), saturated.map(Arc::new).ok_or(steps))
        };
        let saturated = self.each(untried, saturate);
        self.clauses.extend(saturated);
        for (number, events) in wishes {
            self.jobs[number].clauses = self.clauses[&events].clone().ok();
        }
    }

    fn work(&mut self, batch: &[usize], steps: u64) {
        let mut jobs = std::mem::take(&mut self.jobs);
        let due = jobs.iter_mut().enumerate().filter(|(number, _)| batch.binary_search(number).is_ok());
        let work = |(_, job): (usize, &mut Job)| {
            let Scenario { model, lemmas, .. } = &self.scenarios[job.scenario];
            let (store, budget) = (&mut model.store.clone(), &mut self.budget(steps));
            job.work(&mut Tools { model, interpreter: &self.interpreter, lemmas, store }, budget);
            steps - budget.steps()
        };
        self.spent += self.each(due.collect(), work).into_iter().sum::<u64>();
        self.jobs = jobs;
    }

    /// Takes note of what a job has found in its turn.
    fn conclude(&mut self, number: usize) -> Result<(), Error> {
        let job = &self.jobs[number];
        let Scenario { model, lemmas, .. } = &mut self.scenarios[job.scenario];
        match &job.status {
            Status::Holds => lemmas.add(model, &job.claim),
            Status::Failed(error) => {
                let goal = job.goal.iter().map(|goal| goal.title(&model.roles.roles[job.claim.role])).collect();
                return Err(Error::Replay { goal, cause: error.to_string() });
            }
            _ => {}
        }
        Ok(())
    }
}
