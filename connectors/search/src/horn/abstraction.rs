//! Copies terms into another store, with each fresh value as a function of its run.
//!
//! The first argument of that function stands for the run, and the others are what the run had when it made the value.
//! A part that lies too deep, or a power that is too high, is replaced by a new variable. That makes a clause more
//! general, so it loses nothing.

use std::cell::LazyCell;

use cil::Name;
use rustc_hash::FxHashMap;

use super::is_too_high;
use crate::model::{Access, Demands, Model};
use crate::terms::{Head, Kind, Shift, Sort, Store, Term, Terms};

/// The most arguments of a fresh value, beside its run.
const MAX_DEPENDENCIES: usize = 16;
/// In a fresh value that lies this deep in others, only the principals are kept.
const MAX_NESTING: u8 = 1;
const MAX_DEPTH: u8 = 12;

pub struct Abstraction<'a> {
    model: &'a Model<'a>,
    from: &'a Store,
    pub to: &'a mut Store,
    /// Do different runs stay different? If not, each is a variable.
    keeps_runs: bool,
    copies: FxHashMap<(Term, u8), Term>,
    built: FxHashMap<(Head, Terms), Term>,
    runs: FxHashMap<u32, Term>,
}

impl<'a> Abstraction<'a> {
    pub fn new(model: &'a Model<'a>, from: &'a Store, to: &'a mut Store, keeps_runs: bool) -> Self {
        let (copies, built, runs) = Default::default();
        Abstraction { model, from, to, keeps_runs, copies, built, runs }
    }

    /// Equal terms get one address.
    pub fn copy(&mut self, term: Term) -> Term {
        self.copy_at(term, 0, 0)
    }

    /// The variable's copy, if some term copied so far has it.
    pub fn copy_of(&self, variable: Term) -> Option<Term> {
        self.copies.get(&(variable, 0)).copied()
    }

    fn copy_at(&mut self, term: Term, nesting: u8, depth: u8) -> Term {
        let term = self.from.follow(term);
        let head = self.from.head(term);
        let key = (term, if head.kind() == Kind::Var { 0 } else { nesting });
        if let Some(&copy) = self.copies.get(&key) {
            return copy;
        }
        let copy = match (head.kind(), self.model.symbols[head].maker) {
            (Kind::Var, _) => self.to.variable(self.from.sort(term)),
            (_, Some(maker)) => self.fresh_value(term, maker, nesting, depth),
            _ if depth > MAX_DEPTH && head.arity() > 0 || is_too_high(self.from, term) => {
                self.to.variable(self.from.sort(term))
            }
            _ => {
                let depth = depth + u8::from(!head.is_pair());
                let args = self.from.args(term).into_iter().map(|arg| self.copy_at(arg, nesting, depth)).collect();
                self.apply(head, args)
            }
        };
        self.copies.insert(key, copy);
        copy
    }

    fn fresh_value(
        &mut self,
        term: Term,
        (template, step, original): (usize, usize, Term),
        nesting: u8,
        depth: u8,
    ) -> Term {
        let (model, head) = (self.model, self.from.head(term));
        let (run, dependencies): (Term, Terms) = if head.kind() == Kind::Name {
            let role = model.role(template);
            let (template, shift) = (&model.templates[template], Shift(term.0 - original.0));
            let is_principal = |term: Term| model.store.sort(term).within(model.known);
            // A value that can be in a term before it is made depends on nothing but principals.
            let is_early = model.allows.early_values || model.symbols[head].access == Access::Public;
            let counts = |&term: &Term| model.store.kind(term) == Kind::Var && (is_principal(term) || !is_early);
            // A partner that the run has yet to learn, or what this step works out, may come from the value itself.
            let received = LazyCell::new(|| model.parts_received(&template.steps[step].demands));
            let is_fixed = &|at: usize, (name, term): &(Name, Term)| {
                let is_partner = at == 0 && role.is_some_and(|role| role.has_partner(name));
                counts(term) && (is_principal(*term) || !is_partner && (at != step || received.contains(term)))
            };
            let bound = template
                .history(step)
                .flat_map(|at| template.steps[at].bindings.iter().filter(move |binding| is_fixed(at, binding)));
            let mut variables: Terms = bound.map(|&(_, term)| term).collect();
            variables.sort_by_key(|&term| (!is_principal(term), std::cmp::Reverse(term)));
            variables.dedup();
            (
                self.run(template.block.start + shift.0),
                variables.into_iter().take(MAX_DEPENDENCIES).map(|v| v + shift).collect(),
            )
        } else {
            (self.copy_at(self.from.arg(term, 0), 0, 0), self.from.args(term)[1..].into())
        };
        let mut args = Terms::from_slice(&[run]);
        for dependency in dependencies.into_iter().map(|term| self.from.follow(term)).collect::<Terms>() {
            let is_kept = nesting < MAX_NESTING || self.from.sort(dependency).within(model.known);
            args.push(if is_kept {
                self.copy_at(dependency, nesting + 1, depth)
            } else {
                self.to.variable(model.sorts.everything)
            });
        }
        self.apply(Head::new(Kind::Free, head.sym(), args.len()), args)
    }

    fn run(&mut self, address: u32) -> Term {
        *self.runs.entry(address).or_insert_with(|| match self.keeps_runs {
            true => self.to.apply(Head::new(Kind::Name, Head::ZERO.sym(), 0), &[]),
            false => self.to.variable(Sort(!0)),
        })
    }

    fn apply(&mut self, head: Head, args: Terms) -> Term {
        *self.built.entry((head, args)).or_insert_with_key(|(_, args)| self.to.apply(head, args))
    }
}

impl Model<'_> {
    /// All that stands in the fields of a message as they are written.
    fn parts_received(&self, Demands { known, evals, .. }: &Demands) -> Vec<Term> {
        let mut parts = self.store.subterms_of(known.iter().copied());
        for eval in evals.iter().rev() {
            if parts.contains(&eval.value) {
                parts.extend(self.store.subterms(eval.application));
            }
        }
        parts
    }

    /// Is it a fresh value in the form that the clauses use?
    pub(super) fn is_abstract(&self, store: &Store, term: Term) -> bool {
        store.kind(term) == Kind::Free && self.symbols[store.head(term)].maker.is_some()
    }
}
