//! Terms, statements and assertions as a protocol designer writes them: `{A, Na}pk(B)` for `ped(pk(B),cat(A,Na))`.

use crate::{Assertion, Name, Signature, Statement, Symbol, Term, prelude};

/// The infix operators, each with its sign and how tightly it binds. All associate to the left.
const OPERATORS: [(&str, &str, u8); 5] = [
    (prelude::PLS, " + ", 1),
    (prelude::MNS, " - ", 1),
    (prelude::TMS, " * ", 2),
    (prelude::DIV, " / ", 2),
    (prelude::EXP, "^", 3),
];

/// The sign of an infix operator, or else the function's name.
pub fn sign(function: &str) -> &str {
    OPERATORS.iter().find(|(name, ..)| *name == function).map_or(function, |(_, sign, _)| sign.trim())
}

type Renaming<'a> = Box<dyn Fn(&Term) -> Option<String> + 'a>;

/// A printer of CAPSL syntax. The default one has no symbol table, and prints every name as it is in CIL.
pub struct Notation<'a> {
    signature: Signature<'a>,
    renaming: Option<Renaming<'a>>,
}

impl Default for Notation<'_> {
    fn default() -> Self {
        Notation::new(&[])
    }
}

impl<'a> Notation<'a> {
    /// Prints the symbols that the compiler renamed under the names that they have in the source.
    pub fn new(symbols: &'a [Symbol]) -> Self {
        Notation { signature: Signature::new(symbols), renaming: None }
    }

