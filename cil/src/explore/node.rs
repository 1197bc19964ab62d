//! One state of an exploration, and the events that led to it.

use crate::algebra::Bindings;
use crate::interpreter::{Fault, State};
use crate::trace::{Event, Trace, ValueKind};
use crate::{Located, Loss, Name, Term};

#[derive(Clone)]
pub struct Node<'a> {
    pub state: State<'a>,
    pub events: Vec<Event>,
    /// The fields that have been sent.
    pub sent: Vec<Term>,
    /// How many more values may be invented.
    pub inventions: usize,
    /// Has a `LATER` loss been taken? The checked run then takes no more steps.
    pub is_over: bool,
}

/// All that the future of a node depends on: each run's rules and values, the order, and the losses.
type Key = (Vec<(usize, usize, Bindings)>, Vec<Term>, Vec<(usize, Name)>, bool);

impl<'a> Node<'a> {
    pub fn new(state: State<'a>) -> Self {
        Node { state, events: Vec::new(), sent: Vec::new(), inventions: 0, is_over: false }
    }

    pub fn key(&self) -> Key {
        let (mut steps, mut leaks) = (Vec::new(), Vec::new());
        for event in &self.events {
            match event {
                Event::Fire { run, rule, bindings } => steps.push((*run, *rule, bindings.clone())),
                Event::Leak { run, variable } => leaks.push((*run, variable.clone())),
                Event::Expose { .. } => {}
            }
        }
        steps.sort();
        leaks.sort();
        (steps, self.state.order.clone(), leaks, self.is_over)
    }

    pub fn apply(&mut self, event: Event) -> Result<(), Fault> {
        let effect = self.state.observe(&event)?;
        self.sent.extend(effect.sent.into_iter().flat_map(|message| message.fields));
        self.events.push(event);
        Ok(())
    }

    /// This node with each set of principals that the goal's `EXPOSED` losses might stand for.
    pub fn with_exposures(&self, goal: &Located) -> Result<Vec<Self>, Fault> {
        let scene = self.state.scene;
        let most = goal.losses.iter().filter(|loss| matches!(loss, Loss::Exposed(_))).count();
        let mut nodes = vec![self.clone()];
        for principal in scene.setting.principals.iter().filter(|principal| !scene.exposed.contains(principal)) {
            for mut node in nodes.clone().into_iter().filter(|node| node.events.len() < most) {
                node.apply(Event::Expose { principal: principal.clone() })?;
                nodes.push(node);
            }
        }
        Ok(nodes)
    }

    /// This node with the losses that become allowed when the run that has just `moved` finishes. A checked run that
    /// could go on may also wait with its own.
    pub fn with_losses(mut self, goal: &Located, checked: usize, moved: usize) -> Result<Vec<Self>, Fault> {
        let run = &self.state.runs[moved];
        let is_due = moved == checked && run.finished.is_some();
        let may_end = is_due && goal.losses.iter().any(|loss| matches!(loss, Loss::Later(_)));
        let waiting = (may_end && !run.next_steps().is_empty()).then(|| self.clone());
        self.is_over |= may_end;
        for loss in &goal.losses {
            let (run, is_waiting) = (&self.state.runs[moved], self.state.runs[checked].first_message.is_none());
            let event = match loss {
                Loss::Later(name) if moved == checked => {
                    run.value(name).map(|p| Event::Expose { principal: p.clone() })
                }
                Loss::Old(name) if moved != checked && is_waiting => {
                    run.held(name).map(|_| Event::Leak { run: moved, variable: name.clone() })
                }
                _ => None,
            };
            event.filter(|_| run.finished.is_some()).map_or(Ok(()), |event| self.apply(event))?;
        }
        Ok(waiting.into_iter().chain([self]).collect())
    }

    /// The way here as a trace with this `cast`, and with the checked run first.
    pub fn into_trace(self, cast: &Trace, checked: usize) -> Trace {
        let mut trace = Trace { events: self.events, order: self.state.order, ..cast.clone() };
        trace.runs.iter_mut().zip(self.state.runs).for_each(|(run, state)| run.partners = state.partners);
        trace.runs.swap(0, checked);
        let renumber = |run: &mut usize| {
            *run = if *run == checked {
                0
            } else if *run == 0 {
                checked
            } else {
                *run
            }
        };
        for event in &mut trace.events {
            if let Event::Fire { run, .. } | Event::Leak { run, .. } = event {
                renumber(run);
            }
        }
        for value in &mut trace.values {
            if let ValueKind::Fresh { run, .. } = &mut value.kind {
                renumber(run);
            }
        }
        trace
    }
}
