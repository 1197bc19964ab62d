//! The words of syntax errors.

use super::grammar::{KEYWORDS, Rule};
use crate::diagnostic::Diagnostic;
use crate::sources::Span;

pub fn misspelling(word: &str, keyword: &str, span: Span) -> Diagnostic {
    Diagnostic::error("E0002", span, format!("`{word}` is not a keyword")).suggest(span, Some(keyword))
}

pub fn unexpected(expected: &str, found: Span, code: &str) -> Diagnostic {
    const LONGEST_QUOTE: usize = 40;
    let shown = match &code[found.range()] {
        "" => "the end of the file".to_owned(),
        token if token.len() > LONGEST_QUOTE => format!("`{}...`", &token[..LONGEST_QUOTE]),
        token => format!("`{token}`"),
    };
    let error = Diagnostic::error("E0001", found, format!("expected {expected}, found {shown}"));
    match code.as_bytes()[found.start as usize..] {
        [b'#', ..] | [b'-', b'-', b' ', ..] => error.note("a comment starts with `//`"),
        [b'!', b'=', ..] => error.note("write `NOT(X = Y)`"),
        [b'"', ..] => error.note("CAPSL has no strings: declare a name under CONSTANTS"),
        _ => error,
    }
}

/// What was `expected` in an `entry`, after the text that was `read`.
pub fn describe(expected: &[Rule], entry: Rule, read: &str) -> String {
    let read = read.trim_ascii();
    let after_keyword = KEYWORDS.iter().any(|keyword| keyword.eq_ignore_ascii_case(read));
    let mut words: Vec<String> = match entry {
        Rule::step if read.is_empty() => return "a message or an action".into(),
        Rule::step if read.bytes().all(|byte| byte.is_ascii_digit()) => return "`.` after the message's number".into(),
        Rule::assumption if read.is_empty() => return "an assumption".into(),
        Rule::goal_entry if read.is_empty() => return "a goal".into(),
        // The keyword was also tried as a name, which is of no interest.
        _ if after_keyword && expected.iter().any(|rule| matches!(rule, Rule::name | Rule::names)) => {
            return "a name".into();
        }
        _ => expected.iter().filter_map(|&rule| word(rule, expected.len() == 1)).collect(),
    };
    words.sort();
    words.dedup();
    match words.split_last() {
        Some((last, [])) => last.clone(),
        Some((last, others)) => format!("{} or {last}", others.join(", ")),
        None => "something else".into(),
    }
}

/// What a rule is called. One that could only lengthen what is already complete is left out, unless it is `alone`.
fn word(rule: Rule, alone: bool) -> Option<String> {
    use Rule::*;
    Some(match rule {
        open_paren | dot if !alone => return None,
        key | arguments | inequality | AND | no_call | no_operator | inner_end => return None,
        percent | plus | minus | times | slash | caret => return None,
        name | key_name | names | parallel | sequence => "a name".into(),
        term | named | cat | con | number | parenthesised => "a term".into(),
        loss => "`EXPOSED`, `LATER` or `OLD`".into(),
        goal | holds | belief | secret | precedes | alive | agree => "an assertion".into(),
        _ => rule.punctuation().or(rule.keyword()).map_or("a statement".into(), |token| format!("`{token}`")),
    })
}
