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
    let named_in_one_branch =
        "PROTOCOL P; CONSTANTS Kdc: Principal; VARIABLES A, S: Principal; B: PKUser; N: Nonce, CRYPTO;
        Kbs: Skey; F: Nat; ASSUMPTIONS HOLDS A: B; HOLDS B: Kbs; HOLDS S: B, Kbs, F; S = Kdc;
        MESSAGES A -> B: {N}pk(B); / IF F = 1 THEN S -> B: {B}Kbs; B -> S: {N, B}Kbs; ELSE S -> B: {S, 1}Kbs; ENDIF;
        GOALS BELIEVES A: SECRET N; END;";
    assert_eq!(summary(named_in_one_branch, Options::default()), ["proved"]);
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
fn a_check_recomputes_a_kept_part_wherever_it_stands() {
    let hashed = "A -> B: {A, B, sha(enc(pk(B), M, R))}sk(A)";
    for test in ["C = enc(pk(B), M, R)", "enc(pk(B), M, R) = C", "sha(enc(pk(B), M, R)) = sha(C)", hashed] {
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
fn a_check_recomputes_a_kept_part_with_a_coin_from_the_same_message() {
    for (wrapper, verdict) in [("sha(PART)", "proved"), ("{PART}pk(A)", "proved"), ("{Q}sha(PART)", "attack of 2")] {
        let wrapped = wrapper.replace("PART", "enc(pk(B), M, R)");
        let source = format!(
            "TYPESPEC T; FUNCTIONS enc(Pkey, Field, Nonce): Atom; VARIABLES U: PKUser; X: Field; R: Nonce;
             AXIOMS INVERT enc(pk(U), X, R): X | sk(U); END;
             PROTOCOL P; IMPORTS T; VARIABLES A, B: PKUser; M, R, Q: Nonce, CRYPTO; ASSUMPTIONS HOLDS A: B;
             MESSAGES A -> B: A, {{B, enc(pk(B), M, R)}}sk(A); A -> B: R, {wrapped}; GOALS PRECEDES A: B | M, R; END;"
        );
        assert_eq!(summary(&source, Options::default()), [verdict], "{wrapped}");
    }
}

#[test]
fn an_included_protocol_cannot_define_a_variable_that_has_a_value() {
    let diagnostics = |definition: &str| {
        capslc_compiler::compile_text(&format!(
            "PROTOCOL P; CONSTANTS Kdc: Principal; VARIABLES A, B: Principal; Na: Nonce; K: Skey; T: Atom;
             ASSUMPTIONS HOLDS A: B, K; HOLDS B: A; MESSAGES A -> B: Na, {{Na}}K%T; INCLUDE Q; END;
             PROTOCOL Q; IMPORTS P; VARIABLES Nb: Nonce; DENOTES {definition}; MESSAGES B -> A: Nb; END;"
        ))
        .render_diagnostics()
    };
    for definition in ["K = sha(Na)", "B = Kdc", "T = sha(Na)", "T = sha(Nb)"] {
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
    assert_eq!(["known(H)", "ok(H) = false", "ok(H) AND known(H)", "H = sha(N)"].map(warns), [true; 4]);
    assert_eq!(["ok(H)", "NOT(known(H))", "not(ok(H))", "NOT(H = sha(N))"].map(warns), [false; 4]);
}

#[test]
fn what_compiles_but_is_not_what_it_seems_draws_a_warning() {
    let codes = |declarations: &str, messages: &str, environment: &str| {
        let compiled = capslc_compiler::compile_text(&format!(
            "TYPESPEC T; {declarations} END;
             PROTOCOL P; IMPORTS T; VARIABLES A, B: PKUser; N: Nonce, CRYPTO; C, Sig: Atom; DENOTES Sig = {{A, N}}sk(A);
             ASSUMPTIONS HOLDS A: B; MESSAGES {messages} END; ENVIRONMENT E; IMPORTS P; {environment} END;"
        ));
        assert!(!compiled.has_errors(), "{}", compiled.render_diagnostics());
        let text = compiled.render_diagnostics();
        ["W0110", "W0112", "W0113", "W0114"].into_iter().filter(|code| text.contains(code)).collect::<String>()
    };
    let plain = "A -> B: {N}pk(B)%C;";
    assert_eq!(codes("", plain, ""), "");
    assert_eq!(codes("", "A -> B: A, Sig;", ""), "W0110");
    assert_eq!(codes("", "A -> B: A, Sig; {A, N} = {Sig}pk(A);", ""), "");
    assert_eq!(codes("", "A -> B: A, Sig; {A, N}sk(A) = Sig;", ""), "");
    assert_eq!(codes("", "A -> B: A, Sig; B -> A: Sig;", ""), "");
    assert_eq!(codes("", plain, "CONSTANTS Eve: PKUser, EXPOSED; EXPOSED Eve;"), "");
    assert_eq!(codes("", "A -> B: {N}pk(B)%C; N = {C}'sk(B);", ""), "W0112");
    assert_eq!(codes("", plain, "DENOTES C = sha(1);"), "W0113");
    let own_cipher =
        "FUNCTIONS ek(PKUser): Pkey; open(Atom): Field; VARIABLES U: PKUser; X: Field; AXIOMS open(ped(ek(U), X)) = X;";
    assert_eq!(codes(own_cipher, plain, ""), "W0114");
}

#[test]
fn a_public_constant_opens_nothing() {
    let source = sealed("CONSTANTS Public: Pkey;", "{N}Public");
    assert!(capslc_compiler::compile_text(&source).render_diagnostics().contains("nothing undoes `Public`"));
}

#[test]
fn a_key_that_comes_from_a_kept_part_is_made_from_the_one_that_was_received() {
    let verdicts = |definition: &str, messages: &str, goals: &str| {
        let source = format!(
            "TYPESPEC T; FUNCTIONS enc(Pkey, Field, Nonce): Atom; VARIABLES U: PKUser; Y: Field; Q: Nonce;
             AXIOMS INVERT enc(pk(U), Y, Q): Y | sk(U); END;
             PROTOCOL P; IMPORTS T; VARIABLES A, B: PKUser; M: Nonce; R, X: Nonce, CRYPTO; K, Kab: Skey; {definition}
             ASSUMPTIONS HOLDS A: B, Kab; HOLDS B: A, Kab; MESSAGES {messages} GOALS {goals} END;"
        );
        summary(&source, Options::default())
    };
    let (secret, named) = ("BELIEVES B: SECRET X;", "DENOTES K = sha(enc(pk(B), M, R));");
    let forged = "A -> B: {enc(pk(B), M, R)}pk(B); A -> B: {R}Kab; A -> B: {X}K;";
    assert_eq!(verdicts(named, forged, secret), ["attack of 2"]);
    let sealed = "A -> B: {enc(pk(B), M, R)}Kab; A -> B: {R, X}sha(enc(pk(B), M, R));";
    assert_eq!(verdicts("", sealed, secret), ["proved"]);
}

#[test]
fn a_kept_part_is_not_checked_where_the_role_does_not_compare_it() {
    let part = "enc(pk(B), M, R)";
    let keyed = ["{X}KEY", "xor(X, KEY)", "X + KEY"].map(|field| field.replace("KEY", &format!("sha({part})")));
    for last in keyed.into_iter().chain([format!("seal(sha({part}), X, {part}, Coin)")]) {
        let source = format!(
            "TYPESPEC T; FUNCTIONS enc(Pkey, Field, Nonce): Atom; seal(Skey, Field, Atom, Nonce): Atom;
             VARIABLES U: PKUser; Y: Field; Q: Nonce; K: Skey; H: Atom;
             AXIOMS INVERT enc(pk(U), Y, Q): Y | sk(U); INVERT seal(K, Y, H, Q): Y | K; END;
             PROTOCOL P; IMPORTS T; VARIABLES A, B: PKUser; M, Coin: Nonce; R, X: Nonce, CRYPTO; Kab: Skey;
             ASSUMPTIONS HOLDS A: B, Kab; HOLDS B: A, Kab;
             MESSAGES A -> B: {{{part}}}pk(B); A -> B: {{R}}Kab; A -> B: {last}; GOALS BELIEVES B: SECRET X; END;"
        );
        assert_eq!(summary(&source, Options::default()), ["attack of 2"], "{last}");
    }
}

#[test]
fn an_assumption_binds_a_partner_that_a_run_can_finish_without_naming() {
    let source = "PROTOCOL P; CONSTANTS Kdc: Principal; VARIABLES A, S: Principal; B: PKUser; N: Nonce, CRYPTO;
        Kbs: Skey; F: Nat; ASSUMPTIONS HOLDS A: B; HOLDS B: Kbs; HOLDS S: B, Kbs, F; S = Kdc;
        MESSAGES S -> B: {B}Kbs; A -> B: {N}pk(B); B -> S: {N, B}Kbs; IF F = 1 THEN S -> S: 1; ELSE S -> B: {S, 1}Kbs; ENDIF;
        GOALS BELIEVES A: SECRET N; END;";
    assert_eq!(summary(source, Options::default()), ["proved"]);
}

#[test]
fn a_signature_under_a_certified_key_is_checked_as_the_error_advises() {
    let source = |signed: &str| {
        format!(
            "PROTOCOL P; VARIABLES A, B: PKUser; D: Pkey, FRESH; Dp: Pkey; K: Skey, FRESH; S: Atom; ASSUMPTIONS HOLDS A: B;
             MESSAGES A -> B: A, {{A, pub(D)%Dp}}sk(A), {signed}; GOALS SECRET K; END;"
        )
    };
    let error = capslc_compiler::compile_text(&source("{A}K, {{K}pk(B)}D%{{K}pk(B)}Dp")).render_diagnostics();
    assert!(error.contains("add the action `{K}pk(B) = {S}Dp;`"), "{error}");
    assert_eq!(summary(&source("{{K}pk(B)}D%S; {K}pk(B) = {S}Dp"), Options::default()), ["proved", "proved"]);
}

#[test]
fn an_error_says_how_to_check_a_signature_under_a_key_that_a_run_made() {
    let source = |signed: &str| {
        format!(
            "PROTOCOL P; VARIABLES A, B: PKUser; D: Pkey, FRESH; P: Pkey; N: Nonce; S: Atom; ASSUMPTIONS HOLDS A: B;
             MESSAGES A -> B: A, {{B, pub(D)%P}}sk(A), {signed}; GOALS PRECEDES A: B | N; END;"
        )
    };
    let error = capslc_compiler::compile_text(&source("{N}D")).render_diagnostics();
    assert!(error.contains("`P` that holds `pub(D)`") && error.contains("add the action `N = {S}P;`"), "{error}");
    assert_eq!(summary(&source("{N}D%S; N = {S}P"), Options::default()), ["proved"]);
}

#[test]
fn an_error_names_the_definition_that_hid_a_variable() {
    let errors = |key: &str| {
        let source = format!(
            "PROTOCOL P; VARIABLES A, B: PKUser; N: Nonce; C: Atom; DENOTES C = {{A, N}}{key}; ASSUMPTIONS HOLDS A: B;
             MESSAGES A -> B: C; B -> A: sha(A); END;"
        );
        capslc_compiler::compile_text(&source).render_diagnostics()
    };
    assert!(errors("pk(B)").contains("`A` is in `C`, which B could not compute"), "{}", errors("pk(B)"));
    assert!(errors("pk(A)").contains("E0117") && !errors("pk(A)").contains("is in `C`"));
}
