//! Names, terms and statements as Maude writes them.

use cil::maude::Tokens;
use cil::prelude::{CAT, EXP, KAP, KAS, NAT, PED, PUB, TRUE, XOR};
use cil::{Spec, Statement, Term};

use crate::library;

/// The Maude variables that generated rules and equations use beside the protocol's own.
const VARIABLES: [&str; 7] = ["Known", "Others", "Run", "Peer", "Label", "Held", "Lost"];

pub struct Syntax {
    pub tokens: Tokens,
}

impl Syntax {
    /// The user's names are given out first, so that it is a generated name that yields in a clash.
    pub fn new(spec: &Spec, is_used: impl Fn(&str) -> bool) -> Syntax {
        let syntax = Syntax { tokens: Tokens::new(library::declared_names().chain(VARIABLES)) };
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
            self.tokens.coined("symbol", name)
        }
    }

    /// The function that gives the values which the attacker tries for a role's variable.
    pub fn choices(&self, principal: &str, variable: &str) -> String {
        self.tokens.coined(&format!("choices {principal}"), &format!("{variable}-for-{principal}"))
    }

    pub fn agent(&self, name: &str) -> String {
        self.tokens.coined("agent", name)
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
