//! What the editor says about a name, a message or a goal.

use capslc_compiler::index::MessageFacts;
use gen_lsp_types::{Hover, MarkupContent, MarkupKind, Position};

use crate::analysis::Analysis;
use crate::verdicts::Finding;

pub fn hover(analysis: &Analysis, findings: &[Finding], position: Position) -> Option<Hover> {
    let cursor = analysis.cursor(position);
    let name =
        analysis.occurrence_at(position).and_then(|it| Some((it.span, fenced("capsl", &it.declaration?.signature))));
    let messages = analysis.compiled.index.messages.iter().filter(|facts| facts.span.contains(cursor));
    let goals = findings.iter().filter(|finding| finding.span.contains(cursor));
    let (spans, parts): (Vec<_>, Vec<_>) = (name.into_iter())
        .chain(messages.map(|facts| (facts.span, message(facts))))
        .chain(goals.map(|finding| (finding.span, verdict(finding))))
        .unzip();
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

pub fn verdict(finding: &Finding) -> String {
    let attack = finding.attack.as_ref().map(|attack| format!("\n\n{}", fenced("text", attack)));
    format!("`{}`{}", finding.summary, attack.unwrap_or_default())
}

pub fn markdown(value: String) -> MarkupContent {
    MarkupContent { kind: MarkupKind::Markdown, value }
}

fn fenced(language: &str, text: &str) -> String {
    format!("```{language}\n{}\n```", text.trim_end().replace('`', "'"))
}
