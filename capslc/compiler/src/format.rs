//! The canonical layout of CAPSL text.
//!
//! The formatter works on the parser's tokens, so it can change only the white space between them and the case of
//! keywords. It also writes `→` as `->`, and supplies each `;` that the grammar lets one leave out. Every comment stays
//! between the same two tokens.

use std::iter::Peekable;

use pretty::{Arena, DocAllocator, DocBuilder};

use crate::diagnostic::Diagnostic;
use crate::sources::{FileId, Span};
use crate::syntax::layout::{Layout, Line, Token, TokenKind};
use crate::syntax::parse_with_layout;

const WIDTH: usize = 100;
const INDENT: isize = 2;
/// The further indent of what does not fit on the first line of its entry.
const CONTINUATION: isize = 4;

/// The text in the canonical layout, or its syntax errors.
pub fn format(file: FileId, text: &str) -> Result<String, Vec<Diagnostic>> {
    let parsed = parse_with_layout(file, text);
    if !parsed.diagnostics.is_empty() {
        return Err(parsed.diagnostics);
    }
    let Layout { lines, comments } = parsed.layout;
    let arena = Arena::new();
    let mut printer = Printer {
        arena: &arena,
        text,
        comments: comments.into_iter().peekable(),
        done: 0,
        depth: 0,
        out: String::new(),
    };
    for (index, line) in lines.iter().enumerate() {
        printer.line(line, lines.get(index + 1));
    }
    printer.comments_before(text.len(), 0);
    Ok(printer.out)
}

type Doc<'a> = DocBuilder<'a, Arena<'a>>;

struct Printer<'a> {
    arena: &'a Arena<'a>,
    text: &'a str,
    comments: Peekable<std::vec::IntoIter<Span>>,
    /// The end of the last token or comment that has been taken.
    done: usize,
    /// That of the last line.
    depth: usize,
    out: String,
}

impl<'a> Printer<'a> {
    fn line(&mut self, line: &Line, next: Option<&Line>) {
        let start = line.tokens[0].span.start as usize;
        if line.opens_module {
            self.blank_line();
        }
        self.comments_before(start, line.depth);
        self.depth = line.depth;
        self.keep_blank_line(start);
        let mut doc = self.sequence(&mut line.tokens.iter().copied().peekable(), None).nest(CONTINUATION);
        if self.lacks_semicolon(line) {
            doc = doc.append(";");
        }
        self.emit(doc, line.depth);
        // What trails the line does not count towards its width.
        let limit = next.map_or(self.text.len(), |next| next.tokens[0].span.start as usize);
        while let Some(comment) = self.next_comment(|printer, start| start < limit && printer.breaks_before(start) == 0)
        {
            self.out.push(' ');
            self.out.push_str(&comment);
        }
        self.out.push('\n');
    }

    /// Headings, `THEN`, `ELSE` and `/` are the only lines that need none.
    fn lacks_semicolon(&self, line: &Line) -> bool {
        let last = line.tokens[line.tokens.len() - 1];
        match self.spelling(last).as_str() {
            ";" | "/" => false,
            "END" | "ENDIF" => true,
            _ => last.kind != TokenKind::Keyword,
        }
    }

    /// Gives each comment before `offset` a line of its own. One that ends a block may stay inside it.
    fn comments_before(&mut self, offset: usize, depth: usize) {
        while let Some(start) = self.comments.peek().map(|span| span.start as usize).filter(|&start| start < offset) {
            self.keep_blank_line(start);
            let comment = self.next_comment(|_, _| true).unwrap_or_default();
            let inside = self.depth > depth && self.indent_at(start) > self.indent_at(offset);
            self.emit(self.arena.text(comment), depth + usize::from(inside));
            self.out.push('\n');
        }
    }

    /// Takes the next comment, if its start is wanted. Its lines lose the white space at their ends.
    fn next_comment(&mut self, wanted: impl Fn(&Self, usize) -> bool) -> Option<String> {
        let span = *self.comments.peek()?;
        if !wanted(self, span.start as usize) {
            return None;
        }
        self.comments.next();
        self.done = span.end as usize;
        Some(lines(&self.text[span.range()]).map(str::trim_end).collect::<Vec<_>>().join("\n"))
    }

    fn indent_at(&self, offset: usize) -> usize {
        self.text[..offset]
            .chars()
            .rev()
            .take_while(|&space| space.is_whitespace() && !matches!(space, '\n' | '\r'))
            .count()
    }

