//! When a probe may skip the other cases of a goal.

use super::*;

#[test]
fn a_culprit_that_needs_more_runs_is_not_dead() {
    // With X = 1 the cipher has no source. With X = 2 it takes a run of A and one of C.
    let mut case = protocol(
        "X, Y: Nat; V: Field; ASSUMPTIONS HOLDS A: C; HOLDS C: B;
         MESSAGES A -> C: {4, 2%Y}K; C -> B: {2, Y, 1}K%T, {2, Y, 2}K%U, {2, Y, 3}K%{2, X, V}K;
         NOT(NOT(X = 1) AND NOT(X = 2)); GOALS BELIEVES B: X = 3;",
    );
    case.is_attacked();
    case.options.runs = Some(2);
    case.gives(&["stopped"]);
}

#[test]
fn a_cut_before_it_is_not_forgotten() {
    protocol(
        "FUNCTIONS k(Principal, Principal): Skey, SHARED; ASSUMPTIONS HOLDS A: B; HOLDS B: A;
         MESSAGES A -> B: e(k(A, B), N); IF A < B THEN B -> A: e(k(A, B), 2); ELSE ENDIF; GOALS PRECEDES A: B | N;",
    )
    .laws(CIPHER)
    .untyped()
    .is_attacked();
}
