//! CIL terms as terms of the free datatype.
//!
//! The datatype has no equations. Unless the theory states the laws, a term is accepted only where none can act:
//!
//! - `cat` is associative, and `Pair` nests to the right. The two agree while no item but the last can be a `cat`.
//! - `ped` and `se` cancel. They cannot while no body is a cipher that they undo or a variable that may hold one.
//! - A function that commutes takes its two principals in a fixed order.
//! - No other function with a law may be left in a normal form.

use cil::algebra::Algebra;
use cil::export::ExportError;
use cil::notation::Notation;
use cil::prelude::{BITWISE, CAT, CON, EXP, KAS, KEYPAIR, NAT, PED, PK, PRINCIPAL, PUB, SE, SK, TAPE, ZERO};
use cil::roles::Roles;
use cil::theory::Theory;
use cil::{Law, Name, Property, Spec, Symbol, Term};

use super::Style;
use super::laws::are_stated_for;
use super::messages::{BITS, Constructor, INVERSE, Messages, Opening, PAIR, Principal, agent, secrets};
use crate::names::{Names, Sort};
use crate::unsupported;

pub struct Translator<'a, 'n> {
    pub spec: &'a Spec,
    pub roles: &'a Roles,
    pub theory: Theory<'a>,
    pub style: Style,
    pub notation: Notation<'a>,
    pub messages: Messages<'a>,
    pub names: &'n mut Names,
    /// The prelude's laws alone.
    pub algebra: Algebra<'a>,
}

impl<'a, 'n> Translator<'a, 'n> {
    pub fn new(spec: &'a Spec, roles: &'a Roles, theory: Theory<'a>, style: Style, names: &'n mut Names) -> Self {
        Translator {
            spec,
            roles,
            messages: Messages::new(theory.signature.clone()),
            theory,
            style,
            notation: Notation::new(&spec.symbols),
            names,
            algebra: Algebra::new(&spec.symbols, spec.axioms.iter().filter(|axiom| axiom.source.is_none())),
        }
    }

    /// The term as a `msg`.
    pub fn message(&mut self, term: &Term) -> Result<Term, ExportError> {
        match self.algebra.normalize(term) {
            Ok(normal) => self.as_written(&normal),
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

    /// The term as a `msg`, with no law applied.
    pub fn as_written(&mut self, term: &Term) -> Result<Term, ExportError> {
        if self.theory.signature.is_principal(&term.head) {
            return Ok(agent(&self.principal(term)?));
        } else if self.theory.signature.is_variable(&term.head) {
            return Ok(self.variable(&term.head));
        } else if term.head == ZERO {
            let zero = Term::name(self.names.coined("Zero"));
            if self.messages.get(&zero.head).is_none() {
                self.messages.add(Constructor::new(zero.clone(), BITS).public());
            }
            return Ok(zero);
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
        if let Some(problem) = self.problem(symbol, term) {
            return unsupported(format!("{}: {problem}", self.notation.term(term)));
        }
        let head = if term.head == CAT { PAIR.into() } else { self.function(symbol)? };
        let args = term.args.iter().zip(&symbol.args).map(|(arg, ty)| match self.sort_of(ty) {
            Sort::Agent => self.principal(arg),
            _ => self.as_written(arg),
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

    /// Why the theory would get this application wrong, if it would.
    fn problem(&self, symbol: &Symbol, term: &Term) -> Option<&'static str> {
        let (name, theory) = (symbol.name.as_str(), &self.theory);
        let is_subtype = |ty, of| theory.signature.is_subtype(ty, of);
        let rewrites = |law: &Law| matches!(law, Law::Equation { left, .. } if left.head == name);
        let is_rewritten = name == KEYPAIR || self.spec.axioms.iter().any(|axiom| rewrites(&axiom.law));
        if is_rewritten && !are_stated_for(name) {
            return Some("the theory has no law that rewrites it");
        } else if self.style == Style::Laws {
            let may_be_natural = |arg| is_subtype(theory.type_of(arg), NAT) || is_subtype(NAT, theory.type_of(arg));
            return match name {
                EXP if term.args.iter().all(may_be_natural) => Some("its type depends on those of its operands"),
                _ if BITWISE.contains(&name) && term.args.iter().any(|arg| is_subtype(TAPE, theory.type_of(arg))) => {
                    Some("an operand may be a concatenation")
                }
                PED if ![PK, SK].contains(&term.args[0].head.as_str()) && BITWISE.iter().any(|f| theory.has(f)) => {
                    Some("the key may be a sum or product, which the theory gives no public half")
                }
                _ => None,
            };
        }
        let has_laws = match name {
            CAT => theory.signature.is_variable(&term.args[0].head) && is_subtype(TAPE, theory.type_of(&term.args[0])),
            PED | SE => theory.may_cancel(term),
            EXP | KAS => true,
            _ => {
                is_rewritten
                    || symbol.has(Property::Assoc)
                    || symbol.has(Property::Comm) && !self.takes_two_principals(symbol)
            }
        };
        has_laws.then_some("a law may act on it, and the theory's messages are a free algebra")
    }

    pub fn takes_two_principals(&self, symbol: &Symbol) -> bool {
        symbol.args.len() == 2 && symbol.args.iter().all(|ty| self.sort_of(ty) == Sort::Agent)
    }

    fn sort_of(&self, ty: &str) -> Sort {
        if self.theory.signature.is_subtype(ty, PRINCIPAL) { Sort::Agent } else { Sort::Message }
    }

    pub fn named_function(&mut self, name: &str) -> Result<Name, ExportError> {
        match self.theory.signature.get(name) {
            Some(symbol) => self.function(symbol),
            None => unsupported(format!("the undeclared name {name}")),
        }
    }

    /// The name of a function or constant, which gets its constructor on first use.
    pub fn function(&mut self, symbol: &Symbol) -> Result<Name, ExportError> {
        let name = self.names.symbol(&symbol.name);
        let owners = self.theory.signature.owners(symbol);
        if symbol.has(Property::Comm) && self.takes_two_principals(symbol) {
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
        let ty = if BITWISE.contains(&symbol.name.as_str()) { BITS } else { &symbol.ty };
        let mut constructor = self.computed(pattern, ty, owners);
        let args = constructor.pattern.args.clone();
        match (symbol.name.as_str(), &*args) {
            (CON, _) => constructor = constructor.transparent(),
            (SE, [key, body]) => constructor.openings = vec![Opening { part: body.clone(), keys: vec![key.clone()] }],
            // With the laws, the attacker opens a ciphertext by applying `ped` once more.
            (PED | PUB, _) if self.style == Style::Laws => {}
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
