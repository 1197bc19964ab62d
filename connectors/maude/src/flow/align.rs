//! Aligning the terms that might be equal. Nothing is substituted, so this finds more than unification would.

use std::collections::{BTreeMap, BTreeSet};

use cil::prelude::{BITWISE, CAT, EXP, KAP, KAS, SKEY, TAPE, XOR, ZERO};
use cil::{Name, Property, Term};

use super::sharing::id;
use super::{Flow, Leaf};
use crate::inverse::Layer;

impl Flow<'_> {
    pub(super) fn align_all(&mut self, terms: &[Term]) {
        terms.iter().for_each(|term| drop(self.sharing.share(term)));
        let compounds: Vec<Term> = self.sharing.terms().filter(|term| !term.args.is_empty()).cloned().collect();
        let mut by_head: BTreeMap<&Name, BTreeSet<&Term>> = BTreeMap::new();
        for term in compounds.iter().filter(|term| term.head != CAT) {
            by_head.entry(&term.head).or_default().insert(term);
        }
        for alike in by_head.values() {
            let pairs = self.new_pairs(&alike.iter().copied().collect::<Vec<_>>());
            self.pending.extend(pairs);
        }
        self.offer_halves(&by_head);
        while !self.pending.is_empty() {
            while let Some((one, other)) = self.pending.pop() {
                let (one, other) = (self.sharing.share(&one), self.sharing.share(&other));
                if self.aligned.insert((id(&one), id(&other))) {
                    self.meet(&one, &other);
                }
            }
            for class in (0..self.variables.len()).filter(|&variable| self.classes.find(variable) == variable) {
                let shapes: Vec<&Term> = self.class(class).flat_map(|member| &member.shapes).collect();
                let pairs = self.new_pairs(&shapes);
                self.pending.extend(pairs);
            }
        }
    }

    /// The pairs of these shared terms that might be equal, and have yet to be aligned.
    fn new_pairs(&self, terms: &[&Term]) -> Vec<(Term, Term)> {
        let pairs = (0..terms.len()).flat_map(|first| terms[first..].iter().map(move |&other| (terms[first], other)));
        let new =
            pairs.filter(|(one, other)| !self.aligned.contains(&(id(one), id(other))) && self.may_equal(one, other));
        new.map(|(one, other)| (one.clone(), other.clone())).collect()
    }

    /// A variable that a run raises to its secret may be any run's half, the attacker's own half, or a bare generator.
    fn offer_halves(&mut self, by_head: &BTreeMap<&Name, BTreeSet<&Term>>) {
        let with_head = |head: &str| by_head.get(&Name::from(head)).into_iter().flatten().copied();
        for (combine, make) in [(KAS, KAP), (EXP, EXP)] {
            let bases: Vec<&Term> = with_head(combine).filter_map(|term| term.args.first()).collect();
            for half in
                with_head(make).filter(|half| make == KAP || self.leaf(&half.args[0]).is_none()).collect::<Vec<_>>()
            {
                let Some((secret, generator)) = half.args.split_last() else { continue };
                let ty = if make == KAP { SKEY } else { self.type_of(secret) };
                let own: Name = format!(".exponent-{ty}").into();
                self.add_variable(own.clone(), ty);
                let own_half = Term::apply(make, generator.iter().cloned().chain([Term::name(own)]));
                let offers = [half.clone(), own_half].into_iter().chain(generator.iter().cloned());
                for (base, offer) in offers.flat_map(|offer| bases.iter().map(move |&base| (base, offer.clone()))) {
                    if let Some(Leaf::Variable(variable)) = self.leaf(base) {
                        self.variables[variable].solutions.insert(offer);
                    }
                }
            }
        }
    }

    /// Records what follows if two terms have one value.
    fn meet(&mut self, one: &Term, other: &Term) {
        match (self.leaf(one), self.leaf(other)) {
            (Some(Leaf::Variable(a)), Some(Leaf::Variable(b))) if self.may_equal(one, other) => {
                self.classes.union(a, b);
            }
            (Some(Leaf::Variable(variable)), _) if self.may_equal(one, other) => {
                self.variables[variable].shapes.insert(other.clone());
            }
            (_, Some(Leaf::Variable(_))) if self.may_equal(one, other) => self.meet(other, one),
            _ if self.is_reducible(one) || self.is_reducible(other) => {
                for (term, value) in [(one, other), (other, one)] {
                    if id(one) != id(other) {
                        self.solve(term, value.clone());
                    }
                    let results = self.equations.iter().filter(|(left, _)| left.head == term.head);
                    let results: Vec<_> = results.map(|&(_, right)| (right.clone(), value.clone())).collect();
                    self.pending.extend(
                        results
                            .into_iter()
                            .filter(|_| one.head != other.head && !BITWISE.contains(&term.head.as_str())),
                    );
                }
                if one.head == other.head {
                    self.pending.extend(self.argument_pairs(one, other));
                }
            }
            _ if self.may_equal(one, other) => self.pending.extend(self.argument_pairs(one, other)),
            _ => {}
        }
    }

    /// Solves `term = value` for each variable under `xor` and arithmetic.
    fn solve(&mut self, term: &Term, value: Term) {
        if let Some(Leaf::Variable(variable)) = self.leaf(term) {
            self.variables[variable].solutions.insert(value);
        } else if BITWISE.contains(&term.head.as_str()) {
            for (position, layer) in (0..2).filter_map(|position| Some((position, Layer::of(term, position)?))) {
                let undone = Term::apply(layer.function, layer.arrange(value.clone(), layer.other.clone()));
                self.solve(&term.args[position], undone);
            }
        }
    }

    /// Is the function's value the same for some other order of its arguments?
    fn is_unordered(&self, head: &Name) -> bool {
        let signature = &self.model.theory.signature;
        [EXP, KAS, XOR].contains(&head.as_str())
            || head.ends_with('\'')
            || head != CAT && (signature.has(head, Property::Comm) || signature.has(head, Property::Assoc))
    }

    /// The parts that may meet in two terms with one head.
    fn argument_pairs(&self, one: &Term, other: &Term) -> Vec<(Term, Term)> {
        let all_pairs = |ones: Vec<Term>, others: Vec<Term>| -> Vec<(Term, Term)> {
            ones.iter().flat_map(|a| others.iter().map(move |b| (a.clone(), b.clone()))).collect()
        };
        if one.head == CAT && other.head == CAT {
            let (ones, others) = (one.items(), other.items());
            let fixed = self.fixed_prefix(&ones, &others);
            let mut pairs: Vec<_> =
                ones.iter().zip(&others).take(fixed).map(|(&a, &b)| (a.clone(), b.clone())).collect();
            let (ones, others) = (&ones[fixed..], &others[fixed..]);
            let tail = |items: &[&Term]| Term::chain(CAT, items.iter().copied().cloned());
            let pieces = |items: &[&Term]| {
                let tails = (0..items.len()).filter_map(|start| tail(&items[start..]));
                tails.chain(items.iter().copied().cloned()).collect()
            };
            match (ones, others) {
                ([_], _) | (_, [_]) => pairs.extend(tail(ones).zip(tail(others))),
                _ => pairs.extend(all_pairs(pieces(ones), pieces(others))),
            }
            pairs
        } else if BITWISE.contains(&one.head.as_str()) {
            // Operands may also cancel each other.
            let operands = |term: &Term| term.operands(&term.head).into_iter().cloned().collect();
            all_pairs(operands(one), operands(other))
        } else if self.is_unordered(&one.head) && one.head != EXP && one.head != KAS {
            all_pairs(one.args.to_vec(), other.args.to_vec())
        } else {
            one.args.iter().cloned().zip(other.args.iter().cloned()).collect()
        }
    }

    /// How many leading items of two concatenations are sure to stand opposite each other.
    fn fixed_prefix(&self, ones: &[&Term], others: &[&Term]) -> usize {
        ones.iter().zip(others).take_while(|(a, b)| !self.may_be_several(a) && !self.may_be_several(b)).count()
    }

    fn may_be_several(&self, item: &Term) -> bool {
        match self.leaf(item) {
            Some(Leaf::Variable(variable)) => self.model.theory.signature.is_subtype(TAPE, self.variables[variable].ty),
            _ => self.is_reducible(item) && !BITWISE.contains(&item.head.as_str()),
        }
    }

    /// False only if two shared terms differ for all values of their variables.
    fn may_equal(&self, one: &Term, other: &Term) -> bool {
        let pair = (id(one), id(other));
        if pair.0 == pair.1 {
            return true;
        } else if one.head != other.head || one.head == CAT {
            return self.are_alike(one, other);
        }
        let known = self.compatible.borrow().get(&pair).copied();
        known.unwrap_or_else(|| {
            let are_alike = self.are_alike(one, other);
            *self.compatible.borrow_mut().entry(pair).or_insert(are_alike)
        })
    }

    fn are_alike(&self, one: &Term, other: &Term) -> bool {
        let is_subtype = |a, b| self.model.theory.signature.is_subtype(self.type_of(a), self.type_of(b));
        let is_open = |term| matches!(self.leaf(term), Some(Leaf::Variable(_) | Leaf::Principal));
        let is_shapeless = |term: &Term| self.is_reducible(term) || term.head == ZERO || term.head == EXP;
        let takes = |variable, value| is_open(variable) && (is_subtype(value, variable) || is_shapeless(value));
        if takes(one, other) || takes(other, one) || self.is_reducible(one) || self.is_reducible(other) {
            true
        } else if one.head == CAT && other.head == CAT {
            let (ones, others) = (one.items(), other.items());
            let fixed = self.fixed_prefix(&ones, &others);
            (fixed == ones.len()) == (fixed == others.len())
                && ones.iter().zip(&others).take(fixed).all(|(a, b)| self.may_equal(a, b))
        } else {
            let mut args = one.args.iter().zip(&other.args);
            one.head == other.head && (self.is_unordered(&one.head) || args.all(|(a, b)| self.may_equal(a, b)))
        }
    }
}
