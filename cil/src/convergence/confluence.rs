//! Critical pairs. Where the left side of one rule unifies with a part of another's, the unified term can be rewritten
//! in two ways, and both must lead to the same normal form.
//!
//! One kind of overlap does not count. A left side such as `check(ped(sk(U),X))` speaks of a ciphertext, and a
//! `ped`, `se` or `sd` that cancels against its plaintext `X` is none. If that left side is a cancellation itself, the
//! overlap shows whether a key has two inverses. That is no mistake, but rewriting does not decide it.

use rustc_hash::FxHashSet;

use super::system::{Kind, Rule, System, replace};
use super::unify::{Unifier, unify};
use super::{Blamed, Fault, Matching};
use crate::limits::MAX_TERM_SIZE;
use crate::prelude::CIPHERS;
use crate::{Name, Term};

/// The most steps of unification for all pairs together.
const FUEL: usize = 2_000_000;

/// Returns the rules whose overlaps could not all be listed or judged.
pub fn check(system: &System) -> Result<Vec<usize>, Blamed> {
    let copies: Vec<_> = system.rules.iter().map(|rule| system.copy(&rule.left)).collect();
    let (mut open, mut steps) = (Vec::new(), 0);
    for (outer, rule) in system.rules.iter().enumerate() {
        for (position, part) in rule.left.subterms().enumerate() {
            for &inner in system.rewriting(&part.head) {
                let other = &system.rules[inner];
                let is_built_in = [rule, other].iter().all(|rule| match system.matching {
                    Matching::Typed => rule.axiom.is_none(),
                    _ => rule.axiom.is_none_or(|axiom| axiom.source.is_none()),
                });
                let is_cancelled = position > 0 && is_cancelled_text(system, part, other);
                if is_built_in || position == 0 && inner > outer || is_cancelled && !rule.is_cancellation() {
                    continue;
                } else if steps > FUEL {
                    return Ok((outer..system.rules.len()).chain(open).collect());
                }
                let unifiers = unify(system, part, &copies[inner]);
                steps += unifiers.steps;
                let mut judged = unifiers.complete;
                for unifier in &unifiers.found {
                    let overlap = Overlap { system, outer: rule, position, inner: other, unifier };
                    judged &= match overlap.join() {
                        Err(_) if is_cancelled => false,
                        joined => joined.map_err(|fault| (vec![outer, inner], fault))?,
                    };
                }
                if !judged {
                    open.push(outer.max(inner));
                }
            }
        }
    }
    Ok(open)
}

/// Would the rule apply to this part of a left side only by cancelling a cipher against its plaintext variable?
fn is_cancelled_text(system: &System, part: &Term, rule: &Rule) -> bool {
    text(part).is_some_and(|text| system.is_variable(text)) && rule.is_cancellation()
}

/// What a cipher is applied to.
fn text(term: &Term) -> Option<&Term> {
    term.args.get(1).filter(|_| CIPHERS.contains(&term.head.as_str()))
}

impl Rule<'_> {
    fn is_cancellation(&self) -> bool {
        text(&self.left).and_then(text) == Some(&self.right)
    }
}

/// The inner rule, with its variables copied, applies at this position of the outer one's left side.
struct Overlap<'o, 'a> {
    system: &'o System<'a>,
    outer: &'o Rule<'a>,
    position: usize,
    inner: &'o Rule<'a>,
    unifier: &'o Unifier,
}

impl Overlap<'_, '_> {
    /// `Ok(false)` if it cannot be told whether the two results are equal.
    fn join(&self) -> Result<bool, Fault> {
        let Overlap { system, outer, position, inner, unifier } = *self;
        let results = [outer.right.clone(), replace(&outer.left, position, &system.copy(&inner.right))];
        let results = results.map(|result| unifier.apply(&result));
        if results[0] == results[1] {
            return Ok(true);
        }

        let term = unifier.apply(&outer.left);
        let mut algebra = system.algebra.clone();
        let variable = |part: &Term| {
            let new = unifier.new.iter().find(|(name, _)| *name == part.head).map(|(_, ty)| ty.clone());
            Some((part.head.clone(), new.or_else(|| system.variable_type(&part.head).map(Name::from))?))
        };
        term.subterms().filter_map(variable).for_each(|(name, ty)| algebra.declare_variable(name, ty));
        // The law of `pub` overlaps only for the keys that it applies to, so those are taken as they stand.
        let keys = [(outer, Rule::key()), (inner, system.copy(&Rule::key()))];
        for (_, key) in keys.iter().filter(|(rule, _)| rule.kind == Kind::PublicHalf) {
            let key = unifier.apply(key);
            if !algebra.has_public_half(&key) {
                return Ok(true);
            }
            key.subterms().filter_map(variable).for_each(|(name, ty)| algebra.declare(name, ty));
        }

        let is_small = |value: &Term| value.subterms().nth(MAX_TERM_SIZE).is_none();
        let [Some(one), Some(other)] = results.map(|result| algebra.normalize(&result).ok().filter(is_small)) else {
            return Ok(false);
        };
        if one == other {
            return Ok(true);
        } else if [&term, &one, &other].into_iter().any(|value| algebra.undecided(value).is_some()) {
            return Ok(false);
        }
        let names = plain_names(&term);
        let rename = |term: Term| term.substitute(&|name| crate::algebra::bound(&names, name).cloned());
        Err(Fault::Overlap { term: rename(term), results: Box::new([one, other].map(rename)) })
    }
}

/// A name for each variable of the term, with no more primes than it takes to tell them apart.
fn plain_names(term: &Term) -> Vec<(Name, Term)> {
    let (mut seen, mut taken) = (FxHashSet::default(), FxHashSet::default());
    let mut names: Vec<_> = term.subterms().map(|part| &part.head).filter(|&name| seen.insert(name)).collect();
    names.sort_by_key(|name| name.contains('\''));
    let plain = |name: &Name| {
        let mut plain = if name.starts_with('\'') { "Z" } else { name.trim_end_matches('\'') }.to_owned();
        while !taken.insert(plain.clone()) {
            plain.push('\'');
        }
        (name.clone(), Term::name(plain))
    };
    names.into_iter().map(plain).collect()
}
