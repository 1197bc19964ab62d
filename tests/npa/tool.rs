//! The exports on Maude-NPA, whose file `maude-npa.maude` must be in a folder on `PATH`.

use std::fs;
use std::time::Duration;

use assert_cmd::Command;
use capsl_peers::library::{load, root, stem};
use cil_search::{Options, Verdict};

use crate::export;

/// The verdict of each search in the text. Maude drops what it cannot parse with only a warning, so there must be none.
#[track_caller]
fn verdicts(text: &str) -> Vec<String> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let tool = std::env::split_paths(&path).map(|folder| folder.join("maude-npa.maude")).find(|file| file.is_file());
    let mut command = Command::new("maude");
    command.args(["-no-banner", "-no-advise", "-no-wrap", "-no-ansi-color", "-batch"]);
    command.arg(tool.expect("maude-npa.maude is not on PATH")).timeout(Duration::from_secs(1800));
    let output = command.write_stdin(text).unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
    let output = String::from_utf8_lossy(&output.stdout);
    output.lines().filter_map(|line| line.strip_prefix("result Verdict: ")).map(String::from).collect()
}

/// Runs the searches of the goals with these titles, and says for each goal whether one of them found an attack.
#[track_caller]
fn attacks(file: &str, titles: &[impl AsRef<str>]) -> Vec<bool> {
    let text = export(file).unwrap().text;
    let (modules, commands) = text.rsplit_once("endm\n").unwrap();
    let searches = |title: &str| {
        let blocks = commands.split("\n\n").filter(|block| block.contains(title));
        blocks.flat_map(str::lines).filter(|line| line.starts_with("red verdict")).collect::<Vec<_>>()
    };
    let searches: Vec<_> = titles.iter().map(|title| searches(title.as_ref())).collect();
    assert!(searches.iter().all(|searches| !searches.is_empty()), "a title names no goal of {file}");
    let mut verdicts = verdicts(&format!("{modules}endm\n{}\n", searches.concat().join("\n"))).into_iter();
    let mut is_attack = || verdicts.next().expect("a search gave no verdict").starts_with("attack(");
    searches.iter().map(|searches| searches.iter().filter(|_| is_attack()).count() > 0).collect()
}

/// Maude-NPA finds an attack on each goal that `verify` breaks, and none on each that it proves.
#[track_caller]
fn check_against_verify(file: &str) {
    let spec = load(&root().join(file)).unwrap();
    let roles = cil::roles::Roles::new(&spec).unwrap();
    let (mut titles, mut broken) = (Vec::new(), Vec::new());
    for result in cil_search::verify(&spec, &Options::default()).unwrap().results {
        let goal = &spec.goals[result.goal];
        titles.push(goal.title(roles.named(&goal.role).unwrap()));
        broken.push(matches!(result.verdict, Verdict::Attack { .. }));
        assert!(matches!(result.verdict, Verdict::Attack { .. } | Verdict::Proved), "{file}");
    }
    assert_eq!(attacks(file, &titles), broken, "{file}: {titles:?}");
}

#[test]
#[ignore = "needs Maude-NPA, which is in no package registry"]
fn finds_lowes_attack() {
    let goals = ["SECRET Nb, for B", ": PRECEDES A: B | Na, Nb", ": PRECEDES B: A | Na, Nb"];
    assert_eq!(attacks("specs/classic/nspk.capsl", &goals), [true, true, false]);
}

#[test]
#[ignore = "needs Maude-NPA, which is in no package registry"]
fn clears_every_goal_of_nsl() {
    assert_eq!(attacks("specs/classic/nsl.capsl", &["--- line"]), [false]);
}

#[test]
#[ignore = "needs Maude-NPA, which is in no package registry"]
fn finds_the_man_in_the_middle_of_diffie_hellman() {
    assert_eq!(attacks("specs/features/dh_plain.capsl", &["SECRET K, for A"]), [true]);
}

#[test]
#[ignore = "needs Maude-NPA, which is in no package registry"]
fn the_attacker_knows_a_guessable_value() {
    assert_eq!(attacks("specs/features/nonce_guessable.capsl", &["SECRET Na", "PRECEDES"]), [true, true]);
}

#[test]
#[ignore = "needs Maude-NPA, which is in no package registry"]
fn finds_an_attack_by_xor() {
    check_against_verify("tests/npa/xor_mask.capsl");
}

#[test]
#[ignore = "needs Maude-NPA, which is in no package registry"]
fn agrees_with_verify_on_each_kind_of_goal() {
    for file in fs::read_dir(root().join("tests/npa/cases")).unwrap() {
        check_against_verify(&format!("tests/npa/cases/{}.capsl", stem(&file.unwrap().path())));
    }
    check_against_verify("specs/pitfalls/paired-key-has-no-half.capsl");
    check_against_verify("specs/pitfalls/zero-as-key.capsl");
}

#[test]
#[ignore = "needs Maude-NPA, which is in no package registry"]
fn the_words_of_maude_and_of_the_tool_work_as_names() {
    let text = export("tests/fixtures/maude_words.capsl").unwrap().text;
    let (modules, _) = text.rsplit_once("endm\n").unwrap();
    assert_eq!(verdicts(&format!("{modules}endm\n")), [""; 0]);
}
