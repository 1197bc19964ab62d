//! Replaces each `INCLUDE` by the steps that it names.

use cil::notation::Notation;
use cil::{Arrow, Name};
use rustc_hash::FxHashSet;

use super::holdings::{Holdings, Usage};
use super::{End, Event, Script, Segment, Test};
use crate::diagnostic::Diagnostic;
use crate::limits::{MAX_PATHS, MAX_STEPS};
use crate::model::{Action, Ending, Message, Model, Step, Steps};
use crate::sources::{Sources, Span};

/// What is known at one point of a path.
#[derive(Clone, Default)]
struct Point<'m> {
    /// The receiver of the last message, unless a `/` has come since.
    owner: Option<&'m Name>,
    messages: usize,
    /// The enclosing conditions, each with whether it holds.
    conditions: Vec<(Span, bool)>,
    /// The protocols that the path has entered.
    protocols: FxHashSet<usize>,
    usage: Usage<'m>,
}

struct Unfolder<'m, 'a> {
    model: &'m Model<'m>,
    sources: &'a Sources,
    script: Script<'m>,
    roles: FxHashSet<&'m Name>,
    arrows: Vec<Option<Arrow>>,
    holdings: Holdings<'m>,
    events: usize,
}

pub fn unfold<'m>(model: &'m Model, sources: &Sources, notation: &Notation) -> Result<Script<'m>, Box<Diagnostic>> {
    let mut unfolder = Unfolder {
        model,
        sources,
        script: Script { roles: Vec::new(), segments: Vec::new(), holdings: Vec::new(), arrows: Vec::new() },
        roles: FxHashSet::default(),
        arrows: vec![None; model.arrows],
        holdings: Holdings::new(model),
        events: 0,
    };
    let mut start = Point::default();
    let mut events = Vec::new();
    unfolder.enter(0, &mut start, &mut events);
    let mut pending = vec![(&model.protocols[0].steps, start)];
    while let Some((steps, mut point)) = pending.pop() {
        let end = unfolder.segment(steps, &mut point, &mut events, &mut pending)?;
        if !matches!(end, End::Fork(_)) {
            unfolder.holdings.end_path(point.usage);
        }
        unfolder.script.segments.push(Segment { events: std::mem::take(&mut events), end, subtree_end: 0 });
    }

    let Unfolder { mut script, arrows, holdings, .. } = unfolder;
    script.holdings = holdings.finish(notation)?;
    script.arrows = arrows.into_iter().flatten().collect();
    for index in (0..script.segments.len()).rev() {
        script.segments[index].subtree_end = match script.segments[index].end {
            End::Fork(_) => script.segments[script.branches(index)[1]].subtree_end,
            End::Finished | End::Undefined => index + 1,
        };
    }
    Ok(script)
}

impl<'m> Unfolder<'m, '_> {
    /// Adds events up to the next fork or the end of the path, and puts a fork's branches on `pending`.
    fn segment(
        &mut self,
        mut steps: &'m Steps,
        point: &mut Point<'m>,
        events: &mut Vec<Event<'m>>,
        pending: &mut Vec<(&'m Steps, Point<'m>)>,
    ) -> Result<End<'m>, Box<Diagnostic>> {
        loop {
            self.events += steps.steps.len() + 1;
            if self.events > MAX_STEPS {
                return Err(Box::new(self.model.too_large(&format!("{MAX_STEPS} steps"))));
            }
            events.extend(steps.steps.iter().map(|step| self.step(step, point)));
            steps = match &steps.ending {
                Ending::Finish => return Ok(End::Finished),
                &Ending::Include { protocol: None, .. } => return Ok(End::Undefined),
                &Ending::Include { protocol: Some(protocol), span } => {
                    if point.protocols.contains(&protocol) {
                        let message = format!("`{}` includes itself", self.model.protocols[protocol].module.name.name);
                        let note = "a run has a fixed number of steps, so `INCLUDE` cannot recurse";
                        return Err(Box::new(Diagnostic::error("E0111", span, message).note(note)));
                    }
                    self.enter(protocol, point, events);
                    &self.model.protocols[protocol].steps
                }
                Ending::If { condition, then, otherwise } => {
                    self.holdings.mention(condition.names(), &mut point.usage);
                    let test = Test { condition, roles: point.owner.into_iter().cloned().collect() };
                    let Some(otherwise) = otherwise else {
                        point.conditions.push((condition.span, true));
                        events.push(Event::Test(test));
                        steps = then;
                        continue;
                    };
                    // A tree of forks with n paths has 2n - 1 segments.
                    if self.script.segments.len() + pending.len() + 3 >= 2 * MAX_PATHS {
                        return Err(Box::new(self.model.too_large(&format!("{MAX_PATHS} paths"))));
                    }
                    for (branch, holds) in [(otherwise, false), (then, true)] {
                        let mut point = point.clone();
                        point.conditions.push((condition.span, holds));
                        pending.push((branch, point));
                    }
                    return Ok(End::Fork(test));
                }
            };
        }
    }

    fn enter(&mut self, protocol: usize, point: &mut Point<'m>, events: &mut Vec<Event<'m>>) {
        let assumptions = &self.model.protocols[protocol].assumptions;
        point.protocols.insert(protocol);
        events.push(Event::Enter(protocol));
        self.events += assumptions.len();
        assumptions.iter().for_each(|claim| self.holdings.assume(claim, protocol == 0, &mut point.usage));
    }

    fn step(&mut self, step: &'m Step, point: &mut Point<'m>) -> Event<'m> {
        match step {
            Step::Message(message) => {
                self.message(message, point);
                Event::Message(message)
            }
            Step::Action(action) => {
                match action {
                    Action::Statement(statement) => self.holdings.mention(statement.names(), &mut point.usage),
                    Action::Assume(claim) => self.holdings.assume(claim, false, &mut point.usage),
                    Action::Prove(_) => {}
                }
                Event::Action(point.owner.cloned(), action)
            }
            Step::Divider => {
                point.owner = None;
                Event::Divider
            }
        }
    }

    fn message(&mut self, message: &'m Message, point: &mut Point<'m>) {
        for role in [&message.sender.name, &message.receiver.name] {
            if self.roles.insert(role) {
                self.script.roles.push(role.clone());
            }
        }
        point.owner = Some(&message.receiver.name);
        point.messages += 1;
        let views = std::iter::once(&message.sent).chain(&message.received);
        self.holdings.mention(views.flat_map(|view| view.names()), &mut point.usage);
        let condition = |&(span, holds): &(Span, bool)| match holds {
            true => self.sources.quote(span),
            false => format!("NOT({})", self.sources.quote(span)),
        };
        self.arrows[message.arrow].get_or_insert_with(|| Arrow {
            label: message.label.clone().unwrap_or_else(|| ecow::eco_format!("{}", point.messages)),
            sender: message.sender.name.clone(),
            receiver: message.receiver.name.clone(),
            conditions: point.conditions.iter().map(condition).collect(),
            source: self.sources.source(message.sent.span),
        });
    }
}
