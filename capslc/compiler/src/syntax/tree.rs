//! Turns the pairs of one entry into syntax trees.

use pest::iterators::Pairs;

use super::ast::*;
use super::grammar::{Pair, Rule};
use crate::diagnostic::Diagnostic;
use crate::sources::{FileId, Span};

pub type Built<T> = Result<T, Box<Diagnostic>>;

/// Where a statement stands, which decides the forms that it may take.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    Axiom,
    Assertion,
    Action,
}

/// The children of a pair that carry meaning.
pub struct Parts<'t>(Pairs<'t, Rule>);

impl<'t> Parts<'t> {
    pub fn of(pair: Pair<'t>) -> Parts<'t> {
        Parts(pair.into_inner())
    }

    /// A part that the grammar guarantees.
    pub fn part(&mut self) -> Pair<'t> {
        self.next().expect("the grammar has this part")
    }

    /// The part after the next, which is a keyword.
    pub fn after_keyword(&mut self) -> Pair<'t> {
        self.next();
        self.part()
    }
}

impl<'t> Iterator for Parts<'t> {
    type Item = Pair<'t>;

    fn next(&mut self) -> Option<Pair<'t>> {
        self.0.find(|pair| match pair.as_rule() {
            Rule::equals | Rule::quote => true,
            Rule::no_call | Rule::no_operator => false,
            rule => rule.punctuation().is_none(),
        })
    }
}

/// Builds the trees of an entry that starts at `offset`.
#[derive(Clone, Copy)]
pub struct Builder {
    pub file: FileId,
    pub offset: usize,
}

impl Builder {
    /// The span of a pair, without the spaces or the `;` at its end.
    pub fn span(self, pair: &Pair<'_>) -> Span {
        let start = self.offset + pair.as_span().start();
        Span::new(self.file, start..start + pair.as_str().trim_end_matches([' ', ';']).len())
    }

    pub fn ident(self, pair: Pair<'_>) -> Ident {
        Ident { name: pair.as_str().into(), span: self.span(&pair) }
    }

    fn idents(self, pair: Pair<'_>) -> Vec<Ident> {
        Parts::of(pair).map(|name| self.ident(name)).collect()
    }

    fn optional_idents(self, pair: Option<Pair<'_>>) -> Vec<Ident> {
        pair.map(|names| self.idents(names)).unwrap_or_default()
    }

    /// Names with a type are `constants`, or else variables.
    pub fn declaration(self, pair: Pair<'_>, constants: bool) -> Built<Declaration> {
        let (rule, span) = (pair.as_rule(), self.span(&pair));
        let mut parts = Parts::of(pair);
        let kind = match rule {
            Rule::imports => DeclarationKind::Imports(self.idents(parts.part())),
            Rule::types => DeclarationKind::Types {
                names: self.idents(parts.part()),
                supertype: parts.next().map(|name| self.ident(name)),
                properties: self.properties(parts),
            },
            Rule::function => DeclarationKind::Function {
                name: self.ident(parts.part()),
                args: self.idents(parts.part()),
                ty: self.ident(parts.part()),
                properties: self.properties(parts),
            },
            Rule::denotes => DeclarationKind::Denotes {
                variable: self.ident(parts.part()),
                value: self.term(parts.after_keyword())?,
                roles: self.optional_idents(parts.next()),
            },
            _ => {
                let (names, ty) = (self.idents(parts.part()), self.ident(parts.part()));
                let properties = self.properties(parts);
                match constants {
                    true => DeclarationKind::Constants { names, ty, properties },
                    false => DeclarationKind::Variables { names, ty, properties },
                }
            }
        };
        Ok(Declaration { kind, span })
    }

    fn properties(self, parts: Parts<'_>) -> Vec<Prop> {
        let property = |rule| match rule {
            Rule::CRYPTO => Property::Crypto,
            Rule::FRESH => Property::Fresh,
            Rule::RANDOM => Property::Random,
            Rule::PRIVATE => Property::Private,
            Rule::SHARED => Property::Shared,
            Rule::EXPOSED => Property::Exposed,
            Rule::ASSOC => Property::Assoc,
            _ => Property::Comm,
        };
        parts.map(|pair| Prop { property: property(pair.as_rule()), span: self.span(&pair) }).collect()
    }

    pub fn step(self, pair: Pair<'_>) -> Built<Step> {
        let (rule, span) = (pair.as_rule(), self.span(&pair));
        let kind = match rule {
            Rule::message => StepKind::Message(self.message(pair)?),
            Rule::assume => StepKind::Assume(self.assertion(Parts::of(pair).after_keyword())?),
            Rule::prove => StepKind::Prove(self.goal(Parts::of(pair).after_keyword())?),
            Rule::action => StepKind::Action(self.statement(Parts::of(pair).part(), Place::Action)?),
            _ => StepKind::Divider,
        };
        Ok(Step { kind, span })
    }

    fn message(self, pair: Pair<'_>) -> Built<Message> {
        let labelled = pair.clone().into_inner().nth(1).is_some_and(|second| second.as_rule() == Rule::dot);
        let mut parts = Parts::of(pair);
        Ok(Message {
            label: labelled.then(|| self.ident(parts.part())),
            sender: self.ident(parts.part()),
            receiver: self.ident(parts.part()),
            fields: self.terms(parts)?,
        })
    }

