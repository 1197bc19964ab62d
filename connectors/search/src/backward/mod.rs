//! The backward search: from a broken claim to an execution that breaks it.
//!
//! A *pattern* is a set of runs with a partial order on their steps, and an agenda of goals that must still be met,
//! such as "the attacker knows `t` before this step". It stands for every execution that contains an instance of it.
//! Splitting a goal into cases keeps every such execution. A pattern with no goals left is an execution itself: the
//! attacker makes up a value for each variable. If every branch dies, there is no attack with any number of runs.
//!
//! Fix an attack. Let the attacker derive each term as early as it can, and fix one such derivation for each term. A
//! [`facts::Fact`] is the moment of that derivation. The last step of it either builds the term, or takes it out of a term
//! that was itself not built, and so on back to a message. These are the cases of a goal. The pruning rules are:
//!
//! 1. **Order.** The order has a cycle. No execution has one.
//! 2. **Once.** Two facts have equal terms but different derivations, or one precedes the other. Each term has one.
//! 3. **Stale.** A term is taken out of a part that the attacker had before, which the earliest derivation never does.
//!    `model::seen` applies this to what a run has seen or sent, and `model::flows` to what a variable can hold.
//! 4. **Normal.** A term that was taken to be in normal form can be rewritten. Another variant covers that instance.
//! 5. **Constraints.** A disequality or an order is false of every instance.
//! 6. **Partner.** The pattern has the runs that the claim asks for. They precede the claim in every instance.
//! 7. **Lemma.** The attacker must know a value that is proved secret. For the claim's own secret in another run this
//!    is induction: if that is lost, the execution up to there is a shorter attack with no more runs. Of the
//!    losses only `LATER` leaves lemmas in force, and only for what is over when the claim's run has finished.
//! 8. **Played.** A run has an exposed principal, with whose secrets the attacker can play it (`model::simulate`), and
//!    no goal speaks of it. Leaving that run out keeps the attack.
//! 9. **Twin.** An agent is cast while an earlier one that differs only in name is idle. Swapping them keeps the attack.
//! 10. **Transparent.** The attacker can always both build and open a term, so only its parts are asked for. Let the
//!     fixed derivation open such a term as soon as it has it.
//! 11. **Underivable.** The Horn clauses, which over-approximate all executions, cannot derive what is to be known.
//! 12. **Unmade.** The attacker must know a term with an unguessable value in it that is yet to be made (`making`).
//! 13. **Forerunner.** Another run has got to the claim with the same values. The execution up to there is a shorter
//!     attack with no more runs.
//! 14. **Unraised.** A power has an exponent that no run can have put on its base, and that the attacker does not know
//!     (`model::raisings`).
//! 15. **Divisor.** The first power that the attacker has on its way to another has an earlier one (`divisors`).
//!
//! `induction` adds one more: a term is received although a conjecture covers it.
//!
//! A case that needs more runs than the bound is cut, and then the search proves nothing beyond the bound.
//!
//! With `xor` the attacker also adds up what it knows. `reading` and `sums` give the cases for that, and `powers`
//! and `lowering` those for `^`.

mod chain;
mod choose;
mod constraints;
mod divisors;
mod drawing;
mod facts;
mod induction;
mod intended;
mod knowledge;
mod lowering;
mod making;
mod normal;
mod order;
mod owners;
mod parts;
mod pattern;
mod powers;
mod probe;
mod reading;
mod root;
mod runs;
mod sums;
mod witness;

use std::ops::Range;

use cil::interpreter::ReplayError;
use cil::trace::Trace;

pub use induction::Conjectures;
pub use parts::search;
pub use root::Distinct;

use crate::budget::{Budget, CLOCK_PERIOD};
use crate::claim::{Claim, ClaimKind, Lemmas};
use crate::horn::{Oracle, Saturated};
use crate::model::Model;
use crate::terms::{Approximation, Store};
use choose::Case;
use pattern::Pattern;

/// A step that looks at more goals and sources than this costs more of the budget.
const LOOKS_A_STEP: u64 = 32;
/// What a replay that fails costs of the budget. It may have been slow, and this many make the budget read the clock.
const REPLAY_STEPS: u64 = CLOCK_PERIOD;
/// A search of fewer steps needs little stack.
const FEW_STEPS: u64 = 32;

/// Tries a trace that rests on a dropped constraint or an uncovered law, and so may not be an execution.
pub type Judge<'j> = &'j (dyn Fn(&Trace) -> Result<(), ReplayError> + Sync);

