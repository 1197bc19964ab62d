//! Verifies a document's goals in the background, and shows each verdict at its goal.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;
use std::{io, panic, thread};

use capslc_compiler::sources::Span;
use capslc_compiler::syntax::ast::ModuleKind;
use capslc_report::{attack_text, verdict_line};
use cil::{Name, Spec};
use cil_search::{GoalResult, Monitor, Options, Verdict};
use crossbeam_channel::{Receiver, Sender, unbounded};
use gen_lsp_types::{self as lsp, DiagnosticSeverity};

use crate::analysis::Analysis;
use crate::diagnostics::SOURCE;
use crate::hover;

/// A search starts only after this pause in the typing.
const PAUSE: Duration = Duration::from_millis(100);
const STACK_BYTES: usize = 64 << 20;

/// The verdicts on one text. Dropping it stops their search.
#[derive(Default)]
pub struct Verification {
    monitor: Arc<Monitor>,
    pub findings: Vec<Finding>,
}

impl Drop for Verification {
    fn drop(&mut self) {
        self.monitor.stop.store(true, Ordering::Relaxed);
    }
}

/// One goal's verdict, for one role in one scenario.
pub struct Finding {
    pub span: Span,
    pub severity: DiagnosticSeverity,
    /// Such as `proved for A: holds for any number of runs`.
    pub summary: String,
    pub attack: Option<String>,
}

impl Finding {
    /// Such as `proved for A`.
    pub fn headline(&self) -> &str {
        self.summary.split(':').next().unwrap_or_default()
    }
}

/// The findings on one spec of a document.
pub struct Batch {
    pub document: PathBuf,
    monitor: Arc<Monitor>,
    findings: Vec<Finding>,
}

impl Verification {
    /// Takes the findings, unless they are about an earlier text.
    pub fn accept(&mut self, batch: Batch) -> bool {
        let is_current = Arc::ptr_eq(&self.monitor, &batch.monitor);
        if is_current {
            self.findings.extend(batch.findings);
        }
        is_current
    }

    pub fn diagnostics(&self, analysis: &Analysis) -> impl Iterator<Item = lsp::Diagnostic> {
        self.findings.iter().map(|finding| lsp::Diagnostic {
            range: analysis.range(finding.span),
            severity: Some(finding.severity),
            source: Some(SOURCE.into()),
            message: finding.summary.clone().into(),
            ..lsp::Diagnostic::default()
        })
    }

    /// A few words at the end of each goal's line, with the attack as their tooltip.
    pub fn inlay_hints(&self, analysis: &Analysis, range: lsp::Range) -> Vec<lsp::InlayHint> {
        let mut findings: Vec<_> = self.findings.iter().collect();
        findings.sort_by_key(|finding| finding.span);
        let hints = findings.chunk_by(|one, next| one.span == next.span).map(|goal| {
            let line = analysis.range(goal[0].span).end.line;
            let end = analysis.range(analysis.cursor(lsp::Position::new(line, u32::MAX))).end;
            let label = goal.iter().map(|finding| finding.headline()).collect::<Vec<_>>().join(", ");
            let tooltip = hover::markdown(hover::verdicts(goal));
            lsp::InlayHint::new(end, label.into(), None, None, Some(tooltip.into()), Some(true), None, None)
        });
        hints.filter(|hint| (range.start.line..=range.end.line).contains(&hint.position.line)).collect()
    }
}

/// The thread that runs one search at a time.
pub struct Verifier {
    jobs: Sender<Job>,
    pub batches: Receiver<Batch>,
}

struct Job {
    document: PathBuf,
    monitor: Arc<Monitor>,
    specs: Vec<Spec>,
    /// The document's goals.
    goals: Vec<(cil::Source, Span)>,
    /// The names of its environments, which stand in for the goals of an imported protocol.
    environments: Vec<(Name, Span)>,
}

impl Verifier {
    pub fn spawn() -> io::Result<Verifier> {
        let ((jobs, queue), (done, batches)) = (unbounded::<Job>(), unbounded());
        thread::Builder::new().stack_size(STACK_BYTES).spawn(move || queue.iter().for_each(|job| job.run(&done)))?;
        Ok(Verifier { jobs, batches })
    }

    pub fn submit(&self, document: PathBuf, analysis: &Analysis, verification: &Verification) {
        let sources = &analysis.compiled.sources;
        let goals = analysis.modules().flat_map(|module| module.all_goals());
        let environments = analysis.modules().filter(|module| module.kind == ModuleKind::Environment);
        let job = Job {
            document,
            monitor: verification.monitor.clone(),
            specs: analysis.compiled.specs.iter().filter(|spec| !spec.goals.is_empty()).cloned().collect(),
            goals: goals.map(|goal| (sources.source(goal.span), goal.span)).collect(),
            environments: environments.map(|module| (module.name.name.clone(), module.name.span)).collect(),
        };
        // The thread outlives this sender.
        let _ = self.jobs.send(job);
    }
}

impl Job {
    fn run(self, done: &Sender<Batch>) {
        let is_stopped = || self.monitor.stop.load(Ordering::Relaxed);
        if !is_stopped() && !self.specs.is_empty() {
            thread::sleep(PAUSE);
        }
        for spec in self.specs.iter().take_while(|_| !is_stopped()) {
            let findings = panic::catch_unwind(panic::AssertUnwindSafe(|| self.verify(spec)));
            let findings = findings.unwrap_or_else(|_| self.failure("internal error in the search"));
            // Nobody listens once the server is leaving.
            let _ = done.send(Batch { document: self.document.clone(), monitor: self.monitor.clone(), findings });
        }
    }

    fn verify(&self, spec: &Spec) -> Vec<Finding> {
        // One thread, so that the editor keeps the others.
        let options = Options { jobs: 1, compiled: true, monitor: self.monitor.clone(), ..Options::default() };
        match cil_search::verify(spec, &options) {
            Ok(outcome) => outcome.results.iter().filter_map(|result| self.finding(spec, result)).collect(),
            Err(error) => self.failure(&error.to_string()),
        }
    }

    fn failure(&self, cause: &str) -> Vec<Finding> {
        let summary = format!("not verified: {cause}");
        let finding =
            |span| Finding { span, severity: DiagnosticSeverity::Warning, summary: summary.clone(), attack: None };
        self.goals.iter().map(|&(_, span)| finding(span)).collect()
    }

    fn finding(&self, spec: &Spec, result: &GoalResult) -> Option<Finding> {
        let (source, summary) = (spec.goals[result.goal].source.as_ref()?, verdict_line(spec, result));
        let (span, summary) = match self.goals.iter().find(|(goal, _)| goal == source) {
            Some(&(_, span)) => (span, summary),
            None => {
                let environment = &spec.environments[result.environment?].name;
                (
                    self.environments.iter().find(|(name, _)| name == environment)?.1,
                    format!("{summary} ({})", source.text),
                )
            }
        };
        let severity = match result.verdict {
            Verdict::Attack { .. } => DiagnosticSeverity::Warning,
            Verdict::Proved => DiagnosticSeverity::Hint,
            _ => DiagnosticSeverity::Information,
        };
        Some(Finding { span, severity, summary, attack: attack_text(spec, result) })
    }
}
