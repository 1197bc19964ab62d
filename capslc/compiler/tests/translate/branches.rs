//! `IF`, `INCLUDE` and the owners of actions.

use crate::check;

#[test]
fn each_role_that_sends_first_tests() {
    check(
        "each_role_that_sends_first_tests",
        "
        PROTOCOL P; VARIABLES A, B, C: Principal; Mode: Nat; ASSUMPTIONS HOLDS A: B, C, Mode;
        MESSAGES A -> B: A, Mode; IF Mode > 1 THEN B -> A: 1; ELSE A -> C: A; ENDIF; GOALS ALIVE A: C; ALIVE A: B; END;",
    );
}

#[test]
fn without_else_a_run_stops() {
    check(
        "without_else_a_run_stops",
        "
        PROTOCOL P; VARIABLES A, B: Principal; N: Nat; ASSUMPTIONS HOLDS A: B, N;
        MESSAGES A -> B: A, N; IF N <= 9 THEN B -> A: N ENDIF END;",
    );
}

#[test]
fn slots_keep_their_places_on_all_paths() {
    check(
        "slots_keep_their_places_on_all_paths",
        "
        PROTOCOL P; VARIABLES A, B: Principal; Mode: Nat; M, N: Nonce, CRYPTO; ASSUMPTIONS HOLDS A: B, Mode;
        MESSAGES IF Mode = 1 THEN A -> B: 1, M; ELSE IF Mode = 2 THEN A -> B: 2, N; ELSE A -> B: 3, N, M; ENDIF; ENDIF;
        GOALS SECRET M; END;",
    );
}

#[test]
fn actions_follow_the_next_sender_into_a_subprotocol() {
    check(
        "actions_follow_the_next_sender_into_a_subprotocol",
        "
        PROTOCOL P; VARIABLES A, B: Principal; H: Skey; ASSUMPTIONS HOLDS A: B;
        MESSAGES A -> B: A; / H = sha(A); INCLUDE Q; END;
        PROTOCOL Q; IMPORTS P; MESSAGES A -> B: H; END;",
    );
}

#[test]
fn an_action_before_branches_with_two_senders() {
    check(
        "an_action_before_branches_with_two_senders",
        "
        PROTOCOL P; VARIABLES A, B: Principal; N: Nat; H: Skey; ASSUMPTIONS HOLDS A: B, N;
        MESSAGES A -> B: A, N; / H = sha(A); IF N = 1 THEN A -> B: 1; ELSE B -> A: 2; ENDIF; END;",
    );
}

#[test]
fn the_goals_of_a_subprotocol_apply_on_its_paths() {
    check(
        "the_goals_of_a_subprotocol_apply_on_its_paths",
        "
        PROTOCOL P; VARIABLES A, B: PKUser; K: Skey, FRESH; Mode: Nat; ASSUMPTIONS HOLDS A: B, Mode;
        MESSAGES A -> B: {A, K, Mode}pk(B); / IF Mode = 1 THEN INCLUDE Keep; ELSE INCLUDE Drop; ENDIF; END;
        PROTOCOL Keep; IMPORTS P; VARIABLES Doc: Atom; L: Skey; DENOTES L = sha({K, 1});
        ASSUMPTIONS HOLDS A: Doc; HOLDS B: K; NOT(A = B); MESSAGES A -> B: {Doc}L; GOALS SECRET K; SECRET L; END;
        PROTOCOL Drop; IMPORTS P; VARIABLES L: Skey; DENOTES L = sha({K, 2}); MESSAGES A -> B: K, L; END;",
    );
}

#[test]
fn a_subprotocol_included_twice() {
    check(
        "a_subprotocol_included_twice",
        "
        PROTOCOL P; VARIABLES A, B: Principal; Mode: Nat; ASSUMPTIONS HOLDS A: B, Mode;
        MESSAGES A -> B: A, Mode; IF Mode = 1 THEN INCLUDE Q; ELSE B -> A: 0; INCLUDE Q; ENDIF; END;
        PROTOCOL Q; IMPORTS P; VARIABLES N: Nonce; MESSAGES B -> A: N; PROVE ALIVE B: A; END;",
    );
}

#[test]
fn an_undefined_subprotocol_leaves_goals_open() {
    check(
        "an_undefined_subprotocol_leaves_goals_open",
        "
        PROTOCOL P; VARIABLES A, B: PKUser; M, N: Nonce, CRYPTO; CONSTANTS Later: Pspec; ASSUMPTIONS HOLDS A: B;
        MESSAGES A -> B: {A, N}pk(B); INCLUDE Later; GOALS SECRET N; SECRET M; PRECEDES B: A | M; END;",
    );
}

#[test]
fn branches_may_give_the_same_variables_or_any_principal() {
    check(
        "branches_may_give_the_same_variables_or_any_principal",
        "
        PROTOCOL P; VARIABLES A, B: Principal; Mode: Nat; K, L: Skey; ASSUMPTIONS HOLDS A: B, Mode, K;
        MESSAGES IF Mode = 1 THEN INCLUDE Q; ELSE INCLUDE R; ENDIF; END;
        PROTOCOL Q; IMPORTS P; ASSUMPTIONS HOLDS B: A, K; HOLDS A: L; MESSAGES A -> B: {A, L}K; END;
        PROTOCOL R; IMPORTS P; ASSUMPTIONS HOLDS B: K; MESSAGES A -> B: A, {Mode}K; END;",
    );
}

#[test]
fn branches_must_agree_on_a_principal_that_an_assumption_names() {
    check(
        "branches_must_agree_on_a_principal_that_an_assumption_names",
        "
        PROTOCOL P; VARIABLES A, B, S: Principal; Mode: Nat; CONSTANTS Kdc: Principal;
        ASSUMPTIONS HOLDS A: B, Mode; HOLDS B: A, S; S = Kdc;
        MESSAGES IF Mode = 1 THEN INCLUDE Q; ELSE A -> B: A; B -> A: S; ENDIF; END;
        PROTOCOL Q; IMPORTS P; ASSUMPTIONS HOLDS A: S; MESSAGES A -> B: S; END;",
    );
}