/// What one pass of the search looks for.
#[derive(Clone, Copy)]
pub struct Query<'m> {
    pub model: &'m Model<'m>,
    pub claim: &'m Claim,
    pub lemmas: &'m Lemmas,
    pub clauses: Option<&'m Saturated>,
    /// The most runs.
    pub bound: usize,
    /// How many more it may have until it first needs even more.
    pub slack: usize,
    /// A trace with no more runs than this ends the pass. After a larger one it goes on to look for a smaller.
    pub enough: usize,
    pub distinct: Distinct,
    /// The most exponents of a power that the attacker has. A pass with such a limit only finds traces, and proves nothing.
    pub height: Option<usize>,
    /// Does it look at one execution only? See `intended`.
    pub is_intended: bool,
    /// How many turns the claim has had.
    pub turn: u32,
}

impl<'m> Query<'m> {
    /// Any trace within the bound, in a first turn.
    pub fn new(model: &'m Model<'m>, claim: &'m Claim, lemmas: &'m Lemmas, bound: usize) -> Self {
        let (enough, distinct) = (bound, Distinct::Nowhere);
        Query {
            model,
            claim,
            lemmas,
            clauses: None,
            bound,
            slack: 0,
            enough,
            distinct,
            height: None,
            is_intended: false,
            turn: 0,
        }
    }
}

/// How a pass ended.
#[derive(Debug, Default)]
pub struct Pass {
    /// The smallest trace that it found.
    pub found: Option<Found>,
    /// Did it cover all that it had to? If not, the budget ran out.
    pub complete: bool,
    /// Was a case left out for needing more runs?
    pub cut: bool,
    /// Was a case left out for applying the equations too often?
    pub cut_short: bool,
    /// Why a pattern that did not replay might still stand for an attack.
    pub doubt: Option<Approximation>,
}

#[derive(Debug)]
pub struct Found {
    pub trace: Trace,
    pub runs: usize,
    /// How far it keeps principals apart.
    pub distinct: Distinct,
}

struct Search<'m, 'j> {
    query: Query<'m>,
    model: &'m Model<'m>,
    store: Store,
    position: parts::Position,
    pattern: Pattern<'m>,
    plan: root::Plan,
    oracle: Option<Oracle<'m>>,
    induction: Option<induction::Induction<'j>>,
    /// The cases of the goals that are being split, outermost first.
    cases: Vec<Case<'m>>,
    /// The probe under way.
    probe: Option<probe::Probe>,
    /// The number of the goal that died last, or whose descendant did.
    culprit: u32,
    steps: u64,
    /// How many goals and sources the latest step has looked at.
    looks: u64,
    budget: &'j mut Budget,
    judge: Judge<'j>,
    pass: Pass,
}

/// The pass, this part of it or the probe is over.
struct Stop;

impl<'m, 'j> Search<'m, 'j> {
    fn new(query: Query<'m>, position: parts::Position, budget: &'j mut Budget, judge: Judge<'j>) -> Self {
        let (model, plan) = (query.model, root::Plan::new(query));
        let (store, oracle) = (model.store.clone(), query.clauses.map(|clauses| Oracle::new(model, clauses)));
        let (pattern, cases, probe, culprit, steps, looks, pass) = Default::default();
        Search {
            query,
            model,
            store,
            position,
            pattern,
            plan,
            oracle,
            induction: None,
            cases,
            probe,
            culprit,
            steps,
            looks,
            budget,
            judge,
            pass,
        }
    }

    /// Explores what the pattern becomes if `change` succeeds, and then restores it.
    fn branch(&mut self, change: impl FnOnce(&mut Self) -> bool) -> Result<(), Stop> {
        // The first look at the stack costs as much as a short search.
        match self.steps < FEW_STEPS {
            true => self.attempt(change, Self::explore),
            false => self.attempt(change, |search| stacker::maybe_grow(256 << 10, 4 << 20, || search.explore())),
        }
    }

    fn attempt(
        &mut self,
        change: impl FnOnce(&mut Self) -> bool,
        go_on: impl FnOnce(&mut Self) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        // A probe looks at all of the pattern's branches, whichever part they belong to.
        if self.probe.is_none() && !self.position.enter() {
            return Ok(());
        }
        let (terms, pattern) = (self.store.mark(), self.pattern.mark());
        if change(self) {
            go_on(self)?;
        }
        if self.probe.is_none() {
            self.position.leave();
        }
        self.store.undo(terms);
        self.pattern.undo(pattern);
        Ok(())
    }

    /// False if the pass, this part of it or the probe has to stop.
    fn take_step(&mut self) -> bool {
        self.steps += 1;
        let cost = 1 + std::mem::take(&mut self.looks) / LOOKS_A_STEP;
        self.budget.spend_many(cost, self.store.bytes().saturating_add(self.pattern.bytes()))
            && match self.probe {
                Some(probe) => self.steps <= probe.last_step,
                None => self.position.spend(cost),
            }
    }

