//! The open scenario for a tool whose terms are a free algebra.
//!
//! [`Plain`] restates the roles so that such a tool can read them term by term:
//!
//! - Assigned variables are replaced by their values, and every term is in normal form. So a function that is only an
//!   abbreviation, such as `ssk`, no longer appears.
//! - A long-term variable is assigned the value of its family, which is a SHARED and COMM function of two principals.
//! - A `cat` that travels in clear is split into fields, since the attacker can split and join it.
//! - A ticket that a role only passes on in clear is dropped, since the network can pass it on as well.
//! - A test of what a decryption gives becomes a match with a ciphertext.
//!
//! It also says where CIL's laws could make a free reading wrong, so that a connector can model them or refuse.

mod goals;
mod laws;
mod meetings;
mod restate;
mod support;
#[cfg(test)]
mod tests;

use rustc_hash::FxHashSet;

pub use goals::first_holding;
pub use laws::{Regrouping, follows};
pub use meetings::Meeting;

use crate::algebra::Algebra;
use crate::export::ExportError;
use crate::prelude::{CAT, CIPHERS, CON, CSK, PRINCIPAL};
use crate::roles::{Origin, Role, Roles, Step};
use crate::theory::Theory;
use crate::{Assertion, Law, Name, Property, Signature, Spec, Statement, Status, Symbol, Term};

pub struct Plain<'a> {
    pub spec: &'a Spec,
    pub all: Roles,
    /// The axioms in play, in normal form, apart from the prelude's for `cat`, `con` and the ciphers.
    pub laws: Vec<Law>,
    target: &'static str,
    algebra: Algebra<'a>,
    /// What is in play before anything is rewritten.
    theory: Theory<'a>,
    families: Vec<Symbol>,
    /// The variables whose values the attacker may choose, in some role or axiom.
    open: FxHashSet<Name>,
    /// The terms that a goal compares, for each step at which it does.
    judged: Vec<Vec<Term>>,
}

impl<'a> Plain<'a> {
    /// `target` names the tool in errors.
    pub fn new(spec: &'a Spec, target: &'static str) -> Result<Self, ExportError> {
        let mut all = Roles::new(spec)?;
        let theory = Theory::new(spec, &all);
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
        let mut plain = Plain { spec, all, laws, target, algebra, theory, families, open, judged };
        for role in &mut roles {
            plain.expand(role)?;
            plain.drop_relayed(role);
            plain.open.extend(role.starting(Origin::Public).cloned());
            plain.open.extend(role.steps.iter().flat_map(|step| &step.learned).cloned());
        }
        plain.all.roles = roles;
        for goal in &spec.goals {
            let Assertion::Statement(statement) = goal.assertion.core() else { continue };
            let Some((role, steps)) = plain.sites(goal) else { continue };
            let sides = |step| statement.terms().into_iter().map(|term| plain.resolve(role, step, term)).collect();
            let sides: Vec<_> = steps.into_iter().map(sides).collect();
            plain.judged.extend(sides);
        }
        plain.select_laws()?;
        plain.invert_decryptions();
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

    /// The variables for which a run makes a value that is not CRYPTO. The attacker has those before the run starts.
    pub fn guessable<'r>(&self, role: &'r Role) -> Vec<&'r Name> {
        let mut seen = FxHashSet::default();
        role.made().filter(|&name| !self.signature().has(name, Property::Crypto) && seen.insert(name)).collect()
    }

    /// The arguments that name who can compute a function, unless everyone can. If it commutes, either can.
    pub fn owners(&self, function: &Symbol) -> Option<Vec<usize>> {
        let owners = self.signature().owners(function)?;
        Some(if function.has(Property::Comm) && !owners.is_empty() { vec![0, 1] } else { owners })
    }

    /// Is this a COMM function's value?
    pub fn commutes(&self, term: &Term) -> bool {
        self.symbol(&term.head).is_some_and(|symbol| symbol.has(Property::Comm))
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
        self.steps()
            .flat_map(Step::terms)
            .chain(self.judged.iter().flatten())
            .chain(self.laws.iter().flat_map(Law::terms))
    }

    pub fn steps(&self) -> impl Iterator<Item = &Step> {
        self.roles().iter().flat_map(|role| &role.steps)
    }

    /// The tests and assumptions of all roles.
    pub fn statements(&self) -> impl Iterator<Item = &Statement> {
        self.steps().flat_map(|step| step.tests.iter().chain(&step.assumed))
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
        let messages = self.steps().flat_map(|step| step.receive.iter().chain(&step.sends));
        let mut pending: Vec<&Term> = messages.flat_map(|message| &message.fields).collect();
        pending.extend(self.statements().flat_map(Statement::terms));
        for law in &self.laws {
            match self.abbreviation(law) {
                Some((_, meaning)) => pending.push(meaning),
                None => opened.extend(law.names()),
            }
        }
        let mut found = opened.clone();
        while let Some(term) = pending.pop() {
            found.insert(&term.head);
            if opened.contains(&term.head) || term.head == CAT || term.head == CON {
                pending.extend(&term.args);
            } else if CIPHERS.contains(&term.head.as_str()) {
                pending.extend(term.args.last());
            }
        }
        found
    }

    /// Is every server honest, because `ssk` gives it every client's key?
    pub fn trusts_servers(&self) -> bool {
        self.theory.has(CSK)
    }

    pub fn unsupported(&self, construct: impl Into<String>) -> ExportError {
        ExportError::Unsupported { target: self.target, construct: construct.into() }
    }

    fn normalize(&self, term: &Term) -> Result<Term, ExportError> {
        self.algebra.normalize(term).map_err(|error| self.unsupported(format!("these axioms: {error}")))
    }
}
