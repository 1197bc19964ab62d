//! One document's compilation, and the look-ups that several requests share.

use std::path::{Path, PathBuf};

use capslc_compiler::index::Declaration;
use capslc_compiler::sources::{FileId, Loader, SourceFile, Span};
use capslc_compiler::syntax::ast::{Ident, Module};
use capslc_compiler::syntax::layout::Layout;
use capslc_compiler::syntax::parse_with_layout;
use capslc_compiler::{Compilation, Options, compile};
use gen_lsp_types::{Position, Range};

use crate::positions;

pub struct Analysis {
    pub compiled: Compilation,
    /// The document's own file.
    pub file: FileId,
    identities: Vec<PathBuf>,
}

/// A name where it is written, and where it is declared.
#[derive(Clone, Copy)]
pub struct Occurrence<'a> {
    pub span: Span,
    pub declared: Span,
    /// `None` for the name of a module.
    pub declaration: Option<&'a Declaration>,
}

impl Analysis {
    pub fn new(source: SourceFile, loader: &dyn Loader, options: &Options) -> Analysis {
        let compiled = compile(vec![source], loader, options);
        let (file, _) = compiled.sources.iter().nth(1).expect("the given file follows the prelude");
        let identities = compiled.sources.iter().map(|(_, file)| loader.identify(file.path())).collect();
        Analysis { compiled, file, identities }
    }

    pub fn source(&self) -> &SourceFile {
        &self.compiled.sources[self.file]
    }

    pub fn layout(&self) -> Layout {
        parse_with_layout(self.file, self.source().text()).layout
    }

    pub fn identity(&self, file: FileId) -> &Path {
        &self.identities[file.index()]
    }

    pub fn file_with(&self, identity: &Path) -> Option<FileId> {
        self.compiled.sources.iter().map(|(file, _)| file).find(|&file| self.identity(file) == identity)
    }

    /// Could a file that it has not read change the result?
    pub fn may_miss_a_file(&self) -> bool {
        self.links().next().is_some() && !self.compiled.diagnostics.is_empty()
    }

    pub fn range(&self, span: Span) -> Range {
        positions::range(&self.compiled.sources, span)
    }

    /// The empty span at a position of the document.
    pub fn cursor(&self, position: Position) -> Span {
        let offset = positions::offset(self.source(), position);
        Span::new(self.file, offset..offset)
    }

    /// The modules of the document, in no particular order.
    pub fn modules(&self) -> impl Iterator<Item = &Module> {
        self.compiled.program.units.iter().filter(|unit| unit.given).map(|unit| &unit.module)
    }

    /// The document's names after `IMPORTS` and `INCLUDE`.
    pub fn links(&self) -> impl Iterator<Item = &Ident> {
        self.modules().flat_map(|module| module.imports().chain(module.messages.includes()))
    }

    /// Every name in every file. The names of modules come first.
    pub fn occurrences(&self) -> impl Iterator<Item = Occurrence<'_>> {
        let (program, index) = (&self.compiled.program, &self.compiled.index);
        let modules = program.units.iter().flat_map(move |unit| {
            let linked = unit.imports.iter().chain(unit.includes.iter().map(|(_, target)| target));
            let known = linked.map(|&target| &program.units[target].module).chain(program.prelude);
            let links = unit.module.imports().chain(unit.module.messages.includes()).filter_map(move |link| {
                Some((link.span, known.clone().find(|module| module.name.name == link.name)?.name.span))
            });
            links.chain([(unit.module.name.span, unit.module.name.span)])
        });
        let declarations = index.declarations.iter().map(|declaration| (declaration.span, declaration));
        let uses = index.uses.iter().map(|&(span, declaration)| (span, &index.declarations[declaration]));
        modules.map(|(span, declared)| Occurrence { span, declared, declaration: None }).chain(
            declarations.chain(uses).map(|(span, it)| Occurrence { span, declared: it.span, declaration: Some(it) }),
        )
    }

    pub fn occurrence_at(&self, position: Position) -> Option<Occurrence<'_>> {
        let cursor = self.cursor(position);
        self.occurrences().find(|occurrence| occurrence.span.contains(cursor))
    }
}
