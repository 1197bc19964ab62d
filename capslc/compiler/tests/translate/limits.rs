//! Small texts that stand for huge protocols are refused before anything is written out.

use capslc_compiler::compile_text;

use crate::compile_valid;

fn numbered(count: usize, line: impl Fn(usize, usize) -> String) -> String {
    (1..=count).map(|number| line(number, number - 1)).collect()
}

fn protocol(variables: usize, declarations: &str, steps: &str) -> String {
    let variables = numbered(variables, |n, _| format!(", V{n}"));
    format!(
        "PROTOCOL P; VARIABLES A, B: Principal; V0{variables}: Field; {declarations}
         ASSUMPTIONS HOLDS A: B, V0; MESSAGES {steps} END;"
    )
}

#[track_caller]
fn refused(text: &str, cause: &str) {
    let compiled = compile_text(text);
    let error = compiled.diagnostics.iter().find(|diagnostic| diagnostic.is_error()).expect("an error");
    assert!(error.code == "E0116" && error.message.contains(cause), "{}", error.message);
}

#[test]
fn definitions_and_assignments_that_double() {
    for (pair, cause) in [("[#, #]", "100000 names"), ("{#, #}", "256 levels"), ("#", "256 levels")] {
        let chain = numbered(300, |n, last| format!("V{n} = {};", pair.replace('#', &format!("V{last}"))));
        refused(&protocol(300, &format!("DENOTES {chain}"), "A -> B: V300;"), cause);
        refused(&protocol(300, "", &format!("{chain} A -> B: V300;")), cause);
    }
}

#[test]
fn axioms_that_double() {
    let laws = "TYPESPEC T; FUNCTIONS d(Field): List; VARIABLES X: Field; AXIOMS d(X) = [X, X]; END;";
    let nested = format!("A -> B: {}V0{};", "d(".repeat(60), ")".repeat(60));
    refused(&(laws.to_owned() + &protocol(0, "IMPORTS T;", &nested)), "100000 names");
}

#[test]
fn subprotocols_that_double() {
    let part = |n: usize, last: usize| {
        let next = format!("A -> B: A; INCLUDE Q{n};");
        format!("PROTOCOL Q{last}; IMPORTS P; MESSAGES IF V0 = {n} THEN {next} ELSE {next} ENDIF; END;")
    };
    let parts = numbered(60, part) + "PROTOCOL Q60; IMPORTS P; MESSAGES A -> B: A; END;";
    refused(&(protocol(0, "", "A -> B: A, V0; INCLUDE Q0;") + &parts), "4096 paths");
}

#[test]
fn many_uses_of_a_large_definition() {
    let chain = numbered(15, |n, last| format!("V{n} = [V{last}, V{last}];"));
    refused(&protocol(15, &format!("DENOTES {chain}"), &"A -> B: V15;".repeat(100)), "4000000 names");
}

#[test]
fn a_long_protocol_is_within_the_limits() {
    let compiled = compile_valid(&protocol(0, "", &"A -> B: A, V0; B -> A: sha(V0);".repeat(1000)));
    assert_eq!(compiled.specs[0].rules.len(), 2 + 2001);
}
