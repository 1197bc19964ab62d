//! Source files and places in them. The compiler reaches files only through a [`Loader`].

use std::borrow::Cow;
use std::ops::{Index, Range};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use cil::Name;
use serde::{Deserialize, Serialize};

use crate::syntax;

/// The prelude's CAPSL text.
pub const PRELUDE: &str = include_str!("prelude.capsl");

/// Reads the files that `IMPORTS` and `INCLUDE` name.
pub trait Loader {
    /// The text of the file, `None` if there is no such file, or why it cannot be read.
    fn load(&self, path: &Path) -> Result<Option<String>, String>;

    /// A path that is the same for all the names of one file.
    fn identify(&self, path: &Path) -> PathBuf {
        path.to_owned()
    }
}

/// A loader that finds nothing.
#[derive(Clone, Copy, Debug)]
pub struct NoFiles;

impl Loader for NoFiles {
    fn load(&self, _: &Path) -> Result<Option<String>, String> {
        Ok(None)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct FileId(u32);

impl FileId {
    pub const PRELUDE: FileId = FileId(0);

    /// The file's place among the [`Sources`].
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A range of bytes in a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Span {
    pub file: FileId,
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(file: FileId, range: Range<usize>) -> Span {
        Span { file, start: range.start as u32, end: range.end as u32 }
    }

    /// From the start of this span to the end of a later one.
    pub fn to(self, last: Span) -> Span {
        Span { end: last.end, ..self }
    }

    /// The empty span at its start.
    pub fn before(self) -> Span {
        Span { end: self.start, ..self }
    }

    /// The empty span at its end.
    pub fn after(self) -> Span {
        Span { start: self.end, ..self }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn contains(self, inner: Span) -> bool {
        self.file == inner.file && self.start <= inner.start && inner.end <= self.end
    }
}

#[derive(Clone, Debug)]
pub struct SourceFile {
    path: PathBuf,
    name: Name,
    text: Cow<'static, str>,
    line_starts: OnceLock<Vec<usize>>,
    /// The offsets of the bytes that start no column, so that a long line need not be counted for each place on it.
    silent_bytes: OnceLock<Vec<u32>>,
}

impl SourceFile {
    pub fn new(path: impl Into<PathBuf>, text: impl Into<Cow<'static, str>>) -> SourceFile {
        let path = path.into();
        SourceFile {
            name: path.to_string_lossy().into(),
            path,
            text: text.into(),
            line_starts: OnceLock::new(),
            silent_bytes: OnceLock::new(),
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The path as messages show it.
    pub fn name(&self) -> &Name {
        &self.name
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// The line of a byte, from 0.
    pub fn line_of(&self, offset: usize) -> usize {
        self.line_starts().partition_point(|&start| start <= offset) - 1
    }

    /// The bytes of a line, counted from 0, with its line ending.
    pub fn line_range(&self, line: usize) -> Option<Range<usize>> {
        let starts = self.line_starts();
        Some(*starts.get(line)?..starts.get(line + 1).copied().unwrap_or(self.text.len()))
    }

    /// The line and the column of a byte, from 1. Columns count characters, but not a byte-order mark.
    pub fn position(&self, offset: usize) -> (u32, u32) {
        let line = self.line_of(offset);
        let silent = self.silent_bytes.get_or_init(|| {
            let is_silent =
                |&at: &usize| !self.text.is_char_boundary(at) || at == 0 && self.text.starts_with('\u{feff}');
            (0..self.text.len()).filter(is_silent).map(|at| at as u32).collect()
        });
        let columns_before = |offset: usize| offset - silent.partition_point(|&at| (at as usize) < offset);
        (line as u32 + 1, (columns_before(offset) - columns_before(self.line_starts()[line])) as u32 + 1)
    }

    /// A line ends with LF, CRLF or CR.
    fn line_starts(&self) -> &[usize] {
        self.line_starts.get_or_init(|| {
            let bytes = self.text.as_bytes();
            let ends_line = |&at: &usize| bytes[at] == b'\n' || bytes[at] == b'\r' && bytes.get(at + 1) != Some(&b'\n');
            std::iter::once(0).chain((0..bytes.len()).filter(ends_line).map(|at| at + 1)).collect()
        })
    }
}

/// Every file of one compilation. The prelude is the first.
#[derive(Clone, Debug)]
pub struct Sources {
    files: Vec<SourceFile>,
}

impl Default for Sources {
    fn default() -> Sources {
        Sources { files: vec![SourceFile::new("<prelude>", PRELUDE)] }
    }
}

impl Sources {
    pub fn add(&mut self, file: SourceFile) -> FileId {
        self.files.push(file);
        FileId(self.files.len() as u32 - 1)
    }

    pub fn iter(&self) -> impl Iterator<Item = (FileId, &SourceFile)> {
        (0..).map(FileId).zip(&self.files)
    }

    /// The text exactly as it is written.
    pub fn text(&self, span: Span) -> &str {
        &self[span.file].text[span.range()]
    }

    /// The text on one line and without comments, for a message to quote.
    pub fn quote(&self, span: Span) -> String {
        syntax::one_line(self.text(span))
    }

    /// The place and text of a span, as CIL records them.
    pub fn source(&self, span: Span) -> cil::Source {
        let file = &self[span.file];
        let (line, column) = file.position(span.start as usize);
        cil::Source { file: file.name.clone(), line, column, text: self.quote(span) }
    }
}

impl Index<FileId> for Sources {
    type Output = SourceFile;

    fn index(&self, file: FileId) -> &SourceFile {
        &self.files[file.index()]
    }
}
