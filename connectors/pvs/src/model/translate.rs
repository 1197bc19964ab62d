//! CIL terms as terms of the free datatype.
//!
//! The datatype has no equations, so a term is accepted only where none of CIL's can make a difference:
//!
//! - `cat` is associative, and `Pair` nests to the right. The two agree while no item but the last can be a `cat`.
//! - `ped` and `se` cancel. They cannot while no body is a cipher that they undo or a variable that may hold one.
//! - A function that commutes takes its two principals in a fixed order.
//! - No other function with a law may be left in a normal form.

use cil::algebra::Algebra;
use cil::export::ExportError;
use cil::notation::Notation;
use cil::prelude::{BITWISE, CAT, CON, EXP, KAS, KEYPAIR, NAT, PED, PRINCIPAL, PUB, SE, TAPE};
use cil::roles::Roles;
use cil::theory::Theory;
use cil::{Law, Name, Property, Spec, Symbol, Term};

use super::messages::{Constructor, INVERSE, Messages, Opening, PAIR, Principal, agent, secrets};
use crate::names::{Names, Sort};
use crate::unsupported;

pub struct Translator<'a, 'n> {
    pub spec: &'a Spec,
    pub roles: &'a Roles,
    pub theory: Theory<'a>,
    pub notation: Notation<'a>,
    pub messages: Messages<'a>,
    pub names: &'n mut Names,
    /// The prelude's laws alone.
    pub algebra: Algebra<'a>,
}

impl<'a, 'n> Translator<'a, 'n> {
    pub fn new(spec: &'a Spec, roles: &'a Roles, theory: Theory<'a>, names: &'n mut Names) -> Self {
        Translator {
            spec,
            roles,
            messages: Messages::new(theory.signature.clone()),
            theory,
            notation: Notation::new(&spec.symbols),
            names,
            algebra: Algebra::new(&spec.symbols, spec.axioms.iter().filter(|axiom| axiom.source.is_none())),
        }
    }

    /// The term as a `msg`.
    pub fn message(&mut self, term: &Term) -> Result<Term, ExportError> {
        match self.algebra.normalize(term) {
            Ok(normal) => self.normal_message(&normal),
            Err(error) => unsupported(format!("{}: {error}", self.notation.term(term))),
        }
    }

    /// The variable as an `agent` if it is a principal, else as a `msg`.
    pub fn variable(&mut self, name: &str) -> Term {
        let sort = if self.theory.signature.is_principal(name) { Sort::Agent } else { Sort::Message };
        self.messages.declare(self.names.symbol(name), sort)
    }

