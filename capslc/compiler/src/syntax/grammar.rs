//! The pest parser for single entries, and what its rules are called in messages.

use pest::Parser;
use pest::error::{ErrorVariant, InputLocation};

#[derive(pest_derive::Parser)]
#[grammar = "syntax/capsl.pest"]
struct Grammar;

pub type Pair<'t> = pest::iterators::Pair<'t, Rule>;

/// The furthest point that a failed parse reached.
#[derive(Debug)]
pub struct Failure {
    pub offset: usize,
    pub expected: Vec<Rule>,
}

/// Reads one entry from the start of `text`.
pub fn entry(rule: Rule, text: &str) -> Result<Pair<'_>, Failure> {
    match Grammar::parse(rule, text) {
        Ok(mut pairs) => Ok(pairs.next().expect("every entry is one pair")),
        Err(error) => {
            let (InputLocation::Pos(offset) | InputLocation::Span((offset, _))) = error.location;
            let expected = match error.variant {
                ErrorVariant::ParsingError { positives, .. } => positives,
                ErrorVariant::CustomError { .. } => Vec::new(),
            };
            Err(Failure { offset, expected })
        }
    }
}

macro_rules! keywords {
    ($($word:ident)*) => {
        /// The keywords that stand inside entries.
        pub const KEYWORDS: &[&str] = &[$(stringify!($word)),*];

        impl Rule {
            pub fn keyword(self) -> Option<&'static str> {
                match self {
                    $(Rule::$word => Some(stringify!($word)),)*
                    _ => None,
                }
            }
        }
    };
}

keywords!(
    AGREE ALIVE AND ASSOC ASSUME BELIEVES COMM CRYPTO DESPITE ELSE ENDIF EXPOSED FRESH HOLDS IF INCLUDE INJECTIVE INVERT
    KNOWS LATER NOT OLD PRECEDES PRIVATE PROVE RANDOM SECRET SHARED THEN
);

impl Rule {
    /// The text of a token that has only one.
    pub fn punctuation(self) -> Option<&'static str> {
        Some(match self {
            Rule::arrow => "->",
            Rule::bar => "|",
            Rule::caret => "^",
            Rule::minus => "-",
            Rule::percent => "%",
            Rule::plus => "+",
            Rule::times => "*",
            Rule::close_brace => "}",
            Rule::close_bracket => "]",
            Rule::close_paren => ")",
            Rule::colon => ":",
            Rule::comma => ",",
            Rule::dot => ".",
            Rule::double_bar => "||",
            Rule::equals => "=",
            Rule::open_brace => "{",
            Rule::open_bracket => "[",
            Rule::open_paren => "(",
            Rule::quote => "'",
            Rule::semicolon | Rule::step_end | Rule::inner_end => ";",
            Rule::slash => "/",
            _ => return None,
        })
    }
}

pub fn is_letter(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// The letters, digits and `_` at the start of `text`.
pub fn first_word(text: &str) -> &str {
    &text[..text.bytes().take_while(|&byte| is_letter(byte)).count()]
}

/// The letters, digits and `_` at the end of `text`.
pub fn last_word(text: &str) -> &str {
    &text[text.len() - text.bytes().rev().take_while(|&byte| is_letter(byte)).count()..]
}

/// Does `text` start with one of these keywords?
pub fn starts_with(text: &str, keywords: &[&str]) -> bool {
    let word = first_word(text.trim_ascii_start());
    keywords.iter().any(|keyword| word.eq_ignore_ascii_case(keyword))
}
