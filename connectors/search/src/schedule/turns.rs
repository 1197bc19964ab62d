//! Runs the jobs whose turn it is.
//!
//! At first they run one after another, and each has the lemmas of all before it. Once a spec has taken some work, the
//! jobs of a round run side by side with the lemmas that there were when it began. Both the switch and the length of a
//! turn are counted in steps, so what a job finds does not depend on the number of threads.

use std::sync::Arc;

use super::{Clauses, Scenario, Schedule};
use crate::budget::Budget;
use crate::horn::{Purpose, Saturated};
use crate::job::{Job, Status, Tools};
use crate::{Error, Stop};

/// A first turn has these steps, and more for each source. Each later turn has four times those of the one before.
const FIRST_TURN_STEPS: u64 = 500;
const STEPS_A_SOURCE: u64 = 2;
/// What a turn costs before its first step: it copies the model, and may go through all of a role.
const SOURCES_A_STEP: u64 = 16;
/// After this many steps in all, threads are worth starting.
const SEQUENTIAL_STEPS: u64 = 4000;
/// From this turn on, jobs no longer wait for Horn clauses, but get them for their next turn.
const LATE_TURN: u32 = 3;

impl Schedule<'_> {
    /// Gives a turn to the jobs that have had the fewest. Returns why all work has to end, if it has.
    pub(super) fn take_turns(&mut self) -> Result<Option<Stop>, Error> {
        let rank = |&number: &usize| {
            let job = &self.jobs[number];
            let rank = if self.spent < SEQUENTIAL_STEPS { job.rank } else { job.rank.min(1) };
            (job.turns, if job.turns < 2 { (job.scenario, rank) } else { (0, 0) })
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
            self.work(batch, steps, least.0 >= LATE_TURN);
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

    /// The clauses that a job could use, if its first turn has not settled it or others have proved to need clauses.
    fn wish(&self, job: &Job) -> Option<Purpose> {
        let is_hard = job.turns > 0 || self.options.stress || self.clauses.values().any(Result::is_ok);
        (is_hard && job.clauses.is_none()).then(|| Purpose::of(&self.scenarios[job.scenario].model, &job.claim))?
    }

    fn work(&mut self, batch: &[usize], steps: u64, is_late: bool) {
        let mut jobs = std::mem::take(&mut self.jobs);
        let due = jobs.iter_mut().enumerate().filter(|(number, _)| batch.binary_search(number).is_ok());
        let mut due: Vec<&mut Job> = due.map(|(_, job)| job).collect();
        let mut untried = Vec::new();
        for purpose in due.iter().filter_map(|job| self.wish(job)) {
            let tried =
                self.clauses.get(&purpose).is_some_and(|known| known.as_ref().err().is_none_or(|&had| had >= steps));
            if !tried && !untried.contains(&purpose) {
                untried.push(purpose);
            }
        }
        if is_late {
            let (spent, saturated) =
                self.threads.join(|| self.search(&mut due, steps), || self.saturate(untried, steps));
            self.spent += spent;
            self.hand_out(saturated, &mut due);
        } else {
            self.hand_out(self.saturate(untried, steps), &mut due);
            self.spent += self.search(&mut due, steps);
        }
        self.jobs = jobs;
    }

    fn saturate(&self, untried: Vec<Purpose>, steps: u64) -> Vec<(Purpose, Clauses)> {
        self.threads.map(untried, |purpose| {
            let saturated = Saturated::new(&self.scenarios[0].model, &purpose, &mut self.budget(steps));
            (purpose, saturated.map(Arc::new).ok_or(steps))
        })
    }

    fn hand_out(&mut self, saturated: Vec<(Purpose, Clauses)>, jobs: &mut [&mut Job]) {
        self.clauses.extend(saturated);
        for job in jobs {
            if let Some(Ok(clauses)) = self.wish(job).and_then(|purpose| self.clauses.get(&purpose)) {
                job.clauses = Some(clauses.clone());
            }
        }
    }

    /// Gives each job a turn, and returns the steps that they took.
    fn search(&self, jobs: &mut [&mut Job], steps: u64) -> u64 {
        let work = |job: &mut &mut Job| {
            let (Scenario { model, typed, lemmas, .. }, mut budget) =
                (&self.scenarios[job.scenario], self.budget(steps));
            let (interpreter, threads, stress) = (&self.interpreter, &self.threads, self.options.stress);
            job.work(&Tools { model, typed: typed.as_ref(), interpreter, lemmas, threads, stress }, &mut budget);
            steps - budget.steps() + model.sources.len() as u64 / SOURCES_A_STEP
        };
        self.threads.map(jobs.iter_mut().collect(), work).into_iter().sum()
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
