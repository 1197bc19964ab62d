//! A path of a role as a strand.
//!
//! A message becomes one node for each of its items, since the attacker joins and splits them at will.

use cil::export::ExportError;
use cil::prelude::TRUE;
use cil::roles::{Origin, Role, Step};
use cil::{Name, Property, Statement, Term};
use rustc_hash::FxHashMap;

use crate::events::{is_name, without_names};
use crate::model::{Model, unsupported};

#[derive(Clone)]
pub enum Node {
    Send(String),
    Receive(String),
    /// The event of this step, as a test that always passes. It costs the search no step, as a message would.
    Event(usize, String),
    /// `eq` or `neq`, between two terms.
    Test(&'static str, String, String),
}

impl Node {
    pub fn text(&self) -> String {
        match self {
            Node::Send(term) => format!("+({term})"),
            Node::Event(_, event) => format!("({event} eq {event})"),
            Node::Receive(term) => format!("-({term})"),
            Node::Test(relation, a, b) => format!("(({a}) {relation} ({b}))"),
        }
    }
}

pub struct Strand<'s> {
    model: &'s Model<'s>,
    fresh: Vec<String>,
    pub nodes: Vec<Node>,
    values: FxHashMap<&'s Name, String>,
}

/// The strands of all paths of all roles.
pub fn of_protocol(model: &Model) -> Result<String, ExportError> {
    let mut strands = Vec::new();
    for role in &model.roles.roles {
        for path in role.paths() {
            let strand = Strand::new(model, role, path[path.len() - 1], "", &[])?;
            if !strand.nodes.is_empty() {
                strands.push(format!("--- Role {}\n     {}", role.principal, strand.text(false)));
            }
        }
    }
    Ok(if strands.is_empty() { "empty".into() } else { strands.join(" &\n     ") })
}

