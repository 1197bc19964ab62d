//! Names, terms and statements as Maude writes them.

use std::cell::RefCell;
use std::collections::BTreeMap;

use cil::names::{MAUDE_WORDS, Namer, maude_token};
use cil::prelude::{CAT, EXP, KAP, KAS, NAT, PED, PUB, TRUE, XOR};
use cil::{Spec, Statement, Term};

use crate::library;

/// The Maude variables that generated rules and equations use beside the protocol's own.
const VARIABLES: [&str; 7] = ["Known", "Others", "Run", "Peer", "Label", "Held", "Lost"];

pub struct Syntax {
    namer: RefCell<Namer>,
}

impl Syntax {
    /// The user's names are given out first, so that it is a generated name that yields in a clash.
    pub fn new(spec: &Spec, is_used: impl Fn(&str) -> bool) -> Syntax {
        let reserved = MAUDE_WORDS.split_whitespace().chain(library::declared_names()).chain(VARIABLES);
        let syntax = Syntax { namer: RefCell::new(Namer::new(reserved, false)) };
        for symbol in spec.symbols.iter().filter(|symbol| is_used(&symbol.name)) {
            syntax.name(&symbol.name);
        }
        syntax
    }

    /// The spelling of a symbol.
    pub fn name(&self, name: &str) -> String {
        if name == NAT {
            "Number".into()
        } else if library::TYPES.contains(&name) || [XOR, EXP, KAP, KAS, PED, PUB].contains(&name) {
            name.into()
        } else {
            self.namer.borrow_mut().name(name, maude_token)
        }
    }

    /// A name for something that is no symbol, the same for the same `kind` and `stem`.
    pub fn coined(&self, kind: &str, stem: &str) -> String {
        self.namer.borrow_mut().name(&format!("{kind} {stem}"), |_| maude_token(stem))
    }

    /// The function that gives each agent's new value of a variable.
    pub fn maker(&self, variable: &str) -> String {
        self.coined("maker", &format!("new-{variable}"))
    }

    /// The function that gives the long-term value of a set of principals.
    pub fn family(&self, name: &str) -> String {
        self.coined("family", &format!("shared-{}", name.trim_end_matches('\'')))
    }

    /// The function that gives the values which the attacker tries for a role's variable.
    pub fn choices(&self, principal: &str, variable: &str) -> String {
        self.coined(&format!("choices {principal}"), &format!("{variable}-for-{principal}"))
    }

    pub fn agent(&self, name: &str) -> String {
        self.coined("agent", name)
    }

    pub fn term(&self, term: &Term) -> String {
        if term.is_numeral() {
            format!("# {}", term.head)
        } else if term.head == CAT {
            join(term.items().into_iter().map(|item| self.term(item)), " ; ")
        } else {
            call(&self.name(&term.head), term.args.iter().map(|arg| self.term(arg)))
        }
    }

    /// A term of an axiom as Maude is to match it, with each complete key agreement in its normal form.
    pub fn pattern(&self, term: &Term) -> String {
        match (term.head.as_str(), &*term.args) {
            (KAS, [half, secret]) if half.head == KAP => {
                call("agreed", half.args.iter().chain([secret]).map(|t| self.pattern(t)))
            }
            (CAT, _) => join(term.items().into_iter().map(|item| self.pattern(item)), " ; "),
            (_, []) => self.term(term),
            (function, args) => call(&self.name(function), args.iter().map(|arg| self.pattern(arg))),
        }
    }

    /// A Boolean expression. `order` names the fact that decides `<`.
    pub fn statement(&self, statement: &Statement, order: &str) -> String {
        let inner = |part: &Statement| format!("({})", self.statement(part, order));
        let less = |a: &Term, b: &Term| format!("less({}, {}, {order})", self.term(a), self.term(b));
        match statement {
            Statement::Equal(a, b) => format!("{} == {}", self.term(a), self.term(b)),
            Statement::Less(a, b) => less(a, b),
            Statement::LessOrEqual(a, b) => format!("not {}", less(b, a)),
            Statement::Boolean(term) => format!("{} == {}", self.term(term), self.name(TRUE)),
            Statement::Not(part) => format!("not {}", inner(part)),
            Statement::And(parts) => join_or(parts.iter().map(inner), " and ", "true"),
            Statement::If { condition, then, otherwise } => {
                let otherwise = otherwise.as_deref().map_or("true".into(), inner);
                format!("if {} then {} else {otherwise} fi", inner(condition), inner(then))
            }
        }
    }
}

pub fn join(parts: impl IntoIterator<Item = String>, separator: &str) -> String {
    parts.into_iter().collect::<Vec<_>>().join(separator)
}

