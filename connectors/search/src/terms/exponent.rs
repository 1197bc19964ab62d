//! The unifier for `(g^x)^y = (g^y)^x`.
//!
//! A power is a base that is no power, with a multiset of exponents. In `g^M = h^N`, an exponent of `M` either equals
//! one of `N`, or lies inside `h`, which must then be a variable other than `g`. Either way `M` shrinks.

use super::{Approximation, Head, Kind, Sort, Store, Term, Terms};

impl Store {
    /// The base and the exponents, outermost first.
    pub fn power(&self, term: Term) -> (Term, Terms) {
        let (mut base, mut exponents) = (self.value(term), Terms::new());
        while self.kind(base) == Kind::Exp {
            exponents.push(self.arg(base, 1));
            base = self.value(self.raw_arg(base, 0));
        }
        (base, exponents)
    }

    /// The base raised to all the exponents but the one at `omit`.
    pub fn raise(&mut self, base: Term, exponents: &[Term], omit: Option<usize>) -> Term {
        let kept = exponents.iter().enumerate().rev().filter(|&(i, _)| Some(i) != omit);
        kept.fold(base, |power, (_, &exponent)| self.apply(Head::EXP, &[power, exponent]))
    }

    /// A power of natural numbers is one; any other is a key.
    pub(super) fn power_sort(&self, power: Term) -> Sort {
        let operands = [0, 1].map(|i| self.sort(self.arg(power, i)));
        let natural = self.nat - Sort::BITS;
        let as_nat = if operands.iter().all(|sort| sort.meets(self.nat)) { natural } else { Sort::NONE };
        as_nat | if operands.iter().all(|sort| sort.within(natural)) { Sort::NONE } else { self.skey }
    }

    pub(super) fn solve_power(&mut self, a: Term, b: Term, alternative: usize) -> bool {
        let ((base, exponents), (other_base, others)) = (self.power(a), self.power(b));
        let exponent = exponents[0];
        if self.kind(base) == Kind::Xor || self.kind(other_base) == Kind::Xor {
            // A sum could shrink to a power.
            if alternative == others.len() {
                return !self.equal(base, other_base) && self.approximate(Approximation::Xor);
            }
        }
        if others.iter().position(|&other| self.equal(exponent, other)).is_some_and(|same| same != alternative) {
            return false;
        }
        let rest = self.raise(base, &exponents, Some(0));
        if let Some(&other) = others.get(alternative) {
            let other_rest = self.raise(other_base, &others, Some(alternative));
            return self.unify(exponent, other) && self.unify(rest, other_rest);
        } else if self.kind(other_base) != Kind::Var || other_base == base {
            return false;
        }
        // A cipher that cancels can leave a concatenation as the base.
        let root = self.variable(self.field);
        let (raised, other_rest) = (self.raise(root, &[exponent], None), self.raise(root, &others, None));
        self.unify(other_base, raised) && self.unify(rest, other_rest)
    }
}
