//! Names, terms and conditions in ProVerif's syntax.

use std::cell::RefCell;
use std::collections::BTreeSet;

use cil::export::ExportError;
use cil::names::Namer;
use cil::plain::{Plain, Regrouping};
use cil::prelude::{ATOM, CAT, EXP, FIELD, KAS, PED, SK, TAPE, TRUE};
use cil::{Name, Property, Statement, Status, Term};
use rustc_hash::FxHashMap;

use crate::types::Types;

const RESERVED: &str = "among any_type attacker axiom bitstring bool channel choice clauses const def diff do elimtrue \
    else equation equivalence event expand fail false for forall foreach free fun get if implementation in insert \
    is_nat lemma let letfun letproba mess nat new noninterf noselect not nounif or otherwise out param phase pred \
    proba process proof public_vars putbegin query reduc restriction secret select set sid subterm suchthat sync \
    table then time true type weaksecret yield";

/// The `let`s in force, by the value that each names.
pub type Lets = FxHashMap<Term, String>;

pub struct Model<'a> {
    pub plain: &'a Plain<'a>,
    pub types: Types<'a>,
    /// Whether `ped` under `sk` is written `sign`.
    pub signs: bool,
    namer: RefCell<Namer>,
    /// The converters that have been written, each from a sort to the sort above.
    pub converters: RefCell<BTreeSet<(Name, Name)>>,
    /// The functions whose arguments some role reads off by matching alone.
    pub unwrapped: RefCell<BTreeSet<Name>>,
}

impl<'a> Model<'a> {
    pub fn new(plain: &'a Plain<'a>) -> Result<Self, ExportError> {
        let used = plain.used();
        if let Some(tape) = used.iter().find(|symbol| symbol.name != CAT && symbol.ty == TAPE) {
            return Err(plain.unsupported(format!("{}, a value of type Tape", tape.name)));
        }
        let nested = match plain.regrouping() {
            Regrouping::Inner(cat) => {
                let why = "where a Field that is not last may regroup; make it an Atom, or write [ ]";
                return Err(plain.unsupported(format!("the associativity of {cat}, {why}")));
            }
            regrouping => regrouping == Regrouping::Last,
        };
        let namer = RefCell::new(Namer::new(RESERVED.split_whitespace(), false));
        let signs = crate::ciphers::separates_signatures(plain);
        let (converters, unwrapped) = Default::default();
        let model = Model { plain, types: Types::new(plain, nested), signs, namer, converters, unwrapped };
        // The user's names are handed out first, so that they are the ones to stay as written.
        for symbol in used {
            model.name(&symbol.name);
        }
        Ok(model)
    }

    /// The spelling of a symbol or numeral.
    pub fn name(&self, name: &str) -> String {
        self.namer.borrow_mut().name(name, legal)
    }

    /// The spelling of a name that the export introduces, the same on every call.
    pub fn word(&self, word: &str) -> String {
        self.namer.borrow_mut().name(&format!(" {word}"), |_| word.to_owned())
    }

    /// A name that nothing else has.
    pub fn fresh(&self, stem: &str) -> String {
        self.namer.borrow_mut().fresh(stem)
    }

    pub fn sort_name(&self, sort: &str) -> String {
        if sort == FIELD { "bitstring".into() } else { self.name(sort) }
    }

    /// `X: T` for a variable.
    pub fn binder(&self, variable: &Name) -> String {
        format!("{}: {}", self.name(variable), self.sort_name(&self.types.sort_of(&Term::name(variable.clone()))))
    }

    pub fn converter(&self, from: &str, to: &str) -> String {
        self.word(&format!("{}_{}", self.sort_name(from), self.sort_name(to)))
    }

    /// Converts a term or pattern to a sort at or above its own.
    pub fn convert(&self, text: String, from: &str, to: &str) -> String {
        self.types.ladder(from, to).windows(2).fold(text, |text, rungs| {
            self.converters.borrow_mut().insert((rungs[0].clone(), rungs[1].clone()));
            format!("{}({text})", self.converter(rungs[0], rungs[1]))
        })
    }

    /// The constructor of the honest or of the exposed principals of a kind.
    pub fn principals(&self, status: &str, kind: &str) -> String {
        self.word(&if self.types.kinds.len() > 1 { format!("{status}_{}", self.name(kind)) } else { status.into() })
    }

    /// The constructor of a cipher's values. Where the cipher may cancel, its own name is the total function.
    pub fn constructor(&self, function: &str) -> String {
        if self.types.is_raw(function) { self.word(&format!("{function}_value")) } else { self.name(function) }
    }

    pub fn term_as(&self, term: &Term, sort: &str, lets: &Lets) -> String {
        self.convert(self.term(term, lets), &self.types.sort_of(term), sort)
    }

