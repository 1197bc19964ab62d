//! Turns CIL terms and statements into one block of the store.

use cil::{Name, Statement, prelude};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::laws::is_reducible;
use super::{Access, Condition, Eval, Model, Rewrite};
use crate::terms::{Approximation, Block, Head, Kind, Sort, Store, Term, Terms};

/// The variables of the laws that have no axiom: a key that `pub` applies to, and any text.
pub const UNPAIRED_KEY: &str = "'key";
pub const TEXT: &str = "'text";

/// The size from which a term that is used twice is walked only once.
const LARGE_SIZE: u32 = 24;
/// The most nested rewrites that are done ahead of the search.
const MAX_REWRITES: u32 = 32;

pub struct Builder<'m, 'a> {
    pub model: &'m mut Model<'a>,
    start: u32,
    scope: FxHashMap<Name, Term>,
    /// Equal terms are built once, so that within a block they have one address.
    built: FxHashMap<(Head, Terms), Term>,
    log: Vec<Entry>,
    /// The size of each term as a tree, by its distance from `start`.
    sizes: Vec<u32>,
    /// The applications met since this was last emptied that may rewrite.
    pub evals: Vec<Eval>,
    /// The variables that the role has read in messages.
    pub received: Vec<Term>,
    rewrites: u32,
}

enum Entry {
    Scope(Name, Option<Term>),
    Built(Head, Terms),
}

impl<'m, 'a> Builder<'m, 'a> {
    pub fn new(model: &'m mut Model<'a>) -> Self {
        let start = model.store.top();
        let (scope, built) = (
            FxHashMap::with_capacity_and_hasher(7, FxBuildHasher),
            FxHashMap::with_capacity_and_hasher(14, FxBuildHasher),
        );
        Builder {
            model,
            start,
            scope,
            built,
            log: Vec::with_capacity(16),
            sizes: Vec::with_capacity(32),
            evals: Vec::new(),
            received: Vec::new(),
            rewrites: 0,
        }
    }

    pub fn block(&self) -> Block {
        Block { start: self.start, end: self.model.store.top() }
    }

    pub fn checkpoint(&self) -> usize {
        self.log.len()
    }

    /// Forgets the names and terms since the checkpoint, so that another branch does not share them.
    pub fn rewind(&mut self, checkpoint: usize) {
        for entry in self.log.drain(checkpoint..).rev() {
            match entry {
                Entry::Scope(name, Some(term)) => _ = self.scope.insert(name, term),
                Entry::Scope(name, None) => _ = self.scope.remove(&name),
                Entry::Built(head, args) => _ = self.built.remove(&(head, args)),
            }
        }
    }

    pub fn define(&mut self, name: &Name, term: Term) -> Term {
        self.log.push(Entry::Scope(name.clone(), self.scope.insert(name.clone(), term)));
        term
    }

    pub fn declare(&mut self, name: &Name, sort: Sort) -> Term {
        let variable = self.model.store.variable(sort);
        self.define(name, variable)
    }

    pub fn lookup(&self, name: &str) -> Option<Term> {
        self.scope.get(name).copied()
    }

    /// The normal form of a term. A variable that is not in scope is declared with its own type.
    pub fn term(&mut self, term: &cil::Term) -> Term {
        self.lower(term, true)
    }

