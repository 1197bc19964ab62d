//! Which values are worth trying for a variable.
//!
//! In a free algebra, an attack needs a variable to have a particular value only if that makes two compound terms of
//! the protocol equal, or passes a test; otherwise a new value of the attacker's does as well. (This is why a lazy
//! intruder need only unify terms that are not variables.) So all compound terms that might be equal are aligned.
//! Variables that meet form a *class*, and the other terms that they meet are its *shapes*.
//!
//! With laws, more terms might be equal. The sides of the axioms are aligned too, a variable under `xor` or arithmetic
//! is solved for, and the half of a key agreement may be the attacker's own. There the result is a bound, not a theorem.
//!
//! Terms here name a role's variable `A.Na`, and the value that it makes `A!Na`.

mod align;
mod read;
mod sharing;

use std::cell::RefCell;
use std::collections::BTreeSet;

use cil::prelude::{BITWISE, CAT, CIPHERS, PED, SD, SE};
use cil::roles::{Origin, Role};
use cil::{Environment, Name, Term};
use petgraph::unionfind::UnionFind;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::Model;
use sharing::{Id, Sharing};

pub struct Variable<'a> {
    pub name: Name,
    pub ty: &'a str,
    /// In how many runs the attacker picks its value.
    pub picks: usize,
    /// A goal or test may ask whether its value differs from another.
    pub compared: bool,
    /// The terms that its value may have to be.
    pub shapes: BTreeSet<Term>,
    /// The terms that solve an equation for it.
    pub solutions: BTreeSet<Term>,
}

pub enum Leaf<'f> {
    Variable(usize),
    Principal,
    /// The value that a role, named by its principal, makes for a variable.
    Made(&'f str, &'f str),
}

pub struct Flow<'a> {
    model: &'a Model<'a>,
    pub variables: Vec<Variable<'a>>,
    index: FxHashMap<Name, usize>,
    classes: UnionFind<usize>,
    equations: Vec<(&'a Term, &'a Term)>,
    pending: Vec<(Term, Term)>,
    sharing: Sharing,
    aligned: FxHashSet<(Id, Id)>,
    /// The results of `may_equal` on compound terms.
    compatible: RefCell<FxHashMap<(Id, Id), bool>>,
}

/// The variables of a role whose values the attacker picks, apart from principals.
pub fn chosen_variables<'r>(model: &Model, role: &'r Role) -> Vec<&'r Name> {
    let mut chosen: Vec<&Name> = role.starting(Origin::Public).collect();
    for step in &role.steps {
        let received = model.theory.variables(step.receive.iter().flat_map(|message| &message.fields));
        for variable in step.learned.iter().filter(|variable| received.contains(variable)) {
            if !chosen.contains(&variable) && !model.theory.signature.is_principal(variable) {
                chosen.push(variable);
            }
        }
    }
    chosen
}

impl<'a> Flow<'a> {
    pub fn new(model: &'a Model<'a>, environment: &'a Environment) -> Flow<'a> {
        let axioms = || model.spec.axioms.iter().chain(&environment.axioms);
        let mut flow = Flow {
            model,
            variables: Vec::new(),
            index: FxHashMap::default(),
            classes: UnionFind::new(0),
            equations: model.theory.equations(axioms()),
            pending: Vec::new(),
            sharing: Sharing::default(),
            aligned: FxHashSet::default(),
            compatible: RefCell::default(),
        };
        let mut terms: Vec<Term> = environment.exposed.clone();
        let mut compared = Vec::new();
        for role in &model.roles.roles {
            flow.read_role(role, environment, &mut terms, &mut compared);
        }
        let cancels = terms.iter().flat_map(Term::subterms).any(|term| flow.may_cancel(term));
        let heads: FxHashSet<Name> = terms.iter().flat_map(Term::subterms).map(|term| term.head.clone()).collect();
        for axiom in axioms() {
            let sides = axiom.law.terms();
            let is_cipher = |side: &Term| CIPHERS.contains(&side.head.as_str());
            let applies = |side: &Term| {
                heads.contains(&side.head)
                    && side.head != CAT
                    && !BITWISE.contains(&side.head.as_str())
                    && (cancels || !is_cipher(side))
            };
            let is_rewrite = matches!(axiom.law, cil::Law::Equation { .. });
            if axiom.source.is_some() || is_rewrite && applies(sides[0]) && model.theory.covers(sides[0]) {
                for variable in model.theory.variables(sides.iter().copied()) {
                    flow.add_variable(variable.clone(), model.type_of(variable));
                }
                terms.extend(sides.into_iter().cloned());
            }
        }
        flow.align_all(&terms);
        flow.mark_compared(compared);
        flow
    }

    /// The variables of a class, given any one of them.
    pub fn class(&self, variable: usize) -> impl Iterator<Item = &Variable<'a>> {
        let members = (0..self.variables.len()).filter(move |&other| self.classes.equiv(variable, other));
        members.map(|member| &self.variables[member])
    }

