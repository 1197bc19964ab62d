//! The cases of each goal, and the choice of the goal to split next.
//!
//! Any choice is complete. A good one finds a goal that cannot be met before splitting those that can, so the search
//! takes the goal with the fewest cases, and leaves for last those that the attacker could meet as they stand.

use super::Search;
use super::order::Moment;
use super::pattern::{Constraint, Goal, Task};
use crate::claim::ClaimKind;
use crate::model::{Eval, Mix, Source};
use crate::terms::{Approximation, Head, Kind, Store, Term};

/// How many of the newest goals a quick choice looks at.
const GLANCE: usize = 8;
/// The most rewrites in a row whose variants are listed.
const MAX_REWRITE_DEPTH: u8 = 6;

#[derive(Clone, Copy, Debug)]
pub enum Case<'m> {
    /// The goal needs no choice.
    Plain,
    /// The same term is known from this moment.
    Known(Moment),
    Source(&'m Source, Actor),
    /// The attacker applies the function to its arguments. For `kas` it may use the other secret.
    Build {
        swapped: bool,
    },
    /// The attacker applies the exponents in this set, and `hidden` more that lie in a variable.
    Raise {
        exponents: u32,
        hidden: usize,
    },
    /// The attacker knows the exponents in `known`, but perhaps not those that are in `open` too, and no others.
    Divide {
        known: u32,
        open: u32,
    },
    /// The attacker takes off the exponents in this set.
    Lower(u32),
    /// The search gives up on the goal, as the power has too many exponents.
    TooHigh,
    /// The owner at this position is exposed.
    Exposed(usize),
    /// The owner at this position is the one that the claim's run holds by this step, and loses by `loss`.
    Lost {
        position: usize,
        loss: usize,
        step: usize,
    },
    /// The part, summand, rule or list of conditions with this index, or this many hidden exponents.
    Pick(usize),
    /// The destructor or lowering with this index applies.
    Open(usize),
    /// The actor has had the value in this mix.
    Mixed(&'m Mix, Actor),
    /// The value is its own reading.
    AsItIs,
    /// This summand cancels.
    Cancel(usize),
    /// The attacker knows this value by the goal's moment.
    Chosen(Term),
    /// The goal's moment comes before this one.
    Precede(Moment),
    /// The actor finishes at this step.
    Finish(Actor, usize),
}

impl Case<'_> {
    pub fn adds_run(&self) -> bool {
        matches!(self, Case::Source(_, Actor::New(_)) | Case::Mixed(_, Actor::New(_)) | Case::Finish(Actor::New(_), _))
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Actor {
    Run(usize),
    /// A new run, which in an environment is this agent.
    New(Option<usize>),
    /// A new use of an equation that needs nothing of the attacker.
    Oracle,
}

/// How soon a goal should be split, if it has several cases.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Urgency {
    Now,
    Normal,
    /// It can be met as it stands.
    Easy,
    /// It is best left until its variables are bound.
    Late,
    /// The same, and it has more cases than any other.
    Last,
    /// It cannot be split until a variable is bound.
    Blocked,
}

impl<'m> Search<'m, '_> {
    /// Picks a goal and pushes its cases. `None` if no goal is left to split.
    pub(super) fn choose(&mut self) -> Option<usize> {
        let first = self.cases.len();
        let mut best: Option<((Urgency, u32), usize)> = None;
        let (count, focus) = (self.pattern.agenda().len(), self.goal_in_focus());
        let older = (0..count.saturating_sub(1)).rev().filter(|&index| Some(index) != focus);
        for (rank, index) in count.checked_sub(1).into_iter().chain(focus).chain(older).enumerate() {
            // An execution that merely reaches a goal is rarely hard to find, so it is not worth weighing every goal.
            let is_good = best.is_some_and(|((urgency, _), _)| urgency <= Urgency::Normal);
            if rank > GLANCE && is_good && self.query.claim.kind == ClaimKind::Never {
                break;
            }
            let (goal, start) = (self.pattern.agenda()[index], self.cases.len());
            if self.probe.is_some_and(|probe| !probe.covers(&goal)) {
                continue;
            }
            self.looks += 1;
            let urgency = self.list_cases(goal, best.map_or(Urgency::Last, |((urgency, _), _)| urgency));
            let cases = &self.cases[start..];
            let is_forced =
                cases.len() <= 1 && !cases.iter().any(|case| case.adds_run() || matches!(case, Case::Divide { .. }));
            let score = (urgency, self.weigh(goal, cases.len() as u32));
            if urgency < Urgency::Blocked && (is_forced || best.is_none_or(|(best, _)| score < best)) {
                self.cases.drain(first..start);
                best = Some((score, index));
                if is_forced || urgency == Urgency::Now {
                    break;
                }
            } else {
                self.cases.truncate(start);
            }
        }
        best.map(|(_, index)| index)
    }

    /// On a long agenda, a goal of the step that was last drawn on, or of the one before. It often has one case left.
    fn goal_in_focus(&self) -> Option<usize> {
        let (agenda, focus) = (self.pattern.agenda(), self.pattern.counts.focus);
        let is_near = |goal: &Goal| focus.0.wrapping_sub(goal.before.0) <= 1;
        (agenda.len() > GLANCE).then(|| agenda[..agenda.len() - 1].iter().rposition(is_near))?
    }

    /// The lightest goal is split first. Goals far from the claim weigh more, so that none waits for ever. Odd turns
    /// lean further that way, and towards fresh values, in case the other weights suit a protocol badly.
    fn weigh(&self, goal: Goal, cases: u32) -> u32 {
        let (cases, is_fresh) = match goal.task {
            Task::Know(know) => (cases, self.store.kind(self.store.follow(know.term)) == Kind::Name),
            // Each case of a sum leaves another sum to split.
            Task::Sum(_) => (2 * cases, false),
            _ => (cases, false),
        };
        match self.query.turn.is_multiple_of(2) {
            true if cases == 1 => 1 + goal.generation / 2,
            true => cases + goal.generation,
            false => cases + 2 * goal.generation + if is_fresh { 0 } else { 2 },
        }
    }

    /// Pushes the cases of a goal, unless it is less urgent than `limit`.
    fn list_cases(&mut self, goal: Goal<'m>, limit: Urgency) -> Urgency {
        match goal.task {
            Task::Know(know) => return self.know_cases(know, goal.before, limit),
            Task::Chain(chain) => return self.chain_cases(chain),
            Task::Read(read) => return self.read_cases(read, goal.before),
            Task::Sum(sum) => return self.sum_cases(sum, goal.before),
            Task::Hidden(_) => return self.hidden_cases(),
            Task::Divide(division) => return self.division_cases(division),
            Task::Lowered(lowered) => return self.lowered_cases(lowered, goal.before),
            Task::Remove(removal) => return self.removal_cases(removal),
            Task::Own(application) => {
                self.own_cases(application, goal.before);
                return Urgency::Easy;
            }
            Task::Eval { eval, .. } => return self.eval_cases(eval),
            Task::Either(options, _) => self.cases.extend((0..options.len()).map(Case::Pick)),
            Task::Finish(agent) => {
                let role = self.model.agents[agent].role;
                let run = self.pattern.runs.iter().position(|run| run.agent == Some(agent));
                for (step, _) in self.model.roles.roles[role].steps.iter().enumerate().filter(|(_, step)| step.is_final)
                {
                    if run.is_none_or(|run| self.is_on_course(&self.pattern.runs[run], step)) {
                        self.cases.push(Case::Finish(run.map_or(Actor::New(Some(agent)), Actor::Run), step));
                    }
                }
                return Urgency::Now;
            }
        }
        Urgency::Normal
    }

    pub(super) fn apply(&mut self, goal: Goal<'m>, case: Case<'m>) -> bool {
        let before = goal.before;
        match (goal.task, case) {
            (_, Case::TooHigh) => self.store.approximate(Approximation::Exponents),
            (Task::Know(know), Case::Divide { known, open }) => self.divide(know, known, open, before),
            (Task::Divide(division), _) => self.settle_division(division, before, case),
            (Task::Know(know), _) => self.know(know.term, before, case),
            (Task::Chain(chain), _) => self.follow_chain(chain, before, case),
            (Task::Sum(sum), _) => self.add_up(sum, before, case),
            (Task::Read(read), _) => self.settle_reading(read, before, case),
            (Task::Hidden(hidden), Case::Pick(count)) => self.unhide(hidden, count, before),
            (Task::Lowered(lowered), _) => self.settle_lowered(lowered, before, case),
            (Task::Remove(removal), Case::Open(law)) => self.remove(removal, law, before),
            (Task::Own(application), _) => self.own(application, before, case),
            (Task::Eval { eval, depth }, Case::Pick(rule)) => self.rewrite(eval, rule, depth, before),
            (Task::Eval { eval, .. }, _) => {
                self.pattern.constrain(Constraint::Normal(eval.application))
                    && self.store.unify(eval.value, eval.application)
            }
            (Task::Either(options, shift), Case::Pick(option)) => self.impose(&options[option], shift, before),
            (Task::Finish(agent), Case::Finish(actor, step)) => {
                let run = self.cast(actor, self.model.agents[agent].role);
                run.is_some_and(|run| self.advance(run, step) && self.happens_before(run, step, before))
            }
            (Task::Either(..) | Task::Finish(_) | Task::Hidden(_) | Task::Remove(_), _) => false,
        }
    }

    pub(super) fn cast(&mut self, actor: Actor, template: usize) -> Option<usize> {
        match actor {
            Actor::Run(run) => Some(run),
            Actor::New(agent) => self.start_run(template, agent),
            Actor::Oracle => self.start_run(template, None),
        }
    }

    pub(super) fn happens_before(&mut self, run: usize, step: usize, later: Moment) -> bool {
        let moment = self.moment(run, step);
        self.pattern.order.precede(moment, later)
    }

    /// Either no rule applies, or one does.
    fn eval_cases(&mut self, Eval { value, application }: Eval) -> Urgency {
        let stays = !self.model.is_reducible(&mut self.store, application) && self.store.unifiable(value, application);
        self.cases.extend(stays.then_some(Case::Plain));
        for (index, rule) in self.model.rewrites.iter().enumerate() {
            let applies = |store: &mut Store| {
                store.unify(rule.left, application) && store.unify(rule.right, value) && store.may_solve(&|_| true)
            };
            let same_head = self.store.head(rule.left) == self.store.head(application);
            if same_head && !self.store.equal(value, application) && self.store.trial(applies) {
                self.cases.push(Case::Pick(index));
            }
        }
        // Until something is asked of the value, any variant will do.
        let value = self.store.follow(value);
        let store = &self.store;
        let is_awaited = |goal: &Goal| match goal.task {
            Task::Chain(chain) => store.leaves(chain.from, |head| head == Head::XOR).contains(&value),
            Task::Lowered(lowered) => store.follow(lowered.from) == value,
            _ => false,
        };
        let matters = self.store.kind(value) != Kind::Var
            || self.pattern.waits().iter().any(|wait| self.store.follow(wait.variable) == value)
            || self.pattern.agenda().iter().any(is_awaited);
        if matters { Urgency::Normal } else { Urgency::Easy }
    }

    fn rewrite(&mut self, eval: Eval, rule: usize, depth: u8, before: Moment) -> bool {
        let rule = &self.model.rewrites[rule];
        let shift = self.store.copy(rule.block);
        if depth == MAX_REWRITE_DEPTH && !rule.evals.is_empty() {
            self.store.approximate(Approximation::Rewriting);
        } else {
            for &inner in &rule.evals {
                self.pattern.add(Task::Eval { eval: inner + shift, depth: depth + 1 }, before);
            }
        }
        let normal = |term: &Term| Constraint::Normal(*term + shift);
        self.pattern.constraints.extend(rule.inner.iter().map(normal));
        if self.store.kind(eval.application) == Kind::Exp {
            self.pattern.constrain(Constraint::Normal(self.store.raw_arg(eval.application, 0)));
        }
        self.store.unify(rule.left + shift, eval.application) && self.store.unify(rule.right + shift, eval.value)
    }
}
