//! The parts of a module, gathered from all of its sections and paths.

use super::ast::{BranchKind, DeclarationKind, Goal, Ident, Module, Step, StepKind, Steps};

impl Module {
    /// The names after `IMPORTS`.
    pub fn imports(&self) -> impl Iterator<Item = &Ident> {
        self.declarations.iter().flat_map(|declaration| match &declaration.kind {
            DeclarationKind::Imports(names) => &names[..],
            _ => &[],
        })
    }

    /// The goals after `PROVE`, and then those under `GOALS`.
    pub fn all_goals(&self) -> impl Iterator<Item = &Goal> {
        let proved = self.messages.all().filter_map(|step| match &step.kind {
            StepKind::Prove(goal) => Some(goal),
            _ => None,
        });
        proved.chain(&self.goals)
    }
}

impl Steps {
    /// The steps of every path, in source order.
    pub fn all(&self) -> impl Iterator<Item = &Step> {
        self.blocks().flat_map(|block| &block.steps)
    }

    /// The names after `INCLUDE`, on every path.
    pub fn includes(&self) -> impl Iterator<Item = &Ident> {
        self.blocks().filter_map(|block| match &block.branch.as_ref()?.kind {
            BranchKind::Include(name) => Some(name),
            BranchKind::If { .. } => None,
        })
    }

    /// These steps and those of each `THEN` and `ELSE` inside them, in source order.
    fn blocks(&self) -> impl Iterator<Item = &Steps> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let block = pending.pop()?;
            if let Some(BranchKind::If { then, otherwise, .. }) = block.branch.as_ref().map(|branch| &branch.kind) {
                pending.extend(otherwise.iter().chain([then]));
            }
            Some(block)
        })
    }
}
