//! An execution without the attacker, as the witness of the possibility property.
//!
//! Each role gets one run, numbered from 1, and each principal variable of the protocol stands for one agent in all of
//! them. The search tries the enabled steps depth first, and keeps the execution in which most runs finish.

use cil::Term;

use super::unify::{Bindings, Round, extend, round, substitute, unify};
use crate::model::messages::{SPY, agent};
use crate::model::{Condition, Model, RUN};
use crate::names::{Sort, numbered};

/// The most steps that the search tries.
const FUEL: usize = 5000;
/// The most names in all the values of one execution.
const MAX_NAMES: usize = 3000;

#[derive(Clone, Default)]
pub struct Execution {
    /// The position of the role and of the step, in the order in which they happen.
    pub steps: Vec<(usize, usize)>,
    /// What the agents must satisfy. They are the only variables left.
    pub premises: Vec<Condition>,
    bindings: Bindings,
    /// The conditions that are judged at the end, when all values are known.
    pending: Vec<Condition>,
}

struct Search<'a> {
    model: &'a Model<'a>,
    fuel: usize,
    best: Execution,
}

impl Execution {
    pub fn find(model: &Model) -> Execution {
        let mut search = Search { model, fuel: FUEL, best: Execution::default() };
        search.explore(Execution::default());
        search.best
    }

    /// The value here of a term of the role at this position.
    pub fn value(&self, model: &Model, run: usize, term: &Term) -> Term {
        let parameters = &model.runs[run].transitions[0].state.args;
        let own = term.substitute(&|name| match model.messages.sort(name)? {
            _ if name == RUN => Some(Term::name((run + 1).to_string())),
            Sort::Agent if parameters.iter().any(|parameter| parameter.head == *name) => None,
            _ => Some(Term::name(numbered(name, run))),
        });
        substitute(&own, &self.bindings)
    }

    /// The last step of each run that has finished.
    pub fn finished(&self, model: &Model) -> Vec<(usize, usize)> {
        let last = (0..model.runs.len()).filter_map(|run| Some((run, self.last(run)?)));
        last.filter(|&(run, step)| model.runs[run].role.steps[step].is_final).collect()
    }

    fn last(&self, run: usize) -> Option<usize> {
        self.steps.iter().rev().find(|(other, _)| *other == run).map(|&(_, step)| step)
    }
}

