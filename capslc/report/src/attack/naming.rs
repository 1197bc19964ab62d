//! Readable names for the values of a trace. They depend on the parts that the values play, never on the search's names.
//!
//! An honest principal's name starts with the letter of its role: Alice for `A`, Sam for `S`. A run's own value has the
//! name of its variable, with `#` and the run's number if several runs make one. A value that the attacker passes off
//! as `Na` is `FakeNa`. A long-term value has the name of its variable too, and if there are several, the names of
//! those who share it, as in `Kas(Alice, Sam)`. Where messages are very long, their long parts are abbreviated.

use cil::roles::Origin;
use cil::trace::{Value, ValueKind};
use cil::{Environment, Name, Term, prelude};
use rustc_hash::{FxHashMap, FxHashSet};

use super::cast::Cast;
use super::method::is_cipher;
use crate::prose::{agree, distinct, grouped, list};

const HONEST: [&str; 26] = [
    "Alice", "Bob", "Carol", "Dave", "Erin", "Frank", "Grace", "Heidi", "Ivan", "Judy", "Ken", "Lisa", "Mia", "Nina",
    "Olivia", "Peggy", "Quinn", "Rupert", "Sam", "Trent", "Uma", "Victor", "Wendy", "Xena", "Yves", "Zoe",
];
const EXPOSED: [&str; 4] = ["Mallory", "Eve", "Trudy", "Oscar"];

/// Nothing is abbreviated unless some message has more subterms than this.
const LONG_MESSAGE: usize = 56;
/// Then each part of a field that would take more characters than this is.
const LONG_PART: usize = 32;

/// What a reader must be told about the names.
#[derive(Clone, Debug, Default)]
pub struct Glossary {
    /// The exposed principals that take part, other than the one that the attacker is named after.
    pub accomplices: Vec<String>,
    /// Says who shares each long-term value whose name does not.
    pub shared: Vec<String>,
    /// Each abbreviation with its meaning, which uses only earlier ones.
    pub abbreviations: Vec<(String, String)>,
}

/// Names the attacker and every value.
pub fn name_all(cast: &mut Cast) -> Glossary {
    let mut naming = Naming::new(cast);
    let (attacker, accomplices) = naming.name_exposed();
    naming.name_honest();
    naming.name_own_values();
    naming.name_fakes();
    let glossary = Glossary { accomplices, shared: naming.name_long_term_values(), abbreviations: naming.abbreviate() };
    cast.attacker = attacker;
    glossary
}

struct Naming<'c, 'a> {
    cast: &'c Cast<'a>,
    /// The names and long-term values in the messages, as they first appear.
    sent: Vec<&'a Term>,
    /// The same for what the runs hold, by the rank of the runs.
    held: Vec<&'a Term>,
    /// The first variable that holds each value.
    variables: FxHashMap<&'a Term, &'a Name>,
    taken: FxHashSet<String>,
    /// The last number that was put after each stem.
    counters: FxHashMap<String, usize>,
}

impl<'c, 'a> Naming<'c, 'a> {
    fn new(cast: &'c Cast<'a>) -> Self {
        let holdings = || cast.by_rank().flat_map(|run| cast.view(run));
        let fields = cast.messages().flat_map(|message| &message.fields);
        let mut variables = FxHashMap::default();
        for (variable, value) in holdings() {
            variables.entry(value).or_insert(variable);
        }
        Naming {
            cast,
            sent: atoms(fields),
            held: atoms(holdings().map(|(_, value)| value)),
            variables,
            taken: FxHashSet::default(),
            counters: FxHashMap::default(),
        }
    }

    /// The trace's values of one kind that have no name yet, those among `first` before the others.
    fn unnamed(&self, kind: &ValueKind, first: &[&'a Term]) -> Vec<Term> {
        let values: Vec<&Value> = self.cast.execution.trace.values.iter().filter(|it| it.kind == *kind).collect();
        if values.is_empty() {
            return Vec::new();
        }
        let is_of_kind = |term: &&&Term| self.cast.declared(term).is_some_and(|value| value.kind == *kind);
        let seen = first.iter().chain(&self.held).chain(&self.sent).filter(is_of_kind).map(|&term| term.clone());
        let all = seen.chain(values.iter().map(|value| Term::name(value.name.clone())));
        distinct(all.filter(|value| !self.cast.has_name(value)))
    }

    /// The constants of other environments do not exist in this scenario, so their names are free.
    fn is_free(&self, name: &str) -> bool {
        let protocol = self.cast.protocol;
        let lists = |environment: &Environment| environment.symbols.iter().any(|it| protocol.notation.name(it) == name);
        let is_elsewhere = || protocol.spec.environments.iter().any(lists) && !self.environment().is_some_and(lists);
        !self.taken.contains(name) && (!protocol.declares(name) || is_elsewhere())
    }

    fn environment(&self) -> Option<&'a Environment> {
        Some(&self.cast.protocol.spec.environments[self.cast.execution.trace.environment?])
    }

