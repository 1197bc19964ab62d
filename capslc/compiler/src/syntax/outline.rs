//! Reads a file heading by heading and entry by entry.
//!
//! pest stops at its first failure, so it is given one entry at a time. After a mistake, `recovery.rs` names it and
//! moves on to the next entry or heading.

use super::ast::Module;
use super::draft::Draft;
use super::grammar::{self, Rule, first_word, is_letter};
use super::heading::Heading;
use super::layout::{self, Line, Token, TokenKind};
use super::scan::Scan;
use super::tree::Builder;
use crate::diagnostic::Diagnostic;
use crate::limits::MAX_ERRORS;
use crate::sources::{FileId, Span};

pub struct Reader<'t> {
    pub file: FileId,
    pub text: &'t str,
    /// The text as `scan.rs` has cleaned it.
    pub code: &'t str,
    pub strays: &'t [usize],
    /// The offset of what comes next.
    pub at: usize,
    pub draft: Option<Draft>,
    pub modules: Vec<Module>,
    /// `None` if nobody wants the tokens.
    pub lines: Option<Vec<Line>>,
    pub diagnostics: Vec<Diagnostic>,
    /// Each may read the rest of the text, so the silent ones count towards the limit on errors too.
    pub recoveries: usize,
}

impl<'t> Reader<'t> {
    pub fn new(file: FileId, text: &'t str, scan: &'t Scan, keep_tokens: bool, found: Vec<Diagnostic>) -> Reader<'t> {
        let (code, strays, lines) = (&scan.code, &scan.strays, keep_tokens.then(Vec::new));
        Reader {
            file,
            text,
            code,
            strays,
            at: 0,
            draft: None,
            modules: Vec::new(),
            lines,
            diagnostics: found,
            recoveries: 0,
        }
    }

    pub fn read_file(&mut self) {
        while self.skip_spaces() && self.diagnostics.len().max(self.recoveries) < MAX_ERRORS {
            let entry = self.draft.as_ref().and_then(|draft| draft.section.entry());
            match (self.heading_at(self.at), entry) {
                (Some(heading), _) => self.read_heading(heading),
                (None, Some(rule)) => self.read_entry(rule, rule != Rule::binding),
                (None, None) => self.recover_outside_section(),
            }
        }
        let at_end = self.at == self.code.len();
        self.close_unended(at_end);
        if self.modules.is_empty() && self.diagnostics.is_empty() {
            let what = if self.text.trim_matches(['\u{feff}', ' ', '\t', '\r', '\n']).is_empty() {
                "is empty"
            } else {
                "has only comments"
            };
            let error = Diagnostic::error("E0008", self.span(0, 0), format!("the file {what}"));
            self.diagnostics.push(error.note("a protocol starts with `PROTOCOL Name;`"));
        }
    }

    pub fn span(&self, start: usize, length: usize) -> Span {
        Span::new(self.file, start..start + length)
    }

    /// The code from the next token on, at or after `offset`.
    pub fn rest(&self, offset: usize) -> &'t str {
        self.code[offset..].trim_ascii_start()
    }

    /// The end of the last token before `offset`.
    pub fn previous_end(&self, offset: usize) -> usize {
        self.code[..offset].trim_ascii_end().len()
    }

    /// Is anything left?
    fn skip_spaces(&mut self) -> bool {
        self.at = self.code.len() - self.rest(self.at).len();
        self.at < self.code.len()
    }

    /// The heading at `offset`, unless what follows shows that the word is a name.
    pub fn heading_at(&self, offset: usize) -> Option<Heading> {
        let word = first_word(&self.code[offset..]);
        let heading = Heading::named(word)?;
        let Some(section) = self.draft.as_ref().map(|draft| draft.section) else {
            return matches!(heading, Heading::Module(_)).then_some(heading);
        };
        let Some(entry) = section.entry() else { return Some(heading) };
        let is_heading = match self.rest(offset + word.len()).bytes().next() {
            None | Some(b'{' | b'[') => true,
            Some(b';') => heading == Heading::End || section.rank() > 0,
            Some(b'/') => heading == Heading::Messages,
            Some(b'(') => {
                let takes_terms = (1..Heading::End.rank()).contains(&heading.rank()) && heading != Heading::Agent;
                let may_be_call = self.code[offset + word.len()..].starts_with('(') || section == Heading::Functions;
                let line = self.code[offset..].split_inclusive(';').next().unwrap_or_default();
                takes_terms && !(may_be_call && grammar::entry(entry, line).is_ok())
            }
            Some(next) => is_letter(next),
        };
        is_heading.then_some(heading)
    }

    /// Takes the next word as this heading.
    pub fn read_heading(&mut self, heading: Heading) {
        let span = self.span(self.at, first_word(&self.code[self.at..]).len());
        if let Some(lines) = &mut self.lines {
            let tokens = vec![Token { kind: TokenKind::Keyword, span }];
            lines.push(Line { depth: 0, opens_module: matches!(heading, Heading::Module(_)), tokens });
        }
        if let Heading::Module(kind) = heading {
            self.close_unended(true);
            self.draft = Some(Draft::new(kind, span));
        }
        self.at = span.end as usize;
        match (heading, &mut self.draft) {
            (Heading::Module(_), _) | (_, None) => {}
            (Heading::End, _) => self.read_end(span),
            (_, Some(draft)) => self.diagnostics.extend(draft.enter(heading, span).err().map(|error| *error)),
        }
        if self.draft.is_some() && heading.head().is_none() {
            self.drop_needless_sign(&[':', ';']);
        } else if let Some(rule) = heading.head() {
            self.drop_needless_sign(&[':']);
            self.skip_spaces();
            self.read_entry(rule, false);
        }
    }

    fn read_end(&mut self, mut span: Span) {
        if self.skip_spaces() && self.code[self.at..].starts_with(';') {
            span = self.span(self.at, 1);
            self.at += 1;
            if let Some(line) = self.lines.as_mut().and_then(|lines| lines.last_mut()) {
                line.tokens.push(Token { kind: TokenKind::Sign, span });
            }
        }
        self.close(span);
    }

    fn close(&mut self, end: Span) {
        self.modules.extend(self.draft.take().map(|draft| draft.finish(end, &mut self.diagnostics)));
    }

    /// Closes a module that is still open.
    fn close_unended(&mut self, report: bool) {
        let Some(draft) = &self.draft else { return };
        let end = self.span(self.previous_end(self.at), 0);
        self.diagnostics.extend(self.missing_end(draft, end).filter(|_| report));
        self.close(end);
    }

    /// Is there no line break between two offsets?
    pub fn on_one_line(&self, from: usize, to: usize) -> bool {
        !self.text[from.min(to)..from.max(to)].contains(['\n', '\r'])
    }

    /// Reads an entry, which is on a line of its own or else on its heading's.
    pub fn read_entry(&mut self, rule: Rule, own_line: bool) {
        let Some(draft) = &mut self.draft else { return };
        let entry = match grammar::entry(rule, &self.code[self.at..]) {
            Ok(entry) => entry,
            Err(failure) => return self.recover_in_entry(rule, failure),
        };
        if let Some(lines) = &mut self.lines {
            let tokens = layout::tokens(entry.clone(), self.file, self.at);
            let outside = usize::from(matches!(entry.as_rule(), Rule::else_part | Rule::end_if));
            match lines.last_mut() {
                Some(line) if !own_line => line.tokens.extend(tokens),
                _ => lines.push(Line {
                    depth: 1 + draft.depth().saturating_sub(outside),
                    opens_module: false,
                    tokens: tokens.collect(),
                }),
            }
        }
        let build = Builder { file: self.file, offset: self.at };
        self.at += entry.as_str().len();
        self.diagnostics.extend(draft.add(build, entry).err().map(|error| *error));
    }
}
