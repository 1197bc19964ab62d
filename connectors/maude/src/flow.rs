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

use std::collections::{BTreeMap, BTreeSet};

use cil::prelude::{BITWISE, CAT, EXP, KAP, KAS, PED, SD, SE, SKEY, TAPE, TRUE};
use cil::roles::{Origin, Role};
use cil::{Assertion, Environment, Name, Property, Statement, Term};
use petgraph::unionfind::UnionFind;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::inverse::Layer;
use crate::model::Model;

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
    aligned: FxHashSet<(Term, Term)>,
}

/// The variables of a role whose values the attacker picks, apart from principals.
pub fn chosen_variables<'r>(model: &Model, role: &'r Role) -> Vec<&'r Name> {
    let public = role.parameters.iter().filter(|parameter| parameter.origin == Origin::Public);
    let mut chosen: Vec<&Name> = public.map(|parameter| &parameter.variable).collect();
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
            aligned: FxHashSet::default(),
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
            let is_cipher = |side: &Term| [PED, SE, SD].contains(&side.head.as_str());
            let applies = |side: &Term| heads.contains(&side.head) && side.head != CAT && (cancels || !is_cipher(side));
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
        let is_cipher = [PED, SE, SD].contains(&term.head.as_str());
        BITWISE.contains(&term.head.as_str())
            || self.may_cancel(term)
            || !is_cipher && self.equations.iter().any(|(left, _)| left.head == term.head)
    }

    fn may_cancel(&self, term: &Term) -> bool {
        let unqualified = |name: &Name| name.split_once('.').map(|(_, variable)| Term::name(variable));
        [PED, SE, SD].contains(&term.head.as_str()) && self.model.theory.may_cancel(&term.substitute(&unqualified))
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

    /// Adds a role's variables, its terms, the equations that its tests and goals ask about, and what they compare.
    fn read_role(&mut self, role: &Role, environment: &Environment, terms: &mut Vec<Term>, compared: &mut Vec<Term>) {
        let model = self.model;
        let agents = || environment.agents.iter().filter(|agent| crate::environment::plays(agent, role));
        let made = |variable: &Name| Term::name(format!("{}!{variable}", role.principal));
        let mut values: FxHashMap<&Name, Term> = FxHashMap::default();
        for parameter in &role.parameters {
            let variable = &parameter.variable;
            let default = match &parameter.origin {
                Origin::New => Some(made(variable)),
                Origin::LongTerm { family, holders } => {
                    let holders = holders.iter().map(|holder| Term::name(qualified(role, holder)));
                    Some(Term::apply(model.roles.families[*family].name.clone(), holders))
                }
                Origin::Principal | Origin::Partner | Origin::Public => None,
            };
            let given: Vec<_> = agents().filter_map(|agent| cil::algebra::bound(&agent.bindings, variable)).collect();
            match default {
                Some(value) if given.is_empty() => drop(values.insert(variable, value)),
                _ => {
                    self.add_variable(qualified(role, variable), model.type_in(role, variable));
                    let own = Term::name(qualified(role, variable));
                    terms.extend(given.iter().copied().cloned());
                    self.pending.extend(given.into_iter().cloned().chain(default).map(|value| (own.clone(), value)));
                }
            }
        }
        for step in &role.steps {
            values.extend(step.fresh.iter().map(|variable| (variable, made(variable))));
            for variable in &step.learned {
                self.add_variable(qualified(role, variable), model.type_in(role, variable));
            }
        }
        for variable in chosen_variables(model, role) {
            if let Some(variable) = self.variable_of(role, variable) {
                self.variables[variable].picks = agents().count();
            }
        }

        let read = |step: usize, term: &Term| {
            role.expand(step, term).substitute(&|name| {
                let is_variable = model.theory.signature.is_variable(name);
                is_variable.then(|| values.get(name).cloned().unwrap_or_else(|| Term::name(qualified(role, name))))
            })
        };
        let mut statements: Vec<(usize, &Statement, bool)> = Vec::new();
        for (index, step) in role.steps.iter().enumerate() {
            terms.extend(step.terms().map(|term| read(index, term)));
            statements.extend(step.tests.iter().chain(&step.assumed).map(|statement| (index, statement, false)));
        }
        for goal in &model.spec.goals {
            let (variables, keys): (&[Name], &[Name]) = match goal.assertion.core() {
                Assertion::Statement(statement) if goal.role == role.name => {
                    statements.extend(goal.arrivals(role).into_iter().map(|step| (step, statement, true)));
                    continue;
                }
                Assertion::Precedes { variables, .. } | Assertion::Holds { variables, .. } => (variables, &[]),
                Assertion::Agree { variables, keys, .. } => (variables, keys),
                _ => continue,
            };
            for step in (0..role.steps.len()).filter(|&step| role.steps[step].children.is_empty()) {
                compared.extend(variables.iter().map(|variable| read(step, &Term::name(variable.clone()))));
                for key in keys {
                    // The runs of all roles must be able to agree on a key, so each meets one common variable.
                    let common: Name = format!(".{key}").into();
                    self.add_variable(common.clone(), model.type_of(key));
                    self.pending.push((Term::name(common), read(step, &Term::name(key.clone()))));
                }
            }
        }
        while let Some((step, statement, may_fail)) = statements.pop() {
            let sides: Vec<Term> = match statement {
                Statement::Boolean(term) => vec![read(step, term), Term::name(TRUE)],
                Statement::Not(_) | Statement::And(_) | Statement::If { .. } => {
                    let may_fail = may_fail || !matches!(statement, Statement::And(_));
                    statements.extend(statement.parts().into_iter().map(|part| (step, part, may_fail)));
                    continue;
                }
                _ => statement.terms().into_iter().map(|term| read(step, term)).collect(),
            };
            self.pending.push((sides[0].clone(), sides[1].clone()));
            if may_fail || matches!(statement, Statement::Less(..)) {
                compared.extend(sides.iter().cloned());
            }
            terms.extend(sides);
        }
    }

    fn align_all(&mut self, terms: &[Term]) {
        let mut by_head: BTreeMap<&Name, BTreeSet<&Term>> = BTreeMap::new();
        for term in terms.iter().flat_map(Term::subterms).filter(|term| !term.args.is_empty() && term.head != CAT) {
            by_head.entry(&term.head).or_default().insert(term);
        }
        for alike in by_head.values() {
            for (position, &one) in alike.iter().enumerate() {
                self.pending.extend(alike.iter().skip(position).map(|&other| (one.clone(), other.clone())));
            }
        }
        self.offer_halves(&by_head);
        while !self.pending.is_empty() {
            while let Some(pair) = self.pending.pop() {
                if self.aligned.insert(pair.clone()) {
                    self.meet(&pair.0, &pair.1);
                }
            }
            for class in (0..self.variables.len()).filter(|&variable| self.classes.find(variable) == variable) {
                let shapes: Vec<&Term> = self.class(class).flat_map(|member| &member.shapes).collect();
                let pairs =
                    shapes.iter().flat_map(|&one| shapes.iter().map(move |&other| (one.clone(), other.clone())));
                let new: Vec<_> = pairs.filter(|pair| pair.0 < pair.1 && !self.aligned.contains(pair)).collect();
                self.pending.extend(new);
            }
        }
    }

    /// A variable that a run raises to its secret may be any run's half, the attacker's own half, or a bare generator.
    fn offer_halves(&mut self, by_head: &BTreeMap<&Name, BTreeSet<&Term>>) {
        let with_head = |head: &str| by_head.get(&Name::from(head)).into_iter().flatten().copied();
        for (combine, make) in [(KAS, KAP), (EXP, EXP)] {
            let bases: Vec<&Term> = with_head(combine).filter_map(|term| term.args.first()).collect();
            for half in
                with_head(make).filter(|half| make == KAP || self.leaf(&half.args[0]).is_none()).collect::<Vec<_>>()
            {
                let Some((secret, generator)) = half.args.split_last() else { continue };
                let ty = if make == KAP { SKEY } else { self.type_of(secret) };
                let own: Name = format!(".exponent-{ty}").into();
                self.add_variable(own.clone(), ty);
                let own_half = Term::apply(make, generator.iter().cloned().chain([Term::name(own)]));
                let offers = [half.clone(), own_half].into_iter().chain(generator.iter().cloned());
                for (base, offer) in offers.flat_map(|offer| bases.iter().map(move |&base| (base, offer.clone()))) {
                    if let Some(Leaf::Variable(variable)) = self.leaf(base) {
                        self.variables[variable].solutions.insert(offer);
                    }
                }
            }
        }
    }

    /// Records what follows if two terms have one value.
    fn meet(&mut self, one: &Term, other: &Term) {
        match (self.leaf(one), self.leaf(other)) {
            (Some(Leaf::Variable(a)), Some(Leaf::Variable(b))) if self.may_equal(one, other) => {
                self.classes.union(a, b);
            }
            (Some(Leaf::Variable(variable)), _) if self.may_equal(one, other) => {
                self.variables[variable].shapes.insert(other.clone());
            }
            (_, Some(Leaf::Variable(_))) if self.may_equal(one, other) => self.meet(other, one),
            _ if self.is_reducible(one) || self.is_reducible(other) => {
                for (term, value) in [(one, other), (other, one)] {
                    self.solve(term, value.clone());
                    let results = self.equations.iter().filter(|(left, _)| left.head == term.head);
                    let results: Vec<_> = results.map(|&(_, right)| (right.clone(), value.clone())).collect();
                    self.pending.extend(results.into_iter().filter(|_| one.head != other.head));
                }
                if one.head == other.head {
                    self.pending.extend(self.argument_pairs(one, other));
                }
            }
            _ if self.may_equal(one, other) => self.pending.extend(self.argument_pairs(one, other)),
            _ => {}
        }
    }

    /// Solves `term = value` for each variable under `xor` and arithmetic. Operands may also cancel each other.
    fn solve(&mut self, term: &Term, value: Term) {
        if let Some(Leaf::Variable(variable)) = self.leaf(term) {
            self.variables[variable].solutions.insert(value);
        } else if let (true, [first, second]) = (BITWISE.contains(&term.head.as_str()), &*term.args) {
            self.pending.push((first.clone(), second.clone()));
            for (position, layer) in (0..2).filter_map(|position| Some((position, Layer::of(term, position)?))) {
                let undone = Term::apply(layer.function, layer.arrange(value.clone(), layer.other.clone()));
                self.solve(&term.args[position], undone);
            }
        }
    }

    /// Is the function's value the same for some other order of its arguments?
    fn is_unordered(&self, head: &Name) -> bool {
        let signature = &self.model.theory.signature;
        [EXP, KAS, cil::prelude::XOR].contains(&head.as_str())
            || head.ends_with('\'')
            || head != CAT && (signature.has(head, Property::Comm) || signature.has(head, Property::Assoc))
    }

    /// The parts that may meet in two terms with one head.
    fn argument_pairs(&self, one: &Term, other: &Term) -> Vec<(Term, Term)> {
        let all_pairs = |ones: Vec<Term>, others: Vec<Term>| -> Vec<(Term, Term)> {
            ones.iter().flat_map(|a| others.iter().map(move |b| (a.clone(), b.clone()))).collect()
        };
        if one.head == CAT && other.head == CAT {
            let (ones, others) = (one.items(), other.items());
            let fixed = self.fixed_prefix(&ones, &others);
            let mut pairs: Vec<_> =
                ones.iter().zip(&others).take(fixed).map(|(&a, &b)| (a.clone(), b.clone())).collect();
            let (ones, others) = (&ones[fixed..], &others[fixed..]);
            let tail = |items: &[&Term]| Term::chain(CAT, items.iter().copied().cloned());
            let pieces = |items: &[&Term]| {
                let tails = (0..items.len()).filter_map(|start| tail(&items[start..]));
                tails.chain(items.iter().copied().cloned()).collect()
            };
            match (ones, others) {
                ([_], _) | (_, [_]) => pairs.extend(tail(ones).zip(tail(others))),
                _ => pairs.extend(all_pairs(pieces(ones), pieces(others))),
            }
            pairs
        } else if self.is_unordered(&one.head) && one.head != EXP && one.head != KAS {
            all_pairs(one.args.to_vec(), other.args.to_vec())
        } else {
            one.args.iter().cloned().zip(other.args.iter().cloned()).collect()
        }
    }

    /// How many leading items of two concatenations are sure to stand opposite each other.
    fn fixed_prefix(&self, ones: &[&Term], others: &[&Term]) -> usize {
        ones.iter().zip(others).take_while(|(a, b)| !self.may_be_several(a) && !self.may_be_several(b)).count()
    }

    fn may_be_several(&self, item: &Term) -> bool {
        match self.leaf(item) {
            Some(Leaf::Variable(variable)) => self.model.theory.signature.is_subtype(TAPE, self.variables[variable].ty),
            _ => self.is_reducible(item) && !BITWISE.contains(&item.head.as_str()),
        }
    }

    /// False only if the terms differ for all values of their variables.
    fn may_equal(&self, one: &Term, other: &Term) -> bool {
        let is_subtype = |a, b| self.model.theory.signature.is_subtype(self.type_of(a), self.type_of(b));
        let is_open = |term| matches!(self.leaf(term), Some(Leaf::Variable(_) | Leaf::Principal));
        let is_shapeless = |term: &Term| self.is_reducible(term) || term.head == cil::prelude::ZERO || term.head == EXP;
        let takes = |variable, value| is_open(variable) && (is_subtype(value, variable) || is_shapeless(value));
        if takes(one, other) || takes(other, one) || self.is_reducible(one) || self.is_reducible(other) {
            true
        } else if one.head == CAT && other.head == CAT {
            let (ones, others) = (one.items(), other.items());
            let fixed = self.fixed_prefix(&ones, &others);
            (fixed == ones.len()) == (fixed == others.len())
                && ones.iter().zip(&others).take(fixed).all(|(a, b)| self.may_equal(a, b))
        } else {
            let mut args = one.args.iter().zip(&other.args);
            one.head == other.head && (self.is_unordered(&one.head) || args.all(|(a, b)| self.may_equal(a, b)))
        }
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
