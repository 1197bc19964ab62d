//! The state of the search: runs, their order, facts, constraints and open goals.

use cil::Name;

use super::chain::Chain;
use super::divisors::{Division, Divisor};
use super::facts::Facts;
use super::knowledge::Know;
use super::lowering::{Lowered, Removal};
use super::order::{Moment, Order};
use super::powers::Hidden;
use super::reading::Read;
use super::sums::Sum;
use crate::model::{Condition, Eval, Source};
use crate::terms::{Shift, Store, Term};

#[derive(Clone, Copy, Debug)]
pub struct Run {
    pub template: usize,
    pub shift: Shift,
    /// The last step that it has taken.
    pub step: usize,
    pub agent: Option<usize>,
    /// The moment of its first step. The others follow by number.
    pub start: Moment,
    /// How many runs lie between it and the claim, each added for the one before.
    pub generation: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct Goal<'m> {
    pub task: Task<'m>,
    /// The moment by which it must be met.
    pub before: Moment,
    pub generation: u32,
    /// How many goals were added before it.
    pub number: u32,
}

impl Goal<'_> {
    /// The term, if the goal is that the attacker knows one.
    pub fn known(&self) -> Option<Term> {
        if let Task::Know(know) = self.task { Some(know.term) } else { None }
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Task<'m> {
    Know(Know),
    /// The attacker has the secrets that an application needs.
    Own(Term),
    Chain(Chain<'m>),
    Sum(Sum),
    Read(Read<'m>),
    Hidden(Hidden),
    Divide(Division),
    Lowered(Lowered),
    Remove(Removal),
    /// `depth` counts the rewrites that led to it.
    Eval {
        eval: Eval,
        depth: u8,
    },
    Either(&'m [Vec<Condition>], Shift),
    /// An agent has finished.
    Finish(usize),
}

#[derive(Clone, Copy, Debug)]
pub enum Constraint<'m> {
    Differ(Term, Term),
    Less(Term, Term),
    /// No rule rewrites this application at its root.
    Normal(Term),
    /// At this moment the value is new to the attacker, and none of these mixes has had it.
    Unmixed(Term, &'m [usize], Moment),
    /// At this step the attacker cannot derive all these terms of a copied block.
    Lacks(&'m [Term], Shift, Moment),
    /// The first divisor of this power was looked for when it had this many exponents in sight.
    Divided(Term, usize),
    First(Divisor),
    /// The attacker uses the claim's loss with this index, at this moment.
    Lost(usize, Moment),
    /// The attacker uses the secrets of this exposed principal, whom the trace must therefore have.
    Exposed(Term),
    /// The attacker gets this variable of this run, which has finished at this moment.
    Leaked(usize, &'m Name, Moment),
}

/// The attacker knows a variable's value by a moment. As long as the variable is unbound, it can choose the value.
#[derive(Clone, Copy, Debug)]
pub struct Wait {
    pub variable: Term,
    pub before: Moment,
    pub generation: u32,
}

enum Change<'m> {
    Added,
    Taken(usize, Goal<'m>),
    Waited,
    Woken(usize, Wait),
    Advanced(usize, usize),
}

#[derive(Default)]
pub struct Pattern<'m> {
    /// Run 0 makes the claim. Oracles are among them.
    pub runs: Vec<Run>,
    pub order: Order,
    pub facts: Facts,
    /// The sums that the attacker has been asked to know, each by a moment.
    pub sums: Vec<(Term, Moment)>,
    pub constraints: Vec<Constraint<'m>>,
    /// The sources that goals may still come from.
    pub candidates: Vec<&'m Source>,
    agenda: Vec<Goal<'m>>,
    waits: Vec<Wait>,
    changes: Vec<Change<'m>>,
    pub counts: Counts,
}

#[derive(Clone, Copy, Default)]
pub struct Counts {
    pub oracles: usize,
    /// The oracles that have premises of their own to derive.
    pub costly_oracles: usize,
    pub goals: u32,
    /// The step that was last drawn on.
    pub focus: Moment,
    /// The generation of the goals that are being added.
    pub generation: u32,
    /// Have the runs that the claim speaks of been added?
    pub is_rooted: bool,
    /// Has the attacker taken an exponent off a power?
    pub has_lowered: bool,
}

#[derive(Clone, Copy)]
pub struct Mark {
    runs: usize,
    order: (usize, usize),
    facts: usize,
    sums: usize,
    constraints: usize,
    candidates: usize,
    changes: usize,
    counts: Counts,
}

impl<'m> Pattern<'m> {
    /// The number of runs of roles.
    pub fn size(&self) -> usize {
        self.runs.len() - self.counts.oracles
    }

    /// An estimate that includes the stack.
    pub fn bytes(&self) -> usize {
        self.changes.len() * 512
    }

    pub fn agenda(&self) -> &[Goal<'m>] {
        &self.agenda
    }

    pub fn waits(&self) -> &[Wait] {
        &self.waits
    }

    /// Has the attacker been asked to know this variable by the moment?
    pub fn is_chosen_by(&mut self, store: &Store, variable: Term, moment: Moment) -> bool {
        self.waits.iter().any(|wait| store.follow(wait.variable) == variable && self.order.reaches(wait.before, moment))
    }

    pub fn add(&mut self, task: Task<'m>, before: Moment) -> bool {
        self.agenda.push(Goal { task, before, generation: self.counts.generation, number: self.counts.goals });
        self.counts.goals += 1;
        self.changes.push(Change::Added);
        true
    }

    /// Removes a goal. The goals that are added next descend from it.
    pub fn take(&mut self, index: usize) -> Goal<'m> {
        let goal = self.agenda.remove(index);
        self.changes.push(Change::Taken(index, goal));
        self.counts.generation = goal.generation;
        goal
    }

    pub fn wait(&mut self, variable: Term, before: Moment) -> bool {
        self.waits.push(Wait { variable, before, generation: self.counts.generation });
        self.changes.push(Change::Waited);
        true
    }

    pub fn wake(&mut self, index: usize) -> Wait {
        let wait = self.waits.remove(index);
        self.changes.push(Change::Woken(index, wait));
        self.counts.generation = wait.generation;
        wait
    }

    pub fn advance(&mut self, run: usize, step: usize) {
        self.changes.push(Change::Advanced(run, std::mem::replace(&mut self.runs[run].step, step)));
    }

    pub fn constrain(&mut self, constraint: Constraint<'m>) -> bool {
        self.constraints.push(constraint);
        true
    }

    pub fn mark(&self) -> Mark {
        let (runs, facts, constraints) = (self.runs.len(), self.facts.all().len(), self.constraints.len());
        Mark {
            runs,
            order: self.order.size(),
            facts,
            sums: self.sums.len(),
            constraints,
            candidates: self.candidates.len(),
            changes: self.changes.len(),
            counts: self.counts,
        }
    }

    pub fn undo(&mut self, mark: Mark) {
        for change in self.changes.drain(mark.changes..).rev() {
            match change {
                Change::Added => _ = self.agenda.pop(),
                Change::Taken(index, goal) => self.agenda.insert(index, goal),
                Change::Waited => _ = self.waits.pop(),
                Change::Woken(index, wait) => self.waits.insert(index, wait),
                Change::Advanced(run, step) => self.runs[run].step = step,
            }
        }
        self.runs.truncate(mark.runs);
        self.order.shrink(mark.order);
        self.facts.truncate(mark.facts);
        self.sums.truncate(mark.sums);
        self.constraints.truncate(mark.constraints);
        self.candidates.truncate(mark.candidates);
        self.counts = mark.counts;
    }
}
