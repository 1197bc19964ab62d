//! What all parts of an export share: the protocol, its theory and its names.

use cil::export::ExportError;
use cil::prelude::{ATOM, EXP, KAS, KEYPAIR, PED, PK, PKEY, PUB, SD, SE, SK, TRUE, XOR};
use cil::roles::{Role, Roles};
use cil::theory::Theory;
use cil::{Axiom, Law, Name, Property, Spec, Statement, Term};

use crate::library;
use crate::module::Module;
use crate::syntax::{Syntax, join, ordered_terms};

pub struct Model<'a> {
    pub spec: &'a Spec,
    pub roles: &'a Roles,
    pub theory: Theory<'a>,
    pub syntax: Syntax,
    /// The library modules that the protocol needs.
    pub modules: Vec<library::Module>,
}

pub fn unsupported(construct: String) -> ExportError {
    ExportError::Unsupported { target: "Maude", construct }
}

impl<'a> Model<'a> {
    pub fn new(spec: &'a Spec, roles: &'a Roles) -> Model<'a> {
        let mut theory = Theory::new(spec, roles);
        let terms = || roles.roles.iter().flat_map(|role| &role.steps).flat_map(|step| step.terms());
        if terms().flat_map(Term::subterms).any(|term| term.head == SE && theory.may_cancel(term)) {
            theory.bring_in(SD);
        }
        if roles.statements(spec).any(Statement::has_bare_boolean) || theory.has(KEYPAIR) {
            theory.bring_in(TRUE);
        }
        let is_loose_key = |name: &Name| {
            let is_key = theory.signature.is_subtype(theory.type_of(&Term::name(name.clone())), PKEY);
            is_key && theory.is_written(name) && name != PK && name != SK
        };
        let has_key_pairs = spec.symbols.iter().any(|symbol| is_loose_key(&symbol.name))
            || theory.has(KEYPAIR)
            || axioms(spec).any(|axiom| matches!(axiom.law, Law::Keypair(..)));
        if has_key_pairs {
            [PED, PUB].into_iter().for_each(|function| theory.bring_in(function));
        }
        let modules = [
            (library::RUNS, true),
            (library::LOSSES, spec.goals.iter().any(|goal| !goal.losses.is_empty())),
            (library::ORDER, roles.statements(spec).any(|statement| !ordered_terms(statement).is_empty())),
            (library::EXCLUSIVE_OR, theory.has(XOR)),
            (library::POWERS, theory.has(EXP)),
            (library::KEY_AGREEMENT, theory.has(KAS)),
            (library::KEY_PAIRS, has_key_pairs),
        ];
        let modules = modules.into_iter().filter_map(|(module, needed)| needed.then_some(module)).collect();
        let types = theory.types();
        let syntax = Syntax::new(spec, |name| theory.has(name) || types.iter().any(|ty| ty.name == name));
        Model { spec, roles, theory, syntax, modules }
    }

    pub fn uses(&self, module: &library::Module) -> bool {
        self.modules.iter().any(|other| other.name == module.name)
    }

    /// Is the function associative, or does an axiom of the protocol rewrite it?
    pub fn has_laws(&self, function: &Name) -> bool {
        let rewrites = |axiom: &Axiom| matches!(&axiom.law, Law::Equation { left, .. } if left.head == *function);
        self.theory.signature.has(function, Property::Assoc) || self.spec.axioms.iter().any(rewrites)
    }

    /// The name of one of the protocol's own modules.
    pub fn module_name(&self, part: &str) -> String {
        self.syntax.tokens.coined("module", &format!("{}-{part}", self.spec.name))
    }

    /// The declared type of a variable or constant.
    pub fn type_of(&self, name: &Name) -> &'a str {
        self.theory.type_of(&Term::name(name.clone()))
    }

    /// The type of the values that a variable takes in a role.
    pub fn type_in(&self, role: &Role, variable: &Name) -> &'a str {
        let ty = self.type_of(variable);
        if self.spec.takes_any_atom(&role.name, variable) && self.theory.signature.is_subtype(ty, ATOM) {
            ATOM
        } else {
            ty
        }
    }

    /// The variables of a run's state after a step: what it holds, and its partners whose names it has yet to learn.
    pub fn state_variables<'r>(&self, role: &'r Role, step: usize) -> Vec<&'r Name> {
        let mut variables = role.held(step);
        for partner in role.partners() {
            if !variables.contains(&partner) {
                variables.push(partner);
            }
        }
        variables
    }

    /// The label of a step's state. A state that several paths share gets a label of its own on each but the first.
    pub fn label(&self, role: &Role, step: usize) -> usize {
        let label = role.steps[step].label;
        if role.steps[..step].iter().all(|earlier| earlier.label != label) {
            return label as usize;
        }
        role.steps.iter().map(|step| step.label as usize).max().unwrap_or(0) + step
    }

    /// A run after a step, such as `[Run : roleA @ 1 | A, B, Na]`.
    pub fn run(&self, agent: &str, role: &Role, step: usize, value: impl Fn(&Name) -> String) -> String {
        let values = join(self.state_variables(role, step).into_iter().map(value), ", ");
        format!("[{agent} : {} @ {} | {values}]", self.syntax.name(&role.name), self.label(role, step))
    }

    /// Declares the variables of an axiom.
    pub fn declare_variables<'t>(&self, module: &mut Module, terms: impl IntoIterator<Item = &'t Term>) {
        for variable in self.theory.variables(terms) {
            module.variable(&self.syntax.name(variable), &self.syntax.name(self.type_of(variable)));
        }
    }
}

/// The axioms of the protocol and of all its environments.
pub fn axioms(spec: &Spec) -> impl Iterator<Item = &Axiom> {
    spec.axioms.iter().chain(spec.environments.iter().flat_map(|environment| &environment.axioms))
}
