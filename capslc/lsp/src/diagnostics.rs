//! The compiler's diagnostics and their fixes, in the protocol's terms.

use std::collections::HashMap;

use capslc_compiler::diagnostic::{Diagnostic, Label};
use capslc_compiler::sources::{PRELUDE, Span};
use gen_lsp_types as lsp;

use crate::analysis::Analysis;
use crate::workspace::Workspace;

pub const SOURCE: &str = "capslc";

pub fn diagnostics(workspace: &Workspace, analysis: &Analysis) -> Vec<lsp::Diagnostic> {
    if analysis.source().text() == PRELUDE {
        return Vec::new();
    }
    let matters = |found: &&Diagnostic| found.is_error() || found.primary.span.file == analysis.file;
    analysis.compiled.diagnostics.iter().filter(matters).map(|found| convert(workspace, analysis, found)).collect()
}

/// An error in another file is shown at a name that leads there.
fn convert(workspace: &Workspace, analysis: &Analysis, found: &Diagnostic) -> lsp::Diagnostic {
    let elsewhere = Some(&found.primary).filter(|primary| primary.span.file != analysis.file);
    let (span, message) = match elsewhere {
        None => (found.primary.span, found.message.clone()),
        Some(Label { span, .. }) => {
            let leads_there =
                |link: &Span| analysis.occurrences().any(|it| it.span == *link && it.declared.file == span.file);
            let links = || analysis.links().map(|link| link.span);
            let link = links().find(leads_there).or(links().next()).unwrap_or(Span::new(analysis.file, 0..0));
            (link, format!("in {}: {}", analysis.compiled.sources[span.file].name(), found.message))
        }
    };
    let related = elsewhere.into_iter().chain(&found.secondary).filter_map(|Label { span, message }| {
        let message = if message.is_empty() { "here" } else { message }.to_owned();
        Some(lsp::DiagnosticRelatedInformation { location: workspace.location(analysis, *span)?, message })
    });
    let lines = [&message, &found.primary.message].into_iter().chain(&found.notes).filter(|line| !line.is_empty());
    lsp::Diagnostic {
        range: analysis.range(span),
        severity: Some(if found.is_error() {
            lsp::DiagnosticSeverity::Error
        } else {
            lsp::DiagnosticSeverity::Warning
        }),
        code: Some(found.code.to_owned().into()),
        source: Some(SOURCE.into()),
        message: lines.map(String::as_str).collect::<Vec<_>>().join("\n").into(),
        related_information: Some(related.collect()),
        ..lsp::Diagnostic::default()
    }
}

/// The fixes for the diagnostics on the lines of `range`.
pub fn quick_fixes(workspace: &Workspace, analysis: &Analysis, range: lsp::Range) -> Vec<lsp::CodeActionResponse> {
    let on_the_lines = |found: &&Diagnostic| {
        let place = analysis.range(found.primary.span);
        found.primary.span.file == analysis.file
            && place.start.line <= range.end.line
            && range.start.line <= place.end.line
    };
    let fixes = analysis.compiled.diagnostics.iter().filter(on_the_lines).flat_map(|found| {
        found.fixes.iter().map(move |fix| {
            let edits =
                fix.edits.iter().filter_map(|edit| Some((workspace.location(analysis, edit.span)?, edit.text.clone())));
            lsp::CodeAction {
                title: fix.title.clone(),
                kind: Some(lsp::CodeActionKind::QuickFix),
                diagnostics: Some(vec![convert(workspace, analysis, found)]),
                edit: Some(workspace_edit(edits)),
                ..lsp::CodeAction::default()
            }
        })
    });
    fixes.map(lsp::CodeActionResponse::CodeAction).collect()
}

pub fn workspace_edit(edits: impl IntoIterator<Item = (lsp::Location, String)>) -> lsp::WorkspaceEdit {
    let mut changes: HashMap<_, Vec<_>> = HashMap::new();
    for (location, text) in edits {
        changes.entry(location.uri).or_default().push(lsp::TextEdit::new(location.range, text));
    }
    lsp::WorkspaceEdit { changes: Some(changes), ..lsp::WorkspaceEdit::default() }
}
