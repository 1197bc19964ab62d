//! The start of a protocol: its definitions, what the roles hold, and its other assumptions.

use std::rc::Rc;

use cil::algebra::Algebra;
use cil::{Assertion, Name, Property, Statement, Term};
use rustc_hash::{FxHashMap, FxHashSet};

use super::knowledge::Knowledge;
use super::{Assumed, Flow, Generator, Run};
use crate::desugar::definitions::Definitions;
use crate::desugar::{End, Event, Script};
use crate::diagnostic::Diagnostic;
use crate::localize::believers;
use crate::model::{Action, Claim, Definition, Model, Variable};
use crate::sources::Span;

pub(super) fn idle_run<'m>(role: &Name) -> Rc<Run<'m>> {
    let (held, own, parts, definitions, values) = Default::default();
    let knowledge = Knowledge { role: role.clone(), held, own, parts, definitions, values };
    let (heard, awaited, named) = Default::default();
    Rc::new(Run { knowledge, step: 0, has_communicated: false, heard, awaited, named })
}

/// The variables that a goal or an assumption names. A `HOLDS` assumption is settled here, and needs no slot.
pub(super) fn claimed<'m>(model: &'m Model, script: &Script<'m>) -> FxHashSet<&'m Name> {
    let mut claims: Vec<&Claim> = model.protocols.iter().flat_map(|protocol| &protocol.goals).collect();
    let mut assumed: Vec<&Claim> = model.protocols.iter().flat_map(|protocol| &protocol.assumptions).collect();
    for event in script.segments.iter().flat_map(|segment| &segment.events).filter(|_| !model.definitions.is_empty()) {
        match event {
            Event::Action(_, Action::Prove(claim)) => claims.push(claim),
            Event::Action(_, Action::Assume(claim)) => assumed.push(claim),
            _ => {}
        }
    }
    claims.extend(assumed.into_iter().filter(|claim| !matches!(claim.assertion.value, Assertion::Holds { .. })));
    claims.into_iter().flat_map(Claim::names).collect()
}

/// The definitions whose value is a variable of a wider type.
pub(super) fn aliases<'m>(model: &'m Model, algebra: &Algebra) -> Vec<&'m Definition> {
    let is_wider = |Definition { variable, value, .. }: &&Definition| {
        value.value.args.is_empty() && !algebra.fits(&value.value, algebra.type_of(&Term::name(variable.name.clone())))
    };
    model.definitions.iter().filter(is_wider).collect()
}

