//! Runs `capslc verify` and reads its answers.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use crate::library;
use crate::measure::Finished;

/// The CPU seconds after which capslc is stopped. Its own time-out comes well before.
pub const LIMIT: u64 = 60;

#[derive(Clone, Debug, clap::Args)]
pub struct Binary {
    /// The capslc to run, with the other binaries beside it [default: build a release]
    #[arg(long, value_name = "PATH")]
    capslc: Option<PathBuf>,
}

impl Binary {
    pub fn find(&self) -> Result<PathBuf> {
        if let Some(path) = &self.capslc {
            return Ok(path.clone());
        }
        let target = std::env::var_os("CARGO_TARGET_DIR").map_or_else(|| library::root().join("target"), PathBuf::from);
        let mut cargo = Command::new(env!("CARGO"));
        cargo
            .args(["build", "--release", "--package", "capslc", "--manifest-path"])
            .arg(library::root().join("Cargo.toml"));
        ensure!(cargo.arg("--target-dir").arg(&target).status()?.success(), "cannot build capslc");
        Ok(target.join("release/capslc"))
    }
}

#[derive(Debug, Deserialize)]
pub struct Verdict {
    pub line: u32,
    pub goal: String,
    pub role: String,
    pub verdict: String,
}

/// The results in the output of `verify --format json`.
pub fn verdicts(file: &Path, finished: &Finished) -> Result<Vec<Verdict>> {
    #[derive(Deserialize)]
    struct Report {
        results: Vec<Verdict>,
    }
    let failure = || format!("capslc failed on {} ({:?}): {}", file.display(), finished.usage.status, finished.stderr);
    Ok(serde_json::from_str::<Report>(&finished.stdout).with_context(failure)?.results)
}
