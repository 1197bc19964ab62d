//! Adds runs to a pattern, and has them take steps.

use super::Search;
use super::order::Moment;
use super::pattern::{Constraint, Run, Task};
use crate::model::{Condition, Demands};
use crate::terms::{Shift, Term};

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
        } else if self.pattern.size() >= self.bound() {
            self.pass.cut = true;
            return None;
        }
        let shift = self.store.copy(model.templates[template].block);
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
        let Run { template, shift, .. } = self.pattern.runs[index];
        let steps = &self.model.templates[template].steps;
        self.advance_by(index, step, |search, step, moment| search.meet(&steps[step].demands, shift, moment))
    }

    /// The same, where `take` meets the demands of each step.
    pub(super) fn advance_by(
        &mut self,
        index: usize,
        step: usize,
        mut take: impl FnMut(&mut Self, usize, Moment) -> bool,
    ) -> bool {
        let run = self.pattern.runs[index];
        let template = &self.model.templates[run.template];
        if template.passes(run.step, step) {
            return true;
        }
        self.pattern.advance(index, step);
        let generation = self.pattern.counts.generation;
        self.pattern.counts.generation = generation.max(run.generation);
        let steps: Vec<usize> = template.history(step).take_while(|&step| step != run.step).collect();
        let advanced = steps.into_iter().rev().all(|step| {
            let moment = self.moment(index, step);
            self.pattern.order.precede(Moment(moment.0 - 1), moment)
                && take(self, step, moment)
                && self.go_onward(index, step)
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
        self.work_out(demands, shift, before)
            && demands.owned.iter().all(|&term| self.pattern.add(Task::Own(term + shift), before))
            && demands.known.iter().all(|&term| self.require(term + shift, before))
    }

    /// Meets the demands that are not on the attacker.
    pub(super) fn work_out(&mut self, demands: &'m Demands, shift: Shift, before: Moment) -> bool {
        for &eval in &demands.evals {
            self.pattern.add(Task::Eval { eval: eval + shift, depth: 0 }, before);
        }
        self.impose(&demands.conditions, shift, before)
    }

    pub(super) fn impose(&mut self, conditions: &'m [Condition], shift: Shift, before: Moment) -> bool {
        conditions.iter().all(|condition| match *condition {
            Condition::Equal(a, b) => self.store.unify(a + shift, b + shift),
            Condition::Differ(a, b) => self.pattern.constrain(Constraint::Differ(a + shift, b + shift)),
            Condition::Less(a, b) => self.pattern.constrain(Constraint::Less(a + shift, b + shift)),
            Condition::Fits(term, sort) => self.store.restrict(term + shift, sort),
            Condition::Normal(term) => self.pattern.constrain(Constraint::Normal(term + shift)),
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
