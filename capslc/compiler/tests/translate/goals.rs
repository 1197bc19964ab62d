//! Where assumptions and goals apply, and the joins that they forbid.

use crate::check;

#[test]
fn sends_in_a_row_are_joined() {
    check(
        "sends_in_a_row_are_joined",
        "
        PROTOCOL P; VARIABLES A, B: PKUser; M, N: Nonce, CRYPTO; ASSUMPTIONS HOLDS A: B;
        MESSAGES A -> B: {A, M}pk(B); A -> B: {N}pk(B); GOALS SECRET M; PRECEDES A: B | M; END;",
    );
}

#[test]
fn no_join_hides_a_partner_that_stops_early() {
    check(
        "no_join_hides_a_partner_that_stops_early",
        "
        PROTOCOL P; VARIABLES A, B: PKUser; M, N: Nonce, CRYPTO; ASSUMPTIONS HOLDS A: B;
        MESSAGES A -> B: A, {M}sk(A); A -> B: {N}sk(A); GOALS PRECEDES A: B | N; END;",
    );
}

#[test]
fn no_join_hides_a_principal_gained_after_a_send() {
    check(
        "no_join_hides_a_principal_gained_after_a_send",
        "
        PROTOCOL P; VARIABLES A, B, C: Principal; N: Nonce, CRYPTO; FUNCTIONS home(Principal): Principal;
        ASSUMPTIONS HOLDS A: B; MESSAGES A -> B: N; / C = home(B); A -> C: A; GOALS BELIEVES A: SECRET N; END;",
    );
}

#[test]
fn an_assumption_does_not_reach_back_past_a_proof() {
    check(
        "an_assumption_does_not_reach_back_past_a_proof",
        "
        PROTOCOL P; VARIABLES A, B: Principal; ASSUMPTIONS HOLDS A: B;
        MESSAGES A -> B: A; PROVE NOT(A = B); ASSUME NOT(A = B); B -> A: B; GOALS NOT(A = B); END;",
    );
}

#[test]
fn assumptions_of_every_kind() {
    check(
        "assumptions_of_every_kind",
        "
        PROTOCOL P; VARIABLES A, B, S: Principal; K: Skey; N: Nat; CONSTANTS Kdc: Principal;
        ASSUMPTIONS HOLDS A: B, S, K, N; HOLDS B: K; S = Kdc; BELIEVES B: IF N < 5 THEN A = B ELSE N >= 7 ENDIF;
        SECRET K; KNOWS A: HOLDS B: K; MESSAGES A -> B: A, N; A -> S: A; END;",
    );
}

#[test]
fn a_definition_of_a_role_fixes_who_plays_it() {
    check(
        "a_definition_of_a_role_fixes_who_plays_it",
        "
        PROTOCOL P; VARIABLES A, S: PKUser; N: Nonce, CRYPTO; CONSTANTS Kdc: PKUser; DENOTES S = Kdc;
        MESSAGES A -> S: {A, N}pk(S); S -> A: {N}sk(S); GOALS PRECEDES S: A | N; END;",
    );
}

#[test]
fn a_secret_with_listed_principals() {
    check(
        "a_secret_with_listed_principals",
        "
        PROTOCOL P; VARIABLES A, B, C, S: Principal; K: Skey, FRESH; ASSUMPTIONS HOLDS S: A, C; HOLDS A: B;
        MESSAGES S -> A: K; S -> C: K; A -> B: A, K; GOALS SECRET K: A, B; END;",
    );
}

#[test]
fn goals_that_cannot_be_checked() {
    check(
        "goals_that_cannot_be_checked",
        "
        PROTOCOL P; VARIABLES A, B, C: Principal; M, N: Nonce; H: Skey; Mode: Nat; ASSUMPTIONS HOLDS A: B, C, Mode;
        MESSAGES A -> B: A, Mode, sha(M)%H;
        PROVE ALIVE B: A;
        PROVE SECRET N;
        IF Mode = 1 THEN B -> A: N; ELSE B -> A: 0; ENDIF;
        GOALS
        HOLDS A: N;
        HOLDS B: M;
        M = H;
        AGREE A: M;
        AGREE A, B: M;
        SECRET N DESPITE LATER C;
        END;",
    );
}

#[test]
fn a_name_that_a_role_computes_at_the_start_is_not_its_parameter() {
    let compiled = crate::compile_valid(
        "PROTOCOL P; VARIABLES A, S: Principal; CONSTANTS Kdc: Principal; DENOTES S = Kdc; MESSAGES A -> S: A; END;",
    );
    let roles = cil::roles::Roles::new(&compiled.specs[0]).unwrap();
    let parameters = roles.played_by("A").unwrap().parameters.iter().map(|parameter| parameter.variable.as_str());
    assert_eq!(parameters.collect::<Vec<_>>(), ["A"]);
}

#[test]
fn a_role_does_not_agree_with_itself() {
    let text = "PROTOCOL P; VARIABLES A, B: Principal; N: Nonce; ASSUMPTIONS HOLDS A: B;
                MESSAGES A -> B: A, N; GOALS AGREE A, B, A: N; END;";
    assert_eq!(capslc_compiler::compile_text(text).diagnostics[0].code, "E0125");
}

#[test]
fn a_goal_cannot_expose_a_principal_that_its_role_has_yet_to_learn() {
    let text = |steps: &str| {
        format!(
            "PROTOCOL P; CONSTANTS Ca: Principal; VARIABLES A, B, S: Principal; N: Nonce; ASSUMPTIONS HOLDS A: B;
             MESSAGES A -> B: A, N; {steps} B -> A: B; END;"
        )
    };
    let goal = "PROVE PRECEDES A: B | N DESPITE EXPOSED S;";
    assert_eq!(capslc_compiler::compile_text(&text(&format!("{goal} S = Ca;"))).diagnostics[0].code, "E0124");
    assert!(!capslc_compiler::compile_text(&text(&format!("S = Ca; {goal}"))).has_errors());
}
