//! The runs and values of one execution, under the names that its story gives them.

use std::cell::RefCell;
use std::rc::Rc;

use cil::notation::Notation;
use cil::roles::Origin;
use cil::trace::{Event, Execution, Value, ValueKind};
use cil::{Message, Name, Property, Term};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Run;
use crate::prose::distinct;
use crate::protocol::Protocol;

/// A variable with its value in some run.
pub type Holding = (Name, Term);

/// The values that have a name of their own.
#[derive(Default)]
struct Names {
    given: FxHashMap<Term, String>,
    /// The heads of the applications among them, which spare hashing each part of a message in full.
    heads: FxHashSet<Name>,
}

impl Names {
    fn get(&self, value: &Term) -> Option<&String> {
        (value.args.is_empty() || self.heads.contains(&value.head)).then(|| self.given.get(value))?
    }
}

pub struct Cast<'a> {
    pub protocol: &'a Protocol<'a>,
    pub execution: &'a Execution,
    /// The trace's runs in the order of their first steps.
    pub order: Vec<usize>,
    /// The position in `order` of the run whose view decides the names.
    pub focus: usize,
    pub attacker: String,
    numbers: Vec<usize>,
    principals: Vec<Vec<&'a Holding>>,
    declared: FxHashMap<&'a str, &'a Value>,
    /// Each arbitrary public value that a run starts with, and that run and its variable.
    public_parameters: FxHashMap<&'a Term, (usize, &'a Name)>,
    /// The notation prints with these.
    names: Rc<RefCell<Names>>,
    notation: Notation<'a>,
}

impl<'a> Cast<'a> {
    /// A cast in which nothing has a name of its own yet.
    pub fn new(protocol: &'a Protocol<'a>, execution: &'a Execution, focus: Option<usize>) -> Cast<'a> {
        let trace = &execution.trace;
        let acting = trace.events.iter().zip(&execution.effects).filter_map(|(event, effect)| match event {
            Event::Fire { run, .. } if effect.received.is_some() || !effect.sent.is_empty() => Some(*run),
            _ => None,
        });
        let order = distinct(acting.chain(0..trace.runs.len()));
        let mut numbers = vec![0; order.len()];
        order.iter().zip(1..).for_each(|(&run, number)| numbers[run] = number);
        let names = Rc::new(RefCell::new(Names::default()));
        let given = Rc::clone(&names);
        let mut cast = Cast {
            protocol,
            execution,
            order,
            focus: focus.unwrap_or(numbers[0] - 1),
            attacker: String::new(),
            numbers,
            principals: Vec::new(),
            declared: trace.values.iter().map(|value| (value.name.as_str(), value)).collect(),
            public_parameters: FxHashMap::default(),
            names,
            notation: protocol.notation.renaming(move |term| given.borrow().get(term).cloned()),
        };
        let principals = |run| cast.view(run).filter(|(variable, _)| protocol.is_principal(variable)).collect();
        cast.principals = (0..trace.runs.len()).map(principals).collect();
        for (run, (variable, value)) in cast.parameters().collect::<Vec<_>>() {
            if protocol.origin(cast.role(run), variable) == Some(&Origin::Public) {
                cast.public_parameters.entry(value).or_insert((run, variable));
            }
        }
        cast
    }

    pub fn call(&self, value: Term, name: String) {
        let mut names = self.names.borrow_mut();
        if !value.args.is_empty() {
            names.heads.insert(value.head.clone());
        }
        names.given.insert(value, name);
    }

    pub fn has_name(&self, value: &Term) -> bool {
        self.names.borrow().get(value).is_some()
    }

    pub fn show(&self, term: &Term) -> String {
        self.names.borrow().get(term).cloned().unwrap_or_else(|| self.notation.term(term))
    }

    pub fn show_all(&self, terms: &[Term]) -> String {
        self.notation.terms(terms)
    }

    /// The number that the story gives a run.
    pub fn number(&self, run: usize) -> usize {
        self.numbers[run]
    }

    /// What a run holds at the end, and the partners that it has without knowing their names.
    pub fn view(&self, run: usize) -> impl Iterator<Item = &'a Holding> + use<'a> {
        let held = &self.execution.held[run];
        let partners = self.execution.trace.runs[run].partners.iter();
        held.iter().chain(partners.filter(|(partner, _)| held.iter().all(|(variable, _)| variable != partner)))
    }

    /// The part of a run's view that names principals, its own first.
    pub fn principals(&self, run: usize) -> impl Iterator<Item = &'a Holding> {
        self.principals[run].iter().copied()
    }

    pub fn value(&self, run: usize, variable: &str) -> Option<&'a Term> {
        self.view(run).find(|(name, _)| name == variable).map(|(_, value)| value)
    }

    /// The principal who plays a run.
    pub fn player(&self, run: usize) -> &'a Term {
        &self.execution.held[run][0].1
    }

    pub fn role(&self, run: usize) -> &'a Name {
        &self.execution.trace.runs[run].role
    }

    pub fn declared(&self, term: &Term) -> Option<&'a Value> {
        self.declared.get(term.as_name()?.as_str()).copied()
    }

    pub fn is_exposed(&self, term: &Term) -> bool {
        match self.declared(term) {
            Some(value) => value.kind == ValueKind::Principal { exposed: true },
            None => term.as_name().is_some_and(|name| {
                self.protocol.signature.has(name, Property::Exposed) && self.protocol.signature.is_principal(name)
            }),
        }
    }

    /// The run and variable for which this is the arbitrary public value. Then it is not the attacker's invention.
    pub fn public_parameter(&self, value: &Term) -> Option<(usize, &'a Name)> {
        self.public_parameters.get(value).copied()
    }

    pub fn introduce(&self, run: usize) -> Run {
        let partner = |(variable, value): &Holding| (self.protocol.name(variable), self.show(value));
        Run {
            principal: self.show(self.player(run)),
            role: self.protocol.role_name(self.role(run)),
            agent: self.execution.trace.runs[run].agent.as_ref().map(Name::to_string),
            partners: self.principals(run).skip(1).map(partner).collect(),
        }
    }

    /// The runs, with the one in focus first.
    pub fn by_rank(&self) -> impl Iterator<Item = usize> {
        let first = self.order[self.focus];
        [first].into_iter().chain(self.order.iter().copied().filter(move |&run| run != first))
    }

    /// What each run starts with, by rank.
    pub fn parameters(&self) -> impl Iterator<Item = (usize, &'a Holding)> {
        self.by_rank().flat_map(move |run| {
            let parameters = self.protocol.roles.named(self.role(run)).into_iter().flat_map(|role| &role.parameters);
            parameters.filter_map(move |it| Some((run, self.view(run).find(|(name, _)| *name == it.variable)?)))
        })
    }

    /// Every message, in the order of the events.
    pub fn messages(&self) -> impl Iterator<Item = &'a Message> + use<'a> {
        self.execution.effects.iter().flat_map(|it| it.received.iter().map(|(message, _)| message).chain(&it.sent))
    }
}