    /// Explores all roots. False if it had to stop, or if a branch may have died of an overflow.
    fn explore_all(&mut self) -> bool {
        let is_over = self.roots().is_ok();
        if self.store.has_overflowed() {
            self.budget.stop = Some(crate::Stop::Memory);
        }
        is_over && !self.store.has_overflowed()
    }

    /// The most runs that a pattern may have now. A pass that has not been cut may go a little past its bound, as that
    /// often saves the next.
    fn bound(&self) -> usize {
        self.query.bound + if self.pass.cut { 0 } else { self.query.slack }
    }

    fn expect(&mut self, branches: usize) {
        if self.probe.is_none() {
            self.position.expect(branches, (self.store.top(), self.pattern.order.size()));
        }
    }

    fn explore(&mut self) -> Result<(), Stop> {
        if !self.take_step() {
            return Err(Stop);
        } else if self.pattern.size() > self.bound() {
            return Ok(());
        } else if let Some((equation, alternatives)) = self.store.next_equation() {
            self.expect(alternatives);
            return (0..alternatives).try_for_each(|i| self.branch(|search| search.store.solve(equation, i)));
        } else if !self.wake() || !self.is_consistent() || self.claim_holds() {
            return Ok(());
        }
        let first = self.cases.len();
        let Some(chosen) = self.choose() else { return if self.probe.is_some() { Err(Stop) } else { self.finish() } };
        let may_spare = self.induction.is_some() && self.cases[first..].iter().any(Case::adds_run);
        let spared = may_spare.then(|| self.spare_a_run()).flatten();
        spared.unwrap_or_else(|| self.split(chosen, first..self.cases.len()))?;
        self.cases.truncate(first);
        Ok(())
    }

    /// Explores these cases of the goal at this place on the agenda.
    fn split(&mut self, chosen: usize, cases: Range<usize>) -> Result<(), Stop> {
        let goal = self.pattern.agenda()[chosen];
        self.culprit = goal.number;
        let adds_run = self.cases[cases.clone()].iter().any(Case::adds_run);
        if adds_run && !self.make_in_time(goal) {
            return Ok(());
        }
        // Each case must start from the same pattern, whether or not those before it belong to this part.
        let whole = self.pattern.mark();
        self.pattern.take(chosen);
        if adds_run && self.is_underivable(goal) {
            return Ok(());
        }
        self.expect(cases.len());
        for index in cases.clone() {
            let (case, steps) = (self.cases[index], self.steps);
            self.culprit = goal.number;
            self.branch(|search| search.apply(goal, case))?;
            if self.culprit >= self.pattern.counts.goals {
                self.culprit = goal.number;
            } else if self.culprit != goal.number && index + 1 < cases.end {
                self.pattern.undo(whole);
                if self.probe(self.steps - steps)? {
                    break;
                }
                self.pattern.take(chosen);
            }
        }
        Ok(())
    }

    /// Takes a pattern with no goals left as a trace.
    fn finish(&mut self) -> Result<(), Stop> {
        if self.induction.is_some() {
            return self.fail_induction();
        } else if let Some(variable) = self.uncast_principal() {
            return self.model.principals.iter().try_for_each(|&head| {
                self.branch(|search| {
                    let principal = search.store.apply(head, &[]);
                    search.store.unify(variable, principal)
                })
            });
        }
        if !self.store.settle_sorts() || !self.store.is_well_sorted() {
            return Ok(());
        }
        match self.generic_rewrite() {
            Some(normal::Rewrites::Always) => return Ok(()),
            Some(normal::Rewrites::Unless(variables)) => return self.avoid_rewrite(&variables),
            Some(normal::Rewrites::Perhaps) => _ = self.store.approximate(Approximation::Typing),
            None => {}
        }
        let is_attack = self.query.claim.kind != ClaimKind::Never;
        if is_attack {
            self.avoid_guesses();
        }
        let (trace, doubt) = self.witness();
        if witness::is_too_large(&trace) {
            self.budget.stop = Some(crate::Stop::Memory);
            return Err(Stop);
        }
        let is_sure = doubt.is_none() && self.model.uncovered.is_none();
        if !is_sure && (self.judge)(&trace).is_err() {
            self.pass.doubt = doubt.or(self.pass.doubt);
            return if self.budget.spend_many(REPLAY_STEPS, 0) { Ok(()) } else { Err(Stop) };
        }
        let runs = self.pattern.size();
        let distinct = if is_attack { self.distinctness() } else { Distinct::Nowhere };
        (self.pass.found, self.query.bound, self.query.slack) = (Some(Found { trace, runs, distinct }), runs - 1, 0);
        if runs <= self.query.enough { Err(Stop) } else { Ok(()) }
    }
}
