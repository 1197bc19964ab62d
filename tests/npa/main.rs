//! The Maude-NPA export. The tests in `tool` run Maude-NPA itself.

mod tool;

use std::fs;

use capsl_peers::library::{compile, load, root};
use cil::export::{Export, ExportError};

/// The export of the protocol in this file of the repository.
fn export(file: &str) -> Result<Export, ExportError> {
    cil_npa::export(&load(&root().join(file)).unwrap())
}

#[track_caller]
fn check_snapshot(case: &str, file: &str) {
    let capsl = fs::read_to_string(root().join(file)).unwrap();
    insta::assert_snapshot!(case, format!("{capsl}\n=== exports to ===\n{}", export(file).unwrap().text));
}

#[test]
fn snapshots() {
    check_snapshot("nspk", "specs/classic/nspk.capsl");
    check_snapshot("diffie_hellman", "specs/features/dh_plain.capsl");
    check_snapshot("xor", "specs/features/xor_nsl.capsl");
}

#[test]
fn a_goal_that_depends_on_time_is_left_out_with_a_warning() {
    let warnings = export("specs/features/despite_key_transport.capsl").unwrap().warnings;
    assert_eq!(warnings.len(), 4);
    assert!(warnings.iter().all(|warning| warning.contains("DESPITE LATER") && warning.contains("is left out")));
}

#[test]
fn an_environment_is_left_out_with_a_warning() {
    let warnings = export("specs/lecture/nspk_test.capsl").unwrap().warnings;
    assert_eq!(warnings, ["environment Test is left out: Maude-NPA checks the open scenario"]);
}

#[test]
fn what_strands_cannot_say_is_refused_by_name() {
    let error = export("specs/features/less_than_signed.capsl").unwrap_err().to_string();
    assert!(error.starts_with("Maude-NPA cannot express the comparison"), "{error}");

    let capsl = "PROTOCOL P; VARIABLES A, B: Principal; C: PKUser; X: Field; DENOTES C = X; ASSUMPTIONS HOLDS A: B, X;
        MESSAGES A -> B: X, pk(C); END;";
    let error = cil_npa::export(&compile(&root().join("p.capsl"), capsl.into()).unwrap()).unwrap_err().to_string();
    assert!(error.ends_with("`pk(X)`, whose argument may not be of type PKUser"), "{error}");
}
