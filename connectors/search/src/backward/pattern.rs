//! The state of the search: runs, their order, facts, constraints and open goals.

use cil::Name;

use super::Search;
use super::chain::Chain;
use super::knowledge::Know;
use super::order::{Moment, Order};
use super::reading::Read;
use super::sums::Sum;
use crate::model::{Condition, Demands, Eval, Source};
use crate::terms::{Digest, Shift, Term};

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

/// The moment at which the attacker first has a term.
#[derive(Clone, Copy, Debug)]
pub struct Fact {
    pub term: Term,
    pub digest: Digest,
    pub moment: Moment,
    pub origin: Origin,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Built,
    /// Taken out of what this step sent.
    Sent(Moment),
    /// Taken out of the result of an equation.
    Oracle,
    /// By way of a sum, where the search does not fix one derivation.
    Summed,
}

impl Origin {
    pub fn excludes(self, other: Origin) -> bool {
        self != other && self != Origin::Summed && other != Origin::Summed
    }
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

#[derive(Clone, Copy, Debug)]
pub enum Task<'m> {
    Know(Know),
    /// The attacker has the secrets that an application needs.
    Own(Term),
    Chain(Chain<'m>),
    Sum(Sum),
    Read(Read<'m>),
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
    /// The attacker uses the claim's loss with this index.
    Lost(usize),
    /// The attacker uses the secrets of this exposed principal, whom the trace must therefore have.
    Exposed(Term),
    /// The attacker gets this variable of this run.
    Leaked(usize, &'m Name),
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
    pub facts: Vec<Fact>,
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

    pub fn constrain(&mut self, constraint: Constraint<'m>) -> bool {
        self.constraints.push(constraint);
        true
    }

    pub fn mark(&self) -> Mark {
        let (runs, facts, constraints) = (self.runs.len(), self.facts.len(), self.constraints.len());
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

impl<'m> Search<'m, '_> {
    /// The moment of a step that a run has taken or could take.
    pub(super) fn moment(&self, run: usize, step: usize) -> Moment {
        let run = &self.pattern.runs[run];
        Moment(run.start.0 + self.model.templates[run.template].steps[step].depth as u32)
    }

    /// The run whose copy of a template the term is part of, if any.
    pub(super) fn run_of(&self, term: Term) -> Option<usize> {
        let (runs, block) = (&self.pattern.runs, |run: &Run| self.model.templates[run.template].block);
        let index = runs.partition_point(|run| block(run).start + run.shift.0 <= term.0).checked_sub(1)?;
        (term.0 < block(&runs[index]).end + runs[index].shift.0).then_some(index)
    }

    /// The term of a template that this one is a copy of.
    pub(super) fn original_of(&self, term: Term) -> Option<Term> {
        self.run_of(term).map(|run| Term(term.0 - self.pattern.runs[run].shift.0))
    }

    pub(super) fn last_moment(&self, run: usize) -> Moment {
        self.moment(run, self.pattern.runs[run].step)
    }

    /// Adds a run that has taken its first step, unless that is over a limit.
    pub(super) fn start_run(&mut self, template: usize, agent: Option<usize>) -> Option<usize> {
        let model = self.model;
        let (steps, counts) = (&model.templates[template].steps, &mut self.pattern.counts);
        if model.role(template).is_none() {
            counts.oracles += 1;
            counts.costly_oracles += usize::from(!steps[0].demands.known.iter().all(|&t| model.is_always_known(t)));
            if counts.costly_oracles > 2 * self.query.bound + 2 {
                self.pass.cut_short = true;
                return None;
            }
        } else if self.pattern.size() >= self.query.bound {
            self.pass.cut = true;
            return None;
        }
        let shift = self.store.copy(model.templates[template].block);
        for (name, term) in steps.iter().flat_map(|step| &step.bindings).filter(|_| self.query.well_typed) {
            let declared = model.theory.signature.get(name)?;
            self.store.restrict(*term + shift, model.sorts.of_type(&declared.ty)).then_some(())?;
        }
        let (start, generation) = (self.pattern.order.moments(steps.len()), self.pattern.counts.generation + 1);
        self.pattern.runs.push(Run { template, shift, step: 0, agent, start, generation });
        self.pattern.counts.generation = generation;
        if let Some(agent) = agent.map(|agent| &model.agents[agent]) {
            agent.after.iter().for_each(|&earlier| _ = self.pattern.add(Task::Finish(earlier), start));
            self.meet(&agent.demands, shift, start).then_some(())?;
        }
        self.meet(&steps[0].demands, shift, start).then_some(self.pattern.runs.len() - 1)
    }

    /// Has a run take the steps up to this one, if it has not. The step must be on the run's path or below it.
    pub(super) fn advance(&mut self, index: usize, step: usize) -> bool {
        let run = self.pattern.runs[index];
        let template = &self.model.templates[run.template];
        if template.passes(run.step, step) {
            return true;
        }
        self.pattern.changes.push(Change::Advanced(index, run.step));
        self.pattern.runs[index].step = step;
        let generation = self.pattern.counts.generation;
        self.pattern.counts.generation = generation.max(run.generation);
        let steps: Vec<usize> = template.history(step).take_while(|&step| step != run.step).collect();
        let advanced = steps.into_iter().rev().all(|step| {
            let moment = self.moment(index, step);
            self.pattern.order.precede(Moment(moment.0 - 1), moment)
                && self.meet(&template.steps[step].demands, run.shift, moment)
                && (index > 0 || self.trust_onward(step))
        });
        self.pattern.counts.generation = generation;
        advanced
    }

    /// Could the run take this step, or has it?
    pub(super) fn is_on_course(&self, run: &Run, step: usize) -> bool {
        let template = &self.model.templates[run.template];
        template.passes(run.step, step) || template.passes(step, run.step)
    }

    pub(super) fn meet(&mut self, demands: &'m Demands, shift: Shift, before: Moment) -> bool {
        for &eval in &demands.evals {
            self.pattern.add(Task::Eval { eval: eval + shift, depth: 0 }, before);
        }
        self.impose(&demands.conditions, shift, before)
            && demands.owned.iter().all(|&term| self.pattern.add(Task::Own(term + shift), before))
            && demands.known.iter().all(|&term| self.require(term + shift, before))
    }

    pub(super) fn impose(&mut self, conditions: &'m [Condition], shift: Shift, before: Moment) -> bool {
        conditions.iter().all(|condition| match *condition {
            Condition::Equal(a, b) => self.store.unify(a + shift, b + shift),
            Condition::Differ(a, b) => self.pattern.constrain(Constraint::Differ(a + shift, b + shift)),
            Condition::Less(a, b) => self.pattern.constrain(Constraint::Less(a + shift, b + shift)),
            Condition::Either(ref options) => self.pattern.add(Task::Either(options, shift), before),
        })
    }

    /// The agents that a new run of the template could be. In the open scenario, and for an oracle, it is none.
    pub(super) fn idle_agents(&self, template: usize) -> smallvec::SmallVec<[Option<usize>; 8]> {
        if self.model.environment.is_none() || self.model.role(template).is_none() {
            return smallvec::smallvec![None];
        }
        let is_cast = |agent| self.pattern.runs.iter().any(|run| run.agent == Some(agent));
        let agents = self.model.agents.iter().enumerate().filter(|(_, agent)| agent.role == template);
        agents.filter(|&(i, agent)| !is_cast(i) && agent.twin.is_none_or(is_cast)).map(|(i, _)| Some(i)).collect()
    }
}