    pub fn signature(&self) -> &Signature<'a> {
        &self.signature
    }

    /// Asks `renaming` about each subterm, outermost first. What it gives is printed as if it were a name.
    pub fn renaming(&self, renaming: impl Fn(&Term) -> Option<String> + 'a) -> Self {
        Notation { signature: self.signature.clone(), renaming: Some(Box::new(renaming)) }
    }

    /// A symbol's name in the source.
    pub fn name<'n>(&self, name: &'n str) -> &'n str
    where
        'a: 'n,
    {
        self.signature.get(name).and_then(|symbol| symbol.written.as_deref()).unwrap_or(name)
    }

    pub fn term(&self, term: &Term) -> String {
        self.terms([term])
    }

    /// Terms with commas between them, such as the fields of a message.
    pub fn terms<'t>(&self, terms: impl IntoIterator<Item = &'t Term>) -> String {
        let mut out = String::new();
        self.write_list(&mut out, terms);
        out
    }

    pub fn statement(&self, statement: &Statement) -> String {
        let compare = |left, sign, right| format!("{} {sign} {}", self.term(left), self.term(right));
        match statement {
            Statement::Equal(left, right) => compare(left, "=", right),
            Statement::Less(left, right) => compare(left, "<", right),
            Statement::LessOrEqual(left, right) => compare(left, "<=", right),
            Statement::Boolean(term) => self.term(term),
            Statement::Not(inner) => format!("NOT({})", self.statement(inner)),
            Statement::And(parts) if parts.is_empty() => prelude::TRUE.to_owned(),
            Statement::And(parts) => parts.iter().map(|part| self.statement(part)).collect::<Vec<_>>().join(" AND "),
            Statement::If { condition, then, otherwise } => {
                let otherwise = otherwise.as_ref().map_or(String::new(), |it| format!(" ELSE {}", self.statement(it)));
                format!("IF {} THEN {}{otherwise} ENDIF", self.statement(condition), self.statement(then))
            }
        }
    }

    pub fn assertion(&self, assertion: &Assertion) -> String {
        let names = |names: &[Name]| names.iter().map(|name| self.name(name)).collect::<Vec<_>>().join(", ");
        let optional =
            |sign: &str, list: &[Name]| if list.is_empty() { String::new() } else { format!("{sign}{}", names(list)) };
        match assertion {
            Assertion::Secret { variable, principals } => {
                format!("SECRET {}{}", self.name(variable), optional(": ", principals))
            }
            Assertion::Alive { peer, role } => format!("ALIVE {}: {}", self.name(peer), self.name(role)),
            Assertion::Precedes { peer, role, variables, injective } => {
                let prefix = if *injective { "INJECTIVE " } else { "" };
                format!("{prefix}PRECEDES {}: {}{}", self.name(peer), self.name(role), optional(" | ", variables))
            }
            Assertion::Agree { roles, variables, keys } => {
                format!("AGREE {}: {}{}", names(roles), names(variables), optional(" | ", keys))
            }
            Assertion::Holds { role, variables } => format!("HOLDS {}: {}", self.name(role), names(variables)),
            Assertion::Believes { role, assertion } => {
                format!("BELIEVES {}: {}", self.name(role), self.assertion(assertion))
            }
            Assertion::Knows { role, assertion } => format!("KNOWS {}: {}", self.name(role), self.assertion(assertion)),
            Assertion::Statement(statement) => self.statement(statement),
        }
    }

    fn write_list<'t>(&self, out: &mut String, terms: impl IntoIterator<Item = &'t Term>) {
        for (i, term) in terms.into_iter().enumerate() {
            if i > 0 {
                out.push_str(", ");
            }
            self.write(out, term, 0);
        }
    }

    fn write_between<'t>(&self, out: &mut String, open: char, terms: impl IntoIterator<Item = &'t Term>, close: char) {
        out.push(open);
        self.write_list(out, terms);
        out.push(close);
    }

    /// An operator that binds less tightly than `tightness` gets parentheses.
    fn write(&self, out: &mut String, term: &Term, tightness: u8) {
        if let Some(name) = self.renamed(term) {
            return out.push_str(&name);
        }
        match self.form(term) {
            Form::Group => self.write_group(out, term),
            Form::Cipher { body, mark, key } => {
                self.write_group(out, body);
                out.push_str(mark);
                if self.renamed(key).is_some() || matches!(self.form(key), Form::Plain) && !key.is_numeral() {
                    self.write(out, key, 0);
                } else {
                    self.write_between(out, '(', [key], ')');
                }
            }
            Form::Infix { tightness: own, .. } if own < tightness => self.write_between(out, '(', [term], ')'),
            Form::Infix { left, sign, right, tightness } => {
                self.write(out, left, tightness);
                out.push_str(sign);
                self.write(out, right, tightness + 1);
            }
            Form::Plain => {
                out.push_str(self.name(&term.head));
                if !term.args.is_empty() {
                    self.write_between(out, '(', &term.args, ')');
                }
            }
        }
    }

    /// A list in square brackets, and anything else in braces.
    fn write_group(&self, out: &mut String, term: &Term) {
        let (mut items, mut rest) = (Vec::new(), term);
        while let ([first, second], prelude::CON, None) = (&rest.args[..], rest.head.as_str(), self.renamed(rest)) {
            items.push(first);
            rest = second;
        }
        if !items.is_empty() {
            self.write_between(out, '[', items.into_iter().chain([rest]), ']');
        } else if self.renamed(term).is_some() {
            self.write_between(out, '{', [term], '}');
        } else {
            self.write_between(out, '{', term.items(), '}');
        }
    }

    fn renamed(&self, term: &Term) -> Option<String> {
        self.renaming.as_ref().and_then(|renaming| renaming(term))
    }

    fn form<'t>(&self, term: &'t Term) -> Form<'t> {
        let [left, right] = &term.args[..] else { return Form::Plain };
        // `{X}K` picks the cipher by the type of `K`, so it cannot stand for the other one.
        let is_pkey = || self.signature.get(&left.head).map(|key| self.signature.is_subtype(&key.ty, prelude::PKEY));
        match term.head.as_str() {
            prelude::CAT | prelude::CON => Form::Group,
            prelude::PED if is_pkey() != Some(false) => Form::Cipher { body: right, mark: "", key: left },
            prelude::SE if is_pkey() != Some(true) => Form::Cipher { body: right, mark: "", key: left },
            prelude::SD => Form::Cipher { body: right, mark: "'", key: left },
            head => match OPERATORS.iter().find(|(name, ..)| *name == head) {
                Some(&(_, sign, tightness)) => Form::Infix { left, sign, right, tightness },
                None => Form::Plain,
            },
        }
    }
}

