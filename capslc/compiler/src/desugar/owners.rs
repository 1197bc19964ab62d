//! Gives each action and test its roles.
//!
//! An action belongs to the receiver of the message before it, which unfolding has already filled in. One after a `/`
//! or before the first message belongs to the sender of the next, so the script is read backward here.

use std::collections::BTreeSet;

use cil::Name;
use cil::notation::Notation;

use super::{End, Event, Owner, Script, Test};
use crate::diagnostic::Diagnostic;
use crate::model::Variable;
use crate::sources::Span;

/// What comes after a point, on all the paths through it.
#[derive(Default)]
struct Future<'m> {
    /// The sender of the next message on each path.
    next: Vec<&'m Variable>,
    /// Those of `next` with no `/` before them.
    undivided: Vec<&'m Variable>,
    /// The roles whose next step on some path is a send.
    senders: BTreeSet<&'m Name>,
}

pub fn assign(script: &mut Script, notation: &Notation, diagnostics: &mut Vec<Diagnostic>) {
    let mut futures: Vec<Future> = Vec::new();
    for segment in script.segments.iter_mut().rev() {
        let mut future = Future::default();
        if let End::Fork(test) = &mut segment.end {
            for mut branch in futures.drain(futures.len() - 2..).rev() {
                future.next.append(&mut branch.next);
                future.undivided.append(&mut branch.undivided);
                future.senders.append(&mut branch.senders);
            }
            future.testers(test, diagnostics);
        }
        for event in segment.events.iter_mut().rev() {
            match event {
                Event::Enter(_) => {}
                Event::Divider => future.undivided.clear(),
                Event::Test(test) => future.testers(test, diagnostics),
                Event::Action(owner, action) => diagnostics.extend(future.own(owner, action.span(), notation)),
                Event::Message(message) => {
                    for senders in [&mut future.next, &mut future.undivided] {
                        senders.clear();
                        senders.push(&message.sender);
                    }
                    future.senders.remove(&message.receiver.name);
                    future.senders.insert(&message.sender.name);
                }
            }
        }
        futures.push(future);
    }
}

impl Future<'_> {
    fn testers(&self, test: &mut Test, diagnostics: &mut Vec<Diagnostic>) {
        let owner = test.roles.first().cloned();
        test.roles.extend(self.senders.iter().copied().filter(|&role| Some(role) != owner.as_ref()).cloned());
        if test.roles.is_empty() {
            diagnostics.push(no_owner(test.condition.span));
        }
    }

    fn own(&mut self, owner: &mut Owner, span: Span, notation: &Notation) -> Option<Diagnostic> {
        if let Some(receiver) = owner {
            let sender = *self.undivided.iter().find(|sender| sender.name != *receiver)?;
            // One error serves for all the actions before this one.
            self.undivided.clear();
            let error = missing_divider(span, notation.name(receiver), sender, notation);
            return Some(error);
        }
        let Some((first, others)) = self.next.split_first() else { return Some(no_owner(span)) };
        if let Some(other) = others.iter().find(|other| other.name != first.name) {
            let error = Diagnostic::error("E0115", span, "this action belongs to the next sender, but there are two")
                .label(first.span, "the sender in one branch")
                .label(other.span, "the sender in another")
                .note("move the action into the branches");
            return Some(error);
        }
        *owner = Some(first.name.clone());
        None
    }
}

fn missing_divider(span: Span, receiver: &str, sender: &Variable, notation: &Notation) -> Diagnostic {
    let name = notation.name(&sender.name);
    Diagnostic::error("E0114", span, format!("a `/` must say whether this action is {receiver}'s or {name}'s"))
        .caption(format!("{receiver} has just received"))
        .label(sender.span, format!("{name} sends next"))
        .note(format!("write {receiver}'s actions first, then a `/`, then {name}'s"))
        .fix(format!("Give the action to {name}"), span.before(), "/ ")
}

fn no_owner(span: Span) -> Diagnostic {
    Diagnostic::error("E0115", span, "no role can take this step, because no message follows it")
        .note("a step after a `/`, or before the first message, belongs to the sender of the next message")
}
