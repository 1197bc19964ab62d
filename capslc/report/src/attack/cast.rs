//! Readable names for the runs and values of a trace.
//!
//! An honest principal's name starts with the letter of its role: Alice for `A`, Sam for `S`. A run's own value has the
//! name of its variable, with `#` and the run's number if several runs make one. A value that the attacker passes off
//! as `Na` is `FakeNa`. A long-term value has the name of its variable too, and if there are several, the names of
//! those who share it, as in `Kas(Alice, Sam)`.

use cil::notation::Notation;
use cil::roles::Origin;
use cil::trace::{Event, Execution, Value, ValueKind};
use cil::{Name, Property, Term};
use rustc_hash::FxHashMap;

use super::Run;
use crate::prose::{agree, distinct, grouped, list};
use crate::protocol::Protocol;

const HONEST: [&str; 26] = [
    "Alice", "Bob", "Carol", "Dave", "Erin", "Frank", "Grace", "Heidi", "Ivan", "Judy", "Ken", "Lisa", "Mia", "Nina",
    "Olivia", "Peggy", "Quinn", "Rupert", "Sam", "Trent", "Uma", "Victor", "Wendy", "Xena", "Yves", "Zoe",
];
const EXPOSED: [&str; 4] = ["Mallory", "Eve", "Trudy", "Oscar"];

pub struct Cast<'a> {
    pub protocol: &'a Protocol<'a>,
    pub execution: &'a Execution,
    /// The trace's runs in the order of their first steps.
    pub order: Vec<usize>,
    /// The position in `order` of the run whose view decides the names.
    pub focus: usize,
    pub attacker: String,
    /// Says who shares each long-term value whose name does not.
    pub shared: Vec<String>,
    notation: Notation<'a>,
}

impl<'a> Cast<'a> {
    pub fn new(protocol: &'a Protocol<'a>, execution: &'a Execution, focus: Option<usize>) -> Cast<'a> {
        let acting = execution.trace.events.iter().zip(&execution.effects).filter_map(|(event, effect)| match event {
            Event::Fire { run, .. } if effect.received.is_some() || !effect.sent.is_empty() => Some(*run),
            _ => None,
        });
        let order = distinct(acting.chain(0..execution.trace.runs.len()));
        let focus = focus.unwrap_or_else(|| order.iter().take_while(|&&run| run != 0).count());
        let mut cast = Cast {
            protocol,
            execution,
            order,
            focus,
            attacker: String::new(),
            shared: Vec::new(),
            notation: Notation::default(),
        };

        let mut naming = Naming { cast: &cast, names: FxHashMap::default(), taken: Vec::new() };
        let attacker = naming.name_exposed();
        naming.name_honest();
        naming.name_own_values();
        naming.name_fakes();
        let shared = naming.name_long_term_values();
        let names = naming.names;
        (cast.attacker, cast.shared) = (attacker, shared);
        cast.notation = Notation::new(&protocol.spec.symbols).renaming(move |term| names.get(term).cloned());
        cast
    }

    pub fn show(&self, term: &Term) -> String {
        self.notation.term(term)
    }

    pub fn show_all(&self, terms: &[Term]) -> String {
        self.notation.terms(terms)
    }

    /// The number that the story gives a run.
    pub fn number(&self, run: usize) -> usize {
        self.order.iter().take_while(|&&other| other != run).count() + 1
    }

    /// What a run holds at the end, and the partners that it has without knowing their names.
    pub fn view(&self, run: usize) -> impl Iterator<Item = &'a (Name, Term)> + use<'a> {
        let held = &self.execution.held[run];
        let partners = self.execution.trace.runs[run].partners.iter();
        held.iter().chain(partners.filter(|(partner, _)| held.iter().all(|(variable, _)| variable != partner)))
    }

    /// The part of a run's view that names principals, its own first.
    pub fn principals(&self, run: usize) -> impl Iterator<Item = &'a (Name, Term)> + use<'a> {
        let signature = &self.protocol.signature;
        self.view(run).filter(|(variable, _)| signature.is_principal(variable))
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
        self.execution.trace.values.iter().find(|value| term.as_name() == Some(&value.name))
    }

    pub fn is_exposed(&self, principal: &Term) -> bool {
        match self.declared(principal) {
            Some(value) => value.kind == ValueKind::Principal { exposed: true },
            None => self.protocol.signature.has(&principal.head, Property::Exposed),
        }
    }

    /// Does a run start with this value as its arbitrary public one? Then it is not the attacker's invention.
    pub fn is_public_parameter(&self, value: &Term) -> bool {
        self.holdings().any(|(run, variable, held)| {
            held == value && self.protocol.origin(self.role(run), variable) == Some(&Origin::Public)
        })
    }

    pub fn introduce(&self, run: usize) -> Run {
        let partner = |(variable, value): &(Name, Term)| (self.protocol.name(variable), self.show(value));
        Run {
            principal: self.show(self.player(run)),
            role: self.protocol.role_name(self.role(run)),
            agent: self.execution.trace.runs[run].agent.as_ref().map(Name::to_string),
            partners: self.principals(run).skip(1).map(partner).collect(),
        }
    }

    /// The exposed principals that take part, other than the one that the attacker is named after.
    pub fn accomplices(&self) -> Vec<String> {
        let is_principal =
            |term: &&Term| self.declared(term).is_some() || self.protocol.signature.is_principal(&term.head);
        let exposed = distinct(self.terms().filter(is_principal).filter(|principal| self.is_exposed(principal)));
        exposed.into_iter().map(|principal| self.show(principal)).filter(|name| *name != self.attacker).collect()
    }

    /// Each run's variables and values, those of the run in focus first.
    fn holdings(&self) -> impl Iterator<Item = (usize, &'a Name, &'a Term)> {
        let runs = distinct(self.order.get(self.focus).into_iter().chain(&self.order).copied());
        runs.into_iter().flat_map(|run| self.view(run).map(move |(variable, value)| (run, variable, value)))
    }

    /// Every term in the messages, in the order of the events.
    fn on_the_wire(&self) -> impl Iterator<Item = &'a Term> + use<'a> {
        let messages =
            self.execution.effects.iter().flat_map(|it| it.received.iter().map(|(message, _)| message).chain(&it.sent));
        messages.flat_map(|message| &message.fields).flat_map(Term::subterms)
    }

    /// Every term that the runs hold or send or receive.
    fn terms(&self) -> impl Iterator<Item = &'a Term> {
        self.holdings().flat_map(|(_, _, value)| value.subterms()).chain(self.on_the_wire())
    }
}

