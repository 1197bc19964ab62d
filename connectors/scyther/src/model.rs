//! Names, terms and global declarations in Scyther's syntax.

use std::cell::RefCell;
use std::collections::BTreeSet;

use cil::export::ExportError;
use cil::names::Namer;
use cil::plain::Plain;
use cil::prelude::{ATOM, CAT, CON, PED, PK, PKEY, SE, SK, SKEY};
use cil::{Status, Term};
use rustc_hash::FxHashMap;

use crate::sorts::Sorts;

const RESERVED: &str = "Agent Alice Alive Bob Charlie Commit Data Dave Empty Eve Function Niagree Nisynch Nonce \
    NotEqual Pete Reachable Running SID SKR Secret SessionKey Simon Ticket Weakagree claim compromised const fresh \
    function hashfunction include inversekeyfunctions inversekeys k knows macro match not option pk protocol read \
    recv role run secret send singular sk trusted untrusted usertype var";

/// For each value of a COMM function, the two variables that hold its arguments in the order that the run uses.
pub type Orientations = FxHashMap<Term, [String; 2]>;

pub struct Model<'a> {
    pub plain: &'a Plain<'a>,
    pub sorts: Sorts<'a>,
    /// The function that Scyther's own `k` stands for, if only one is shared.
    native: Option<&'a str>,
    namer: RefCell<Namer>,
    usertypes: RefCell<BTreeSet<String>>,
    tags: RefCell<BTreeSet<String>>,
    /// The number of claims that each goal has so far.
    claims: RefCell<FxHashMap<usize, usize>>,
}

impl<'a> Model<'a> {
    pub fn new(plain: &'a Plain<'a>) -> Result<Self, ExportError> {
        let labels: Vec<_> = (1..=plain.spec.goals.len()).map(|number| format!("g{number}")).collect();
        let reserved = RESERVED.split_whitespace().chain(labels.iter().map(String::as_str));
        let used = plain.used();
        let shared: Vec<_> =
            used.iter().filter(|symbol| plain.owners(symbol).is_some_and(|it| it.len() == 2)).collect();
        let native = if let [only] = shared[..] { (only.args.len() == 2).then_some(only.name.as_str()) } else { None };
        let (namer, (usertypes, tags, claims)) = (RefCell::new(Namer::new(reserved, false)), Default::default());
        let model = Model { plain, sorts: Sorts::new(plain)?, native, namer, usertypes, tags, claims };
        // The user's names are handed out first, so that they are the ones to stay as written.
        for symbol in used {
            model.name(&symbol.name);
        }
        Ok(model)
    }

    /// The spelling of a symbol or numeral.
    pub fn name(&self, name: &str) -> String {
        if name == PK || name == SK {
            return name.to_owned();
        } else if Some(name) == self.native {
            return "k".into();
        }
        self.namer.borrow_mut().name(name, spell)
    }

    /// A name that nothing else has.
    pub fn fresh(&self, stem: &str) -> String {
        self.namer.borrow_mut().fresh(&spell(stem))
    }

    /// A new label for a claim of this goal: `g4`, then `g4-2`, and so on.
    pub fn label(&self, goal: usize) -> String {
        let mut claims = self.claims.borrow_mut();
        let count = claims.entry(goal).or_default();
        *count += 1;
        if *count == 1 { format!("g{goal}") } else { self.fresh(&format!("g{goal}-{count}")) }
    }

    /// A public constant that the export introduces, which no variable but a `Ticket` takes.
    pub fn tag(&self, stem: &str) -> String {
        self.tag_for(&format!(" {stem}"), stem)
    }

    /// The same for each `key`. That of a type's tag differs from that of a tag with the type's name.
    fn tag_for(&self, key: &str, stem: &str) -> String {
        let tag = self.namer.borrow_mut().name(key, |_| spell(&format!("{stem}'")));
        self.tags.borrow_mut().insert(tag.clone());
        tag
    }

    /// The type with which a variable or constant is declared.
    pub fn type_name(&self, term: &Term, is_variable: bool) -> String {
        let (signature, class) = (self.plain.signature(), self.sorts.class(term));
        let is_untyped = self.sorts.is_tagged(term) || signature.is_subtype(ATOM, class);
        match class {
            _ if is_untyped && is_variable => "Ticket".into(),
            _ if is_untyped => "Data".into(),
            _ if self.sorts.is_agent(term) => "Agent".into(),
            "Nonce" => class.into(),
            SKEY => "SessionKey".into(),
            _ => {
                self.usertypes.borrow_mut().insert(self.name(class));
                self.name(class)
            }
        }
    }

