//! The look-ups in a spec that every part of a report needs.

use cil::notation::Notation;
use cil::roles::{Origin, Role, RoleError, Roles};
use cil::{Located, Name, Signature, Spec, Status, prelude};
use rustc_hash::FxHashSet;

use crate::prose::distinct;

pub struct Protocol<'a> {
    pub spec: &'a Spec,
    pub signature: Signature<'a>,
    pub notation: Notation<'a>,
    pub roles: Roles,
    /// The principal variables of the roles' slots.
    principals: FxHashSet<Name>,
    /// The source names of the symbols that the compiler renamed.
    renamed: FxHashSet<&'a str>,
}

impl<'a> Protocol<'a> {
    pub fn new(spec: &'a Spec) -> Result<Self, RoleError> {
        let (roles, notation) = (Roles::new(spec)?, Notation::new(&spec.symbols));
        let signature = notation.signature().clone();
        let slots = spec.slots.iter().map(|slot| &slot.variable);
        let principals = slots.filter(|variable| signature.is_principal(variable)).cloned().collect();
        let renamed = spec.symbols.iter().filter_map(|symbol| symbol.written.as_deref()).collect();
        Ok(Protocol { spec, signature, notation, roles, principals, renamed })
    }

    /// Is this variable of some role a principal?
    pub fn is_principal(&self, variable: &Name) -> bool {
        self.principals.contains(variable)
    }

    /// Does some symbol have this name in the source?
    pub fn declares(&self, name: &str) -> bool {
        self.signature.get(name).is_some() || self.renamed.contains(name)
    }

    /// A symbol's name in the source.
    pub fn name(&self, name: &str) -> String {
        self.notation.name(name).to_owned()
    }

    pub fn names<'n>(&self, names: impl IntoIterator<Item = &'n Name>) -> Vec<String> {
        names.into_iter().map(|name| self.name(name)).collect()
    }

    /// `A` for `roleA`.
    pub fn role_name(&self, role: &str) -> String {
        self.name(self.roles.named(role).map_or(role, |role| &role.principal))
    }

    /// A goal or assumption as the designer wrote it.
    pub fn text_of(&self, located: &Located) -> String {
        located.source.as_ref().map_or_else(|| self.notation.assertion(&located.assertion), |at| at.text.clone())
    }

    /// Where a run of this role gets the variable from, if it starts with it.
    pub fn origin(&self, role: &str, variable: &str) -> Option<&Origin> {
        let parameters = &self.roles.named(role)?.parameters;
        parameters.iter().find(|parameter| parameter.variable == variable).map(|parameter| &parameter.origin)
    }

    /// The variables that some role holds at some point.
    pub fn variables(&self) -> Vec<&Name> {
        distinct(self.roles.roles.iter().flat_map(|role| &role.slots))
    }

    /// Whether this principal variable stands for a third party that the others trust: it has the type `Server`, or it
    /// is one of three or more principals, serves whoever asks, and is chosen in advance by all who use it.
    pub fn is_server(&self, variable: &Name) -> bool {
        let symbol = self.signature.get(variable).filter(|symbol| symbol.status == Status::Pvar);
        if symbol.is_some_and(|symbol| self.signature.is_subtype(&symbol.ty, prelude::SERVER)) {
            return true;
        }
        let fits = |role: &Role| {
            if role.principal == *variable {
                role.parameters.iter().filter(|parameter| parameter.origin == Origin::Principal).count() == 1
            } else {
                !role.slots.contains(variable) || self.origin(&role.name, variable).is_some()
            }
        };
        self.principals.len() >= 3 && self.roles.roles.iter().all(fits)
    }
}
