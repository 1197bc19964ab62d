//! Sums in which each variable also stands inside another summand, such as `x ⊕ y ⊕ h(x ⊕ y)`.
//!
//! A summand *encloses* a variable if it has the variable's value as a proper part in every instance. If each variable
//! of a sum is enclosed, the largest summand is no part of any of their values. So it has to cancel against another.
//!
//! A variable that is hidden in an inner sum is not enclosed, as it may cancel there. A change of variables mends that:
//! with `z` for the inner sum, and `x = z ⊕ y`, the sum above is `z ⊕ h(z)`. This loses no solution and adds none.

use rustc_hash::FxHashMap;

use super::unify::Occurrence;
use super::{Approximation, Head, Kind, Pivot, Store, Term, Terms};

/// The changes of variables on one branch of a search. Two sums could undo each other's for ever.
const MAX_CHANGES: u8 = 64;

impl Store {
    /// The parts that the terms have in every instance. Summands that are `harmless` are taken to cancel nothing.
    pub fn lasting_parts(
        &self,
        terms: impl IntoIterator<Item = Term>,
        mut harmless: impl FnMut(Term) -> bool,
    ) -> Vec<Term> {
        self.walk(terms, |term| {
            if self.kind(term) != Kind::Xor {
                return self.args(term);
            }
            let mut summands = self.summands(term);
            summands.retain(|&mut summand| !harmless(summand));
            summands.iter().copied().filter(|&own| !self.may_cancel(own, &summands)).collect()
        })
    }

    /// Changes variables until the sum has a pivot or no change helps, and returns its summands.
    pub fn untangle(&mut self, mut summands: Terms) -> Terms {
        while let Pivot::Tangled = self.pivot(&summands) {
            let mut done = FxHashMap::default();
            summands = summands.into_iter().map(|summand| self.tidy(summand, &mut done)).collect();
            let is_due = matches!(self.pivot(&summands), Pivot::Tangled) && self.progress.changes < MAX_CHANGES;
            let Some((mut inner, position)) = is_due.then(|| self.hiding_sum(&summands)).flatten() else { break };
            self.progress.changes += 1;
            inner.push(self.variable(self.atom));
            self.absorb(&inner, position);
            summands = self.summands_of(summands);
        }
        summands
    }

    /// The same value, without the summands that have cancelled inside it.
    fn tidy(&mut self, term: Term, done: &mut FxHashMap<Term, Term>) -> Term {
        if let Some(&tidy) = done.get(&term) {
            return tidy;
        }
        let head = self.head(term);
        let old = if head == Head::XOR { self.summands(term) } else { self.args(term) };
        let new: Terms = old.iter().map(|&part| self.tidy(part, done)).collect();
        let tidy = match head {
            Head::XOR => self.sum(&new, &[]),
            _ if new == old => term,
            _ => self.apply(head, &new),
        };
        if self.is_large(term) {
            self.set_large(tidy);
        }
        done.insert(term, tidy);
        tidy
    }

    /// The lasting parts of the summands that are no variables, and the variables among the others that are not in there.
    fn enclosure(&self, summands: &[Term]) -> (Vec<Term>, Terms) {
        let (mut variables, others): (Terms, Terms) = summands.iter().copied().partition(|&t| self.is_bits_variable(t));
        let parts = self.lasting_parts(others, |_| false);
        variables.retain(|variable| !parts.contains(variable));
        (parts, variables)
    }

    /// An inner sum that hides a variable which is not enclosed, and the position of a variable that it can be solved for.
    fn hiding_sum(&self, summands: &[Term]) -> Option<(Terms, usize)> {
        let (parts, hidden) = self.enclosure(summands);
        let has = |term, variable| self.occurrence(variable, term) != Occurrence::Nowhere;
        let sums = parts.iter().filter(|&&part| self.kind(part) == Kind::Xor && hidden.iter().any(|&v| has(part, v)));
        sums.map(|&sum| self.summands(sum)).find_map(|inner| {
            let is_alone = |&own: &Term| inner.iter().all(|&other| other == own || !has(other, own));
            let position = inner.iter().position(|v| self.is_bits_variable(*v) && !parts.contains(v) && is_alone(v))?;
            Some((inner, position))
        })
    }

    /// The pairs of summands that may cancel.
    fn pairs(&self, summands: &[Term]) -> Vec<(usize, usize)> {
        let fixed = (0..summands.len()).filter(|&i| !self.is_bits_variable(summands[i]));
        let pairs = fixed.clone().flat_map(|i| fixed.clone().filter(move |&j| i < j).map(move |j| (i, j)));
        pairs.filter(|&(i, j)| self.compatible(summands[i], summands[j])).collect()
    }

    /// One for each pair, and one more that drops the equation if the pairs may not cover it.
    pub(super) fn tangle_alternatives(&self, summands: &[Term]) -> usize {
        self.pairs(summands).len() + usize::from(!self.enclosure(summands).1.is_empty())
    }

    pub(super) fn solve_tangle(&mut self, summands: &[Term], alternative: usize) -> bool {
        match self.pairs(summands).get(alternative) {
            Some(&(i, j)) => self.cancel_pair(summands, i, j),
            None => self.approximate(Approximation::Xor),
        }
    }
}
