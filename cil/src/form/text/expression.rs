//! The parts of the model that nest: terms, statements, assertions, laws and orders. All three forms write them in
//! this notation.
//!
//! A Boolean term stands for the statement that it is true. If its function has the name of one of the [`KEYWORDS`],
//! it is wrapped in `isTrue(..)`, so no text has two readings.

use std::fmt::{self, Display, Formatter};
use std::str::FromStr;

use super::List;
use super::tree::{Fault, Tree, parse_fragment};
use crate::{Assertion, Law, Name, Order, Statement, Term};

#[rustfmt::skip]
const KEYWORDS: [&str; 19] = [
    "eqn", "lt", "le", "not", "and", "if", "isTrue",
    "secret", "alive", "precedes", "injectivePrecedes", "agree", "holds", "believes", "knows", "despite",
    "invertible", "keypair", "fact",
];

pub trait Expression: Display + Sized {
    fn from_tree(tree: &Tree) -> Result<Self, Fault>;

    fn from_text(text: &str) -> Result<Self, String> {
        parse_fragment(text).and_then(|tree| Self::from_tree(&tree)).map_err(|fault| fault.message)
    }
}

impl Expression for Term {
    fn from_tree(tree: &Tree) -> Result<Term, Fault> {
        match &tree.args {
            _ if tree.is_string() => Err(tree.unexpected("a term")),
            None => Ok(Term::name(tree.head)),
            Some(args) if args.is_empty() => Err(tree.fault("a constant or variable takes no brackets")),
            Some(args) => {
                let mut terms = ecow::EcoVec::with_capacity(args.len());
                for arg in args {
                    terms.push(Term::from_tree(arg)?);
                }
                Ok(Term { head: tree.head.into(), args: terms })
            }
        }
    }
}

/// Reads the text form, such as `ped(pk(B),cat(A,Na))`. The error says what is wrong.
impl FromStr for Term {
    type Err = String;

    fn from_str(text: &str) -> Result<Term, String> {
        Term::from_text(text)
    }
}

pub fn terms(tree: &Tree) -> Result<Vec<Term>, Fault> {
    tree.list("terms", Term::from_tree)
}

fn sides(tree: &Tree) -> Result<(Term, Term), Fault> {
    let [left, right] = tree.record(&format!("{}(term,term)", tree.head))?;
    Ok((Term::from_tree(left)?, Term::from_tree(right)?))
}

impl Expression for Statement {
    fn from_tree(tree: &Tree) -> Result<Statement, Fault> {
        let boxed = |tree| Statement::from_tree(tree).map(Box::new);
        match tree.parts() {
            ("eqn", _) => sides(tree).map(|(left, right)| Statement::Equal(left, right)),
            ("lt", _) => sides(tree).map(|(left, right)| Statement::Less(left, right)),
            ("le", _) => sides(tree).map(|(left, right)| Statement::LessOrEqual(left, right)),
            ("not", [inner]) => boxed(inner).map(Statement::Not),
            ("and", _) => tree.list("and", Statement::from_tree).map(Statement::And),
            ("if", [condition, then, otherwise @ ..]) if otherwise.len() <= 1 => Ok(Statement::If {
                condition: boxed(condition)?,
                then: boxed(then)?,
                otherwise: otherwise.first().map(boxed).transpose()?,
            }),
            ("isTrue", [term]) => Term::from_tree(term).map(Statement::Boolean),
            (head @ ("not" | "if" | "isTrue"), _) => Err(tree.fault(format!("`{head}` has the wrong number of parts"))),
            // SRI's axioms use `keypair` as a condition.
            (head, _) if head != "keypair" && KEYWORDS.contains(&head) => Err(tree.unexpected("a statement")),
            _ => Term::from_tree(tree).map(Statement::Boolean),
        }
    }
}

impl Display for Statement {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Statement::Equal(left, right) => write!(f, "eqn({left},{right})"),
            Statement::Less(left, right) => write!(f, "lt({left},{right})"),
            Statement::LessOrEqual(left, right) => write!(f, "le({left},{right})"),
            Statement::Boolean(term) if KEYWORDS.contains(&term.head.as_str()) => write!(f, "isTrue({term})"),
            Statement::Boolean(term) => term.fmt(f),
            Statement::Not(inner) => write!(f, "not({inner})"),
            Statement::And(parts) => List("and", parts).fmt(f),
            Statement::If { condition, then, otherwise } => {
                List("if", [condition, then].into_iter().chain(otherwise)).fmt(f)
            }
        }
    }
}

