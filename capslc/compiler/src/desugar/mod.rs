//! Stage 3: takes the sugar out.
//!
//! Brackets, operators and `%` go while types are checked, with the constructors in [`terms`]. Here each `INCLUDE` is
//! replaced by the steps that it names, which makes the protocol one tree, and every action and test gets its role.

pub mod definitions;
pub mod extent;
mod holdings;
mod owners;
pub mod terms;
mod unfold;

use cil::notation::Notation;
use cil::{Arrow, Name, Statement};

use crate::diagnostic::Diagnostic;
use crate::model::{Action, Message, Model, Variable, Written};
use crate::sources::Sources;

/// The protocol as a tree of segments.
pub struct Script<'m> {
    /// The principal variables that send or receive, in the order in which they first do.
    pub roles: Vec<Name>,
    /// In preorder, so the first is the root and a subtree is a range.
    pub segments: Vec<Segment<'m>>,
    /// What `HOLDS` gives the roles at the start: a role, and a variable.
    pub holdings: Vec<(Variable, Variable)>,
    pub arrows: Vec<Arrow>,
}

/// The events between two forks.
pub struct Segment<'m> {
    pub events: Vec<Event<'m>>,
    pub end: End<'m>,
    /// The index after its last descendant.
    pub subtree_end: usize,
}

pub enum Event<'m> {
    /// The start of one of the model's protocols.
    Enter(usize),
    Message(&'m Message),
    Action(Owner, &'m Action),
    /// An `IF` without `ELSE`.
    Test(Test<'m>),
    /// `/`
    Divider,
}

/// The role that acts. It is `None` until the sender of the next message is known, and stays so after an error.
pub type Owner = Option<Name>;

pub struct Test<'m> {
    pub condition: &'m Written<Statement>,
    /// The roles that make the test, the one that owns this point first.
    pub roles: Vec<Name>,
}

pub enum End<'m> {
    Finished,
    /// An `INCLUDE` of a protocol that is never defined.
    Undefined,
    /// `THEN` is the next segment, and `ELSE` follows that one's subtree.
    Fork(Test<'m>),
}

impl Script<'_> {
    /// Does `HOLDS` give the role this variable at the start?
    pub fn gives(&self, role: &Name, variable: &Name) -> bool {
        self.holdings.iter().any(|(holder, given)| holder.name == *role && given.name == *variable)
    }

    /// The `THEN` and `ELSE` of a segment that forks.
    pub fn branches(&self, segment: usize) -> [usize; 2] {
        [segment + 1, self.segments[segment + 1].subtree_end]
    }
}

/// The script of the model's first protocol, unless it recurses or is past a limit.
pub fn desugar<'m>(
    model: &'m Model,
    sources: &Sources,
    notation: &Notation,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Script<'m>> {
    let mut script = unfold::unfold(model, sources, notation).map_err(|error| diagnostics.push(*error)).ok()?;
    if script.roles.is_empty() {
        let name = &model.protocols[0].module.name;
        diagnostics.push(Diagnostic::error("E0132", name.span, format!("the protocol `{}` has no message", name.name)));
        return None;
    }
    owners::assign(&mut script, notation, diagnostics);
    Some(script)
}
