//! Which terms the roles set equal, directly or item by item. It reads the text alone, and uses no law.

use rustc_hash::FxHashMap;

use super::{Role, Roles, Step};
use crate::{Statement, Term};

/// Classes of terms. Two terms of a class that have one function have their arguments in the same classes.
#[derive(Debug, Default)]
pub struct Likeness {
    classes: Vec<Vec<Term>>,
    class_of: FxHashMap<Term, usize>,
}

impl Likeness {
    /// What a run has assigned, tested or assumed to be equal when it has taken this step.
    pub(super) fn on_path(role: &Role, step: usize) -> Likeness {
        let mut likeness = Likeness::default();
        for step in role.path_to(step).into_iter().map(|step| &role.steps[step]) {
            likeness.assign(step);
            let mut pending = Vec::from_iter(step.tests.iter().chain(&step.assumed));
            while let Some(statement) = pending.pop() {
                match statement {
                    Statement::Equal(one, other) => _ = likeness.join(one, other),
                    Statement::And(parts) => pending.extend(parts),
                    Statement::Not(inner) if matches!(**inner, Statement::Not(_)) => pending.extend(inner.parts()),
                    _ => {}
                }
            }
        }
        likeness
    }

    /// All that is assigned or compared on any path of any role, or that one role sends where another reads it. A
    /// variable is the same one in all roles.
    pub fn anywhere<'s>(roles: &Roles, statements: impl Iterator<Item = &'s Statement>) -> Likeness {
        let mut likeness = Likeness::default();
        let steps = || roles.roles.iter().flat_map(|role| &role.steps);
        let mut first = FxHashMap::default();
        for message in steps().flat_map(|step| step.receive.iter().chain(&step.sends)) {
            let fields = *first.entry((message.arrow, message.fields.len())).or_insert(&message.fields);
            fields.iter().zip(&message.fields).for_each(|(one, other)| _ = likeness.join(one, other));
        }
        steps().for_each(|step| likeness.assign(step));
        let mut pending = Vec::from_iter(statements);
        while let Some(statement) = pending.pop() {
            match statement {
                Statement::Equal(one, other) => _ = likeness.join(one, other),
                _ => pending.extend(statement.parts()),
            }
        }
        likeness
    }

    /// The class of a term.
    pub fn of<'t>(&'t self, term: &'t Term) -> &'t [Term] {
        self.class_of.get(term).map_or(std::slice::from_ref(term), |&class| &self.classes[class])
    }

    fn assign(&mut self, step: &Step) {
        step.assigned.iter().for_each(|(variable, value)| _ = self.join(&Term::name(variable.clone()), value));
    }

    /// Puts two terms into one class, and tells whether they were apart.
    pub fn join(&mut self, one: &Term, other: &Term) -> bool {
        let (mut pending, mut were_apart) = (vec![(one.clone(), other.clone())], false);
        while let Some((one, other)) = pending.pop() {
            let mut both = [self.class(one), self.class(other)];
            both.sort_by_key(|&class| self.classes[class].len());
            let [small, large] = both;
            were_apart |= small != large;
            let moved = if small == large { Vec::new() } else { std::mem::take(&mut self.classes[small]) };
            for term in moved {
                let is_alike = |kept: &&Term| kept.head == term.head;
                if let Some(kept) = self.classes[large].iter().find(is_alike) {
                    pending.extend(term.args.iter().cloned().zip(kept.args.iter().cloned()));
                }
                self.class_of.insert(term.clone(), large);
                self.classes[large].push(term);
            }
        }
        were_apart
    }

    fn class(&mut self, term: Term) -> usize {
        *self.class_of.entry(term).or_insert_with_key(|term| {
            self.classes.push(vec![term.clone()]);
            self.classes.len() - 1
        })
    }
}
