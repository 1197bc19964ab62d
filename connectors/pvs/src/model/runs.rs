//! The steps of a role as transitions between the states of a run.
//!
//! A state holds every variable that the run has bound. A value that a run makes is a constructor applied to some
//! *tags*, and to the number of the run. The number makes it fresh. The tags are values that the run has by then.
//! Nobody can take them out again, so they change no behaviour: they let an invariant say whom the value is meant for.

use cil::export::ExportError;
use cil::limits::MAX_DEPTH;
use cil::prelude::{ATOM, PRINCIPAL, TAPE};
use cil::roles::{Origin, Parameter, Role};
use cil::{Message, Name, Property, Term};

use super::messages::{Constructor, PAIR};
use super::translate::Translator;
use super::{Condition, Style};
use crate::names::{Sort, applied};
use crate::unsupported;

/// The variable for the number of a run.
pub const RUN: &str = "r";

/// How many of a run's first messages give tags. With all, a value would double in size with each message.
const TAGGING_MESSAGES: usize = 1;

/// A role, with one transition for each of its steps.
pub struct Run<'a> {
    pub role: &'a Role,
    pub transitions: Vec<Transition>,
}

pub struct Transition {
    pub name: Name,
    /// The state arrived at: its constructor applied to variables, the run's own principal first.
    pub state: Term,
    pub conditions: Vec<Condition>,
    pub sends: Vec<Term>,
}

impl Run<'_> {
    /// The conditions of all the transitions up to this one.
    pub fn history(&self, step: usize) -> Vec<Condition> {
        self.role.path_to(step).into_iter().flat_map(|step| self.transitions[step].conditions.clone()).collect()
    }
}

