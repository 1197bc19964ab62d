//! What the attacker makes of a value that a run has mixed.

use super::*;

#[test]
fn a_run_undoes_a_sum_that_it_finds_in_a_cipher() {
    keeping_n("", "A -> B: {xor(1, N)}pk(B); B -> A: N;").is_attacked();
}

#[test]
fn a_given_value_is_the_attackers_own() {
    keeping_n(ATOMS, "A -> B: {1, B, N}L, {mac(K, B)%Y}pk(B); B -> A: xor(Y, N)%W;").is_attacked();
}

#[test]
fn a_given_value_is_an_application_that_does_not_rewrite() {
    keeping_n(ATOMS, "A -> B: {1, A%Y}L, {N}d(K, A)%T; B -> A: xor(d(K, Y), B)%W;")
        .laws(
            "FUNCTIONS c(Skey, Atom): Atom; d(Skey, Atom): Atom; VARIABLES Q: Skey; R: Atom;
             AXIOMS d(Q, c(Q, R)) = R;",
        )
        .is_attacked();
}

/// C sends on, as it is or in a mix, what it finds in a cipher that B may have made.
fn relayed(first: &str, mixed: &str) {
    for sent in ["Z", "xor(Z, C)"] {
        keeping_n(ATOMS, &format!("A -> B: {first}, A%Y; B -> C: {{2, {mixed}%Z}}L; C -> B: {sent}%W;")).is_attacked();
    }
}

#[test]
fn a_value_is_the_mix_of_a_new_run() {
    relayed("{1, N}L", "xor(Y, N)");
}

#[test]
fn a_value_that_could_be_a_mix_is_none() {
    relayed("{2, N}L%T", "xor(Y, K)");
    relayed("{2, xor(N, M)}L%T, M%U", "xor(Y, K)");
}

#[test]
fn a_value_is_an_earlier_mix_of_the_same_run() {
    keeping_n(
        ATOMS,
        "A -> B: A; B -> A: B%Y; A -> B: {2, xor(Y, N), M}L%T; B -> A: T%{2, Z, M}L; A -> B: xor(Z, A)%W;",
    )
    .is_attacked();
}

#[test]
fn an_earlier_mix_with_another_value_leaves_a_value_as_it_is() {
    keeping_n(ATOMS, "A -> B: {2, xor(N, M)}L%T, M%U, A%Y; B -> C: {2, xor(Y, K)%Z}L, {3}L; C -> B: Z%W;")
        .is_attacked();
}

#[test]
fn a_mix_of_the_same_step_or_a_later_one_leaves_a_value_as_it_is() {
    keeping_n(ATOMS, "A -> B: {2, N%Z}L, {3, 0%Y}L; B -> A: xor(Z, B)%W, {2, xor(Z, Y)}L%T;").is_attacked();
    keeping_n(ATOMS, "A -> B: {2, N%Z}L; B -> A: xor(Z, M)%W; A -> B: {3, 0%Y}L; B -> A: {2, xor(Z, Y)}L%T, M;")
        .is_attacked();
}

#[test]
fn a_mix_is_read_wherever_it_lies_in_a_value() {
    for value in ["xor(Y, N)", "[B, xor(Y, N)]", "g(xor(Y, N))"] {
        keeping_n(
            ATOMS,
            &format!("A -> B: xor(M, N)%Y, {{1, xor(M, N)%Y, N}}L; B -> C: {{2, {value}%Z}}L; C -> B: Z%T;"),
        )
        .laws(WRAPPER)
        .is_attacked();
    }
}

#[test]
fn a_variable_cancels_in_the_sum_that_mixes_it_in() {
    keeping_n(ATOMS, "A -> B: A; B -> A: {1, K%Y}L; X = xor(Y, N); A -> B: {2, xor(X, Y)%Z}L; B -> A: Z%W;")
        .is_attacked();
}

#[test]
fn a_partner_is_learned_by_undoing_a_sum() {
    protocol(&format!(
        "{ATOMS} Kab: Skey; ASSUMPTIONS HOLDS A: B, Kab; HOLDS B: Kab;
         MESSAGES A -> B: 1; B -> A: M%Y; A -> B: {{sha(Y), xor(Y, N)}}L%{{sha(M), xor(A, M)}}L; B -> A: A%W;
         GOALS BELIEVES A: SECRET N;"
    ))
    .is_attacked();
}
