//! The keywords that open and close modules and sections.

use super::ast::ModuleKind::{self, Environment, Protocol, Typespec};
use super::grammar::Rule;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Heading {
    Module(ModuleKind),
    Imports,
    Types,
    Variables,
    Constants,
    Functions,
    Denotes,
    Axioms,
    Assumptions,
    Messages,
    Goals,
    Agent,
    Exposed,
    Order,
    End,
}

pub const HEADINGS: [(&str, Heading); 17] = [
    ("TYPESPEC", Heading::Module(Typespec)),
    ("PROTOCOL", Heading::Module(Protocol)),
    ("ENVIRONMENT", Heading::Module(Environment)),
    ("IMPORTS", Heading::Imports),
    ("TYPES", Heading::Types),
    ("VARIABLES", Heading::Variables),
    ("CONSTANTS", Heading::Constants),
    ("FUNCTIONS", Heading::Functions),
    ("DENOTES", Heading::Denotes),
    ("AXIOMS", Heading::Axioms),
    ("ASSUMPTIONS", Heading::Assumptions),
    ("MESSAGES", Heading::Messages),
    ("GOALS", Heading::Goals),
    ("AGENT", Heading::Agent),
    ("EXPOSED", Heading::Exposed),
    ("ORDER", Heading::Order),
    ("END", Heading::End),
];

impl ModuleKind {
    pub fn keyword(self) -> &'static str {
        Heading::Module(self).keyword()
    }
}

impl Heading {
    pub fn named(word: &str) -> Option<Heading> {
        HEADINGS.iter().find(|(keyword, _)| word.eq_ignore_ascii_case(keyword)).map(|&(_, heading)| heading)
    }

    pub fn keyword(self) -> &'static str {
        HEADINGS.iter().find(|(_, heading)| *heading == self).expect("every heading is listed").0
    }

    /// What must follow the keyword, once.
    pub fn head(self) -> Option<Rule> {
        match self {
            Heading::Module(_) => Some(Rule::module_name),
            Heading::Imports => Some(Rule::imports),
            Heading::Agent => Some(Rule::agent_name),
            Heading::Exposed => Some(Rule::exposed),
            Heading::Order => Some(Rule::order),
            _ => None,
        }
    }

    /// What may then follow, any number of times.
    pub fn entry(self) -> Option<Rule> {
        match self {
            Heading::Types => Some(Rule::types),
            Heading::Variables | Heading::Constants => Some(Rule::typed_names),
            Heading::Functions => Some(Rule::function),
            Heading::Denotes => Some(Rule::denotes),
            Heading::Axioms => Some(Rule::axiom),
            Heading::Assumptions => Some(Rule::assumption),
            Heading::Messages => Some(Rule::step),
            Heading::Goals => Some(Rule::goal_entry),
            Heading::Agent => Some(Rule::binding),
            _ => None,
        }
    }

    /// What its entries look like.
    pub fn example(self) -> &'static str {
        match self {
            Heading::Module(Typespec) => "TYPESPEC Name;",
            Heading::Module(Protocol) => "PROTOCOL Name;",
            Heading::Module(Environment) => "ENVIRONMENT Name;",
            Heading::Imports => "IMPORTS First, Second;",
            Heading::Types => "Ticket: Atom;",
            Heading::Variables => "Na, Nb: Nonce, CRYPTO;",
            Heading::Constants => "Alice, Bob: PKUser;",
            Heading::Functions => "k(Principal, Principal): Skey, SHARED;",
            Heading::Denotes => "K = sha({Na, Nb});",
            Heading::Axioms => "open(K, seal(K, X)) = X;",
            Heading::Assumptions => "HOLDS A: B, Kab;",
            Heading::Messages => "1. A -> B: {A, Na}pk(B);",
            Heading::Goals => "PRECEDES A: B | Na;",
            Heading::Agent => "AGENT A1 HOLDS A = Alice; B = Bob;",
            Heading::Exposed => "EXPOSED k(Alice, Bob);",
            Heading::Order => "ORDER (A1; A2 || B1);",
            Heading::End => "END;",
        }
    }

    /// The kinds of module that have this section.
    pub fn homes(self) -> &'static [ModuleKind] {
        match self {
            Heading::Axioms => &[Typespec, Environment],
            Heading::Assumptions | Heading::Messages | Heading::Goals => &[Protocol],
            Heading::Agent | Heading::Exposed | Heading::Order => &[Environment],
            _ => &[Typespec, Protocol, Environment],
        }
    }

    /// Sections come in the order of their ranks.
    pub fn rank(self) -> u8 {
        match self {
            Heading::Axioms | Heading::Assumptions => 1,
            Heading::Messages | Heading::Agent => 2,
            Heading::Goals | Heading::Exposed => 3,
            Heading::Order => 4,
            Heading::End => 5,
            _ => 0,
        }
    }

    pub fn may_repeat(self) -> bool {
        self.rank() == 0 || self == Heading::Agent
    }
}