    pub fn type_of(&self, variable: &Name) -> &'a str {
        self.theory.type_of(&Term::name(variable.clone()))
    }

    fn normal_message(&mut self, term: &Term) -> Result<Term, ExportError> {
        if self.theory.signature.is_principal(&term.head) {
            return Ok(agent(&self.principal(term)?));
        } else if self.theory.signature.is_variable(&term.head) {
            return Ok(self.variable(&term.head));
        } else if term.is_numeral() {
            let name = self.names.coined("Numeral");
            if self.messages.get(&name).is_none() {
                let pattern = self.pattern(&name, [Sort::Number]);
                self.messages.add(Constructor::new(pattern, NAT).public());
            }
            return Ok(Term::apply(name, [term.clone()]));
        }
        let Some(symbol) = self.theory.signature.get(&term.head) else {
            return unsupported(format!("the undeclared name {}", term.head));
        };
        self.check_free(symbol, term)?;
        let head = if term.head == CAT { PAIR.into() } else { self.function(symbol)? };
        let args = term.args.iter().zip(&symbol.args).map(|(arg, ty)| match self.sort_of(ty) {
            Sort::Agent => self.principal(arg),
            _ => self.normal_message(arg),
        });
        Ok(Term::apply(head, args.collect::<Result<Vec<_>, _>>()?))
    }

    fn principal(&mut self, term: &Term) -> Result<Term, ExportError> {
        let signature = &self.theory.signature;
        let symbol = signature.get(&term.head).filter(|_| term.args.is_empty() && signature.is_principal(&term.head));
        let Some(symbol) = symbol else {
            return unsupported(format!("{}, a principal that is computed", self.notation.term(term)));
        };
        if symbol.is_variable() {
            return Ok(self.variable(&symbol.name));
        }
        let constant = Term::name(self.names.symbol(&symbol.name));
        if self.messages.principal(&constant).is_none() {
            let (name, exposed) = (constant.head.clone(), symbol.has(Property::Exposed));
            self.messages.principals.push(Principal { name, ty: symbol.ty.clone(), exposed });
        }
        Ok(constant)
    }

    /// Refuses an application that some law could rewrite.
    fn check_free(&self, symbol: &Symbol, term: &Term) -> Result<(), ExportError> {
        let (name, signature) = (symbol.name.as_str(), &self.theory.signature);
        let rewrites = |law: &Law| matches!(law, Law::Equation { left, .. } if left.head == name);
        let problem = match (name, term.args.first()) {
            (CAT, Some(item))
                if signature.is_variable(&item.head) && signature.is_subtype(TAPE, self.theory.type_of(item)) =>
            {
                format!("{} may be a concatenation itself, and pairs do not regroup", self.notation.term(item))
            }
            (PED | SE, _) if self.theory.may_cancel(term) => "the cipher may cancel against its body".into(),
            (CAT | PED | SE, _) => return Ok(()),
            _ if BITWISE.contains(&name)
                || [EXP, KAS, KEYPAIR].contains(&name)
                || symbol.has(Property::Assoc)
                || (symbol.has(Property::Comm) && !self.takes_two_principals(symbol))
                || self.spec.axioms.iter().any(|axiom| rewrites(&axiom.law)) =>
            {
                format!("{} has laws", self.notation.name(name))
            }
            _ => return Ok(()),
        };
        unsupported(format!("{} in a free algebra of messages: {problem}", self.notation.term(term)))
    }

    fn takes_two_principals(&self, symbol: &Symbol) -> bool {
        symbol.args.len() == 2 && symbol.args.iter().all(|ty| self.sort_of(ty) == Sort::Agent)
    }

    fn sort_of(&self, ty: &str) -> Sort {
        if self.theory.signature.is_subtype(ty, PRINCIPAL) { Sort::Agent } else { Sort::Message }
    }

    /// The name of a function or constant, which gets its constructor on first use.
    pub fn function(&mut self, symbol: &Symbol) -> Result<Name, ExportError> {
        let name = self.names.symbol(&symbol.name);
        let owners = self.theory.signature.owners(symbol);
        if symbol.has(Property::Comm) {
            self.unordered(&name, &symbol.ty, owners.is_some());
            return Ok(name);
        } else if self.messages.get(&name).is_some() {
            return Ok(name);
        }
        let sorts: Vec<_> = symbol.args.iter().map(|ty| self.sort_of(ty)).collect();
        if owners.iter().flatten().any(|&position| sorts[position] != Sort::Agent) {
            return unsupported(format!("the PRIVATE function {}, whose owner need not be a principal", symbol.name));
        }
        let pattern = self.pattern(&name, sorts);
        let is_hidden = symbol.args.is_empty() && symbol.has(Property::Crypto);
        let owners = if symbol.args.is_empty() { is_hidden.then(Vec::new) } else { owners };
        let owners = owners.filter(|_| !(is_hidden && symbol.has(Property::Exposed)));
        let mut constructor = self.computed(pattern, &symbol.ty, owners);
        let args = constructor.pattern.args.clone();
        match (symbol.name.as_str(), &*args) {
            (CON, _) => constructor = constructor.transparent(),
            (SE, [key, body]) => constructor.openings = vec![Opening { part: body.clone(), keys: vec![key.clone()] }],
            (PED, [key, body]) => {
                let keys = vec![Term::apply(INVERSE, [key.clone()])];
                constructor.openings = vec![Opening { part: body.clone(), keys }];
            }
            (PUB, [key]) => {
                constructor.inverse = Some(key.clone());
                self.messages.public_half = Some(name.clone());
            }
            _ => {}
        }
        self.messages.add(constructor);
        Ok(name)
    }

    /// Declares a function of two agents whose order does not matter. If it is `secret`, only they can compute it.
    pub fn unordered(&mut self, name: &Name, ty: &str, secret: bool) {
        if self.messages.unordered.iter().all(|(function, _)| function != name) {
            let ordered = self.names.fresh(&format!("{name}_ordered"));
            let pattern = self.pattern(&ordered, [Sort::Agent; 2]);
            self.messages.add(self.computed(pattern, ty, secret.then(|| vec![0, 1])));
            self.messages.unordered.push((name.clone(), ordered));
        }
    }

    /// A constructor that everyone can apply to known messages, or only the agents at the positions of the `owners`.
    fn computed(&self, pattern: Term, ty: &str, owners: Option<Vec<usize>>) -> Constructor {
        let is_message = |arg: &&Term| self.messages.sort(&arg.head) == Some(Sort::Message);
        let inputs = || pattern.args.iter().filter(is_message).cloned();
        let owners: Option<Vec<_>> = owners.map(|owners| owners.iter().map(|&i| pattern.args[i].clone()).collect());
        let recipes = match &owners {
            Some(owners) => owners.iter().map(|owner| [secrets(owner)].into_iter().chain(inputs()).collect()).collect(),
            None => vec![inputs().collect()],
        };
        Constructor { recipes, owners, ..Constructor::new(pattern, ty) }
    }

    /// The name applied to the variables `a1`, `x2`, `n3` and so on, by sort and position.
    pub fn pattern(&mut self, name: &Name, sorts: impl IntoIterator<Item = Sort>) -> Term {
        let variable = |(sort, position)| {
            let letter = match sort {
                Sort::Agent => 'a',
                Sort::Message => 'x',
                Sort::Number => 'n',
            };
            let stem: Name = format!("{letter}{position}").into();
            let is_built_in = ["a1", "x1", "x2"].contains(&stem.as_str());
            self.messages.declare(if is_built_in { stem } else { self.names.coined(&stem) }, sort)
        };
        Term::apply(name.clone(), sorts.into_iter().zip(1..).map(variable))
    }
}
