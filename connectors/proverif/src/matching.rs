//! Turns CIL's matching into patterns, destructors and tests.
//!
//! A part whose variables are all bound is compared. Tuples and lists are patterns. Any other part waits in a variable
//! until it can be compared, or opened with a key; failing that, a private destructor reads off its arguments.

use cil::export::ExportError;
use cil::prelude::{CAT, CON};
use cil::{Name, Statement, Term};
use rustc_hash::FxHashSet;

use crate::ciphers::{opener, opening_key};
use crate::model::{Model, tuple};
use crate::scope::Scope;

/// Writes the lines that match one message or pass one test.
pub struct Matcher<'m, 's> {
    model: &'m Model<'m>,
    scope: &'s mut Scope<'m>,
    lines: &'s mut Vec<String>,
    /// Each variable that holds a part still to be matched.
    waiting: Vec<(String, Term)>,
    /// The variables that the pattern being written binds. The same pattern cannot compare with them.
    binding: FxHashSet<Name>,
}

impl<'m, 's> Matcher<'m, 's> {
    pub fn new(scope: &'s mut Scope<'m>, lines: &'s mut Vec<String>) -> Self {
        Matcher { model: scope.model, scope, lines, waiting: Vec::new(), binding: FxHashSet::default() }
    }

    pub fn receive(&mut self, fields: &[Term]) -> Result<(), ExportError> {
        let patterns: Vec<_> =
            fields.iter().map(|field| self.pattern(field, &self.model.types.sort_of(field))).collect();
        if !patterns.is_empty() {
            self.lines.push(format!("in({}, {});", self.model.word("c"), tuple(patterns)));
        }
        self.settle()
    }

    pub fn test(&mut self, statement: &Statement) -> Result<(), ExportError> {
        let (model, plain) = (self.model, self.model.plain);
        if statement.terms().into_iter().all(|term| self.scope.is_bound(term)) {
            statement.terms().into_iter().for_each(|term| self.scope.prepare(term, self.lines));
            let condition = model.condition(statement, &self.scope.lets);
            self.lines.push(format!("if {} then", condition.ok_or_else(|| plain.unsupported("a test with <"))?));
            return Ok(());
        }
        match statement {
            Statement::And(parts) => parts.iter().try_for_each(|part| self.test(part)),
            Statement::Equal(a, b) if self.scope.is_bound(a) || self.scope.is_bound(b) => {
                let (value, pattern) = if self.scope.is_bound(b) { (b, a) } else { (a, b) };
                let sort = model.types.common(&[model.types.sort_of(a), model.types.sort_of(b)]);
                let is_name = value.args.is_empty();
                let value = self.scope.value(value, &sort, self.lines);
                if is_name && model.types.sort_of(pattern) == sort && opening_key(model, pattern).is_some() {
                    self.waiting.push((value, pattern.clone()));
                } else {
                    let pattern = self.pattern(pattern, &sort);
                    self.lines.push(format!("let {pattern} = {value} in"));
                }
                self.settle()
            }
            _ => Err(plain.unsupported("a test with unknown values on both sides")),
        }
    }

    /// A pattern of the sort.
    fn pattern(&mut self, term: &Term, sort: &str) -> String {
        let model = self.model;
        if self.scope.is_bound(term) {
            return format!("={}", self.scope.value(term, sort, self.lines));
        }
        let own = model.types.sort_of(term);
        let text = if term.args.is_empty() && self.binding.insert(term.head.clone()) {
            model.binder(&term.head)
        } else if term.head == CAT {
            self.arguments(term)
        } else if term.head == CON {
            model.name(CON) + &self.arguments(term)
        } else {
            let name = self.scope.temporary("part");
            let binder = format!("{name}: {}", model.sort_name(&own));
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

    /// Matches the parts that wait.
    fn settle(&mut self) -> Result<(), ExportError> {
        let model = self.model;
        loop {
            self.scope.bound.extend(self.binding.drain());
            let Some((_, first)) = self.waiting.first() else { return Ok(()) };
            let key = |term: &Term| opening_key(model, term).filter(|key| self.scope.is_bound(key));
            let ready = self.waiting.iter().position(|(_, term)| self.scope.is_bound(term) || key(term).is_some());
            let is_free = |term: &Term| !model.has_law(term) && !model.is_signature(term);
            let Some(next) = ready.or_else(|| self.waiting.iter().position(|(_, term)| is_free(term))) else {
                return Err(model.plain.unsupported(format!("matching {first}, which needs a law run backward")));
            };
            let key = key(&self.waiting[next].1);
            let (name, term) = self.waiting.remove(next);
            let line = if self.scope.is_bound(&term) {
                model.types.parts(&term).into_iter().for_each(|part| self.scope.prepare(part, self.lines));
                format!("if {name} = {} then", model.term(&term, &self.scope.lets))
            } else if let Some(key) = key {
                let key = self.scope.value(&key, &model.types.argument(&term.head, 0), self.lines);
                let body = self.pattern(&term.args[1], &model.types.argument(&term.head, 1));
                format!("let {body} = {}({key}, {name}) in", opener(model, &term.head))
            } else {
                model.unwrapped.borrow_mut().insert(term.head.clone());
                let unwrap = model.word(&format!("match_{}", model.name(&term.head)));
                format!("let {} = {unwrap}({name}) in", self.arguments(&term))
            };
            self.lines.push(line);
            if !term.args.is_empty() {
                self.scope.lets.insert(term, name);
            }
        }
    }
}
