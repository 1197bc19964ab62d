//! The compiler from CAPSL to CIL.
//!
//! It is pure: text goes in and values come out. Imported files reach it through a [`Loader`].
//!
//! ```
//! let compiled = capslc_compiler::compile_text("PROTOCOL Hello; VARIABLES A, B: Principal MESSAGES A -> B: A; END;");
//! assert!(compiled.has_errors());
//! assert_eq!(compiled.diagnostics[0].code, "E0001");
//! ```

mod check;
mod desugar;
pub mod diagnostic;
mod emit;
pub mod explain;
pub mod format;
pub mod index;
pub mod limits;
mod localize;
mod model;
mod optimize;
mod prelude;
pub mod render;
mod rules;
pub mod sources;
pub mod syntax;
mod translate;

use std::path::PathBuf;

use diagnostic::Diagnostic;
use sources::{Loader, NoFiles, SourceFile, Sources};
use syntax::Program;

#[derive(Clone, Debug)]
pub struct Options {
    /// Join rules where that changes no verdict.
    pub optimize: bool,
    /// Gather what an editor needs, even from a file with errors.
    pub index: bool,
    /// Put what each message changes in the index too. That takes about as long as the rest of the compilation.
    pub describe_messages: bool,
    /// Where to look for imported modules, after the importing file's own folder.
    pub import_paths: Vec<PathBuf>,
}

impl Default for Options {
    fn default() -> Options {
        Options { optimize: true, index: false, describe_messages: false, import_paths: Vec::new() }
    }
}

#[derive(Debug)]
pub struct Compilation {
    pub sources: Sources,
    pub program: Program,
    /// In the order of their places.
    pub diagnostics: Vec<Diagnostic>,
    /// One for each protocol that no other includes. Empty if there is an error.
    pub specs: Vec<cil::Spec>,
    /// Empty unless [`Options::index`] asks for it.
    pub index: index::Index,
}

impl Compilation {
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    /// The diagnostics as a terminal without colour shows them.
    pub fn render_diagnostics(&self) -> String {
        render::render(&self.diagnostics, &self.sources, false)
    }
}

/// Compiles the given files together.
pub fn compile(given: Vec<SourceFile>, loader: &dyn Loader, options: &Options) -> Compilation {
    let (mut sources, mut diagnostics) = (Sources::default(), Vec::new());
    let program = syntax::load(given, &prelude::MODULES, loader, &options.import_paths, &mut sources, &mut diagnostics);
    let is_parsed = !diagnostics.iter().any(Diagnostic::is_error);
    let (mut specs, index) = match (is_parsed, options.index) {
        (true, _) => translate::translate(&program, &sources, options, &mut diagnostics),
        // What is wrong with a partial tree is only an echo of the syntax errors.
        (false, true) => translate::translate(&program, &sources, options, &mut Vec::new()),
        (false, false) => Default::default(),
    };
    if diagnostics.iter().any(Diagnostic::is_error) {
        specs.clear();
    }
    diagnostics.sort_by_key(|diagnostic| (diagnostic.primary.span.file, diagnostic.primary.span.start));
    diagnostics.dedup();
    Compilation { sources, program, diagnostics, specs, index }
}

/// Compiles one text, named `input.capsl`, that imports no file.
pub fn compile_text(text: &str) -> Compilation {
    compile(vec![SourceFile::new("input.capsl", text.to_owned())], &NoFiles, &Options::default())
}
