//! From text to syntax trees, for the given files and those that they import.

pub mod ast;
mod branches;
mod characters;
mod draft;
mod grammar;
mod heading;
mod imports;
pub mod layout;
mod outline;
mod program;
mod recovery;
mod scan;
mod terms;
mod tree;
mod walk;
mod wording;

pub(crate) use imports::load;
pub use program::{Program, Unit};
pub use scan::one_line;

use crate::diagnostic::Diagnostic;
use crate::sources::{FileId, Span};
use ast::Module;
use layout::Layout;
use outline::Reader;

/// What could be read of a file.
#[derive(Clone, Debug, Default)]
pub struct Parsed {
    pub modules: Vec<Module>,
    /// Empty unless it was asked for.
    pub layout: Layout,
    pub diagnostics: Vec<Diagnostic>,
}

pub fn parse(file: FileId, text: &str) -> Parsed {
    read(file, text, false)
}

pub fn parse_with_layout(file: FileId, text: &str) -> Parsed {
    read(file, text, true)
}

/// Every keyword, in capitals.
pub fn keywords() -> impl Iterator<Item = &'static str> {
    let headings = heading::HEADINGS.iter().map(|(keyword, _)| *keyword);
    headings.filter(|keyword| !grammar::KEYWORDS.contains(keyword)).chain(grammar::KEYWORDS.iter().copied())
}

/// Can the text stand as a name?
pub fn is_name(text: &str) -> bool {
    grammar::entry(grammar::Rule::name, text).is_ok_and(|name| name.as_str() == text)
}

fn read(file: FileId, text: &str, keep_tokens: bool) -> Parsed {
    let mut strays = Vec::new();
    let scan = match refuse_cil(file, text).and_then(|()| scan::scan(file, text, &mut strays)) {
        Ok(scan) => scan,
        Err(error) => return Parsed { diagnostics: vec![*error], ..Parsed::default() },
    };
    let mut reader = Reader::new(file, text, &scan, keep_tokens, strays);
    reader.read_file();
    let Reader { modules, lines, diagnostics, .. } = reader;
    Parsed {
        modules,
        layout: lines.map(|lines| Layout { lines, comments: scan.comments }).unwrap_or_default(),
        diagnostics,
    }
}

fn refuse_cil(file: FileId, text: &str) -> Result<(), Box<Diagnostic>> {
    match cil::Form::of(text) {
        Ok(form) if form == cil::Form::Text || text.contains("specs") && text.contains("version") => {
            let error = Diagnostic::error("E0008", Span::new(file, 0..0), "this is CIL, where CAPSL is expected");
            Err(error.note("`cil-search` verifies CIL, and programs such as `cil2maude` export it").into())
        }
        _ => Ok(()),
    }
}
