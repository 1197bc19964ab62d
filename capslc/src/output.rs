//! Writes results so that a failure never leaves half a file.

use std::fs::{self, File};
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use crate::process::{Error, cause};

/// The `-o` option.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct Output {
    /// Write to this file and not to standard output. After an error it is left as it was
    #[arg(short = 'o', long = "output", value_name = "OUT")]
    path: Option<PathBuf>,
}

impl Output {
    pub fn write(&self, text: &str) -> Result<(), Error> {
        self.file().map_or_else(|| print(text), |path| replace(path, text))
    }

    pub fn is_terminal(&self) -> bool {
        self.file().is_none() && io::stdout().is_terminal()
    }

    /// Refuses to write over one of the files that the result is made from.
    pub fn spare<'a>(&self, inputs: impl IntoIterator<Item = &'a Path>) -> Result<(), Error> {
        let Some(target) = self.file().and_then(|path| path.canonicalize().ok()).filter(|path| path.is_file()) else {
            return Ok(());
        };
        match inputs.into_iter().find(|input| input.canonicalize().is_ok_and(|input| input == target)) {
            Some(input) => Err(Error::new(format!("{} is an input, so -o may not replace it", input.display()))),
            None => Ok(()),
        }
    }

    fn file(&self) -> Option<&Path> {
        self.path.as_deref().filter(|path| *path != Path::new("-"))
    }
}

/// Writes to standard output. A reader that has gone away is no error.
pub fn print(text: &str) -> Result<(), Error> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::new(format!("cannot write to standard output: {}", cause(&error))))
        }
        _ => Ok(()),
    }
}

/// Should text for this stream be coloured? Only on a terminal, and not if `NO_COLOR` is set.
pub fn wants_colour(stream: impl IsTerminal) -> bool {
    let variable = |name| std::env::var_os(name).unwrap_or_default();
    stream.is_terminal() && variable("NO_COLOR").is_empty() && variable("TERM") != "dumb"
}

/// Gives a file new contents in one step. It keeps its permissions, and a link to it stays a link.
pub fn replace(path: &Path, text: &str) -> Result<(), Error> {
    let written = match fs::metadata(path) {
        Ok(old) if old.is_file() => {
            let writable = File::options().write(true).open(path);
            writable.and_then(|_| rename_over(&path.canonicalize()?, text, Some(old.permissions())))
        }
        Err(_) if !path.is_symlink() => rename_over(path, text, None),
        // A device, a pipe or a link to nothing has no contents to lose.
        _ => fs::write(path, text),
    };
    written.map_err(|error| Error::new(format!("cannot write {}: {}", path.display(), cause(&error))))
}

fn rename_over(path: &Path, text: &str, permissions: Option<fs::Permissions>) -> io::Result<()> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let mut draft = tempfile::Builder::new().prefix(".capslc-").make_in(folder, |draft| File::create_new(draft))?;
    let file = draft.as_file_mut();
    if let Some(permissions) = permissions {
        file.set_permissions(permissions)?;
    }
    file.write_all(text.as_bytes())?;
    file.sync_all()?;
    draft.persist(path)?;
    Ok(())
}
