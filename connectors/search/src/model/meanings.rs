//! What the terms of a protocol may stand for when it runs as written.

use cil::prelude::{BITWISE, EXP};
use cil::roles::{Likeness, Roles, Step};
use cil::{Axiom, Law, Spec, Statement, Term};
use rustc_hash::{FxHashMap, FxHashSet};

pub struct Meanings<'s> {
    likeness: Likeness,
    /// Those of the protocol and its environments.
    axioms: Vec<&'s Axiom>,
    /// For each variable in a pattern, the terms that are tested against the pattern.
    opened: FxHashMap<&'s Term, Vec<&'s Term>>,
}

impl<'s> Meanings<'s> {
    pub fn new(spec: &'s Spec, roles: &'s Roles) -> Self {
        let (likeness, axioms) =
            (Likeness::anywhere(roles, roles.statements(spec)), super::uncovered::all_axioms(spec));
        let mut meanings = Meanings { likeness, axioms, opened: FxHashMap::default() };
        let agents = spec.environments.iter().flat_map(|environment| &environment.agents);
        for (variable, value) in agents.flat_map(|agent| &agent.bindings).filter(|(_, value)| !value.args.is_empty()) {
            meanings.likeness.join(&Term::name(variable.clone()), value);
        }
        let steps = || roles.roles.iter().flat_map(|role| &role.steps);
        meanings.pass_arguments(steps().flat_map(Step::terms));
        for test in steps().flat_map(|step| &step.tests) {
            let Statement::Equal(one, other) = test else { continue };
            for (pattern, value) in [(one, other), (other, one)].into_iter().filter(|_| one.head != other.head) {
                let variables = pattern.args.iter().flat_map(Term::subterms).filter(|it| it.args.is_empty());
                variables.for_each(|variable| meanings.opened.entry(variable).or_default().push(value));
            }
        }
        meanings
    }

    /// Lets the parameters of a user's function that builds a result stand for what these terms call it with.
    fn pass_arguments(&mut self, terms: impl Iterator<Item = &'s Term>) {
        let calls: Vec<&Term> = terms.chain(self.results()).flat_map(Term::subterms).collect();
        for call in calls {
            let own =
                self.equations(call).filter(|(axiom, left, right)| axiom.source.is_some() && !is_piece(right, left));
            for left in own.map(|(_, left, _)| left).collect::<Vec<_>>() {
                left.args.iter().zip(&call.args).for_each(|(parameter, value)| self.likeness.join(parameter, value));
            }
        }
    }

    pub fn own_laws(&self) -> impl Iterator<Item = &'s Law> {
        self.axioms.iter().filter(|axiom| axiom.source.is_some()).map(|axiom| &axiom.law)
    }

    /// The right sides of the user's equations.
    pub fn results(&self) -> impl Iterator<Item = &'s Term> {
        self.own_laws().filter_map(|law| if let Law::Equation { right, .. } = law { Some(right) } else { None })
    }

    /// The equations for the term's function, each with its two sides. Those of the operators are left out.
    fn equations(&self, term: &Term) -> impl Iterator<Item = (&'s Axiom, &'s Term, &'s Term)> {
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
            let class = self.likeness.of(term);
            if !seen.insert((&class[0], is_inside)) {
                continue;
            }
            for value in class {
                values.push(value);
                pending.extend(self.opened.get(value).into_iter().flatten().map(|&whole| (whole, is_inside)));
                let mut opens = is_inside;
                for (_, left, right) in self.equations(value) {
                    let is_piece = is_piece(right, left);
                    opens |= is_piece;
                    pending.extend((!is_piece).then_some((right, false)));
                }
                pending.extend(value.args.iter().filter(|_| opens).map(|arg| (arg, true)));
            }
        }
        values
    }
}

fn is_piece(term: &Term, whole: &Term) -> bool {
    whole.subterms().any(|piece| piece == term)
}
