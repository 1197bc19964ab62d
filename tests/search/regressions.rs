//! Protocols at the edge of what one part of the search or the compiler allows for.

use super::*;

#[test]
fn the_horn_clauses_keep_a_long_attack_that_ends_in_a_decryption() {
    // Each run of B moves M one place forward, and gives what is in front to whoever asks.
    let source =
        "PROTOCOL Shift; VARIABLES A, B: PKUser; M: Nonce, CRYPTO; N, X1, X2, X3, X4, X5, X6: Nonce; T, U: Atom;
        ASSUMPTIONS HOLDS A: B;
        MESSAGES A -> B: A, {N%X1, N%X2, N%X3, N%X4, N%X5, M%X6}pk(B);
                 B -> A: {X1}pk(A)%T, {X2, X3, X4, X5, X6, X1}pk(B)%U;
        GOALS SECRET M; END;";
    assert_eq!(summary(source, Options::default()), ["attack of 7"]);
}

#[test]
fn the_horn_clauses_keep_the_items_of_a_pair_that_lies_too_deep_for_them() {
    for layers in 12..=14 {
        let sealed = (0..layers).fold("{N, M}".to_owned(), |inner, _| format!("e(K, {inner})"));
        let source = format!(
            "TYPESPEC E; FUNCTIONS e(Skey, Field): Atom; VARIABLES U: Skey; V: Field; AXIOMS INVERT e(U, V): V | U; END;
             PROTOCOL Peel; IMPORTS E; VARIABLES A, B: Principal; N, M: Nonce, CRYPTO; X, T: Field;
             CONSTANTS K: Skey, CRYPTO; ASSUMPTIONS HOLDS A: B;
             MESSAGES A -> B: {sealed}%e(K, X); B -> A: X%T; GOALS SECRET N; END;"
        );
        assert!(summary(&source, Options::default())[0].starts_with("attack"), "{layers}");
    }
}

#[test]
fn the_horn_clauses_keep_a_run_that_learns_from_its_own_fresh_value() {
    let sealed = (0..9).fold("N".to_owned(), |inner, _| format!("e(K, {inner})"));
    let source = format!(
        "TYPESPEC E; FUNCTIONS e(Skey, Field): Atom; VARIABLES U: Skey; F: Field; AXIOMS INVERT e(U, F): F | U; END;
         PROTOCOL Own; IMPORTS E; VARIABLES A, B: Principal; N: Nonce, CRYPTO; X, T: Field; V, W: Skey;
         CONSTANTS K: Skey, CRYPTO; ASSUMPTIONS HOLDS A: B;
         MESSAGES {{V, W}} = {{sha(N), sha({{N, A}})}}; A -> B: {sealed}%e(K, X); B -> A: X%T; GOALS SECRET N; END;"
    );
    assert_eq!(summary(&source, Options::default()), ["attack of 10"]);
}

#[test]
fn an_assumption_inside_an_if_binds_no_step_before_it() {
    for otherwise in ["", "ELSE B -> A: B;"] {
        let source = format!(
            "PROTOCOL P; VARIABLES A, B: PKUser; S: Nonce, CRYPTO; Kb: Pkey; ASSUMPTIONS HOLDS B: A; HOLDS A: B;
             MESSAGES B -> A: pk(B)%Kb; A -> B: {{S}}Kb%{{S}}pk(B);
               IF NOT(A = B) THEN ASSUME Kb = pk(B); B -> A: sha(S); {otherwise} ENDIF;
             GOALS BELIEVES A: SECRET S; END;"
        );
        assert_eq!(summary(&source, Options::default()), ["attack of 1"], "{otherwise}");
    }
}

#[test]
fn a_run_takes_no_step_after_the_loss_of_a_later_key() {
    // B would answer without its key being lost, if it could take that branch.
    for (assumption, verdict) in [("", "attack of 2"), ("BELIEVES B: F = 0;", "proved")] {
        let source = format!(
            "PROTOCOL P; VARIABLES A, B: PKUser; N1, N2: Nonce, CRYPTO; K: Skey; F: Nat; T: Atom;
             DENOTES K = sha({{N1, N2}}): A; ASSUMPTIONS HOLDS A: B; HOLDS B: F; {assumption}
             MESSAGES A -> B: {{A, N1}}pk(B), sha(N2)%T; IF F = 1 THEN B -> A: sha(N1); A -> B: N2; ELSE F = 0; ENDIF;
             GOALS BELIEVES A: SECRET K DESPITE LATER B; END;"
        );
        assert_eq!(summary(&source, Options::default()), [verdict]);
    }
}

#[test]
fn induction_settles_protocols_in_which_a_concatenation_can_grow_without_end() {
    let verdicts = summary(&library("classic/nsl"), untyped());
    let proved = verdicts.iter().map(|verdict| verdict == "proved");
    // A takes two of B's nonces for one, and so agrees with no run of B.
    assert!(proved.eq([true, true, true, true, true, true, false, true, false]), "{verdicts:?}");
    assert_eq!(summary(&library("classic/wide_mouthed_frog"), untyped())[0], "proved");
    assert_eq!(summary(&library("classic/ns_signature"), untyped())[0], "proved");
}

#[test]
fn a_wider_conjecture_still_covers_a_boolean() {
    let source =
        "PROTOCOL Vote; VARIABLES A, B: Principal; K: Skey; N: Nonce; FUNCTIONS vote(Skey, Nonce, Boolean): Atom;
        ASSUMPTIONS HOLDS A: B, K; HOLDS B: A, K; MESSAGES A -> B: N, vote(K, N, true); GOALS PRECEDES A: B | N; END;";
    assert_eq!(summary(source, Options { stress: true, ..Options::default() }), ["attack of 2"]);
}

#[test]
fn a_counter_that_runs_pass_back_and_forth_is_proved_by_induction() {
    let source = "PROTOCOL Counted; VARIABLES A, B: Principal; K: Skey; N: Nonce, CRYPTO;
        ASSUMPTIONS HOLDS A: B, K; HOLDS B: A, K;
        MESSAGES A -> B: {A, B, N}K; B -> A: {A, B, N + 1}K; A -> B: {A, B, N - 1}K; GOALS SECRET N; END;";
    assert_eq!(summary(source, Options::default()), ["proved", "proved"]);
}

#[test]
fn a_goal_behind_many_layers_is_reached_by_the_intended_execution() {
    let onion = (1..8).rev().fold("N".to_owned(), |inner, hop| format!("{{R{}, {inner}}}pk(R{hop})", hop + 1));
    let names = |stem: &str| (1..8).map(|n| format!("{stem}{n}")).collect::<Vec<_>>().join(", ");
    let relays = (1..8).map(|hop| format!("R{0} -> R{hop}: T{0}%{{R{1}, T{hop}}}pk(R{hop});", hop - 1, hop + 1));
    let (roles, tickets, relays) = (names("R"), names("T"), relays.collect::<String>());
    let source = format!(
        "PROTOCOL Onion; VARIABLES R0, {roles}, R8: PKUser; N: Nonce, CRYPTO; T0, {tickets}: Atom;
         ASSUMPTIONS HOLDS R0: {roles}, R8; HOLDS R8: R0;
         MESSAGES T0 = {onion}; {relays} R7 -> R8: T7; R8 -> R0: sha(T7)%sha(N); GOALS BELIEVES R0: N = N; END;"
    );
    assert_eq!(summary(&source, Options::default()), ["proved"]);
}
