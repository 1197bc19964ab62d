//! CIL's types in Scyther, which differs in two ways.
//!
//! A typed variable of Scyther never takes a function's value, but an `Skey` may be a hash. Where a variable and such a
//! value can meet, all values of the type are *tagged*: `X` becomes `{X}Skey'` under a public key, and the variable
//! inside becomes a `Ticket`. A `Pkey` variable cannot be tagged, as it must keep its inverse, so it becomes `pk` of an
//! agent.
//!
//! A `Ticket` takes a tuple, but an `Atom` takes no `cat`. Tuples nest to the right, so only a last item can absorb
//! others. Where an `Atom` variable comes last, every protected tuple ends with a constant.

use cil::export::ExportError;
use cil::plain::Plain;
use cil::prelude::{CAT, PK, PKEY, PRINCIPAL, SK, TAPE};
use cil::{Name, Statement, Term};
use rustc_hash::FxHashSet;

pub struct Sorts<'a> {
    plain: &'a Plain<'a>,
    /// The types below `Atom` that an open variable has. None lies below another.
    open: Vec<&'a str>,
    tagged: FxHashSet<&'a str>,
    pub is_terminated: bool,
    /// Whether an execution may force an agent into the value of a variable that is none.
    pub hides_agents: bool,
}

impl<'a> Sorts<'a> {
    pub fn new(plain: &'a Plain<'a>) -> Result<Self, ExportError> {
        let signature = plain.signature();
        let mut sorts =
            Sorts { plain, open: Vec::new(), tagged: FxHashSet::default(), is_terminated: false, hides_agents: false };
        for symbol in plain.used() {
            let (variable, ty) = (Term::name(symbol.name.clone()), symbol.ty.as_str());
            let is_typed =
                plain.is_open(&variable) && !plain.is_ticket(&variable) || signature.is_principal(&symbol.name);
            if is_typed && !sorts.open.contains(&ty) {
                let is_related = |other: &&&str| signature.is_subtype(ty, other) || signature.is_subtype(other, ty);
                if let Some(other) = sorts.open.iter().find(is_related) {
                    return Err(plain.unsupported(format!("subtypes, and it would have to tell {ty} from {other}")));
                }
                sorts.open.push(ty);
            }
        }
        sorts.find_meetings()?;
        sorts.find_tickets()?;
        Ok(sorts)
    }

    /// The type that a term has in Scyther: that of the variables that can take it, if any can.
    pub fn class(&self, term: &Term) -> &'a str {
        let ty = self.plain.type_of(term);
        self.open.iter().copied().find(|open| self.plain.signature().is_subtype(ty, open)).unwrap_or(ty)
    }

    /// Is this a principal, or a public key that is written as one's `pk`?
    pub fn is_agent(&self, term: &Term) -> bool {
        let class = self.class(term);
        class == PKEY || self.plain.signature().is_subtype(class, PRINCIPAL)
    }

    pub fn is_tagged(&self, term: &Term) -> bool {
        self.tagged.contains(self.class(term))
    }

    /// Does this argument of a function take any `Field`?
    pub fn is_payload(&self, function: &str, position: usize) -> bool {
        let ty = self.plain.symbol(function).and_then(|symbol| symbol.args.get(position));
        ty.is_some_and(|ty| self.plain.signature().is_subtype(TAPE, ty))
    }

    fn find_meetings(&mut self) -> Result<(), ExportError> {
        let plain = self.plain;
        let mut meetings = plain.meetings();
        let has_agent = |value: &Term| value.subterms().any(|part| self.is_agent(part));
        self.hides_agents = meetings.iter().any(|(name, value)| !self.is_agent(name) && has_agent(value));
        meetings.retain(|(name, value)| !plain.is_ticket(name) && !value.args.is_empty());

        let sends_sk = plain.extractable().contains(&Name::from(SK));
        let is_pkey = |ty: &str| plain.signature().is_subtype(ty, PKEY);
        for (variable, value) in meetings {
            if !is_pkey(self.class(variable)) {
                self.tagged.insert(self.class(variable));
            } else if value.head != PK {
                return Err(plain.unsupported(format!("{variable}, a Pkey variable that may be {value}")));
            }
        }
        match self.open.iter().find(|ty| is_pkey(ty) && (sends_sk || **ty != PKEY)) {
            Some(ty) => Err(plain.unsupported(format!("a variable of type {ty} that may be other than a public key"))),
            None => Ok(()),
        }
    }

    fn find_tickets(&mut self) -> Result<(), ExportError> {
        let applications = self.plain.terms().flat_map(Term::subterms).filter(|term| term.head != CAT);
        let arguments = applications.flat_map(|term| term.args.iter().enumerate().map(move |(i, arg)| (term, i, arg)));
        let mut payloads: Vec<_> = arguments.map(|(term, i, arg)| (arg, self.is_payload(&term.head, i))).collect();
        payloads.extend(self.plain.statements().flat_map(Statement::terms).map(|side| (side, true)));

        let is_atom = |item: &Term| self.plain.is_ticket(item) && !self.plain.may_be_cat(item);
        let items = || payloads.iter().flat_map(|(payload, _)| payload.items());
        if let Some((atom, field)) =
            items().find(|item| is_atom(item)).zip(items().find(|item| self.plain.may_be_cat(item)))
        {
            let construct = format!("both {atom}, an Atom, and {field}, a Field, as its Ticket stands for either");
            return Err(self.plain.unsupported(construct));
        }
        let ends_with_atom = |payload: &Term| payload.items().pop().is_some_and(is_atom);
        self.is_terminated = payloads.iter().any(|&(payload, is_field)| is_field && ends_with_atom(payload));
        Ok(())
    }
}
