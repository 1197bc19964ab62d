//! Plain forward exploration of an environment, as an oracle for searches.
//!
//! It tries every interleaving of the agents' steps on the interpreter, with every choice of values from a finite pool.
//! So whatever it finds is real. It takes the losses of a goal as early as they are allowed, since knowing more never
//! hinders the attacker. It is far too slow for any but small scenarios.

mod choices;
mod node;
mod pool;

use std::cell::Cell;

use rustc_hash::FxHashSet;

use self::node::Node;
use self::pool::Pool;
use crate::Spec;
use crate::algebra::{Bindings, bound};
use crate::interpreter::{Fault, Interpreter, ReplayError, Scene, State, check_order};
use crate::roles::Roles;
use crate::trace::{Attack, Event, Run, Trace, Value, ValueKind};

/// The most values in one execution that are neither names nor parts of messages.
const MAX_INVENTIONS: usize = 2;
/// The effort of copying a state and acting on it, where trying one value takes 1.
const COPY_EFFORT: usize = 10;

/// What is known of one goal.
#[derive(Clone, Debug, Default)]
pub struct Finding {
    /// Does a run with honest principals get to the goal, without any loss?
    pub reached: bool,
    pub attack: Option<Attack>,
}

#[derive(Clone, Debug)]
pub struct Exploration {
    /// In the order of `Spec::goals`.
    pub findings: Vec<Finding>,
    /// Does the absence of a finding prove anything? It does if the effort sufficed, and matching is typed, and every
    /// value that the attacker chooses is of a type that has only names.
    pub complete: bool,
}

/// Explores `Spec::environments[environment]`, and gives up after trying about `effort` values.
pub fn explore(
    spec: &Spec,
    roles: &Roles,
    environment: usize,
    untyped: bool,
    effort: usize,
) -> Result<Exploration, ReplayError> {
    let interpreter = Interpreter::new(spec, roles);
    let pool = Pool::new(spec, roles);
    let cast = cast(spec, roles, &pool, Trace { environment: Some(environment), untyped, ..Trace::default() })?;
    let scene = Scene::new(&interpreter, &cast)?;
    let start = Node::new(State::new(&scene, &cast.runs, Vec::new())?);
    let only_names = !untyped && pool.has_only_names(roles);
    let findings = vec![Finding::default(); spec.goals.len()];
    let (effort, exhaustive) = (Cell::new(effort), Cell::new(true));
    let mut explorer = Explorer { interpreter: &interpreter, cast: &cast, pool, findings, effort, exhaustive };
    for inventions in 0..=if only_names { 0 } else { MAX_INVENTIONS } {
        let start = Node { inventions, ..start.clone() };
        explorer.search(start.clone(), None)?;
        for (goal, located) in spec.goals.iter().enumerate().filter(|(_, goal)| !goal.losses.is_empty()) {
            for run in (0..cast.runs.len()).filter(|&run| cast.runs[run].role == located.role) {
                for start in start.with_exposures(located)? {
                    explorer.search(start, Some((goal, run)))?;
                }
            }
        }
    }
    Ok(Exploration { complete: only_names && explorer.exhaustive.get(), findings: explorer.findings })
}

/// Adds a run for each agent, and every name that an execution could need.
fn cast(spec: &Spec, roles: &Roles, pool: &Pool, mut trace: Trace) -> Result<Trace, Fault> {
    let environment = trace.environment.and_then(|index| spec.environments.get(index));
    for (run, agent) in environment.iter().flat_map(|environment| &environment.agents).enumerate() {
        let role = agent.bindings.first().and_then(|(principal, _)| roles.played_by(principal));
        let role = role.ok_or_else(|| Fault::Missing(format!("role for {}", agent.name)))?;
        trace.runs.push(Run { role: role.name.clone(), agent: Some(agent.name.clone()), partners: Vec::new() });
        for variable in
            role.slots.iter().chain(role.steps.iter().flat_map(|step| step.learned.iter().chain(&step.fresh)))
        {
            let ty = pool.type_of(variable);
            let fresh = ValueKind::Fresh { run, variable: variable.clone() };
            for (mark, kind, wanted) in
                [('#', fresh, role.makes(variable)), ('?', ValueKind::Attacker, !pool.is_principal(variable))]
            {
                let value = Value { name: format!("{variable}{mark}{run}").into(), ty: ty.into(), kind };
                if wanted && !trace.values.contains(&value) {
                    trace.values.push(value);
                }
            }
        }
    }
    Ok(trace)
}

struct Explorer<'a> {
    interpreter: &'a Interpreter<'a>,
    cast: &'a Trace,
    pool: Pool<'a>,
    findings: Vec<Finding>,
    effort: Cell<usize>,
    /// Has nothing been left out so far?
    exhaustive: Cell<bool>,
}

