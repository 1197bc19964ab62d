//! Hands the verdicts of one scenario the jobs that they ask for.

use cil::Located;
use rustc_hash::FxHashMap;

use super::Scenario;
use crate::claim::{Claim, ClaimKind};
use crate::job::{Job, Refutation, Status};
use crate::verdict::Jobs;

/// A protocol with more sources than this is large.
const MANY_SOURCES: usize = 100;
/// The turns that go into looking for a smaller attack than the one in hand.
const POLISH_TURNS: u32 = 3;

pub struct Desk<'d, 'a> {
    pub scenarios: &'d [Scenario<'a>],
    pub scenario: usize,
    /// The most runs that the user allows.
    pub limit: Option<usize>,
    pub jobs: &'d mut Vec<Job>,
    /// For each scenario, the index of each claim's job.
    pub numbers: &'d mut [FxHashMap<Claim, usize>],
    pub asked: &'d mut Vec<usize>,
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

    /// The job for a claim that is worth no more than this many turns.
    pub fn ask_for_turns(&mut self, claim: Claim, goal: Option<&Located>, turns: u32) -> &mut Job {
        let (waiting, number) = (self.asked.len(), self.number(self.scenario, claim, goal));
        if self.jobs[number].turns >= turns {
            self.asked.truncate(waiting);
        }
        &mut self.jobs[number]
    }

    /// A job whose small attack gets to the steps of a claim that no run does, and so refutes that too.
    fn attack_that_reaches(&self, never: &Claim) -> Option<usize> {
        let few = self.limit.unwrap_or(usize::MAX).min(self.scenarios[self.scenario].model.roles.roles.len());
        let reaches = |Job { scenario, claim, status, .. }: &Job| {
            matches!(status, Status::Refuted(Refutation { runs, attack: Some(_) }) if *runs <= few)
                && (*scenario, claim.role, &claim.steps, &claim.trusted)
                    == (self.scenario, never.role, &never.steps, &never.trusted)
                && claim.losses.is_empty()
        };
        (never.kind == ClaimKind::Never && never.losses.is_empty()).then(|| self.jobs.iter().position(reaches))?
    }

    /// Asks for the secrecy of each fresh value, for the sake of the lemmas, where a claim has outlasted its first turn
    /// or the protocol is large.
    pub fn ask_for_lemmas(&mut self) {
        let model = &self.scenarios[self.scenario].model;
        let could_use = |job: &&Job| job.scenario == self.scenario && job.claim.losses.is_empty();
        let jobs = self.asked.iter().map(|&job| &self.jobs[job]).filter(could_use);
        let turns =
            jobs.map(|job| job.turns.max(u32::from(model.sources.len() > MANY_SOURCES))).max().filter(|&t| t > 0);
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
        if let Some(attack) = self.attack_that_reaches(&claim) {
            return &self.jobs[attack];
        }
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

    fn ask_below(&mut self, claim: Claim, goal: &Located, runs: usize) -> &Job {
        let job = self.ask_for_turns(claim, Some(goal), POLISH_TURNS);
        job.keep_to(runs - 1);
        job
    }
}
