//! A chart as a Mermaid sequence diagram.

use cil::Spec;
use cil::notation::Notation;

use super::{Chart, Row};

/// The protocol's messages in Mermaid's language.
pub fn mermaid(spec: &Spec) -> String {
    let chart = Chart::of_protocol(spec, &Notation::new(&spec.symbols));
    let mut out = String::from("sequenceDiagram\n");
    // Lanes go by number, as a role may be called `end` or `note`.
    for (number, lane) in chart.lanes.iter().enumerate() {
        out += &format!("  participant p{number} as {}\n", escape(&lane.heading.join(" ")));
    }
    let mut depth = 1;
    for row in &chart.rows {
        let (line, indent) = match row {
            Row::Arrow(arrow) => (format!("p{}->>p{}: {}", arrow.from, arrow.to, escape(&arrow.label)), depth),
            Row::Note(text) => (format!("Note over p0: {}", escape(text)), depth),
            Row::If(condition) => {
                depth += 1;
                (format!("alt {}", escape(condition)), depth - 1)
            }
            Row::Else => ("else".to_owned(), depth - 1),
            Row::End => {
                depth -= 1;
                ("end".to_owned(), depth)
            }
        };
        out += &format!("{}{line}\n", "  ".repeat(indent));
    }
    out
}

/// Mermaid reads `#59;` as the character with that code.
fn escape(text: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || " ,.(){}[]_'=+-*/^".contains(c);
    text.chars().map(|c| if is_plain(c) { c.to_string() } else { format!("#{};", u32::from(c)) }).collect()
}
