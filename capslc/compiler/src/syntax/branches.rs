//! Nests the flat entries of `MESSAGES` into branches.

use super::ast::{Branch, BranchKind, Ident, Statement, Step, Steps};
use super::scan::nested_too_deeply;
use super::tree::Built;
use crate::diagnostic::Diagnostic;
use crate::limits::MAX_NESTING;
use crate::sources::Span;

#[derive(Default)]
pub struct Branches {
    /// The steps that the next one joins.
    current: Steps,
    /// The `IF`s around them, outermost first.
    open: Vec<OpenIf>,
}

struct OpenIf {
    span: Span,
    before: Steps,
    condition: Statement,
    /// The steps after `THEN`, once an `ELSE` has ended them.
    then: Option<Steps>,
}

impl Branches {
    pub fn depth(&self) -> usize {
        self.open.len()
    }

    pub fn push(&mut self, step: Step) -> Built<()> {
        self.may_go_on(step.span)?;
        self.current.steps.push(step);
        Ok(())
    }

    pub fn include(&mut self, protocol: Ident, span: Span) -> Built<()> {
        self.may_go_on(span)?;
        self.current.branch = Some(Box::new(Branch { kind: BranchKind::Include(protocol), span }));
        Ok(())
    }

    pub fn open_if(&mut self, condition: Statement, span: Span) -> Built<()> {
        self.may_go_on(span)?;
        if self.depth() == MAX_NESTING {
            return Err(nested_too_deeply(span).into());
        }
        self.open.push(OpenIf { span, before: std::mem::take(&mut self.current), condition, then: None });
        Ok(())
    }

    pub fn open_else(&mut self, span: Span) -> Built<()> {
        let open = self.open.last_mut().ok_or_else(|| unmatched("ELSE", span))?;
        if open.then.is_some() {
            let error = Diagnostic::error("E0006", span, "this `IF` already has an `ELSE`");
            return Err(error.label(open.span, "the `IF`").note("each `IF` needs an `ENDIF` of its own").into());
        }
        open.then = Some(std::mem::take(&mut self.current));
        Ok(())
    }

    pub fn close_if(&mut self, span: Span) -> Built<()> {
        let OpenIf { span: start, before, condition, then } =
            self.open.pop().ok_or_else(|| unmatched("ENDIF", span))?;
        let last = std::mem::replace(&mut self.current, before);
        let kind = match then {
            Some(then) => BranchKind::If { condition, then, otherwise: Some(last) },
            None => BranchKind::If { condition, then: last, otherwise: None },
        };
        self.current.branch = Some(Box::new(Branch { kind, span: start.to(span) }));
        Ok(())
    }

    /// The steps, with the error for an `IF` that had to be closed at `end`.
    pub fn finish(mut self, end: Span) -> (Steps, Option<Diagnostic>) {
        let unclosed = self.open.last().map(|open| {
            Diagnostic::error("E0006", open.span, "this `IF` has no `ENDIF`").label(end, "the messages end here")
        });
        while self.close_if(end).is_ok() {}
        (self.current, unclosed)
    }

    fn may_go_on(&self, span: Span) -> Built<()> {
        let Some(branch) = &self.current.branch else { return Ok(()) };
        let error = match &branch.kind {
            BranchKind::Include(protocol) => Diagnostic::error("E0006", span, "no step may follow an `INCLUDE`")
                .label(branch.span, format!("runs go on in `{}` and do not come back", protocol.name))
                .note(format!("move the step to the end of `{}`", protocol.name)),
            BranchKind::If { condition, .. } => Diagnostic::error("E0006", span, "no step may follow an `ENDIF`")
                .label(condition.span, "the paths part here, and do not join again")
                .note("repeat the step in each branch, or move it to a protocol that both branches INCLUDE"),
        };
        Err(error.into())
    }
}

fn unmatched(keyword: &str, span: Span) -> Diagnostic {
    Diagnostic::error("E0006", span, format!("this `{keyword}` has no `IF`"))
}