struct Naming<'c, 'a> {
    cast: &'c Cast<'a>,
    names: FxHashMap<Term, String>,
    taken: Vec<String>,
}

impl<'a> Naming<'_, 'a> {
    /// The trace's values of one kind that have no name yet, in an order that does not depend on the search's names.
    fn unnamed(&self, kind: &ValueKind) -> Vec<&'a Value> {
        // Principals are named from the view of the run in focus, and the attacker's values as they appear.
        let first = (*kind == ValueKind::Attacker).then(|| self.cast.on_the_wire()).into_iter().flatten();
        let seen = first.chain(self.cast.terms()).filter_map(|term| self.cast.declared(term));
        let values = seen.chain(&self.cast.execution.trace.values).filter(|value| value.kind == *kind);
        distinct(values.filter(|value| !self.names.contains_key(&Term::name(value.name.clone()))))
    }

    /// The first variable that holds this value.
    fn variable_of(&self, value: &Value) -> Option<&'a Name> {
        self.cast.holdings().find(|(_, _, held)| held.as_name() == Some(&value.name)).map(|(_, variable, _)| variable)
    }

    /// The constants of other environments do not exist in this scenario, so their names are free.
    fn is_free(&self, name: &str) -> bool {
        let spec = self.cast.protocol.spec;
        let lists = |environment: &cil::Environment, symbol: &Name| environment.symbols.contains(symbol);
        let exists = |symbol: &Name| {
            self.cast.execution.trace.environment.is_some_and(|own| lists(&spec.environments[own], symbol))
                || !spec.environments.iter().any(|environment| lists(environment, symbol))
        };
        let mut namesakes =
            spec.symbols.iter().filter(|symbol| symbol.written.as_ref().unwrap_or(&symbol.name) == name);
        !self.taken.iter().any(|taken| taken == name) && !namesakes.any(|symbol| exists(&symbol.name))
    }

    /// Takes the first free name among the choices, or else the first choice with a number after it.
    fn take(&mut self, choices: &[&str]) -> String {
        let numbered = (2..).map(|number| format!("{}{number}", choices[0]));
        let mut names = choices.iter().map(|&choice| choice.to_owned()).chain(numbered);
        let name = names.find(|name| self.is_free(name)).expect("there is no end of numbers");
        self.taken.push(name.clone());
        name
    }

    fn give(&mut self, value: &Value, name: String) {
        self.names.insert(Term::name(value.name.clone()), name);
    }

    /// Returns the attacker's name, which is that of the first exposed principal.
    fn name_exposed(&mut self) -> String {
        let protocol = self.cast.protocol;
        let constants =
            self.cast.execution.trace.environment.iter().flat_map(|&at| &protocol.spec.environments[at].symbols);
        let mut exposed = constants
            .filter(|name| protocol.signature.is_principal(name) && protocol.signature.has(name, Property::Exposed));
        let attacker = exposed.next().map_or_else(|| self.take(&EXPOSED), |constant| protocol.name(constant));
        for (index, value) in self.unnamed(&ValueKind::Principal { exposed: true }).into_iter().enumerate() {
            let name = if index == 0 { attacker.clone() } else { self.take(&EXPOSED) };
            self.give(value, name);
        }
        attacker
    }

    fn name_honest(&mut self) {
        let honest = ValueKind::Principal { exposed: false };
        let by_initial = |variable: &Name| {
            let initial = variable.chars().next()?.to_ascii_uppercase();
            HONEST.into_iter().find(|name| name.starts_with(initial))
        };
        for value in self.unnamed(&honest) {
            if let Some(name) = self.variable_of(value).and_then(by_initial).filter(|name| self.is_free(name)) {
                let name = self.take(&[name]);
                self.give(value, name);
            }
        }
        // A spare name must not suggest a role.
        let of_roles: Vec<_> = self.cast.protocol.roles.roles.iter().map(|role| by_initial(&role.principal)).collect();
        let mut spare = HONEST;
        spare.sort_by_key(|name| of_roles.contains(&Some(name)));
        for value in self.unnamed(&honest) {
            let name = self.take(&spare);
            self.give(value, name);
        }
    }

    fn name_own_values(&mut self) {
        let cast = self.cast;
        let owner = |value: &'a Value| match &value.kind {
            ValueKind::Fresh { run, variable } => Some((value, *run, variable)),
            ValueKind::Attacker => cast.holdings().find_map(|(run, variable, held)| {
                let starts_with_it = cast.protocol.origin(cast.role(run), variable) == Some(&Origin::Public);
                (starts_with_it && held.as_name() == Some(&value.name)).then_some((value, run, variable))
            }),
            ValueKind::Principal { .. } => None,
        };
        let owned: Vec<_> = cast.execution.trace.values.iter().filter_map(owner).collect();
        for &(value, run, variable) in &owned {
            let name = cast.protocol.name(variable);
            let is_alone = owned.iter().filter(|(_, _, other)| *other == variable).count() == 1;
            self.give(value, if is_alone { name } else { format!("{name}#{}", cast.number(run)) });
        }
    }

    fn name_fakes(&mut self) {
        for value in self.unnamed(&ValueKind::Attacker) {
            let stem = self.variable_of(value).map_or(String::new(), |variable| self.cast.protocol.name(variable));
            let name = self.take(&[&format!("Fake{stem}")]);
            self.give(value, name);
        }
    }

    /// Returns a sentence for each value whose name does not say who shares it.
    fn name_long_term_values(&mut self) -> Vec<String> {
        let (cast, protocol) = (self.cast, self.cast.protocol);
        let held =
            cast.holdings().filter_map(|(run, variable, value)| match protocol.origin(cast.role(run), variable) {
                Some(Origin::LongTerm { holders, .. }) => {
                    Some((value, variable.as_str(), holders.iter().filter_map(|it| cast.value(run, it)).collect()))
                }
                _ => None,
            });
        let stem = |term: &'a Term| Some((term, term.head.strip_suffix('\'')?, term.args.iter().collect()));
        let mut values: Vec<(&Term, &str, Vec<&Term>)> = Vec::new();
        for found in held.chain(cast.terms().filter_map(stem)) {
            // An environment may give a constant in place of a family's value.
            if found.0.head.ends_with('\'') && values.iter().all(|known| known.0 != found.0) {
                values.push(found);
            }
        }
        let mut shares = Vec::new();
        for (value, variable, holders) in &values {
            let show =
                |holder: &&Term| self.names.get(holder).cloned().unwrap_or_else(|| protocol.notation.term(holder));
            let (mut name, holders) = (protocol.name(variable), distinct(holders.iter().map(show)));
            if values.iter().any(|(other, namesake, _)| namesake == variable && other != value) {
                name = format!("{name}({})", holders.join(", "));
            } else if cast.on_the_wire().any(|term| term == *value) {
                shares.push((holders, name.clone()));
            }
            self.names.insert((*value).clone(), name);
        }
        let sentence = |(holders, names): (Vec<String>, Vec<String>)| {
            format!("{} {} {}.", list(&holders), agree(&holders, "alone has", "share"), list(&names))
        };
        grouped(shares).into_iter().map(sentence).collect()
    }
}
