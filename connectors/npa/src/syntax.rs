//! The names of sorts, operators and variables, and terms as Maude-NPA writes them.

use cil::prelude::{CAT, FIELD, NAT, PRINCIPAL, SERVER};
use cil::roles::Role;
use cil::{Name, Term};

use crate::model::{BITS, Model};

/// What Maude-NPA and the export declare on messages.
pub const RESERVED: &str = "agreed attack inconclusive verdict Base Bits empty emptyMsgSet emptyPrivate emptyPublic Event \
    Exponents Fresh checkNotLeq filterTimeMsg fixIrrMsg generatedByIntruder ghost inI inst irr isGhostMsg Msg neq never \
    nil noDup noMsg nullFresh pair Plain Power Private Public testisGhostMsg Vars resuscitated secret upTerm downTerm";
/// The prelude's types that Maude-NPA has no sort for. It has hundreds, so any other type gets a suffix.
const PLAIN_TYPES: &str = "Object Boolean Field Tape Atom Uid Principal Nonce Timestamp List Skey Pkey Pval PKUser \
    Client Server Node";

impl Model<'_> {
    pub fn sort(&self, ty: &str) -> String {
        match ty {
            NAT => self.tokens.coined("sort", "Number"),
            BITS if self.bits.is_some() => BITS.into(),
            _ if PLAIN_TYPES.split_whitespace().any(|plain| plain == ty) => self.tokens.coined("sort", ty),
            _ => self.tokens.coined("sort", &format!("{ty}-Type")),
        }
    }

    /// The sort of a variable of this type. Bits fit every atomic type but a principal.
    pub fn variable_sort(&self, ty: &str) -> String {
        let is = |of| self.theory.signature.is_subtype(ty, of);
        self.sort(self.bits.filter(|_| self.is_bits(ty) && !is(PRINCIPAL)).unwrap_or(ty))
    }

    /// The sort of a function's argument of this type.
    pub fn argument_sort(&self, ty: &str) -> String {
        let is = |of| self.theory.signature.is_subtype(ty, of);
        if self.is_loose && is(FIELD) && !is(PRINCIPAL) { self.sort(FIELD) } else { self.variable_sort(ty) }
    }

    pub fn honest_sort(&self, ty: &str) -> String {
        self.tokens.coined("sort", &format!("Honest-{}", self.sort(ty)))
    }

    /// A protocol that uses `ssk` has no exposed servers.
    pub fn exposed_sort(&self, ty: &str) -> Option<String> {
        let is_trusted = self.theory.has_honest_servers && self.theory.signature.is_subtype(ty, SERVER);
        (!is_trusted).then(|| self.tokens.coined("sort", &format!("Exposed-{}", self.sort(ty))))
    }

    /// A function, constant or numeral. Constants start in lower case, since Maude-NPA's own variables do not.
    pub fn operator(&self, name: &str) -> String {
        let is_constant = self.theory.signature.get(name).is_none_or(|symbol| symbol.args.is_empty());
        let stem = match name.split_at_checked(1) {
            _ if Term::name(name).is_numeral() => format!("n{name}"),
            Some((first, rest)) if is_constant => first.to_lowercase() + rest,
            _ => name.into(),
        };
        self.tokens.coined(&format!("operator {name}"), &stem)
    }

    pub fn event(&self, role: &Role, step: usize) -> String {
        self.tokens.coined(&format!("event {step}"), &format!("{}-at-{}", role.name, role.steps[step].label))
    }

    /// Declares a variable. One stem gives different variables in different sorts.
    pub fn variable(&self, stem: &str, sort: &str) -> String {
        let name = self.tokens.coined(&format!("variable {sort}"), stem);
        self.variables.borrow_mut().declare(&name, sort);
        name
    }

    /// The declarations of the variables used since the last call.
    pub fn take_variables(&self) -> String {
        self.variables.take().declarations()
    }

    /// A term, with `value` giving the text of each variable.
    pub fn term(&self, term: &Term, value: &dyn Fn(&Name) -> String) -> String {
        let each = |terms: Vec<&Term>| terms.into_iter().map(|term| self.term(term, value)).collect::<Vec<_>>();
        if term.head == CAT {
            each(term.items()).join(" ; ")
        } else if self.theory.signature.is_variable(&term.head) {
            value(&term.head)
        } else if term.args.is_empty() {
            self.operator(&term.head)
        } else {
            format!("{}({})", self.operator(&term.head), each(term.args.iter().collect()).join(", "))
        }
    }

    /// A variable of an axiom.
    pub fn axiom_variable(&self, name: &Name) -> String {
        self.variable(name, &self.variable_sort(self.type_of(name)))
    }
}
