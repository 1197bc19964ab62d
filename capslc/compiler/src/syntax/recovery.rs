//! Names a syntax error, and finds the place to go on from so that one mistake gives one message.
//!
//! A guess at the cause, such as a misspelt keyword, is reported only if the parser gets further with it mended.

use super::draft::Draft;
use super::grammar::{self, Failure, KEYWORDS, Rule, first_word, is_letter, last_word, starts_with};
use super::heading::{HEADINGS, Heading};
use super::outline::Reader;
use super::wording::{self, describe, misspelling};
use crate::diagnostic::{Diagnostic, near_miss};
use crate::sources::Span;

const GOAL_KEYWORDS: &[&str] = &["SECRET", "PRECEDES", "INJECTIVE", "ALIVE", "AGREE", "BELIEVES", "KNOWS", "HOLDS"];

impl Reader<'_> {
    /// Deals with text where only a heading can stand.
    pub fn recover_outside_section(&mut self) {
        self.recoveries += 1;
        if self.drop_needless_sign(&[';']) || self.misspelt_heading() || self.missing_heading() {
            return;
        }
        let (start, found) = (self.at, self.token_at(self.at));
        let error = match &self.draft {
            Some(_) => self.unexpected("a section such as VARIABLES, or `END`", found),
            None if self.modules.is_empty() => self.unexpected("`PROTOCOL`, `TYPESPEC` or `ENVIRONMENT`", found),
            None => self.unexpected("another module or the end of the file", found),
        };
        self.at = self.next_heading(found.end as usize, self.code.len()).unwrap_or(self.code.len());
        self.report(start, found.end as usize, error);
    }

    pub fn recover_in_entry(&mut self, rule: Rule, mut failure: Failure) {
        self.recoveries += 1;
        let Some(section) = self.draft.as_ref().map(|draft| draft.section) else { return };
        let start = self.at;
        let first_word_end = start + first_word(&self.code[start..]).len();
        let is_head = section.head() == Some(rule);
        if !is_head && self.drop_needless_sign(&[';']) {
            return;
        }
        // An unfinished entry may have taken the next heading for a name.
        let heading = self.next_heading(if is_head { start } else { first_word_end }, start + failure.offset + 1);
        if let Some(Err(earlier)) = heading.map(|heading| grammar::entry(rule, &self.code[start..heading])) {
            failure = earlier;
        }
        let stop = self.code.len() - self.rest(start + failure.offset).len();
        let misspelt = self.misspelt_keyword(rule, stop);
        let stopped_early = self.previous_end(stop) <= first_word_end;
        if !is_head && misspelt.is_none() && (stopped_early && self.misspelt_heading() || self.missing_heading()) {
            return;
        }
        let previous = self.span(self.previous_end(stop), 0);
        let line_ends = stop == self.code.len() || !self.on_one_line(previous.start as usize, stop);
        let could_end = failure.expected.iter().any(|rule| matches!(rule, Rule::semicolon | Rule::step_end));
        let error = if let Some(error) = misspelt {
            self.at = self.next_entry(rule, stop);
            error
        } else if could_end && line_ends && stop > start {
            self.at = stop;
            Diagnostic::error("E0001", previous, "missing `;`").caption("add `;` here").fix("Add `;`", previous, ";")
        } else {
            self.at = self.next_entry(rule, stop).max(if is_head { start } else { self.token_at(start).end as usize });
            let mut error =
                self.unexpected(&describe(&failure.expected, rule, &self.code[start..stop]), self.token_at(stop));
            if line_ends && stop > start {
                error.primary.span = previous;
            }
            if let Some(bracket) = unclosed_bracket(&self.code[start..stop]).filter(|_| expects_closer(&failure)) {
                error = error.label(self.span(start + bracket, 1), "this bracket is still open");
            }
            error.note(format!("the form here is like `{}`", section.example()))
        };
        self.draft.iter_mut().for_each(|draft| draft.lose_entry());
        self.report(start, self.at, error);
    }

    /// Reports an error, unless it may follow from a stray character between the offsets or from a foreign section.
    fn report(&mut self, from: usize, to: usize, error: Diagnostic) {
        let stray = self.strays.get(self.strays.partition_point(|&stray| stray < from));
        let at_home = self.draft.as_ref().is_none_or(|draft| draft.section.homes().contains(&draft.kind()));
        if at_home && stray.is_none_or(|&stray| stray >= to) {
            self.diagnostics.push(error);
        }
    }

    fn unexpected(&self, expected: &str, found: Span) -> Diagnostic {
        wording::unexpected(expected, found, self.code)
    }

    /// Reports a `:` or `;` that comes next, where none belongs, and steps over it.
    pub fn drop_needless_sign(&mut self, signs: &[char]) -> bool {
        let rest = self.rest(self.at);
        let Some(sign) = rest.chars().next().filter(|sign| signs.contains(sign)) else { return false };
        let span = self.span(self.code.len() - rest.len(), 1);
        let error = Diagnostic::error("E0001", span, format!("no `{sign}` belongs here")).caption("remove it");
        self.diagnostics.push(error.fix(format!("Remove `{sign}`"), span, ""));
        self.at = span.end as usize;
        true
    }

    /// The error for a module that is still open at `end`, unless an error on that line may have hidden its `END`.
    pub fn missing_end(&self, draft: &Draft, end: Span) -> Option<Diagnostic> {
        let before = self.code[..end.start as usize].trim_end_matches([';', ' ']);
        let word = last_word(before);
        let start = before.len() - word.len();
        if self.diagnostics.last().is_some_and(|last| self.on_one_line(last.primary.span.start as usize, start)) {
            return None;
        }
        if self.code[..start].trim_ascii_end().ends_with(';') && near_miss(word, ["END"]).is_some() {
            return Some(misspelling(word, "END", self.span(start, word.len())));
        }
        let error = Diagnostic::error("E0005", end, format!("this {} has no `END`", draft.kind().keyword()));
        Some(error.caption("add `END;` after this").fix("Add `END;`", end, "\nEND;"))
    }

    fn token_at(&self, offset: usize) -> Span {
        let rest = &self.code[offset..];
        let sign = if rest.starts_with("->") { 2 } else { rest.chars().next().map_or(0, char::len_utf8) };
        self.span(offset, first_word(rest).len().max(sign))
    }

    /// If the next word is nearly a heading, reports that and reads it as one.
    fn misspelt_heading(&mut self) -> bool {
        let word = first_word(&self.code[self.at..]);
        let kind = self.draft.as_ref().map(|draft| draft.kind());
        let fits = |heading: Heading| match kind {
            Some(kind) => heading.homes().contains(&kind),
            None => matches!(heading, Heading::Module(_)),
        };
        let candidates = || HEADINGS.iter().filter(|(_, heading)| fits(*heading)).map(|(keyword, _)| *keyword);
        let next = self.rest(self.at + word.len()).bytes().next();
        // A heading that was taken for a name because of the `:` after it.
        if let Some(heading) = Heading::named(word).filter(|&heading| fits(heading) && next == Some(b':')) {
            self.read_heading(heading);
            return true;
        }
        let Some(heading) = near_miss(word, candidates()).and_then(Heading::named) else { return false };
        if !next.is_none_or(|next| is_letter(next) || b"{[(".contains(&next) || next == b';' && heading == Heading::End)
        {
            return false;
        }
        self.diagnostics.push(misspelling(word, heading.keyword(), self.span(self.at, word.len())));
        self.read_heading(heading);
        true
    }

    /// If the next entry plainly belongs to another section, reports that and goes on in that section.
    fn missing_heading(&mut self) -> bool {
        let (rest, found) = (&self.code[self.at..], self.token_at(self.at));
        let Some(draft) = &mut self.draft else { return false };
        let (section, kind) = (draft.section, draft.kind());
        let is_goal = starts_with(rest, GOAL_KEYWORDS) && grammar::entry(Rule::goal_entry, rest).is_ok();
        let guesses = [
            (Heading::Variables, section.entry().is_none() || section == Heading::Functions || draft.guessed),
            (Heading::Functions, section.rank() == 0),
            (Heading::Assumptions, is_goal && section.rank() == 0),
            (Heading::Goals, is_goal && section == Heading::Messages),
            (Heading::Messages, grammar::entry(Rule::message, rest).is_ok()),
        ];
        let reads = |guess: Heading| guess.entry().is_some_and(|rule| grammar::entry(rule, rest).is_ok());
        let fits = |&(guess, likely): &(Heading, bool)| likely && guess.homes().contains(&kind) && reads(guess);
        let Some((guess, _)) = guesses.into_iter().find(fits) else { return false };
        if !draft.guessed {
            let error = Diagnostic::error("E0005", found, format!("this belongs under {}", guess.keyword()));
            self.diagnostics.push(match guess {
                Heading::Goals => error.note("start the goals with `GOALS`, or check one at this step with `PROVE`"),
                _ => error.note(format!("move it there, or write `{}` before it", guess.keyword())),
            });
        }
        (draft.section, draft.guessed) = (guess, true);
        true
    }

    /// The error for a word at or just before `stop` that is nearly a keyword.
    fn misspelt_keyword(&self, rule: Rule, stop: usize) -> Option<Diagnostic> {
        let before = &self.code[self.at..self.previous_end(stop).max(self.at)];
        let previous = last_word(before);
        let entry_end = self.code[stop..].find(';').map_or(self.code.len(), |semicolon| stop + semicolon + 1);
        [(stop, first_word(&self.code[stop..])), (self.at + before.len() - previous.len(), previous)]
            .into_iter()
            .find_map(|(start, word)| {
                let keyword = near_miss(word, KEYWORDS.iter().copied()).filter(|it| !it.eq_ignore_ascii_case(word))?;
                let mended = [&self.code[self.at..start], keyword, &self.code[start + word.len()..entry_end]].concat();
                grammar::entry(rule, &mended).is_ok().then(|| misspelling(word, keyword, self.span(start, word.len())))
            })
    }

    /// The first heading between two offsets that starts a line.
    fn next_heading(&self, from: usize, to: usize) -> Option<usize> {
        let bytes = self.code.as_bytes();
        let starts_word = |&at: &usize| at > 0 && bytes[at - 1] == b' ' && is_letter(bytes[at]);
        let starts_line = |&at: &usize| !self.on_one_line(self.previous_end(at), at);
        (from..to.min(bytes.len())).filter(starts_word).filter(starts_line).find(|&at| self.heading_at(at).is_some())
    }

    /// Where the entry that broke at `stop` is over: at the next heading, or after the last `;` of a line.
    fn next_entry(&self, rule: Rule, stop: usize) -> usize {
        let ends = self.code[stop..].match_indices(';').map(|(semicolon, _)| stop + semicolon + 1);
        let mut ends = ends.filter(|&end| match rule {
            Rule::order => false,
            Rule::step => true,
            _ => !starts_with(&self.code[end..], &["ELSE", "ENDIF"]),
        });
        let mut end = ends.next().unwrap_or(self.code.len());
        for next in ends {
            if !self.on_one_line(end, next) || self.heading_at(self.code.len() - self.rest(end).len()).is_some() {
                break;
            }
            end = next;
        }
        self.next_heading(stop, end).unwrap_or(end)
    }
}

fn expects_closer(failure: &Failure) -> bool {
    failure.expected.iter().any(|rule| matches!(rule, Rule::close_paren | Rule::close_brace | Rule::close_bracket))
}

/// The innermost bracket that is open at the end of `code`.
fn unclosed_bracket(code: &str) -> Option<usize> {
    let mut open = Vec::new();
    for (offset, byte) in code.bytes().enumerate() {
        match byte {
            b'(' | b'{' | b'[' => open.push(offset),
            b')' | b'}' | b']' => drop(open.pop()),
            _ => {}
        }
    }
    open.pop()
}
