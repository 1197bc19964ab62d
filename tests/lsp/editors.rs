//! The settings in `capslc/editors`.

use std::collections::BTreeSet;
use std::path::Path;
use std::time::Duration;
use std::{env, fs};

use assert_cmd::Command;

use crate::PROTOCOL;

#[test]
fn the_highlighters_know_every_keyword() {
    let vscode = include_str!("../../capslc/editors/vscode/capsl.tmLanguage.json");
    let neovim = include_str!("../../capslc/editors/neovim/syntax/capsl.vim");
    for highlighter in [vscode, neovim] {
        let is_keyword = |word: &&str| word.len() > 1 && *word != "CAPSL" && word.chars().all(char::is_uppercase);
        let words: BTreeSet<_> = highlighter.split(|sign: char| !sign.is_alphabetic()).filter(is_keyword).collect();
        assert_eq!(words, capslc_compiler::syntax::keywords().collect());
    }
}

#[test]
fn neovim_shows_a_mistake_and_then_the_verdicts() {
    let (root, folder) = (Path::new(env!("CARGO_MANIFEST_DIR")), tempfile::tempdir().unwrap());
    fs::write(folder.path().join("a.capsl"), PROTOCOL.replace("Na}", "Nb}")).unwrap();
    let binaries = Path::new(env!("CARGO_BIN_EXE_capslc")).parent().unwrap().to_owned();
    let path = env::join_paths([binaries].into_iter().chain(env::split_paths(&env::var_os("PATH").unwrap())));
    Command::new("nvim")
        .current_dir(folder.path())
        .env("PATH", path.unwrap())
        .envs(["XDG_CACHE_HOME", "XDG_STATE_HOME"].map(|name| (name, folder.path())))
        .args(["--headless", "--clean", "-n", "--cmd", &format!("set rtp^={}", root.join("editors/neovim").display())])
        .args(["a.capsl", "-S"])
        .arg(root.join("../tests/lsp/neovim.lua"))
        .timeout(Duration::from_secs(100))
        .assert()
        .success()
        .stdout("capslSection\nmistake: Nb\nproved for A\nattack for B\n");
}
