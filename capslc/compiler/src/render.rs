//! Diagnostics as text for a terminal, and as data for other programs.

use std::ops::Range;

use codespan_reporting::diagnostic as codespan;
use codespan_reporting::files::{Error, Files};
use codespan_reporting::term::termcolor::Buffer;
use codespan_reporting::term::{self, Chars, Config};
use serde::Serialize;

use crate::diagnostic::{Diagnostic, Label, Severity};
use crate::sources::{FileId, Sources};

/// A longer line is not shown, so that a generated file cannot flood the terminal.
const LONGEST_LINE: usize = 500;

/// A diagnostic with its place counted in lines and columns, from 1.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Record {
    pub severity: &'static str,
    pub code: &'static str,
    pub message: String,
    pub file: String,
    pub line: u32,
    pub column: u32,
    pub end_line: u32,
    pub end_column: u32,
    pub notes: Vec<String>,
}

impl Diagnostic {
    pub fn record(&self, sources: &Sources) -> Record {
        let Label { span, message: caption } = &self.primary;
        let file = &sources[span.file];
        let ((line, column), (end_line, end_column)) =
            (file.position(span.start as usize), file.position(span.end as usize));
        let elsewhere = self.secondary.iter().map(|Label { span, message }| {
            let file = &sources[span.file];
            let (line, column) = file.position(span.start as usize);
            format!("{}:{line}:{column}: {message}", file.name())
        });
        let caption = Some(caption.clone()).filter(|caption| !caption.is_empty());
        Record {
            severity: if self.is_error() { "error" } else { "warning" },
            code: self.code,
            message: self.message.clone(),
            file: file.name().to_string(),
            line,
            column,
            end_line,
            end_column,
            notes: caption.into_iter().chain(elsewhere).chain(self.notes.iter().cloned()).collect(),
        }
    }
}

/// The diagnostics with the source lines that they point at.
pub fn render(diagnostics: &[Diagnostic], sources: &Sources, colour: bool) -> String {
    if diagnostics.is_empty() {
        return String::new();
    }
    let shown = Shown { sources, texts: sources.iter().map(|(_, file)| printable(file.text())).collect() };
    let mut buffer = if colour { Buffer::ansi() } else { Buffer::no_color() };
    let config = Config { chars: Chars::ascii(), ..Config::default() };
    for diagnostic in diagnostics {
        term::emit_to_write_style(&mut buffer, &config, &shown, &shown.convert(diagnostic))
            .expect("spans lie within their files");
    }
    String::from_utf8_lossy(buffer.as_slice()).replace('\u{feff}', "")
}

/// The text at the same offsets, with nothing in it that a terminal would obey.
fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '\t' | '\n' | '\r' => shown.push(character),
            '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => shown.push(char::REPLACEMENT_CHARACTER),
            _ if character.is_control() => shown.push(if character.is_ascii() { '?' } else { '¿' }),
            _ => shown.push(character),
        }
    }
    shown
}

struct Shown<'a> {
    sources: &'a Sources,
    texts: Vec<String>,
}

impl Shown<'_> {
    fn convert(&self, diagnostic: &Diagnostic) -> codespan::Diagnostic<FileId> {
        let severity = match diagnostic.severity {
            Severity::Error => codespan::Severity::Error,
            Severity::Warning => codespan::Severity::Warning,
        };
        let converted =
            codespan::Diagnostic::new(severity).with_code(diagnostic.code).with_message(&diagnostic.message);
        if !std::iter::once(&diagnostic.primary).chain(&diagnostic.secondary).all(|label| self.is_short(label)) {
            let Record { file, line, column, notes, .. } = diagnostic.record(self.sources);
            return converted.with_note(format!("at {file}:{line}:{column}")).with_notes(notes);
        }
        let label = |style, Label { span, message }: &Label| {
            codespan::Label::new(style, span.file, span.range()).with_message(message)
        };
        converted
            .with_label(label(codespan::LabelStyle::Primary, &diagnostic.primary))
            .with_labels_iter(diagnostic.secondary.iter().map(|other| label(codespan::LabelStyle::Secondary, other)))
            .with_notes(diagnostic.notes.clone())
    }

    fn is_short(&self, Label { span, .. }: &Label) -> bool {
        let file = &self.sources[span.file];
        let lines = file.line_of(span.start as usize)..=file.line_of(span.end as usize);
        lines.filter_map(|line| file.line_range(line)).all(|line| line.len() <= LONGEST_LINE)
    }
}

impl<'a> Files<'a> for Shown<'_> {
    type FileId = FileId;
    type Name = String;
    type Source = &'a str;

    fn name(&'a self, file: FileId) -> Result<String, Error> {
        Ok(printable(self.sources[file].name()))
    }

    fn source(&'a self, file: FileId) -> Result<&'a str, Error> {
        Ok(&self.texts[file.index()])
    }

    fn line_index(&'a self, file: FileId, offset: usize) -> Result<usize, Error> {
        Ok(self.sources[file].line_of(offset))
    }

    fn line_range(&'a self, file: FileId, line: usize) -> Result<Range<usize>, Error> {
        self.sources[file].line_range(line).ok_or(Error::LineTooLarge { given: line, max: line.saturating_sub(1) })
    }

    fn column_number(&'a self, file: FileId, _: usize, offset: usize) -> Result<usize, Error> {
        Ok(self.sources[file].position(offset).1 as usize)
    }
}
