//! Modes and flags. The model gives a public long-term value one value of its own for each set of holders, so it is none
//! of the constants. A proof must not rest on that.

use std::cell::LazyCell;

use cil::algebra::bound;
use cil::notation::Notation;
use cil::prelude::{BOOLEAN, NAT};
use cil::roles::{Origin, Parameter, Role};
use cil::{Agent, Name, Statement, Term};

use super::Model;
use super::meanings::Meanings;

impl Model<'_> {
    /// The doubt about a public long-term value that a run seems to test against a constant.
    pub(super) fn tested_setting(&self) -> Option<String> {
        let meanings = LazyCell::new(|| Meanings::new(self.spec, self.roles, self.theory));
        self.setting(|variable, ty| ty == BOOLEAN || self.is_compared_with_a_constant(&meanings, variable, ty))
    }

    pub(super) fn any_setting(&self) -> Option<String> {
        self.setting(|_, ty| self.has_constants(ty))
    }

    fn has_constants(&self, ty: &str) -> bool {
        let mut declared = self.spec.symbols.iter().filter(|symbol| symbol.args.is_empty());
        self.theory.signature.is_subtype(NAT, ty)
            || declared.any(|symbol| self.is_constant_of(&Term::name(symbol.name.clone()), ty))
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

    fn is_compared_with_a_constant(&self, meanings: &Meanings, variable: &Name, ty: &str) -> bool {
        let variable = Term::name(variable.clone());
        let is_constant = |term: &Term| meanings.of(term).into_iter().any(|value| self.is_constant_of(value, ty));
        let is_bounded = |one, other| meanings.of(one).contains(&&variable) && is_constant(other);
        let mut pending = Vec::from_iter(self.roles.statements(self.spec));
        while let Some(statement) = pending.pop() {
            match statement {
                Statement::Less(a, b) | Statement::LessOrEqual(a, b) if is_bounded(a, b) || is_bounded(b, a) => {
                    return true;
                }
                _ => pending.extend(statement.parts()),
            }
        }
        is_constant(&variable) || meanings.is_partial && self.has_constants(ty)
    }
}
