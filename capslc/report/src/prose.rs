//! Small pieces of English.

use std::borrow::Borrow;
use std::hash::Hash;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;
use textwrap::core::Word;
use textwrap::{Options, WordSeparator, WordSplitter};

/// So many items are compared sooner than they are hashed.
const FEW: usize = 16;

/// `A`, `A and B`, `A, B and C`.
pub fn list<S: Borrow<str>>(items: &[S]) -> String {
    join(items, " and ")
}

/// The items with commas between them, but `last` before the last one.
pub fn join<S: Borrow<str>>(items: &[S], last: &str) -> String {
    match items {
        [] => String::new(),
        [only] => only.borrow().to_owned(),
        [most @ .., end] => format!("{}{last}{}", most.join(", "), end.borrow()),
    }
}

/// `1 run`, `2 runs`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// The form of a word that goes with a list of these items.
pub fn agree<'w, T>(items: &[T], one: &'w str, many: &'w str) -> &'w str {
    if items.len() == 1 { one } else { many }
}

/// The items without repeats, each where it first came.
pub fn distinct<T: Hash + Eq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let (mut items, mut kept) = (items.into_iter(), Vec::new());
    while kept.len() < FEW {
        let Some(item) = items.find(|item| !kept.contains(item)) else { return kept };
        kept.push(item);
    }
    IndexSet::<T, FxBuildHasher>::from_iter(kept.into_iter().chain(items)).into_iter().collect()
}

/// The values of each key, with the keys in the order in which they first came.
pub fn grouped<K: Hash + Eq, V>(pairs: impl IntoIterator<Item = (K, V)>) -> Vec<(K, Vec<V>)> {
    let mut groups = IndexMap::<K, Vec<V>, FxBuildHasher>::default();
    pairs.into_iter().for_each(|(key, value)| groups.entry(key).or_default().push(value));
    groups.into_iter().collect()
}

/// Options for wrapping at this width that keep each term on one line.
pub fn wrapping<'a>(width: usize) -> Options<'a> {
    let options = Options::new(width).word_separator(WordSeparator::Custom(words));
    options.word_splitter(WordSplitter::NoHyphenation).break_words(false)
}

/// Splits prose at spaces, but not at those inside a term.
fn words(text: &str) -> Box<dyn Iterator<Item = Word<'_>> + '_> {
    let (mut words, mut start, mut depth) = (Vec::new(), 0, 0_usize);
    let is_operator = |at: usize| matches!(text.get(at..at + 3), Some(" + " | " - " | " * " | " / " | " = "));
    for (at, character) in text.char_indices() {
        match character {
            '(' | '{' | '[' => depth += 1,
            ')' | '}' | ']' => depth = depth.saturating_sub(1),
            ' ' if depth == 0 && !is_operator(at) && !at.checked_sub(2).is_some_and(is_operator) => {
                words.push(Word::from(&text[start..=at]));
                start = at + 1;
            }
            _ => {}
        }
    }
    Box::new(words.into_iter().chain([Word::from(&text[start..])]))
}

/// Users' text without the characters that could steer a terminal, reorder a line or break an XML file.
pub fn printable(text: &str) -> String {
    let steers = |c: char| {
        c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
    };
    let is_plain = text.bytes().all(|byte| matches!(byte, b' '..=b'~'));
    if is_plain { text.to_owned() } else { text.replace(steers, "\u{fffd}") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists() {
        assert_eq!(list(&["A"]), "A");
        assert_eq!(list(&["A", "B", "C"]), "A, B and C");
    }

    #[test]
    fn repeats_go_from_short_and_long_lists() {
        assert_eq!(distinct([2, 1, 2, 3, 1]), [2, 1, 3]);
        assert_eq!(distinct((0..2 * FEW).chain(0..3 * FEW)), Vec::from_iter(0..3 * FEW));
    }

    #[test]
    fn a_line_never_breaks_inside_a_term() {
        let lines = textwrap::wrap("gets {A, Na}pk(B) and Nb - 1 é", wrapping(4));
        assert_eq!(lines, ["gets", "{A, Na}pk(B)", "and", "Nb - 1", "é"]);
    }

    #[test]
    fn escape_sequences_and_line_breaks_are_defused() {
        assert_eq!(printable("é\x1b[2J\n\u{202e}"), "é\u{fffd}[2J\u{fffd}\u{fffd}");
    }
}
