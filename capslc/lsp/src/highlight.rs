//! Semantic tokens. Only the parser can tell a keyword from a name that is spelt like one.

use std::collections::BTreeMap;

use capslc_compiler::index::DeclarationKind;
use capslc_compiler::sources::{FileId, Span};
use capslc_compiler::syntax::layout::TokenKind;
use gen_lsp_types::{Position, SemanticToken};

use crate::analysis::Analysis;

/// The protocol's names for the variants of `Class`, in order.
pub const TYPES: [&str; 8] =
    ["keyword", "number", "comment", "namespace", "type", "variable", "enumMember", "function"];
pub const MODIFIERS: [&str; 2] = ["declaration", "defaultLibrary"];

#[derive(Clone, Copy)]
enum Class {
    Keyword,
    Number,
    Comment,
    Module,
    Type,
    Variable,
    Constant,
    Function,
}

pub fn semantic_tokens(analysis: &Analysis) -> Vec<SemanticToken> {
    let mut previous = Position::default();
    let lines =
        classes(analysis).into_iter().flat_map(|(span, class)| by_line(analysis, span).map(move |line| (line, class)));
    let tokens = lines.map(|(span, (class, modifiers))| {
        let range = analysis.range(span);
        let delta_line = range.start.line - previous.line;
        let delta_start = range.start.character - if delta_line == 0 { previous.character } else { 0 };
        previous = range.start;
        let length = range.end.character - range.start.character;
        SemanticToken { delta_line, delta_start, length, token_type: class as u32, token_modifiers_bitset: modifiers }
    });
    tokens.collect()
}

/// The class and the modifiers of each token and comment.
fn classes(analysis: &Analysis) -> BTreeMap<Span, (Class, u32)> {
    let layout = analysis.layout();
    let plain = layout.tokens().filter_map(|token| match token.kind {
        TokenKind::Keyword => Some((token.span, Class::Keyword)),
        TokenKind::Number => Some((token.span, Class::Number)),
        TokenKind::Name | TokenKind::Sign => None,
    });
    let comments = layout.comments.iter().map(|&comment| (comment, Class::Comment));
    let names = analysis.occurrences().filter(|it| it.span.file == analysis.file).map(|it| {
        let class = match it.declaration.map(|declaration| declaration.kind) {
            None => Class::Module,
            Some(DeclarationKind::Type) => Class::Type,
            Some(DeclarationKind::Variable) => Class::Variable,
            Some(DeclarationKind::Constant | DeclarationKind::Agent) => Class::Constant,
            Some(DeclarationKind::Function) => Class::Function,
        };
        (it.span, (class, u32::from(it.span == it.declared) | u32::from(it.declared.file == FileId::PRELUDE) << 1))
    });
    names.chain(plain.chain(comments).map(|(span, class)| (span, (class, 0)))).collect()
}

/// A token may not cross the end of a line.
fn by_line(analysis: &Analysis, span: Span) -> impl Iterator<Item = Span> {
    let mut start = span.start as usize;
    analysis.compiled.sources.text(span).split(['\r', '\n']).filter_map(move |line| {
        let range = start..start + line.len();
        start = range.end + 1;
        (!line.is_empty()).then(|| Span::new(span.file, range))
    })
}
