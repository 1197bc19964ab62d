//! Actions, and the tests of `IF`.

use std::cell::RefCell;

use cil::prelude::{ATOM, CAT, CON};
use cil::{Name, Statement, Term};

use super::complaints::Purpose;
use super::{Flow, Generator};
use crate::desugar::Test;
use crate::diagnostic::Diagnostic;
use crate::model::{Action, Written};

impl<'m> Generator<'m, '_> {
    pub(super) fn act(&mut self, role: usize, action: &'m Action) -> Flow {
        self.begin_step(role);
        if let Action::Statement(statement) = action {
            self.check_truth(&statement.value, statement);
            self.perform(role, &statement.value, statement)?;
        }
        self.fill_awaited(role)?;
        match action {
            Action::Statement(_) => {}
            Action::Prove(claim) => self.rules.proofs.push((claim, role, self.point.runs[role].step)),
            Action::Assume(claim) => {
                self.assume(claim, &self.point.runs.iter().map(|run| run.step).collect());
                self.spend(self.point.runs.len())?;
            }
        }
        Ok(())
    }

    /// Each role that makes the test takes a step into the branch where the condition `holds`, or fails.
    pub(super) fn test(&mut self, test: &Test, holds: bool) -> Flow {
        self.point.branched = self.moment + 1;
        self.check_truth(&test.condition.value, test.condition);
        for (position, tester) in test.roles.iter().enumerate() {
            let role = self.rules.role_of[tester];
            self.begin_step(role);
            let purpose = if position == 0 { Purpose::Test } else { Purpose::Choose };
            let condition = self.condition(role, &test.condition.value, test.condition, purpose)?;
            self.step(role).tests.push(if holds { condition } else { Statement::Not(Box::new(condition)) });
            self.fill_awaited(role)?;
        }
        Ok(())
    }

    fn perform(&mut self, role: usize, statement: &Statement, within: &Written<Statement>) -> Flow {
        match statement {
            Statement::And(parts) => parts.iter().try_for_each(|part| self.perform(role, part, within)),
            Statement::Equal(left, right) => self.equate(role, left, right, within),
            _ => {
                let test = self.condition(role, statement, within, Purpose::Test)?;
                self.step(role).tests.push(test);
                Ok(())
            }
        }
    }

    /// The statement in the role's own terms.
    fn condition(
        &mut self,
        role: usize,
        statement: &Statement,
        within: &Written<Statement>,
        purpose: Purpose,
    ) -> Result<Statement, Box<Diagnostic>> {
        let computed = statement.terms().into_iter().map(|term| self.compute(role, term, within, purpose));
        let computed = RefCell::new(computed.collect::<Result<Vec<_>, _>>()?.into_iter());
        let condition = statement.map_terms(&|term| computed.borrow_mut().next().unwrap_or_else(|| term.clone()));
        self.check_new_values(role, &condition, within);
        Ok(condition)
    }

    /// `left = right` is a test if the role can compute `left`. Otherwise it reads `left` as a receiver would.
    fn equate(&mut self, role: usize, left: &Term, right: &Term, within: &Written<Statement>) -> Flow {
        let purpose = if self.is_misplaced_target(role, left, right) { Purpose::Reversed } else { Purpose::Act };
        let value = self.compute(role, right, within, purpose)?;
        let mut reading = self.read(role, std::slice::from_ref(left), within, None)?;
        let pattern = self.step(role).resolve(reading.patterns.remove(0));
        if pattern.as_name().is_some_and(|name| reading.learned.contains(name)) {
            return self.assign(role, pattern.head, value, within);
        }
        let test = Statement::Equal(pattern, value);
        if reading.learned.is_empty() {
            self.check_new_values(role, &test, within);
        }
        self.step(role).tests.push(test);
        self.learn(role, &reading);
        Ok(())
    }

    /// Is the equation an assignment that is written the wrong way round?
    fn is_misplaced_target(&self, role: usize, left: &Term, right: &Term) -> bool {
        let solver = self.knowledge(role).solver(self.theory);
        (right.args.is_empty() || right.head == CAT || right.head == CON)
            && solver.compute(right).is_err()
            && solver.compute(left).is_ok()
    }

    fn assign(&mut self, role: usize, variable: Name, value: Term, within: &Written<Statement>) -> Flow {
        self.widen_for(role, &variable, &value);
        let target = Term::name(variable.clone());
        let any_atom = &self.rules.roles[role].any_atom;
        let ty = if any_atom.contains(&variable) { ATOM } else { self.theory.algebra.type_of(&target) };
        let always_fits = self.theory.always_fits(&value, ty, &|name| any_atom.contains(name));
        if !always_fits && self.theory.never_fits(&value, ty) {
            self.diagnostics.push(self.never_assigned(role, &variable, &value, within));
        }
        let mut extent = self.knowledge(role).extent(&value);
        // Looking a value up takes a level of recursion, even if it is only another name.
        extent.depth += usize::from(value.args.is_empty());
        self.run(role).knowledge.values.insert(variable.clone(), (value.clone(), extent));
        if always_fits {
            self.gain(role, variable, Some(value));
        } else {
            self.step(role).tests.push(Statement::Equal(target, value));
            self.gain(role, variable, None);
        }
        Ok(())
    }

    /// A variable that gets the result of `xor` or `+ - * /` takes any atom.
    pub(super) fn widen_for(&mut self, role: usize, variable: &Name, value: &Term) {
        if self.knowledge(role).solver(self.theory).is_bitwise(value) {
            self.widen(role, variable);
        }
    }
}
