//! The protocols under `specs/`, and their expected verdicts. `docs/library.md` describes both.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use capslc_compiler::sources::{Loader, SourceFile};
use cil::Spec;
use serde::Deserialize;

/// One expected verdict.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Row {
    /// As written, without `PROVE`.
    pub goal: String,
    pub role: String,
    pub environment: Option<String>,
    #[serde(default)]
    pub untyped: bool,
    pub expect: Expect,
    pub evidence: Vec<Evidence>,
}

impl Row {
    /// Is it about the open scenario with typed matching, which the exports model?
    pub fn is_open_and_typed(&self) -> bool {
        self.environment.is_none() && !self.untyped
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Expect {
    Attack,
    Holds,
    Unreachable,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Evidence {
    Proverif,
    Scyther,
    ProverifExport,
    ModelLabelled,
}

/// The rows of a folder's `expected.yaml`, by file name.
pub fn manifest(folder: &Path) -> Result<BTreeMap<String, Vec<Row>>> {
    let file = folder.join("expected.yaml");
    serde_saphyr::from_str(&read(&file)?).with_context(|| format!("{} is no manifest", file.display()))
}

/// The top of the repository.
pub fn root() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."))
}

/// The folder of a shelf, such as `classic`.
pub fn folder(shelf: &str) -> PathBuf {
    root().join("specs").join(shelf)
}

/// The CAPSL files of a shelf, in order.
pub fn shelf(name: &str) -> Result<Vec<PathBuf>> {
    files_in(&folder(name))
}

/// The CAPSL files of a folder, in order.
pub fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder).with_context(|| format!("cannot read {}", folder.display()))?;
    let mut files = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    files.retain(|file| file.extension().is_some_and(|extension| extension == "capsl"));
    files.sort();
    Ok(files)
}

/// The files of several shelves.
pub fn shelves(names: &[&str]) -> Result<Vec<PathBuf>> {
    Ok(names.iter().map(|name| shelf(name)).collect::<Result<Vec<_>>>()?.concat())
}

pub fn stem(file: &Path) -> String {
    file.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// The one protocol in a file.
pub fn load(file: &Path) -> Result<Spec> {
    compile(file, read(file)?)
}

fn read(file: &Path) -> Result<String> {
    fs::read_to_string(file).with_context(|| format!("cannot read {}", file.display()))
}

/// The one protocol in a text, whose imports lie beside `file`.
pub fn compile(file: &Path, text: String) -> Result<Spec> {
    let mut compiled = capslc_compiler::compile(vec![SourceFile::new(file, text)], &Beside, &Default::default());
    match compiled.specs.pop() {
        Some(spec) if compiled.specs.is_empty() => Ok(spec),
        _ => bail!("{} is not one correct protocol\n{}", file.display(), compiled.render_diagnostics()),
    }
}

/// The line of a goal and the role that it is checked for, by which tools name it.
pub fn place(spec: &Spec, goal: usize) -> (u32, String) {
    let goal = &spec.goals[goal];
    let own = spec.slots.iter().find(|slot| slot.role == goal.role && slot.position == 1);
    (goal.source.as_ref().map_or(0, |source| source.line), own.map_or(&goal.role, |slot| &slot.variable).to_string())
}

struct Beside;

impl Loader for Beside {
    fn load(&self, path: &Path) -> Result<Option<String>, String> {
        Ok(fs::read_to_string(path).ok())
    }
}
