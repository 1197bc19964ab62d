//! The datatype of messages, and what the attacker can do with each of its constructors.
//!
//! From here on a [`Term`] is a PVS expression: its names are spelt for PVS, and a principal is an `agent`, which
//! `Agent` turns into a message. Types keep their CIL names until they are printed.

use cil::prelude::{ATOM, PRINCIPAL, TAPE};
use cil::{Name, Signature, Term};
use rustc_hash::FxHashMap;

use crate::names::{Sort, stem};

pub const AGENT: &str = "Agent";
pub const PAIR: &str = "Pair";
/// `Secrets(A)` stands for the right to compute the private functions of `A`.
pub const SECRETS: &str = "Secrets";
/// The function from a key of `ped` to the key that undoes it.
pub const INVERSE: &str = "invKey";
/// The type of 0, sums and products, which fit every atomic type but a principal. No symbol has this name.
pub const BITS: &str = "just bits";
pub const SPY: &str = "Spy";

#[derive(Clone, Debug)]
pub struct Constructor {
    /// The constructor applied to distinct variables, which the other fields speak of.
    pub pattern: Term,
    pub ty: Name,
    /// The attacker can build it from all the messages in any one of these lists.
    pub recipes: Vec<Vec<Term>>,
    pub openings: Vec<Opening>,
    /// The other half, if it is half of a key pair.
    pub inverse: Option<Term>,
    /// If it is a long-term secret, the agents who have it.
    pub owners: Option<Vec<Term>>,
}

/// With the `keys`, the attacker takes `part` out of a message.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Opening {
    pub part: Term,
    pub keys: Vec<Term>,
}

/// A constant of type `agent`.
#[derive(Clone, Debug)]
pub struct Principal {
    pub name: Name,
    pub ty: Name,
    pub exposed: bool,
}

pub struct Messages<'a> {
    pub signature: Signature<'a>,
    pub constructors: Vec<Constructor>,
    pub principals: Vec<Principal>,
    /// Each function of two agents whose order does not matter, with the constructor that takes them in order.
    pub unordered: Vec<(Name, Name)>,
    /// The constructor of the values that the attacker makes, for each type that needs one.
    pub own: Vec<(Name, Name)>,
    /// The constructor of the public half of a key that a run or the attacker makes.
    pub public_half: Option<Name>,
    /// In the order of their first use.
    pub variables: Vec<Name>,
    sorts: FxHashMap<Name, Sort>,
    positions: FxHashMap<Name, usize>,
}

impl Constructor {
    /// One that the attacker can neither build nor open.
    pub fn new(pattern: Term, ty: &str) -> Constructor {
        Constructor { pattern, ty: ty.into(), recipes: Vec::new(), openings: Vec::new(), inverse: None, owners: None }
    }

    pub fn public(self) -> Constructor {
        Constructor { recipes: vec![Vec::new()], ..self }
    }

    /// Lets anyone take out each argument.
    pub fn transparent(self) -> Constructor {
        let openings = self.pattern.args.iter().map(|part| Opening { part: part.clone(), keys: Vec::new() }).collect();
        Constructor { openings, ..self }
    }
}

impl<'a> Messages<'a> {
    pub fn new(signature: Signature<'a>) -> Messages<'a> {
        let mut messages = Messages {
            signature,
            constructors: Vec::new(),
            principals: vec![Principal { name: SPY.into(), ty: PRINCIPAL.into(), exposed: true }],
            unordered: Vec::new(),
            own: Vec::new(),
            public_half: None,
            variables: Vec::new(),
            sorts: FxHashMap::default(),
            positions: FxHashMap::default(),
        };
        let [a, x, y] = [("a1", Sort::Agent), ("x1", Sort::Message), ("x2", Sort::Message)]
            .map(|(name, sort)| messages.declare(name.into(), sort));
        messages.add(Constructor::new(agent(&a), PRINCIPAL).public());
        messages.add(Constructor::new(secrets(&a), ATOM));
        let pair = Constructor::new(Term::apply(PAIR, [x.clone(), y.clone()]), TAPE).transparent();
        messages.add(Constructor { recipes: vec![vec![x, y]], ..pair });
        messages
    }

    pub fn declare(&mut self, variable: Name, sort: Sort) -> Term {
        if self.sorts.insert(variable.clone(), sort).is_none() {
            self.variables.push(variable.clone());
        }
        Term::name(variable)
    }

    pub fn add(&mut self, constructor: Constructor) {
        self.positions.insert(constructor.pattern.head.clone(), self.constructors.len());
        self.constructors.push(constructor);
    }

    pub fn get(&self, name: &str) -> Option<&Constructor> {
        self.positions.get(name).map(|&position| &self.constructors[position])
    }

    pub fn get_mut(&mut self, name: &str) -> Option<&mut Constructor> {
        self.positions.get(name).map(|&position| &mut self.constructors[position])
    }

    pub fn principal(&self, term: &Term) -> Option<&Principal> {
        self.principals.iter().find(|principal| principal.name == term.head)
    }

    /// The sort of a variable, or of a numbered copy of one.
    pub fn sort(&self, name: &str) -> Option<Sort> {
        self.sorts.get(stem(name)).copied()
    }

    pub fn is_variable(&self, term: &Term) -> bool {
        term.args.is_empty() && self.sort(&term.head).is_some()
    }

    /// The variables of a term, each once, left to right.
    pub fn variables_of(&self, term: &Term) -> Vec<Name> {
        let mut variables = Vec::new();
        for variable in term.subterms().filter(|term| self.is_variable(term)) {
            if !variables.contains(&variable.head) {
                variables.push(variable.head.clone());
            }
        }
        variables
    }

    /// Is the value of this constructor term of the type? `None` for any other term.
    pub fn has_type(&self, term: &Term, ty: &str) -> Option<bool> {
        self.get(&term.head).map(|constructor| self.fits(&constructor.ty, ty))
    }

    /// Are the values of a constructor with the type `own` of the type `ty`?
    pub fn fits(&self, own: &str, ty: &str) -> bool {
        let is_subtype = |ty, of| self.signature.is_subtype(ty, of);
        match own {
            BITS => is_subtype(ATOM, ty) || is_subtype(ty, ATOM) && !is_subtype(ty, PRINCIPAL),
            _ => is_subtype(own, ty),
        }
    }

    /// Can one value be of both types?
    pub fn overlap(&self, one: &str, other: &str) -> bool {
        self.signature.is_subtype(one, other)
            || self.signature.is_subtype(other, one)
            || self.fits(BITS, one) && self.fits(BITS, other) && self.constructors.iter().any(|c| c.ty == BITS)
    }

    /// The value of `invKey` on a constructor term.
    pub fn inverse(&self, key: &Term) -> Option<Term> {
        let constructor = self.get(&key.head)?;
        match &constructor.inverse {
            Some(inverse) => Some(instance(&constructor.pattern, key, inverse)),
            None => Some(Term::apply(self.public_half.clone()?, [key.clone()])),
        }
    }
}

/// Restates `term`, which speaks of the variables that are the arguments of `pattern`, for the arguments of `value`.
pub fn instance(pattern: &Term, value: &Term, term: &Term) -> Term {
    let argument = |name: &Name| pattern.args.iter().position(|variable| variable.head == *name);
    term.substitute(&|name| value.args.get(argument(name)?).cloned())
}

pub fn agent(agent: &Term) -> Term {
    Term::apply(AGENT, [agent.clone()])
}

pub fn secrets(agent: &Term) -> Term {
    Term::apply(SECRETS, [agent.clone()])
}
