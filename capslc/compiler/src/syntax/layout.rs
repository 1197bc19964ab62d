//! The tokens and comments of a file, for the formatter and for highlighting.

use super::grammar::{Pair, Rule};
use crate::sources::{FileId, Span};

#[derive(Clone, Debug, Default)]
pub struct Layout {
    pub lines: Vec<Line>,
    pub comments: Vec<Span>,
}

/// A heading or an entry, which the formatter starts on a new line.
#[derive(Clone, Debug)]
pub struct Line {
    /// 0 for a heading, 1 for an entry, and one more inside each branch.
    pub depth: usize,
    pub opens_module: bool,
    /// Never empty.
    pub tokens: Vec<Token>,
}

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: TokenKind,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    Keyword,
    Name,
    Number,
    Sign,
}

impl Layout {
    pub fn tokens(&self) -> impl Iterator<Item = &Token> {
        self.lines.iter().flat_map(|line| &line.tokens)
    }
}

/// The tokens of an entry that starts at `offset`.
pub(super) fn tokens(entry: Pair<'_>, file: FileId, offset: usize) -> impl Iterator<Item = Token> {
    entry.into_inner().flatten().filter_map(move |pair| {
        let kind = match pair.as_rule() {
            Rule::name | Rule::key_name => TokenKind::Name,
            Rule::number => TokenKind::Number,
            Rule::inequality => TokenKind::Sign,
            rule if rule.keyword().is_some() => TokenKind::Keyword,
            rule if rule.punctuation().is_some() && !pair.as_str().is_empty() => TokenKind::Sign,
            _ => return None,
        };
        let span = pair.as_span();
        Some(Token { kind, span: Span::new(file, offset + span.start()..offset + span.end()) })
    })
}
