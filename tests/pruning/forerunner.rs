//! Each attack has two runs of the checked role, and the first to get to the goal does not break it.

use super::*;

#[test]
fn the_first_run_has_an_exposed_principal() {
    protocol(
        "V: Atom; ASSUMPTIONS HOLDS A: B; HOLDS B: A, C;
         MESSAGES A -> B: N, 1%{A, N}sk(C); B -> A: {A, N}sk(B)%V; GOALS ALIVE A: B;",
    )
    .is_attacked();
}

#[test]
fn the_first_run_has_another_peer() {
    protocol(
        "V: Atom; CONSTANTS Bob: PKUser; ASSUMPTIONS HOLDS A: B; HOLDS B: A; BELIEVES B: B = Bob;
         MESSAGES B -> A: 1; A -> B: 2;
           IF A = B THEN B -> A: 3, mac(L, 1)%V; ELSE B -> A: 4; A -> B: 1%mac(L, 1); ENDIF;
         GOALS ALIVE A: B;",
    )
    .is_attacked();
}

#[test]
fn the_first_run_has_another_value() {
    protocol(
        "V: Atom; ASSUMPTIONS HOLDS A: B; HOLDS B: A;
         MESSAGES A -> B: N, {A, B, N}K; B -> A: M, {A, B, M}K%V; GOALS PRECEDES A: B | N;",
    )
    .is_attacked();
}

#[test]
fn the_other_run_stops_short_of_the_goal() {
    protocol(
        "V: Atom; ASSUMPTIONS HOLDS A: B; HOLDS B: A; BELIEVES B: NOT(A = B);
         MESSAGES B -> A: M, {A, B, M}K%V; A -> B: N, 1%{A, B, N}K; NOT(N = M); GOALS ALIVE A: B;",
    )
    .is_attacked();
}

#[test]
fn the_first_run_does_not_meet_the_terms_of_the_loss() {
    protocol(
        "V: Atom; ASSUMPTIONS HOLDS A: B; HOLDS B: A, C;
         MESSAGES A -> B: 1;
           IF B = C THEN B -> A: 2; A -> B: 1%{A}sk(C); B -> A: mac(L, {A, C})%V;
           ELSE B -> A: 3; A -> B: 1%mac(L, {A, C}); ENDIF;
         GOALS ALIVE A: B DESPITE EXPOSED C;",
    )
    .is_attacked();
}
