//! Unifiers for the laws that swap arguments.
//!
//! - `f(a, b) = f(b, a)`, and more generally equality of two sets of arguments.
//! - `kas(kap(x), y) = kas(kap(y), x)`.

use super::{Equation, Head, Store, Term};

impl Store {
    pub(super) fn solve_set(&mut self, a: Term, b: Term, alternative: usize) -> bool {
        let (members, others) = (self.args(a), self.args(b));
        if let (&[w, x], &[y, z]) = (&members[..], &others[..]) {
            // With a member in common, or one repeated, one pairing subsumes the other.
            let straight = self.equal(w, y) || self.equal(x, z) || self.equal(w, x) || self.equal(y, z);
            let crossed = !straight && (self.equal(w, z) || self.equal(x, y));
            return match alternative {
                0 => !crossed && self.unify(w, y) && self.unify(x, z),
                _ => !straight && self.unify(w, z) && self.unify(x, y),
            };
        }
        let inclusions = members.iter().map(|&member| (member, b)).chain(others.iter().map(|&member| (member, a)));
        alternative == 0 && inclusions.into_iter().all(|(member, set)| self.defer(Equation::Member(member, set)))
    }

    pub(super) fn solve_member(&mut self, member: Term, set: Term, alternative: usize) -> bool {
        match self.args(set).iter().position(|&other| self.equal(member, other)) {
            Some(position) => alternative == position,
            None => self.unify(member, self.raw_arg(set, alternative)),
        }
    }

    pub(super) fn solve_kas(&mut self, a: Term, b: Term, alternative: usize) -> bool {
        let b = if alternative == 0 { Some(b) } else { self.swap_secrets(b) };
        b.is_some_and(|b| (0..2).all(|i| self.unify(self.raw_arg(a, i), self.raw_arg(b, i))))
    }

    /// Makes `kas(p, y)` an instance of `kas(kap(x), y)`, and returns `kas(kap(y), x)`.
    pub fn swap_secrets(&mut self, key: Term) -> Option<Term> {
        let (inner, outer) = match self.secrets(key) {
            Some(secrets) => secrets,
            None => {
                let inner = self.variable(self.field);
                let half = self.apply(Head::KAP, &[inner]);
                self.unify(self.raw_arg(key, 0), half).then_some((inner, self.arg(key, 1)))?
            }
        };
        let half = self.apply(Head::KAP, &[outer]);
        Some(self.apply(Head::KAS, &[half, inner]))
    }

    /// The `x` and `y` of `kas(kap(x), y)`.
    pub(super) fn secrets(&self, key: Term) -> Option<(Term, Term)> {
        let half = self.value(self.raw_arg(key, 0));
        (self.head(half) == Head::KAP).then(|| (self.arg(half, 0), self.arg(key, 1)))
    }
}
