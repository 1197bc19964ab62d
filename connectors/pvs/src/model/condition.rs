//! What a step or a goal asks of the values of a run.

use cil::export::ExportError;
use cil::prelude::TRUE;
use cil::{Name, Statement, Term};

use super::Style;
use super::laws::NORMAL_FORM;
use super::messages::AGENT;
use super::translate::Translator;
use crate::unsupported;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Condition {
    /// The message is on the network.
    Heard(Term),
    /// The attacker can derive the message.
    Known(Term),
    /// The message is of this type, which is not a type of principals.
    Typed(Term, Name),
    /// The message is a normal form, where there are laws.
    Value(Term),
    /// The agent is of this type.
    Kind(Term, Name),
    Equal(Term, Term),
    /// These do not all hold.
    Not(Vec<Condition>),
}

impl Condition {
    /// The message, if the condition says that the attacker has it.
    pub fn known(&self) -> Option<&Term> {
        match self {
            Condition::Heard(message) | Condition::Known(message) => Some(message),
            _ => None,
        }
    }

    /// The two sides, if the condition says that they differ.
    pub fn unequal(&self) -> Option<(&Term, &Term)> {
        match self {
            Condition::Not(inner) if let [Condition::Equal(left, right)] = &inner[..] => Some((left, right)),
            _ => None,
        }
    }

    pub fn terms(&self) -> Vec<&Term> {
        match self {
            Condition::Heard(term) | Condition::Known(term) | Condition::Value(term) => vec![term],
            Condition::Typed(term, _) | Condition::Kind(term, _) => vec![term],
            Condition::Equal(left, right) => vec![left, right],
            Condition::Not(inner) => inner.iter().flat_map(Condition::terms).collect(),
        }
    }

    pub fn map(&self, f: &impl Fn(&Term) -> Term) -> Condition {
        match self {
            Condition::Heard(term) => Condition::Heard(f(term)),
            Condition::Known(term) => Condition::Known(f(term)),
            Condition::Value(term) => Condition::Value(f(term)),
            Condition::Typed(term, ty) => Condition::Typed(f(term), ty.clone()),
            Condition::Kind(term, ty) => Condition::Kind(f(term), ty.clone()),
            Condition::Equal(left, right) => Condition::Equal(f(left), f(right)),
            Condition::Not(inner) => Condition::Not(inner.iter().map(|condition| condition.map(f)).collect()),
        }
    }
}

impl Translator<'_, '_> {
    /// The conditions that together say what the statement says.
    pub fn conditions(&mut self, statement: &Statement) -> Result<Vec<Condition>, ExportError> {
        Ok(match statement {
            Statement::Equal(left, right) => match (self.message(left)?, self.message(right)?) {
                (left, right) if left.head == AGENT && right.head == AGENT => {
                    vec![Condition::Equal(left.args[0].clone(), right.args[0].clone())]
                }
                (left, right) => vec![Condition::Equal(self.value(left), self.value(right))],
            },
            Statement::Boolean(term) => self.conditions(&Statement::Equal(term.clone(), Term::name(TRUE)))?,
            Statement::Not(inner) => vec![Condition::Not(self.conditions(inner)?)],
            Statement::And(parts) => {
                parts.iter().map(|part| self.conditions(part)).collect::<Result<Vec<_>, _>>()?.concat()
            }
            Statement::If { condition, then, otherwise } => {
                let test = self.conditions(condition)?;
                let implies = |premises: Vec<_>, conclusion| {
                    Condition::Not(premises.into_iter().chain([Condition::Not(conclusion)]).collect())
                };
                let mut conditions = vec![implies(test.clone(), self.conditions(then)?)];
                if let Some(otherwise) = otherwise {
                    conditions.push(implies(vec![Condition::Not(test)], self.conditions(otherwise)?));
                }
                conditions
            }
            Statement::Less(..) | Statement::LessOrEqual(..) => {
                let text = self.notation.statement(statement);
                return unsupported(format!("the comparison {text}: its messages have no order"));
            }
        })
    }

    /// The message in the form in which it can be compared. A variable holds that form already.
    fn value(&self, message: Term) -> Term {
        if self.style == Style::Laws && !self.messages.is_variable(&message) {
            return Term::apply(NORMAL_FORM, [message]);
        }
        message
    }
}
