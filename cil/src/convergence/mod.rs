//! Do the equations give every term one normal form?
//!
//! They do if rewriting terminates and every critical pair is joinable (Knuth and Bendix, 1970), both taken modulo the
//! built-in arrangements of [`crate::algebra`]. Only then is "the same normal form" the same as "equal by the axioms",
//! which every proof about a protocol rests on.

mod confluence;
mod loops;
mod system;
mod termination;
#[cfg(test)]
mod tests;
mod unify;

use std::fmt;

use crate::{Axiom, Spec, Term};
use system::System;

/// Why the equations may not give every term one normal form.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct Problem {
    /// An index into [`Spec::environments`], if it takes that environment's axioms.
    pub environment: Option<usize>,
    /// The axioms involved, at least one. The last written comes first, and the prelude's last.
    pub axioms: Vec<Axiom>,
    pub fault: Fault,
}

/// A variable in these terms has the name of an axiom's variable, perhaps with `'` added.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fault {
    /// Each term rewrites to the next, and the last holds an instance of the first.
    Loops { steps: Vec<Term> },
    /// Rewriting `left` can lead back to it through `call`, and no argument is seen to shrink on the way.
    MayLoop { left: Term, call: Term },
    /// The term rewrites to two different normal forms.
    Overlap { term: Term, results: Box<[Term; 2]> },
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.fault.explain(&Term::to_string))
    }
}

impl Fault {
    /// The fault in one sentence, with each term as `show` writes it.
    pub fn explain(&self, show: &dyn Fn(&Term) -> String) -> String {
        match self {
            Fault::Loops { steps } => {
                let steps: Vec<_> = steps.iter().map(show).collect();
                format!("rewriting never ends: {} -> ...", steps.join(" -> "))
            }
            Fault::MayLoop { left, call } => format!(
                "cannot show that rewriting ends: {} leads to {}, and from there back, with no argument getting smaller",
                show(left),
                show(call)
            ),
            Fault::Overlap { term, results } => {
                let [one, other] = &**results;
                format!("{} has two values: it rewrites to {} and to {}", show(term), show(one), show(other))
            }
        }
    }
}

/// Which values a variable of an axiom matches, beside those of its type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Matching {
    Typed,
    /// Bits are in play, so any two atomic types but those of principals have values in common.
    WithBits,
    Untyped,
}

/// Checks the spec's axioms, alone and together with those of each environment.
///
/// Returns the axioms that this check does not cover, with which equal values may still have different normal forms:
/// those that are no rewrites, and those whose overlaps cannot all be listed.
pub fn check(spec: &Spec) -> Result<Vec<&Axiom>, Problem> {
    check_with(spec, Matching::Typed)
}

/// The same where variables match more. The prelude's axioms are then not checked against each other.
pub fn check_with(spec: &Spec, matching: Matching) -> Result<Vec<&Axiom>, Problem> {
    let extended = spec.environments.iter().enumerate().filter(|(_, environment)| !environment.axioms.is_empty());
    let scenarios = extended.map(|(index, environment)| (Some(index), &environment.axioms[..]));
    let mut uncovered: Vec<&Axiom> = Vec::new();
    for (environment, extra) in [(None, &[][..])].into_iter().chain(scenarios) {
        let system = System::new(&spec.symbols, spec.axioms.iter().chain(extra).collect(), matching);
        let open = termination::check(&system).and_then(|()| confluence::check(&system));
        let open = open.map_err(|(mut rules, fault)| {
            rules.sort_unstable_by(|a, b| b.cmp(a));
            rules.dedup();
            let mut axioms: Vec<_> = rules.into_iter().filter_map(|rule| system.rules[rule].axiom).cloned().collect();
            axioms.dedup();
            axioms.sort_by_key(|axiom| axiom.source.is_none());
            Problem { environment, axioms, fault }
        })?;
        uncovered.extend(system.algebra.undecided_axioms());
        uncovered.extend(open.into_iter().filter_map(|rule| system.rules[rule].axiom));
    }
    let mut seen = rustc_hash::FxHashSet::default();
    uncovered.retain(|axiom| seen.insert(std::ptr::from_ref(*axiom)));
    Ok(uncovered)
}

/// A fault with the indices of the rules that cause it.
type Blamed = (Vec<usize>, Fault);
