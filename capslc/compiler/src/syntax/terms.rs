//! Builds terms. Lists and chains of operators are flat in the text but nest in CIL, so their depth is measured here.

use std::sync::LazyLock;

use pest::pratt_parser::{Assoc, Op, PrattParser};

use super::ast::{Bracket, Key, Operator, Term, TermKind};
use super::grammar::{Pair, Rule};
use super::tree::{Builder, Built, Parts};
use crate::diagnostic::Diagnostic;
use crate::limits::MAX_TERM_DEPTH;
use crate::sources::Span;

/// The loosest operator comes first.
static PRECEDENCE: LazyLock<PrattParser<Rule>> = LazyLock::new(|| {
    let infix = |rule| Op::infix(rule, Assoc::Left);
    PrattParser::new()
        .op(infix(Rule::percent))
        .op(infix(Rule::plus) | infix(Rule::minus))
        .op(infix(Rule::times) | infix(Rule::slash))
        .op(infix(Rule::caret))
});

/// A term with its depth.
type Measured = Built<(Term, usize)>;

impl Builder {
    pub fn term(self, pair: Pair<'_>) -> Built<Term> {
        Ok(self.sum(pair)?.0)
    }

    pub fn terms(self, parts: Parts<'_>) -> Built<Vec<Term>> {
        parts.map(|part| self.term(part)).collect()
    }

    fn sum(self, pair: Pair<'_>) -> Measured {
        let mut pairs = pair.into_inner();
        if pairs.len() == 1 {
            return self.primary(pairs.next().expect("there is one"));
        }
        PRECEDENCE.map_primary(|primary| self.primary(primary)).map_infix(binary).parse(pairs)
    }

    fn primary(self, pair: Pair<'_>) -> Measured {
        let (rule, span) = (pair.as_rule(), self.span(&pair));
        match rule {
            Rule::number => {
                let digits = pair.as_str().trim_start_matches('0');
                measured(TermKind::Number(if digits.is_empty() { "0" } else { digits }.into()), span, 1)
            }
            Rule::parenthesised => self.sum(Parts::of(pair).part()).map(|(term, depth)| (Term { span, ..term }, depth)),
            Rule::cat => self.group(Bracket::Cat, Parts::of(pair), span),
            Rule::con => self.group(Bracket::Con, Parts::of(pair), span),
            _ => {
                let mut parts = Parts::of(pair);
                self.application(parts.part(), parts.next())
            }
        }
    }

    fn application(self, name: Pair<'_>, arguments: Option<Pair<'_>>) -> Measured {
        let function = self.ident(name);
        let span = function.span;
        let Some(arguments) = arguments else { return measured(TermKind::Name(function), span, 1) };
        let span = span.to(self.span(&arguments));
        let (mut args, mut deepest) = (Vec::new(), 0);
        for argument in Parts::of(arguments) {
            let (term, depth) = self.sum(argument)?;
            args.push(term);
            deepest = deepest.max(depth);
        }
        measured(TermKind::Call { function, args }, span, deepest + 1)
    }

    fn group(self, bracket: Bracket, parts: Parts<'_>, span: Span) -> Measured {
        let (mut items, mut key, mut deepest) = (Vec::new(), None, 0);
        for part in parts {
            if part.as_rule() == Rule::key {
                let (built, depth) = self.key(part)?;
                key = Some(Box::new(built));
                deepest = deepest.max(depth) + 1;
            } else {
                let (term, depth) = self.sum(part)?;
                items.push(term);
                deepest = deepest.max(depth + items.len());
            }
        }
        measured(TermKind::Group { bracket, items, key }, span, deepest)
    }

    fn key(self, pair: Pair<'_>) -> Built<(Key, usize)> {
        let mut parts = Parts::of(pair);
        let first = parts.part();
        let decrypts = first.as_rule() == Rule::quote;
        let head = if decrypts { parts.part() } else { first };
        let (term, depth) = match head.as_rule() {
            Rule::key_name => self.application(head, parts.next())?,
            _ => self.primary(head)?,
        };
        Ok((Key { decrypts, term }, depth))
    }
}

fn binary(left: Measured, sign: Pair<'_>, right: Measured) -> Measured {
    let ((left, left_depth), (right, right_depth)) = (left?, right?);
    let span = left.span.to(right.span);
    let (left, right) = (Box::new(left), Box::new(right));
    let kind = match sign.as_rule() {
        Rule::percent => TermKind::Percent { sent: left, received: right },
        Rule::plus => TermKind::Binary(left, Operator::Plus, right),
        Rule::minus => TermKind::Binary(left, Operator::Minus, right),
        Rule::times => TermKind::Binary(left, Operator::Times, right),
        Rule::slash => TermKind::Binary(left, Operator::Divide, right),
        _ => TermKind::Binary(left, Operator::Power, right),
    };
    measured(kind, span, left_depth.max(right_depth) + 1)
}

fn measured(kind: TermKind, span: Span, depth: usize) -> Measured {
    if depth > MAX_TERM_DEPTH {
        let message = format!("this term is deeper than the limit of {MAX_TERM_DEPTH} levels");
        let error = Diagnostic::error("E0007", span.before(), message);
        return Err(error.note("each operator, and each item of a `{ }` or `[ ]`, adds a level").into());
    }
    Ok((Term { kind, span }, depth))
}