    fn breaks_before(&self, offset: usize) -> usize {
        lines(&self.text[self.done..offset]).count() - 1
    }

    fn keep_blank_line(&mut self, offset: usize) {
        if self.breaks_before(offset) > 1 {
            self.blank_line();
        }
    }

    fn blank_line(&mut self) {
        if !self.out.is_empty() && !self.out.ends_with("\n\n") {
            self.out.push('\n');
        }
    }

    fn emit(&mut self, doc: Doc<'a>, depth: usize) {
        let indent = INDENT as usize * depth;
        let doc = self.arena.text(" ".repeat(indent)).append(doc.nest(indent as isize));
        doc.render_fmt(WIDTH, &mut self.out).expect("a string takes any text");
    }

    /// The tokens up to the bracket that closes the one just taken, or else to the end.
    ///
    /// They are cut into chunks where a line may break. Each chunk goes on the current line if all of it fits there.
    fn sequence(&mut self, tokens: &mut Peekable<impl Iterator<Item = Token>>, mut previous: Option<Token>) -> Doc<'a> {
        let (mut chunks, mut chunk) = (self.arena.nil(), self.arena.nil());
        while let Some(token) = tokens.next() {
            let gap = previous.map_or(Gap::None, |previous| self.gap(previous, token));
            let (comments, gap) = self.comments_within(token, gap);
            chunk = chunk.append(comments);
            match gap {
                Gap::None => {}
                Gap::Space => chunk = chunk.append(" "),
                Gap::MayBreak | Gap::Break => {
                    chunks = chunks.append(chunk.group());
                    chunk = if gap == Gap::Break { self.arena.hardline() } else { self.arena.line() };
                }
            }
            let spelling = self.spelling(token);
            self.done = token.span.end as usize;
            let bracket = spelling.as_bytes()[0];
            chunk = chunk.append(spelling);
            previous = Some(token);
            if b")}]".contains(&bracket) {
                break;
            } else if b"({[".contains(&bracket) {
                chunk = chunk.append(self.sequence(tokens, previous).nest(INDENT));
                previous = Some(Token { span: Span::new(token.span.file, self.done - 1..self.done), ..token });
            }
        }
        chunks.append(chunk.group())
    }

    /// The comments inside an entry that come before a token, and the gap that then follows them.
    fn comments_within(&mut self, token: Token, mut gap: Gap) -> (Doc<'a>, Gap) {
        let mut doc = self.arena.nil();
        while let Some(comment) = self.next_comment(|_, start| start < token.span.start as usize) {
            doc = if gap == Gap::Break { doc.append(self.arena.hardline()) } else { doc.append(" ") };
            gap = match &self.text[token.span.range()] {
                _ if comment.starts_with("//") => Gap::Break,
                "," | ";" | ")" | "}" | "]" => Gap::None,
                _ => Gap::Space,
            };
            doc = doc.append(comment);
        }
        (doc, gap)
    }

    fn gap(&self, previous: Token, token: Token) -> Gap {
        let (before, after) = (&self.text[previous.span.range()], &self.text[token.span.range()]);
        match (before, after) {
            (_, "," | ";" | ":" | "." | ")" | "}" | "]" | "'" | "^" | "%") => Gap::None,
            ("(" | "{" | "[" | "'" | "^" | "%", _) => Gap::None,
            ("}" | "]", _) if token.kind == TokenKind::Name || after == "(" => Gap::None,
            (_, "(") if previous.kind == TokenKind::Name || before.eq_ignore_ascii_case("NOT") => Gap::None,
            ("," | ";" | ":" | "=", _) | (_, "|" | "||" | "+" | "-" | "*" | "/") => Gap::MayBreak,
            _ if token.kind == TokenKind::Keyword && previous.kind != TokenKind::Keyword => Gap::MayBreak,
            _ => Gap::Space,
        }
    }

    fn spelling(&self, token: Token) -> String {
        match (token.kind, &self.text[token.span.range()]) {
            (TokenKind::Keyword, word) => word.to_ascii_uppercase(),
            (_, "→") => "->".to_owned(),
            (_, text) => text.to_owned(),
        }
    }
}

/// What stands between two tokens.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Gap {
    None,
    Space,
    /// A space, or a new line if what follows does not fit.
    MayBreak,
    Break,
}

/// The lines of a text, whichever way they end.
fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.split("\r\n").flat_map(|part| part.split(['\n', '\r']))
}
