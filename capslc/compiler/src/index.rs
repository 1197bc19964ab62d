//! What an editor wants to know about a compilation. It is filled as far as possible even when there are errors.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::sources::Span;

#[derive(Clone, Debug, Default)]
pub struct Index {
    pub declarations: Vec<Declaration>,
    /// Every occurrence of a declared name but the one that declares it, with an index into `declarations`.
    pub uses: Vec<(Span, usize)>,
    /// A message that lies on several paths is described as on the first.
    pub messages: Vec<MessageFacts>,
    declared: FxHashMap<Span, usize>,
    seen: FxHashSet<Span>,
    describes_messages: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Declaration {
    pub name: cil::Name,
    pub kind: DeclarationKind,
    /// The name where it is declared.
    pub span: Span,
    /// Such as `Na: Nonce, CRYPTO, FRESH`, with the properties in force.
    pub signature: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DeclarationKind {
    Type,
    Variable,
    Constant,
    Function,
    Agent,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MessageFacts {
    pub span: Span,
    /// Each role with the variables that it holds after the message.
    pub holds: Vec<(String, Vec<String>)>,
    /// The variables that the receiver learns.
    pub learns: Vec<String>,
    /// The parts that the receiver compares with what it holds or can compute.
    pub checks: Vec<String>,
}

// A module that several protocols import is checked with each of them, so each method ignores repeats.
impl Index {
    pub(crate) fn new(describes_messages: bool) -> Index {
        Index { describes_messages, ..Index::default() }
    }

    pub(crate) fn declare(&mut self, declaration: Declaration) -> usize {
        *self.declared.entry(declaration.span).or_insert_with(|| {
            self.declarations.push(declaration);
            self.declarations.len() - 1
        })
    }

    pub(crate) fn refer(&mut self, span: Span, declaration: usize) {
        if self.seen.insert(span) {
            self.uses.push((span, declaration));
        }
    }

    pub(crate) fn describe(&mut self, message: Span, facts: impl FnOnce() -> MessageFacts) {
        if self.describes_messages && self.seen.insert(message) {
            self.messages.push(facts());
        }
    }
}
