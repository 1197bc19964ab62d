//! The values from which the attacker's choices are drawn.
//!
//! The plain ones are the names, and the parts of all that was sent or is held. The attacker's own values are
//! interchangeable until they are used, so one unused value of each type stands for all. If no function in play yields
//! a value of a type, every other value of that type behaves as an unused one, and so the plain values are enough.
//! Other types also take invented values: one function applied to values that the attacker has.

use std::collections::BTreeSet;

use super::Node;
use crate::algebra::Algebra;
use crate::prelude::{ATOM, BITWISE, CAT, OBJECT, XOR, ZERO};
use crate::roles::{Origin, Roles, Step};
use crate::theory::Theory;
use crate::trace::{Event, Trace, ValueKind};
use crate::{Name, Spec, Statement, Symbol, Term};

pub struct Pool<'a> {
    theory: Theory<'a>,
    spec: &'a Spec,
}

/// The values on offer in one state.
pub struct Offer {
    pub plain: Vec<Term>,
    /// The attacker's values that no run has been given yet, by type.
    pub unused: Vec<Vec<Term>>,
    pub invented: Vec<Term>,
}

impl<'a> Pool<'a> {
    pub fn new(spec: &'a Spec, roles: &Roles) -> Self {
        Pool { theory: Theory::new(spec, roles), spec }
    }

    pub fn type_of(&self, variable: &Name) -> &'a str {
        self.theory.signature.get(variable).map_or(OBJECT, |symbol| &symbol.ty)
    }

    pub fn is_principal(&self, variable: &Name) -> bool {
        self.theory.signature.is_principal(variable)
    }

    fn has_bits(&self) -> bool {
        BITWISE.iter().any(|operator| self.theory.has(operator))
    }

    /// Are the plain values enough for every variable whose value the attacker chooses?
    pub fn has_only_names(&self, roles: &Roles) -> bool {
        let is_yielded = |ty: &str| {
            let yields =
                |function: &Symbol| !function.args.is_empty() && self.theory.signature.is_subtype(&function.ty, ty);
            self.theory.functions().any(yields)
                || roles.families.iter().any(|family| self.theory.signature.is_subtype(&family.ty, ty))
        };
        let is_assigned = |step: &Step, variable: &Name| {
            let names = |side: &Term| side.as_name() == Some(variable);
            step.tests.iter().any(|test| matches!(test, Statement::Equal(left, right) if names(left) || names(right)))
                && !step.receive.iter().flat_map(|message| &message.fields).flat_map(Term::subterms).any(names)
        };
        let mut chosen = roles.roles.iter().flat_map(|role| {
            let public = role.parameters.iter().filter(|held| held.origin == Origin::Public).map(|held| &held.variable);
            let learned =
                role.steps.iter().flat_map(|step| step.learned.iter().filter(|name| !is_assigned(step, name)));
            public.chain(learned)
        });
        let mut axioms = self.spec.axioms.iter().chain(self.spec.environments.iter().flat_map(|found| &found.axioms));
        let is_plain = !self.has_bits() && axioms.all(|axiom| axiom.source.is_none());
        is_plain && chosen.all(|variable| !is_yielded(self.type_of(variable)))
    }

    pub fn offer(&self, cast: &Trace, node: &Node) -> Offer {
        let (state, scene) = (&node.state, node.state.scene);
        let algebra = scene.algebra();
        let constants = self.theory.functions().filter(|symbol| symbol.args.is_empty()).map(|symbol| &symbol.name);
        let made = cast.values.iter().filter(|value| value.kind != ValueKind::Attacker).map(|value| &value.name);
        let names = constants.chain(made).chain(self.theory.numerals()).cloned().map(Term::name);
        let given = scene.environment.iter().flat_map(|found| &found.exposed).flat_map(|term| algebra.normalize(term));
        let bound = node.events.iter().flat_map(|event| match event {
            Event::Fire { bindings, .. } => &bindings[..],
            _ => &[],
        });
        let held = state.runs.iter().flat_map(|run| &run.slots).chain(bound.map(|(_, value)| value));
        let mut plain = BTreeSet::from_iter(self.has_bits().then(|| Term::name(ZERO)));
        for term in names.chain(given).chain(held.chain(&node.sent).cloned()).filter(|term| scene.is_value(term)) {
            plain.extend(parts(&term));
        }

        let own = cast.values.iter().filter(|value| value.kind == ValueKind::Attacker);
        let mut own: Vec<_> = own.filter(|value| !plain.contains(&Term::name(value.name.clone()))).collect();
        own.sort_by_key(|value| &value.ty);
        let of_type = own.chunk_by(|one, other| one.ty == other.ty);
        let unused: Vec<Vec<_>> =
            of_type.map(|same| same.iter().map(|own| Term::name(own.name.clone())).collect()).collect();

        let mut invented = BTreeSet::new();
        if node.inventions > 0 {
            let had = plain.iter().chain(unused.iter().map(|same| &same[0]));
            let had: Vec<_> =
                had.filter(|value| algebra.fits(value, ATOM) && state.attacker.derive(value).is_some()).collect();
            invented.extend(self.inventions(algebra, &had).filter(|value| !plain.contains(value)));
        }
        Offer { plain: plain.into_iter().collect(), unused, invented: invented.into_iter().collect() }
    }

    /// Each function of one or two arguments on these atoms, with a name among two, and each sum of three names.
    fn inventions(&self, algebra: &Algebra, had: &[&Term]) -> impl Iterator<Item = Term> {
        let mut tuples: Vec<Vec<Term>> = had.iter().map(|&one| vec![one.clone()]).collect();
        for (&one, &other) in had.iter().flat_map(|one| had.iter().map(move |other| (one, other))) {
            if one.args.is_empty() || other.args.is_empty() {
                tuples.push(vec![one.clone(), other.clone()]);
            }
        }
        let mut values = Vec::new();
        for function in self.theory.functions() {
            let accepted = tuples.iter().filter(|args| algebra.accepts(function, args));
            values.extend(accepted.flat_map(|args| algebra.apply(&function.name, args.clone())));
        }
        let sums: Vec<_> = values
            .iter()
            .filter(|sum| sum.head == XOR && sum.args.iter().all(|arg| arg.args.is_empty()))
            .cloned()
            .collect();
        for name in had.iter().filter(|value| value.args.is_empty()) {
            values.extend(sums.iter().flat_map(|sum| algebra.apply(XOR, [sum.clone(), (*name).clone()])));
        }
        values.into_iter()
    }
}

/// The subterms of a normal form, and the stretches of each concatenation in it.
pub fn parts(value: &Term) -> Vec<Term> {
    let mut parts = Vec::new();
    for part in value.subterms() {
        let items = part.items();
        parts.extend((1..=items.len()).filter_map(|end| Term::chain(CAT, items[..end].iter().copied().cloned())));
    }
    parts
}
