//! The syntax of CIL text, apart from its meaning: words and strings, applied to arguments.

use std::str::FromStr;

use pest::Parser;
use pest::error::{ErrorVariant, InputLocation};
use pest::iterators::Pair;

use crate::Name;
use crate::limits::MAX_DEPTH;

/// The levels that the deepest term may lie under, as in `CILspec(rules(rule(facts(test(isTrue(..`.
const FRAME_DEPTH: usize = 8;

#[derive(pest_derive::Parser)]
#[grammar = "form/text/cil.pest"]
struct Grammar;

#[derive(Debug)]
pub struct Tree<'a> {
    /// The byte offset in the text.
    pub at: usize,
    /// A word, or a string with its quotes.
    pub head: &'a str,
    /// `None` if no brackets follow the head.
    pub args: Option<Vec<Tree<'a>>>,
}

/// What is wrong at a byte offset.
#[derive(Debug)]
pub struct Fault {
    pub at: usize,
    pub message: String,
}

/// The tree that begins at this offset, and the offset of its end. The text has passed [`check_nesting`].
pub fn parse_entry(text: &str, at: usize) -> Result<(Tree<'_>, usize), Fault> {
    parse(Rule::entry, text, at)
}

/// The one tree that a string of JSON or YAML holds.
pub fn parse_fragment(text: &str) -> Result<Tree<'_>, Fault> {
    if !text.is_empty() && word(text) == text {
        return Ok(Tree { at: 0, head: text, args: None });
    }
    check_nesting(text)?;
    Ok(parse(Rule::fragment, text, 0)?.0)
}

fn parse(rule: Rule, text: &str, start: usize) -> Result<(Tree<'_>, usize), Fault> {
    let pairs = Grammar::parse(rule, &text[start..]).map_err(|error| syntax_fault(&error, text, start))?;
    let tree = pairs.flat_map(Pair::into_inner).next().expect("both rules begin with a tree");
    let end = start + tree.as_span().end();
    Ok((build(tree, start), end))
}

/// Bounds the recursion of the parser, and of all that follows it, by counting brackets outside strings.
pub fn check_nesting(text: &str) -> Result<(), Fault> {
    let (mut depth, mut at) = (0_usize, 0);
    while let Some(byte) = text.as_bytes().get(at) {
        match byte {
            b'(' if depth == MAX_DEPTH + FRAME_DEPTH => {
                return Err(Fault { at, message: format!("this nests deeper than the limit of {MAX_DEPTH} levels") });
            }
            b'(' => depth += 1,
            b')' => depth = depth.saturating_sub(1),
            b'"' => match string_length(&text[at..]) {
                Some(length) => at += length - 1,
                None => return Err(Fault { at, message: "this string is never closed".into() }),
            },
            _ => {}
        }
        at += 1;
    }
    Ok(())
}

/// The length of the string that `text` begins with, quotes included.
fn string_length(text: &str) -> Option<usize> {
    let mut escaped = false;
    let closes = |byte| {
        let closes = byte == b'"' && !escaped;
        escaped = byte == b'\\' && !escaped;
        closes
    };
    text.bytes().skip(1).position(closes).map(|inside| inside + 2)
}

/// The word that `text` begins with, which may be empty.
pub fn word(text: &str) -> &str {
    &text[..text.bytes().take_while(|&byte| byte.is_ascii_alphanumeric() || byte == b'_').count()]
}