pub fn join_or(parts: impl IntoIterator<Item = String>, separator: &str, empty: &str) -> String {
    Some(join(parts, separator)).filter(|text| !text.is_empty()).unwrap_or_else(|| empty.into())
}

pub fn set(members: impl IntoIterator<Item = String>) -> String {
    join_or(members, " & ", "none")
}

/// A function applied to its arguments, or a constant.
pub fn call(function: &str, args: impl IntoIterator<Item = String>) -> String {
    let args = join(args, ", ");
    if args.is_empty() { function.into() } else { format!("{function}({args})") }
}

/// The values that a statement compares by `<` or `<=`.
pub fn ordered_terms(statement: &Statement) -> Vec<&Term> {
    match statement {
        Statement::Less(a, b) | Statement::LessOrEqual(a, b) => vec![a, b],
        other => other.parts().into_iter().flat_map(ordered_terms).collect(),
    }
}

/// The condition of a rule or equation, which Maude goes through in order and backtracks in.
#[derive(Default)]
pub struct Conditions {
    parts: Vec<String>,
    /// How many times the order has been extended.
    orders: usize,
}

impl Conditions {
    pub fn require(&mut self, condition: String) {
        self.parts.push(condition);
    }

    /// Lets a pattern match each member of a set in turn.
    pub fn pick(&mut self, pattern: &str, set: &str) {
        self.parts.push(format!("{pattern} & R'{}:Set := {set}", self.parts.len() + 1));
    }

    pub fn is_empty(&self) -> bool {
        self.parts.is_empty()
    }

    /// The pattern that holds the order so far.
    pub fn order(&self) -> String {
        format!("order(Order'{}:Tuple)", self.orders)
    }

    /// Requires a statement to be true or false, in some order of the values that it compares.
    pub fn judge(&mut self, syntax: &Syntax, statement: &Statement, truth: bool) {
        for term in ordered_terms(statement).into_iter().filter(|term| !term.is_numeral()) {
            let before = self.order();
            self.orders += 1;
            let value = syntax.term(term);
            self.require(format!("{} Orders'{}:Facts := placings({value}, {before})", self.order(), self.orders));
        }
        let text = syntax.statement(statement, &self.order());
        self.require(if truth { text } else { format!("not ({text})") });
    }
}

/// The text of one module, with its variables declared ahead of its rules and equations.
#[derive(Default)]
pub struct Module {
    declarations: String,
    variables: BTreeMap<String, Vec<String>>,
    body: String,
}

impl Module {
    pub fn declare(&mut self, declaration: String) {
        self.declarations += &format!("  {declaration} .\n");
    }

    /// Declares a constant that the attacker has, unless it is declared already.
    pub fn attacker_value(&mut self, name: &str, sort: &str) {
        let declaration = format!("  op {name} : -> {sort} .  eq builds(Known:Set, {name}) = true .\n");
        if !self.declarations.contains(&declaration) {
            self.declarations += &declaration;
        }
    }

    pub fn variable(&mut self, name: &str, sort: &str) {
        let names = self.variables.entry(sort.into()).or_default();
        if !names.iter().any(|other| other == name) {
            names.push(name.into());
        }
    }

    /// Starts a paragraph. The text must not begin with `(`, which would make it a bracketed comment.
    pub fn comment(&mut self, text: &str) {
        self.body += &format!("\n  --- {text}\n");
    }

    pub fn equation(&mut self, left: &str, right: &str, conditions: &Conditions) {
        let one_line = conditions.parts.join(" /\\ ");
        self.body += &match one_line.len() {
            0 => format!("  eq {left} = {right} .\n"),
            length if left.len() + right.len() + length < 105 => format!("  ceq {left} = {right} if {one_line} .\n"),
            _ => format!("  ceq {left} = {right}\n    if {} .\n", conditions.parts.join("\n    /\\ ")),
        };
    }

    pub fn define(&mut self, left: &str, right: &str) {
        self.equation(left, right, &Conditions::default());
    }

    pub fn rule(&mut self, label: &str, left: &str, right: &str, conditions: &Conditions) {
        let sides = format!("[{label}] :\n       {left}\n    => {right}");
        self.body += &match conditions.is_empty() {
            true => format!("  rl {sides} .\n"),
            false => format!("  crl {sides}\n    if {} .\n", conditions.parts.join("\n    /\\ ")),
        };
    }

    pub fn finish(self, name: &str) -> String {
        let declare = |(sort, names): (&String, &Vec<String>)| {
            format!("  var{} {} : {sort} .\n", if names.len() > 1 { "s" } else { "" }, names.join(" "))
        };
        let variables: String = self.variables.iter().map(declare).collect();
        format!("mod {name} is\n{}{variables}{}endm\n", self.declarations, self.body)
    }
}
