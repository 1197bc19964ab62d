//! A statement to prove about the invariant: these conditions imply this conclusion.

use cil::Term;

use crate::model::Condition;
use crate::model::messages::{INVERSE, Messages, SECRETS, secrets};

#[derive(Clone, Debug)]
pub struct Sequent {
    /// Here `Heard` and `Known` both say that a message is safe.
    pub conditions: Vec<Condition>,
    /// The safe messages whose possible origins have been gone through.
    pub explained: Vec<Term>,
    pub conclusion: Conclusion,
}

#[derive(Clone, Debug)]
pub enum Conclusion {
    /// All of these messages are safe.
    Safe(Vec<Term>),
    /// One of these agents is bad.
    Bad(Vec<Term>),
}

impl Sequent {
    pub fn new(conditions: Vec<Condition>, conclusion: Conclusion) -> Sequent {
        Sequent { conditions, explained: Vec::new(), conclusion }
    }

    /// The messages that it takes to be safe.
    pub fn facts(&self) -> impl DoubleEndedIterator<Item = &Term> {
        self.conditions.iter().filter_map(Condition::known)
    }

    pub fn terms(&self) -> impl Iterator<Item = &Term> {
        let (Conclusion::Safe(wanted) | Conclusion::Bad(wanted)) = &self.conclusion;
        self.conditions.iter().flat_map(Condition::terms).chain(wanted)
    }

    pub fn map(&self, f: &impl Fn(&Term) -> Term) -> Sequent {
        let all = |terms: &[Term]| terms.iter().map(f).collect();
        Sequent {
            conditions: self.conditions.iter().map(|condition| condition.map(f)).collect(),
            explained: all(&self.explained),
            conclusion: match &self.conclusion {
                Conclusion::Safe(messages) => Conclusion::Safe(all(messages)),
                Conclusion::Bad(agents) => Conclusion::Bad(all(agents)),
            },
        }
    }

    /// Adds each condition that is not there yet.
    pub fn assume(&mut self, conditions: impl IntoIterator<Item = Condition>) {
        for condition in conditions {
            if !self.conditions.contains(&condition) {
                self.conditions.push(condition);
            }
        }
    }

    /// Evaluates `invKey` where the key has become known.
    pub fn invert_keys(&mut self, messages: &Messages) {
        for condition in &mut self.conditions {
            let key = condition.known().filter(|fact| fact.head == INVERSE).and_then(|fact| fact.args.first());
            if let Some(inverse) = key.and_then(|key| messages.inverse(key)) {
                *condition = Condition::Known(inverse);
            }
        }
    }

    /// Do the conditions fail on their face?
    pub fn is_absurd(&self, messages: &Messages) -> bool {
        self.conditions.iter().any(|condition| match condition {
            Condition::Typed(term, ty) => {
                messages.has_type(term, ty) == Some(false)
                    || self.types_of(term).any(|other| !messages.overlap(ty, other))
            }
            Condition::Known(fact) if fact.head == SECRETS => {
                messages.principal(&fact.args[0]).is_some_and(|principal| !principal.exposed)
            }
            _ => condition.unequal().is_some_and(|(left, right)| left == right),
        })
    }

    pub fn has_type(&self, messages: &Messages, term: &Term, ty: &str) -> bool {
        let assumed = || self.types_of(term).any(|known| messages.signature.is_subtype(known, ty));
        messages.has_type(term, ty).unwrap_or_else(assumed)
    }

    pub fn is_bad(&self, messages: &Messages, agent: &Term) -> bool {
        messages.principal(agent).is_some_and(|principal| principal.exposed)
            || self.conditions.contains(&Condition::Known(secrets(agent)))
    }

    fn types_of(&self, term: &Term) -> impl Iterator<Item = &str> {
        self.conditions.iter().filter_map(move |condition| match condition {
            Condition::Typed(typed, ty) if typed == term => Some(ty.as_str()),
            _ => None,
        })
    }
}