impl<'a> Explorer<'a> {
    /// Visits every state after this one, for all goals without losses, or for the losses of one goal and run.
    fn search(&mut self, start: Node<'a>, despite: Option<(usize, usize)>) -> Result<(), ReplayError> {
        let goals = &start.state.scene.spec.goals;
        let is_checked = |goal: usize, run: usize| despite.is_none_or(|only| only == (goal, run));
        let mut visited = FxHashSet::default();
        let mut pending = vec![start];
        while let Some(node) = pending.pop() {
            let is_open =
                |goal: usize| self.findings[goal].attack.is_none() && despite.is_none_or(|only| only.0 == goal);
            if !(0..goals.len()).any(is_open) {
                break;
            }
            let mut successors = Vec::new();
            for (moved, next) in self.successors(&node) {
                match despite {
                    None => successors.push((moved, next)),
                    Some((_, checked)) if moved == checked && node.is_over => {}
                    Some((goal, checked)) => {
                        let nodes = next.with_losses(&goals[goal], checked, moved)?;
                        successors.extend(nodes.into_iter().map(|next| (moved, next)));
                    }
                }
            }
            for (moved, next) in successors {
                let is_new = visited.insert(next.key());
                for (goal, located) in goals.iter().enumerate() {
                    let is_due = |run| if located.assertion.is_judged_at_end() { is_new } else { run == moved };
                    for run in (0..self.cast.runs.len()).filter(|&run| is_due(run) && is_checked(goal, run)) {
                        self.judge(&next, goal, run)?;
                    }
                }
                pending.extend(is_new.then_some(next));
            }
        }
        Ok(())
    }

    /// Each node that one rule leads to, with the run that fires it.
    fn successors(&self, node: &Node<'a>) -> Vec<(usize, Node<'a>)> {
        let mut successors = Vec::new();
        let offer = self.pool.offer(self.cast, node);
        for (index, run) in node.state.runs.iter().enumerate() {
            for step in run.next_steps().iter().map(|&step| &run.role.steps[step]) {
                for (bindings, inventions) in self.choices(node, &offer, index, step) {
                    let partners = run.role.partners();
                    let partners: Bindings =
                        partners.filter_map(|name| Some((name.clone(), bound(&bindings, name)?.clone()))).collect();
                    let fired = self.in_each_order(node, &|next| {
                        if step.parent.is_none() {
                            next.state.runs[index].partners.clone_from(&partners);
                        }
                        next.inventions = inventions;
                        next.apply(Event::Fire { run: index, rule: step.rule, bindings: bindings.clone() })
                    });
                    successors.extend(fired.into_iter().map(|(next, ())| (index, next)));
                }
            }
        }
        successors
    }

    /// Does something to a copy of the node, for each way to order the values that it compares.
    fn in_each_order<T>(&self, node: &Node<'a>, act: &dyn Fn(&mut Node<'a>) -> Result<T, Fault>) -> Vec<(Node<'a>, T)> {
        let mut results = Vec::new();
        let mut orders = vec![node.state.order.clone()];
        while let Some(order) = orders.pop().filter(|_| self.spend(COPY_EFFORT)) {
            let mut copy = node.clone();
            copy.state.order.clone_from(&order);
            match act(&mut copy) {
                Ok(result) => results.push((copy, result)),
                Err(Fault::Unordered(value)) => {
                    let inserted = |at| [&order[..at], std::slice::from_ref(&value), &order[at..]].concat();
                    orders.extend((0..=order.len()).map(inserted).filter(|order| check_order(order).is_ok()));
                }
                Err(fault) => self.exhaustive.set(self.exhaustive.get() && !ReplayError::from(fault).is_undecided()),
            }
        }
        results
    }

    /// Is there effort left for this?
    fn spend(&self, effort: usize) -> bool {
        let left = self.effort.get().checked_sub(effort);
        self.effort.set(left.unwrap_or(0));
        self.exhaustive.set(self.exhaustive.get() && left.is_some());
        left.is_some()
    }

    fn judge(&mut self, node: &Node<'a>, goal: usize, run: usize) -> Result<(), ReplayError> {
        let located = &node.state.scene.spec.goals[goal];
        let applies = || node.state.has_reached(run, located) && node.state.check_losses(run, located).is_ok();
        if self.findings[goal].attack.is_some() || !applies() {
            return Ok(());
        }
        self.findings[goal].reached |= node.state.losses.is_empty();
        let verdicts = self.in_each_order(node, &|node| node.state.violation(run, located));
        if let Some((node, _)) = verdicts.into_iter().find(|(_, violation)| violation.is_some()) {
            self.findings[goal].attack = Some(self.interpreter.attack(node.into_trace(self.cast, run), located)?);
        }
        Ok(())
    }
}
