//! Rule 6: which runs bear a claim out.

use super::*;

#[test]
fn a_run_that_has_taken_no_step_is_not_alive() {
    protocol("ASSUMPTIONS HOLDS A: B; A = B; MESSAGES PROVE ALIVE B: A; A -> B: A;").is_attacked();
}

#[test]
fn a_run_does_not_hold_what_it_has_yet_to_work_out() {
    protocol(
        "V: Skey; ASSUMPTIONS HOLDS A: B;
         MESSAGES A -> B: A, {B}sk(A); V = sha(A); B -> A: B; V = sha(A); A -> B: A; GOALS PRECEDES A: B | V;",
    )
    .is_attacked();
}

// In these, each run of B wants two runs of A, so it takes three runs of B to outnumber them.

#[test]
fn a_partner_that_names_some_run_is_not_tied_to_this_one() {
    protocol(
        "Z, W: Nonce; ASSUMPTIONS HOLDS B: A;
         MESSAGES B -> A: B, {N}K; A -> B: {B, Z}sk(A), {B, Z%W}sk(A); NOT(Z = W); GOALS INJECTIVE PRECEDES A: B;",
    )
    .is_attacked();
}

#[test]
fn a_value_that_fits_the_nonces_of_several_runs_names_none() {
    for value in ["sha({T, Y, U})", "sha(xor(Y, V))"] {
        protocol(&format!(
            "Z, W, Y: Nonce; H: Skey; V: Atom; ASSUMPTIONS HOLDS B: A;
             MESSAGES B -> A: B, Y, sha(Y)%H;
             A -> B: A%T, A%U, A%V, {{B, Z, H%{value}}}sk(A), {{B, Z%W, H%{value}}}sk(A); NOT(Z = W);
             GOALS INJECTIVE PRECEDES A: B;"
        ))
        .is_attacked();
    }
}
