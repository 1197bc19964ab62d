//! What `HOLDS` gives the roles at the start.
//!
//! Under the first `ASSUMPTIONS` it always gives the variable. Later it does so only if the variable is new to the
//! path, and otherwise states what the earlier steps must have brought about. A run starts before it knows its path, so
//! all the paths that use a variable must give it to the same roles. If they did not, a receiver that should learn the
//! value on one path would check it.

use cil::notation::Notation;
use cil::{Assertion, Name, Signature, Term};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::diagnostic::Diagnostic;
use crate::model::{Action, Claim, Ending, Model, Step, Steps, Variable};

/// A role, and a variable that it starts with.
type Holding<'m> = (&'m Name, &'m Name);

/// What one path has done so far.
#[derive(Clone, Default)]
pub struct Usage<'m> {
    mentioned: FxHashSet<&'m Name>,
    given: FxHashSet<Holding<'m>>,
}

pub struct Holdings<'m> {
    model: &'m Model<'m>,
    /// If no `HOLDS` can come after the start, paths need not be followed.
    may_come_late: bool,
    /// The names in each variable's definitions.
    defined_by: FxHashMap<&'m Name, Vec<&'m Name>>,
    given: Vec<(Holding<'m>, &'m Claim)>,
    /// How many paths use each variable, and how many of those give it to each role.
    using: FxHashMap<&'m Name, usize>,
    giving: FxHashMap<Holding<'m>, usize>,
    /// The names in assumed statements.
    constrained: FxHashSet<&'m Name>,
}

impl<'m> Holdings<'m> {
    pub fn new(model: &'m Model) -> Self {
        let may_come_late = model.protocols.len() > 1 || has_assume(&model.protocols[0].steps);
        let mut defined_by: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for definition in model.definitions.iter().filter(|_| may_come_late) {
            defined_by.entry(&definition.variable.name).or_default().extend(definition.value.names());
        }
        let (given, using, giving, constrained) = Default::default();
        Holdings { model, may_come_late, defined_by, given, using, giving, constrained }
    }

    /// The path uses these names, and so all that their definitions use.
    pub fn mention(&self, names: impl Iterator<Item = &'m Name>, usage: &mut Usage<'m>) {
        let mut pending: Vec<&Name> = if self.may_come_late { names.collect() } else { Vec::new() };
        while let Some(name) = pending.pop() {
            if usage.mentioned.insert(name) {
                pending.extend(self.defined_by.get(name).into_iter().flatten());
            }
        }
    }

    pub fn assume(&mut self, claim: &'m Claim, is_at_start: bool, usage: &mut Usage<'m>) {
        if let Assertion::Statement(statement) = claim.assertion.value.core() {
            self.constrained.extend(statement.terms().into_iter().flat_map(Term::subterms).map(|term| &term.head));
        }
        let Assertion::Holds { role, variables } = &claim.assertion.value else { return };
        for variable in variables {
            if is_at_start || !usage.mentioned.contains(variable) && !self.defined_by.contains_key(variable) {
                usage.given.extend(self.may_come_late.then_some((role, variable)));
                self.given.push(((role, variable), claim));
            }
        }
    }

    pub fn end_path(&mut self, Usage { mentioned, given }: Usage<'m>) {
        for holding in given.into_iter().filter(|(_, variable)| mentioned.contains(variable)) {
            *self.giving.entry(holding).or_default() += 1;
        }
        mentioned.into_iter().for_each(|name| *self.using.entry(name).or_default() += 1);
    }

    /// Each role with a variable that it starts with, unless the paths disagree.
    pub fn finish(self, notation: &Notation) -> Result<Vec<(Variable, Variable)>, Box<Diagnostic>> {
        let mut disputed = self.given.iter().filter(|(it, _)| self.giving.get(it) != self.using.get(it.1)).peekable();
        let signature = disputed.peek().map(|_| Signature::new(&self.model.symbols));
        // To start with any principal and check its name is the same as to learn it, unless an assumption says who it is.
        let is_principal = |name: &Name| signature.as_ref().is_some_and(|signature| signature.is_principal(name));
        let matters = |name: &Name| !is_principal(name) || self.constrained.contains(name);
        if let Some(&((role, variable), claim)) = disputed.find(|((_, variable), _)| matters(variable)) {
            let (who, name) = (notation.name(role), notation.name(variable));
            let message = format!("{who} starts with `{name}` on this path, but not on another that uses `{name}`");
            let error = Diagnostic::error("E0133", claim.assertion.place_of(variable), message);
            return Err(Box::new(error.note("a run starts before it knows its path, so use two variables")));
        }
        let placed = |name: &Name, claim: &Claim| Variable { name: name.clone(), span: claim.assertion.place_of(name) };
        Ok(self.given.iter().map(|&((role, variable), claim)| (placed(role, claim), placed(variable, claim))).collect())
    }
}

fn has_assume(steps: &Steps) -> bool {
    steps.steps.iter().any(|step| matches!(step, Step::Action(Action::Assume(_))))
        || matches!(&steps.ending, Ending::If { then, otherwise, .. }
            if has_assume(then) || otherwise.as_deref().is_some_and(has_assume))
}