    pub fn term(&self, term: &Term, lets: &Lets) -> String {
        if let Some(name) = lets.get(term) {
            return name.clone();
        } else if term.args.is_empty() {
            return self.atom(&term.head);
        }
        let parts = self.types.parts(term);
        let part = |(i, part): (usize, &&Term)| self.term_as(part, &self.types.slot(term, &parts, i), lets);
        let args = parts.iter().enumerate().map(part).collect::<Vec<_>>().join(", ");
        if term.head == CAT {
            format!("({args})")
        } else if self.is_signature(term) {
            format!("{}({args})", self.word("sign"))
        } else if self.types.is_raw(&term.head) && !self.plain.may_cancel(term) {
            self.convert(format!("{}({args})", self.constructor(&term.head)), &self.types.sort(ATOM), FIELD)
        } else {
            format!("{}({args})", self.name(&term.head))
        }
    }

    /// The two sides of the law for a function that is only an abbreviation.
    pub fn abbreviation(&self, function: &str) -> Option<(&'a Term, &'a Term)> {
        let plain = self.plain;
        plain.laws.iter().filter_map(|law| plain.abbreviation(law)).find(|(left, _)| left.head == function)
    }

    /// May two applications of this term's function be equal with different arguments?
    pub fn has_law(&self, term: &Term) -> bool {
        self.rearranges(term) || self.plain.may_rewrite(term) || self.types.is_raw(&term.head)
    }

    /// Does a law let the arguments of this term's function change places?
    pub fn rearranges(&self, term: &Term) -> bool {
        term.head == KAS || term.head == EXP || self.plain.commutes(term)
    }

    pub fn is_signature(&self, term: &Term) -> bool {
        self.signs && term.head == PED && term.args[0].head == SK
    }

    fn atom(&self, name: &Name) -> String {
        match self.plain.symbol(name) {
            Some(symbol) if symbol.status == Status::Op && self.plain.signature().is_principal(name) => {
                let status = if symbol.has(Property::Exposed) { "exposed" } else { "honest" };
                format!("{}({})", self.principals(status, &symbol.ty), self.name(name))
            }
            _ => self.name(name),
        }
    }

    pub fn is_honest(&self, principal: &Term) -> String {
        format!("{}({})", self.word("is_honest"), self.term_as(principal, &self.types.principal, &Lets::default()))
    }

    /// A statement as a Boolean term, or `None` if it uses `<`.
    pub fn condition(&self, statement: &Statement, lets: &Lets) -> Option<String> {
        let compare = |a: &Term, relation: &str, b: &Term| {
            let sort = self.types.common(&[self.types.sort_of(a), self.types.sort_of(b)]);
            format!("{} {relation} {}", self.term_as(a, &sort, lets), self.term_as(b, &sort, lets))
        };
        Some(match statement {
            Statement::Equal(a, b) => compare(a, "=", b),
            Statement::Boolean(term) => compare(term, "=", &Term::name(TRUE)),
            Statement::Less(..) | Statement::LessOrEqual(..) => return None,
            Statement::Not(inner) => match &**inner {
                Statement::Equal(a, b) => compare(a, "<>", b),
                inner => format!("not({})", self.condition(inner, lets)?),
            },
            Statement::And(parts) if parts.is_empty() => TRUE.into(),
            Statement::And(parts) => {
                parts.iter().map(|part| self.condition(part, lets)).collect::<Option<Vec<_>>>()?.join(" && ")
            }
            Statement::If { condition, then, otherwise } => {
                let otherwise = otherwise.as_ref().map_or(Some(TRUE.into()), |part| self.condition(part, lets))?;
                let (condition, then) = (self.condition(condition, lets)?, self.condition(then, lets)?);
                format!("(if {condition} then {then} else {otherwise})")
            }
        })
    }

    /// `forall X: T, ...; ` for the variables of these terms and these further binders.
    pub fn forall<'t>(&self, terms: impl IntoIterator<Item = &'t Term>, more: &[String]) -> String {
        let variables: BTreeSet<_> = terms.into_iter().flat_map(|term| self.plain.variables(term)).collect();
        let binders: Vec<_> = variables.into_iter().map(|name| self.binder(name)).chain(more.iter().cloned()).collect();
        if binders.is_empty() { String::new() } else { format!("forall {}; ", binders.join(", ")) }
    }

    /// A variable of a rewrite rule, with its binder.
    pub fn local(&self, stem: &str, sort: &str) -> (String, String) {
        let name = self.word(stem);
        let binder = format!("{name}: {}", self.sort_name(sort));
        (name, binder)
    }

    /// One variable for each argument of a function, and their binders.
    pub fn arguments(&self, function: &str, count: usize) -> (Vec<String>, Vec<String>) {
        (0..count).map(|i| self.local(&format!("x{}", i + 1), &self.types.argument(function, i))).unzip()
    }
}

/// ProVerif's names start with a letter.
pub fn legal(name: &str) -> String {
    if name.starts_with(|c: char| c.is_ascii_alphabetic()) { name.to_owned() } else { format!("n{name}") }
}

pub fn tuple(members: Vec<String>) -> String {
    format!("({})", members.join(", "))
}

/// An event or function with its arguments, if it has any.
pub fn applied(name: &str, args: Vec<String>) -> String {
    if args.is_empty() { name.to_owned() } else { format!("{name}{}", tuple(args)) }
}
