//! What the terms of a protocol may stand for when it runs as written.

use cil::prelude::{BITWISE, EXP};
use cil::roles::{Likeness, Roles};
use cil::{Axiom, Law, Spec, Term};
use rustc_hash::FxHashSet;

pub struct Meanings<'s> {
    likeness: Likeness,
    /// Those of the protocol and its environments.
    axioms: Vec<&'s Axiom>,
}

impl<'s> Meanings<'s> {
    pub fn new(spec: &'s Spec, roles: &Roles) -> Self {
        let mut likeness = Likeness::anywhere(roles, roles.statements(spec));
        let agents = spec.environments.iter().flat_map(|environment| &environment.agents);
        for (variable, value) in agents.flat_map(|agent| &agent.bindings).filter(|(_, value)| !value.args.is_empty()) {
            likeness.join(&Term::name(variable.clone()), value);
        }
        Meanings { likeness, axioms: super::uncovered::all_axioms(spec) }
    }

    /// The equations for the term's function, each with its two sides. Those of the operators are left out.
    pub fn equations(&self, term: &Term) -> impl Iterator<Item = (&'s Axiom, &'s Term, &'s Term)> {
        let is_operator = term.head == EXP || BITWISE.contains(&term.head.as_str());
        self.axioms.iter().filter_map(move |&axiom| match &axiom.law {
            Law::Equation { left, right } if left.head == term.head && !is_operator => Some((axiom, left, right)),
            _ => None,
        })
    }

    /// The terms that it is set equal to. If an equation may rewrite one, also all that this could give or bring out.
    pub fn of<'t>(&'t self, term: &'t Term) -> Vec<&'t Term> {
        let (mut values, mut seen, mut pending) = (Vec::new(), FxHashSet::default(), vec![(term, false)]);
        while let Some((term, is_inside)) = pending.pop() {
            for value in self.likeness.of(term).iter().filter(|&value| seen.insert((value, is_inside))) {
                values.push(value);
                let mut opens = is_inside;
                for (_, left, right) in self.equations(value) {
                    let is_piece = left.subterms().any(|piece| piece == right);
                    opens |= is_piece;
                    pending.extend((!is_piece).then_some((right, false)));
                }
                pending.extend(value.args.iter().filter(|_| opens).map(|arg| (arg, true)));
            }
        }
        values
    }
}
