//! The work on one claim: passes of the backward search with more and more runs.

use std::sync::Arc;

use cil::interpreter::{Interpreter, ReplayError};
use cil::prelude::EXP;
use cil::trace::{Attack, Trace};
use cil::{Located, Term};

use crate::Stop;
use crate::accomplice::with_one_accomplice;
use crate::backward::{self, Conjectures, Distinct, Found, Pass, Query};
use crate::budget::Budget;
use crate::claim::{Claim, ClaimKind, Lemmas};
use crate::horn::{Purpose, Saturated};
use crate::model::Model;
use crate::terms::Approximation;
use crate::threads::Threads;

/// The steps that go into looking for a smaller or clearer attack than the one in hand.
const POLISH_STEPS: u64 = 20_000;
/// The steps that induction gets ahead of the search under `Options::stress`.
const STRESSED_STEPS: u64 = 10_000;
/// How far a pass may go past its bound. Only a proof gains by it.
const SLACK: usize = 2;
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
        if self.turns == 0 && self.claim.kind == ClaimKind::Never && tools.model.environment.is_none() {
            self.try_as_intended(tools, budget);
        }
        if self.is_open() {
            self.try_with_types(tools, budget);
        }
        if self.is_open() && self.turns > 0 && self.goal.is_some() && tools.model.theory.has(EXP) {
            self.try_low_powers(tools, budget);
        }
        while self.is_open() && !budget.is_spent() {
            let steps = budget.steps();
            let slack = if self.claim.kind == ClaimKind::Never { 0 } else { SLACK.min(self.limit - self.bound) };
            let query = Query { slack, ..self.query(tools, self.bound, self.bound + slack) };
            let mut pass = self.search(query, tools, budget);
            match pass.found.take() {
                Some(found) => self.status = self.polish(tools, budget, found),
                None => self.record(pass, steps - budget.steps(), tools.model),
            }
            // A regression makes each pass cheap, so the first turn would go on deepening long after the Horn clauses
            // could have closed it.
            if self.turns == 0 && self.covered >= tools.model.roles.roles.len() + 3 {
                break;
            }
        }
    }

    fn try_as_intended(&mut self, tools: &Tools, budget: &mut Budget) {
        let query = Query { is_intended: true, ..self.query(tools, self.bound, self.bound) };
        if let Some(found) = budget.extra(budget.steps(), |budget| self.search(query, tools, budget)).found {
            self.status = self.polish(tools, budget, found);
        }
    }

    /// Without types the search is far wider, and an execution that keeps to them mostly serves as well.
    fn try_with_types(&mut self, tools: &Tools, budget: &mut Budget) {
        let (lemmas, Some(model), Some(goal)) = (Lemmas::default(), tools.typed, &self.goal) else { return };
        let untyped = |trace: &Trace| Trace { untyped: true, ..trace.clone() };
        let judge = |trace: &Trace| replay(&self.claim, tools.interpreter, goal, untyped(trace)).map(drop);
        let mut typed = budget.clone();
        while let Some(bound) = self.typed_bound.map(|bound| bound.min(self.limit)) {
            let query = Query { turn: self.turns, ..Query::new(model, &self.claim, &lemmas, bound) };
            let pass = backward::search(query, tools.threads, tools.stress, &mut typed, &judge);
            if let Some(found) = pass.found.filter(|found| judge(&found.trace).is_ok()) {
                self.status = self.polish(tools, budget, Found { trace: untyped(&found.trace), ..found });
                return;
            } else if !pass.complete {
                return;
            }
            self.typed_bound = (pass.cut && bound < self.limit).then(|| bound + bound.div_ceil(4));
        }
    }

    /// A few runs can pile up exponents without end, and a search that follows them never gets to an attack with few.
    fn try_low_powers(&mut self, tools: &Tools, budget: &mut Budget) {
        let (bound, mut own) = (tools.model.roles.roles.len().min(self.limit), budget.clone());
        while self.height <= MAX_HEIGHT {
            let query = Query { height: Some(self.height), ..self.query(tools, bound, bound) };
            let pass = self.search(query, tools, &mut own);
            if let Some(found) = pass.found {
                self.status = self.polish(tools, budget, found);
                return;
            } else if !pass.complete {
                return;
            }
            self.height += 1;
        }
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

    /// Looks for a refutation with fewer runs, then with lower powers, then for one that keeps more principals apart, and replays the best.
    fn polish(&mut self, tools: &Tools, budget: &mut Budget, mut best: Found) -> Status {
        let Some(goal) = &self.goal else { return Status::Refuted(Refutation { runs: best.runs, attack: None }) };
        let is_attack = self.claim.kind != ClaimKind::Never;
        if best.runs > self.covered + 1 && (is_attack || self.limit < usize::MAX) {
            let (steps, bounds) = (POLISH_STEPS << (2 * self.turns).min(16), (best.runs - 1, self.covered + 1));
            let mut pass =
                budget.extra(steps, |budget| self.search(self.query(tools, bounds.0, bounds.1), tools, budget));
            best = pass.found.take().unwrap_or(best);
            if pass.complete && doubt(&pass, tools.model).is_none() {
                self.covered = best.runs - 1;
            }
        }
        let mut retry = |runs, height, distinct| {
            let query = Query { height, distinct, ..self.query(tools, runs, runs) };
            budget.extra(POLISH_STEPS, |budget| self.search(query, tools, budget).found)
        };
        let mut heights = (PLAIN_HEIGHT..height_of(&best.trace).min(MAX_HEIGHT + 1)).filter(|_| is_attack).map(Some);
        let (height, best) = heights
            .find_map(|height| Some((height, retry(best.runs, height, Distinct::Nowhere)?)))
            .unwrap_or((None, best));
        let better = [Distinct::Everywhere, Distinct::InEachRun].into_iter();
        let found = better
            .filter(|&better| is_attack && better > best.distinct)
            .find_map(|better| retry(best.runs, height, better));
        let Found { runs, trace, .. } = found.unwrap_or(best);
        let simpler = with_one_accomplice(&trace).filter(|_| is_attack);
        let simpler = simpler.and_then(|trace| replay(&self.claim, tools.interpreter, goal, trace).ok());
        match simpler.map_or_else(|| replay(&self.claim, tools.interpreter, goal, trace), Ok) {
            Ok(attack) => Status::Refuted(Refutation { runs, attack: attack.map(Arc::new) }),
            Err(error) => Status::Failed(error),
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

/// The most exponents of a power in the trace.
fn height_of(trace: &Trace) -> usize {
    trace.terms().flat_map(Term::subterms).map(|term| term.power().1.len()).max().unwrap_or(0)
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
