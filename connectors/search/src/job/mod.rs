//! The work on one claim: passes of the backward search with more and more runs.

mod polish;
mod shortcuts;

use std::sync::Arc;

use cil::Located;
use cil::interpreter::{Interpreter, ReplayError};
use cil::trace::{Attack, Trace};

use crate::Stop;
use crate::backward::{self, Conjectures, Pass, Query};
use crate::budget::Budget;
use crate::claim::{Claim, ClaimKind, Lemmas};
use crate::horn::{Purpose, Saturated};
use crate::model::Model;
use crate::terms::Approximation;
use crate::threads::Threads;

/// The steps that induction gets ahead of the search under `Options::stress`.
const STRESSED_STEPS: u64 = 10_000;
/// How far a pass may go past its bound. Only a proof gains by it.
const SLACK: usize = 2;
/// How much further each turn goes, where that is limited.
const RUNS_A_TURN: usize = 3;
/// A search that has got to this many runs regresses.
const DEEP_RUNS: usize = 12;
/// From this turn on, a job tries induction on a thread of its own, unless the user has asked for a bound.
const LONG_TURN: u32 = 3;
/// A pass of a proof by induction may have this many runs, and one more for each turn.
const INDUCTION_RUNS: usize = 5;
/// A power with this many exponents is nothing unusual.
const PLAIN_HEIGHT: usize = 2;
/// The largest limit on exponents that is worth a pass of its own.
const MAX_HEIGHT: usize = 5;

pub struct Job {
    /// An index into the models.
    pub scenario: usize,
    pub claim: Claim,
    /// What the interpreter checks a trace against. Absent if only a proof of the claim is of any use.
    pub goal: Option<Located>,
    /// Among jobs that have had as many turns, the lower rank goes first.
    pub rank: u8,
    /// The most runs to look at.
    limit: usize,
    /// The bound of the next pass.
    bound: usize,
    /// With `--untyped`, the bound of the next pass that keeps to types, until those can find nothing.
    typed_bound: Option<usize>,
    /// The limit on exponents in the next pass that has one.
    height: usize,
    /// How many turns it has had.
    pub turns: u32,
    /// No refutation has this many runs or fewer.
    pub covered: usize,
    /// Why the search may have missed a refutation with more runs than are covered.
    pub doubt: Option<String>,
    pub clauses: Option<Arc<Saturated>>,
    conjectures: Conjectures,
    pub status: Status,
}

pub enum Status {
    Open,
    Holds,
    Refuted(Refutation),
    /// It can go no further, for this reason or else because of its doubt.
    Stuck(Option<Stop>),
    Failed(ReplayError),
}

pub struct Refutation {
    pub runs: usize,
    /// Absent if the claim is only a means to a verdict.
    pub attack: Option<Arc<Attack>>,
}

/// What a job works with.
pub struct Tools<'t> {
    pub model: &'t Model<'t>,
    /// The same scenario with types, if the model has none.
    pub typed: Option<&'t Model<'t>>,
    pub interpreter: &'t Interpreter<'t>,
    pub lemmas: &'t Lemmas,
    pub threads: &'t Threads,
    pub stress: bool,
}

impl Job {
    pub fn new(scenario: usize, model: &Model, claim: Claim, goal: Option<Located>, limit: usize) -> Job {
        let rivals = if let ClaimKind::Partners { count, .. } = claim.kind { count - 1 } else { 0 };
        let is_attack = claim.kind != ClaimKind::Never;
        let bound = (model.roles.roles.len() + if is_attack { rivals + 2 } else { 0 }).min(limit);
        // Secrets make lemmas, of which the maker's helps the others. An attack also shows that a goal is reached.
        let rank = match claim.kind {
            ClaimKind::Secret(_) => u8::from(!claim.is_makers_secret(model)),
            ClaimKind::Never => 3,
            _ => 2,
        };
        let doubt = model.uncovered.clone();
        Job {
            scenario,
            claim,
            goal,
            rank,
            limit,
            // Without types each further run costs so much more that no small bound is worth skipping.
            bound: if model.untyped && is_attack { bound.min(2) } else { bound },
            typed_bound: Some(bound),
            height: PLAIN_HEIGHT,
            turns: rivals.saturating_sub(1) as u32,
            covered: 0,
            doubt,
            clauses: None,
            conjectures: Conjectures::default(),
            status: Status::Open,
        }
    }

    pub fn is_open(&self) -> bool {
        matches!(self.status, Status::Open)
    }

    /// Has it look at no more runs than this from now on.
    pub fn keep_to(&mut self, runs: usize) {
        self.limit = self.limit.min(runs);
        self.bound = self.bound.min(runs);
    }

    /// Works until the claim is settled or the budget is spent.
    pub fn work(&mut self, tools: &Tools, budget: &mut Budget) {
        let whole = budget.clone();
        if self.turns == 0 && tools.stress {
            let induction = budget.extra(STRESSED_STEPS, |budget| self.induction(tools, budget.clone()));
            self.take_up(induction());
        }
        if self.turns >= LONG_TURN && self.limit == usize::MAX {
            let induction = self.induction(tools, whole);
            let ((), result) = tools.threads.join(|| self.deepen(tools, budget), induction);
            self.take_up(result);
        } else {
            self.deepen(tools, budget);
            if self.is_open() && (self.regresses(tools.model) || budget.stop == Some(Stop::Memory)) {
                let induction = self.induction(tools, whole);
                self.take_up(induction());
            }
        }
        self.turns += 1;
        if self.is_open() && budget.stop == Some(Stop::Memory) {
            self.status = Status::Stuck(budget.stop);
        }
    }