impl<'s> Strand<'s> {
    /// The strand of a run up to a step. `mark` goes after the name of each of its variables, and `narrowed` gives some
    /// of them a smaller sort.
    pub fn new(
        model: &'s Model<'s>,
        role: &'s Role,
        end: usize,
        mark: &str,
        narrowed: &[(&Name, String)],
    ) -> Result<Strand<'s>, ExportError> {
        let mut strand = Strand { model, fresh: Vec::new(), nodes: Vec::new(), values: FxHashMap::default() };
        let open = |variable: &Name| match narrowed.iter().find(|(name, _)| *name == variable) {
            Some((_, sort)) => {
                let kind = sort.split('-').next().unwrap_or_default();
                model.variable(&format!("{kind}-{variable}{mark}"), sort)
            }
            None => model.variable(&format!("{variable}{mark}"), &model.variable_sort(model.type_of(variable))),
        };
        strand.start(role, mark, &open)?;
        for index in role.path_to(end) {
            let step = &role.steps[index];
            for variable in &step.fresh {
                let value = strand.make(variable, mark);
                strand.values.insert(variable, value);
            }
            strand.take(step, &open)?;
            let values: Vec<_> = model.events.recorded(role, index).iter().map(|name| strand.value(name)).collect();
            if !values.is_empty() {
                strand.nodes.push(Node::Event(index, format!("{}({})", model.event(role, index), values.join(", "))));
            }
            for item in model.events.news(role, index) {
                strand.nodes.push(Node::Send(strand.term(&without_names(&model.theory.signature, item))));
            }
        }
        Ok(strand)
    }

    /// Gives the run its parameters. `open` names a variable whose value the search is to find.
    fn start(&mut self, role: &'s Role, mark: &str, open: &dyn Fn(&Name) -> String) -> Result<(), ExportError> {
        let model = self.model;
        for parameter in &role.parameters {
            let variable = &parameter.variable;
            let value = match &parameter.origin {
                Origin::Principal | Origin::Partner => open(variable),
                Origin::New => self.make(variable, mark),
                Origin::Public => {
                    self.nodes.push(Node::Receive(open(variable)));
                    open(variable)
                }
                Origin::LongTerm { family, holders } => {
                    let [one, other] = &holders[..] else {
                        return Err(unsupported(format!("{variable}, a long-term value of more than two roles")));
                    };
                    let holder = |name: &Name| self.term(&role.expand(0, &Term::name(name.clone())));
                    let family = model.tokens.family(&model.roles.families[*family].name);
                    format!("{family}({}, {})", holder(one), holder(other))
                }
            };
            self.values.insert(variable, value);
        }
        Ok(())
    }

    /// All that a step does before it sends.
    fn take(&mut self, step: &'s Step, open: &dyn Fn(&Name) -> String) -> Result<(), ExportError> {
        let theory = &self.model.theory;
        let fields = || step.receive.iter().flat_map(|message| &message.fields);
        let received = theory.variables(fields());
        let mut tests: Vec<&Statement> = step.tests.iter().collect();
        for variable in &step.learned {
            if !self.values.contains_key(variable) {
                let definition = tests.iter().position(|test| self.definition(variable, test).is_some());
                let definition = definition.filter(|_| !received.contains(&variable)).map(|test| tests.remove(test));
                let value = definition.and_then(|test| self.definition(variable, test));
                self.values.insert(variable, value.map_or_else(|| open(variable), |value| self.term(value)));
            }
        }
        for item in fields().flat_map(Term::items).filter(|item| !is_name(&theory.signature, item)) {
            self.nodes.push(Node::Receive(self.term(item)));
        }
        tests.into_iter().try_for_each(|test| self.require(test, true))?;
        for (variable, value) in &step.assigned {
            self.values.insert(variable, self.term(value));
        }
        step.assumed.iter().try_for_each(|statement| self.require(statement, true))
    }

    fn make(&mut self, variable: &Name, mark: &str) -> String {
        let fresh = self.model.variable(&format!("r-{variable}{mark}"), "Fresh");
        self.fresh.push(fresh.clone());
        let value = format!("{}({fresh})", self.model.tokens.maker(variable));
        // Maude-NPA lets nobody know a value before its strand sends it, but a guessable one is known before it is made.
        if !self.model.theory.signature.has(variable, Property::Crypto) {
            self.nodes.insert(0, Node::Send(value.clone()));
        }
        value
    }

    /// The term that a test gives a variable, if its value is sure to have the variable's type.
    fn definition<'t>(&self, variable: &Name, test: &'t Statement) -> Option<&'t Term> {
        let (model, Statement::Equal(a, b)) = (self.model, test) else { return None };
        let (_, value) = [(a, b), (b, a)].into_iter().find(|(side, _)| side.as_name() == Some(variable))?;
        let is_known = model.theory.variables([value]).iter().all(|name| self.values.contains_key(name));
        (is_known && model.theory.signature.is_subtype(model.range(&value.head), model.type_of(variable)))
            .then_some(value)
    }

    pub fn value(&self, variable: &Name) -> String {
        self.values.get(variable).cloned().unwrap_or_else(|| self.model.axiom_variable(variable))
    }

    fn term(&self, term: &Term) -> String {
        self.model.term(term, &|variable| self.value(variable))
    }

    /// Adds the tests by which a statement is true, or false.
    pub fn require(&mut self, statement: &Statement, truth: bool) -> Result<(), ExportError> {
        let relation = if truth { "eq" } else { "neq" };
        match statement {
            Statement::Equal(a, b) => self.nodes.push(Node::Test(relation, self.term(a), self.term(b))),
            Statement::Boolean(term) => {
                self.nodes.push(Node::Test(relation, self.term(term), self.model.operator(TRUE)))
            }
            Statement::Not(inner) => self.require(inner, !truth)?,
            Statement::And(parts) if truth => parts.iter().try_for_each(|part| self.require(part, true))?,
            Statement::Less(..) | Statement::LessOrEqual(..) => {
                return Err(unsupported(format!("the comparison `{statement}`")));
            }
            _ => return Err(unsupported(format!("the statement `{statement}`, which can hold in more than one way"))),
        }
        Ok(())
    }

    /// The strand with all its nodes to come, or, as an attack state has it, all behind it.
    pub fn text(&self, is_done: bool) -> String {
        let fresh = if self.fresh.is_empty() { "nil".into() } else { self.fresh.join(", ") };
        let nodes: Vec<String> = self.nodes.iter().map(Node::text).collect();
        let list = |nodes: Vec<String>| nodes.join(",\n             ");
        let nil = || vec!["nil".to_owned()];
        match is_done {
            true => format!(":: {fresh} ::\n       [ {} | nil ]", list([nil(), nodes].concat())),
            false => format!(":: {fresh} ::\n     [ nil | {} ]", list([nodes, nil()].concat())),
        }
    }
}