    pub fn terms(&self, terms: &[Term], orientations: &Orientations) -> String {
        terms.iter().map(|term| self.term(term, orientations)).collect::<Vec<_>>().join(", ")
    }

    /// A value where any `Field` may stand, as a list of items.
    pub fn payload(&self, term: &Term, orientations: &Orientations) -> Vec<String> {
        let items = term.items().into_iter().map(|item| self.term(item, orientations));
        items.chain(self.sorts.is_terminated.then(|| self.tag("end"))).collect()
    }

    pub fn term(&self, term: &Term, orientations: &Orientations) -> String {
        let argument = |(position, arg): (usize, &Term)| {
            if self.sorts.is_payload(&term.head, position) {
                self.payload(arg, orientations)
            } else {
                vec![self.term(arg, orientations)]
            }
        };
        if term.head == CAT {
            return tuple(term.items().into_iter().map(|item| self.term(item, orientations)).collect());
        }
        let mut args: Vec<Vec<String>> = term.args.iter().enumerate().map(argument).collect();
        let text = match term.head.as_str() {
            PED | SE => format!("{{{}}}{}", args[1].join(","), args[0].concat()),
            CON => format!("{{{},{}}}{}", tuple(args.remove(0)), args[0].join(","), self.tag("list")),
            _ if !args.is_empty() => {
                let args =
                    orientations.get(term).map_or_else(|| args.into_iter().map(tuple).collect(), |args| args.to_vec());
                self.application(&term.head, args)
            }
            name if self.sorts.class(term) == PKEY => format!("pk({})", self.name(name)),
            name => self.name(name),
        };
        let class = self.sorts.class(term);
        if self.sorts.is_tagged(term) {
            format!("{{{text}}}{}", self.tag_for(&format!(": {class}"), class))
        } else {
            text
        }
    }

    /// A secret function is a hash of what Scyther gives its owners: `sk` for one, and `k` for two.
    fn application(&self, function: &str, mut args: Vec<String>) -> String {
        let owners = self.plain.symbol(function).and_then(|symbol| self.plain.owners(symbol)).unwrap_or_default();
        match owners[..] {
            _ if function == SK || Some(function) == self.native => {}
            [owner] => args[owner] = format!("sk({})", args[owner]),
            [one, other] => {
                let other = args.remove(other);
                args[one] = format!("k({},{other})", args[one]);
            }
            _ => {}
        }
        format!("{}({})", self.name(function), args.join(","))
    }

    /// Call it last, since it declares the types and tags that the roles turned out to need.
    pub fn declarations(&self) -> Vec<String> {
        let is_built_in = |name: &str| [CAT, CON, PED, SE, PK, SK].contains(&name) || Some(name) == self.native;
        let mut symbols = self.plain.used();
        symbols.retain(|symbol| symbol.status == Status::Op && !is_built_in(&symbol.name));
        let (constants, functions): (Vec<_>, Vec<_>) = symbols.into_iter().partition(|symbol| symbol.args.is_empty());
        let numerals = self.plain.terms().flat_map(Term::subterms).filter(|term| term.is_numeral());
        let constants = constants.iter().map(|symbol| Term::name(symbol.name.clone())).chain(numerals.cloned());
        let constant = |term: &Term| format!("const {}: {};", self.name(&term.head), self.type_name(term, false));
        let mut lines: Vec<_> = constants.collect::<BTreeSet<_>>().iter().map(constant).collect();
        lines.extend(functions.iter().map(|function| format!("hashfunction {};", self.name(&function.name))));

        let list = |names: &BTreeSet<String>| names.iter().cloned().collect::<Vec<_>>().join(", ");
        let (mut usertypes, tags) = (self.usertypes.take(), self.tags.take());
        if !tags.is_empty() {
            let tag = self.fresh("Tag");
            lines.push(format!("const {}: {tag};", list(&tags)));
            usertypes.insert(tag);
        }
        (!usertypes.is_empty()).then(|| format!("usertype {};", list(&usertypes))).into_iter().chain(lines).collect()
    }
}

/// Scyther has no `_` in names, and takes digits alone for a label.
fn spell(name: &str) -> String {
    let prefix = if name.starts_with(|c: char| c.is_ascii_alphabetic()) { "" } else { "n" };
    format!("{prefix}{}", name.replace('_', "-"))
}

pub fn tuple(mut items: Vec<String>) -> String {
    if items.len() == 1 { items.remove(0) } else { format!("({})", items.join(",")) }
}
