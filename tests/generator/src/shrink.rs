//! Cuts a protocol's text down to what a failure needs.

use std::ops::Range;

/// Drops lines and items of lists for as long as the text still `fails`.
pub fn shrink(mut text: String, fails: impl Fn(&str) -> bool) -> String {
    loop {
        let length = text.len();
        for cuts in [lines, items] {
            let mut index = 0;
            while let Some(cut) = cuts(&text).into_iter().rev().nth(index) {
                let mut shorter = text.clone();
                shorter.replace_range(cut, "");
                if fails(&shorter) {
                    text = shorter;
                } else {
                    index += 1;
                }
            }
        }
        if text.len() == length {
            return text;
        }
    }
}

fn lines(text: &str) -> Vec<Range<usize>> {
    let ends = text.match_indices('\n').map(|(at, _)| at + 1);
    [0].into_iter().chain(ends.clone()).zip(ends).map(|(start, end)| start..end).collect()
}

/// Each comma with the item before it, and with the item after it.
fn items(text: &str) -> Vec<Range<usize>> {
    let length = |bytes: &mut dyn Iterator<Item = u8>, opening: &[u8], closing: &[u8]| {
        let mut depth = 0;
        let inside = |byte: &u8| {
            depth += i32::from(opening.contains(byte)) - i32::from(closing.contains(byte));
            depth > 0 || depth == 0 && !b",:;|\n".contains(byte)
        };
        bytes.take_while(inside).count()
    };
    let around = |(comma, _)| {
        let before = length(&mut text[..comma].bytes().rev(), b")]}", b"([{");
        let after = length(&mut text[comma + 1..].bytes(), b"([{", b")]}");
        [comma - before..comma + 1, comma..comma + 1 + after]
    };
    text.match_indices(',').flat_map(around).collect()
}

#[test]
fn shrinking_keeps_only_what_the_failure_needs() {
    let text = "A -> B: Na;\nB -> A: Nb, {A, sha(Na, B), K}pk(A);\n".to_owned();
    assert_eq!(shrink(text, |text| text.contains('K')), "B -> A: { K}pk(A);\n");
}
