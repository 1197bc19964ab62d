//! Mutations that mostly keep a text's syntax, so that what lies behind the parser is reached.
//!
//! CAPSL and each form of CIL are made of lines, and of terms: a word, perhaps with arguments in brackets. A mutation
//! takes its material from the text itself, whose names are declared.

use std::ops::Range;

use fastrand::Rng;

/// libFuzzer's custom mutator. One time in four it leaves the work to libFuzzer, which changes bytes.
pub fn mutate(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    let mut rng = Rng::with_seed(seed.into());
    let mutant = if rng.u8(..4) == 0 { None } else { edit(&data[..size], &mut rng) };
    match mutant.filter(|mutant| mutant.len() <= max_size) {
        Some(mutant) => {
            data[..mutant.len()].copy_from_slice(&mutant);
            mutant.len()
        }
        None => libfuzzer_sys::fuzzer_mutate(data, size, max_size),
    }
}

fn edit(text: &[u8], rng: &mut Rng) -> Option<Vec<u8>> {
    let (words, lines) = (words(text), lines(text));
    let word = rng.choice(&words)?.clone();
    let other = likeness(text, &words, &word, rng);
    let (line, other_line) = (rng.choice(&lines)?.clone(), rng.choice(&lines)?.clone());
    let (cut, paste) = match rng.u8(..12) {
        0..4 => (word, other),
        4..8 => (term(text, word), term(text, other)),
        8 => {
            let term = term(text, word);
            (term.start..term.end + usize::from(text.get(term.end) == Some(&b',')), 0..0)
        }
        9 => (line, 0..0),
        10 => (line.start..line.start, other_line),
        _ => (word, rng.choice(&words)?.clone()),
    };
    Some([&text[..cut.start], &text[paste], &text[cut.end..]].concat())
}

/// Another word that could stand in this one's place: of a few drawn, the one whose surroundings are most alike.
fn likeness(text: &[u8], words: &[Range<usize>], word: &Range<usize>, rng: &mut Rng) -> Range<usize> {
    let shared_before = |other: &Range<usize>| {
        text[..word.start].iter().rev().zip(text[..other.start].iter().rev()).take_while(|(a, b)| a == b).count()
    };
    let drawn = (0..32).filter_map(|_| rng.choice(words)).filter(|&other| text[other.clone()] != text[word.clone()]);
    let score = |other: &&Range<usize>| {
        let same_case = text[other.start].is_ascii_uppercase() == text[word.start].is_ascii_uppercase();
        let is_near = other.start.abs_diff(word.start) < 400;
        shared_before(other).min(4) + 2 * usize::from(same_case) + 2 * usize::from(is_near)
    };
    drawn.max_by_key(score).unwrap_or(word).clone()
}

fn words(text: &[u8]) -> Vec<Range<usize>> {
    let is_letter = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    let runs = spans(text.chunk_by(|a, b| is_letter(a) == is_letter(b)));
    runs.filter(|run| is_letter(&text[run.start])).collect()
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
