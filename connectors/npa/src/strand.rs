//! A path of a role as a strand.
//!
//! A message becomes one node for each of its items, since the attacker joins and splits them at will. An item that the
//! attacker has anyway, a name or what the run received in clear, is not sent: it would only lengthen the search.
//!
//! Where a goal asks what a run holds, the run first sends an *event* with those values. Nothing can open or receive
//! one, so it changes no execution, but an attack state can say that there is no such run.

use cil::export::ExportError;
use cil::prelude::TRUE;
use cil::roles::{Origin, Role};
use cil::{Assertion, Name, Property, Statement, Term};
use rustc_hash::FxHashMap;

use crate::model::{Model, unsupported};

#[derive(Clone)]
pub enum Node {
    Send(String),
    Receive(String),
    /// The event of this step.
    Event(usize, String),
    /// `eq` or `neq`, between two terms.
    Test(&'static str, String, String),
}

impl Node {
    pub fn text(&self) -> String {
        match self {
            Node::Send(term) | Node::Event(_, term) => format!("+({term})"),
            Node::Receive(term) => format!("-({term})"),
            Node::Test(relation, a, b) => format!("(({a}) {relation} ({b}))"),
        }
    }
}

pub struct Strand<'s> {
    model: &'s Model<'s>,
    pub fresh: Vec<String>,
    pub nodes: Vec<Node>,
    values: FxHashMap<&'s Name, String>,
}

/// The items that a step sends and that may be news to the attacker.
pub fn news<'r>(model: &Model, role: &'r Role, step: usize) -> Vec<&'r Term> {
    let messages = role.path_to(step).into_iter().flat_map(|step| &role.steps[step].receive);
    let received: Vec<&Term> = messages.flat_map(|message| &message.fields).flat_map(Term::items).collect();
    let items = role.steps[step].sends.iter().flat_map(|message| &message.fields).flat_map(Term::items);
    items.filter(|item| !is_name(model, item) && !received.contains(item)).collect()
}

fn is_name(model: &Model, term: &Term) -> bool {
    term.is_numeral() || term.args.is_empty() && model.theory.signature.is_principal(&term.head)
}

/// The steps at which a run that holds these variables first has news for the attacker. A run that has none is of no use
/// to an attack, so no other step needs an event.
pub fn first_news(model: &Model, role: &Role, variables: &[&Name]) -> Vec<usize> {
    let mut steps = role.witnesses(variables);
    steps.retain(|&step| !news(model, role, step).is_empty());
    let is_first =
        |&step: &usize| role.path_to(step).iter().all(|earlier| *earlier == step || !steps.contains(earlier));
    steps.iter().copied().filter(is_first).collect()
}

/// The variables in a step's event, or none if it has no event.
pub fn event_variables<'r>(model: &Model<'r>, role: &'r Role, step: usize) -> Vec<&'r Name> {
    let mut wanted: Vec<&Name> = Vec::new();
    for goal in &model.spec.goals {
        let correspondence = model.roles.named(&goal.role).and_then(|checked| goal.correspondence(checked));
        let variables = match correspondence {
            Some(correspondence) if *correspondence.peer == role.principal => correspondence.variables,
            _ if matches!(goal.assertion.core(), Assertion::Alive { .. }) => vec![&role.principal],
            _ => continue,
        };
        if first_news(model, role, &variables).contains(&step) {
            wanted.extend(variables);
        }
    }
    role.held(step).into_iter().filter(|variable| wanted.contains(variable)).collect()
}

pub fn event_name(model: &Model, role: &Role, step: usize) -> String {
    model.coined(&format!("event {step}"), &format!("{}-at-{}", role.name, role.steps[step].label))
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
        for parameter in &role.parameters {
            let variable = &parameter.variable;
            let value = match &parameter.origin {
                Origin::Principal | Origin::Partner => open(variable),
                Origin::New => strand.make(variable, mark),
                Origin::Public => {
                    strand.nodes.push(Node::Receive(open(variable)));
                    open(variable)
                }
                Origin::LongTerm { family, holders } => {
                    let [one, other] = &holders[..] else {
                        return Err(unsupported(format!("{variable}, a long-term value of more than two roles")));
                    };
                    let family = model.family(&model.roles.families[*family].name);
                    format!("{family}({}, {})", strand.value(one), strand.value(other))
                }
            };
            strand.values.insert(variable, value);
        }
        for index in role.path_to(end) {
            let step = &role.steps[index];
            for variable in &step.fresh {
                let value = strand.make(variable, mark);
                strand.values.insert(variable, value);
            }
            let received = model.theory.variables(step.receive.iter().flat_map(|message| &message.fields));
            let mut tests: Vec<&Statement> = step.tests.iter().collect();
            for variable in &step.learned {
                if !strand.values.contains_key(variable) {
                    let definition = tests.iter().position(|test| strand.definition(variable, test).is_some());
                    let definition =
                        definition.filter(|_| !received.contains(&variable)).map(|test| tests.remove(test));
                    let value = definition.and_then(|test| strand.definition(variable, test));
                    strand.values.insert(variable, value.map_or_else(|| open(variable), |value| strand.term(value)));
                }
            }
            let items = step.receive.iter().flat_map(|message| &message.fields).flat_map(Term::items);
            for item in items.filter(|item| !is_name(model, item)) {
                strand.nodes.push(Node::Receive(strand.term(item)));
            }
            tests.into_iter().try_for_each(|test| strand.require(test, true))?;
            for (variable, value) in &step.assigned {
                strand.values.insert(variable, strand.term(value));
            }
            step.assumed.iter().try_for_each(|statement| strand.require(statement, true))?;
            let values: Vec<_> = event_variables(model, role, index).into_iter().map(|v| strand.value(v)).collect();
            if !values.is_empty() {
                strand
                    .nodes
                    .push(Node::Event(index, format!("{}({})", event_name(model, role, index), values.join(", "))));
            }
            for item in news(model, role, index) {
                strand.nodes.push(Node::Send(strand.term(item)));
            }
        }
        Ok(strand)
    }

    fn make(&mut self, variable: &Name, mark: &str) -> String {
        let fresh = self.model.variable(&format!("r-{variable}{mark}"), "Fresh");
        self.fresh.push(fresh.clone());
        let value = format!("{}({fresh})", self.model.maker(variable));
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

    pub fn term(&self, term: &Term) -> String {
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
