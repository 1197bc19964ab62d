//! When `INJECTIVE` is proved, and when it is not.

use super::*;

#[test]
fn a_replay_takes_two_runs_and_one_partner() {
    assert_eq!(summary(&library("features/ladder_precedes"), Options::default()), ["proved", "proved", "attack of 3"]);
}

#[test]
fn a_challenge_that_the_goal_does_not_name_still_makes_it_injective() {
    let source = "PROTOCOL Tied; VARIABLES A, B: PKUser; N: Nonce; H: Skey; ASSUMPTIONS HOLDS B: A;
        MESSAGES B -> A: B, sha(N)%H; A -> B: {B, H%sha(N)}sk(A); GOALS INJECTIVE PRECEDES A: B; END;";
    assert_eq!(summary(source, Options::default()), ["proved"]);
}

#[test]
fn two_partners_for_two_runs_do_not_prove_injectivity() {
    // Each run of B wants two different signatures, so it takes three runs of B to outnumber the runs of A.
    let source = "PROTOCOL Twice; VARIABLES A, B: PKUser; N, M: Nonce; ASSUMPTIONS HOLDS A: B;
        MESSAGES A -> B: A, {B, N}sk(A), {B, N%M}sk(A); NOT(N = M); GOALS INJECTIVE PRECEDES A: B; END;";
    assert_eq!(summary(source, Options::default()), ["attack of 5"]);
}

#[test]
fn a_partner_that_names_the_last_run_does_not_make_it_injective_despite_an_old_key() {
    // A run of B that began before K leaked is given the V of a later run. It takes many runs of C to get that far.
    let sealed = (0..24).fold("W".to_owned(), |inner, _| format!("e(L, {inner})"));
    let source = format!(
        "TYPESPEC E; FUNCTIONS e(Skey, Field): Atom; VARIABLES U: Skey; F: Field; AXIOMS INVERT e(U, F): F | U; END;
         PROTOCOL Late; IMPORTS E; VARIABLES A, B, C: Principal; Kab: Skey; K: Skey, FRESH; V: Timestamp;
         N: Nonce, CRYPTO; X: Field; CONSTANTS L, W: Skey, CRYPTO;
         ASSUMPTIONS HOLDS A: B, Kab; HOLDS B: Kab, A, C; HOLDS C: A;
         MESSAGES B -> A: N; A -> B: {{A, B, N, K}}Kab, V, mac(K, V); PROVE INJECTIVE PRECEDES A: B | V DESPITE OLD K;
         B -> C: {sealed}%e(L, X); C -> A: X%W; END;"
    );
    let spec = &capslc_compiler::compile_text(&source).specs[0];
    let outcome = cil_search::verify(spec, &Options { timeout: Duration::from_secs(2), ..Options::default() }).unwrap();
    assert!(!matches!(outcome.results[0].verdict, Verdict::Proved));
}

#[test]
fn a_goal_that_a_tie_proves_waits_for_nothing_else() {
    let source = "PROTOCOL Certified; CONSTANTS Kdc: PKUser;
        VARIABLES A, B, S: PKUser; Na, Nb: Nonce, CRYPTO; K: Skey, FRESH; Pa, Pb: Pkey;
        ASSUMPTIONS HOLDS A: B, S; HOLDS B: S; S = Kdc;
        MESSAGES A -> S: A, B; S -> A: {B, pk(B)%Pb}sk(S); A -> B: {Na, A}Pb%{Na, A}pk(B); B -> S: B, A, {Na}pk(S);
        S -> B: {A, pk(A)%Pa}sk(S), {{Na, K, A, B}sk(S)}pk(B);
        B -> A: {{Na, K, A, B}sk(S), Nb}Pa%{{Na, K, A, B}sk(S), Nb}pk(A); A -> B: {Nb}K;
        GOALS INJECTIVE PRECEDES A: B | K; END;";
    assert_eq!(summary(source, Options::default()), ["proved"]);
}

#[test]
fn two_branches_may_make_one_value_of_their_fresh_ones() {
    let source = "PROTOCOL Sorted; VARIABLES A, B: PKUser; N, X: Nonce, CRYPTO; V: Atom;
        ASSUMPTIONS HOLDS A: B; HOLDS B: A; MESSAGES B -> A: N; A -> B: X;
        IF N < X THEN V = [N, X]; B -> A: V; A -> B: {A, B, V}sk(A); ELSE V = [X, N]; B -> A: V; A -> B: {A, B, V}sk(A); ENDIF;
        GOALS INJECTIVE PRECEDES A: B | V; END;";
    assert_eq!(summary(source, Options::default()), ["attack of 3"]);
}