fn build(pair: Pair<'_, Rule>, start: usize) -> Tree<'_> {
    let (at, text) = (start + pair.as_span().start(), pair.as_str());
    let head = if text.starts_with('"') { &text[..string_length(text).unwrap_or(text.len())] } else { word(text) };
    let args = (head.len() < text.len()).then(|| pair.into_inner()).and_then(|inner| {
        // The last pair is the closing bracket.
        let count = inner.len().checked_sub(1)?;
        Some(inner.take(count).map(|arg| build(arg, start)).collect())
    });
    Tree { at, head, args }
}

fn syntax_fault(error: &pest::error::Error<Rule>, text: &str, start: usize) -> Fault {
    let (InputLocation::Pos(offset) | InputLocation::Span((offset, _))) = error.location;
    let at = start + offset;
    let expected = match &error.variant {
        ErrorVariant::CustomError { message } => return Fault { at, message: message.clone() },
        ErrorVariant::ParsingError { positives, .. } => {
            match [Rule::tree, Rule::close, Rule::EOI].map(|rule| positives.contains(&rule)) {
                [_, _, true] => "nothing more",
                [true, true, _] => "a name or `)`",
                [false, true, _] => "`,` or `)`",
                _ => "a name",
            }
        }
    };
    Fault::syntax(text, at, expected)
}

impl Fault {
    pub fn syntax(text: &str, at: usize, expected: &str) -> Fault {
        let found = match (word(&text[at..]), text[at..].chars().next()) {
            (_, None) => "the end of the text".into(),
            ("", Some(c)) => crate::form::describe(c),
            (word, _) => format!("`{word:.60}`"),
        };
        Fault { at, message: format!("expected {expected}, but found {found}") }
    }
}

impl<'a> Tree<'a> {
    pub fn fault(&self, message: impl Into<String>) -> Fault {
        Fault { at: self.at, message: message.into() }
    }

    pub fn unexpected(&self, expected: &str) -> Fault {
        let head: String = self.head.chars().take(60).collect();
        let brackets = if self.args.is_some() { "(..)" } else { "" };
        self.fault(format!("expected {expected}, but found `{}{brackets}`", head.escape_debug()))
    }

    /// The head and arguments, for matching. A bare word has the empty head, so it is never taken for a keyword.
    pub fn parts(&self) -> (&'a str, &[Tree<'a>]) {
        self.args.as_ref().map_or(("", &[]), |args| (self.head, args))
    }

    /// The items of `head(..)`.
    pub fn items(&self, head: &str) -> Result<&[Tree<'a>], Fault> {
        match self.parts() {
            (found, items) if found == head => Ok(items),
            _ => Err(self.unexpected(&format!("`{head}(..)`"))),
        }
    }

    /// The items of `head(..)`, each as `read` gives it.
    pub fn list<T>(&self, head: &str, read: impl Fn(&Self) -> Result<T, Fault>) -> Result<Vec<T>, Fault> {
        self.items(head)?.iter().map(read).collect()
    }

    /// The arguments of a tree with this `shape`, such as `node(role,label)`.
    pub fn record<const N: usize>(&self, shape: &str) -> Result<&[Tree<'a>; N], Fault> {
        let (head, args) = self.parts();
        if shape.split('(').next() != Some(head) {
            return Err(self.unexpected(&format!("`{shape}`")));
        }
        args.try_into().map_err(|_| self.fault(format!("`{shape}` has {N} parts, but this has {}", args.len())))
    }

    pub fn is_string(&self) -> bool {
        self.head.starts_with('"')
    }

    pub fn name(&self) -> Result<Name, Fault> {
        if self.args.is_some() || self.is_string() { Err(self.unexpected("a name")) } else { Ok(self.head.into()) }
    }

    pub fn names(&self) -> Result<Vec<Name>, Fault> {
        self.list("ids", Tree::name)
    }

    pub fn number<T: FromStr>(&self) -> Result<T, Fault> {
        if self.args.is_some() || !self.head.bytes().all(|byte| byte.is_ascii_digit()) {
            return Err(self.unexpected("a number"));
        }
        self.head.parse().map_err(|_| self.fault("this number is too large"))
    }

    /// Strings have the escapes of JSON.
    pub fn string(&self) -> Result<String, Fault> {
        if self.args.is_some() || !self.is_string() {
            return Err(self.unexpected("a string in double quotes"));
        }
        serde_json::from_str(self.head).map_err(|_| self.fault("this string has a bad escape or a control character"))
    }
}
