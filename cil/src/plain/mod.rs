//! The open scenario for a tool whose terms are a free algebra.
//!
//! [`Plain`] restates the roles so that such a tool can read them term by term:
//!
//! - Assigned variables are replaced by their values, and every term is in normal form. So a function that is only an
//!   abbreviation, such as `ssk`, no longer appears.
//! - A long-term variable is assigned the value of its family, which is a SHARED and COMM function of two principals.
//! - A `cat` that travels in clear is split into fields, since the attacker can split and join it.
//! - A ticket that a role only passes on in clear is dropped, since the network can pass it on as well.
//!
//! It also says where CIL's laws could make a free reading wrong, so that a connector can model them or refuse.

mod goals;
mod laws;
#[cfg(test)]
mod tests;

use rustc_hash::{FxHashMap, FxHashSet};

pub use goals::first_holding;
pub use laws::{Regrouping, follows};

use crate::algebra::Algebra;
use crate::export::ExportError;
use crate::prelude::{ATOM, BITWISE, CAT, CON, CSK, PED, PRINCIPAL, SD, SE};
use crate::roles::{Origin, Role, Roles, Step};
use crate::{Assertion, Law, Message, Name, Property, Signature, Spec, Statement, Status, Symbol, Term};

/// The prelude's functions whose laws need an associative `cat`.
const SPLITTERS: [&str; 2] = ["first", "rest"];

pub struct Plain<'a> {
    pub spec: &'a Spec,
    pub all: Roles,
    /// The axioms in play, in normal form, apart from the prelude's for `cat`, `con` and the ciphers.
    pub laws: Vec<Law>,
    target: &'static str,
    algebra: Algebra<'a>,
    families: Vec<Symbol>,
    /// The variables whose values the attacker may choose, in some role or axiom.
    open: FxHashSet<Name>,
    /// The terms that goals compare.
    judged: Vec<Term>,
}

impl<'a> Plain<'a> {
    /// `target` names the tool in errors.
    pub fn new(spec: &'a Spec, target: &'static str) -> Result<Self, ExportError> {
        let mut all = Roles::new(spec)?;
        let mut roles = std::mem::take(&mut all.roles);
        let mut algebra = Algebra::new(&spec.symbols, &spec.axioms);
        let families = all.families.iter().cloned().map(|family| {
            algebra.declare(family.name.clone(), family.ty.clone());
            let props = if family.secret { vec![Property::Shared, Property::Comm] } else { vec![Property::Comm] };
            let args = vec![PRINCIPAL.into(); 2];
            Symbol { name: family.name, status: Status::Op, args, ty: family.ty, props, written: None }
        });
        let families = families.collect();
        let (laws, open, judged) = Default::default();
        let mut plain = Plain { spec, all, laws, target, algebra, families, open, judged };
        for role in &mut roles {
            if let Some(half) = role.doubtful_key_half(spec, plain.signature()) {
                return Err(plain.unsupported(half));
            }
            plain.expand(role)?;
            plain.drop_relayed(role);
            let public = role.parameters.iter().filter(|parameter| parameter.origin == Origin::Public);
            plain.open.extend(public.map(|parameter| parameter.variable.clone()));
            plain.open.extend(role.steps.iter().flat_map(|step| &step.learned).cloned());
        }
        plain.all.roles = roles;
        for goal in &spec.goals {
            let Assertion::Statement(statement) = goal.assertion.core() else { continue };
            let Some((role, steps)) = plain.sites(goal) else { continue };
            let terms = steps.iter().flat_map(|&step| statement.terms().into_iter().map(move |term| (step, term)));
            let terms: Vec<_> = terms.map(|(step, term)| plain.resolve(role, step, term)).collect();
            plain.judged.extend(terms);
        }
        plain.select_laws()?;
        plain.vet()?;
        Ok(plain)
    }

    pub fn roles(&self) -> &[Role] {
        &self.all.roles
    }

