//! What the editor says about a name, a message or a goal.

use capslc_compiler::index::MessageFacts;
use capslc_compiler::syntax::ast::StepKind;
use gen_lsp_types::{Hover, MarkupContent, MarkupKind, Position};

use crate::analysis::Analysis;
use crate::verdicts::Finding;
use crate::workspace::Workspace;

pub fn hover(workspace: &Workspace, analysis: &Analysis, findings: &[Finding], position: Position) -> Option<Hover> {
    let cursor = analysis.cursor(position);
    let name =
        analysis.occurrence_at(position).and_then(|it| Some((it.span, fenced("capsl", &it.declaration?.signature))));
    let step = analysis.modules().flat_map(|module| module.messages.all()).find(|step| step.span.contains(cursor));
    let step = step.filter(|step| matches!(step.kind, StepKind::Message(_)));
    let message = step.and_then(|step| Some((step.span, message(&workspace.describe(analysis, step.span)?))));
    let findings: Vec<_> = findings.iter().filter(|finding| finding.span.contains(cursor)).collect();
    let goal = findings.first().map(|first| (first.span, verdicts(&findings)));
    let (spans, parts): (Vec<_>, Vec<_>) = [name, message, goal].into_iter().flatten().unzip();
    Some(Hover { range: Some(analysis.range(*spans.first()?)), contents: markdown(parts.join("\n\n---\n\n")).into() })
}

fn message(facts: &MessageFacts) -> String {
    let list = |items: &[String]| match items {
        [] => "nothing".to_owned(),
        _ => items.iter().map(|item| format!("`{item}`")).collect::<Vec<_>>().join(", "),
    };
    let holds: Vec<_> = facts.holds.iter().map(|(role, held)| format!("- `{role}` holds {}", list(held))).collect();
    let (learns, checks) = (list(&facts.learns), list(&facts.checks));
    format!("The receiver learns {learns} and checks {checks}.\n\nAfter this message:\n{}", holds.join("\n"))
}

/// Every verdict on a goal, and then each attack.
pub fn verdicts(findings: &[&Finding]) -> String {
    let summaries = findings.iter().map(|finding| format!("- `{}`\n", finding.summary));
    let attacks = findings.iter().filter_map(|finding| {
        Some(format!("\n`{}`\n{}\n", finding.headline(), fenced("text", finding.attack.as_ref()?)))
    });
    summaries.chain(attacks).collect()
}

pub fn markdown(value: String) -> MarkupContent {
    MarkupContent { kind: MarkupKind::Markdown, value }
}

fn fenced(language: &str, text: &str) -> String {
    format!("```{language}\n{}\n```", text.trim_end().replace('`', "'"))
}