impl<'m> Generator<'m, '_> {
    pub(super) fn enter(&mut self, protocol: usize) -> Flow {
        let known = self.definitions_in_force();
        self.point.protocols.push(protocol);
        if self.model.protocols[protocol].definitions.iter().any(|definition| known.binary_search(definition).is_err())
        {
            self.define()?;
        }
        if protocol == 0 {
            self.start_runs()?;
        }
        for role in 0..self.point.runs.len() {
            // A step that other paths share cannot take a slot for this one. The role's next step does.
            if self.step(role).segment == self.segment {
                self.fill_awaited(role)?;
            }
        }
        let steps: Rc<[usize]> = self.point.runs.iter().map(|run| run.step).collect();
        self.model.protocols[protocol].assumptions.iter().for_each(|claim| self.assume(claim, &steps));
        self.spend(steps.len() + known.len())
    }

    fn definitions_in_force(&self) -> Vec<usize> {
        let protocols = self.point.protocols.iter().filter(|_| !self.model.definitions.is_empty());
        let mut indices: Vec<usize> = protocols.flat_map(|&p| &self.model.protocols[p].definitions).copied().collect();
        indices.sort_unstable();
        indices.dedup();
        indices
    }

    fn define(&mut self) -> Flow {
        let all: Vec<&Definition> =
            self.definitions_in_force().into_iter().map(|i| &self.model.definitions[i]).collect();
        for role in all.iter().flat_map(|definition| &definition.roles) {
            self.warn_if_no_role(role, "definition");
        }
        for (role, principal) in self.script.roles.iter().enumerate() {
            let own: Vec<&Definition> = all.iter().copied().filter(|definition| definition.is_for(principal)).collect();
            let definitions = Definitions::new(&own, principal, self.notation)?;
            if let Some(late) = own.iter().find(|definition| self.comes_too_late(role, definition)) {
                return Err(Box::new(self.defined_too_late(role, late)));
            }
            // A principal that a role can compute counts among those that it holds, so it needs a slot too.
            let needs_slot = |name: &&Name| self.claimed.contains(name) || self.theory.signature().is_principal(name);
            let awaited = own.iter().map(|definition| &definition.variable.name).filter(needs_slot).collect();
            let run = self.run(role);
            (run.knowledge.definitions, run.awaited) = (Rc::new(definitions), awaited);
            self.spend(all.len())?;
        }
        Ok(())
    }

    /// Is the definition new, although the role has a value for the variable? One that it has received and lacks the
    /// means to compute would be a plain variable anyway.
    fn comes_too_late(&self, role: usize, Definition { variable, value, .. }: &Definition) -> bool {
        let (knowledge, name) = (self.knowledge(role), &variable.name);
        let is_in_reach = || {
            let mut lacking = Vec::new();
            knowledge.lacking(&value.value, self.theory, &mut lacking);
            match lacking.is_empty() {
                true => knowledge.solver(self.theory).compute(&value.value).is_ok(),
                false => lacking.iter().all(|name| self.theory.signature().has(name, Property::Fresh)),
            }
        };
        knowledge.held.contains(name)
            && knowledge.definitions.get(name).is_none()
            && (knowledge.own.contains(name) || knowledge.values.contains_key(name) || is_in_reach())
    }

    /// A definition may name a variable of a wider type. What that stands for, or is assigned, must not be of another.
    pub(super) fn check_aliases(&mut self, role: usize) -> Flow {
        let algebra = &self.theory.algebra;
        for &definition in self.aliases {
            let (knowledge, alias) = (self.knowledge(role), Term::name(definition.variable.name.clone()));
            let is_in_force = knowledge.definition(&alias.head) == Some(&definition.value.value);
            let values: Vec<Term> =
                knowledge.solver(self.theory).unfoldings(&alias).take_while(|_| is_in_force).collect();
            let ty = algebra.type_of(&alias);
            let may_fit =
                |value: &&Term| algebra.fits(value, ty) || algebra.signature().is_subtype(ty, algebra.type_of(value));
            if let Some(value) = values.iter().find(|value| !may_fit(value)) {
                return Err(Box::new(self.stands_for_another_type(role, definition, value)));
            }
            self.spend(1 + values.len())?;
        }
        Ok(())
    }

    /// Gives a slot, in the role's latest step, to each awaited variable that it can now compute.
    pub(super) fn fill_awaited(&mut self, role: usize) -> Flow {
        if self.point.runs[role].awaited.is_empty() {
            return Ok(());
        }
        for name in std::mem::take(&mut self.run(role).awaited) {
            let Run { knowledge, named, step, .. } = &*self.point.runs[role];
            let is_open = !knowledge.held.contains(name) && !named.contains(name);
            let Some(definition) = knowledge.definitions.get(name).filter(|_| is_open) else { continue };
            let (step, value) = (*step, knowledge.solver(self.theory).compute(&Term::name(name.clone())));
            match value {
                Ok(value) => {
                    self.measure(role, &value, definition.value.span)?;
                    self.widen_for(role, name, &value);
                    self.rules.roles[role].gain(step, name.clone(), Some(value));
                    self.run(role).named.insert(name);
                }
                Err(_) => self.run(role).awaited.push(name),
            }
        }
        Ok(())
    }

    fn start_runs(&mut self) -> Flow {
        for (role, principal) in self.script.roles.iter().enumerate() {
            self.gain(role, principal.clone(), None);
        }
        let mut defined = Vec::new();
        let mut first_holder: FxHashMap<&Name, usize> = FxHashMap::default();
        for (holder, variable) in &self.script.holdings {
            let Some(&role) = self.rules.role_of.get(&holder.name) else { continue };
            if self.knowledge(role).definition(&variable.name).is_some() {
                defined.push((role, holder, variable));
            } else if !self.knowledge(role).held.contains(&variable.name) {
                self.gain(role, variable.name.clone(), None);
                self.run(role).knowledge.own.insert(variable.name.clone());
                if self.theory.signature().has(&variable.name, Property::Fresh) {
                    self.makers.entry(variable.name.clone()).or_insert((role, variable.span));
                    if *first_holder.entry(&variable.name).or_insert(role) != role {
                        self.diagnostics.push(self.fresh_but_shared(variable));
                    }
                }
            }
        }
        defined.into_iter().for_each(|(role, holder, variable)| self.hold_defined(role, holder, variable));
        Ok(())
    }

    /// Only roles share values and lose them, so what a role has would outlast the exposure of another holder. That is
    /// an error once there is no other, which may be the reason why the holder has no message.
    pub(super) fn check_holders_without_role(&mut self) {
        let (script, is_only_error) = (self.script, !self.diagnostics.iter().any(Diagnostic::is_error));
        for (holder, variable) in &script.holdings {
            if self.rules.role_of.contains_key(&holder.name) {
                continue;
            }
            let has_it = |role: &Name| script.gives(role, &variable.name) || self.model.defines(&variable.name, role);
            let matters = is_only_error && !self.theory.signature().is_principal(&variable.name);
            match script.roles.iter().position(has_it).filter(|_| matters) {
                Some(role) => self.diagnostics.push(self.shared_with_no_role(role, holder, variable)),
                None => self.warn_if_no_role(holder, "assumption"),
            }
        }
    }

    /// A role that is given a defined variable has that term from the start, even one that it cannot compute.
    fn hold_defined(&mut self, role: usize, holder: &Variable, variable: &Variable) {
        if let Some(other) = self.point.runs.iter().position(|run| run.knowledge.own.contains(&variable.name)) {
            self.diagnostics.push(self.defined_for_one_holder(role, other, variable));
        }
        let knowledge = self.knowledge(role);
        let Some(definition) = knowledge.definition(&variable.name) else { return };
        let value = knowledge.express(definition, self.theory).unwrap_or_else(|| {
            let mut lacking = Vec::new();
            self.knowledge(role).lacking(definition, self.theory, &mut lacking);
            let error = lacking.first().map(|missing| self.held_without_its_parts(role, variable, missing));
            self.diagnostics.extend(error);
            definition.clone()
        });
        if self.is_made_from_a_secret(&value) || self.knowledge(role).solver(self.theory).compute(definition).is_err() {
            self.store(role, &value, holder.span.to(variable.span));
        }
        self.run(role).knowledge.parts.insert(definition.clone(), value);
    }

    /// Exposing a principal gives no CRYPTO constant, but it does give a value that was made from one.
    fn is_made_from_a_secret(&self, value: &Term) -> bool {
        let is_secret = |term: &Term| {
            let constant = self.theory.signature().get(&term.head).filter(|symbol| !symbol.is_variable());
            term.args.is_empty() && constant.is_some_and(|constant| constant.has(Property::Crypto))
        };
        !value.args.is_empty() && value.subterms().any(is_secret)
    }

    /// Lets the attacker have the value once the role's principal is exposed. A definition or an assumption at the
    /// start may say who that is.
    fn store(&mut self, role: usize, value: &Term, at: Span) {
        self.check_tie(role, value, at);
        let holder = &self.script.roles[role];
        let own = Term::name(holder.clone());
        let assertions = self.model.protocols[0].assumptions.iter().map(|claim| &claim.assertion.value);
        let statements = assertions.filter_map(|assertion| match assertion.core() {
            Assertion::Statement(statement) if believers(assertion).all(|role| role == holder) => Some(statement),
            _ => None,
        });
        let assumed = statements.flat_map(Statement::equations).filter(|(side, _)| **side == own);
        let definitions = self.model.protocols[0].definitions.iter().map(|&index| &self.model.definitions[index]);
        let defined = definitions.filter(|definition| definition.variable.name == *holder && definition.is_for(holder));
        let mut players = defined.map(|definition| &definition.value.value).chain(assumed.map(|(_, other)| other));
        let player = players.find(|term| term.args.is_empty() && !self.theory.signature().is_variable(&term.head));
        let player = player.map_or(holder, |constant| &constant.head).clone();
        let value = value.substitute(&|name| (name == holder).then(|| Term::name(player.clone())));
        self.rules.generated.store(&player, &value, self.sources.source(at), self.theory);
    }

    /// Notes an assumption for the next stage. A `HOLDS` must be true by now.
    pub(super) fn assume(&mut self, claim: &'m Claim, steps: &Rc<[usize]>) {
        let Assertion::Holds { role, variables } = &claim.assertion.value else {
            if let Assertion::Statement(statement) = claim.assertion.value.core() {
                self.check_truth(statement, &claim.assertion);
            }
            let (segment, since) = (self.segment, self.point.branched);
            return self.rules.assumed.push(Assumed { claim, segment, since, steps: steps.clone() });
        };
        let Some(&role) = self.rules.role_of.get(role) else { return };
        for variable in variables {
            if self.knowledge(role).solver(self.theory).compute(&Term::name(variable.clone())).is_err() {
                self.diagnostics.push(self.not_held_yet(role, variable, claim.assertion.place_of(variable)));
            } else if let Some(value) = self.late_long_term(role, variable) {
                self.store(role, &value, claim.assertion.place_of(variable));
            }
        }
    }

    /// The value of a defined variable that a later `HOLDS` names, if it is made from a secret, principals and what
    /// the role starts with.
    fn late_long_term(&self, role: usize, variable: &Name) -> Option<Term> {
        let (knowledge, signature) = (self.knowledge(role), self.theory.signature());
        let is_given = |name: &Name| self.script.gives(&self.script.roles[role], name);
        let definition = knowledge.definition(variable).filter(|_| !is_given(variable))?;
        let value = knowledge.express(definition, self.theory)?;
        let lasts = |name: &Name| !signature.is_variable(name) || signature.is_principal(name) || is_given(name);
        let is_lasting = value.subterms().all(|term| lasts(&term.head));
        (is_lasting && self.is_made_from_a_secret(&value)).then_some(value)
    }

    /// A principal variable that is no role may still be one in a protocol that is not yet written.
    fn warn_if_no_role(&mut self, principal: &Variable, what: &str) {
        let is_role = self.rules.role_of.contains_key(&principal.name);
        if !is_role && !self.script.segments.iter().any(|segment| matches!(segment.end, End::Undefined)) {
            let name = self.notation.name(&principal.name);
            let message = format!("this {what} does nothing for {name}, who neither sends nor receives");
            self.diagnostics.push(Diagnostic::warning("W0105", principal.span, message));
        }
    }
}
