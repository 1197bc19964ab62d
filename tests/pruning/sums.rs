//! The cases of a sum that the attacker knows.

use super::*;

/// It has a solution, X = 1 and Y = 2, but each variable is inside a hash.
const TANGLED: &str = "xor(xor(X, sha(Y)), xor(Y, sha(X))) = xor(xor(1, sha(1)), xor(2, sha(2)));";

#[test]
fn a_summand_is_built_from_what_another_run_reveals() {
    keeping_n(ATOMS, "A -> B: {M}K, xor(xor(N, sha(M)), sha({1, M}))%X; B -> A: M;").is_attacked();
}

#[test]
fn two_sums_of_one_form_are_two_readings() {
    keeping_n(
        ATOMS,
        "A -> B: xor(K, sha({1, L}))%X, xor(xor(sha({1, L}), sha({2, L})), N)%Y,
         xor(sha({2, L}), M)%Z, xor(M, K)%W;",
    )
    .is_attacked();
}

#[test]
fn the_attacker_sends_a_sum_before_it_knows_the_variable_in_it() {
    keeping_n(ATOMS, "A -> B: A; B -> A: sha(M)%T; A -> B: A%xor(X, M); B -> A: M%U, X; B -> A: {1, X}L; A -> B: N;")
        .is_attacked();
}

#[test]
fn a_variable_does_not_absorb_a_sum_that_has_its_hash() {
    keeping_n(ATOMS, "A -> B: A; B -> A: B%X; xor(X, sha(X)) = xor(A, sha(A)); A -> B: N;").is_attacked();
}

#[test]
fn a_hash_may_vanish_into_a_variable_that_it_does_not_contain() {
    keeping_n(ATOMS, &format!("A -> B: A; B -> A: B%X, B%Y; {TANGLED} A -> B: N;")).is_attacked();
    protocol(
        "Kab: Skey; S: Skey, FRESH; ASSUMPTIONS HOLDS A: B, Kab; HOLDS B: Kab;
         MESSAGES A -> B: A, S; B -> A: {xor(mac(sha({A, B}), S), S)}Kab; GOALS PRECEDES B: A | Kab;",
    )
    .gives(&["proved"]);
}

#[test]
fn a_tangled_sum_may_be_known() {
    // The attacker sends 0 for Z, and later M for X and S for Y.
    keeping_n(
        &format!("{ATOMS} S: Nonce, CRYPTO;"),
        "A -> B: sha({M, S})%T; B -> A: B%Z; A -> B: M%U, S%W; B -> A: B%X, B%Y;
         Z = xor(xor(xor(X, sha(X)), xor(Y, sha(Y))), xor(xor(M, sha(M)), xor(S, sha(S)))); A -> B: N;",
    )
    .is_not_proved();
}

#[test]
fn a_sum_lies_in_a_list_that_is_passed_on() {
    keeping_n(ATOMS, "A -> B: {1, [A, xor(N, M)]%Z}L, M; B -> A: Z%T;").is_attacked();
}

#[test]
fn a_variable_may_cancel_inside_its_own_hash() {
    for test in ["X = sha(xor(X, Y));", "xor(xor(X, Y), sha(xor(xor(X, sha(X)), xor(Y, sha(Y))))) = sha(0);"] {
        keeping_n(ATOMS, &format!("A -> B: A; B -> A: B%X, B%Y; {test} A -> B: N;")).is_attacked();
    }
}

#[test]
fn a_summand_is_a_principal_that_may_hide_a_value() {
    for sum in ["xor(C, sha(L))", "xor(sha(L), C)"] {
        protocol(&format!(
            "FUNCTIONS alias(Nonce): PKUser; ASSUMPTIONS HOLDS A: B; HOLDS B: A;
             MESSAGES A -> B: {{alias(N)%C}}K, xor(alias(N), sha(L))%{sum}; B -> A: M; GOALS BELIEVES B: SECRET M;"
        ))
        .is_attacked();
    }
}

#[test]
fn two_summands_that_the_attacker_never_has_cancel() {
    keeping_n(ATOMS, "A -> B: A; B -> A: 1%X, 0%xor(mac(K, X), mac(K, 1)); A -> B: N;").is_attacked();
}
