//! Rule 9: which agents are interchangeable.

use super::*;

#[test]
fn an_agent_that_waits_is_no_twin_of_a_free_one() {
    keeping_n("", "A -> B: {N}K; B -> A: N;")
        .environment(&format!("{ALICE_AND_BOB} AGENT A2 HOLDS A = Alice; B = Bob; ORDER (B1; A1);"))
        .is_attacked();
}

#[test]
fn an_agent_that_is_waited_for_is_no_twin_of_a_free_one() {
    // C1 lets only one agent finish, and that must be A2.
    protocol(
        "ASSUMPTIONS HOLDS A: B, C; HOLDS B: C;
         MESSAGES A -> C: M; C -> A: {M}L; A -> B: {N}K; B -> C: N%T; GOALS BELIEVES A: SECRET N;",
    )
    .environment(
        "AGENT A1 HOLDS A = Alice; B = Bob; C = Bob; AGENT A2 HOLDS A = Alice; B = Bob; C = Bob;
         AGENT B1 HOLDS B = Bob; C = Bob; AGENT C1 HOLDS C = Bob; ORDER (A2; B1);",
    )
    .is_attacked();
}
