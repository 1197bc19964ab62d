//! Rules 2, 3 and 4: one derivation for each term, none from what was known, and normal forms.

use super::*;

#[test]
fn a_signature_next_to_a_sum_is_both_opened_and_passed_on() {
    protocol(
        "V: Atom; S: Nonce, CRYPTO; ASSUMPTIONS HOLDS A: B;
         MESSAGES A -> B: {1, [{2, N}sk(A), xor(S, K)]%V}L; B -> A: V%{2, N}sk(A), B%N; A -> B: M;
         GOALS BELIEVES A: SECRET M;",
    )
    .is_attacked();
}

#[test]
fn what_one_branch_sends_in_clear_is_still_news_on_the_other() {
    protocol(
        "ASSUMPTIONS HOLDS A: B; NOT(A = B);
         MESSAGES A -> B: sha(N)%T; / IF A = B THEN A -> B: 1, N; ELSE A -> B: 2, N; ENDIF;
         GOALS BELIEVES A: SECRET N;",
    )
    .is_attacked();
}

#[test]
fn a_sum_may_shrink_to_a_type_that_a_rule_does_not_match() {
    // If A is B, the sum is K, which is no nonce.
    protocol("V: Atom; ASSUMPTIONS HOLDS A: B; MESSAGES A -> B: A; V = f(xor(sha(A), xor(sha(B), K))); GOALS V = 1;")
        .laws("FUNCTIONS f(Atom): Atom; VARIABLES Q: Nonce; AXIOMS f(Q) = 1;")
        .is_not_proved();
}