enum Form<'t> {
    Group,
    Cipher { body: &'t Term, mark: &'static str, key: &'t Term },
    Infix { left: &'t Term, sign: &'static str, right: &'t Term, tightness: u8 },
    Plain,
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Status;

    fn f(head: &str, left: Term, right: Term) -> Term {
        Term::apply(head, [left, right])
    }

    fn n(name: &str) -> Term {
        Term::name(name)
    }

    #[track_caller]
    fn check(term: Term, expected: &str) {
        assert_eq!(Notation::default().term(&term), expected);
    }

    #[test]
    fn ciphers_and_groups() {
        check(f("ped", Term::apply("pk", [n("B")]), f("cat", n("A"), n("Na"))), "{A, Na}pk(B)");
        check(f("sd", n("K"), n("X")), "{X}'K");
        check(f("cat", f("cat", n("X"), n("Y")), n("Z")), "{X, Y, Z}");
        check(f("se", n("K"), f("con", n("X"), f("con", n("Y"), n("Z")))), "[X, Y, Z]K");
        check(f("con", f("con", n("X"), n("Y")), n("Z")), "[[X, Y], Z]");
    }

    #[test]
    fn a_key_that_is_no_name_or_call_gets_parentheses() {
        check(f("se", f("exp", n("G"), n("X")), n("M")), "{M}(G^X)");
        check(f("se", f("se", n("K"), n("L")), n("M")), "{M}({L}K)");
        check(f("se", n("0"), n("M")), "{M}(0)");
    }

    #[test]
    fn operators_get_the_parentheses_that_they_need() {
        check(f("exp", f("exp", n("G"), n("X")), n("Y")), "G^X^Y");
        check(f("exp", n("G"), f("exp", n("X"), n("Y"))), "G^(X^Y)");
        check(f("mns", n("X"), f("pls", n("Y"), f("tms", n("Z"), n("2")))), "X - (Y + Z * 2)");
    }

    #[test]
    fn names_are_as_written_or_renamed() {
        let symbol = |name: &str, status, ty: &str, written: Option<&str>| Symbol {
            name: name.into(),
            status,
            args: Vec::new(),
            ty: ty.into(),
            props: Vec::new(),
            written: written.map(Name::from),
        };
        let symbols = [
            symbol("Pkey", Status::Type, "Pkey", None),
            symbol("K", Status::Pvar, "Pkey", None),
            symbol("cat_1", Status::Op, "Pkey", Some("cat")),
        ];
        let notation = Notation::new(&symbols).renaming(|term| (term.head == "v7").then(|| "Alice".to_owned()));
        assert_eq!(notation.term(&f("cat_1", n("v7"), n("X"))), "cat(Alice, X)");
        assert_eq!(notation.terms(&[f("ped", n("K"), n("v7")), f("se", n("K"), n("X"))]), "{Alice}K, se(K, X)");
    }

    #[test]
    fn statements_and_assertions() {
        let differ = Statement::Not(Box::new(Statement::Equal(n("A"), n("B"))));
        let both = Statement::And(vec![differ, Statement::Less(n("X"), n("3"))]);
        assert_eq!(Notation::default().statement(&both), "NOT(A = B) AND X < 3");
        let goal =
            Assertion::Precedes { peer: "A".into(), role: "B".into(), variables: vec!["Na".into()], injective: true };
        assert_eq!(Notation::default().assertion(&goal), "INJECTIVE PRECEDES A: B | Na");
    }
}
