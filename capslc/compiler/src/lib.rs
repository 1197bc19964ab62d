//! The compiler from CAPSL to CIL.
//!
//! It is pure: text goes in and values come out. Imported files reach it through a [`Loader`].
//!
//! ```
//! let compiled = capslc_compiler::compile_text("PROTOCOL Hello; VARIABLES A, B: Principal MESSAGES A -> B: A; END;");
//! assert!(compiled.has_errors());
//! assert_eq!(compiled.diagnostics[0].code, "E0001");
//! ```

pub mod diagnostic;
pub mod explain;
pub mod format;
pub mod limits;
pub mod render;
pub mod sources;
pub mod syntax;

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
    /// Where to look for imported modules, after the importing file's own folder.
    pub import_paths: Vec<PathBuf>,
}

impl Default for Options {
    fn default() -> Options {
        Options { optimize: true, index: false, import_paths: Vec::new() }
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
    let program = syntax::load(given, loader, &options.import_paths, &mut sources, &mut diagnostics);
    let specs = Vec::new();
    diagnostics.sort_by_key(|diagnostic| (diagnostic.primary.span.file, diagnostic.primary.span.start));
    diagnostics.dedup();
    Compilation { sources, program, diagnostics, specs }
}

/// Compiles one text, named `input.capsl`, that imports no file.
pub fn compile_text(text: &str) -> Compilation {
    compile(vec![SourceFile::new("input.capsl", text.to_owned())], &NoFiles, &Options::default())
}
