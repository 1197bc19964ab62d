//! The secrecy invariant: a set `safe` of messages that holds all that the attacker can ever derive.
//!
//! `safe` is the least set that is closed under a list of *forms*. A form is a Horn clause: every instance of its head
//! is safe, if certain variables are safe and certain agents bad. The list starts with the attacker's recipes. It is
//! an invariant once these *obligations* hold:
//!
//! - a step sends only safe messages, if all that its run has received is safe;
//! - what safe keys take out of a safe message is safe.
//!
//! An attempt to prove an obligation either succeeds, or stops at cases that no form covers. Each such case becomes a
//! new form, until all attempts succeed. This is saturation by resolution, in which the last round is the proof.
//!
//! The forms forget the order of events, and that a run takes each step once. So `safe` can hold a message that the
//! attacker never gets, and then a true goal stays a conjecture.

use cil::{Name, Term};
use rustc_hash::FxHashMap;

use super::prover::{Exhausted, Proof, Prover};
use super::relevance::relevant;
use super::sequent::{Conclusion, Sequent};
use super::unify::{Bindings, substitute};
use crate::model::messages::{Constructor, Messages, Opening, SECRETS};
use crate::model::{Condition, Model};
use crate::names::{numbered, stem};

/// The most forms beyond the attacker's recipes. Saturation need not end, and PVS goes through them all in each case.
const MAX_FORMS: usize = 150;

#[derive(Clone, Debug)]
pub struct Form {
    pub head: Term,
    /// They speak only of the variables of the head.
    pub conditions: Vec<Condition>,
    /// If so, the head is its constructor's pattern and the conditions name no types.
    pub is_general: bool,
}

pub struct Invariant<'a> {
    pub messages: &'a Messages<'a>,
    /// By the constructor of the head, the recipes first.
    forms: FxHashMap<Name, Vec<Form>>,
}

#[derive(Clone, Copy)]
pub enum Obligation<'a> {
    /// The step at this position, of the role at this position, sends safe messages.
    Sends {
        run: usize,
        step: usize,
    },
    Opens(&'a Constructor, &'a Opening),
}