    /// Takes the first free name among the choices, or else the first choice with a number after it.
    fn take(&mut self, choices: &[&str]) -> String {
        match choices.iter().find(|choice| self.is_free(choice)) {
            Some(&choice) => {
                self.taken.insert(choice.to_owned());
                choice.to_owned()
            }
            None => self.take_numbered(choices[0], 2),
        }
    }

    fn take_numbered(&mut self, stem: &str, least: usize) -> String {
        let stem =
            &if stem.ends_with(|last: char| last.is_ascii_digit()) { format!("{stem}_") } else { stem.to_owned() };
        let mut number = self.counters.get(stem).map_or(least, |last| last + 1);
        while !self.is_free(&format!("{stem}{number}")) {
            number += 1;
        }
        self.counters.insert(stem.to_owned(), number);
        self.take(&[&format!("{stem}{number}")])
    }

    /// Returns the attacker's name, which is that of the first exposed principal, and the names of the others.
    fn name_exposed(&mut self) -> (String, Vec<String>) {
        let cast = self.cast;
        let mut constants = self.environment().into_iter().flat_map(|environment| &environment.symbols);
        let attacker = constants.find(|&name| cast.is_exposed(&Term::name(name.clone())));
        let attacker = attacker.map_or_else(|| self.take(&EXPOSED), |constant| cast.protocol.name(constant));
        for (index, value) in self.unnamed(&ValueKind::Principal { exposed: true }, &[]).into_iter().enumerate() {
            cast.call(value, if index == 0 { attacker.clone() } else { self.take(&EXPOSED) });
        }
        let exposed = self.held.iter().chain(&self.sent).filter(|term| cast.is_exposed(term));
        let accomplices = distinct(exposed.map(|principal| cast.show(principal)).filter(|name| *name != attacker));
        (attacker, accomplices)
    }

    fn name_honest(&mut self) {
        let by_initial = |variable: &Name| {
            let initial = variable.chars().next()?.to_ascii_uppercase();
            HONEST.into_iter().find(|name| name.starts_with(initial))
        };
        let mut others = Vec::new();
        for value in self.unnamed(&ValueKind::Principal { exposed: false }, &[]) {
            match self.variables.get(&value).and_then(|it| by_initial(it)).filter(|name| self.is_free(name)) {
                Some(name) => self.cast.call(value, self.take(&[name])),
                None => others.push(value),
            }
        }
        if others.is_empty() {
            return;
        }
        // A spare name must not suggest a role.
        let of_roles: Vec<_> = self.cast.protocol.roles.roles.iter().map(|role| by_initial(&role.principal)).collect();
        let mut spare = HONEST;
        spare.sort_by_key(|name| of_roles.contains(&Some(name)));
        others.into_iter().for_each(|value| self.cast.call(value, self.take(&spare)));
    }

