//! From a trace that the search has found to the one that is reported.

use std::sync::Arc;

use cil::Term;
use cil::trace::Trace;

use super::{Job, MAX_HEIGHT, PLAIN_HEIGHT, Refutation, Status, Tools, doubt, replay};
use crate::accomplice::with_one_accomplice;
use crate::backward::{Distinct, Found, Query};
use crate::budget::Budget;
use crate::claim::ClaimKind;

/// The steps that go into looking for a smaller or clearer attack than the one in hand.
const POLISH_STEPS: u64 = 20_000;
/// Those for a smaller one grow with the turns, from this many.
const SHRINK_STEPS: u64 = 2_000;

impl Job {
    /// Looks for a refutation with fewer runs, then with lower powers, then for one that keeps more principals apart, and replays the best.
    pub(super) fn polish(&mut self, tools: &Tools, budget: &mut Budget, mut best: Found) -> Status {
        let Some(goal) = &self.goal else { return Status::Refuted(Refutation { runs: best.runs, attack: None }) };
        let is_attack = self.claim.kind != ClaimKind::Never;
        if best.runs > self.covered + 1 && (is_attack || self.limit < usize::MAX) {
            let steps = POLISH_STEPS.max(SHRINK_STEPS << (2 * self.turns).min(16));
            let bounds = (best.runs - 1, self.covered + 1);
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
}

/// The most exponents of a power in the trace.
fn height_of(trace: &Trace) -> usize {
    trace.terms().flat_map(Term::subterms).map(|term| term.power().1.len()).max().unwrap_or(0)
}
