//! All that a role can take out of some fields, in any order, until nothing more opens.

use std::collections::VecDeque;

use cil::prelude::{ATOM, CAT};
use cil::{Name, Term};
use rustc_hash::FxHashSet;

use super::knowledge::Knowledge;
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
            let solver = knowledge.solver(theory).with_extracted(&found.terms);
            if let (CAT, [item, rest]) = (term.head.as_str(), &*term.args) {
                if theory.algebra.fits(item, ATOM) || solver.is_delimited(item) {
                    found.plain.extend(term.args.iter().filter_map(Term::as_name).cloned());
                    [rest, item].into_iter().for_each(|part| queue.push_front(part.clone()));
                } else {
                    waiting.push(term);
                }
            } else if !term.args.is_empty() {
                let (parts, is_locked) = solver.open(&term, &mut found.foreign_keys);
                if !solver.is_bitwise(&term) {
                    found.plain.extend(parts.iter().filter_map(Term::as_name).cloned());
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
