//! The typed model: one protocol, with all that it includes and the environments that import it.
//!
//! Every name is a CIL name, every term is well typed, and `{ }`, `[ ]`, operators and `%` are gone. What failed to
//! check is left out. `DENOTES` and `INCLUDE` are still there.

use cil::{Assertion, Axiom, Loss, Name, Statement, Symbol, Term};

use crate::diagnostic::Diagnostic;
use crate::sources::Span;
use crate::syntax::ast;

pub struct Model<'p> {
    pub symbols: Vec<Symbol>,
    /// Where each symbol is declared.
    pub declared_at: Vec<Span>,
    pub axioms: Vec<Axiom>,
    /// The protocol itself is the first, unless the model is of modules that no protocol uses.
    pub protocols: Vec<Protocol<'p>>,
    pub definitions: Vec<Definition>,
    pub environments: Vec<Environment>,
    /// How many messages the protocols have.
    pub arrows: usize,
}

impl Model<'_> {
    /// Does some protocol define the variable for the role with this principal variable?
    pub fn defines(&self, variable: &Name, role: &Name) -> bool {
        self.definitions.iter().any(|definition| definition.variable.name == *variable && definition.is_for(role))
    }

    pub fn declaration(&self, name: &str) -> Option<Span> {
        self.symbols.iter().position(|symbol| symbol.name == name).map(|index| self.declared_at[index])
    }

    /// The error for a protocol that has more than `what`.
    pub fn too_large(&self, what: &str) -> Diagnostic {
        let name = &self.protocols[0].module.name;
        Diagnostic::error("E0116", name.span, format!("the protocol `{}` has more than {what}", name.name))
            .note("a protocol counts once for each `INCLUDE` that leads to it, and definitions count as written out")
    }
}

/// A value with its place in the source, and the places of the terms in it.
#[derive(Clone, Debug)]
pub struct Written<T> {
    pub value: T,
    pub span: Span,
    pub places: Vec<(Term, Span)>,
}

impl<T> Written<T> {
    pub fn find(&self, term: &Term) -> Option<Span> {
        self.places.iter().find(|(other, _)| other == term).map(|&(_, span)| span)
    }

    /// Where a name is first written, or else the whole.
    pub fn place_of(&self, name: &Name) -> Span {
        self.find(&Term::name(name.clone())).unwrap_or(self.span)
    }

    /// The variables and constants that are written in it, with repeats.
    pub fn names(&self) -> impl Iterator<Item = &Name> {
        self.places.iter().filter_map(|(term, _)| term.as_name())
    }
}

/// A variable where it is written.
#[derive(Clone, Debug)]
pub struct Variable {
    pub name: Name,
    pub span: Span,
}

pub struct Protocol<'p> {
    pub module: &'p ast::Module,
    /// Its own definitions and the imported ones, as indices into [`Model::definitions`].
    pub definitions: Vec<usize>,
    pub assumptions: Vec<Claim>,
    pub steps: Steps,
    pub goals: Vec<Claim>,
}

/// `DENOTES variable = value: roles`. With no `roles` it is for all.
pub struct Definition {
    pub variable: Variable,
    pub value: Written<Term>,
    pub roles: Vec<Variable>,
}

impl Definition {
    pub fn is_for(&self, role: &str) -> bool {
        self.roles.is_empty() || self.roles.iter().any(|listed| listed.name == role)
    }
}

/// An assumption or a goal.
pub struct Claim {
    pub assertion: Written<Assertion>,
    pub losses: Vec<(Loss, Span)>,
}

impl Claim {
    /// The variables and constants that it names, with repeats.
    pub fn names(&self) -> impl Iterator<Item = &Name> {
        self.assertion.names().chain(self.lost().map(|(name, _)| name))
    }

    /// The variable of each loss, with its place.
    pub fn lost(&self) -> impl Iterator<Item = (&Name, Span)> {
        self.losses.iter().map(|(Loss::Exposed(name) | Loss::Later(name) | Loss::Old(name), span)| (name, *span))
    }
}

pub struct Steps {
    pub steps: Vec<Step>,
    pub ending: Ending,
}

pub enum Step {
    Message(Message),
    Action(Action),
    Divider,
}

pub enum Action {
    /// An assignment or a test.
    Statement(Written<Statement>),
    Assume(Claim),
    Prove(Claim),
}

impl Action {
    pub fn span(&self) -> Span {
        match self {
            Action::Statement(statement) => statement.span,
            Action::Assume(claim) | Action::Prove(claim) => claim.assertion.span,
        }
    }
}

pub struct Message {
    /// Its number among the model's messages, in source order.
    pub arrow: usize,
    pub label: Option<Name>,
    pub sender: Variable,
    pub receiver: Variable,
    pub sent: Written<Vec<Term>>,
    /// The receiver's side, if the message has a `%`.
    pub received: Option<Written<Vec<Term>>>,
    /// Each `X%Y`.
    pub percents: Vec<Span>,
    pub span: Span,
}

pub enum Ending {
    Finish,
    /// `protocol` is an index into [`Model::protocols`], or `None` if it is only announced.
    Include {
        protocol: Option<usize>,
        span: Span,
    },
    If {
        condition: Written<Statement>,
        then: Box<Steps>,
        otherwise: Option<Box<Steps>>,
    },
}

/// An environment whose agents are not yet matched with roles.
pub struct Environment {
    pub scenario: cil::Environment,
    /// For each agent, the place of each binding's variable.
    pub bound_at: Vec<Vec<Span>>,
}