impl Search<'_> {
    /// True once there is no need or no fuel to look further.
    fn explore(&mut self, execution: Execution) -> bool {
        let model = self.model;
        if execution.finished(model).len() > self.best.finished(model).len()
            && let Some(complete) = self.complete(execution.clone())
        {
            self.best = complete;
        }
        let is_too_large = execution.bindings.iter().flat_map(|(_, value)| value.subterms()).nth(MAX_NAMES).is_some();
        if is_too_large || self.best.finished(model).len() == model.runs.len() {
            return true;
        }
        for (run, role) in model.runs.iter().map(|run| run.role).enumerate() {
            for &step in execution.last(run).map_or(&[0][..], |last| &role.steps[last].children) {
                let Some(fuel) = self.fuel.checked_sub(1) else { return true };
                self.fuel = fuel;
                if self.successors(&execution, run, step).into_iter().any(|next| self.explore(next)) {
                    return true;
                }
            }
        }
        false
    }

    /// Takes the step in each way that it can be taken: one for each message that it could receive, the latest first.
    fn successors(&self, execution: &Execution, run: usize, step: usize) -> Vec<Execution> {
        let (model, mut next) = (self.model, execution.clone());
        next.steps.push((run, step));
        let mut heard = None;
        for condition in &model.runs[run].transitions[step].conditions {
            match condition.map(&|term| execution.value(model, run, term)) {
                Condition::Heard(pattern) => heard = Some(pattern),
                Condition::Equal(left, right) if unify(&model.messages, &right, &left, &mut next.bindings) => {}
                Condition::Equal(..) => return Vec::new(),
                other => next.pending.push(other),
            }
        }
        let receive = |pattern: &Term, sender: usize, message: &Term| {
            let mut next = next.clone();
            unify(&model.messages, &execution.value(model, sender, message), pattern, &mut next.bindings)
                .then_some(next)
        };
        let sends = |&(sender, step): &(usize, usize)| {
            model.runs[sender].transitions[step].sends.iter().map(move |message| (sender, message))
        };
        let mut successors: Vec<_> = match &heard {
            Some(pattern) => {
                let sent = execution.steps.iter().rev().flat_map(sends);
                sent.filter_map(|(sender, message)| receive(pattern, sender, message)).collect()
            }
            None => vec![next.clone()],
        };
        successors.retain(|next| self.keeps_agents_apart(next));
        successors
    }

    /// A principal variable of the protocol may turn out to be a constant, but not another such variable.
    fn keeps_agents_apart(&self, execution: &Execution) -> bool {
        let is_shared = |name: &str| name == crate::names::stem(name) && self.model.messages.sort(name).is_some();
        !execution.bindings.iter().any(|(variable, value)| is_shared(variable) && is_shared(&value.head))
    }

    /// Gives a public value to each message that is still open, and judges the pending conditions.
    fn complete(&self, mut execution: Execution) -> Option<Execution> {
        let messages = &self.model.messages;
        for condition in execution.pending.clone() {
            if let Condition::Typed(variable, ty) = condition.map(&|term| substitute(term, &execution.bindings))
                && messages.is_variable(&variable)
            {
                let own = messages.own.iter().find(|(other, _)| *other == ty);
                let number = Term::name(execution.bindings.len().to_string());
                let value = own.map_or(agent(&Term::name(SPY)), |(_, own)| Term::apply(own.clone(), [number]));
                extend(&mut execution.bindings, vec![(variable.head, value)]);
            }
        }
        let pending = std::mem::take(&mut execution.pending);
        for condition in pending.iter().map(|condition| condition.map(&|term| substitute(term, &execution.bindings))) {
            let is_open = |term: &&Term| term.head != crate::names::stem(&term.head);
            if condition.terms().into_iter().flat_map(Term::subterms).any(|term| is_open(&term)) {
                return None;
            } else if !self.holds(&condition, &execution.premises)? && !execution.premises.contains(&condition) {
                execution.premises.push(condition);
            }
        }
        Some(execution)
    }

    /// True if PVS can compute that the condition holds, false if it can be asked of the agents, else `None`.
    fn holds(&self, condition: &Condition, premises: &[Condition]) -> Option<bool> {
        let messages = &self.model.messages;
        let is_subtype = |ty: &str, of: &str| messages.signature.is_subtype(ty, of);
        match condition {
            Condition::Typed(value, ty) => messages.has_type(value, ty)?.then_some(true),
            Condition::Known(value) => messages.get(&value.head)?.recipes.contains(&Vec::new()).then_some(true),
            Condition::Kind(agent, ty) => match messages.principal(agent) {
                Some(constant) => is_subtype(&constant.ty, ty).then_some(true),
                None => {
                    let excludes = |premise: &Condition| {
                        matches!(premise, Condition::Kind(other, kind)
                            if other == agent && !is_subtype(kind, ty) && !is_subtype(ty, kind))
                    };
                    (!premises.iter().any(excludes)).then_some(false)
                }
            },
            _ => {
                let (left, right) = condition.unequal()?;
                let are_agents = messages.is_variable(left) || messages.is_variable(right);
                let is_computed = |term: &Term| messages.unordered.iter().any(|(name, _)| *name == term.head);
                match round(messages, [(left, right)]) {
                    Round::Clash if !left.subterms().chain(right.subterms()).any(is_computed) => Some(true),
                    Round::Bind(bindings) if are_agents && !bindings.is_empty() => Some(false),
                    _ => None,
                }
            }
        }
    }
}
