//! Warnings of what compiles, but cannot be what the writer meant.

use cil::prelude::{ATOM, CAT, FALSE, PKEY, SD, SE, TRUE};
use cil::{Name, Property, Statement, Term};

use super::Generator;
use crate::diagnostic::Diagnostic;
use crate::model::Written;
use crate::sources::Span;

impl Generator<'_, '_> {
    /// Warns of each conjunct of a statement that asks a function for a truth value which it never has.
    pub(super) fn check_truth<T>(&mut self, statement: &Statement, within: &Written<T>) {
        let is_truth = |term: &Term| [TRUE, FALSE].contains(&term.head.as_str());
        for conjunct in statement.conjuncts() {
            let (call, truth) = match conjunct {
                Statement::Boolean(call) => (call, TRUE),
                Statement::Equal(call, truth) | Statement::Equal(truth, call) if is_truth(truth) => {
                    (call, &*truth.head)
                }
                _ => continue,
            };
            if self.theory.never_comes_to(call, truth) {
                let (span, function) = (within.find(call).unwrap_or(within.span), self.notation.name(&call.head));
                let warning = Diagnostic::warning("W0111", span, format!("this is never `{truth}`")).note(format!(
                    "no equation rewrites `{function}` to `{truth}`, so no run gets past what needs that"
                ));
                self.diagnostics.push(match truth {
                    TRUE => warning.note("add an equation, or test a variable that the role holds"),
                    _ => warning.note("write `NOT(..)` to ask that a call is not `true`"),
                });
            }
        }
    }

    /// Warns if a test asks for a value that the role makes in this very step to equal an older one.
    pub(super) fn check_new_values(&mut self, role: usize, test: &Statement, within: &Written<Statement>) {
        let has = |side: &Term, name: &Name| side.subterms().any(|term| term.head == *name);
        for conjunct in test.conjuncts() {
            let Statement::Equal(left, right) = conjunct else { continue };
            let fresh = &self.rules.roles[role].steps[self.point.runs[role].step].fresh;
            if let Some(made) = fresh.iter().find(|&name| has(left, name) != has(right, name)) {
                let (who, name) = (self.who(role), self.notation.name(made));
                let warning = Diagnostic::warning("W0111", within.place_of(made), "this test never passes")
                    .note(format!("{who} does not hold `{name}`, and so makes a new value for it"))
                    .note(format!("to read `{name}` out of a value, put the pattern on the left of an action"));
                self.diagnostics.push(warning);
            }
        }
    }

    /// Warns of each named signature that its receiver neither uses in an action nor passes on.
    pub(super) fn check_signatures(&mut self) {
        for (role, name, warning) in std::mem::take(&mut self.unverified) {
            let is_it = |term: &Term| term.head == name;
            let is_used = self.rules.roles[role].steps.iter().any(|step| {
                let mut computed = step.tests.iter().flat_map(Statement::terms).chain(step.assigned.values());
                let takes_it = |term: &Term| term.head != CAT && term.args.iter().any(is_it);
                computed.any(|term| is_it(term) || term.subterms().any(takes_it))
                    || step.sends.iter().flat_map(|message| &message.fields).flat_map(Term::items).any(is_it)
            });
            self.diagnostics.extend((!is_used).then_some(warning));
        }
    }

    /// Warns if exposing a role gives a term that it holds for the public values of other principals too.
    pub(super) fn check_tie(&mut self, role: usize, value: &Term, at: Span) {
        let signature = self.theory.signature();
        let is_tied = value.subterms().any(|term| term.head == self.script.roles[role]);
        let is_free = |name: &&Name| {
            signature.is_variable(name) && !signature.is_principal(name) && !signature.has(name, Property::Crypto)
        };
        if let Some(free) = value.subterms().map(|term| &term.head).find(is_free).filter(|_| !is_tied) {
            let (who, what, name) = (self.who(role), self.notation.term(value), self.notation.name(free));
            let message = format!("an exposed {who} gives away `{what}` for every `{name}`");
            let advice = format!("put {who} in the term, or make `{name}` a function of {who}");
            self.diagnostics.push(Diagnostic::warning("W0115", at, message).note(advice));
        }
    }

    /// Warns if a public or private key serves as a symmetric one: after `'`, or under the name of a mere `Atom`.
    pub(super) fn check_keys<T>(&mut self, role: usize, term: &Term, within: &Written<T>) {
        let algebra = &self.theory.algebra;
        let keys = |cipher| term.subterms().filter(move |term| term.head == cipher).map(|cipher| &cipher.args[0]);
        for key in keys(SD).filter(|key| algebra.signature().is_subtype(algebra.type_of(key), PKEY)) {
            let (span, name) = (within.find(key).unwrap_or(within.span), self.notation.term(key));
            let warning =
                Diagnostic::warning("W0112", span, format!("`{name}` is used as a symmetric key, but is a `Pkey`"));
            self.diagnostics.push(warning.note("leave out the `'`: one key of a pair undoes the other by itself"));
        }
        for key in keys(SE).filter(|key| key.args.is_empty() && algebra.type_of(key) == ATOM) {
            let is_public = |value: Term| algebra.signature().is_subtype(algebra.type_of(&value), PKEY);
            if self.knowledge(role).solver(self.theory).unfoldings(key).any(is_public) {
                let name = self.notation.name(&key.head);
                let message = format!("`{name}` is used as a symmetric key, but its value is a `Pkey`");
                let warning = Diagnostic::warning("W0112", within.place_of(&key.head), message);
                self.diagnostics.push(warning.note(format!("declare `{name}: Pkey`")));
            }
        }
    }
}
