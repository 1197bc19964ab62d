//! Runs every command in the README and the tutorial, and compares what it prints with what they show.
//!
//! To refresh the outputs after a change, run `TRYCMD=overwrite cargo test -p capslc --test documents`. Then read the
//! diff: check that the prose still fits, and put back any `...` that was replaced by the lines that it stood for.

use std::path::{Path, PathBuf};
use std::{env, fs};

use assert_cmd::Command;

const CAPSLC: &str = env!("CARGO_BIN_EXE_capslc");

fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

fn installed(program: &str) -> PathBuf {
    let found = env::split_paths(&env::var_os("PATH").unwrap()).map(|it| it.join(program)).find(|it| it.is_file());
    found.unwrap_or_else(|| panic!("{program} is not installed; tests/run installs it"))
}

/// A transcript runs in the process's own folder, so only one test may call this.
fn run_transcripts(document: &str, folder: &Path) {
    env::set_current_dir(folder).unwrap();
    trycmd::TestCases::new()
        .register_bin("capslc", Path::new(CAPSLC))
        .register_bins(["cat", "maude"].map(|program| (program, installed(program))))
        // Maude looks for files where this variable says.
        .env("PWD", folder.to_str().unwrap())
        .case(repository().join(document))
        .run();
}

#[test]
fn transcripts_are_true() {
    // The tutorial writes files, so it runs on a copy.
    let copy = tempfile::tempdir().unwrap();
    for entry in fs::read_dir(repository().join("specs/tutorial")).unwrap().map(Result::unwrap) {
        fs::copy(entry.path(), copy.path().join(entry.file_name())).unwrap();
    }
    run_transcripts("docs/tutorial.md", copy.path());
    run_transcripts("README.md", repository());
}

#[test]
fn the_first_command_of_the_readme_shows_lowes_attack() {
    let readme = fs::read_to_string(repository().join("README.md")).unwrap();
    let first = readme.lines().skip_while(|line| *line != "```sh").nth(1).unwrap();
    let arguments = first.strip_prefix("cargo run --release -- ").unwrap().split('#').next().unwrap();
    let output = Command::new(CAPSLC).current_dir(repository()).args(arguments.split_whitespace()).output().unwrap();
    assert!(String::from_utf8(output.stdout).unwrap().contains("2.1 Mallory(Alice) -> Bob: {Alice, Na}pk(Bob)"));
}

#[test]
fn the_exercise_on_sealing_ends_in_a_reflection() {
    let sealed = fs::read_to_string(repository().join("specs/tutorial/sealed.capsl")).unwrap();
    let changed = sealed.replace("seal(K, A, M)", "seal(K, 0, M)");
    let output = Command::new(CAPSLC).args(["verify", "-"]).write_stdin(changed).output().unwrap();
    assert!(String::from_utf8(output.stdout).unwrap().contains("one principal in two roles"));
}
