//! The exports on PVS itself.

use std::collections::BTreeMap;
use std::fs;
use std::process::{Command, Stdio};

use capsl_peers::library::{root, stem};

use crate::{formulas, theories, theory};

/// The seconds that one proof may take.
const LIMIT: f64 = 60.0;

/// What PVS says of a theory that it has type-checked.
struct Summary {
    /// The status of each formula and type-correctness condition, such as `proved - complete` or `untried`.
    statuses: BTreeMap<String, String>,
    /// The seconds that the slowest proof took.
    slowest: f64,
}

impl Summary {
    fn of(theory: &str) -> Summary {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("export.pvs"), theory).unwrap();
        let mut proveit = Command::new("timeout");
        proveit.args(["1800", "proveit", "-i", "-s", "-l", "export.pvs"]).current_dir(&folder).stdin(Stdio::null());
        let output = proveit.output().unwrap();
        assert!(matches!(output.status.code(), Some(0 | 142)), "{output:?}");

        let read = |file: &str| fs::read_to_string(folder.path().join(file)).unwrap();
        let status = |line: &str| {
            let (name, rest) = line.strip_prefix("    ")?.split_once('.')?;
            Some((name.to_owned(), rest.trim_start_matches('.').split_once('[')?.0.trim().to_owned()))
        };
        let seconds = |line: &str| line.strip_suffix(" cpu seconds")?.rsplit(' ').next()?.parse::<f64>().ok();
        Summary {
            statuses: read("export.summary").lines().filter_map(status).collect(),
            slowest: read("export.log").lines().filter_map(seconds).reduce(f64::max).unwrap(),
        }
    }

    /// The formulas that are not proved, or whose proofs rest on one that is not.
    fn unproved(&self) -> Vec<&str> {
        let unproved = self.statuses.iter().filter(|(_, status)| *status != "proved - complete");
        unproved.map(|(name, _)| name.as_str()).collect()
    }
}

/// PVS proves all but the conjectures, each within the limit.
fn check(file: &str, theory: &str) {
    let (summary, mut conjectures) = (Summary::of(theory), formulas(theory, "CONJECTURE"));
    conjectures.sort_unstable();
    assert_eq!(summary.unproved(), conjectures, "{file}");
    assert!(summary.slowest < LIMIT, "{file}");
    assert!(summary.statuses.contains_key("possibility") || theory.contains("Rewrite(past, evs)"), "{file}");
    let secrets = formulas(theory, "THEOREM").iter().filter(|name| name.starts_with("secret_")).count();
    println!("{file}: {secrets} secrecy goals proved, slowest proof {:.1} s", summary.slowest);
}

#[test]
#[ignore = "needs PVS's proveit on PATH"]
fn pvs_finishes_every_proof_for_the_classics() {
    theories("classic").for_each(|(file, theory)| check(&file, &theory));
}

#[test]
#[ignore = "needs PVS's proveit on PATH"]
fn pvs_finishes_every_proof_for_the_cases() {
    for file in fs::read_dir(root().join("tests/pvs/cases")).unwrap() {
        let file = format!("tests/pvs/cases/{}.capsl", stem(&file.unwrap().path()));
        check(&file, &theory(&file));
    }
}

/// NSPK gets the very script that proves the responder's secrecy in NSL. All else in its theory still goes through.
#[test]
#[ignore = "needs PVS's proveit on PATH"]
fn the_proof_for_nsl_fails_on_nspk() {
    const GOAL: &str = "secret_Nb_for_B";
    let (nsl, nspk) = (theory("specs/classic/nsl.capsl"), theory("specs/classic/nspk.capsl"));
    let script = &nsl[nsl.find(&format!("%|- {GOAL}: PROOF")).unwrap()..];
    let script = script.split_inclusive("%|- QED\n").next().unwrap();
    let summary = Summary::of(&nspk.replace("END NSPK_protocol", &format!("{script}END NSPK_protocol")));
    assert_eq!(summary.statuses[GOAL], "unfinished");
    assert_eq!(summary.statuses["traces_invariant"], "proved - complete");
    assert_eq!(summary.statuses["secret_Nb_for_A"], "proved - complete");
}