impl Translator<'_, '_> {
    pub fn run<'r>(&mut self, role: &'r Role) -> Result<Run<'r>, ExportError> {
        self.messages.declare(RUN.into(), Sort::Number);
        let mut transitions: Vec<Transition> = Vec::new();
        for (index, step) in role.steps.iter().enumerate() {
            let mut variables = step.parent.map_or(Vec::new(), |parent| transitions[parent].state.args.to_vec());
            let parameters = if step.parent.is_none() { &role.parameters[..] } else { &[] };
            let bound = parameters.iter().map(|parameter| &parameter.variable).chain(&step.learned);
            let mut conditions = Vec::new();
            if let Some(message) = &step.receive {
                conditions.push(Condition::Heard(self.fields(role, index, message)?));
            }
            for name in bound.chain(&step.fresh).chain(step.assigned.iter().map(|(name, _)| name)) {
                let variable = self.variable(name);
                if !variables.contains(&variable) {
                    variables.push(variable);
                }
            }
            for parameter in parameters {
                conditions.extend(self.parameter(role, parameter, &variables)?);
            }
            conditions.extend(step.learned.iter().flat_map(|name| self.typed(role, name)));
            let received = if self.style == Style::Tagged { self.received(role, index) } else { Vec::new() };
            conditions.extend(step.fresh.iter().map(|name| self.fresh(name, &variables, &received)));
            let assigned = step.assigned.iter().map(|(name, value)| (Term::name(name.clone()), value));
            for (variable, value) in assigned {
                conditions.extend(self.conditions(&cil::Statement::Equal(variable, role.expand(index, value)))?);
            }
            for statement in step.tests.iter().chain(&step.assumed) {
                conditions.extend(self.conditions(&statement.map_terms(&|term| role.expand(index, term)))?);
            }
            let sends = step.sends.iter().map(|message| self.fields(role, index, message)).collect::<Result<_, _>>()?;
            let state = Term::apply(self.names.fresh(&format!("{}_{}", role.principal, step.label)), variables);
            let name = self.names.fresh(&format!("{}_to_{}", role.principal, step.label));
            transitions.push(Transition { name, state, conditions, sends });
        }
        Ok(Run { role, transitions })
    }

    /// The fields of a message as one tuple. The attacker can regroup them at will, so the grouping means nothing.
    fn fields(&mut self, role: &Role, step: usize, message: &Message) -> Result<Term, ExportError> {
        let fields = message.fields.iter().map(|field| self.message(&role.expand(step, field)));
        let fields = fields.collect::<Result<Vec<_>, _>>()?;
        match (fields.len() <= MAX_DEPTH).then(|| Term::chain(PAIR, fields.into_iter())).flatten() {
            Some(tuple) => Ok(tuple),
            None => unsupported(format!("a message with no fields, or with more than {MAX_DEPTH}")),
        }
    }

    fn parameter(&mut self, role: &Role, parameter: &Parameter, held: &[Term]) -> Result<Vec<Condition>, ExportError> {
        let name = &parameter.variable;
        Ok(match &parameter.origin {
            Origin::Principal | Origin::Partner => self.typed(role, name),
            Origin::New => vec![self.fresh(name, held, &[])],
            Origin::Public => [vec![Condition::Known(self.variable(name))], self.typed(role, name)].concat(),
            Origin::LongTerm { family, holders } => {
                if holders.len() != 2 {
                    return unsupported(format!("{name}, a long-term value that more than two roles share"));
                }
                let family = &self.roles.families[*family];
                let function = self.names.coined(&format!("shared_{}", family.name.trim_end_matches('\'')));
                self.unordered(&function, &family.ty, family.secret);
                let holders: Vec<_> = holders.iter().map(|holder| self.variable(holder)).collect();
                vec![Condition::Equal(self.variable(name), Term::apply(function, holders))]
            }
        })
    }

    /// Says that the variable has its type, and lets the attacker make values of that type.
    fn typed(&mut self, role: &Role, name: &Name) -> Vec<Condition> {
        let (variable, mut ty) = (self.variable(name), Name::from(self.type_of(name)));
        let signature = &self.theory.signature;
        if signature.is_principal(name) {
            return vec![Condition::Kind(variable, ty)];
        } else if self.spec.takes_any_atom(&role.name, name) && signature.is_subtype(&ty, ATOM) {
            ty = ATOM.into();
        }
        // Names and pairs are plentiful already.
        let has_values = signature.is_subtype(PRINCIPAL, &ty) || signature.is_subtype(TAPE, &ty);
        if !has_values && self.messages.own.iter().all(|(other, _)| *other != ty) {
            let own = self.names.fresh(&format!("own_{ty}"));
            let pattern = self.pattern(&own, [Sort::Number]);
            self.messages.add(Constructor::new(pattern, &ty).public());
            self.messages.own.push((ty.clone(), own));
        }
        let is_value = (self.style == Style::Laws).then(|| Condition::Value(variable.clone()));
        is_value.into_iter().chain([Condition::Typed(variable, ty)]).collect()
    }

    /// The variables that the run has learned from messages up to this step, but for principals and opaque tickets.
    fn received(&mut self, role: &Role, step: usize) -> Vec<Name> {
        let mut names = Vec::new();
        let steps = role.path_to(step).into_iter().map(|step| &role.steps[step]);
        for step in steps.filter(|step| step.receive.is_some()).take(TAGGING_MESSAGES) {
            let variables = self.theory.variables(step.receive.iter().flat_map(|message| &message.fields));
            names.extend(variables.into_iter().filter(|&name| step.learned.contains(name)));
        }
        let signature = &self.theory.signature;
        names.retain(|name| !signature.is_principal(name) && !signature.is_subtype(ATOM, self.type_of(name)));
        names.into_iter().map(|name| self.variable(name).head).collect()
    }

    /// Says that the variable is a new value of a run that holds these variables, and has received these.
    fn fresh(&mut self, name: &Name, held: &[Term], received: &[Name]) -> Condition {
        let is_secret = self.theory.signature.has(name, Property::Crypto);
        let mut variables: Vec<Name> = held.iter().map(|variable| variable.head.clone()).collect();
        variables.retain(|variable| self.messages.sort(variable) == Some(Sort::Agent));
        variables.extend(received.iter().filter(|_| is_secret).cloned());
        variables.push(RUN.into());
        let value = applied(&self.names.fresh(&format!("new_{name}")), &variables);
        let constructor = Constructor::new(value.clone(), self.type_of(name));
        self.messages.add(if is_secret { constructor } else { constructor.public() });
        Condition::Equal(self.variable(name), value)
    }
}
