//! The Maude-NPA export. The ignored tests run the tool, whose file `maude-npa.maude` they look for on `PATH`.

use std::time::Duration;

use assert_cmd::Command;
use cil::export::{Export, ExportError};

macro_rules! spec {
    ($file:literal) => {
        include_str!(concat!("../../specs/", $file, ".capsl"))
    };
}

#[track_caller]
fn export(capsl: &str) -> Result<Export, ExportError> {
    let compilation = capslc_compiler::compile_text(capsl);
    assert!(!compilation.has_errors(), "{}", compilation.render_diagnostics());
    cil_npa::export(&compilation.specs[0])
}

#[track_caller]
fn check_snapshot(case: &str, capsl: &str) {
    insta::assert_snapshot!(case, format!("{capsl}\n=== exports to ===\n{}", export(capsl).unwrap().text));
}

/// Runs the searches of the goals with these titles, and says for each goal whether one of them found an attack.
#[track_caller]
fn attacks(capsl: &str, titles: &[&str]) -> Vec<bool> {
    let text = export(capsl).unwrap().text;
    let (modules, commands) = text.rsplit_once("endm\n").unwrap();
    let searches = |title: &str| {
        let blocks = commands.split("\n\n").filter(|block| block.contains(title));
        blocks.flat_map(str::lines).filter(|line| line.starts_with("red verdict")).collect::<Vec<_>>()
    };
    let searches: Vec<_> = titles.iter().map(|title| searches(title)).collect();
    let path = std::env::var_os("PATH").unwrap_or_default();
    let tool = std::env::split_paths(&path).map(|folder| folder.join("maude-npa.maude")).find(|file| file.is_file());

    let mut command = Command::new("maude");
    command.args(["-no-banner", "-no-advise", "-no-wrap", "-no-ansi-color", "-batch"]);
    command.arg(tool.expect("maude-npa.maude is not on PATH")).timeout(Duration::from_secs(900));
    let output = command.write_stdin(format!("{modules}endm\n{}\n", searches.concat().join("\n"))).unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
    let output = String::from_utf8_lossy(&output.stdout);
    let mut results = output.lines().filter_map(|line| line.strip_prefix("result Verdict: "));
    let mut is_attack = || results.next().expect("a search gave no verdict").starts_with("attack(");
    let verdict = |searches: &Vec<&str>| {
        assert!(!searches.is_empty(), "a title names no goal");
        searches.iter().filter(|_| is_attack()).count() > 0
    };
    searches.iter().map(verdict).collect()
}

#[test]
fn snapshots() {
    check_snapshot("nspk", spec!("classic/nspk"));
    check_snapshot("diffie_hellman", spec!("features/dh_plain"));
    check_snapshot("xor", spec!("features/xor_nsl"));
}

#[test]
fn a_goal_that_depends_on_time_is_left_out_with_a_warning() {
    let warnings = export(spec!("features/despite_key_transport")).unwrap().warnings;
    assert_eq!(warnings.len(), 4);
    assert!(warnings.iter().all(|warning| warning.contains("DESPITE LATER") && warning.contains("is left out")));
}

#[test]
fn what_strands_cannot_say_is_refused_by_name() {
    let error = export(spec!("features/less_than_signed")).unwrap_err().to_string();
    assert!(error.starts_with("Maude-NPA cannot express the comparison"), "{error}");
}

#[test]
#[ignore = "needs Maude-NPA, which is in no package registry"]
fn finds_lowes_attack() {
    let goals = ["SECRET Nb, for B", ": PRECEDES A: B | Na, Nb", ": PRECEDES B: A | Na, Nb"];
    assert_eq!(attacks(spec!("classic/nspk"), &goals), [true, true, false]);
}

#[test]
#[ignore = "needs Maude-NPA, which is in no package registry"]
fn clears_every_goal_of_nsl() {
    assert_eq!(attacks(spec!("classic/nsl"), &["--- line"]), [false]);
}

#[test]
#[ignore = "needs Maude-NPA, which is in no package registry"]
fn finds_the_man_in_the_middle_of_diffie_hellman() {
    assert_eq!(attacks(spec!("features/dh_plain"), &["SECRET K, for A"]), [true]);
}

#[test]
#[ignore = "needs Maude-NPA, which is in no package registry"]
fn the_attacker_knows_a_guessable_value() {
    assert_eq!(attacks(spec!("features/nonce_guessable"), &["SECRET Na", "PRECEDES"]), [true, true]);
}

#[test]
#[ignore = "needs Maude-NPA, which is in no package registry"]
fn undoes_xor_with_a_known_pad() {
    let capsl = "PROTOCOL Mask; VARIABLES A, B: Principal; M, Pad: Skey, FRESH; ASSUMPTIONS HOLDS A: B;
        MESSAGES A -> B: A, Pad, xor(M, Pad); GOALS BELIEVES A: SECRET M; END;";
    assert_eq!(attacks(capsl, &["SECRET M"]), [true]);
}
