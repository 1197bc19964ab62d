//! Sending and receiving.

use cil::prelude::ATOM;
use cil::{Name, Property, Term};

use super::complaints::Purpose;
use super::reading::{Reading, read};
use super::{Flow, Generator};
use crate::diagnostic::Diagnostic;
use crate::index::MessageFacts;
use crate::model::{Message, Written};

impl Generator<'_, '_> {
    pub(super) fn message(&mut self, message: &Message) -> Flow {
        let [sender, receiver] = [&message.sender, &message.receiver].map(|party| self.rules.role_of[&party.name]);
        self.send(sender, receiver, message)?;
        self.receive(receiver, sender, message)
    }

    fn send(&mut self, role: usize, receiver: usize, message: &Message) -> Flow {
        self.begin_step(role);
        let address = self.address(role, &message.receiver.name);
        if address.is_unknown() && !self.point.runs[role].heard.contains(&receiver) {
            self.diagnostics.push(self.unknown_receiver(role, &message.receiver));
            self.gain(role, message.receiver.name.clone(), None);
        }
        let compute = |field| self.compute(role, field, &message.sent, Purpose::Send);
        let fields = message.sent.value.iter().map(compute).collect::<Result<_, _>>()?;
        let sender = Term::name(message.sender.name.clone());
        self.step(role).sends.push(cil::Message { sender, receiver: address, fields, arrow: Some(message.arrow) });
        self.run(role).has_communicated = true;
        self.fill_awaited(role)
    }

    fn receive(&mut self, role: usize, sender: usize, message: &Message) -> Flow {
        self.begin_step(role);
        let address = self.address(role, &message.sender.name);
        let view = message.received.as_ref().unwrap_or(&message.sent);
        let mut reading = self.read(role, &view.value, view, Some(message))?;
        let (receiver, fields) = (Term::name(message.receiver.name.clone()), std::mem::take(&mut reading.patterns));
        self.step(role).receive = Some(cil::Message { sender: address, receiver, fields, arrow: Some(message.arrow) });
        self.learn(role, &reading);
        let run = self.run(role);
        run.has_communicated = true;
        run.heard.insert(sender);
        self.fill_awaited(role)?;
        if let Some(index) = self.index.take() {
            index.describe(message.span, || self.facts(message, &reading));
            self.index = Some(index);
        }
        Ok(())
    }

    /// A party's name as the role knows it, or `UNK`.
    fn address(&self, role: usize, party: &Name) -> Term {
        self.knowledge(role).solver(self.theory).compute(&Term::name(party.clone())).unwrap_or_else(|_| Term::unknown())
    }

    /// Computes a term in the role's latest step, which makes the FRESH values that it needs.
    pub(super) fn compute<T>(
        &mut self,
        role: usize,
        term: &Term,
        within: &Written<T>,
        purpose: Purpose,
    ) -> Result<Term, Box<Diagnostic>> {
        self.admit(role, term, within.span)?;
        self.check_keys(role, term, within);
        let rebuilds = !matches!(purpose, Purpose::Send);
        let attempt =
            |this: &Self| this.knowledge(role).solver(this.theory).rebuilding(rebuilds).compute_as_written(term);
        let computed = attempt(self).or_else(|_| {
            self.make_fresh(role, term, within);
            attempt(self)
        });
        let computed = computed.unwrap_or_else(|missing| {
            self.diagnostics.push(self.cannot_compute(role, term, &missing, within, purpose));
            self.pretend_to_hold(role, &missing);
            term.clone()
        });
        self.measure(role, &computed, within.span)?;
        Ok(self.step(role).resolve(computed))
    }

    fn make_fresh<T>(&mut self, role: usize, term: &Term, within: &Written<T>) {
        let mut lacking = Vec::new();
        self.knowledge(role).lacking(term, self.theory, &mut lacking);
        for variable in lacking {
            if self.knowledge(role).held.contains(variable) || !self.theory.signature().has(variable, Property::Fresh) {
                continue;
            }
            let span = within.place_of(variable);
            let (maker, first) = *self.makers.entry(variable.clone()).or_insert((role, span));
            if maker != role {
                self.diagnostics.push(self.two_makers(variable, (maker, first), (role, span)));
            }
            self.step(role).fresh.push(variable.clone());
            self.run(role).knowledge.own.insert(variable.clone());
            self.gain(role, variable.clone(), None);
        }
    }

