//! A role as a tree of steps. Each step becomes one rule, and its index is the label of the state that it arrives at.

use cil::{Message, Name, Statement, Term};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::desugar::terms::substitute;

pub struct Role {
    /// Such as `A`.
    pub principal: Name,
    /// In preorder. Step 0 starts the run.
    pub steps: Vec<Step>,
    /// The variables that the role holds on some path, in the order in which it first does.
    pub slots: Vec<Name>,
    pub any_atom: FxHashSet<Name>,
    /// The steps that fill each slot, in order. No two are on one path.
    filled_by: FxHashMap<Name, Vec<usize>>,
}

/// Its parts take effect in the order `receive`, `fresh`, `tests`, `sends`.
#[derive(Default)]
pub struct Step {
    pub parent: Option<usize>,
    /// The index after its last descendant.
    pub subtree_end: usize,
    /// The segment of the script that it comes from. It is on just the paths through that segment.
    pub segment: usize,
    /// Its place among the steps of all roles, in the order of the script.
    pub moment: usize,
    pub receive: Option<Message>,
    pub fresh: Vec<Name>,
    pub tests: Vec<Statement>,
    /// The slots that it fills.
    pub gained: Vec<Name>,
    /// The values of those slots that get a computed one. No term of this step uses these variables.
    pub assigned: FxHashMap<Name, Term>,
    pub sends: Vec<Message>,
    pub is_final: bool,
}

impl Step {
    /// The term with the values that this step assigns put in.
    pub fn resolve(&self, term: Term) -> Term {
        if self.assigned.is_empty() { term } else { substitute(&term, &|name| self.assigned.get(name).cloned()) }
    }
}

impl Role {
    pub fn new(principal: Name) -> Role {
        let (any_atom, filled_by) = Default::default();
        Role { principal, steps: vec![Step::default()], slots: Vec::new(), any_atom, filled_by }
    }

    /// The constant that names the role in CIL.
    pub fn name(&self) -> Name {
        ecow::eco_format!("role{}", self.principal)
    }

    /// Makes a step fill a slot, with a computed value or else with the variable itself.
    pub fn gain(&mut self, step: usize, variable: Name, value: Option<Term>) {
        let steps = self.filled_by.entry(variable.clone()).or_default();
        if steps.is_empty() {
            self.slots.push(variable.clone());
        }
        steps.push(step);
        let step = &mut self.steps[step];
        if let Some(value) = value {
            let value = step.resolve(value);
            step.assigned.insert(variable.clone(), value);
        }
        step.gained.push(variable);
    }

    /// Works out the subtrees, once all steps are there.
    pub fn close(&mut self) {
        for index in (0..self.steps.len()).rev() {
            let end = self.steps[index].subtree_end.max(index + 1);
            self.steps[index].subtree_end = end;
            if let Some(parent) = self.steps[index].parent {
                self.steps[parent].subtree_end = self.steps[parent].subtree_end.max(end);
            }
        }
    }

    pub fn filled_by(&self, variable: &str) -> &[usize] {
        self.filled_by.get(variable).map_or(&[], Vec::as_slice)
    }

    /// Does it come to hold the variable on every path, and before it finishes?
    pub fn always_gains(&self, variable: &str) -> bool {
        let mut ends =
            self.steps.iter().enumerate().filter(|(index, step)| step.is_final || step.subtree_end == index + 1);
        ends.all(|(end, _)| self.holds(end, variable))
    }

    pub fn ever_holds(&self, variable: &str) -> bool {
        self.filled_by.contains_key(variable)
    }

    /// Does the role hold the variable after this step?
    pub fn holds(&self, step: usize, variable: &str) -> bool {
        let steps = self.filled_by(variable);
        let latest = steps[..steps.partition_point(|&other| other <= step)].last();
        latest.is_some_and(|&ancestor| step < self.steps[ancestor].subtree_end)
    }

    /// On each path, the first step of this one's subtree for which `wanted` is true.
    pub fn first_from(&self, root: usize, wanted: impl Fn(usize) -> bool) -> Vec<usize> {
        let (mut found, mut step) = (Vec::new(), root);
        while step < self.steps[root].subtree_end {
            if wanted(step) {
                found.push(step);
                step = self.steps[step].subtree_end;
            } else {
                step += 1;
            }
        }
        found
    }

    pub fn children(&self, step: usize) -> impl Iterator<Item = usize> {
        let end = self.steps[step].subtree_end;
        let within = move |child: usize| (child < end).then_some(child);
        std::iter::successors(within(step + 1), move |&child| within(self.steps[child].subtree_end))
    }
}
