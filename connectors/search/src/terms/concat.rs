//! The unifier for associative concatenation, by Levi's lemma.
//!
//! In `x·s = y·t`, either `x = y`, or one of them is a variable that takes the other and more: `x = y·z` and
//! `z·s = t`. If no such variable is repeated, each split shortens the equations. Otherwise the solutions may be
//! infinitely many, so after a few splits the equation is dropped.

use std::sync::atomic::Ordering;

use cil::limits::MAX_TERM_SIZE;

use super::unify::{Equation, Occurrence};
use super::{Approximation, Head, Kind, Sort, Store, Term, Terms};

/// The splits that one system of equations may have at variables that also stand in another of them.
const MAX_SPLITS: u8 = 16;
/// How many of those it is worth if the variable is repeated in its own equation, which seldom ends.
const OWN_SPLIT: u8 = 4;

impl Store {
    /// The first item of a concatenation, and the rest.
    pub fn split(&mut self, cat: Term) -> (Term, Term) {
        let (mut first, mut rest) = (self.arg(cat, 0), self.arg(cat, 1));
        while self.kind(first) == Kind::Cat {
            rest = self.apply(Head::CAT, &[self.arg(first, 1), rest]);
            first = self.arg(first, 0);
        }
        (first, rest)
    }

    /// The items of a concatenation. Any other term is its own single item.
    pub fn items(&self, term: Term) -> Terms {
        self.leaves(term, |head| head == Head::CAT)
    }

    /// The outermost terms that are not `inner`, left to right.
    pub fn leaves(&self, term: Term, inner: impl Fn(Head) -> bool) -> Terms {
        let mut leaves = Terms::new();
        self.each_leaf([term], inner, |leaf| leaves.push(leaf));
        leaves
    }

    /// Visits the leaves of each term. A chain of runs can double their number with each run, and too many make the
    /// store overflow.
    #[inline]
    pub(super) fn each_leaf(
        &self,
        terms: impl IntoIterator<Item = Term>,
        inner: impl Fn(Head) -> bool,
        mut visit: impl FnMut(Term),
    ) {
        let mut pending = Terms::new();
        for term in terms {
            let (mut next, mut count) = (Some(term), 0);
            while let Some(term) = next.map(|term| self.follow(term)) {
                let head = self.head(term);
                if inner(head) {
                    (1..head.arity()).rev().for_each(|i| pending.push(self.raw_arg(term, i)));
                    next = Some(self.raw_arg(term, 0));
                } else if count == MAX_TERM_SIZE {
                    return self.overflow.0.store(true, Ordering::Relaxed);
                } else {
                    visit(term);
                    (next, count) = (pending.pop(), count + 1);
                }
            }
        }
    }

    /// Is it a variable that can take several items, or a sum that can come to several?
    pub fn is_stretchy(&self, term: Term) -> bool {
        matches!(self.kind(term), Kind::Var | Kind::Xor) && self.sort(term).meets(Sort::CAT)
    }

    /// Unifies the last items of two concatenations as far as each is one item, and defers what is left.
    pub(super) fn unify_from_the_right(&mut self, a: Term, b: Term) -> bool {
        let (items, others) = (self.items(a), self.items(b));
        let pairs = || items[1..].iter().rev().zip(others[1..].iter().rev());
        let is_fixed =
            |&(&one, &other): &(&Term, &Term)| one == other || !self.is_stretchy(one) && !self.is_stretchy(other);
        let count = pairs().take_while(is_fixed).count();
        if count == 0 {
            return self.defer(Equation::Equal(a, b));
        }
        let [a, b] = [&items, &others].map(|items| self.concatenate(&items[..items.len() - count]));
        pairs().take(count).all(|(&one, &other)| self.unify(one, other)) && self.unify(a, b)
    }

    /// There must be an item.
    pub fn concatenate(&mut self, items: &[Term]) -> Term {
        let (last, others) = (items[items.len() - 1], &items[..items.len() - 1]);
        others.iter().rfold(last, |rest, &item| self.apply(Head::CAT, &[item, rest]))
    }

    pub(super) fn solve_cat(&mut self, a: Term, b: Term, alternative: usize) -> bool {
        let (left, right) = (self.split(a), self.split(b));
        let ((first, rest), (other_first, other_rest)) = if alternative == 2 { (right, left) } else { (left, right) };
        if alternative == 0 {
            return self.unify(first, other_first) && self.unify(rest, other_rest);
        } else if first == other_first || !self.is_stretchy(first) || !self.sort(other_rest).meets(Sort::CAT) {
            return false;
        }
        let variables = [first, other_first].into_iter().filter(|&term| self.is_stretchy(term));
        // A sum may hand what it takes to any of its variables.
        let recurs = |own, term| self.kind(own) == Kind::Xor || self.occurrence(own, term) != Occurrence::Nowhere;
        let has_one = |term| variables.clone().any(|own| recurs(own, term));
        let cost = match has_one(rest) || has_one(other_rest) {
            true => OWN_SPLIT,
            false => u8::from(self.unsolved().any(has_one)),
        };
        if self.progress.splits + cost > MAX_SPLITS {
            return self.lengths_can_agree(a, b) && self.approximate(Approximation::Concatenation);
        }
        self.progress.splits += cost;
        let more = self.variable(self.field);
        let (longer, remainder) = (self.apply(Head::CAT, &[other_first, more]), self.apply(Head::CAT, &[more, rest]));
        self.unify(first, longer) && self.unify(remainder, other_rest)
    }

    /// After the items that both sides share are struck out, could the two still have one length?
    fn lengths_can_agree(&self, a: Term, b: Term) -> bool {
        let (mut items, mut others) = (self.items(a), self.items(b));
        items.retain(|&mut item| others.iter().position(|&o| self.equal(item, o)).map(|i| others.remove(i)).is_none());
        let reaches =
            |short: &Terms, long: &Terms| short.len() >= long.len() || short.iter().any(|&t| self.is_stretchy(t));
        items.is_empty() == others.is_empty() && reaches(&items, &others) && reaches(&others, &items)
    }
}
