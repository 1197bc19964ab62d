//! Checks axioms, and sorts them into equations, `INVERT`s, key pairs and the rest.

use cil::prelude::{DIV, EXP, FIELD, KEYPAIR, ONE, PED, PK, PKEY, PUB, SK, TRUE};
use cil::{Axiom, Law, Name, Property, Source, Statement, Term};
use rustc_hash::FxHashSet;

use super::Checker;
use super::terms::Side;
use crate::diagnostic::Diagnostic;
use crate::sources::Span;
use crate::syntax::ast::{self, StatementKind};

/// A law with the place where it is stated.
pub type Stated = (Law, Span);

impl<'p> Checker<'p, '_> {
    pub(super) fn axioms(&mut self, module: &'p ast::Module) -> Vec<Stated> {
        let mut laws = Vec::with_capacity(module.axioms.len());
        module.axioms.iter().for_each(|axiom| self.axiom(axiom, &mut laws));
        laws
    }

    fn axiom(&mut self, axiom: &'p ast::Statement, laws: &mut Vec<Stated>) {
        let law = match &axiom.kind {
            StatementKind::And(parts) => return parts.iter().for_each(|part| self.axiom(part, laws)),
            StatementKind::Invert { term, part, keys } => self.inversion(term, part, keys),
            _ => self.statement(axiom).and_then(|statement| self.law(axiom, statement)),
        };
        if self.within_limits(axiom.span) {
            laws.extend(law.map(|law| (self.key_pair_of(&law).unwrap_or(law), axiom.span)));
        }
        self.places.clear();
    }

    fn law(&mut self, axiom: &ast::Statement, statement: Statement) -> Option<Law> {
        let pair = |term: &Term| Law::Keypair(term.args[0].clone(), term.args[1].clone());
        match (statement, &axiom.kind) {
            (Statement::Boolean(term), _) if term.head == KEYPAIR => Some(pair(&term)),
            (Statement::Equal(term, truth), _) if term.head == KEYPAIR && truth.head == TRUE => Some(pair(&term)),
            (Statement::Equal(left, right), StatementKind::Compare(written_left, _, written_right)) => {
                if self.algebra.signature().is_variable(&left.head) {
                    let message = "the left side of an equation cannot be a variable";
                    let note = "an equation rewrites from left to right, so this one would rewrite every value";
                    self.fail(Diagnostic::error("E0109", written_left.span, message).note(note))
                } else if left.args.is_empty() && self.algebra.signature().has(&left.head, Property::Exposed) {
                    let message = "the left side of an equation cannot be an `EXPOSED` constant";
                    let note = "it would be rewritten to a value that is not exposed: swap the two sides";
                    self.fail(Diagnostic::error("E0109", written_left.span, message).note(note))
                } else if !self.are_comparable(&left, &right) {
                    let error =
                        self.mismatch(written_right.span, &right, self.algebra.type_of(&left), "the right side");
                    self.fail(error)
                } else if self.stray_variable(&right, &[&left]).is_some() {
                    Some(Law::Other(Statement::Equal(left, right)))
                } else {
                    Some(Law::Equation { left, right })
                }
            }
            (other, _) => Some(Law::Other(other)),
        }
    }

    fn inversion(&mut self, whole: &'p ast::Term, part: &'p ast::Term, keys: &'p [ast::Term]) -> Option<Law> {
        let field = |this: &mut Self, term| this.typed(term, FIELD, "a term of `INVERT`", Side::Neither);
        let checked = (field(self, whole), field(self, part), self.each(keys, field));
        let (term, obtained, keys) = (checked.0?, checked.1?, checked.2?);
        if self.algebra.signature().is_variable(&term.head) {
            return self.fail(Diagnostic::error("E0109", whole.span, "`INVERT` cannot take a variable apart"));
        }
        let inputs: Vec<&Term> = keys.iter().chain([&term]).collect();
        if let Some(variable) = self.stray_variable(&obtained, &inputs) {
            let message = format!("`{}` occurs neither in the inverted term nor in the keys", self.written(variable));
            let note = "this would give the attacker every value of its type";
            return self.fail(Diagnostic::error("E0109", part.span, message).note(note));
        }
        Some(Law::Invertible { term, part: obtained, keys })
    }

    /// The `keypair` axiom that a law comes to if it lets one function of the user's undo `ped` under another. Left as it
    /// is, anyone could undo that by the law of `pub` as well.
    fn key_pair_of(&self, law: &Law) -> Option<Law> {
        let (cipher, text, key) = match law {
            Law::Equation { left, right } if left.head == PED => (&left.args[1], right, &left.args[0]),
            Law::Invertible { term, part, keys } if keys.len() == 1 => (term, part, &keys[0]),
            _ => return None,
        };
        let (PED, [other, body]) = (cipher.head.as_str(), &*cipher.args) else { return None };
        let signature = self.algebra.signature();
        let is_half = |[half, rest]: [&Term; 2]| {
            !signature.is_variable(&half.head)
                && ![PK, SK, PUB, &rest.head].contains(&half.head.as_str())
                && self.algebra.fits(half, PKEY)
                && self.stray_variable(half, &[rest]).is_none()
                && half.subterms().all(|part| part != text)
        };
        let is_any_text = body == text && signature.is_variable(&text.head) && self.algebra.type_of(text) == FIELD;
        (is_any_text && is_half([key, other]) && is_half([other, key]))
            .then(|| Law::Keypair(key.min(other).clone(), key.max(other).clone()))
    }

    /// A variable of `term` that none of the `sources` has.
    fn stray_variable<'t>(&self, term: &'t Term, sources: &[&Term]) -> Option<&'t Name> {
        let mut variables = term.subterms().filter(|inner| self.algebra.signature().is_variable(&inner.head));
        let occurs = |variable: &Term| sources.iter().any(|source| source.subterms().any(|inner| inner == variable));
        variables.find(|variable| !occurs(variable)).map(|variable| &variable.head)
    }

    /// Adds the laws to `axioms`, but for those that repeat an earlier one or only spell out a built-in theory.
    pub(super) fn adopt<'l>(&self, laws: impl IntoIterator<Item = &'l Stated>, axioms: &mut Vec<Axiom>) {
        let mut shapes: Option<FxHashSet<Term>> = None;
        for (law, span) in laws {
            let shapes = shapes.get_or_insert_with(|| axioms.iter().filter_map(|old| self.shape(&old.law)).collect());
            if self.shape(law).is_none_or(|shape| shapes.insert(shape)) && !self.is_built_in(law) {
                axioms.push(Axiom { law: law.clone(), source: Some(self.sources.source(*span)) });
            }
        }
    }

    /// Lets `1/E` undo the exponent `E` in a protocol that writes both operators, unless it has its own laws for `^`.
    pub(super) fn adopt_inverse_exponents(&self, axioms: &mut Vec<Axiom>) {
        let sides = |function| {
            axioms.iter().find_map(move |axiom| match &axiom.law {
                Law::Equation { left, right } if left.head == function => Some((left, right)),
                _ => None,
            })
        };
        let Some(span) = self.reciprocal.filter(|_| self.has_powers && sides(EXP).is_none()) else { return };
        // The prelude's `(X * Y) / Y = X` has the variables, under whatever names they have got.
        let Some((left, base)) = sides(DIV) else { return };
        let inverse = Term::apply(DIV, [Term::name(ONE), left.args[1].clone()]);
        let law = Law::Equation { left: base.raised([&left.args[1], &inverse]), right: base.clone() };
        let source = Source { text: "(X^Y)^(1/Y) = X".to_owned(), ..self.sources.source(span) };
        axioms.push(Axiom { law, source: Some(source) });
    }

    fn is_built_in(&self, law: &Law) -> bool {
        let Law::Equation { left, right } = law else { return false };
        self.algebra.normalize(left).is_ok_and(|left| self.algebra.normalize(right) == Ok(left))
    }

    /// A term that two laws share if they differ only in the names of their variables.
    fn shape(&self, law: &Law) -> Option<Term> {
        let whole = match law {
            Law::Equation { left, right } => Term::apply("=", [left.clone(), right.clone()]),
            Law::Invertible { term, part, keys } => Term::apply(":", [term, part].into_iter().chain(keys).cloned()),
            Law::Keypair(one, other) => Term::apply("~", [one.clone(), other.clone()]),
            Law::Other(_) => return None,
        };
        Some(whole.substitute(&|name| {
            let symbol = self.algebra.signature().get(name).filter(|symbol| symbol.is_variable())?;
            let first = whole.subterms().position(|term| term.head == *name)?;
            Some(Term::apply(symbol.ty.clone(), [Term::name(ecow::eco_format!("{first}"))]))
        }))
    }
}
