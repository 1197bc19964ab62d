//! The protocol's theory as Maude-NPA needs it.
//!
//! Maude-NPA unifies modulo equations only if none of them raises a term's sort. So a function that may rewrite to any
//! field gets the sort `Field`, and `xor` and arithmetic get a sort `Bits` above those of their operands. Each equation
//! slows the search, so a cipher has its own only if it may cancel in a run.

use std::cell::RefCell;

use cil::algebra::{Algebra, permutes};
use cil::export::ExportError;
use cil::maude::{Tokens, Variables};
use cil::prelude::{
    ATOM, BITWISE, CAT, CIPHERS, EXP, FIELD, KAS, NAT, PED, PK, PRINCIPAL, PUB, SD, SE, SK, SSK, TAPE, TRUE, XOR,
};
use cil::roles::Roles;
use cil::theory::Theory;
use cil::{Assertion, Law, Name, Spec, Statement, Term};

use crate::events::Events;
use crate::syntax::RESERVED;

pub const BITS: &str = "Bits";

pub fn unsupported(construct: String) -> ExportError {
    ExportError::Unsupported { target: "Maude-NPA", construct }
}

pub struct Model<'a> {
    pub spec: &'a Spec,
    pub roles: &'a Roles,
    pub theory: Theory<'a>,
    pub algebra: Algebra<'a>,
    pub events: Events<'a>,
    /// Every occurrence of a compound term in the roles, the goals and the protocol's own axioms.
    pub terms: Vec<Term>,
    pub equations: Vec<(&'a Term, &'a Term)>,
    /// The ciphers that may cancel in a run, and so need their equations.
    pub cancelling: Vec<&'static str>,
    /// The sort of `xor` and arithmetic, if they are in play.
    pub bits: Option<&'static str>,
    /// A function may get an argument of another type than it declares.
    pub is_loose: bool,
    pub tokens: Tokens,
    /// The variables of the module that is being written.
    pub variables: RefCell<Variables>,
}

impl<'a> Model<'a> {
    pub fn new(spec: &'a Spec, roles: &'a Roles) -> Result<Model<'a>, ExportError> {
        let mut theory = Theory::new(spec, roles);
        let terms = compound_terms(spec, roles);
        if roles.statements(spec).any(Statement::has_bare_boolean) {
            theory.bring_in(TRUE);
        }
        // Whoever has a key that is no principal's also has its public half, which opens what the key encrypts.
        if terms.iter().any(|term| term.head == PED && term.args[0].head != PK && term.args[0].head != SK) {
            theory.bring_in(PUB);
        }
        let cancelling = cancelling(spec, &theory, &terms);
        cancelling.iter().for_each(|cipher| theory.bring_in(cipher));

