//! The data model of a compiled protocol.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Assertion, Loss, Name, Statement, Term, Values};

/// One protocol with the environments that import it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Spec {
    #[schemars(with = "String")]
    pub name: Name,
    /// Names are unique, and the prelude's come first.
    pub symbols: Vec<Symbol>,
    pub slots: Vec<Slot>,
    #[serde(default)]
    pub axioms: Vec<Axiom>,
    /// A statement guards arrival at each of its nodes. Other assumptions restrict nothing.
    #[serde(default)]
    pub assumptions: Vec<Located>,
    pub rules: Vec<Rule>,
    /// One entry for each goal and each role that it is checked for.
    #[serde(default)]
    pub goals: Vec<Located>,
    #[serde(default)]
    pub environments: Vec<Environment>,
    /// The states in which a run has finished. Any other state that no rule leaves is a dead end.
    pub finals: Vec<Node>,
    /// The variables that take any atom in a role, because it gets them by doing or undoing `xor` or `+ - * /`.
    #[serde(default)]
    pub any_atom: Vec<RoleVariable>,
    /// The messages as the designer wrote them, in source order.
    #[serde(default)]
    pub arrows: Vec<Arrow>,
}

impl Spec {
    /// Is this variable of the role (`roleA`) one of [`Spec::any_atom`]?
    pub fn takes_any_atom(&self, role: &str, variable: &str) -> bool {
        self.any_atom.iter().any(|entry| entry.role == role && entry.variable == variable)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Symbol {
    #[schemars(with = "String")]
    pub name: Name,
    pub status: Status,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(with = "Vec<String>")]
    pub args: Vec<Name>,
    /// The type of the value. For a type it is the supertype, and `Object` is its own.
    #[serde(rename = "type")]
    #[schemars(with = "String")]
    pub ty: Name,
    /// For a variable or constant, the properties in force, inherited ones included, with `RANDOM` spelt out as
    /// `FRESH` and `CRYPTO`. So the attacker can guess a value exactly when `CRYPTO` is absent.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub props: Vec<Property>,
    /// The name in the source, if the symbol had to be renamed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<String>")]
    pub written: Option<Name>,
}

impl Symbol {
    pub fn has(&self, property: Property) -> bool {
        self.props.contains(&property)
    }

    pub fn is_variable(&self) -> bool {
        matches!(self.status, Status::Var | Status::Pvar)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Type,
    /// A function or constant.
    Op,
    /// A variable of a typespec.
    Var,
    /// A variable of a protocol.
    Pvar,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "UPPERCASE")]
pub enum Property {
    Crypto,
    Fresh,
    Random,
    Private,
    Shared,
    Exposed,
    Assoc,
    Comm,
}

/// Where a role's state keeps a variable. Position 1 is the role's own principal.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Slot {
    #[schemars(with = "String")]
    pub variable: Name,
    #[schemars(with = "String")]
    pub role: Name,
    pub position: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RoleVariable {
    #[schemars(with = "String")]
    pub role: Name,
    #[schemars(with = "String")]
    pub variable: Name,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Axiom {
    pub law: Law,
    /// Absent for the prelude's axioms.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<Source>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Law {
    /// A rewrite from left to right, unless it only permutes its variables.
    Equation { left: Term, right: Term },
    /// From `term` and `keys`, anyone obtains `part`.
    Invertible { term: Term, part: Term, keys: Vec<Term> },
    /// `ped` under the one key and under the other undo each other.
    Keypair(Term, Term),
    /// Any other axiom, such as a conditional one.
    Other(Statement),
}

impl Axiom {
    /// The axiom as it was written, on one line.
    pub fn text(&self) -> String {
        self.source.as_ref().map_or_else(|| self.law.to_string(), |source| crate::names::one_line(&source.text))
    }
}

impl Law {
    /// The terms that the law speaks of, left to right.
    pub fn terms(&self) -> Vec<&Term> {
        match self {
            Law::Equation { left: one, right: other } | Law::Keypair(one, other) => vec![one, other],
            Law::Invertible { term, part, keys } => [term, part].into_iter().chain(keys).collect(),
            Law::Other(statement) => statement.terms(),
        }
    }

    /// The functions, constants and variables in its terms, with repeats.
    pub fn names(&self) -> impl Iterator<Item = &Name> {
        self.terms().into_iter().flat_map(Term::subterms).map(|term| &term.head)
    }
}

/// One step of a role. In order, it binds the variables of `from`, matches `receive`, makes the `fresh` values,
/// passes the `tests`, and then produces `to` and `sends`. A rule without `from` starts a run, and does nothing else.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Rule {
    /// Its variables take the state's values with no check of type.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub from: Option<State>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub receive: Option<Message>,
    /// Judged on normal forms. An equation, outside any `not`, may bind new variables to values of their types.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tests: Vec<Statement>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(with = "Vec<String>")]
    pub fresh: Vec<Name>,
    pub to: State,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sends: Vec<Message>,
}

impl Rule {
    /// What it receives, and then what it sends.
    pub fn messages(&self) -> impl Iterator<Item = &Message> {
        self.receive.iter().chain(&self.sends)
    }
}

/// The values of a run, by slot. A slot that is `UNK`, or past the end, is not held.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct State {
    #[schemars(with = "String")]
    pub role: Name,
    pub label: u32,
    #[schemars(with = "Vec<Term>")]
    pub terms: Values,
}

