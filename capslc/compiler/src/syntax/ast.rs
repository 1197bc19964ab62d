//! The syntax tree of a CAPSL file.
//!
//! A tree holds only what was well formed: the parser reports a broken entry and leaves it out. The span of an entry
//! stops before its `;`. No tree nests deeper than [`crate::limits`] allows, so a pass may recurse over it.

pub use cil::{Name, Property};
use serde::{Deserialize, Serialize};

use crate::sources::Span;

/// A name where it is written.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ident {
    pub name: Name,
    pub span: Span,
}

/// A `TYPESPEC`, `PROTOCOL` or `ENVIRONMENT`. The sections that its kind does not have are empty.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Module {
    pub kind: ModuleKind,
    pub name: Ident,
    /// In source order.
    pub declarations: Vec<Declaration>,
    pub axioms: Vec<Statement>,
    pub assumptions: Vec<Assertion>,
    /// The keyword `ASSUMPTIONS`, after which a fix may add one.
    pub assumptions_keyword: Option<Span>,
    pub messages: Steps,
    /// The keyword `MESSAGES`, before which a fix may add a section.
    pub messages_keyword: Option<Span>,
    pub goals: Vec<Goal>,
    pub agents: Vec<Agent>,
    pub exposed: Vec<Term>,
    pub order: Option<Order>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ModuleKind {
    Typespec,
    Protocol,
    Environment,
}

/// One entry of a declaration section.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Declaration {
    pub kind: DeclarationKind,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum DeclarationKind {
    Imports(Vec<Ident>),
    Types {
        names: Vec<Ident>,
        supertype: Option<Ident>,
        properties: Vec<Prop>,
    },
    Variables {
        names: Vec<Ident>,
        ty: Ident,
        properties: Vec<Prop>,
    },
    Constants {
        names: Vec<Ident>,
        ty: Ident,
        properties: Vec<Prop>,
    },
    Function {
        name: Ident,
        args: Vec<Ident>,
        ty: Ident,
        properties: Vec<Prop>,
    },
    /// With no `roles`, the definition is for all of them.
    Denotes {
        variable: Ident,
        value: Term,
        roles: Vec<Ident>,
    },
}

/// A property where it is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Prop {
    pub property: Property,
    pub span: Span,
}

/// The body of `MESSAGES`, `THEN` or `ELSE`. Nothing follows the branch.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Steps {
    pub steps: Vec<Step>,
    pub branch: Option<Box<Branch>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Step {
    pub kind: StepKind,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum StepKind {
    Message(Message),
    /// An assignment or a test.
    Action(Statement),
    Assume(Assertion),
    Prove(Goal),
    /// `/`
    Divider,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Message {
    /// A name or a number.
    pub label: Option<Ident>,
    pub sender: Ident,
    pub receiver: Ident,
    /// Never empty.
    pub fields: Vec<Term>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Branch {
    pub kind: BranchKind,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[expect(clippy::large_enum_variant, reason = "a branch is always boxed")]
pub enum BranchKind {
    Include(Ident),
    If { condition: Statement, then: Steps, otherwise: Option<Steps> },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Goal {
    pub assertion: Assertion,
    pub losses: Vec<Loss>,
    pub span: Span,
}

/// One item after `DESPITE`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Loss {
    pub kind: LossKind,
    pub variable: Ident,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum LossKind {
    Exposed,
    Later,
    Old,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Assertion {
    pub kind: AssertionKind,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum AssertionKind {
    Holds {
        role: Ident,
        variables: Vec<Ident>,
    },
    Believes {
        role: Ident,
        assertion: Box<Assertion>,
    },
    Knows {
        role: Ident,
        assertion: Box<Assertion>,
    },
    Secret {
        variable: Ident,
        principals: Vec<Ident>,
    },
    /// `PRECEDES peer: role | variables`
    Precedes {
        peer: Ident,
        role: Ident,
        variables: Vec<Ident>,
        injective: bool,
    },
    /// `ALIVE peer: role`
    Alive {
        peer: Ident,
        role: Ident,
    },
    /// `AGREE roles: variables | keys`
    Agree {
        roles: Vec<Ident>,
        variables: Vec<Ident>,
        keys: Vec<Ident>,
    },
    Statement(Statement),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Statement {
    pub kind: StatementKind,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum StatementKind {
    /// A Boolean term.
    Term(Term),
    Compare(Term, Comparison, Term),
    Not(Box<Statement>),
    /// Two or more parts.
    And(Vec<Statement>),
    /// Only in axioms and assertions.
    If {
        condition: Box<Statement>,
        then: Box<Statement>,
        otherwise: Option<Box<Statement>>,
    },
    /// `INVERT term: part | keys`, only in axioms.
    Invert {
        term: Term,
        part: Term,
        keys: Vec<Term>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Comparison {
    Equal,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

/// Parentheses leave no node, but count in the span.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Term {
    pub kind: TermKind,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum TermKind {
    Name(Ident),
    /// The digits, without leading zeros.
    Number(Name),
    Call {
        function: Ident,
        args: Vec<Term>,
    },
    /// `{items}key` or `[items]key`, with at least one item.
    Group {
        bracket: Bracket,
        items: Vec<Term>,
        key: Option<Box<Key>>,
    },
    Binary(Box<Term>, Operator, Box<Term>),
    /// `sent%received`. The parser lets it stand anywhere, even inside another.
    Percent {
        sent: Box<Term>,
        received: Box<Term>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Bracket {
    /// `{ }`
    Cat,
    /// `[ ]`
    Con,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Key {
    /// Is it written `'K`?
    pub decrypts: bool,
    pub term: Term,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Operator {
    Plus,
    Minus,
    Times,
    Divide,
    Power,
}

/// `AGENT name HOLDS variable = value; ...`
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Agent {
    pub name: Ident,
    /// May be empty.
    pub bindings: Vec<(Ident, Term)>,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Order {
    pub kind: OrderKind,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum OrderKind {
    Agent(Ident),
    /// Two or more parts.
    Sequence(Vec<Order>),
    Parallel(Vec<Order>),
}
