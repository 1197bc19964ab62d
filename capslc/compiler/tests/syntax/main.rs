//! The parser, the loader of imports and the formatter.

mod formatting;
mod imports;
mod limits;
mod mistakes;
mod properties;
mod trees;

use capslc_compiler::render::render;
use capslc_compiler::sources::{SourceFile, Sources};
use capslc_compiler::syntax::{Parsed, parse_with_layout};

/// Uses every form of the grammar, in the canonical layout.
const EVERYTHING: &str = include_str!("everything.capsl");

fn parse(text: &str) -> (Parsed, Sources) {
    let mut sources = Sources::default();
    let file = sources.add(SourceFile::new("input.capsl", text.to_owned()));
    (parse_with_layout(file, text), sources)
}

fn syntax_errors(text: &str) -> String {
    let (parsed, sources) = parse(text);
    render(&parsed.diagnostics, &sources, false)
}

fn format(text: &str) -> Option<String> {
    capslc_compiler::format::format(Sources::default().add(SourceFile::new("input.capsl", "")), text).ok()
}

/// The syntax trees of a text, without their spans.
fn shape(text: &str) -> String {
    assert_eq!(syntax_errors(text), "");
    let trees = format!("{:?}", parse(text).0.modules);
    let mut parts = trees.split("Span { ");
    let first = parts.next().unwrap().to_owned();
    parts.fold(first, |shape, part| shape + part.split_once(" }").unwrap().1)
}
