//! What a run has at one point of its process: variables, and names for the terms that it has computed.
//!
//! ProVerif evaluates each occurrence of a function that has an equation on its own, and makes a clause for each
//! combination of their forms. A key schedule repeats one `kas` dozens of times. So a term that a role uses twice is
//! computed once, by a `let`, and a part that was received stands for the term that it matched.

use cil::prelude::CAT;
use cil::roles::{Role, Step};
use cil::{Name, Term};
use rustc_hash::FxHashSet;

use crate::model::{Lets, Model};

#[derive(Clone)]
pub struct Scope<'m> {
    pub model: &'m Model<'m>,
    pub bound: FxHashSet<Name>,
    pub lets: Lets,
    /// The values that the current step assigns, which are named after their variables.
    pub assigned: &'m [(Name, Term)],
    repeated: &'m FxHashSet<&'m Term>,
    temporaries: usize,
}

impl<'m> Scope<'m> {
    /// At the start of a run of a role with these [`repeated`] terms.
    pub fn new(model: &'m Model<'m>, role: &Role, repeated: &'m FxHashSet<&'m Term>) -> Self {
        let bound = role.parameters.iter().map(|parameter| parameter.variable.clone()).collect();
        Scope { model, bound, lets: Lets::default(), assigned: &[], repeated, temporaries: 0 }
    }

    pub fn is_bound(&self, term: &Term) -> bool {
        self.model.plain.variables(term).all(|variable| self.bound.contains(variable))
    }

    /// A new variable of the process.
    pub fn temporary(&mut self, stem: &str) -> String {
        self.temporaries += 1;
        self.model.word(&format!("{stem}_{}", self.temporaries))
    }

    /// Adds the `let`s that a bound term needs.
    pub fn prepare(&mut self, term: &Term, lines: &mut Vec<String>) {
        if term.args.is_empty() || self.lets.contains_key(term) {
            return;
        }
        let model = self.model;
        model.types.parts(term).into_iter().for_each(|part| self.prepare(part, lines));
        let name = match self.assigned.iter().find(|(_, value)| value == term) {
            Some((variable, _)) => model.name(variable),
            None if self.repeated.contains(term) => self.temporary(&model.name(&term.head)),
            None => return,
        };
        lines.push(format!("let {name} = {} in", model.term(term, &self.lets)));
        self.lets.insert(term.clone(), name);
    }

    /// A bound term as a value of the sort. The `let`s that it needs are added to the lines.
    pub fn value(&mut self, term: &Term, sort: &str, lines: &mut Vec<String>) -> String {
        self.prepare(term, lines);
        self.model.term_as(term, sort, &self.lets)
    }
}

/// The terms that a role would write more than once, unless they are as plain as `pk(A)`.
pub fn repeated<'m>(model: &Model, role: &'m Role) -> FxHashSet<&'m Term> {
    let (mut seen, mut repeated) = (FxHashSet::default(), FxHashSet::default());
    let mut pending: Vec<_> = role.steps.iter().flat_map(Step::terms).collect();
    while let Some(term) = pending.pop() {
        if term.head == CAT || seen.insert(term) {
            pending.extend(&term.args);
        } else if model.has_law(term) || term.args.iter().any(|arg| !arg.args.is_empty()) {
            repeated.insert(term);
        }
    }
    repeated
}
