//! One pass over the characters before any parsing. It finds the comments, names the characters that do not belong,
//! and refuses text that is too large or too deep for a recursive parser.

use super::characters;
use super::grammar::{first_word, is_letter, starts_with};
use crate::diagnostic::Diagnostic;
use crate::limits::{MAX_ERRORS, MAX_FILE_BYTES, MAX_NESTING};
use crate::sources::{FileId, Span};

#[derive(Debug, Default)]
pub struct Scan {
    /// The text with a space for each byte of a comment or of white space, so that offsets stay as they are.
    pub code: String,
    pub comments: Vec<Span>,
    /// The offsets of the characters that were reported, in order.
    pub strays: Vec<usize>,
}

/// Scans a file, or says why none of it can be parsed.
pub fn scan(file: FileId, text: &str, diagnostics: &mut Vec<Diagnostic>) -> Result<Scan, Box<Diagnostic>> {
    if text.len() > MAX_FILE_BYTES {
        let message = format!("the file is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20);
        return Err(Diagnostic::error("E0007", Span::new(file, 0..0), message).into());
    }
    let mut scan = Scan { code: String::with_capacity(text.len()), ..Scan::default() };
    for (start, piece) in pieces(text) {
        let span = |length: usize| Span::new(file, start..start + length);
        match piece {
            Piece::Code(code) => scan.code.push_str(code),
            Piece::Space(length) => scan.blank(length),
            Piece::Comment(length) => {
                scan.comments.push(span(length));
                scan.blank(length);
            }
            Piece::UnclosedComment => {
                let error = Diagnostic::error("E0004", span(2), "this comment is never closed");
                return Err(error.note("end it with `*/`, or start a comment of one line with `//`").into());
            }
            Piece::Stray('\0') => {
                let error = Diagnostic::error("E0008", span(0), "the file holds a NUL byte, so it is not UTF-8 text");
                return Err(error.note("if it was saved as UTF-16, save it again as UTF-8").into());
            }
            Piece::Stray(stray) => {
                if scan.strays.len() < MAX_ERRORS {
                    diagnostics.push(characters::stray(stray, span(stray.len_utf8()), text));
                }
                scan.strays.push(start);
                scan.code.push(stray);
            }
        }
    }
    match too_deep(&scan.code) {
        Some(at) => Err(nested_too_deeply(Span::new(file, at..at + 1)).into()),
        None => Ok(scan),
    }
}

impl Scan {
    fn blank(&mut self, length: usize) {
        self.code.extend(std::iter::repeat_n(' ', length));
    }
}

pub fn nested_too_deeply(span: Span) -> Diagnostic {
    Diagnostic::error("E0007", span, format!("this is nested deeper than the limit of {MAX_NESTING} levels"))
        .note("look for a bracket or an `IF` that is never closed")
}

/// The text on one line and without comments.
pub fn one_line(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    for (_, piece) in pieces(text) {
        match piece {
            Piece::Code(code) => line.push_str(code),
            Piece::Stray(stray) => line.push(stray),
            _ if line.is_empty() || line.ends_with(' ') => {}
            _ => line.push(' '),
        }
    }
    line.truncate(line.trim_end().len());
    line
}

enum Piece<'t> {
    Code(&'t str),
    Space(usize),
    Comment(usize),
    UnclosedComment,
    Stray(char),
}

/// The pieces of a text, each with its offset.
fn pieces(text: &str) -> impl Iterator<Item = (usize, Piece<'_>)> {
    let mut offset = 0;
    std::iter::from_fn(move || {
        let rest = &text[offset..];
        let run = |within: fn(u8) -> bool| 1 + rest.bytes().skip(1).take_while(|&byte| within(byte)).count();
        let comment = |length: usize| (length, Piece::Comment(length));
        let (length, piece) = match rest.chars().next()? {
            '/' if rest.starts_with("//") => comment(run(|byte| byte != b'\n' && byte != b'\r')),
            '/' if rest.starts_with("/*") => {
                rest[2..].find("*/").map_or((rest.len(), Piece::UnclosedComment), |end| comment(end + 4))
            }
            '!'..='~' => {
                let length = run(|byte| byte.is_ascii_graphic() && byte != b'/');
                (length, Piece::Code(&rest[..length]))
            }
            '→' => ("→".len(), Piece::Code("→")),
            other if other.is_whitespace() || other == '\u{feff}' => (other.len_utf8(), Piece::Space(other.len_utf8())),
            other => (other.len_utf8(), Piece::Stray(other)),
        };
        offset += length;
        Some((offset - length, piece))
    })
}

/// Where the parser could first recurse past the limit.
///
/// Brackets are counted exactly. Any word that might open a nested assertion counts until its entry is sure to be over.
fn too_deep(code: &str) -> Option<usize> {
    let (mut brackets, mut words, mut at) = (0usize, 0, 0);
    while let Some(&byte) = code.as_bytes().get(at) {
        let mut length = 1;
        match byte {
            b'(' | b'{' | b'[' => brackets += 1,
            b')' | b'}' | b']' => brackets = brackets.saturating_sub(1),
            b';' if words > 0 && !starts_with(&code[at + 1..], &["ELSE", "ENDIF"]) => words = 0,
            b'-' | 0xE2 if code[at..].starts_with("->") || code[at..].starts_with('→') => words = 0,
            _ if is_letter(byte) => {
                let word = first_word(&code[at..]);
                words +=
                    usize::from(["IF", "BELIEVES", "KNOWS"].iter().any(|opener| word.eq_ignore_ascii_case(opener)));
                length = word.len();
            }
            _ => {}
        }
        if brackets + words > MAX_NESTING {
            return Some(at);
        }
        at += length;
    }
    None
}
