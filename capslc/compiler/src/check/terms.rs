//! Types of terms and statements. The meaning of `{X}K` and of an overloaded name depends on types, so checking a term
//! also turns it into a CIL term.

use cil::prelude::{ATOM, BOOLEAN, CAT, CIPHERS, CON, DIV, EXP, FIELD, MNS, PED, PKEY, PLS, SD, SE, TMS};
use cil::{Statement, Term};

use super::Checker;
use super::table::{Id, Space};
use crate::desugar::terms::{apply, list};
use crate::diagnostic::Diagnostic;
use crate::sources::Span;
use crate::syntax::ast::{self, Bracket, Comparison, Operator, StatementKind, TermKind};

/// Which half of `X%Y` is read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Sender,
    Receiver,
    /// Inside a `%`.
    Nested,
    /// Outside any message.
    Neither,
}

impl<'p> Checker<'p, '_> {
    /// `None` if the term has an error, which has then been reported.
    pub(super) fn term(&mut self, term: &'p ast::Term, side: Side) -> Option<Term> {
        let value = match &term.kind {
            TermKind::Name(name) => {
                let name = &self.value(name)?.name;
                self.abbreviations.get(name).cloned().unwrap_or_else(|| Term::name(name.clone()))
            }
            TermKind::Number(digits) => Term::name(digits.clone()),
            TermKind::Call { function, args } => self.call(function, args, side)?,
            TermKind::Group { bracket, items, key } => self.group(*bracket, items, key.as_deref(), side)?,
            TermKind::Binary(left, operator, right) => {
                let operands = [left, right].map(|operand| self.typed(operand, ATOM, "an operand", side));
                let [Some(left), Some(right)] = operands else { return None };
                Term::apply(function_of(*operator), [left, right])
            }
            TermKind::Percent { sent, received } => return self.percent(term.span, sent, received, side),
        };
        self.has_powers |= value.head == EXP;
        self.reciprocal = self.reciprocal.or(value.is_reciprocal().then_some(term.span));
        self.places.push((value.clone(), term.span));
        Some(value)
    }

    /// A term that must fit a type. `what` names its place, for the error.
    pub(super) fn typed(&mut self, term: &'p ast::Term, ty: &str, what: &str, side: Side) -> Option<Term> {
        let value = self.term(term, side)?;
        if self.algebra.fits(&value, ty) {
            return Some(value);
        }
        let error = self.mismatch(term.span, &value, ty, what);
        self.fail(error)
    }

    /// Checks every item, so that each error is reported.
    pub(super) fn each<I, T>(
        &mut self,
        items: &'p [I],
        check: impl Fn(&mut Self, &'p I) -> Option<T>,
    ) -> Option<Vec<T>> {
        let checked: Vec<T> = items.iter().filter_map(|item| check(self, item)).collect();
        (checked.len() == items.len()).then_some(checked)
    }

    pub(super) fn mismatch(&self, span: Span, value: &Term, expected: &str, what: &str) -> Diagnostic {
        let found = self.algebra.type_of(value);
        let (found_name, expected_name) = (self.written(found), self.written(expected));
        let message = format!("{what} must be of type `{expected_name}`, but this is of type `{found_name}`");
        let error = Diagnostic::error("E0105", span, message).caption(format!("expected `{expected_name}`"));
        if found_name == expected_name {
            error.note(format!("a declaration of `{found_name}` hides another, so these are two types"))
        } else if value.head == CAT {
            error.note("`{ }` makes several items; `[ ]` or `sha({ })` makes one atom of them")
        } else if !value.args.is_empty() && self.algebra.signature().is_subtype(expected, found) {
            error.note(format!("assign it to a variable of type `{expected_name}` first, which tests its type"))
        } else {
            match self.symbols.iter().position(|symbol| Some(&symbol.name) == value.as_name()) {
                Some(id) => self.table.point_at(error, id),
                None => error,
            }
        }
    }

    fn call(&mut self, function: &'p ast::Ident, written: &'p [ast::Term], side: Side) -> Option<Term> {
        let overloads = self.resolve(Space::Functions, function);
        let args = self.each(written, |this, arg| this.term(arg, side));
        if let [only] = overloads {
            self.uses.push((function.span, *only));
        }
        let args = args.filter(|_| !overloads.is_empty())?;
        let accepts = |id: &Id| self.algebra.accepts(&self.symbols[*id], &args);
        let at_least_as_specific = |one: Id, other: Id| {
            let mut pairs = self.table.entries[one].args.iter().zip(&self.table.entries[other].args);
            pairs.all(|(&one, &other)| self.table.is_subtype(one, other))
        };
        let fitting = || overloads.iter().copied().filter(accepts);
        let Some(best) = fitting().find(|&one| fitting().all(|other| at_least_as_specific(one, other))) else {
            let error = match fitting().next() {
                Some(_) => self.ambiguous(function, fitting()),
                None => self.no_overload(function, overloads, written, &args),
            };
            return self.fail(error);
        };
        if overloads.len() > 1 {
            self.uses.push((function.span, best));
        }
        Some(apply(&self.symbols[best].name, args))
    }

    fn ambiguous(&self, function: &ast::Ident, fitting: impl Iterator<Item = Id>) -> Diagnostic {
        let message = format!("several declarations of `{}` fit these arguments equally well", function.name);
        let error = Diagnostic::error("E0106", function.span, message).note("give one of them another name");
        fitting.fold(error, |error, id| self.table.point_at(error, id))
    }

    fn no_overload(&self, function: &ast::Ident, overloads: &[Id], written: &[ast::Term], args: &[Term]) -> Diagnostic {
        let name = &function.name;
        let error = match *overloads {
            [only] if self.symbols[only].args.len() == args.len() => {
                let types = &self.symbols[only].args;
                let at = args.iter().zip(types).position(|(arg, ty)| !self.algebra.fits(arg, ty)).unwrap_or_default();
                let what = match args.len() {
                    1 => format!("the argument of `{name}`"),
                    _ => format!("argument {} of `{name}`", at + 1),
                };
                self.mismatch(written[at].span, &args[at], &types[at], &what)
            }
            [only] => {
                let wanted = self.symbols[only].args.len();
                let plural = if wanted == 1 { "" } else { "s" };
                let message = format!("`{name}` takes {wanted} argument{plural}, not {}", args.len());
                let error = Diagnostic::error("E0105", function.span, message);
                if wanted < args.len() { error.note("`{X, Y}` joins several values into one argument") } else { error }
            }
            _ => {
                let types: Vec<&str> = args.iter().map(|arg| self.written(self.algebra.type_of(arg))).collect();
                let message = format!("no declaration of `{name}` takes `({})`", types.join(", "));
                Diagnostic::error("E0105", function.span, message)
            }
        };
        overloads.iter().fold(error, |error, &id| self.table.point_at(error, id))
    }

    fn group(
        &mut self,
        bracket: Bracket,
        items: &'p [ast::Term],
        key: Option<&'p ast::Key>,
        side: Side,
    ) -> Option<Term> {
        let items = self.each(items, |this, item| this.typed(item, FIELD, "an item in brackets", side));
        let body = items.and_then(|items| list(if bracket == Bracket::Cat { CAT } else { CON }, items));
        let Some(ast::Key { decrypts, term }) = key else { return body };
        let key = self.typed(term, ATOM, "a key", side)?;
        let is_public_key = self.algebra.signature().is_subtype(self.algebra.type_of(&key), PKEY);
        let cipher = match (decrypts, is_public_key) {
            (true, _) => SD,
            (false, true) => PED,
            (false, false) => SE,
        };
        Some(Term::apply(cipher, [key, body?]))
    }

    fn percent(&mut self, span: Span, sent: &'p ast::Term, received: &'p ast::Term, side: Side) -> Option<Term> {
        let (message, note) = match side {
            Side::Sender => {
                let value = self.term(sent, Side::Nested)?;
                self.percents.insert(span, value.clone());
                return Some(value);
            }
            Side::Receiver => {
                let pattern = self.term(received, Side::Nested)?;
                self.diagnostics.extend(self.never_received(span, &pattern));
                return Some(pattern);
            }
            Side::Nested => ("a `%` cannot stand inside another", "each side of a `%` is one role's view already"),
            Side::Neither => ("a `%` can stand only in a message", "`X%Y` is sent as `X` and received as `Y`"),
        };
        self.fail(Diagnostic::error("E0107", span, message).note(note))
    }

    /// A warning if the variable after a `%` cannot take what is sent.
    fn never_received(&self, span: Span, pattern: &Term) -> Option<Diagnostic> {
        let (sent, ty) = (self.percents.get(&span)?, self.algebra.type_of(pattern));
        let cannot_cancel = CIPHERS.contains(&sent.head.as_str()) && sent.args[1].head == CAT;
        let may_match = if cannot_cancel { self.algebra.fits(sent, ty) } else { self.may_fit(sent, ty) };
        if may_match || !self.algebra.signature().is_variable(&pattern.head) {
            return None;
        }
        let [name, ty, found] = [pattern.head.as_str(), ty, self.algebra.type_of(sent)].map(|name| self.written(name));
        let warning = Diagnostic::warning("W0106", span, "the receiver never accepts what the sender builds here")
            .caption(format!("`{name}` is of type `{ty}`, but the value is of type `{found}`"));
        Some(warning.note(format!("declare `{name}: {found}`")))
    }

    pub(super) fn statement(&mut self, statement: &'p ast::Statement) -> Option<Statement> {
        Some(match &statement.kind {
            StatementKind::Term(term) => Statement::Boolean(self.typed(term, BOOLEAN, "a condition", Side::Neither)?),
            StatementKind::Compare(left, comparison, right) => self.comparison(left, *comparison, right)?,
            StatementKind::Not(inner) => Statement::Not(Box::new(self.statement(inner)?)),
            StatementKind::And(parts) => Statement::And(self.each(parts, Self::statement)?),
            StatementKind::If { condition, then, otherwise } => {
                let [condition, then] = [condition, then].map(|part| self.statement(part).map(Box::new));
                let otherwise = match otherwise {
                    Some(part) => Some(Box::new(self.statement(part)?)),
                    None => None,
                };
                Statement::If { condition: condition?, then: then?, otherwise }
            }
            StatementKind::Invert { .. } => {
                let message = "`INVERT` must be a whole axiom, and not part of a condition";
                return self.fail(Diagnostic::error("E0109", statement.span, message));
            }
        })
    }

    fn comparison(&mut self, left: &'p ast::Term, comparison: Comparison, right: &'p ast::Term) -> Option<Statement> {
        let sides = [left, right].map(|side| match comparison {
            Comparison::Equal => self.term(side, Side::Neither),
            _ => self.typed(side, FIELD, "a value that is ordered", Side::Neither),
        });
        let [Some(first), Some(second)] = sides else { return None };
        let is_field = |term| self.algebra.fits(term, FIELD);
        if !(is_field(&first) && is_field(&second) || self.are_comparable(&first, &second)) {
            let error = self.mismatch(right.span, &second, self.algebra.type_of(&first), "the right side");
            return self.fail(error);
        }
        Some(match comparison {
            Comparison::Equal => Statement::Equal(first, second),
            Comparison::Less => Statement::Less(first, second),
            Comparison::LessOrEqual => Statement::LessOrEqual(first, second),
            Comparison::Greater => Statement::Less(second, first),
            Comparison::GreaterOrEqual => Statement::LessOrEqual(second, first),
        })
    }

    /// Does one of the terms fit the type of the other?
    pub(super) fn are_comparable(&self, one: &Term, other: &Term) -> bool {
        self.algebra.fits(one, self.algebra.type_of(other)) || self.algebra.fits(other, self.algebra.type_of(one))
    }
}

fn function_of(operator: Operator) -> &'static str {
    match operator {
        Operator::Plus => PLS,
        Operator::Minus => MNS,
        Operator::Times => TMS,
        Operator::Divide => DIV,
        Operator::Power => EXP,
    }
}
