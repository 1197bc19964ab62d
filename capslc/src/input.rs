//! Reads files and standard input, and compiles the CAPSL that a command names.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use capslc_compiler::limits::MAX_FILE_BYTES;
use capslc_compiler::render::render;
use capslc_compiler::sources::{Loader, SourceFile};
use capslc_compiler::{Compilation, Options};

use crate::output::{Output, wants_colour};
use crate::process::{Error, cause, tell};

/// The arguments of every command that compiles.
#[derive(Clone, Debug, clap::Args)]
pub struct Inputs {
    /// CAPSL files, or `-` for standard input
    #[arg(value_name = "FILE", required = true, value_hint = clap::ValueHint::FilePath)]
    pub files: Vec<PathBuf>,
    /// Also look in this folder for imported modules
    #[arg(short = 'I', long = "import-path", value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    pub import_paths: Vec<PathBuf>,
}

impl Inputs {
    /// Compiles the files, and prints nothing.
    pub fn compile(&self, optimize: bool) -> Result<Compilation, Error> {
        if let Some(missing) = self.import_paths.iter().find(|folder| !folder.is_dir()) {
            return Err(Error::new(format!("{}, given with -I, is not a folder", missing.display())));
        }
        let given = self.files.iter().map(|path| read_source(path)).collect::<Result<_, _>>()?;
        let options = Options { optimize, import_paths: self.import_paths.clone(), ..Options::default() };
        Ok(capslc_compiler::compile(given, &Disk, &options))
    }

    /// Compiles the files for a result that goes to `output`, and shows the diagnostics. There is at least one spec.
    pub fn specs(&self, optimize: bool, output: &Output) -> Result<Vec<cil::Spec>, Error> {
        let compiled = self.compile(optimize)?;
        show_diagnostics(&compiled)?;
        output.spare(compiled.sources.iter().map(|(_, file)| file.path()))?;
        if compiled.specs.is_empty() {
            return Err(Error::new("the input has no PROTOCOL; `capslc check` checks a TYPESPEC alone"));
        }
        Ok(compiled.specs)
    }
}

/// The argument of every binary that reads CIL.
#[derive(Clone, Debug, clap::Args)]
pub struct CilFile {
    /// CIL as text, JSON or YAML. Without it, or for `-`, standard input
    #[arg(value_hint = clap::ValueHint::FilePath)]
    file: Option<PathBuf>,
}

impl CilFile {
    /// Reads the file for a result that goes to `output`. There is at least one spec.
    pub fn specs(&self, output: &Output) -> Result<Vec<cil::Spec>, Error> {
        if self.file.is_none() && io::stdin().is_terminal() {
            return Err(Error::new("name a CIL file, or pipe in the output of `capslc FILE`; --help has examples"));
        }
        output.spare([self.path()])?;
        cil::read(&read_text(self.path(), cil::limits::MAX_BYTES)?).map_err(|error| {
            let gap = if error.position.is_some() { "" } else { " " };
            Error::new(format!("{}:{gap}{error}", shown(self.path()).display()))
        })
    }

    pub fn path(&self) -> &Path {
        self.file.as_deref().unwrap_or(Path::new("-"))
    }
}

/// Prints the diagnostics on standard error, and fails if one is an error.
pub fn show_diagnostics(compiled: &Compilation) -> Result<(), Error> {
    if !compiled.diagnostics.is_empty() {
        tell(render(&compiled.diagnostics, &compiled.sources, wants_colour(io::stderr())));
    }
    let Some(first) = compiled.diagnostics.iter().find(|diagnostic| diagnostic.is_error()) else { return Ok(()) };
    tell(format_args!("For an example and its repair, run `capslc explain {}`.\n", first.code));
    Err(Error::Reported)
}

/// Reads a CAPSL file, or standard input for `-`.
pub fn read_source(path: &Path) -> Result<SourceFile, Error> {
    Ok(SourceFile::new(shown(path), read_text(path, MAX_FILE_BYTES)?))
}

/// Reads a UTF-8 file of at most `limit` bytes, or standard input for `-`.
fn read_text(path: &Path, limit: usize) -> Result<String, Error> {
    let text = match is_stdin(path) {
        true => decode(io::stdin().lock(), limit),
        false => File::open(path).and_then(|file| decode(file, limit)),
    };
    text.map_err(|error| Error::new(format!("cannot read {}: {}", shown(path).display(), cause(&error))))
}

pub fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

/// The path as messages name it.
pub fn shown(path: &Path) -> &Path {
    if is_stdin(path) { Path::new("<stdin>") } else { path }
}

fn decode(reader: impl Read, limit: usize) -> io::Result<String> {
    const USUAL_BYTES: usize = 8 << 10;
    let mut bytes = Vec::with_capacity(USUAL_BYTES);
    if reader.take(limit as u64 + 1).read_to_end(&mut bytes)? > limit {
        return Err(io::Error::other(format!("it is larger than the limit of {} MiB", limit >> 20)));
    }
    String::from_utf8(bytes).map_err(|error| {
        let (valid, rest) = error.as_bytes().split_at(error.utf8_error().valid_up_to());
        let line = valid.iter().filter(|&&byte| byte == b'\n').count() + 1;
        io::Error::other(format!("it is not UTF-8 (byte 0x{:02X} on line {line}); save it as UTF-8", rest[0]))
    })
}

/// Finds imported modules in the file system.
#[derive(Clone, Copy, Debug)]
pub struct Disk;

impl Loader for Disk {
    fn load(&self, path: &Path) -> Result<Option<String>, String> {
        if !path.is_file() {
            return Ok(None);
        }
        File::open(path).and_then(|file| decode(file, MAX_FILE_BYTES)).map(Some).map_err(|error| cause(&error))
    }

    fn identify(&self, path: &Path) -> PathBuf {
        path.canonicalize().unwrap_or_else(|_| path.to_owned())
    }
}
