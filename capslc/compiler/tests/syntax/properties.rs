//! What holds for every text near a well-formed one.

use capslc_compiler::syntax::layout::TokenKind;
use capslc_compiler::syntax::one_line;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::{EVERYTHING, format, parse, shape, syntax_errors};

const GAPS: &[&str] =
    &[" ", " ", " ", "\t", "\n", "\r\n", "\n\n\n", "\u{a0}", " /* é */ ", " // END;\n", " /* a\n b */"];

fn tokens() -> Vec<(TokenKind, &'static str)> {
    parse(EVERYTHING).0.layout.tokens().map(|token| (token.kind, &EVERYTHING[token.span.range()])).collect()
}

/// The same tokens, with other gaps between them and some keywords in lower case.
fn respaced() -> impl Strategy<Value = String> {
    let tokens = tokens();
    vec((select(GAPS), any::<bool>()), tokens.len()).prop_map(move |choices| {
        let respace = |(&(kind, token), (gap, lower)): (&(_, &str), (&str, bool))| {
            gap.to_owned() + &if lower && kind == TokenKind::Keyword { token.to_lowercase() } else { token.to_owned() }
        };
        tokens.iter().zip(choices).map(respace).collect()
    })
}

/// The text with a few stretches replaced by tokens or by any characters.
fn damaged() -> impl Strategy<Value = String> {
    let token = select(tokens()).prop_map(|(_, token)| format!(" {token} "));
    vec((any::<Index>(), 0..12usize, prop_oneof![4 => token, 1 => ".{0,2}", 1 => "[→–\r\n/*]?"]), 1..4).prop_map(
        |changes| {
            let mut text: Vec<char> = EVERYTHING.chars().collect();
            for (at, length, new) in changes {
                let start = at.index(text.len());
                text.splice(start..text.len().min(start + length), new.chars());
            }
            text.into_iter().collect()
        },
    )
}

fn comments(text: &str) -> Vec<String> {
    let words = |comment: &str| comment.split_whitespace().collect();
    parse(text).0.layout.comments.iter().map(|span| words(&text[span.range()])).collect()
}

fn check_formatting(text: &str, formatted: &str) {
    assert_eq!(shape(formatted), shape(text));
    assert_eq!(comments(formatted), comments(text));
    assert_eq!(format(formatted).unwrap(), formatted);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn white_space_comments_and_keyword_case_change_no_tree(text in respaced()) {
        assert_eq!(shape(&text), shape(EVERYTHING));
        assert!(!one_line(&text).contains(['\n', 'é']));
        check_formatting(&text, &format(&text).unwrap());
    }

    #[test]
    fn damaged_text_gets_an_error_or_formats_to_the_same_tree(text in damaged()) {
        match format(&text) {
            Some(formatted) => check_formatting(&text, &formatted),
            None => assert!(syntax_errors(&text).starts_with("error[E00")),
        }
    }
}

#[test]
fn every_unfinished_text_gets_few_errors() {
    for end in 0..EVERYTHING.len() {
        let text = &EVERYTHING[..end];
        assert!(parse(text).0.diagnostics.len() <= 2, "{}", syntax_errors(text));
    }
}