    pub fn terms<'t>(&mut self, terms: impl IntoIterator<Item = &'t cil::Term>) -> Vec<Term> {
        terms.into_iter().map(|term| self.term(term)).collect()
    }

    /// A term as it is written, for the left side of a law.
    pub fn pattern(&mut self, term: &cil::Term) -> Term {
        self.lower(term, false)
    }

    fn lower(&mut self, term: &cil::Term, normalize: bool) -> Term {
        if let Some(variable) = term.as_name().and_then(|name| self.variable(name)) {
            return self.reuse(variable);
        }
        let args: Terms = term.args.iter().map(|arg| self.lower(arg, normalize)).collect();
        self.model.needs.loose_laws |= normalize && self.model.may_be_ill_typed(&term.head, &args);
        let head = self.model.function(&term.head);
        let head = Head::new(head.kind(), head.sym(), args.len());
        if !normalize && head == Head::CAT {
            // Even without types, an atomic variable of a law stands for one item.
            let first = self.model.theory.signature.get(&term.args[0].head).filter(|symbol| symbol.is_variable());
            if first.is_some_and(|first| !self.model.sorts.of_type(&first.ty).meets(Sort::CAT)) {
                self.model.store.restrict(args[0], self.model.sorts.everything - Sort::CAT);
            }
        }
        self.apply(head, args, normalize)
    }

    fn variable(&mut self, name: &Name) -> Option<Term> {
        if let Some(term) = self.lookup(name) {
            return Some(term);
        }
        let sort = match name.as_str() {
            UNPAIRED_KEY => self.model.variable_sort(prelude::PKEY) - Sort::PAIRED_KEY,
            TEXT => self.model.variable_sort(prelude::FIELD),
            _ => self.model.variable_sort(&self.model.theory.signature.get(name).filter(|s| s.is_variable())?.ty),
        };
        Some(self.declare(name, sort))
    }

    fn apply(&mut self, head: Head, args: Terms, normalize: bool) -> Term {
        let store = &self.model.store;
        if head == Head::CAT && store.kind(args[0]) == Kind::Cat {
            let items = store.items(args[0]).into_iter().rev();
            return items.fold(args[1], |rest, item| self.apply(head, Terms::from_slice(&[item, rest]), normalize));
        }
        let key = (head, args);
        if let Some(&term) = self.built.get(&key) {
            return self.reuse(term);
        }
        let is_atom = |&operand: &Term| store.sort(operand).within(store.atom);
        self.model.needs.wide_sums |= head == Head::XOR && normalize && !key.1.iter().all(is_atom);
        let application = self.model.store.apply(head, &key.1);
        let size = key.1.iter().fold(1, |size: u32, &arg| size.saturating_add(self.size(arg)));
        self.sizes.resize((application.0 - self.start) as usize, 1);
        self.sizes.push(size);
        let term = if normalize { self.normal_form(application) } else { application };
        self.log.push(Entry::Built(head, key.1.clone()));
        self.built.insert(key, term);
        term
    }

    fn size(&self, term: Term) -> u32 {
        self.sizes.get((term.0 - self.start) as usize).copied().unwrap_or(1)
    }

    fn reuse(&mut self, term: Term) -> Term {
        if self.size(term) > LARGE_SIZE {
            self.model.store.set_large(term);
        }
        term
    }

    /// Rewrites an application if every instance of it rewrites in one way, and defers it if only some do.
    fn normal_form(&mut self, application: Term) -> Term {
        let (mut may_rewrite, mut may_be_cat) = (false, self.model.store.kind(application) == Kind::Cat);
        for index in 0..self.model.rewrites.len() {
            let (rule, store) = (&self.model.rewrites[index], &mut self.model.store);
            if store.head(rule.left) != store.head(application) || !store.compatible(rule.left, application) {
                continue;
            }
            let top = store.top();
            let values = store.trial(|store| {
                let matched = store.matches(rule.block, rule.left, application) && store.top() == top;
                let value = |(name, variable): &(Name, Term)| (name.clone(), store.follow(*variable));
                matched.then(|| rule.variables.iter().map(value).collect::<Vec<_>>())
            });
            if let Some(values) = values.filter(|_| self.rewrites < MAX_REWRITES) {
                let right = rule.written_right.clone();
                let outer = std::mem::replace(&mut self.scope, values.into_iter().collect());
                self.rewrites += 1;
                let reduct = self.term(&right);
                self.rewrites -= 1;
                self.scope = outer;
                return reduct;
            }
            if store.unifiable(rule.left, application) && self.can_match(index, application) {
                (may_rewrite, may_be_cat) = (true, may_be_cat || self.model.may_give_cat(&self.model.rewrites[index]));
            }
        }
        if !may_rewrite {
            return application;
        }
        let sort = self.model.sorts.everything - self.model.absent;
        let value = self.model.store.variable(if may_be_cat { sort } else { sort - Sort::CAT });
        self.evals.push(Eval { value, application });
        if self.rewrites == MAX_REWRITES {
            self.model.uncovered = Some(Approximation::Rewriting.to_string());
        }
        value
    }

    /// False if the rule applies only where a variable has a value in it that the run makes after receiving it, or where
    /// the base of a power is not in normal form.
    fn can_match(&mut self, rule: usize, application: Term) -> bool {
        let Model { store, symbols, allows, rewrites, .. } = &mut *self.model;
        let mut made = store.subterms(application);
        made.retain(|&part| {
            !allows.early_values && store.kind(part) == Kind::Name && symbols[store.head(part)].access != Access::Public
        });
        let is_timely = |store: &Store| {
            made.iter().all(|&value| {
                let earlier = &self.received[..self.received.partition_point(|&variable| variable < value)];
                !store.lasting_parts(earlier.iter().copied(), |summand| earlier.contains(&summand)).contains(&value)
            })
        };
        let Rewrite { block, left, .. } = rewrites[rule];
        if store.kind(application) != Kind::Exp {
            return made.is_empty()
                || store.trial(|store| store.unify(left, application) && store.may_solve(&is_timely));
        }
        let base = store.arg(application, 0);
        store.trial(|store| {
            let shift = store.copy(block);
            store.unify(left + shift, application)
                && store.any_solution(&mut |store| is_timely(store) && !is_reducible(rewrites, store, base))
        })
    }

    /// Adds the conditions under which the statement has this truth value.
    pub fn conditions(&mut self, statement: &Statement, truth: bool, into: &mut Vec<Condition>) {
        let compare = |a, b| if truth { Condition::Equal(a, b) } else { Condition::Differ(a, b) };
        let at_most = |a, b| Condition::Either(vec![vec![Condition::Equal(a, b)], vec![Condition::Less(a, b)]]);
        let condition = match statement {
            Statement::Equal(a, b) => compare(self.term(a), self.term(b)),
            Statement::Boolean(term) => compare(self.term(term), self.term(&cil::Term::name(prelude::TRUE))),
            Statement::Less(a, b) if truth => Condition::Less(self.term(a), self.term(b)),
            Statement::Less(a, b) => at_most(self.term(b), self.term(a)),
            Statement::LessOrEqual(a, b) if truth => at_most(self.term(a), self.term(b)),
            Statement::LessOrEqual(a, b) => Condition::Less(self.term(b), self.term(a)),
            Statement::Not(inner) => return self.conditions(inner, !truth, into),
            Statement::And(parts) if truth => return parts.iter().for_each(|part| self.conditions(part, true, into)),
            Statement::And(parts) => Condition::Either(parts.iter().map(|part| self.all(&[(part, false)])).collect()),
            Statement::If { condition, then, otherwise } => {
                let mut cases = vec![self.all(&[(condition, true), (then, truth)])];
                match otherwise {
                    Some(otherwise) => cases.push(self.all(&[(condition, false), (otherwise, truth)])),
                    None if truth => cases.push(self.all(&[(condition, false)])),
                    None => {}
                }
                Condition::Either(cases)
            }
        };
        into.push(condition);
    }

    fn all(&mut self, statements: &[(&Statement, bool)]) -> Vec<Condition> {
        let mut conditions = Vec::new();
        statements.iter().for_each(|(statement, truth)| self.conditions(statement, *truth, &mut conditions));
        conditions
    }
}