    pub fn goal(self, pair: Pair<'_>) -> Built<Goal> {
        let span = self.span(&pair);
        let mut parts = Parts::of(pair);
        let assertion = self.assertion(parts.part())?;
        Ok(Goal { assertion, losses: parts.skip(1).map(|loss| self.loss(loss)).collect(), span })
    }

    fn loss(self, pair: Pair<'_>) -> Loss {
        let span = self.span(&pair);
        let mut parts = Parts::of(pair);
        let kind = match parts.part().as_rule() {
            Rule::EXPOSED => LossKind::Exposed,
            Rule::LATER => LossKind::Later,
            _ => LossKind::Old,
        };
        Loss { kind, variable: self.ident(parts.part()), span }
    }

    pub fn assertion(self, pair: Pair<'_>) -> Built<Assertion> {
        let span = self.span(&pair);
        if pair.as_rule() == Rule::statement {
            return Ok(Assertion { kind: AssertionKind::Statement(self.statement(pair, Place::Assertion)?), span });
        }
        let mut parts = Parts::of(pair);
        let keyword = parts.part().as_rule();
        let first = if keyword == Rule::INJECTIVE { parts.after_keyword() } else { parts.part() };
        let kind = match keyword {
            Rule::HOLDS => AssertionKind::Holds { role: self.ident(first), variables: self.idents(parts.part()) },
            Rule::BELIEVES => {
                AssertionKind::Believes { role: self.ident(first), assertion: self.assertion(parts.part())?.into() }
            }
            Rule::KNOWS => {
                AssertionKind::Knows { role: self.ident(first), assertion: self.assertion(parts.part())?.into() }
            }
            Rule::SECRET => {
                AssertionKind::Secret { variable: self.ident(first), principals: self.optional_idents(parts.next()) }
            }
            Rule::ALIVE => AssertionKind::Alive { peer: self.ident(first), role: self.ident(parts.part()) },
            Rule::AGREE => AssertionKind::Agree {
                roles: self.idents(first),
                variables: self.idents(parts.part()),
                keys: self.optional_idents(parts.next()),
            },
            _ => AssertionKind::Precedes {
                peer: self.ident(first),
                role: self.ident(parts.part()),
                variables: self.optional_idents(parts.next()),
                injective: keyword == Rule::INJECTIVE,
            },
        };
        Ok(Assertion { kind, span })
    }

    pub fn statement(self, pair: Pair<'_>, place: Place) -> Built<Statement> {
        let span = self.span(&pair);
        let mut parts = Parts::of(pair).step_by(2).map(|part| self.simple(part, place)).collect::<Built<Vec<_>>>()?;
        Ok(if parts.len() == 1 { parts.remove(0) } else { Statement { kind: StatementKind::And(parts), span } })
    }

    fn simple(self, pair: Pair<'_>, place: Place) -> Built<Statement> {
        let (rule, span) = (pair.as_rule(), self.span(&pair));
        let mut parts = Parts::of(pair);
        let inner = |pair| self.statement(pair, place).map(Box::new);
        let kind = match rule {
            Rule::negation => StatementKind::Not(inner(parts.after_keyword())?),
            Rule::conditional if place == Place::Action => {
                let error = Diagnostic::error("E0006", span, "an `IF` cannot stand inside an action or a condition");
                return Err(error.note("make it a step of its own, which starts a branch").into());
            }
            Rule::conditional => StatementKind::If {
                condition: inner(parts.after_keyword())?,
                then: inner(parts.after_keyword())?,
                otherwise: parts.nth(1).map(inner).transpose()?,
            },
            Rule::invert if place != Place::Axiom => {
                let error = Diagnostic::error("E0006", span, "`INVERT` can stand only under AXIOMS");
                return Err(error.note("put it in a TYPESPEC, and import that").into());
            }
            Rule::invert => StatementKind::Invert {
                term: self.term(parts.after_keyword())?,
                part: self.term(parts.part())?,
                keys: self.terms(parts)?,
            },
            _ => {
                let left = self.term(parts.part())?;
                match parts.next() {
                    Some(sign) => StatementKind::Compare(left, comparison(sign.as_str()), self.term(parts.part())?),
                    None => StatementKind::Term(left),
                }
            }
        };
        Ok(Statement { kind, span })
    }

    pub fn order(self, pair: Pair<'_>) -> Order {
        let (rule, span) = (pair.as_rule(), self.span(&pair));
        if rule == Rule::name {
            return Order { kind: OrderKind::Agent(self.ident(pair)), span };
        }
        let mut parts: Vec<_> = Parts::of(pair).map(|part| self.order(part)).collect();
        match rule {
            _ if parts.len() == 1 => parts.remove(0),
            Rule::sequence => Order { kind: OrderKind::Sequence(parts), span },
            _ => Order { kind: OrderKind::Parallel(parts), span },
        }
    }
}

fn comparison(sign: &str) -> Comparison {
    match sign {
        "=" => Comparison::Equal,
        "<" => Comparison::Less,
        "<=" => Comparison::LessOrEqual,
        ">" => Comparison::Greater,
        _ => Comparison::GreaterOrEqual,
    }
}
