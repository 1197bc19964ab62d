//! Passes over a part of the executions. They often find a trace sooner, and show nothing if they find none.

use cil::prelude::EXP;
use cil::trace::Trace;

use super::{DEEP_RUNS, Job, MAX_HEIGHT, Tools, replay};
use crate::backward::{self, Found, Query};
use crate::budget::Budget;
use crate::claim::{ClaimKind, Lemmas};

/// From this turn on, a job looks for a trace with far more runs than it has covered.
const LEAP_TURN: u32 = 2;
/// How many times the bound those passes have, and the part of a turn's steps that each gets.
const LEAPS: [usize; 2] = [2, 3];
const LEAP_SHARE: u64 = 8;

impl Job {
    pub(super) fn try_shortcuts(&mut self, tools: &Tools, budget: &mut Budget) {
        if self.turns == 0 && self.claim.kind == ClaimKind::Never && tools.model.environment.is_none() {
            self.try_as_intended(tools, budget);
        }
        if self.is_open() {
            self.try_with_types(tools, budget);
        }
        if self.is_open() && self.turns > 0 && self.goal.is_some() && tools.model.theory.has(EXP) {
            self.try_low_powers(tools, budget);
        }
        if self.is_open() && self.turns >= LEAP_TURN && self.bound < DEEP_RUNS && self.goal.is_some() {
            self.try_many_runs(tools, budget);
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

    /// A large attack is often among the first branches once it fits the bound, long before the smaller bounds are done.
    fn try_many_runs(&mut self, tools: &Tools, budget: &mut Budget) {
        let mut bounds = LEAPS.map(|factor| self.bound.saturating_mul(factor).min(self.limit)).to_vec();
        bounds.dedup();
        let found = bounds.into_iter().filter(|&bound| bound > self.bound).find_map(|bound| {
            let query = self.query(tools, bound, bound);
            budget.extra(budget.steps() / LEAP_SHARE, |budget| self.search(query, tools, budget)).found
        });
        if let Some(found) = found {
            self.status = self.polish(tools, budget, found);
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
}
