//! Checks the body of a protocol: definitions, assumptions, steps and goals.

use cil::prelude::FIELD;
use cil::{Assertion, Loss, Name, Status, Term};

use super::Checker;
use super::bundle::imported;
use super::table::Space;
use super::terms::Side;
use crate::diagnostic::{Diagnostic, near_miss};
use crate::model::{Action, Claim, Definition, Ending, Message, Protocol, Step, Steps, Variable, Written};
use crate::syntax::ast::{self, AssertionKind, BranchKind, DeclarationKind, Ident, LossKind, ModuleKind, StepKind};

impl<'p> Checker<'p, '_> {
    pub(super) fn definitions(&mut self, module: &'p ast::Module) -> Vec<Definition> {
        let definitions = module.declarations.iter().filter_map(|declaration| match &declaration.kind {
            DeclarationKind::Denotes { variable, value, roles } => self.definition(variable, value, roles),
            _ => None,
        });
        definitions.collect()
    }

    fn definition(&mut self, variable: &'p Ident, written: &'p ast::Term, roles: &'p [Ident]) -> Option<Definition> {
        let (variable, roles) = (self.variable(variable), self.each(roles, Self::principal));
        let value = self.record(written.span, |this| this.term(written, Side::Neither))?;
        let variable = variable?;
        let ty = self.algebra.type_of(&Term::name(variable.name.clone()));
        if !self.may_fit(&value.value, ty) {
            let what = format!("the definition of `{}`", self.written(&variable.name));
            let error = self.mismatch(written.span, &value.value, ty, &what);
            return self.fail(error);
        }
        Some(Definition { variable, value, roles: roles? })
    }

    /// Can the term have a value of this type? A variable can narrow to it, and so can a term that is rewritten.
    pub(super) fn may_fit(&self, term: &Term, ty: &str) -> bool {
        let signature = self.algebra.signature();
        let is_open = signature.is_variable(&term.head) || self.rewritten.contains(&term.head);
        self.algebra.fits(term, ty) || is_open && signature.is_subtype(ty, self.algebra.type_of(term))
    }

    pub(super) fn protocol(&mut self, unit: usize, definitions: Vec<usize>) -> Protocol<'p> {
        let module = &self.program.units[unit].module;
        Protocol {
            module,
            definitions,
            assumptions: module.assumptions.iter().filter_map(|assumed| self.assumption(assumed)).collect(),
            steps: self.steps(unit, &module.messages),
            goals: module.goals.iter().filter_map(|goal| self.goal(goal)).collect(),
        }
    }

    fn steps(&mut self, unit: usize, written: &'p ast::Steps) -> Steps {
        let steps = written.steps.iter().filter_map(|step| self.step(step)).collect();
        let ending = match written.branch.as_deref().map(|branch| &branch.kind) {
            None => Ending::Finish,
            Some(BranchKind::Include(name)) => Ending::Include { protocol: self.include(unit, name), span: name.span },
            Some(BranchKind::If { condition, then, otherwise }) => {
                let span = condition.span;
                let unchecked = || Written { value: cil::Statement::And(Vec::new()), span, places: Vec::new() };
                Ending::If {
                    condition: self.record(span, |this| this.statement(condition)).unwrap_or_else(unchecked),
                    then: Box::new(self.steps(unit, then)),
                    otherwise: otherwise.as_ref().map(|steps| Box::new(self.steps(unit, steps))),
                }
            }
        };
        Steps { steps, ending }
    }

    fn step(&mut self, step: &'p ast::Step) -> Option<Step> {
        Some(Step::Action(match &step.kind {
            StepKind::Message(message) => return self.message(message, step).map(Step::Message),
            StepKind::Divider => return Some(Step::Divider),
            StepKind::Action(statement) => Action::Statement(self.record(step.span, |this| this.statement(statement))?),
            StepKind::Assume(assertion) => Action::Assume(self.assumption(assertion)?),
            StepKind::Prove(goal) => Action::Prove(self.goal(goal)?),
        }))
    }

    fn message(&mut self, message: &'p ast::Message, step: &ast::Step) -> Option<Message> {
        let (sender, receiver) = (self.principal(&message.sender), self.principal(&message.receiver));
        let span = message.fields.first()?.span.to(message.fields.last()?.span);
        let view = |this: &mut Self, side| {
            this.record(span, |this| {
                Some(message.fields.iter().filter_map(|field| this.typed(field, FIELD, "a field", side)).collect())
            })
        };
        let sent: Option<Written<Vec<Term>>> = view(self, Side::Sender);
        let received = (!self.percents.is_empty()).then(|| view(self, Side::Receiver));
        let percents = self.percents.drain().map(|(span, _)| span).collect();
        let received = received.map_or(Some(None), |view| view.map(Some))?;
        let label = message.label.as_ref().map(|label| label.name.clone());
        let (sender, receiver, sent, arrow) = (sender?, receiver?, sent?, self.arrows);
        self.arrows += 1;
        Some(Message { arrow, label, sender, receiver, sent, received, percents, span: step.span })
    }

    /// The included protocol's index in the bundle, if it is defined.
    fn include(&mut self, unit: usize, name: &'p Ident) -> Option<usize> {
        let announced = self.table.lookup(self.scope, Space::Values, &name.name).into_iter().flatten().copied();
        let announced = announced.into_iter().find(|&id| self.symbols[id].ty == "Pspec");
        self.uses.extend(announced.map(|id| (name.span, id)));
        let units = &self.program.units;
        let found = units[unit].includes.iter().find(|(other, _)| *other == name.name).map(|&(_, found)| found);
        let (span, name) = (name.span, &name.name);
        let problem = match found {
            Some(found) if units[found].module.kind != ModuleKind::Protocol => {
                Diagnostic::error("E0110", span, format!("`{name}` is not a protocol, so it cannot be included"))
            }
            Some(found) if !self.share_variables(unit, found) => {
                let includer = &units[unit].module.name.name;
                Diagnostic::error("E0110", span, format!("`{name}` does not import `{includer}`, which includes it"))
                    .label(units[found].module.name.span, format!("add `IMPORTS {includer};` to share its variables"))
            }
            Some(found) => return self.positions.get(&found).copied(),
            None if announced.is_some() => {
                Diagnostic::warning("W0103", span, format!("the protocol `{name}` is announced but never defined"))
                    .note("runs stop here unfinished, so a goal that needs a finished run may be `unknown`")
            }
            None => {
                let protocols = units.iter().filter(|unit| unit.module.kind == ModuleKind::Protocol);
                Diagnostic::error("E0110", span, format!("there is no protocol named `{name}`"))
                    .suggest(span, near_miss(name, protocols.map(|unit| unit.module.name.name.as_str())))
                    .note(format!("if it is still to be written, announce it with `CONSTANTS {name}: Pspec;`"))
            }
        };
        self.fail(problem)
    }

    fn share_variables(&self, one: usize, other: usize) -> bool {
        let [one, other] = [one, other].map(|unit| imported(self.program, [unit]));
        one.intersection(&other).any(|&unit| self.program.units[unit].module.kind == ModuleKind::Protocol)
    }

    fn assumption(&mut self, assertion: &'p ast::Assertion) -> Option<Claim> {
        Some(Claim { assertion: self.record(assertion.span, |this| this.assertion(assertion))?, losses: Vec::new() })
    }

    fn goal(&mut self, goal: &'p ast::Goal) -> Option<Claim> {
        let losses = self.each(&goal.losses, |this, ast::Loss { kind, variable, .. }| {
            let loss = match kind {
                LossKind::Exposed => Loss::Exposed(this.principal(variable)?.name),
                LossKind::Later => Loss::Later(this.principal(variable)?.name),
                LossKind::Old => Loss::Old(this.variable(variable)?.name),
            };
            Some((loss, variable.span))
        });
        let assertion = self.record(goal.span, |this| this.assertion(&goal.assertion))?;
        Some(Claim { assertion, losses: losses? })
    }

    fn assertion(&mut self, assertion: &'p ast::Assertion) -> Option<Assertion> {
        let one = |this: &mut Self, name| this.principal(name).map(|variable| this.place(variable));
        let any = |this: &mut Self, name| this.variable(name).map(|variable| this.place(variable));
        Some(match &assertion.kind {
            AssertionKind::Holds { role, variables } => {
                let (role, variables) = (one(self, role), self.each(variables, any));
                Assertion::Holds { role: role?, variables: variables? }
            }
            AssertionKind::Believes { role, assertion } => {
                let (role, assertion) = (one(self, role), self.assertion(assertion));
                Assertion::Believes { role: role?, assertion: Box::new(assertion?) }
            }
            AssertionKind::Knows { role, assertion } => {
                let (role, assertion) = (one(self, role), self.assertion(assertion));
                Assertion::Knows { role: role?, assertion: Box::new(assertion?) }
            }
            AssertionKind::Secret { variable, principals } => {
                let (variable, principals) = (any(self, variable), self.each(principals, one));
                Assertion::Secret { variable: variable?, principals: principals? }
            }
            AssertionKind::Precedes { peer, role, variables, injective } => {
                let (peer, role, variables) = (one(self, peer), one(self, role), self.each(variables, any));
                Assertion::Precedes { peer: peer?, role: role?, variables: variables?, injective: *injective }
            }
            AssertionKind::Alive { peer, role } => {
                let (peer, role) = (one(self, peer), one(self, role));
                Assertion::Alive { peer: peer?, role: role? }
            }
            AssertionKind::Agree { roles, variables, keys } => {
                let (roles, variables, keys) = (self.each(roles, one), self.each(variables, any), self.each(keys, any));
                Assertion::Agree { roles: roles?, variables: variables?, keys: keys? }
            }
            AssertionKind::Statement(statement) => Assertion::Statement(self.statement(statement)?),
        })
    }

    fn place(&mut self, variable: Variable) -> Name {
        self.places.push((Term::name(variable.name.clone()), variable.span));
        variable.name
    }

    pub(super) fn variable(&mut self, name: &'p Ident) -> Option<Variable> {
        let symbol = self.value(name)?;
        if symbol.status == Status::Op {
            let message = format!("`{}` is a constant, but a variable must stand here", name.name);
            let note = "every role knows every constant; to speak of one, assign it to a variable";
            return self.fail(Diagnostic::error("E0108", name.span, message).note(note));
        }
        Some(Variable { name: symbol.name.clone(), span: name.span })
    }

    fn principal(&mut self, name: &'p Ident) -> Option<Variable> {
        let variable = self.variable(name)?;
        if self.algebra.signature().is_principal(&variable.name) {
            return Some(variable);
        }
        let error = self.mismatch(name.span, &Term::name(variable.name), cil::prelude::PRINCIPAL, "a party");
        self.fail(error)
    }
}
