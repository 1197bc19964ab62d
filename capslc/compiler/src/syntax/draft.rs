//! A module while its sections and entries are being read.

use super::ast::{Agent, Ident, Module, ModuleKind, Steps};
use super::branches::Branches;
use super::grammar::{Pair, Rule};
use super::heading::Heading;
use super::tree::{Builder, Built, Parts, Place};
use crate::diagnostic::Diagnostic;
use crate::sources::Span;

pub struct Draft {
    module: Module,
    branches: Branches,
    /// Has a step been lost? Then it is no news that the branches do not fit together.
    lost_step: bool,
    /// The section that entries go to.
    pub section: Heading,
    /// Did the entries give the section away, with no heading?
    pub guessed: bool,
    /// The first heading of the highest rank so far.
    furthest: (Heading, Span),
}

impl Draft {
    pub fn new(kind: ModuleKind, span: Span) -> Draft {
        let module = Module {
            kind,
            name: Ident { name: "".into(), span },
            declarations: Vec::new(),
            axioms: Vec::new(),
            assumptions: Vec::new(),
            assumptions_keyword: None,
            messages: Steps::default(),
            messages_keyword: None,
            goals: Vec::new(),
            agents: Vec::new(),
            exposed: Vec::new(),
            order: None,
            span,
        };
        let section = Heading::Module(kind);
        let branches = Branches::default();
        Draft { module, branches, lost_step: false, section, guessed: false, furthest: (section, span) }
    }

    pub fn kind(&self) -> ModuleKind {
        self.module.kind
    }

    /// How many branches the next step is in.
    pub fn depth(&self) -> usize {
        if self.section == Heading::Messages { self.branches.depth() } else { 0 }
    }

    /// Starts a section, even one that is out of place.
    pub fn enter(&mut self, section: Heading, span: Span) -> Built<()> {
        (self.section, self.guessed) = (section, false);
        let (keyword, (furthest, furthest_span)) = (section.keyword(), self.furthest);
        if !section.homes().contains(&self.kind()) {
            let message = format!("{keyword} cannot stand in this {}", self.kind().keyword());
            let note = match section.homes()[0] {
                ModuleKind::Typespec => "move it to a TYPESPEC, and import that",
                ModuleKind::Protocol => "move it to a PROTOCOL",
                ModuleKind::Environment => "move it to an ENVIRONMENT that imports the protocol",
            };
            return Err(Diagnostic::error("E0005", span, message).note(note).into());
        }
        match section {
            Heading::Assumptions => self.module.assumptions_keyword = Some(span),
            Heading::Messages => self.module.messages_keyword = Some(span),
            _ => {}
        }
        let message = match section.rank() {
            rank if rank > furthest.rank() => {
                self.furthest = (section, span);
                return Ok(());
            }
            rank if rank < furthest.rank() => format!("{keyword} must come before {}", furthest.keyword()),
            _ if section.may_repeat() => return Ok(()),
            _ => format!("this module already has its {keyword}"),
        };
        Err(Diagnostic::error("E0005", span, message).label(furthest_span, "which starts here").into())
    }

    /// Notes that an entry could not be read.
    pub fn lose_entry(&mut self) {
        self.lost_step |= self.section == Heading::Messages;
    }

    pub fn add(&mut self, build: Builder, entry: Pair<'_>) -> Built<()> {
        let (module, span) = (&mut self.module, build.span(&entry));
        match entry.as_rule() {
            Rule::module_name => module.name = build.ident(Parts::of(entry).part()),
            Rule::imports | Rule::types | Rule::typed_names | Rule::function | Rule::denotes => {
                module.declarations.push(build.declaration(entry, self.section == Heading::Constants)?);
            }
            Rule::axiom => module.axioms.push(build.statement(Parts::of(entry).part(), Place::Axiom)?),
            Rule::assumption => module.assumptions.push(build.assertion(Parts::of(entry).part())?),
            Rule::goal_entry => module.goals.push(build.goal(Parts::of(entry).part())?),
            Rule::agent_name => {
                module.agents.push(Agent { name: build.ident(Parts::of(entry).part()), bindings: Vec::new(), span });
            }
            Rule::binding => {
                let mut parts = Parts::of(entry);
                let binding = (build.ident(parts.part()), build.term(parts.after_keyword())?);
                if let Some(agent) = module.agents.last_mut() {
                    agent.bindings.push(binding);
                    agent.span = agent.span.to(span);
                }
            }
            Rule::exposed => module.exposed = build.terms(Parts::of(entry))?,
            Rule::order => module.order = Some(build.order(Parts::of(entry).part())),
            _ => self.add_step(build, entry).inspect_err(|_| self.lost_step = true)?,
        }
        Ok(())
    }

    fn add_step(&mut self, build: Builder, entry: Pair<'_>) -> Built<()> {
        let (branches, span) = (&mut self.branches, build.span(&entry));
        let fitted = match entry.as_rule() {
            Rule::if_then => branches.open_if(build.statement(Parts::of(entry).after_keyword(), Place::Action)?, span),
            Rule::else_part => branches.open_else(span),
            Rule::end_if => branches.close_if(span),
            Rule::include => branches.include(build.ident(Parts::of(entry).after_keyword()), span),
            _ => branches.push(build.step(entry)?),
        };
        if self.lost_step { Ok(()) } else { fitted }
    }

    /// The module, which ends with `end`.
    pub fn finish(mut self, end: Span, diagnostics: &mut Vec<Diagnostic>) -> Module {
        let goals = Some(self.furthest).filter(|(heading, _)| *heading == Heading::Goals);
        let (messages, unclosed) = self.branches.finish(goals.map_or(end, |(_, span)| span));
        diagnostics.extend(unclosed.filter(|_| !self.lost_step));
        let has_messages = self.module.messages_keyword.is_some() || messages != Steps::default();
        if self.module.kind == ModuleKind::Protocol && !has_messages && diagnostics.is_empty() {
            let error = Diagnostic::error("E0005", self.module.name.span, "this protocol has no MESSAGES");
            diagnostics.push(error.note("a module of declarations alone is a TYPESPEC"));
        }
        self.module.span = self.module.span.to(end);
        Module { messages, ..self.module }
    }
}