    /// Makes passes with more and more runs.
    fn deepen(&mut self, tools: &Tools, budget: &mut Budget) {
        self.try_shortcuts(tools, budget);
        while self.is_open() && !budget.is_spent() {
            let steps = budget.steps();
            let slack = if self.claim.kind == ClaimKind::Never { 0 } else { SLACK.min(self.limit - self.bound) };
            let query = Query { slack, ..self.query(tools, self.bound, self.bound + slack) };
            let mut pass = self.search(query, tools, budget);
            match pass.found.take() {
                Some(found) => self.status = self.polish(tools, budget, found),
                None => self.record(pass, steps - budget.steps(), tools.model),
            }
            if self.covered >= self.depth_of_turn(tools.model) {
                break;
            }
        }
    }

    /// The runs at which a turn stops deepening. A regression makes each pass take few steps, so the first turn would go
    /// on long after the Horn clauses could have closed it. Without types its terms grow too, and its steps are slow.
    fn depth_of_turn(&self, model: &Model) -> usize {
        let is_limited = self.turns == 0 || model.untyped;
        if is_limited { model.roles.roles.len() + RUNS_A_TURN * (self.turns as usize + 1) } else { usize::MAX }
    }

    /// Is a short turn worth an induction? With types and Horn clauses, a search that is not deep mostly ends by itself.
    fn regresses(&self, model: &Model) -> bool {
        (1..LONG_TURN).contains(&self.turns)
            && (model.untyped || Purpose::of(model, &self.claim).is_none() || self.covered >= DEEP_RUNS)
    }

    /// A turn of the proof by induction, which can run beside the rest of the job. It gives the conjectures back, and
    /// whether they prove the claim.
    fn induction<'t>(
        &mut self,
        tools: &'t Tools,
        mut budget: Budget,
    ) -> impl FnOnce() -> (Conjectures, bool) + use<'t> {
        let mut conjectures = std::mem::take(&mut self.conjectures);
        let (claim, clauses, turn) = (self.claim.clone(), self.clauses.clone(), self.turns);
        let (model, lemmas) = (tools.model, tools.lemmas);
        move || {
            let query = Query {
                clauses: clauses.as_deref(),
                turn,
                ..Query::new(model, &claim, lemmas, INDUCTION_RUNS + turn as usize)
            };
            let is_proved = Conjectures::suit(model) && conjectures.work(query, &mut budget);
            (conjectures, is_proved)
        }
    }

    fn take_up(&mut self, (conjectures, is_proved): (Conjectures, bool)) {
        self.conjectures = conjectures;
        if is_proved && matches!(self.status, Status::Open | Status::Stuck(_)) {
            self.status = Status::Holds;
        }
    }

    fn record(&mut self, pass: Pass, steps: u64, model: &Model) {
        let doubt = doubt(&pass, model);
        if !pass.complete {
            // A pass with fewer runs may still settle something.
            self.bound = (self.covered + self.bound).div_ceil(2);
        } else if !pass.cut && doubt.is_none() {
            self.status = Status::Holds;
        } else {
            self.covered = if doubt.is_none() { self.bound } else { self.covered };
            let may_go_on = pass.cut || pass.cut_short && model.uncovered.is_none();
            if self.bound >= self.limit || !may_go_on {
                self.status = Status::Stuck(doubt.is_none().then_some(Stop::Runs));
            }
            self.doubt = doubt;
            // The fewer branches a pass has had for its runs, the further the next can go.
            let more = match (self.bound, steps / self.bound as u64) {
                (..6, _) => 1,
                (runs, ..4) => 2 * runs,
                (runs, _) => runs / 2,
            };
            self.bound = self.bound.saturating_add(more).min(self.limit);
        }
    }

    fn query<'q, 't: 'q>(&'q self, tools: &Tools<'t>, bound: usize, enough: usize) -> Query<'q> {
        let query = Query::new(tools.model, &self.claim, tools.lemmas, bound);
        Query { clauses: self.clauses.as_deref(), enough, turn: self.turns, ..query }
    }

    fn search(&self, query: Query, tools: &Tools, budget: &mut Budget) -> Pass {
        let check = |trace: &Trace, goal| replay(&self.claim, tools.interpreter, goal, trace.clone()).map(drop);
        backward::search(query, tools.threads, tools.stress, budget, &|trace| {
            self.goal.iter().try_for_each(|goal| check(trace, goal))
        })
    }
}

fn replay(
    claim: &Claim,
    interpreter: &Interpreter,
    goal: &Located,
    trace: Trace,
) -> Result<Option<Attack>, ReplayError> {
    match claim.kind {
        ClaimKind::Never => interpreter.reaches(trace, goal).map(|()| None),
        _ => interpreter.attack(trace, goal).map(Some),
    }
}

/// The law, if any, for which a pass that found nothing shows nothing.
fn doubt(pass: &Pass, model: &Model) -> Option<String> {
    let approximation = pass.doubt.or(pass.cut_short.then_some(Approximation::Rewriting));
    model.uncovered.clone().or(approximation.map(|law| law.to_string()))
}
