use std::fs;
use std::path::{Path, PathBuf};

use capslc_compiler::compile_text;
use serde_json::{Value, json};

use crate::{Desk, NSPK};

#[test]
fn every_form_of_cil_holds_the_same_spec() {
    let desk = Desk::new();
    let specs = cil::read(&desk.output("nspk.capsl")).unwrap();
    assert_eq!(specs[0].rules.len(), 6);
    for form in ["cil", "json", "yaml"] {
        assert_eq!(cil::read(&desk.output(&format!("nspk.capsl --emit {form}"))).unwrap(), specs);
    }
    assert_eq!(cil::read(&desk.output("--no-optimize nspk.capsl")).unwrap()[0].rules.len(), 8);
}

#[test]
fn check_is_silent_on_a_clean_file() {
    let desk = Desk::new();
    assert_eq!(desk.output("check nspk.capsl"), "");
    let printed: Value = serde_json::from_str(&desk.output("check nspk.capsl --format json")).unwrap();
    assert_eq!(printed, json!({ "diagnostics": [] }));
}

#[test]
fn check_gives_places_in_characters_from_one() {
    let ran = Desk::new().pipe("check - --format json", "\u{feff}/* é */ PROTOCL P; MESSAGES A -> B: A; END;");
    let expected = json!({ "diagnostics": [{
        "severity": "error", "code": "E0002", "message": "`PROTOCL` is not a keyword", "file": "<stdin>",
        "line": 1, "column": 9, "end_line": 1, "end_column": 16, "notes": ["did you mean `PROTOCOL`?"],
    }]});
    assert_eq!((ran.status, serde_json::from_str::<Value>(&ran.stdout).unwrap()), (2, expected));
}

#[test]
fn a_warning_does_not_fail_the_call() {
    let ran = Desk::new().pipe("-", &NSPK.replacen("VARIABLES", "VARIABLES Spare: Nonce;", 1));
    assert_eq!(ran.status, 0);
    assert!(ran.stdout.starts_with("CILspec(") && ran.stderr.starts_with("warning[W"), "{ran:?}");
}

#[test]
fn a_wrong_call_says_what_is_wrong() {
    let desk = Desk::new();
    desk.write("types.capsl", "TYPESPEC T; END;");
    desk.check_refused("", "Usage:");
    desk.check_refused("nspk.capsl --emit xml", "possible values");
    desk.check_refused("verfy nspk.capsl", "did you mean `capslc verify`?");
    desk.check_refused("nspk.capsl -I nowhere", "nowhere, given with -I, is not a folder");
    desk.check_refused("types.capsl", "no PROTOCOL");
    desk.check_refused("explain E9999", "no code `E9999`");
}

#[test]
fn explain_prints_a_page_or_the_list() {
    let desk = Desk::new();
    assert!(desk.output("explain e0004").starts_with("# E0004: unclosed comment\n"));
    assert!(desk.output("explain").starts_with("E0001: unexpected text\nE0002: "));
}

#[test]
fn every_command_has_examples_and_completions() {
    let desk = Desk::new();
    for command in ["", "verify", "check", "fmt", "lsp", "explain", "completions"] {
        assert!(desk.output(&format!("{command} --help")).contains(&format!("Examples:\n  capslc {command}")));
    }
    for shell in ["bash", "zsh", "fish"] {
        assert!(desk.output(&format!("completions {shell}")).contains("no-optimize"));
    }
}

#[test]
fn fmt_rewrites_what_it_can_and_leaves_the_rest() {
    let (desk, untidy, broken) = (Desk::new(), NSPK.replace(" -> ", "->"), "PROTOCOL   P; MESSAGES A -> ;");
    desk.write("untidy.capsl", &untidy);
    desk.write("broken.capsl", broken);
    let checked = desk.run("fmt --check nspk.capsl untidy.capsl");
    assert_eq!((checked.status, checked.stdout.as_str()), (1, "untidy.capsl\n"));
    assert_eq!(desk.read("untidy.capsl"), untidy);
    desk.check_refused("fmt broken.capsl untidy.capsl", "broken.capsl:1:29");
    assert_eq!((desk.read("broken.capsl").as_str(), desk.read("untidy.capsl").as_str()), (broken, NSPK));
    assert_eq!(desk.pipe("fmt -", &untidy).stdout, NSPK);
}

fn library(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| library(&entry.unwrap().path())).collect(),
        Err(_) => path.extension().filter(|suffix| *suffix == "capsl").map(|_| path.to_owned()).into_iter().collect(),
    }
}

#[test]
fn the_library_is_formatted() {
    let files = library(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../specs"));
    assert!(files.len() > 100);
    let desk = Desk::new();
    assert_cmd::Command::from_std(desk.command("fmt --check")).args(files).assert().stdout("").success();
}

#[test]
fn fmt_changes_only_the_positions_in_the_cil() {
    let untidy = NSPK.replace(" -> ", "→").replace(", ", " /* c */,\n").replace("SECRET", "secret");
    let tidy = Desk::new().pipe("fmt -", &untidy).stdout;
    let [untidy, tidy] = [untidy, tidy].map(|text| {
        let mut spec = compile_text(&text).specs.remove(0);
        spec.arrows.clear();
        spec.goals.iter_mut().chain(&mut spec.assumptions).for_each(|located| located.source = None);
        spec
    });
    assert_eq!(untidy, tidy);
}
