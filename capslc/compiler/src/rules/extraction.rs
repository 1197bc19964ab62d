//! All that a role can take out of some fields, in any order, until nothing more opens.

use std::collections::VecDeque;

use cil::prelude::{ATOM, BITWISE, CAT};
use cil::{Name, Term};
use rustc_hash::{FxHashMap, FxHashSet};

use super::knowledge::{Knowledge, Solver};
use super::theory::Theory;

#[derive(Default)]
pub struct Extraction {
    pub terms: FxHashSet<Term>,
    /// The same terms, each before what it contains.
    pub order: Vec<Term>,
    /// The names that it has read other than by undoing `xor` or `+ - * /`.
    pub plain: FxHashSet<Name>,
    /// The keys from others that open something only if the law of `pub` applies to them.
    pub foreign_keys: Vec<Term>,
    /// The item at which a `cat` could be split no further.
    pub unbounded: Option<Term>,
    /// What has come out of each call that an equation may rewrite, and so may be larger than the call.
    unfolded: FxHashMap<Term, Vec<Term>>,
}

impl Extraction {
    /// One that has these terms too.
    pub fn solver<'a, 'm>(&'a self, knowledge: &'a Knowledge<'m>, theory: &'a Theory<'m>) -> Solver<'a, 'm> {
        let mut solver = knowledge.solver(theory);
        solver.extracted = Some(&self.terms);
        solver
    }

    /// The terms with their positions, each after all that it is written with and all that has come out of it.
    pub fn inside_out(&self, knowledge: &Knowledge) -> Vec<(usize, &Term)> {
        let (mut parts, mut sizes) = (Vec::from_iter(self.order.iter().enumerate()), FxHashMap::default());
        parts.sort_by_cached_key(|&(_, part)| self.size(part, knowledge, &mut sizes));
        parts
    }

    /// `sizes` remembers those of the definitions and of the calls that unfold.
    fn size<'t>(&'t self, term: &'t Term, knowledge: &Knowledge<'t>, sizes: &mut FxHashMap<&'t Term, usize>) -> usize {
        let hidden = match term.as_name() {
            Some(name) => knowledge.definition(name).map(std::slice::from_ref),
            None => self.unfolded.get(term).map(Vec::as_slice),
        };
        if let Some(&size) = hidden.and_then(|_| sizes.get(term)) {
            return size;
        }
        // An axiom whose rewriting does not end could lead back here.
        sizes.extend(hidden.map(|_| (term, 0)));
        let parts = term.args.iter().chain(hidden.into_iter().flatten());
        let size = parts.fold(1, |size: usize, part| size.saturating_add(self.size(part, knowledge, sizes)));
        sizes.extend(hidden.map(|_| (term, size)));
        size
    }
}

pub fn extract<'m>(fields: &[Term], knowledge: &Knowledge<'m>, theory: &Theory<'m>) -> Extraction {
    let mut found = Extraction::default();
    let mut queue: VecDeque<Term> = fields.iter().cloned().collect();
    let mut waiting: Vec<Term> = Vec::new();
    found.plain.extend(fields.iter().filter_map(Term::as_name).cloned());
    loop {
        let before = found.order.len();
        while let Some(term) = queue.pop_front() {
            let is_new = term.head != CAT && found.terms.insert(term.clone());
            found.order.extend(is_new.then(|| term.clone()));
            let mut solver = knowledge.solver(theory);
            solver.extracted = Some(&found.terms);
            if let (CAT, [item, rest]) = (term.head.as_str(), &*term.args) {
                if theory.algebra.fits(item, ATOM) || solver.is_delimited(item) {
                    found.plain.extend(term.args.iter().filter_map(Term::as_name).cloned());
                    [rest, item].into_iter().for_each(|part| queue.push_front(part.clone()));
                } else {
                    waiting.push(term);
                }
            } else if !term.args.is_empty() {
                let (parts, is_locked) = solver.open(&term, &mut found.foreign_keys);
                if !BITWISE.contains(&term.head.as_str()) {
                    found.plain.extend(parts.iter().filter_map(Term::as_name).cloned());
                }
                if theory.has_user_equations && theory.equations(&term.head).any(|equation| !equation.is_built_in) {
                    found.unfolded.insert(term.clone(), parts.clone());
                }
                parts
                    .into_iter()
                    .rev()
                    .filter(|part| !found.terms.contains(part))
                    .for_each(|part| queue.push_front(part));
                waiting.extend(is_locked.then_some(term));
            }
        }
        if waiting.is_empty() || found.order.len() == before {
            found.unbounded = waiting.iter().find(|term| term.head == CAT).map(|term| term.args[0].clone());
            return found;
        }
        let mut seen = FxHashSet::default();
        queue.extend(waiting.drain(..).filter(|term| seen.insert(term.clone())));
    }
}
