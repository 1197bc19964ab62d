//! Mutations that mostly keep a text's syntax, so that what lies behind the parser is reached.
//!
//! CAPSL and each form of CIL are made of lines, and of terms: a word, perhaps with arguments in brackets. A mutation
//! takes its material from the text itself, whose names are declared.

use std::collections::HashMap;
use std::ops::Range;

use fastrand::Rng;

/// libFuzzer's custom mutator. One time in five it leaves the work to libFuzzer, which changes bytes.
pub fn mutate(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    let mut rng = Rng::with_seed(seed.into());
    let mutant = if rng.u8(..5) == 0 { None } else { edit(&data[..size], &mut rng) };
    match mutant.filter(|mutant| mutant.len() <= max_size) {
        Some(mutant) => {
            data[..mutant.len()].copy_from_slice(&mutant);
            mutant.len()
        }
        None => libfuzzer_sys::fuzzer_mutate(data, size, max_size),
    }
}

fn edit(text: &[u8], rng: &mut Rng) -> Option<Vec<u8>> {
    let (names, lines) = (names(text), lines(text));
    let name = rng.choice(&names)?.clone();
    let other = stand_in(text, &names, &name, rng);
    let (line, other_line) = (rng.choice(&lines)?.clone(), rng.choice(&lines)?.clone());
    let (cut, paste) = match rng.u8(..16) {
        0..6 => (name, other),
        6..13 => (term(text, name), term(text, other)),
        13 => {
            let term = term(text, name);
            (term.start..term.end + usize::from(text.get(term.end) == Some(&b',')), 0..0)
        }
        14 => (line, 0..0),
        _ => (line.start..line.start, other_line),
    };
    Some([&text[..cut.start], &text[paste], &text[cut.end..]].concat())
}

/// Another name that could stand in this one's place: of a few drawn, the one that is most alike in case and place.
fn stand_in(text: &[u8], names: &[Range<usize>], name: &Range<usize>, rng: &mut Rng) -> Range<usize> {
    let drawn = (0..32).filter_map(|_| rng.choice(names)).filter(|&other| text[other.clone()] != text[name.clone()]);
    let kind = |name: &Range<usize>| (text[name.start].is_ascii_uppercase(), text[name.start].is_ascii_digit());
    let likeness = |other: &&Range<usize>| (kind(other) == kind(name), other.start.abs_diff(name.start) < 400);
    drawn.max_by_key(likeness).unwrap_or(name).clone()
}

/// The words but for CIL's keywords, which are in lower case, and either begin a line somewhere or are very common.
fn names(text: &[u8]) -> Vec<Range<usize>> {
    let is_letter = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    let runs = spans(text.chunk_by(|a, b| is_letter(a) == is_letter(b)));
    let mut words: Vec<_> = runs.filter(|run| is_letter(&text[run.start])).collect();
    let (mut counts, mut end) = (HashMap::<&[u8], usize>::new(), 0);
    let often = lines(text).len() / 10;
    for word in &words {
        let begins_line = text[std::mem::replace(&mut end, word.end)..word.start].contains(&b'\n');
        *counts.entry(&text[word.clone()]).or_default() += if begins_line { often + 1 } else { 1 };
    }
    words.retain(|word| !text[word.start].is_ascii_lowercase() || counts[&text[word.clone()]] <= often);
    words
}

fn lines(text: &[u8]) -> Vec<Range<usize>> {
    spans(text.split_inclusive(|&byte| byte == b'\n')).collect()
}

/// The places of consecutive pieces.
fn spans<'a>(pieces: impl Iterator<Item = &'a [u8]>) -> impl Iterator<Item = Range<usize>> {
    pieces.scan(0, |end, piece| {
        *end += piece.len();
        Some(*end - piece.len()..*end)
    })
}

/// A word with its arguments, if it has any.
fn term(text: &[u8], word: Range<usize>) -> Range<usize> {
    let mut depth = 0;
    let closes = |&byte: &u8| {
        depth += i32::from(byte == b'(') - i32::from(byte == b')');
        depth == 0
    };
    let rest = &text[word.end..];
    let length = rest.starts_with(b"(").then(|| rest.iter().position(closes)).flatten();
    word.start..length.map_or(word.end, |length| word.end + length + 1)
}
