//! The open documents, laid over the files on disk.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use capslc_compiler::index::MessageFacts;
use capslc_compiler::sources::{FileId, Loader, PRELUDE, SourceFile, Span};
use capslc_compiler::{Options, compile};
use gen_lsp_types::{Location, Uri};
use tempfile::NamedTempFile;

use crate::analysis::Analysis;
use crate::verdicts::Verification;
use crate::{positions, uri};

pub struct Workspace<'a> {
    disk: &'a dyn Loader,
    options: Options,
    /// By the identity of their files.
    pub documents: BTreeMap<PathBuf, Document>,
    /// A copy of the prelude for the editor to open, made when a definition there is first asked for.
    prelude: OnceCell<Option<NamedTempFile>>,
}

pub struct Document {
    pub uri: Uri,
    pub version: i32,
    pub text: String,
    /// `None` from a change until the next compilation.
    pub analysis: Option<Analysis>,
    pub verification: Verification,
}

impl<'a> Workspace<'a> {
    pub fn new(disk: &'a dyn Loader, import_paths: Vec<PathBuf>) -> Workspace<'a> {
        let options = Options { index: true, import_paths, ..Options::default() };
        Workspace { disk, options, documents: BTreeMap::new(), prelude: OnceCell::new() }
    }

    pub fn key(&self, uri: &Uri) -> PathBuf {
        let open = self.documents.iter().find(|(_, document)| document.uri == *uri);
        open.map_or_else(|| self.identify(&uri::to_path(uri)), |(key, _)| key.clone())
    }

    /// Opens a document, or replaces its text.
    pub fn set(&mut self, uri: Uri, version: i32, text: String) {
        let key = self.key(&uri);
        self.file_changed(&key);
        self.documents
            .insert(key, Document { uri, version, text, analysis: None, verification: Verification::default() });
    }

    pub fn close(&mut self, uri: &Uri) {
        let key = self.key(uri);
        self.documents.remove(&key);
        self.file_changed(&key);
    }

    /// Forgets the results of the other documents that read this file, or that may have missed it.
    pub fn file_changed(&mut self, key: &Path) {
        let reads = |analysis: &Analysis| analysis.may_miss_a_file() || analysis.file_with(key).is_some();
        for (_, document) in self.documents.iter_mut().filter(|(other, _)| *other != key) {
            if document.analysis.as_ref().is_some_and(reads) {
                (document.analysis, document.verification) = (None, Verification::default());
            }
        }
    }

    pub fn analyse(&self, path: &Path, text: String) -> Analysis {
        Analysis::new(SourceFile::new(path, text), self, &self.options)
    }

    /// What a message changes. It is worked out on request, so that each edit is answered sooner.
    pub fn describe(&self, analysis: &Analysis, message: Span) -> Option<MessageFacts> {
        let options = Options { describe_messages: true, ..self.options.clone() };
        let described = compile(vec![analysis.source().clone()], self, &options).index.messages;
        described.into_iter().find(|facts| facts.span == message)
    }

    /// The CAPSL files in a folder and on the import paths.
    pub fn files_near(&self, file: &Path) -> Vec<PathBuf> {
        let folders = file.parent().into_iter().chain(self.options.import_paths.iter().map(PathBuf::as_path));
        let files = folders.flat_map(fs::read_dir).flatten().flatten().map(|entry| entry.path());
        files.filter(|path| path.extension().is_some_and(|suffix| suffix == "capsl" || suffix == "cap")).collect()
    }

    /// `None` in the prelude, until the editor has a copy of it.
    pub fn location(&self, analysis: &Analysis, span: Span) -> Option<Location> {
        let sources = &analysis.compiled.sources;
        let uri = match self.documents.get(analysis.identity(span.file)) {
            _ if span.file == FileId::PRELUDE => uri::from_path(self.prelude.get()?.as_ref()?.path()),
            Some(document) => document.uri.clone(),
            None => uri::from_path(sources[span.file].path()),
        };
        Some(Location::new(uri, positions::range(sources, span)))
    }

    pub fn copy_prelude(&self) {
        self.prelude.get_or_init(|| {
            let mut copy = tempfile::Builder::new().prefix("prelude-").suffix(".capsl").tempfile().ok()?;
            copy.write_all(PRELUDE.as_bytes()).ok().map(|()| copy)
        });
    }
}

impl Loader for Workspace<'_> {
    fn load(&self, path: &Path) -> Result<Option<String>, String> {
        match self.documents.get(&self.identify(path)) {
            Some(document) => Ok(Some(document.text.clone())),
            // An editor does not count a byte-order mark.
            None => Ok(self.disk.load(path)?.map(|text| text.trim_start_matches('\u{feff}').to_owned())),
        }
    }

    fn identify(&self, path: &Path) -> PathBuf {
        self.disk.identify(path)
    }
}
