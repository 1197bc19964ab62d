//! Innermost rewriting to normal form.

use smallvec::smallvec;

use super::{Algebra, Diverges, Rewrite, bound};
use crate::prelude::{CAT, CIPHERS, EXP, KAP, KAS, KEYPAIR, PED, PK, PKEY, PUB, SK, TRUE, XOR, ZERO};
use crate::{Name, Property, Symbol, Term};

/// The rewrites, operands and matching choices that one evaluator may go through.
const FUEL: usize = 1_000_000;
/// The most rewrites that may wait on each other.
const MAX_NESTING: usize = 128;
/// The most operands that regrouping may put in one chain, which is as deep as it is long.
const MAX_CHAIN: usize = 4096;

/// One bounded piece of rewriting.
#[derive(Debug)]
pub struct Evaluator<'e, 'a> {
    pub(super) algebra: &'e Algebra<'a>,
    fuel: usize,
    nesting: usize,
    cancelled: bool,
}

impl<'a> Algebra<'a> {
    pub fn evaluator(&self) -> Evaluator<'_, 'a> {
        Evaluator { algebra: self, fuel: FUEL, nesting: 0, cancelled: false }
    }

    /// Is the function associative, and is it commutative?
    pub fn structure(&self, function: &str) -> (bool, bool) {
        let declared = |symbol: &Symbol| (symbol.has(Property::Assoc), symbol.has(Property::Comm));
        match function {
            CAT => (true, false),
            XOR => (true, true),
            _ => {
                self.signature().get(function).filter(|symbol| symbol.args.len() == 2).map_or((false, false), declared)
            }
        }
    }

    /// Does the law of `pub` apply to this key, or to some of its instances? It does not to a function that already has
    /// a partner, or anyone could decrypt with the `pub` of a public key.
    pub fn has_public_half(&self, key: &Term) -> bool {
        let is_paired = self.laws.keypairs.iter().any(|[side, _]| side.head == key.head);
        !is_paired && ![PK, SK, PUB].contains(&key.head.as_str()) && self.admits(key, PKEY)
    }

    /// Does every instance of this normal form have its head?
    fn keeps_head(&self, term: &Term) -> bool {
        let head = term.head.as_str();
        let may_change = self.is_variable(head) || [PED, XOR].contains(&head) || self.laws.rewrites.contains_key(head);
        !(may_change && term.subterms().any(|part| self.is_variable(&part.head)))
    }
}

impl Evaluator<'_, '_> {
    /// The normal form of a term, after each name for which `value` gives a normal form is replaced by it.
    pub fn evaluate(&mut self, term: &Term, value: &dyn Fn(&Name) -> Option<Term>) -> Result<Term, Diverges> {
        if let Some(name) = term.as_name() {
            return value(name).map_or_else(|| self.rewrite(term.clone()), Ok);
        }
        let mut args = ecow::EcoVec::with_capacity(term.args.len());
        for arg in &term.args {
            args.push(self.evaluate(arg, value)?);
        }
        self.reduce(Term { head: term.head.clone(), args })
    }

    /// Has `ped`, `se` or `sd` cancelled in anything evaluated so far?
    pub fn cancelled(&self) -> bool {
        self.cancelled
    }

    pub(super) fn spend(&mut self, fuel: usize, function: &Name) -> Result<(), Diverges> {
        let left = self.fuel.checked_sub(fuel).filter(|_| self.nesting <= MAX_NESTING);
        self.fuel = left.ok_or_else(|| Diverges { function: function.clone() })?;
        Ok(())
    }

    /// The normal form of a term whose arguments are in normal form.
    pub(super) fn reduce(&mut self, term: Term) -> Result<Term, Diverges> {
        match (term.head.as_str(), &*term.args) {
            (PED, [outer, body])
                if body.head == PED && body.args.len() == 2 && self.is_keypair(outer, &body.args[0])? =>
            {
                self.cancelled = true;
                return Ok(body.args[1].clone());
            }
            (KEYPAIR, [one, other]) => {
                let own = |a: &Term, b: &Term| a.head == PK && b.head == SK && a.args == b.args;
                if own(one, other) || own(other, one) || self.is_keypair(one, other)? {
                    return Ok(Term::name(TRUE));
                }
            }
            _ => {}
        }
        let term = self.arrange(term)?;
        self.rewrite(term)
    }