    pub fn same_class(&self, one: usize, other: usize) -> bool {
        self.classes.equiv(one, other)
    }

    pub fn leaf<'t>(&self, term: &'t Term) -> Option<Leaf<'t>> {
        let name = term.as_name()?;
        if let Some(&variable) = self.index.get(name) {
            Some(Leaf::Variable(variable))
        } else if let Some((role, variable)) = name.split_once('!') {
            Some(Leaf::Made(role, variable))
        } else {
            (name.contains('.') || self.model.theory.signature.is_variable(name)).then_some(Leaf::Principal)
        }
    }

    pub fn variable_of(&self, role: &Role, variable: &Name) -> Option<usize> {
        self.index.get(&qualified(role, variable)).copied()
    }

    /// Might the term's value have another head?
    pub fn is_reducible(&self, term: &Term) -> bool {
        let is_cipher = CIPHERS.contains(&term.head.as_str());
        BITWISE.contains(&term.head.as_str())
            || self.may_cancel(term)
            || !is_cipher && self.equations.iter().any(|(left, _)| left.head == term.head)
    }

    fn may_cancel(&self, term: &Term) -> bool {
        // Only the heads of the cipher and its body count.
        let (PED | SE | SD, [key, body]) = (term.head.as_str(), &*term.args) else { return false };
        let body = Term::name(body.head.split_once('.').map_or(body.head.as_str(), |(_, variable)| variable));
        self.model.theory.may_cancel(&Term::apply(term.head.clone(), [key.clone(), body]))
    }

    fn add_variable(&mut self, name: Name, ty: &'a str) -> Option<usize> {
        if self.model.theory.signature.is_subtype(ty, cil::prelude::PRINCIPAL) {
            return None;
        }
        Some(*self.index.entry(name.clone()).or_insert_with(|| {
            let (shapes, solutions) = Default::default();
            self.variables.push(Variable { name, ty, picks: 0, compared: false, shapes, solutions });
            self.classes.new_set()
        }))
    }

    pub fn type_of(&self, term: &Term) -> &'a str {
        let family = self.model.roles.families.iter().find(|family| family.name == term.head);
        match (self.leaf(term), family) {
            (Some(Leaf::Variable(variable)), _) => self.variables[variable].ty,
            (Some(_), _) => self.model.type_of(&term.head.rsplit(['.', '!']).next().unwrap_or_default().into()),
            (None, Some(family)) => &family.ty,
            (None, None) => self.model.theory.type_of(term),
        }
    }

    /// Marks the classes of the variables in these terms, and of those in their shapes.
    fn mark_compared(&mut self, mut terms: Vec<Term>) {
        while let Some(term) = terms.pop() {
            for variable in term.subterms().filter_map(|part| self.index.get(&part.head).copied()).collect::<Vec<_>>() {
                if !std::mem::replace(&mut self.variables[variable].compared, true) {
                    terms.extend(self.class(variable).flat_map(|member| &member.shapes).cloned());
                }
            }
        }
    }
}

fn qualified(role: &Role, variable: &Name) -> Name {
    format!("{}.{variable}", role.principal).into()
}
