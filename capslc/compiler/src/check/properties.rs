//! Sets of properties, and which of them mean something on which declarations.

use cil::Property::{self, Assoc, Comm, Crypto, Exposed, Fresh, Private, Random, Shared};

use super::table::Kind;
use crate::diagnostic::Diagnostic;
use crate::syntax::ast::Prop;

/// A set of properties, with `RANDOM` spelt out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Properties(u8);

impl Properties {
    pub fn has(self, property: Property) -> bool {
        self.0 & 1 << property as u8 != 0
    }

    pub fn with(self, property: Property) -> Properties {
        if property == Random { self.with(Fresh).with(Crypto) } else { Properties(self.0 | 1 << property as u8) }
    }

    pub fn without(self, property: Property) -> Properties {
        Properties(self.0 & !(1 << property as u8))
    }

    pub fn iter(self) -> impl Iterator<Item = Property> {
        [Crypto, Fresh, Private, Shared, Exposed, Assoc, Comm].into_iter().filter(move |&property| self.has(property))
    }

    /// Does a declaration with these properties repeat one with `earlier`? It may leave out any but those that say
    /// who can compute a function.
    pub fn repeats(self, earlier: Properties) -> bool {
        self.0 & !earlier.0 == 0 && [Private, Shared].into_iter().all(|access| self.has(access) == earlier.has(access))
    }

    /// The properties in force for a symbol that declares these, and whose type has `inherited`.
    pub fn in_force(self, kind: Kind, inherited: Properties) -> Properties {
        let all = match kind {
            Kind::Function | Kind::Constant => self,
            Kind::Type | Kind::Variable | Kind::Local | Kind::Individual => Properties(self.0 | inherited.0),
        };
        let all = if all.has(Exposed) { all.without(Crypto) } else { all };
        let keeps_exposed = kind == Kind::Type || kind.is_constant() && self.has(Exposed);
        if keeps_exposed { all } else { all.without(Exposed) }
    }
}

pub fn keyword(property: Property) -> String {
    format!("{property:?}").to_uppercase()
}

/// What decides whether a property applies to a declaration.
pub struct Subject {
    pub kind: Kind,
    pub is_principal: bool,
    pub type_is_exposed: bool,
    pub first_argument_is_principal: bool,
    pub some_argument_is_principal: bool,
    /// Is it a function of two arguments of one type?
    pub is_binary: bool,
    /// Can its result be an argument again?
    pub is_closed: bool,
}

/// The written properties that apply to the subject. Each of the others is reported.
pub fn applicable(written: &[Prop], subject: &Subject, diagnostics: &mut Vec<Diagnostic>) -> Properties {
    let exposed = subject.type_is_exposed || written.iter().any(|prop| prop.property == Exposed);
    let mut properties = Properties::default();
    for &Prop { property, span } in written {
        if let Some(advice) = idle(property, subject) {
            let message = format!("`{}` has no effect here", keyword(property));
            diagnostics.push(Diagnostic::warning("W0102", span, message).note(advice));
        } else if let Some(reason) = impossible(property, subject, exposed) {
            let message = format!("this cannot be `{}`: {reason}", keyword(property));
            diagnostics.push(Diagnostic::error("E0104", span, message));
        } else {
            properties = properties.with(property);
        }
    }
    properties
}

/// Advice, if the property can be ignored without making a protocol look safer than its author meant.
fn idle(property: Property, subject: &Subject) -> Option<&'static str> {
    match (property, subject.kind == Kind::Function) {
        (Private | Shared, false) => Some("it is a property of functions; a value is kept secret by `CRYPTO`"),
        (Assoc | Comm, false) => Some("it is a property of functions"),
        (Crypto | Fresh | Random, true) => {
            Some("a function always gives the same value, and only `PRIVATE` or `SHARED` limits who can apply it")
        }
        (Crypto, false) if subject.is_principal => Some("the names of principals are public"),
        _ => None,
    }
}

fn impossible(property: Property, subject: &Subject, exposed: bool) -> Option<&'static str> {
    let is_variable = matches!(subject.kind, Kind::Variable | Kind::Local);
    match property {
        Fresh | Random if subject.is_principal => Some("a run cannot make a principal"),
        Crypto | Random if exposed => Some("it is also `EXPOSED`, which makes it public"),
        Exposed if subject.kind == Kind::Function => Some("list the values under `EXPOSED` in an environment"),
        Exposed if is_variable && subject.is_principal => {
            Some("expose a principal constant in an environment, or write `DESPITE EXPOSED` in a goal")
        }
        Private if !subject.first_argument_is_principal => Some("its first argument must be the principal who owns it"),
        Shared if !subject.some_argument_is_principal => Some("none of its arguments is a principal"),
        Assoc | Comm if !subject.is_binary => Some("that needs two arguments of one type"),
        Assoc if !subject.is_closed => Some("its result must have the type of its arguments"),
        _ => None,
    }
}