        let mut equations = theory.equations(&spec.axioms);
        let is_cipher = |term: &Term| CIPHERS.contains(&term.head.as_str());
        let cancels = |left: &Term| is_cipher(left) && left.args.get(1).is_some_and(is_cipher);
        equations.retain(|(left, _)| !cancels(left) || cancelling.contains(&&*left.head));
        equations.retain(|(left, _)| left.head != SSK || theory.is_written(SSK));
        let mut operands =
            terms.iter().filter(|term| BITWISE.contains(&term.head.as_str())).flat_map(|term| &term.args);
        let bits = BITWISE.iter().any(|function| theory.has(function)).then(|| {
            if operands.any(|operand| theory.signature.is_subtype(ATOM, theory.type_of(operand))) { ATOM } else { BITS }
        });
        let mut model = Model {
            spec,
            roles,
            algebra: Algebra::with_signature(theory.signature.clone(), &spec.axioms),
            events: Events::new(spec, roles, &theory.signature),
            theory,
            terms,
            equations,
            cancelling,
            bits,
            is_loose: false,
            tokens: Tokens::new(RESERVED.split_whitespace()),
            variables: RefCell::default(),
        };
        model.is_loose = model.misfits().next().is_some()
            || model.equations.iter().any(|(left, _)| model.range(&left.head) != model.theory.type_of(left));
        model.check_axioms()?;
        Ok(model)
    }

    /// Refuses what would keep unification from being finite and complete.
    fn check_axioms(&self) -> Result<(), ExportError> {
        if let Some(function) = self.theory.naming_function() {
            return Err(unsupported(format!("the function `{}`, whose values are principals", function.name)));
        }
        let is_strict = |term: &Term, ty| {
            term.head == EXP || BITWISE.contains(&term.head.as_str()) || self.theory.signature.is_subtype(ty, PRINCIPAL)
        };
        if let Some((term, ty)) = self.misfits().find(|&(term, ty)| is_strict(term, ty)) {
            return Err(unsupported(format!("`{term}`, whose argument may not be of type {ty}")));
        }
        let is_rearranged = |term: &Term| [EXP, KAS, XOR].contains(&term.head.as_str());
        let is_rewritten = |term: &Term| self.equations.iter().any(|(left, _)| left.head == term.head);
        for axiom in &self.spec.axioms {
            let why = match &axiom.law {
                Law::Other(_) => "is not a plain equation",
                Law::Equation { left, .. } if left.subterms().any(is_rearranged) => {
                    "looks inside a power, key agreement or sum"
                }
                Law::Equation { left, right } if permutes(&self.theory.signature, left, right) => {
                    "only permutes its variables"
                }
                Law::Equation { left, right } if self.theory.covers(left) && right.subterms().any(is_rewritten) => {
                    "rewrites to a term that may be rewritten again"
                }
                _ => continue,
            };
            return Err(unsupported(format!("the axiom `{}`, which {why}", axiom.text())));
        }
        for (left, _) in self.equations.iter().filter(|(left, _)| !BITWISE.contains(&left.head.as_str())) {
            let (declared, range) = (self.theory.type_of(left), self.range(&left.head));
            let is_subtype = |a, b| self.theory.signature.is_subtype(a, b);
            let learned = self.roles.roles.iter().flat_map(|role| &role.steps).flat_map(|step| &step.learned);
            let shut_out =
                |name: &&Name| is_subtype(declared, self.type_of(name)) && !is_subtype(range, self.type_of(name));
            if let Some(variable) = learned.into_iter().find(shut_out) {
                let (function, ty) = (&left.head, self.type_of(variable));
                return Err(unsupported(format!(
                    "the {ty} variable {variable} beside `{function}`, whose value may be any {range} here"
                )));
            }
        }
        Ok(())
    }

    /// The type of a function's values, widened to cover all that it may rewrite to.
    pub fn range(&self, function: &Name) -> &'a str {
        let results = self.equations.iter().filter(|(left, _)| left.head == *function);
        results.fold(self.type_of(function), |ty, (_, right)| {
            let covers = |wider: &&Name| self.theory.signature.is_subtype(self.theory.type_of(right), wider);
            self.theory.signature.supertypes(ty).find(covers).map_or(FIELD, Name::as_str)
        })
    }

    /// Each term with an argument that may not be of the type that its function declares, and that type.
    fn misfits(&self) -> impl Iterator<Item = (&Term, &Name)> {
        let signature = &self.theory.signature;
        self.terms.iter().flat_map(move |term| {
            let declared = signature.get(&term.head).map_or(&[][..], |function| &function.args);
            let misfits =
                term.args.iter().zip(declared).filter(|(arg, ty)| !signature.is_subtype(self.range(&arg.head), ty));
            misfits.map(move |(_, ty)| (term, ty))
        })
    }

    pub fn type_of(&self, name: &Name) -> &'a str {
        self.theory.type_of(&Term::name(name.clone()))
    }

    /// Must `;` be associative? If only its last item can be a concatenation, nesting to the right does as well.
    pub fn regroups(&self) -> bool {
        let may_be_several = |item: &&Term| self.theory.signature.is_subtype(TAPE, self.range(&item.head));
        let mut concatenations = self.terms.iter().filter(|term| term.head == CAT).map(Term::items);
        concatenations.any(|items| items[..items.len() - 1].iter().any(may_be_several))
    }

    /// The types of the exponents.
    pub fn exponent_types(&self) -> Vec<&'a str> {
        let powers = self.terms.iter().filter(|term| term.head == EXP);
        let mut types: Vec<_> = powers.flat_map(|power| &power.args[1..]).map(|t| self.theory.type_of(t)).collect();
        types.sort_unstable();
        types.dedup();
        types
    }

    /// Is this type under the sort of bits? It is if it meets the type of an operand or of a value that a run learns.
    pub fn is_bits(&self, ty: &str) -> bool {
        let signature = &self.theory.signature;
        let under_atom =
            |ty: &str| signature.supertypes(ty).find(|ty| signature.get(ty).is_some_and(|ty| ty.ty == ATOM));
        let sums = self.terms.iter().filter(|term| BITWISE.contains(&term.head.as_str()));
        let operands = sums.flat_map(|sum| sum.args.iter().chain([sum])).map(|term| self.theory.type_of(term));
        let learned = self.roles.roles.iter().flat_map(|role| &role.steps).flat_map(|step| &step.learned);
        let learned = learned.filter(|name| !signature.is_principal(name)).map(|name| self.type_of(name));
        under_atom(ty).is_some()
            && operands.chain(learned).chain([NAT]).any(|other| under_atom(other) == under_atom(ty))
    }
}

fn compound_terms(spec: &Spec, roles: &Roles) -> Vec<Term> {
    let mut terms: Vec<Term> = Vec::new();
    for role in &roles.roles {
        for (index, step) in role.steps.iter().enumerate() {
            terms.extend(step.terms().map(|term| role.expand(index, term)));
        }
        for goal in spec.goals.iter().filter(|goal| goal.role == role.name) {
            let Assertion::Statement(statement) = goal.assertion.core() else { continue };
            for step in goal.arrivals(role) {
                terms.extend(statement.terms().into_iter().map(|term| role.expand(step, term)));
            }
        }
    }
    let own_axioms = spec.axioms.iter().filter(|axiom| axiom.source.is_some());
    terms.extend(own_axioms.flat_map(|axiom| axiom.law.terms()).cloned());
    terms.iter().flat_map(Term::subterms).filter(|term| !term.args.is_empty()).cloned().collect()
}

/// The ciphers with a body that is, or may be rewritten to, a ciphertext which they undo.
fn cancelling(spec: &Spec, theory: &Theory, terms: &[Term]) -> Vec<&'static str> {
    let mut rewrites = theory.equations(&spec.axioms);
    rewrites.retain(|(left, _)| left.head != SE && left.head != PED);
    let may_cancel = |ciphers: &&[&str]| {
        let may_become_one = |body: &Term| {
            let mut results = rewrites.iter().filter(|(left, _)| left.head == body.head);
            results.any(|(_, right)| ciphers.contains(&right.head.as_str()) || theory.type_of(right) == FIELD)
        };
        let mut uses = terms.iter().filter(|term| ciphers.contains(&term.head.as_str()));
        uses.any(|term| theory.may_cancel(term) || may_become_one(&term.args[1]))
    };
    [&[PED][..], &[SE, SD]].into_iter().filter(may_cancel).flatten().copied().collect()
}