    /// Reads fields, or the left side of an assignment. [`Generator::learn`] then gives the role's step the slots.
    pub(super) fn read<T>(
        &mut self,
        role: usize,
        fields: &[Term],
        within: &Written<T>,
        message: Option<&Message>,
    ) -> Result<Reading, Box<Diagnostic>> {
        fields.iter().try_for_each(|field| self.admit(role, field, within.span))?;
        let knowledge = &mut std::rc::Rc::make_mut(&mut self.point.runs[role]).knowledge;
        let mut reading = read(fields, knowledge, self.theory, &mut self.rules.generated);
        if let Some(obstacle) = &reading.obstacle.take() {
            reading = self.salvage(role, reading);
            self.diagnostics.push(self.cannot_read(role, obstacle, within, message));
            fields.iter().flat_map(Term::subterms).for_each(|inner| self.pretend_to_hold(role, inner));
        }
        for term in &reading.unchecked {
            self.diagnostics.push(self.cannot_check(role, term, within));
        }
        for name in &reading.unverified {
            self.unverified.push((role, name.clone(), self.does_not_verify(role, name, within)));
        }
        reading.patterns.iter().try_for_each(|pattern| self.measure(role, pattern, within.span).map(drop))?;
        Ok(reading)
    }

    /// Gives the role what it could read despite an obstacle, so that the error lists it, and leaves nothing to learn.
    fn salvage(&mut self, role: usize, reading: Reading) -> Reading {
        self.learn(role, &reading);
        Reading { patterns: reading.patterns, ..Reading::default() }
    }

    pub(super) fn learn(&mut self, role: usize, reading: &Reading) {
        let step = self.step(role);
        for test in &reading.tests {
            step.tests.push(test.map_terms(&|term| step.resolve(term.clone())));
        }
        reading.learned.iter().for_each(|variable| self.gain(role, variable.clone(), None));
        reading.kept.iter().for_each(|(slot, part)| self.gain(role, slot.clone(), Some(part.clone())));
        reading.undone.iter().for_each(|variable| self.widen(role, variable));
    }

    /// Lets a variable take any atom in this role, unless its type already does.
    pub(super) fn widen(&mut self, role: usize, variable: &Name) {
        let signature = self.theory.signature();
        if signature.get(variable).is_some_and(|symbol| !signature.is_subtype(ATOM, &symbol.ty)) {
            self.rules.roles[role].any_atom.insert(variable.clone());
        }
    }

    /// After an error the role goes on as if it had the term, so that the one mistake is reported once.
    fn pretend_to_hold(&mut self, role: usize, term: &Term) {
        let knowledge = self.knowledge(role);
        if !term.args.is_empty() {
            self.run(role).knowledge.parts.insert(term.clone(), term.clone());
        } else if knowledge.solver(self.theory).compute(term).is_err() {
            self.gain(role, term.head.clone(), None);
        }
    }

    fn facts(&self, message: &Message, reading: &Reading) -> MessageFacts {
        let name = |name: &Name| self.notation.name(name).to_owned();
        let holdings = |(role, principal): (usize, &Name)| (name(principal), self.holdings(role).map(name).collect());
        MessageFacts {
            span: message.span,
            holds: self.script.roles.iter().enumerate().map(holdings).collect(),
            learns: reading.learned.iter().map(name).collect(),
            checks: reading.checked.iter().map(|term| self.notation.term(term)).collect(),
        }
    }

    /// The user's variables that a role holds now, in the order of its slots.
    pub(super) fn holdings(&self, role: usize) -> impl Iterator<Item = &Name> {
        let run = &self.point.runs[role];
        let is_held = |name: &&Name| run.knowledge.held.contains(*name) || run.named.contains(name);
        self.rules.roles[role].slots.iter().filter(is_held).filter(|name| self.theory.signature().is_variable(name))
    }
}