impl Expression for Assertion {
    fn from_tree(tree: &Tree) -> Result<Assertion, Fault> {
        let head @ ("believes" | "knows") = tree.parts().0 else { return core_assertion(tree) };
        let [role, assertion] = tree.record(&format!("{head}(role,assertion)"))?;
        let (role, assertion) = (role.name()?, Box::new(Assertion::from_tree(assertion)?));
        Ok(if head == "knows" { Assertion::Knows { role, assertion } } else { Assertion::Believes { role, assertion } })
    }
}

fn core_assertion(tree: &Tree) -> Result<Assertion, Fault> {
    Ok(match tree.parts().0 {
        "secret" => {
            let [variable, principals] = tree.record("secret(variable,ids(..))")?;
            Assertion::Secret { variable: variable.name()?, principals: principals.names()? }
        }
        "alive" => {
            let [peer, role] = tree.record("alive(peer,role)")?;
            Assertion::Alive { peer: peer.name()?, role: role.name()? }
        }
        head @ ("precedes" | "injectivePrecedes") => {
            let [peer, role, variables] = tree.record(&format!("{head}(peer,role,ids(..))"))?;
            let injective = head != "precedes";
            Assertion::Precedes { peer: peer.name()?, role: role.name()?, variables: variables.names()?, injective }
        }
        "agree" => {
            let [roles, variables, keys] = tree.record("agree(ids(..),ids(..),ids(..))")?;
            Assertion::Agree { roles: roles.names()?, variables: variables.names()?, keys: keys.names()? }
        }
        "holds" => {
            let [role, variables] = tree.record("holds(role,ids(..))")?;
            Assertion::Holds { role: role.name()?, variables: variables.names()? }
        }
        _ => Assertion::Statement(Statement::from_tree(tree)?),
    })
}

pub fn ids(names: &[Name]) -> impl Display {
    List("ids", names)
}

impl Display for Assertion {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Assertion::Secret { variable, principals } => write!(f, "secret({variable},{})", ids(principals)),
            Assertion::Alive { peer, role } => write!(f, "alive({peer},{role})"),
            Assertion::Precedes { peer, role, variables, injective } => {
                let head = if *injective { "injectivePrecedes" } else { "precedes" };
                write!(f, "{head}({peer},{role},{})", ids(variables))
            }
            Assertion::Agree { roles, variables, keys } => {
                write!(f, "agree({},{},{})", ids(roles), ids(variables), ids(keys))
            }
            Assertion::Holds { role, variables } => write!(f, "holds({role},{})", ids(variables)),
            Assertion::Believes { role, assertion } => write!(f, "believes({role},{assertion})"),
            Assertion::Knows { role, assertion } => write!(f, "knows({role},{assertion})"),
            Assertion::Statement(statement) => statement.fmt(f),
        }
    }
}

impl Expression for Law {
    fn from_tree(tree: &Tree) -> Result<Law, Fault> {
        match tree.parts() {
            ("eqn", _) => sides(tree).map(|(left, right)| Law::Equation { left, right }),
            ("keypair", _) => sides(tree).map(|(one, other)| Law::Keypair(one, other)),
            ("invertible", _) => {
                let [term, part, keys] = tree.record("invertible(term,part,terms(..))")?;
                Ok(Law::Invertible { term: Term::from_tree(term)?, part: Term::from_tree(part)?, keys: terms(keys)? })
            }
            ("fact", [statement]) => Statement::from_tree(statement).map(Law::Other),
            _ => Statement::from_tree(tree).map(Law::Other),
        }
    }
}

impl Display for Law {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Law::Equation { left, right } => write!(f, "eqn({left},{right})"),
            Law::Invertible { term, part, keys } => write!(f, "invertible({term},{part},{})", List("terms", keys)),
            Law::Keypair(one, other) => write!(f, "keypair({one},{other})"),
            Law::Other(equation @ Statement::Equal(..)) => write!(f, "fact({equation})"),
            Law::Other(statement) => statement.fmt(f),
        }
    }
}

impl Expression for Order {
    fn from_tree(tree: &Tree) -> Result<Order, Fault> {
        match tree.parts().0 {
            "" => tree.name().map(Order::Agent),
            "seq" => tree.list("seq", Order::from_tree).map(Order::Sequence),
            "par" => tree.list("par", Order::from_tree).map(Order::Parallel),
            _ => Err(tree.unexpected("an agent, `seq(..)` or `par(..)`")),
        }
    }
}

impl Display for Order {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Order::Agent(name) => name.fmt(f),
            Order::Sequence(parts) => List("seq", parts).fmt(f),
            Order::Parallel(parts) => List("par", parts).fmt(f),
        }
    }
}
