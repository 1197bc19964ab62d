//! The three forms of a CIL file: text, JSON and YAML. Each holds a sequence of specs and the format version, and
//! reading what was written gives the same specs.

mod attribution;
mod data;
mod text;

use std::fmt;

pub use data::schema;

use crate::limits::MAX_BYTES;
use crate::{Invalid, Spec};

/// The format version that is written, and the newest that is read.
pub const VERSION: u32 = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Text,
    Json,
    Yaml,
}

/// Why a file is not CIL.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{message}", position.map(|position| format!("{position}: ")).unwrap_or_default())]
pub struct ReadError {
    /// Absent if the fault is with the file as a whole.
    pub position: Option<Position>,
    pub message: String,
}

/// A place in a file, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

impl Position {
    fn of(text: &str, offset: usize) -> Position {
        let before = &text[..offset];
        let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
        Position { line: before.matches('\n').count() + 1, column: before[line_start..].chars().count() + 1 }
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.line, self.column)
    }
}

impl ReadError {
    fn whole_file(message: impl Into<String>) -> ReadError {
        ReadError { position: None, message: message.into() }
    }

    fn invalid(invalid: &Invalid, position: Option<Position>) -> ReadError {
        ReadError { position, message: invalid.to_string() }
    }
}

impl Form {
    /// The form that a file is in, judged by how it begins.
    pub fn of(file: &str) -> Result<Form, ReadError> {
        let file = without_byte_order_mark(file).trim_start();
        let uncommented = after_comments(file);
        let word = uncommented.split(|c: char| !c.is_ascii_alphanumeric()).next().unwrap_or_default();
        let opens_module = ["PROTOCOL", "TYPESPEC", "ENVIRONMENT"].iter().any(|key| key.eq_ignore_ascii_case(word));
        let yaml_marks = ["version", "specs", "\"version\"", "\"specs\"", "'version'", "'specs'", "---", "#", "%YAML"];
        if file.is_empty() {
            Err(ReadError::whole_file("the input is empty, where CIL is expected"))
        } else if opens_module {
            Err(ReadError::whole_file("this is CAPSL, where CIL is expected; compile it first with `capslc FILE`"))
        } else if uncommented.len() < file.len() {
            Err(ReadError::whole_file("this begins with a comment, which CIL text and JSON do not allow"))
        } else if word == "CILspec" {
            Ok(Form::Text)
        } else if file.starts_with(['{', '[']) {
            Ok(Form::Json)
        } else if yaml_marks.iter().any(|mark| file.starts_with(mark)) {
            Ok(Form::Yaml)
        } else {
            Err(ReadError::whole_file(
                "this is not CIL, which begins with `CILspec(` as text, `{` as JSON and `version:` as YAML",
            ))
        }
    }
}

/// Reads a file in any of the forms, and validates each spec in it.
pub fn read(file: &str) -> Result<Vec<Spec>, ReadError> {
    check_size(file.len())?;
    let file = without_byte_order_mark(file);
    let mut specs = match Form::of(file)? {
        Form::Text => text::read(file)?,
        Form::Json => data::read::<data::Json>(file)?,
        Form::Yaml => data::read::<data::Yaml>(file)?,
    };
    specs.iter_mut().for_each(attribution::attribute);
    if specs.is_empty() { Err(ReadError::whole_file("the file holds no spec")) } else { Ok(specs) }
}

/// The whole file for these specs, with its last newline.
pub fn write(specs: &[Spec], form: Form) -> String {
    match form {
        Form::Text => specs.iter().map(Spec::to_string).collect(),
        Form::Json => data::write::<data::Json>(specs),
        Form::Yaml => data::write::<data::Yaml>(specs),
    }
}

/// Refuses a file of more than [`MAX_BYTES`].
pub fn check_size(bytes: usize) -> Result<(), ReadError> {
    if bytes <= MAX_BYTES {
        return Ok(());
    }
    Err(ReadError::whole_file(format!("the CIL is larger than the limit of {} MiB", MAX_BYTES >> 20)))
}

fn without_byte_order_mark(file: &str) -> &str {
    file.trim_start_matches('\u{feff}')
}

/// The text after any comments of CAPSL that it begins with.
fn after_comments(mut text: &str) -> &str {
    while let Some((open, close)) = [("//", "\n"), ("/*", "*/")].iter().find(|(open, _)| text.starts_with(open)) {
        text = text[open.len()..].split_once(close).map_or("", |(_, rest)| rest.trim_start());
    }
    text
}

fn check_version(version: u64) -> Result<(), String> {
    match version {
        0 => Err("there is no CIL format version 0".into()),
        _ if version <= u64::from(VERSION) => Ok(()),
        _ => Err(format!(
            "this is CIL format version {version}, which is newer than the version {VERSION} that this release \
             reads; upgrade capslc"
        )),
    }
}

/// A character that the syntax does not allow, named so that a look-alike can be told from the real one.
fn describe(c: char) -> String {
    match c {
        '‘' | '’' | '“' | '”' => format!("the typographic quote {c}, where a plain \" is due"),
        _ if c.is_ascii_graphic() => format!("`{c}`"),
        _ => format!("the character {c:?} (U+{:04X})", u32::from(c)),
    }
}