/// The attacker is the network, so only the fields matter. The addresses serve reports.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Message {
    pub sender: Term,
    pub receiver: Term,
    pub fields: Vec<Term>,
    /// An index into [`Spec::arrows`].
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub arrow: Option<usize>,
}

/// A line of `MESSAGES`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Arrow {
    /// The label as written, or else the message's number along its path.
    #[schemars(with = "String")]
    pub label: Name,
    /// The principal variable of the sending role.
    #[schemars(with = "String")]
    pub sender: Name,
    #[schemars(with = "String")]
    pub receiver: Name,
    /// The conditions of the enclosing branches as written, outermost first. An `ELSE` reads `NOT(..)`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub conditions: Vec<String>,
    /// Its text is the fields alone.
    pub source: Source,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Node {
    #[schemars(with = "String")]
    pub role: Name,
    pub label: u32,
}

/// An assumption or goal of one role, tied to the states where it applies.
///
/// `SECRET` applies from each of its nodes onward, and is judged when the trace ends. From a node that has others below
/// it, it applies only on the way to those. Any other goal is judged when a run arrives at a node. Either way it speaks
/// of runs in which the principals held at that moment are honest.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Located {
    #[schemars(with = "String")]
    pub role: Name,
    /// The labels of the role's states. Empty if only an undefined subprotocol could lead to one.
    pub labels: Vec<u32>,
    pub assertion: Assertion,
    /// The losses after `DESPITE`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub losses: Vec<Loss>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<Source>,
}

/// A place in a CAPSL file, counted from 1, and the text there on one line without comments.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Source {
    #[schemars(with = "String")]
    pub file: Name,
    pub line: u32,
    pub column: u32,
    pub text: String,
}

/// One finite scenario.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Environment {
    #[schemars(with = "String")]
    pub name: Name,
    /// The symbols that exist only in the environments that list them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(with = "Vec<String>")]
    pub symbols: Vec<Name>,
    /// The axioms that hold only here.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub axioms: Vec<Axiom>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub agents: Vec<Agent>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub exposed: Vec<Term>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub order: Option<Order>,
}

/// One run. The first binding names its role, by the role's principal variable, and the principal who plays it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Agent {
    #[schemars(with = "String")]
    pub name: Name,
    #[schemars(with = "Vec<(String, Term)>")]
    pub bindings: Vec<(Name, Term)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Order {
    Agent(Name),
    /// Each part starts only after the part before it has finished.
    Sequence(Vec<Order>),
    Parallel(Vec<Order>),
}

impl Order {
    /// Pairs of agents in which the first must finish before the second starts. All others follow from them.
    pub fn pairs(&self) -> Vec<(&Name, &Name)> {
        let (Order::Sequence(parts) | Order::Parallel(parts)) = self else { return Vec::new() };
        let mut pairs: Vec<_> = parts.iter().flat_map(Order::pairs).collect();
        if matches!(self, Order::Sequence(_)) {
            let groups: Vec<_> = parts.iter().map(Order::agents).filter(|agents| !agents.is_empty()).collect();
            for (earlier, later) in groups.iter().zip(groups.iter().skip(1)) {
                pairs.extend(earlier.iter().flat_map(|&first| later.iter().map(move |&second| (first, second))));
            }
        }
        pairs
    }

    pub fn agents(&self) -> Vec<&Name> {
        match self {
            Order::Agent(name) => vec![name],
            Order::Sequence(parts) | Order::Parallel(parts) => parts.iter().flat_map(Order::agents).collect(),
        }
    }
}
