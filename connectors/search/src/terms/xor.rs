//! The unifier for `xor`: associative and commutative, with `x ⊕ x = 0` and `x ⊕ 0 = x`.
//!
//! An equation is a sum that must be `0`. A variable that can take bits and stands nowhere else in the sum takes the
//! value of the rest. Failing that, some summand cannot lie inside the value of any such variable, and so must cancel
//! against another summand.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::compare::Pairs;
use super::unify::Occurrence;
use super::{Equation, Head, Kind, Sort, Store, Term, Terms};

/// How to go on with a sum.
pub enum Pivot {
    /// The sum is empty.
    Zero,
    /// The summand at this position is a variable that can absorb all the others.
    Absorbs(usize),
    /// The summand at this position stays a summand whatever the variables become, unless it meets its equal.
    Stays(usize),
    /// Its variables are too entangled to tell.
    Tangled,
}

impl Store {
    /// Follows bindings, and sees through a sum that has shrunk to one summand.
    #[inline]
    pub fn value(&self, term: Term) -> Term {
        let term = self.follow(term);
        if self.kind(term) != Kind::Xor {
            return term;
        }
        match self.summands(term)[..] {
            [single] => single,
            _ => term,
        }
    }

    /// What is left of a sum after cancelling. Any term but `0` is its own single summand.
    pub fn summands(&self, term: Term) -> Terms {
        self.summands_of([term])
    }

    pub fn summands_of(&self, terms: impl IntoIterator<Item = Term>) -> Terms {
        self.cancel(terms, &mut Pairs::default())
    }

    pub(super) fn cancel(&self, terms: impl IntoIterator<Item = Term>, known: &mut Pairs) -> Terms {
        let mut summands = Terms::new();
        self.each_leaf(
            terms,
            |head| head == Head::XOR,
            |leaf| match summands
                .iter()
                .position(|&summand| self.may_be_equal(summand, leaf) && self.equal_given(summand, leaf, known))
            {
                Some(twin) => _ = summands.remove(twin),
                None if self.head(leaf) == Head::ZERO => {}
                None => summands.push(leaf),
            },
        );
        summands
    }

    /// Tells most different sums apart, without working out what cancels in them. Equal summands have one symbol or
    /// address, and so their hashes cancel too.
    pub(super) fn may_be_equal_sums(&self, a: Term, b: Term) -> bool {
        let mut checksum = 0;
        self.each_leaf(
            [a, b],
            |head| head == Head::XOR,
            |leaf| {
                checksum ^= match self.head(leaf) {
                    Head::ZERO => 0,
                    head if matches!(head.kind(), Kind::Var | Kind::Name) => FxBuildHasher.hash_one(leaf),
                    head => FxBuildHasher.hash_one(head.sym()),
                }
            },
        );
        checksum == 0
    }

    /// The sum of all the summands but those at `omit`.
    pub fn sum(&mut self, summands: &[Term], omit: &[usize]) -> Term {
        let kept = summands.iter().enumerate().filter(|(i, _)| !omit.contains(i)).map(|(_, &summand)| summand);
        kept.reduce(|sum, summand| self.apply(Head::XOR, &[sum, summand]))
            .unwrap_or_else(|| self.apply(Head::ZERO, &[]))
    }

    /// Can a summand be a concatenation?
    pub fn has_wide_sums(&self) -> bool {
        self.atom.meets(Sort::CAT) && !self.classes[Head::XOR.sym() as usize].is_empty()
    }

    /// Is it a variable that can take a sum?
    pub fn is_bits_variable(&self, term: Term) -> bool {
        self.kind(term) == Kind::Var && self.sort(term).meets(Sort::BITS)
    }

    /// Might one of the summands vanish, or a part of it?
    pub fn may_cancel(&self, own: Term, summands: &[Term]) -> bool {
        let is_open = |term| self.is_bits_variable(term);
        summands.iter().any(|&other| other != own && (is_open(own) || is_open(other) || self.compatible(own, other)))
    }

    pub fn pivot(&self, summands: &[Term]) -> Pivot {
        let positions = || 0..summands.len();
        let variables = || positions().filter(|&i| self.is_bits_variable(summands[i]));
        let within = |i: usize, j: usize| self.occurrence(summands[i], summands[j]);
        let alone = variables().filter(|&i| positions().all(|j| i == j || within(i, j) == Occurrence::Nowhere));
        // The widest sort leaves the least to check afterwards.
        if let Some(i) = alone.max_by_key(|&i| (self.sort(summands[i]).0.count_ones(), summands[i])) {
            return Pivot::Absorbs(i);
        }
        let others = positions().filter(|&j| !self.is_bits_variable(summands[j]));
        let stays = others.filter(|&j| variables().all(|i| within(i, j) == Occurrence::Rigid));
        match stays.min_by_key(|&j| (self.kind(summands[j]) == Kind::Var, self.kind(summands[j]) != Kind::Name)) {
            Some(j) => Pivot::Stays(j),
            None if summands.is_empty() => Pivot::Zero,
            None => Pivot::Tangled,
        }
    }

    /// The equation to solve in place of one that makes the sum `0`, and the number of its alternatives.
    pub(super) fn take_up_sum(&mut self, sum: Term) -> (Equation, usize) {
        let summands = self.untangle(self.summands(sum));
        let alternatives = match self.pivot(&summands) {
            Pivot::Stays(_) => summands.len(),
            Pivot::Tangled => self.tangle_alternatives(&summands),
            Pivot::Zero | Pivot::Absorbs(_) => 1,
        };
        (Equation::Zero(self.sum(&summands, &[])), alternatives)
    }

    pub(super) fn solve_sum(&mut self, sum: Term, alternative: usize) -> bool {
        let summands = self.summands(sum);
        match self.pivot(&summands) {
            Pivot::Zero => true,
            Pivot::Absorbs(i) => self.absorb(&summands, i),
            Pivot::Stays(i) if i == alternative || self.is_bits_variable(summands[alternative]) => false,
            Pivot::Stays(i) => self.cancel_pair(&summands, i, alternative),
            Pivot::Tangled => self.solve_tangle(&summands, alternative),
        }
    }

    /// Makes two terms equal by way of their sum, which they must be fit to stand in.
    pub(super) fn defer_sum(&mut self, a: Term, b: Term) -> bool {
        let sum = self.apply(Head::XOR, &[a, b]);
        self.restrict(a, self.atom) && self.restrict(b, self.atom) && self.defer(Equation::Zero(sum))
    }

    /// Makes the sum `0`, with the summands at these two positions equal.
    pub(super) fn cancel_pair(&mut self, summands: &[Term], i: usize, j: usize) -> bool {
        let rest = self.sum(summands, &[i, j]);
        self.unify(summands[i], summands[j]) && self.defer(Equation::Zero(rest))
    }

    /// Makes the sum `0` by giving the variable at `position` the value of the rest.
    pub fn absorb(&mut self, summands: &[Term], position: usize) -> bool {
        let rest = self.sum(summands, &[position]);
        match self.kind(rest) {
            Kind::Xor => self.bind(summands[position], rest),
            _ => self.unify(summands[position], rest),
        }
    }
}
