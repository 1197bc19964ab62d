//! The axioms as a list of rewrite rules, with the built-in laws that they could interfere with spelt out.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Matching;
use crate::algebra::{Algebra, permutes};
use crate::prelude::{EXP, FIELD, KAP, KAS, KEYPAIR, PED, PKEY, PUB, SKEY, XOR};
use crate::{Axiom, Law, Name, Symbol, Term};

/// The variables of the built-in laws, under names that no symbol can have.
const BUILT_IN: [(&str, &str); 5] =
    [("Key'", PKEY), ("Text'", FIELD), ("Base'", SKEY), ("One'", SKEY), ("Other'", SKEY)];

pub struct System<'a> {
    pub algebra: Algebra<'a>,
    pub rules: Vec<Rule<'a>>,
    pub matching: Matching,
    by_head: FxHashMap<Name, Vec<usize>>,
    /// The heads of the equations that only permute their variables.
    permuted: FxHashSet<&'a Name>,
}

pub struct Rule<'a> {
    pub left: Term,
    pub right: Term,
    pub kind: Kind,
    /// Absent for a built-in law.
    pub axiom: Option<&'a Axiom>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Equation,
    /// `ped` cancels under the keys of a `keypair` axiom.
    Keypair,
    /// `ped` cancels under [`Rule::key`] and its public half, if it has one.
    PublicHalf,
    /// Two ways to write one value. It rewrites nothing, but an equation must treat both alike.
    Arrangement,
}

impl Rule<'_> {
    /// The variable for the secret key in a [`Kind::PublicHalf`] rule.
    pub fn key() -> Term {
        Term::name(BUILT_IN[0].0)
    }
}

impl<'a> System<'a> {
    pub fn new(symbols: &'a [Symbol], axioms: Vec<&'a Axiom>, matching: Matching) -> Self {
        let algebra = Algebra::new(symbols, axioms.iter().copied()).with_untyped(matching == Matching::Untyped);
        let [key, text, base, one, other] = BUILT_IN.map(|(name, _)| Term::name(name));
        let cancelling = |a: &Term, b: &Term, kind, axiom| {
            [[a, b], [b, a]].map(|[outer, inner]| Rule {
                left: Term::apply(PED, [outer.clone(), Term::apply(PED, [inner.clone(), text.clone()])]),
                right: text.clone(),
                kind,
                axiom,
            })
        };
        let swapping = |around: &dyn Fn(Term, Term) -> Term| Rule {
            left: around(one.clone(), other.clone()),
            right: around(other.clone(), one.clone()),
            kind: Kind::Arrangement,
            axiom: None,
        };
        let mut rules = vec![
            swapping(&|x, y| Term::apply(KAS, [Term::apply(KAP, [x]), y])),
            swapping(&|x, y| Term::apply(EXP, [Term::apply(EXP, [base.clone(), x]), y])),
        ];
        rules.extend(cancelling(&key, &Term::apply(PUB, [key.clone()]), Kind::PublicHalf, None));

        let mut permuted = FxHashSet::default();
        for axiom in axioms {
            match &axiom.law {
                Law::Equation { left, right } if permutes(algebra.signature(), left, right) => {
                    permuted.insert(&left.head);
                }
                Law::Equation { left, right } => {
                    rules.push(Rule {
                        left: left.clone(),
                        right: right.clone(),
                        kind: Kind::Equation,
                        axiom: Some(axiom),
                    });
                }
                Law::Keypair(one, other) => rules.extend(cancelling(one, other, Kind::Keypair, Some(axiom))),
                Law::Invertible { .. } | Law::Other(_) => {}
            }
        }
        let mut by_head: FxHashMap<Name, Vec<usize>> = FxHashMap::default();
        for (index, rule) in rules.iter().enumerate().filter(|(_, rule)| rule.kind != Kind::Arrangement) {
            by_head.entry(rule.left.head.clone()).or_default().push(index);
        }
        System { algebra, rules, matching, by_head, permuted }
    }

    /// The rules that rewrite a term with this head.
    pub fn rewriting(&self, head: &str) -> &[usize] {
        self.by_head.get(head).map_or(&[], Vec::as_slice)
    }

    /// Can a term with this head become one with another?
    pub fn is_defined(&self, head: &str) -> bool {
        self.by_head.contains_key(head) || head == XOR || head == KEYPAIR
    }

    /// Can a term with this head be written with other arguments, and not just with the same two swapped?
    pub fn regroups(&self, head: &Name) -> bool {
        self.algebra.structure(head).0 || head == EXP || head == KAS || self.permuted.contains(head)
    }

    /// The type of a variable. Each `'` after a name makes another variable of the same type.
    pub fn variable_type(&self, name: &str) -> Option<&'a str> {
        let stem = name.trim_end_matches('\'');
        let primes = name.len() - stem.len();
        // A copy has two more primes, so an odd number marks a built-in law's variable.
        if primes % 2 == 1 {
            return BUILT_IN.iter().find(|(own, _)| own.strip_suffix('\'') == Some(stem)).map(|&(_, ty)| ty);
        }
        self.algebra.signature().get(stem).filter(|symbol| symbol.is_variable()).map(|symbol| symbol.ty.as_str())
    }

    pub fn is_variable(&self, term: &Term) -> bool {
        term.as_name().is_some_and(|name| self.variable_type(name).is_some())
    }

    /// The term with other variables, which no rule has.
    pub fn copy(&self, term: &Term) -> Term {
        term.substitute(&|name| self.variable_type(name).map(|_| Term::name(format!("{name}''"))))
    }
}

/// The term with its subterm number `position`, counted as [`Term::subterms`] does, replaced.
pub fn replace(term: &Term, position: usize, by: &Term) -> Term {
    fn walk(term: &Term, next: &mut usize, position: usize, by: &Term) -> Term {
        *next += 1;
        if *next == position + 1 {
            return by.clone();
        }
        Term::apply(term.head.clone(), term.args.iter().map(|arg| walk(arg, next, position, by)))
    }
    walk(term, &mut 0, position, by)
}
