//! The Maude export, on Debian's Maude.

mod agreement;
mod tool;

use cil::export::ExportError;

use crate::tool::{compile, maude, searches};

const NSPK: &str = include_str!("../../specs/lecture/nspk_test.capsl");
const LOWE: &str = "ENVIRONMENT Lowe; IMPORTS NSPK; CONSTANTS Alice, Bob: PKUser; Mallory: PKUser, EXPOSED;
    AGENT A1 HOLDS A = Alice; B = Mallory; AGENT B1 HOLDS B = Bob; END;";

fn export(capsl: &str) -> String {
    cil_maude::export(&compile(capsl)).unwrap().text
}

fn refusal(capsl: &str) -> String {
    let error = cil_maude::export(&compile(capsl)).unwrap_err();
    assert!(matches!(error, ExportError::Unsupported { .. }));
    error.to_string()
}

#[test]
fn snapshot_of_a_whole_file() {
    insta::assert_snapshot!(format!("{NSPK}\n=== exports to ===\n{}", export(NSPK)));
}

#[test]
fn snapshot_with_key_agreement_and_losses() {
    let capsl = include_str!("../../specs/features/dh_signed.capsl");
    let text = export(capsl);
    let own_modules = &text[text.find("mod DhSigned-TERMS").unwrap()..];
    insta::assert_snapshot!(format!("{capsl}\n=== exports, after the library modules, to ===\n{own_modules}"));
}

#[test]
fn the_model_checker_agrees_with_the_searches() {
    let despite = include_str!("../../specs/features/despite_key_transport.capsl");
    for capsl in [&format!("{NSPK}{LOWE}"), despite] {
        let text = export(capsl);
        let commands = text.lines().filter_map(|line| line.trim().strip_prefix("--- red "));
        let output = maude(&commands.fold(text.clone(), |text, command| format!("{text}red {command}\n")));
        let results = output.lines().filter_map(|line| line.strip_prefix("result "));
        let is_counterexample = |result: &str| match result {
            "Bool: true" => false,
            _ if result.starts_with("ModelCheckResult: counterexample(") => true,
            _ => panic!("the model checker gave {result}"),
        };
        let counterexamples: Vec<bool> = results.map(is_counterexample).collect();
        assert_eq!(counterexamples, searches(&output));
        assert!(counterexamples.contains(&true) && counterexamples.contains(&false));
    }
}

#[test]
fn a_protocol_without_goals_is_searched_for_a_finished_execution() {
    assert_eq!(searches(&maude(&export(include_str!("../../specs/lecture/ap50.capsl")))), [true]);
}

#[test]
fn the_words_of_maude_and_of_the_export_work_as_names() {
    let text = export(include_str!("../fixtures/maude_words.capsl"));
    assert!(text.contains("[Run : rolemod @ 0 | mod1, Known1]"), "{text}");
    assert_eq!(searches(&maude(&text)), [false, true, true, false]);
}

#[test]
fn a_goal_in_an_undefined_subprotocol_is_left_out_with_a_warning() {
    let capsl = "PROTOCOL P; VARIABLES A, B: PKUser; N: Nonce, CRYPTO; CONSTANTS Next: Pspec; ASSUMPTIONS HOLDS A: B;
        MESSAGES A -> B: A, {N}pk(B); INCLUDE Next; GOALS ALIVE A: B; END;";
    let export = cil_maude::export(&compile(capsl)).unwrap();
    assert_eq!(
        export.warnings,
        ["line 2: ALIVE A: B, for B is left out: only an undefined subprotocol could lead to it"]
    );
    assert_eq!(searches(&maude(&export.text)), [] as [bool; 0]);
}

#[test]
fn axioms_that_maude_cannot_follow_are_refused_by_name() {
    let with_axiom = |axiom: &str| {
        refusal(&format!(
            "TYPESPEC T; FUNCTIONS f(Field): Atom; g(Field): Atom; h(Field, Field): Atom; VARIABLES X, Y: Field;
            AXIOMS {axiom}; END;
            PROTOCOL P; IMPORTS T; VARIABLES A, B: Principal; ASSUMPTIONS HOLDS A: B; MESSAGES A -> B: A, g(A); END;"
        ))
    };
    assert!(with_axiom("IF X = Y THEN f(X) = g(Y) ENDIF").contains("is not a plain equation"));
    assert!(with_axiom("h(X, Y) = h(Y, X)").contains("`h(X, Y) = h(Y, X)`, which only permutes"));
    assert!(with_axiom("INVERT g(X): g(f(X))").contains("could apply for ever"));
}
