//! Replaces each `INCLUDE` by the steps that it names.

use cil::{Arrow, Assertion, Name};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{End, Event, Script, Segment, Test};
use crate::diagnostic::Diagnostic;
use crate::limits::{MAX_PATHS, MAX_STEPS};
use crate::model::{Action, Claim, Ending, Message, Model, Step, Steps, Variable};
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
    /// The variables that the path has used, if a `HOLDS` may come later.
    mentioned: Option<FxHashSet<&'m Name>>,
}

struct Unfolder<'m, 'a> {
    model: &'m Model<'m>,
    sources: &'a Sources,
    script: Script<'m>,
    roles: FxHashSet<&'m Name>,
    arrows: Vec<Option<Arrow>>,
    /// The names in each variable's definitions.
    defined_by: FxHashMap<&'m Name, Vec<&'m Name>>,
    events: usize,
}

pub fn unfold<'m>(model: &'m Model, sources: &Sources) -> Result<Script<'m>, Box<Diagnostic>> {
    let mut unfolder = Unfolder {
        model,
        sources,
        script: Script { roles: Vec::new(), segments: Vec::new(), holdings: Vec::new(), arrows: Vec::new() },
        roles: FxHashSet::default(),
        arrows: vec![None; model.arrows],
        defined_by: FxHashMap::default(),
        events: 0,
    };
    let mut start = Point::default();
    let mut events = Vec::new();
    unfolder.enter(0, &mut start, &mut events);
    if model.protocols.len() > 1 || has_assume(&model.protocols[0].steps) {
        start.mentioned = Some(FxHashSet::default());
        for definition in &model.definitions {
            unfolder.defined_by.entry(&definition.variable.name).or_default().extend(definition.value.names());
        }
    }
    let mut pending = vec![(&model.protocols[0].steps, start)];
    while let Some((steps, point)) = pending.pop() {
        let end = unfolder.segment(steps, point, &mut events, &mut pending)?;
        unfolder.script.segments.push(Segment { events: std::mem::take(&mut events), end, subtree_end: 0 });
    }

    let Unfolder { mut script, arrows, .. } = unfolder;
    script.arrows = arrows.into_iter().flatten().collect();
    for index in (0..script.segments.len()).rev() {
        script.segments[index].subtree_end = match script.segments[index].end {
            End::Fork(_) => script.segments[script.branches(index)[1]].subtree_end,
            End::Finished | End::Undefined => index + 1,
        };
    }
    Ok(script)
}

fn has_assume(steps: &Steps) -> bool {
    steps.steps.iter().any(|step| matches!(step, Step::Action(Action::Assume(_))))
        || matches!(&steps.ending, Ending::If { then, otherwise, .. }
            if has_assume(then) || otherwise.as_deref().is_some_and(has_assume))
}

impl<'m> Unfolder<'m, '_> {
    /// Adds events up to the next fork or the end of the path, and puts a fork's branches on `pending`.
    fn segment(
        &mut self,
        mut steps: &'m Steps,
        mut point: Point<'m>,
        events: &mut Vec<Event<'m>>,
        pending: &mut Vec<(&'m Steps, Point<'m>)>,
    ) -> Result<End<'m>, Box<Diagnostic>> {
        loop {
            self.events += steps.steps.len() + 1;
            if self.events > MAX_STEPS {
                return Err(Box::new(self.model.too_large(&format!("{MAX_STEPS} steps"))));
            }
            events.extend(steps.steps.iter().map(|step| self.step(step, &mut point)));
            steps = match &steps.ending {
                Ending::Finish => return Ok(End::Finished),
                &Ending::Include { protocol: None, .. } => return Ok(End::Undefined),
                &Ending::Include { protocol: Some(protocol), span } => {
                    if point.protocols.contains(&protocol) {
                        let message = format!("`{}` includes itself", self.model.protocols[protocol].module.name.name);
                        let note = "a run has a fixed number of steps, so `INCLUDE` cannot recurse";
                        return Err(Box::new(Diagnostic::error("E0111", span, message).note(note)));
                    }
                    self.enter(protocol, &mut point, events);
                    &self.model.protocols[protocol].steps
                }
                Ending::If { condition, then, otherwise } => {
                    self.mention(condition.names(), &mut point);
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
        assumptions.iter().for_each(|claim| self.hold(claim, point));
    }

    fn step(&mut self, step: &'m Step, point: &mut Point<'m>) -> Event<'m> {
        match step {
            Step::Message(message) => {
                self.message(message, point);
                Event::Message(message)
            }
            Step::Action(action) => {
                match action {
                    Action::Statement(statement) => self.mention(statement.names(), point),
                    Action::Assume(claim) => self.hold(claim, point),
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
        self.mention([&message.sent].into_iter().chain(&message.received).flat_map(|view| view.names()), point);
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

    fn mention(&self, names: impl Iterator<Item = &'m Name>, point: &mut Point<'m>) {
        let Some(mentioned) = &mut point.mentioned else { return };
        let mut pending: Vec<&Name> = names.collect();
        while let Some(name) = pending.pop() {
            if mentioned.insert(name) {
                pending.extend(self.defined_by.get(name).into_iter().flatten());
            }
        }
    }

    /// A `HOLDS` gives a role a variable from the start, unless the path has used or defined that variable before it.
    /// Then it only states what the earlier steps must have brought about.
    fn hold(&mut self, claim: &Claim, point: &Point) {
        let Assertion::Holds { role, variables } = &claim.assertion.value else { return };
        let placed = |name: &Name| Variable { name: name.clone(), span: claim.assertion.place_of(name) };
        let is_new = |name: &&Name| {
            !point.mentioned.as_ref().is_some_and(|mentioned| mentioned.contains(name))
                && !self.defined_by.contains_key(name)
        };
        self.script.holdings.extend(variables.iter().filter(is_new).map(|variable| (placed(role), placed(variable))));
    }
}