impl<'a> Obligation<'a> {
    pub fn all(model: &'a Model) -> Vec<Obligation<'a>> {
        let mut obligations = Vec::new();
        for (run, transitions) in model.runs.iter().map(|run| &run.transitions).enumerate() {
            let steps = (0..transitions.len()).filter(|&step| !transitions[step].sends.is_empty());
            obligations.extend(steps.map(|step| Obligation::Sends { run, step }));
        }
        for constructor in &model.messages.constructors {
            obligations.extend(constructor.openings.iter().map(|opening| Obligation::Opens(constructor, opening)));
        }
        obligations
    }

    pub fn sequent(self, model: &Model) -> Sequent {
        match self {
            Obligation::Sends { run, step } => {
                let (run, sends) = (&model.runs[run], &model.runs[run].transitions[step].sends);
                Sequent::new(relevant(sends, run.history(step)), Conclusion::Safe(sends.clone()))
            }
            Obligation::Opens(constructor, Opening { part, keys }) => {
                let known = [&constructor.pattern].into_iter().chain(keys).cloned().map(Condition::Known);
                Sequent::new(known.collect(), Conclusion::Safe(vec![part.clone()]))
            }
        }
    }
}

impl<'a> Invariant<'a> {
    /// The least invariant of this kind, if saturation reaches it within the limits.
    pub fn find(model: &'a Model) -> Result<Invariant<'a>, Exhausted> {
        let mut invariant = Invariant { messages: &model.messages, forms: FxHashMap::default() };
        for Constructor { pattern, recipes, .. } in &model.messages.constructors {
            let form = |recipe: &Vec<Term>| Form {
                head: pattern.clone(),
                conditions: recipe.iter().cloned().map(Condition::Known).collect(),
                is_general: true,
            };
            invariant.forms.insert(pattern.head.clone(), recipes.iter().map(form).collect());
        }
        let limit = invariant.size() + MAX_FORMS;
        let sequents: Vec<_> = Obligation::all(model).into_iter().map(|duty| duty.sequent(model)).collect();
        let mut fuel = Prover::FUEL;
        loop {
            let mut is_closed = true;
            for sequent in &sequents {
                let size = invariant.size();
                for (head, case) in Prover::gaps(&invariant, sequent, &mut fuel)? {
                    is_closed = false;
                    invariant.add(invariant.form(&head, &case), &mut fuel)?;
                }
                if invariant.size() > size {
                    invariant.reduce(&mut fuel)?;
                }
                if invariant.size() > limit {
                    return Err(Exhausted);
                }
            }
            if is_closed {
                return Ok(invariant);
            }
        }
    }

    /// A proof that rests on as few of the safe messages as it can, or none if the sequent does not follow.
    pub fn prove(&self, sequent: &Sequent) -> Option<Proof> {
        Prover::shortest(self, sequent)
    }

    pub fn forms(&self, constructor: &str) -> &[Form] {
        self.forms.get(constructor).map_or(&[], |forms| forms)
    }

    /// Can PVS decide by rewriting when a message with this constructor is safe?
    pub fn is_plain(&self, constructor: &str) -> bool {
        self.forms(constructor).iter().all(|form| form.is_general)
    }

    fn size(&self) -> usize {
        self.forms.values().map(Vec::len).sum()
    }

    /// The form that makes the message safe in this case.
    fn form(&self, head: &Term, case: &Sequent) -> Form {
        let variables = self.messages.variables_of(head);
        let is_kept = |term: &Term| variables.contains(&term.head);
        let mut conditions = case.conditions.clone();
        conditions.retain(|condition| match condition {
            Condition::Known(fact) if fact.head == SECRETS => is_kept(&fact.args[0]),
            Condition::Known(term) | Condition::Typed(term, _) => is_kept(term),
            _ => false,
        });
        let is_general = head.args.len() == variables.len()
            && head.args.iter().all(is_kept)
            && conditions.iter().all(|condition| condition.known().is_some());
        let mut renaming = Bindings::new();
        for (position, variable) in variables.iter().enumerate() {
            let namesakes = variables[..position].iter().filter(|other| stem(other) == stem(variable)).count();
            let name = match self.messages.get(&head.head) {
                Some(constructor) if is_general => constructor.pattern.args[position].head.clone(),
                _ if namesakes == 0 => stem(variable).into(),
                _ => numbered(variable, namesakes),
            };
            renaming.push((variable.clone(), Term::name(name)));
        }
        let rename = |term: &Term| substitute(term, &renaming);
        let mut form = Sequent::new(Vec::new(), Conclusion::Safe(Vec::new()));
        form.assume(conditions.iter().map(|condition| condition.map(&rename)));
        Form { head: rename(head), conditions: form.conditions, is_general }
    }

    /// Adds a form unless the others imply it.
    fn add(&mut self, form: Form, fuel: &mut usize) -> Result<(), Exhausted> {
        if !self.implies(&form, fuel)? {
            self.forms.entry(form.head.head.clone()).or_default().push(form);
        }
        Ok(())
    }

    /// Drops each form that the others imply.
    fn reduce(&mut self, fuel: &mut usize) -> Result<(), Exhausted> {
        for Constructor { pattern, recipes, .. } in &self.messages.constructors {
            for position in (recipes.len()..self.forms(&pattern.head).len()).rev() {
                let form = self.forms.entry(pattern.head.clone()).or_default().remove(position);
                if !self.implies(&form, fuel)? {
                    self.forms.entry(pattern.head.clone()).or_default().insert(position, form);
                }
            }
        }
        Ok(())
    }

    fn implies(&self, form: &Form, fuel: &mut usize) -> Result<bool, Exhausted> {
        let sequent = Sequent::new(form.conditions.clone(), Conclusion::Safe(Vec::new()));
        Prover::derives(self, &sequent, &form.head, fuel)
    }
}
