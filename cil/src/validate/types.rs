//! No term stands where its value can never be of the type that is due.
//!
//! Types form a tree, so two of them share values only if one lies under the other. A term of a wider type passes,
//! because its value may be of the narrower one: `sd(K,X)` is declared an `Atom`, and cancels to whatever was encrypted.

use super::{Checked, Invalid, Part, require};
use crate::prelude::{ATOM, BITWISE, BOOLEAN, EXP, FIELD, NAT, PKEY, PRINCIPAL, SD, SE, SKEY, ZERO};
use crate::roles::Roles;
use crate::{Assertion, Environment, Law, Located, Name, Rule, Signature, Spec, Statement, Term};

/// Checks a spec whose names, arities and roles are in order.
pub fn check(spec: &Spec, roles: &Roles, signature: &Signature) -> Result<(), Invalid> {
    let types = Types { signature, any_atom: Vec::new() };
    Part::Axioms.each(&spec.axioms, |axiom| types.law(&axiom.law))?;
    Part::Assumptions.each(&spec.assumptions, |assumption| types.located(assumption))?;
    Part::Rules.each(&spec.rules, |rule| {
        let slots = roles.named(&rule.to.role).map_or(&[][..], |role| &role.slots);
        let values = slots.iter().zip(&rule.to.terms).filter(|(slot, _)| spec.takes_any_atom(&rule.to.role, slot));
        Types { signature, any_atom: values.map(|(_, value)| value).collect() }.rule(rule, slots)
    })?;
    Part::Goals.each(&spec.goals, |goal| types.located(goal))?;
    Part::Environments.each(&spec.environments, |environment| types.environment(environment))
}

struct Types<'a> {
    signature: &'a Signature<'a>,
    /// The values that the rule in hand gives to variables that take any atom.
    any_atom: Vec<&'a Term>,
}

impl<'a> Types<'a> {
    fn rule(&self, rule: &Rule, slots: &[Name]) -> Checked {
        let values = rule.from.iter().chain([&rule.to]).flat_map(|state| slots.iter().zip(&state.terms));
        values.filter(|(_, value)| !value.is_unknown()).try_for_each(|(slot, value)| self.value_of(slot, value))?;
        for message in rule.messages() {
            let mut addresses = [&message.sender, &message.receiver].into_iter().filter(|term| !term.is_unknown());
            addresses.try_for_each(|address| self.expect(address, PRINCIPAL, "a sender or receiver"))?;
            message.fields.iter().try_for_each(|field| self.expect(field, FIELD, "a field of a message"))?;
        }
        rule.tests.iter().try_for_each(|test| self.statement(test))
    }

    fn located(&self, located: &Located) -> Checked {
        match located.assertion.core() {
            Assertion::Statement(statement) => self.statement(statement),
            _ => Ok(()),
        }
    }

    fn environment(&self, environment: &Environment) -> Checked {
        environment.axioms.iter().try_for_each(|axiom| self.law(&axiom.law))?;
        environment.exposed.iter().try_for_each(|term| self.expect(term, FIELD, "an exposed term"))?;
        let mut bindings = environment.agents.iter().flat_map(|agent| &agent.bindings);
        bindings.try_for_each(|(variable, value)| self.value_of(variable, value))
    }

    fn law(&self, law: &Law) -> Checked {
        let each = |ty, what| law.terms().into_iter().try_for_each(|term| self.expect(term, ty, what));
        match law {
            Law::Equation { left, right } => self.comparable(left, right),
            Law::Invertible { .. } => each(FIELD, "a term of `invertible`"),
            Law::Keypair(..) => each(PKEY, "a key of `keypair`"),
            Law::Other(statement) => self.statement(statement),
        }
    }

    fn statement(&self, statement: &Statement) -> Checked {
        let fields = |sides: [&Term; 2]| sides.into_iter().try_for_each(|side| self.expect(side, FIELD, "a side"));
        match statement {
            Statement::Boolean(term) => self.expect(term, BOOLEAN, "a condition"),
            Statement::Equal(left, right) => fields([left, right]).or_else(|_| self.comparable(left, right)),
            Statement::Less(left, right) | Statement::LessOrEqual(left, right) => fields([left, right]),
            _ => statement.parts().into_iter().try_for_each(|part| self.statement(part)),
        }
    }

    fn comparable(&self, left: &Term, right: &Term) -> Checked {
        self.arguments(left)?;
        let [one, other] = self.types_of(left);
        self.expect(right, one, "the right side").or_else(|_| self.expect(right, other, "the right side"))
    }

    fn value_of(&self, variable: &Name, value: &Term) -> Checked {
        let ty = self.signature.get(variable).map_or(FIELD, |symbol| &symbol.ty);
        self.expect(value, ty, format_args!("the value of `{variable}`"))
    }

    fn expect(&self, term: &Term, ty: &str, what: impl std::fmt::Display) -> Checked {
        self.arguments(term)?;
        let (found, is_under) = (self.types_of(term), |one, other| self.signature.is_subtype(one, other));
        require!(
            found.iter().any(|found| is_under(found, ty) || is_under(ty, found)),
            "{what} must be of type `{ty}`, but `{}{}` is of type `{}`",
            term.head,
            if term.args.is_empty() { "" } else { "(..)" },
            found[0]
        );
        Ok(())
    }

    fn arguments(&self, term: &Term) -> Checked {
        let Some(function) = self.signature.get(&term.head) else { return Ok(()) };
        for ((arg, ty), number) in term.args.iter().zip(&function.args).zip(1..) {
            let is_key = number == 1 && [SE, SD].contains(&term.head.as_str());
            self.expect(arg, if is_key { ATOM } else { ty }, format_args!("argument {number} of `{}`", term.head))?;
        }
        Ok(())
    }

    /// The types that the term's value lies under, one or the other. Bits may come to any atom.
    fn types_of(&self, term: &Term) -> [&'a str; 2] {
        let head = term.head.as_str();
        match self.signature.get(head) {
            _ if head == ZERO || BITWISE.contains(&head) => [ATOM; 2],
            Some(symbol) if self.any_atom.contains(&term) => [&symbol.ty, ATOM],
            Some(_) if head == EXP => [SKEY, NAT],
            Some(symbol) => [&symbol.ty; 2],
            None if self.any_atom.contains(&term) || self.signature.get(NAT).is_none() => [ATOM; 2],
            None => [NAT; 2],
        }
    }
}
