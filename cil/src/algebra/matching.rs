//! Matching modulo the built-in arrangements.
//!
//! A pattern `f(p,q)` matches a value if `p` and `q` match the arguments in one of the ways to write the value as an
//! application of `f`. A sum with one unknown side is solved for that side instead, as `xor` is its own inverse.

use smallvec::SmallVec;

use super::normal::swap_secrets;
use super::{Algebra, Bindings, Diverges, Evaluator, bound};
use crate::Term;
use crate::prelude::{EXP, XOR};

/// Patterns, each with the normal form that it has yet to match.
type Pairs<'p> = SmallVec<[(&'p Term, Term); 6]>;

/// Takes a match, and returns a result to end the search.
type Found<'f, 'e, 'a, T> = dyn FnMut(&mut Evaluator<'e, 'a>, Bindings) -> Result<Option<T>, Diverges> + 'f;

/// The lists of arguments from which the head of a left side makes it, as powers and `kas` can be rearranged.
pub fn argument_lists(left: &Term) -> Vec<Vec<Term>> {
    let (base, exponents) = left.power();
    let without = |last: usize| base.raised(exponents[..last].iter().chain(&exponents[last + 1..]).copied());
    let powers = (0..exponents.len().saturating_sub(1)).map(|last| vec![without(last), exponents[last].clone()]);
    let swapped = swap_secrets(left).map(|key| key.args.to_vec());
    [left.args.to_vec()].into_iter().chain(powers).chain(swapped).collect()
}

impl Algebra<'_> {
    /// Every pair of normal forms to which the head of this normal form can be applied to give it without any
    /// cancelling, shortest left side first. `None` if its own arguments are the only way.
    pub fn splits<'t>(&self, value: &'t Term) -> Option<Box<dyn Iterator<Item = [Term; 2]> + 't>> {
        let [left, right] = &*value.args else { return None };
        let own = || [left.clone(), right.clone()];
        let join = |operands: Vec<&Term>| Term::chain(&value.head, operands.into_iter().cloned());
        Some(match self.structure(&value.head) {
            (true, false) => {
                let operands = value.operands(&value.head);
                let cut = move |at| Some([join(operands[..at].to_vec())?, join(operands[at..].to_vec())?]);
                Box::new((1..).map_while(cut))
            }
            (true, true) => {
                let operands = value.operands(&value.head);
                let subsets = 1..u64::MAX >> 64usize.saturating_sub(operands.len());
                Box::new(subsets.filter_map(move |subset| {
                    let side = |chosen| {
                        let on_side = |&(i, _): &(usize, _)| (i < 64 && subset >> i & 1 == 1) == chosen;
                        join(operands.iter().copied().enumerate().filter(on_side).map(|(_, term)| term).collect())
                    };
                    Some([side(true)?, side(false)?])
                }))
            }
            (false, true) => Box::new([own(), [right.clone(), left.clone()]].into_iter()),
            (false, false) if value.head == EXP => {
                let (base, exponents) = value.power();
                Box::new((0..exponents.len()).rev().map(move |last| {
                    let mut others = exponents.clone();
                    let last = others.remove(last);
                    [base.raised(others), last.clone()]
                }))
            }
            (false, false) => {
                let swapped = swap_secrets(value)?;
                Box::new([own(), [swapped.args[0].clone(), swapped.args[1].clone()]].into_iter())
            }
        })
    }
}

impl crate::Signature<'_> {
    /// Do the bindings cover every variable of the pattern?
    pub fn is_bound(&self, pattern: &Term, bindings: &Bindings) -> bool {
        match pattern.as_name() {
            Some(name) => bound(bindings, name).is_some() || !self.is_variable(name),
            None => pattern.args.iter().all(|arg| self.is_bound(arg, bindings)),
        }
    }
}

impl<'e, 'a> Evaluator<'e, 'a> {
    /// Passes `found` each way to match all the pairs of a pattern and a normal form, until it returns a result.
    pub(super) fn each_match<T>(
        &mut self,
        mut pairs: Pairs,
        mut bindings: Bindings,
        found: &mut Found<'_, 'e, 'a, T>,
    ) -> Result<Option<T>, Diverges> {
        let algebra = self.algebra;
        while !pairs.is_empty() {
            // Sums come last, when the most variables are bound.
            let next = pairs.iter().rposition(|(pattern, _)| pattern.head != XOR).unwrap_or(0);
            let (pattern, value) = pairs.remove(next);
            let variable = pattern.as_name().and_then(|name| algebra.signature().get(name)).filter(|s| s.is_variable());
            if let Some(variable) = variable {
                match bound(&bindings, &variable.name) {
                    Some(earlier) if *earlier == value => {}
                    None if algebra.admits(&value, &variable.ty) => bindings.push((variable.name.clone(), value)),
                    _ => return Ok(None),
                }
            } else if let (XOR, [left, right]) = (pattern.head.as_str(), &*pattern.args)
                && let Some((known, unknown)) = [(left, right), (right, left)]
                    .into_iter()
                    .find(|(side, _)| algebra.signature().is_bound(side, &bindings))
            {
                let known = self.evaluate(known, &|name| bound(&bindings, name).cloned())?;
                pairs.push((unknown, self.reduce(Term::apply(XOR, [value, known]))?));
            } else if pattern.head != value.head || pattern.args.len() != value.args.len() {
                return Ok(None);
            } else if let Some(splits) = algebra.splits(&value) {
                for args in splits {
                    self.spend(1, &value.head)?;
                    let mut pairs = pairs.clone();
                    pairs.extend(pattern.args.iter().zip(args).rev());
                    if let Some(result) = self.each_match(pairs, bindings.clone(), found)? {
                        return Ok(Some(result));
                    }
                }
                return Ok(None);
            } else if pattern.args.iter().zip(&value.args).any(|(pattern, value)| clashes(pattern, value)) {
                return Ok(None);
            } else {
                pairs.extend(pattern.args.iter().zip(value.args.iter().cloned()).rev());
            }
        }
        found(self, bindings)
    }
}

/// Do the heads alone rule out a match? Most tries end here, before any type is looked up.
fn clashes(pattern: &Term, value: &Term) -> bool {
    !pattern.args.is_empty() && pattern.head != value.head && pattern.head != XOR
}
