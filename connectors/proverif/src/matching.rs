//! Turns CIL's matching into patterns, destructors and tests.
//!
//! A part whose variables are all bound is compared. Tuples and lists are patterns. Any other part waits in a variable
//! until it can be compared, or opened with a key; failing that, a private destructor reads off its arguments.

use cil::export::ExportError;
use cil::prelude::{CAT, CON, EXP, KAS};
use cil::{Name, Property, Statement, Term};
use rustc_hash::FxHashSet;

use crate::ciphers::{opener, opening_key};
use crate::model::{Lets, Model};

/// What a run has at one point of its process.
#[derive(Clone, Default)]
pub struct Scope {
    pub bound: FxHashSet<Name>,
    pub lets: Lets,
    temporaries: usize,
}

/// Writes the lines that match one message or pass one test.
pub struct Matcher<'m, 's> {
    model: &'m Model<'m>,
    scope: &'s mut Scope,
    /// Each variable that holds a part still to be matched.
    waiting: Vec<(String, Term)>,
    /// The variables that the pattern being written binds. The same pattern cannot compare with them.
    binding: FxHashSet<Name>,
    lines: Vec<String>,
}

impl<'m, 's> Matcher<'m, 's> {
    pub fn new(model: &'m Model<'m>, scope: &'s mut Scope) -> Self {
        Matcher { model, scope, waiting: Vec::new(), binding: FxHashSet::default(), lines: Vec::new() }
    }

    pub fn receive(mut self, fields: &[Term]) -> Result<Vec<String>, ExportError> {
        let patterns: Vec<_> =
            fields.iter().map(|field| self.pattern(field, &self.model.types.sort_of(field))).collect();
        if !patterns.is_empty() {
            self.lines.push(format!("in({}, {});", self.model.word("c"), tuple(patterns)));
        }
        self.finish()
    }

    pub fn test(mut self, statement: &Statement) -> Result<Vec<String>, ExportError> {
        self.check(statement)?;
        self.finish()
    }

    fn check(&mut self, statement: &Statement) -> Result<(), ExportError> {
        let (model, plain) = (self.model, self.model.plain);
        if statement.terms().into_iter().all(|term| self.is_bound(term)) {
            let condition = model.condition(statement, &self.scope.lets);
            self.lines.push(format!("if {} then", condition.ok_or_else(|| plain.unsupported("a test with <"))?));
            return Ok(());
        }
        match statement {
            Statement::And(parts) => parts.iter().try_for_each(|part| self.check(part)),
            Statement::Equal(a, b) if self.is_bound(a) || self.is_bound(b) => {
                let (value, pattern) = if self.is_bound(b) { (b, a) } else { (a, b) };
                let sort = model.types.common(&[model.types.sort_of(a), model.types.sort_of(b)]);
                let value = model.term_as(value, &sort, &self.scope.lets);
                let pattern = self.pattern(pattern, &sort);
                self.lines.push(format!("let {pattern} = {value} in"));
                self.settle()
            }
            _ => Err(plain.unsupported("a test with unknown values on both sides")),
        }
    }

    fn is_bound(&self, term: &Term) -> bool {
        self.model.plain.variables(term).all(|variable| self.scope.bound.contains(variable))
    }

    /// A pattern of the sort.
    fn pattern(&mut self, term: &Term, sort: &str) -> String {
        let model = self.model;
        if self.is_bound(term) {
            return format!("={}", model.term_as(term, sort, &self.scope.lets));
        }
        let own = model.types.sort_of(term);
        let text = if term.args.is_empty() && self.binding.insert(term.head.clone()) {
            model.binder(&term.head)
        } else if term.head == CAT {
            self.arguments(term)
        } else if term.head == CON {
            model.name(CON) + &self.arguments(term)
        } else {
            self.scope.temporaries += 1;
            let (name, binder) = model.local(&format!("part{}", self.scope.temporaries), &own);
            self.waiting.push((name, term.clone()));
            binder
        };
        model.convert(text, &own, sort)
    }

    fn arguments(&mut self, term: &Term) -> String {
        let types = &self.model.types;
        let parts = types.parts(term);
        tuple(parts.iter().enumerate().map(|(i, part)| self.pattern(part, &types.slot(term, &parts, i))).collect())
    }

    fn finish(mut self) -> Result<Vec<String>, ExportError> {
        self.settle()?;
        Ok(self.lines)
    }

    fn settle(&mut self) -> Result<(), ExportError> {
        let model = self.model;
        loop {
            self.scope.bound.extend(self.binding.drain());
            let Some((_, first)) = self.waiting.first() else { return Ok(()) };
            let key = |term: &Term| opening_key(model, term).filter(|key| self.is_bound(key));
            let ready = self.waiting.iter().position(|(_, term)| self.is_bound(term) || key(term).is_some());
            let Some(next) = ready.or_else(|| self.waiting.iter().position(|(_, term)| is_free(model, term))) else {
                return Err(model.plain.unsupported(format!("matching {first}, which needs a law run backward")));
            };
            let key = key(&self.waiting[next].1);
            let (name, term) = self.waiting.remove(next);
            let line = if self.is_bound(&term) {
                format!("if {name} = {} then", model.term(&term, &self.scope.lets))
            } else if let Some(key) = key {
                let key = model.term_as(&key, &model.types.argument(&term.head, 0), &self.scope.lets);
                let body = self.pattern(&term.args[1], &model.types.argument(&term.head, 1));
                format!("let {body} = {}({key}, {name}) in", opener(model, &term.head))
            } else {
                model.unwrapped.borrow_mut().insert(term.head.clone());
                let unwrap = model.word(&format!("match_{}", model.name(&term.head)));
                format!("let {} = {unwrap}({name}) in", self.arguments(&term))
            };
            self.lines.push(line);
        }
    }
}

/// Do the values of this term's function determine their arguments?
fn is_free(model: &Model, term: &Term) -> bool {
    let commutes = model.plain.symbol(&term.head).is_some_and(|symbol| symbol.has(Property::Comm));
    let has_law = model.plain.may_rewrite(term) || model.types.is_raw(&term.head) || model.is_signature(term);
    !commutes && !has_law && term.head != EXP && term.head != KAS
}

pub fn tuple(members: Vec<String>) -> String {
    format!("({})", members.join(", "))
}
