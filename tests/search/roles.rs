//! What a role checks and learns, where that decides a verdict.

use super::*;

#[test]
fn an_assumption_binds_a_partner_that_the_role_never_names() {
    let source = |assumed: &str| {
        format!(
            "PROTOCOL P; CONSTANTS Kdc: Principal; VARIABLES A, S: Principal; B: PKUser; N: Nonce, CRYPTO; Kbs: Skey;
             ASSUMPTIONS HOLDS A: B; HOLDS B: Kbs; HOLDS S: B, Kbs; {assumed}
             MESSAGES S -> B: {{B}}Kbs; A -> B: {{N}}pk(B); B -> S: {{N, B}}Kbs; GOALS BELIEVES A: SECRET N; END;"
        )
    };
    assert_eq!(summary(&source(""), Options::default()), ["attack of 2"]);
    assert_eq!(summary(&source("S = Kdc;"), Options::default()), ["proved"]);
}

#[test]
fn a_role_learns_what_it_finds_on_reading_a_kept_part_again() {
    let source = "TYPESPEC T; FUNCTIONS aead(Skey, Field, Field): Atom; VARIABLES K: Skey; H, X: Field;
        AXIOMS INVERT aead(K, H, X): H; INVERT aead(K, H, X): X | K; END;
        PROTOCOL P; IMPORTS T; VARIABLES A, B: PKUser; M: Nonce, CRYPTO; K: Skey, FRESH; ASSUMPTIONS HOLDS A: B;
        MESSAGES A -> B: A, {aead(K, A, M)}sk(A); A -> B: A, {K}pk(B), {aead(K, A, M)}sk(A); GOALS SECRET M; END;";
    assert_eq!(summary(source, Options::default()), ["proved", "attack of 2"]);
}

#[test]
fn a_test_recomputes_a_kept_part_on_either_side() {
    for test in ["C = enc(pk(B), M, R)", "enc(pk(B), M, R) = C"] {
        let source = format!(
            "TYPESPEC T; FUNCTIONS enc(Pkey, Field, Nonce): Atom; VARIABLES U: PKUser; X: Field; R: Nonce;
             AXIOMS INVERT enc(pk(U), X, R): X | sk(U); END;
             PROTOCOL P; IMPORTS T; VARIABLES A, B: PKUser; M, R: Nonce, CRYPTO; C: Atom; ASSUMPTIONS HOLDS A: B;
             MESSAGES A -> B: A, {{B, enc(pk(B), M, R)%C}}sk(A); enc(pk(B), M, R) = C; / A -> B: R; {test};
             GOALS PRECEDES A: B | M, R; END;"
        );
        assert_eq!(summary(&source, Options::default()), ["proved"], "{test}");
    }
}

#[test]
fn an_included_protocol_cannot_define_a_variable_that_has_a_value() {
    let diagnostics = |definition: &str| {
        capslc_compiler::compile_text(&format!(
            "PROTOCOL P; CONSTANTS Kdc: Principal; VARIABLES A, B: Principal; Na: Nonce; K: Skey; T: Atom;
             ASSUMPTIONS HOLDS A: B, K; HOLDS B: A; MESSAGES A -> B: Na, {{Na}}K%T; INCLUDE Q; END;
             PROTOCOL Q; IMPORTS P; DENOTES {definition}; MESSAGES B -> A: Na; END;"
        ))
        .render_diagnostics()
    };
    for definition in ["K = sha(Na)", "B = Kdc", "T = sha(Na)"] {
        assert!(diagnostics(definition).contains("E0113"), "{definition}");
    }
    assert_eq!(diagnostics("T = {Na}K"), "");
}

#[test]
fn a_condition_that_no_equation_can_meet_draws_a_warning() {
    let warns = |condition: &str| {
        let compiled = capslc_compiler::compile_text(&format!(
            "TYPESPEC T; FUNCTIONS ok(Field): Boolean; known(Field): Boolean; VARIABLES X: Field; AXIOMS ok(sha(X)) = true; END;
             PROTOCOL P; IMPORTS T; VARIABLES A, B: PKUser; N: Nonce; H: Skey; ASSUMPTIONS HOLDS A: B; HOLDS B: A;
             MESSAGES A -> B: sha(A)%H; IF {condition} THEN B -> A: N; ENDIF; END;"
        ));
        assert!(!compiled.has_errors(), "{}", compiled.render_diagnostics());
        compiled.render_diagnostics().contains("W0111")
    };
    assert_eq!(["known(H)", "ok(H) = false", "NOT(known(H))", "H = sha(N)"].map(warns), [true; 4]);
    assert_eq!(["ok(H)", "NOT(ok(H))", "not(ok(H))", "NOT(H = sha(N))"].map(warns), [false; 4]);
}
