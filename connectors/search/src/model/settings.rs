//! Modes and flags. The model gives a public long-term value one value of its own for each set of holders, so it is none
//! of the constants. A proof must not rest on that.

use std::cell::LazyCell;

use cil::algebra::bound;
use cil::notation::Notation;
use cil::prelude::{BOOLEAN, NAT};
use cil::roles::{Origin, Parameter, Role, Step};
use cil::{Agent, Law, Name, Statement, Term};
use rustc_hash::FxHashSet;

use super::Model;
use super::meanings::Meanings;

impl Model<'_> {
    /// The doubt about a public long-term value that a run seems to test against a constant.
    pub(super) fn tested_setting(&self) -> Option<String> {
        let meanings = LazyCell::new(|| Meanings::new(self.spec, self.roles));
        self.setting(|variable, ty| self.tests_against_a_constant(&meanings, variable, ty))
    }

    /// The doubt about any public long-term value whose type has constants, for when a message is never sent.
    pub fn any_setting(&self) -> Option<String> {
        let has_constant = |ty: &str| {
            let mut declared = self.spec.symbols.iter().map(|symbol| (symbol, Term::name(symbol.name.clone())));
            declared.any(|(symbol, name)| symbol.args.is_empty() && self.is_constant_of(&name, ty))
        };
        self.setting(|_, ty| self.theory.signature.is_subtype(NAT, ty) || has_constant(ty))
    }

    fn setting(&self, is_doubtful: impl Fn(&Name, &str) -> bool) -> Option<String> {
        let is_left_open = |role: &Role, variable: &Name| {
            let lacks =
                |agent: &Agent| agent.bindings[0].0 == role.principal && bound(&agent.bindings, variable).is_none();
            self.scenario().is_none_or(|environment| environment.agents.iter().any(lacks))
        };
        let mut parameters = self.roles.roles.iter().flat_map(|role| role.parameters.iter().map(move |it| (role, it)));
        let (_, Parameter { variable, .. }) = parameters.find(|(role, Parameter { variable, origin })| {
            let &Origin::LongTerm { family, .. } = origin else { return false };
            let family = &self.roles.families[family];
            !family.secret && is_left_open(role, variable) && is_doubtful(variable, &family.ty)
        })?;
        let name = Notation::new(&self.spec.symbols).name(variable).to_owned();
        Some(format!("that the long-term value {name} may be a constant"))
    }

    fn is_constant_of(&self, term: &Term, ty: &str) -> bool {
        let signature = &self.theory.signature;
        term.args.is_empty()
            && !signature.is_variable(&term.head)
            && signature.is_subtype(self.theory.type_of(term), ty)
    }

    /// Is the variable set equal to a constant of its type, or given to a function whose laws can match it with one?
    fn tests_against_a_constant(&self, meanings: &Meanings, variable: &Name, ty: &str) -> bool {
        let variable = Term::name(variable.clone());
        let is_constant = |term: &Term| self.is_constant_of(term, ty);
        let steps = self.roles.roles.iter().flat_map(|role| &role.steps);
        let terms = steps.flat_map(Step::terms).chain(self.roles.statements(self.spec).flat_map(Statement::terms));
        let terms: FxHashSet<&Term> = terms.chain(meanings.results()).flat_map(Term::subterms).collect();
        let that_may_be = |is_meant: &dyn Fn(&Term) -> bool| -> FxHashSet<&Term> {
            terms.iter().copied().filter(|term| meanings.of(term).into_iter().any(is_meant)).collect()
        };
        let same = that_may_be(&|value| *value == variable);
        let holders = LazyCell::new(|| {
            let has_it = |term: &&Term| term.subterms().any(|part| same.contains(part));
            let wholes: FxHashSet<&Term> = terms.iter().copied().filter(has_it).collect();
            that_may_be(&|value| wholes.contains(value))
        });
        let matches = |term: &&Term| {
            let mut patterns = meanings.own_laws().filter_map(|law| match law {
                Law::Equation { left: pattern, .. } | Law::Invertible { term: pattern, .. } => Some(pattern),
                _ => None,
            });
            patterns.any(|left| left.head == term.head && left.subterms().chain(term.subterms()).any(is_constant))
                && term.subterms().any(|part| holders.contains(part))
        };
        ty == BOOLEAN
            || meanings.of(&variable).into_iter().chain(same.iter().copied()).any(is_constant)
            || terms.iter().any(matches)
    }
}