    pub fn signature(&self) -> &Signature<'a> {
        self.algebra.signature()
    }

    /// The symbol of a name of the spec, or of a family of long-term values.
    pub fn symbol(&self, name: &str) -> Option<&Symbol> {
        self.signature().get(name).or_else(|| self.families.iter().find(|family| family.name == name))
    }

    /// The type of a term, as long as no law rewrites it.
    pub fn type_of(&self, term: &Term) -> &str {
        self.algebra.type_of(term)
    }

    pub fn is_variable(&self, term: &Term) -> bool {
        self.signature().is_variable(&term.head)
    }

    /// Is this a variable whose value the attacker may choose? Any other stands for a value that its run made.
    pub fn is_open(&self, term: &Term) -> bool {
        self.open.contains(&term.head)
    }

    /// Does some role make a new value for this variable?
    pub fn is_made(&self, variable: &Name) -> bool {
        self.roles().iter().any(|role| role.makes(variable))
    }

    /// The variables in a term, left to right.
    pub fn variables<'t>(&self, term: &'t Term) -> impl Iterator<Item = &'t Name> {
        term.subterms().filter(|part| self.is_variable(part)).map(|part| &part.head)
    }

    /// A term of the source, such as a goal's, as a run of the role sees it after this step.
    pub fn resolve(&self, role: &Role, step: usize, term: &Term) -> Term {
        let term = role.expand(step, term);
        self.algebra.normalize(&term).unwrap_or(term)
    }

    /// Every outermost term of the roles, the goals and the laws.
    pub fn terms(&self) -> impl Iterator<Item = &Term> {
        self.steps().flat_map(Step::terms).chain(&self.judged).chain(self.laws.iter().flat_map(Law::terms))
    }

    pub fn steps(&self) -> impl Iterator<Item = &Step> {
        self.roles().iter().flat_map(|role| &role.steps)
    }

    /// The variables, constants and functions in use, in the order of their declaration.
    pub fn used(&self) -> Vec<&Symbol> {
        let mut names: FxHashSet<&Name> = self.terms().flat_map(Term::subterms).map(|term| &term.head).collect();
        names.extend(self.roles().iter().flat_map(|role| &role.parameters).map(|parameter| &parameter.variable));
        names.extend(self.steps().flat_map(|step| &step.fresh));
        self.spec.symbols.iter().chain(&self.families).filter(|symbol| names.contains(&symbol.name)).collect()
    }

    /// The functions and variables whose values might be taken out of a message. Any other is only ever a key, or
    /// lies under a one-way function.
    pub fn extractable(&self) -> FxHashSet<&Name> {
        let mut opened = FxHashSet::default();
        let mut pending: Vec<&Term> = self.steps().flat_map(exchanged_terms).collect();
        for law in &self.laws {
            match self.abbreviation(law) {
                Some((_, meaning)) => pending.push(meaning),
                None => opened.extend(law.terms().into_iter().flat_map(Term::subterms).map(|term| &term.head)),
            }
        }
        let mut found = opened.clone();
        while let Some(term) = pending.pop() {
            found.insert(&term.head);
            if opened.contains(&term.head) || term.head == CAT || term.head == CON {
                pending.extend(&term.args);
            } else if [PED, SE, SD].contains(&term.head.as_str()) {
                pending.extend(term.args.last());
            }
        }
        found
    }

    /// Is every server honest, because `ssk` gives it every client's key?
    pub fn trusts_servers(&self) -> bool {
        self.used().iter().any(|symbol| symbol.name == CSK)
    }

    pub fn unsupported(&self, construct: impl Into<String>) -> ExportError {
        ExportError::Unsupported { target: self.target, construct: construct.into() }
    }

    fn normalize(&self, term: &Term) -> Result<Term, ExportError> {
        self.algebra.normalize(term).map_err(|error| self.unsupported(format!("these axioms: {error}")))
    }

    /// Replaces assigned and long-term variables by their values.
    fn expand(&self, role: &mut Role) -> Result<(), ExportError> {
        for parameter in &role.parameters {
            let Origin::LongTerm { family, holders } = &parameter.origin else { continue };
            if holders.len() != 2 {
                let variable = &parameter.variable;
                return Err(self.unsupported(format!("{variable}, one long-term value for a set of over two roles")));
            }
            let holders: Vec<_> = holders.iter().map(|holder| role.expand(0, &Term::name(holder.clone()))).collect();
            let value = Term::apply(self.families[*family].name.clone(), holders);
            role.steps[0].assigned.insert(0, (parameter.variable.clone(), value));
        }
        role.parameters.retain(|parameter| !matches!(parameter.origin, Origin::LongTerm { .. }));

        // Steps are in depth-first order, so the latest value of a variable is the one on the current path.
        let mut values: FxHashMap<Name, Term> = FxHashMap::default();
        for step in &mut role.steps {
            for variable in step.learned.iter().chain(&step.fresh) {
                values.remove(variable);
            }
            for (variable, value) in &mut step.assigned {
                *value = self.normalize(&value.substitute(&|name| values.get(name).cloned()))?;
                values.insert(variable.clone(), value.clone());
            }
            let value = |term: &Term| {
                let term = term.substitute(&|name| values.get(name).cloned());
                self.normalize(&term).unwrap_or(term)
            };
            for Message { fields, .. } in step.receive.iter_mut().chain(&mut step.sends) {
                let whole: Vec<_> = fields.iter().map(value).collect();
                *fields = whole.iter().flat_map(Term::items).cloned().collect();
            }
            for statement in step.tests.iter_mut().chain(&mut step.assumed) {
                *statement = statement.map_terms(&value);
            }
        }
        Ok(())
    }

    fn drop_relayed(&self, role: &mut Role) {
        let mut needed: FxHashSet<&Name> = self.spec.goals.iter().flat_map(goals::named).collect();
        for step in &role.steps {
            let fields = step.receive.iter().chain(&step.sends).flat_map(|message| &message.fields);
            let statements = step.tests.iter().chain(&step.assumed).flat_map(Statement::terms);
            let values = step.assigned.iter().map(|(_, value)| value);
            let terms = fields.filter(|field| !field.args.is_empty()).chain(statements).chain(values);
            needed.extend(terms.flat_map(|term| self.variables(term)));
            needed.extend(&step.fresh);
        }
        let is_ticket = |name: &&Name| self.symbol(name).is_some_and(|s| self.signature().is_subtype(ATOM, &s.ty));
        let learned = role.steps.iter().flat_map(|step| &step.learned);
        let relayed: FxHashSet<Name> =
            learned.filter(is_ticket).filter(|name| !needed.contains(name)).cloned().collect();
        for step in &mut role.steps {
            step.learned.retain(|name| !relayed.contains(name));
            for message in step.receive.iter_mut().chain(&mut step.sends) {
                message.fields.retain(|field| !relayed.contains(&field.head));
            }
        }
    }

    /// Refuses what no free algebra with honest and exposed principals can express.
    fn vet(&self) -> Result<(), ExportError> {
        for symbol in self.used() {
            let name = symbol.name.as_str();
            let is_principal = self.signature().is_subtype(&symbol.ty, PRINCIPAL);
            let is_secret = symbol.status == Status::Op && symbol.has(Property::Crypto);
            let construct = if BITWISE.contains(&name) {
                format!("{name}, as the values of xor and of + - * / fit every type")
            } else if SPLITTERS.contains(&name) || name != CAT && symbol.has(Property::Assoc) {
                format!("{name}, which needs associativity")
            } else if is_principal && (!symbol.args.is_empty() || is_secret || self.is_made(&symbol.name)) {
                format!("{name}, a principal that is computed, secret or new")
            } else {
                continue;
            };
            return Err(self.unsupported(construct));
        }
        let is_family = |term: &&Term| self.families.iter().any(|family| family.name == term.head);
        match self.terms().flat_map(Term::subterms).filter(is_family).find(|value| value.args.len() != 2) {
            Some(value) => Err(self.unsupported(format!("{value}, a long-term value of roles with one fixed player"))),
            None => Ok(()),
        }
    }
}

/// The terms that a step sends, receives or compares.
fn exchanged_terms(step: &Step) -> impl Iterator<Item = &Term> {
    let fields = step.receive.iter().chain(&step.sends).flat_map(|message| &message.fields);
    fields.chain(step.tests.iter().chain(&step.assumed).flat_map(Statement::terms))
}