    /// Are the keys a pair by the law of `pub` or by a `keypair` axiom?
    fn is_keypair(&mut self, one: &Term, other: &Term) -> Result<bool, Diverges> {
        let algebra = self.algebra;
        let halves = |public: &Term, key| {
            public.head == PUB
                && public.args.first() == Some(key)
                && algebra.has_public_half(key)
                && algebra.keeps_head(key)
        };
        if halves(one, other) || halves(other, one) {
            return Ok(true);
        }
        for &[first, second] in &algebra.laws.keypairs {
            let pairs = smallvec![(first, one.clone()), (second, other.clone())];
            if self.each_match(pairs, Vec::new(), &mut |_, _| Ok(Some(())))?.is_some() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Puts the top of a term into its canonical arrangement.
    fn arrange(&mut self, mut term: Term) -> Result<Term, Diverges> {
        let (associative, commutative) = self.algebra.structure(&term.head);
        let nests_left = term.args.first().is_some_and(|first| first.head == term.head);
        if associative && (commutative || nests_left) {
            let mut operands = term.operands(&term.head);
            self.spend(if operands.len() > MAX_CHAIN { usize::MAX } else { operands.len() }, &term.head)?;
            if commutative {
                operands.sort();
            }
            if term.head == XOR {
                let odd = operands.chunk_by(|a, b| a == b).filter(|same| same.len() % 2 == 1 && same[0].head != ZERO);
                operands = odd.map(|same| same[0]).collect();
            }
            return Ok(Term::chain(&term.head, operands.into_iter().cloned()).unwrap_or_else(|| Term::name(ZERO)));
        } else if term.head == EXP && nests_left {
            let (base, mut exponents) = term.power();
            self.spend(exponents.len(), &term.head)?;
            exponents.sort();
            return Ok(base.raised(exponents));
        } else if commutative {
            term.args.make_mut().sort();
        } else if let Some(swapped) = swap_secrets(&term) {
            return Ok(swapped.min(term));
        } else if term.args.len() > 1 && self.algebra.declared.contains_key(&term.head) {
            term.args.make_mut().sort();
            if term.args.windows(2).any(|pair| pair[0] == pair[1]) {
                term.args = term.args.chunk_by(|a, b| a == b).map(|same| same[0].clone()).collect();
            }
        }
        Ok(term)
    }

    /// Applies the first equation that matches the whole term.
    fn rewrite(&mut self, term: Term) -> Result<Term, Diverges> {
        let Some(rewrites) = self.algebra.laws.rewrites.get(term.head.as_str()) else { return Ok(term) };
        for rewrite in rewrites {
            self.spend(1, &term.head)?;
            self.nesting += 1;
            let result = self.each_match(smallvec![(rewrite.left, term.clone())], Vec::new(), &mut |this, bindings| {
                this.right_side(rewrite, &term, &|name| bound(&bindings, name).cloned())
            });
            self.nesting -= 1;
            if let Some(result) = result? {
                self.cancelled |= CIPHERS.contains(&term.head.as_str());
                return Ok(result);
            }
        }
        Ok(term)
    }

    fn right_side(
        &mut self,
        rewrite: &Rewrite,
        term: &Term,
        value: &dyn Fn(&Name) -> Option<Term>,
    ) -> Result<Option<Term>, Diverges> {
        if !rewrite.ordered {
            return self.evaluate(rewrite.right, value).map(Some);
        }
        let args = rewrite.right.args.iter().map(|arg| self.evaluate(arg, value)).collect::<Result<_, _>>()?;
        let permuted = self.arrange(Term { head: term.head.clone(), args })?;
        (permuted < *term).then(|| self.reduce(permuted)).transpose()
    }
}

/// `kas(kap(Y),X)`, if the term is `kas(kap(X),Y)`. As with `exp`, the types of the secrets do not matter.
pub(super) fn swap_secrets(term: &Term) -> Option<Term> {
    let (KAS, [half, outer]) = (term.head.as_str(), &*term.args) else { return None };
    let (KAP, [inner]) = (half.head.as_str(), &*half.args) else { return None };
    Some(Term::apply(KAS, [Term::apply(KAP, [outer.clone()]), inner.clone()]))
}