    fn name_own_values(&mut self) {
        let cast = self.cast;
        let owner = |value: &'a Value| {
            let term = Term::name(value.name.clone());
            let (run, variable) = match &value.kind {
                ValueKind::Fresh { run, variable } => (*run, variable),
                ValueKind::Attacker => cast.public_parameter(&term)?,
                ValueKind::Principal { .. } => return None,
            };
            Some((variable, (term, run)))
        };
        for (variable, values) in grouped(cast.execution.trace.values.iter().filter_map(owner)) {
            let (name, is_alone) = (cast.protocol.name(variable), values.len() == 1);
            for (value, run) in values {
                cast.call(value, if is_alone { name.clone() } else { format!("{name}#{}", cast.number(run)) });
            }
            self.taken.insert(name);
        }
    }

    fn name_fakes(&mut self) {
        for value in self.unnamed(&ValueKind::Attacker, &self.sent) {
            let stem = self.variables.get(&value).map_or("", |variable| self.cast.protocol.notation.name(variable));
            self.cast.call(value, self.take(&[&format!("Fake{stem}")]));
        }
    }

    /// Returns a sentence for each value whose name does not say who shares it.
    fn name_long_term_values(&mut self) -> Vec<String> {
        let (cast, protocol) = (self.cast, self.cast.protocol);
        let held = cast.parameters().filter_map(|(run, (variable, value))| {
            let Origin::LongTerm { holders, .. } = protocol.origin(cast.role(run), variable)? else { return None };
            Some((value, (variable.as_str(), holders.iter().filter_map(|holder| cast.value(run, holder)).collect())))
        });
        let stem = |&term: &&'a Term| Some((term, (term.head.strip_suffix('\'')?, term.args.iter().collect())));
        let descriptions = held.chain(self.held.iter().chain(&self.sent).filter_map(stem));
        // An environment may give a constant in place of a family's value.
        let values =
            grouped(descriptions.filter(|(value, _)| is_long_term(value))).into_iter().map(|(value, mut all)| {
                let (variable, holders): (&str, Vec<&Term>) = all.swap_remove(0);
                (variable, (value, distinct(holders.into_iter().map(|holder| cast.show(holder)))))
            });
        let mut shares = Vec::new();
        for (variable, values) in grouped(values) {
            let (name, is_alone) = (protocol.name(variable), values.len() == 1);
            for (value, holders) in values {
                cast.call(
                    value.clone(),
                    if is_alone { name.clone() } else { format!("{name}({})", holders.join(", ")) },
                );
                if is_alone && self.sent.contains(&value) {
                    shares.push((holders, name.clone()));
                }
            }
            self.taken.insert(name);
        }
        let sentence = |(holders, names): (Vec<String>, Vec<String>)| {
            format!("{} {} {}.", list(&holders), agree(&holders, "alone has", "share"), list(&names))
        };
        grouped(shares).into_iter().map(sentence).collect()
    }

    fn abbreviate(&mut self) -> Vec<(String, String)> {
        let mut abbreviations = Vec::new();
        let is_long = |fields: &[Term]| size(fields, LONG_MESSAGE + 1) > LONG_MESSAGE;
        if self.cast.messages().any(|message| is_long(&message.fields)) {
            for field in self.cast.messages().flat_map(|message| &message.fields) {
                self.abbreviate_inside(field, &mut abbreviations);
            }
        }
        abbreviations
    }

    /// Innermost first. A list keeps its items in view, and an abbreviation is the name of a variable where it can be.
    fn abbreviate_inside(&mut self, term: &'a Term, abbreviations: &mut Vec<(String, String)>) {
        let is_list = |term: &Term| term.head == prelude::CAT || term.head == prelude::CON;
        for part in term.args.iter().filter(|part| !part.args.is_empty()) {
            if !is_list(part) && self.cast.has_name(part) {
                continue;
            }
            self.abbreviate_inside(part, abbreviations);
            let Some(meaning) = (!is_list(part)).then(|| self.cast.show(part)).filter(|it| it.len() > LONG_PART) else {
                continue;
            };
            let variable = self.variables.get(part).map(|variable| self.cast.protocol.name(variable));
            let stem = match part.head.as_str() {
                "sha" | "mac" => "H",
                _ if is_cipher(part) => "C",
                _ => "T",
            };
            let name = variable.filter(|name| self.taken.insert(name.clone()));
            let name = name.unwrap_or_else(|| self.take_numbered(stem, 1));
            self.cast.call(part.clone(), name.clone());
            abbreviations.push((name, meaning));
        }
    }
}

/// The names and long-term values in the terms, as they first appear.
fn atoms<'t>(terms: impl Iterator<Item = &'t Term>) -> Vec<&'t Term> {
    fn gather<'t>(term: &'t Term, atoms: &mut Vec<&'t Term>) {
        if term.args.is_empty() || is_long_term(term) {
            atoms.push(term);
        }
        term.args.iter().for_each(|arg| gather(arg, atoms));
    }
    let mut atoms = Vec::new();
    terms.for_each(|term| gather(term, &mut atoms));
    distinct(atoms)
}

/// The number of subterms, counted no further than `limit`.
fn size(terms: &[Term], limit: usize) -> usize {
    terms.iter().fold(0, |sum, term| if sum < limit { sum + 1 + size(&term.args, limit - sum - 1) } else { sum })
}

/// Is it a value of a [`cil::roles::Family`]?
fn is_long_term(term: &Term) -> bool {
    term.head.ends_with('\'')
}
