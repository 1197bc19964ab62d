//! Rule 11: what the clauses must still derive.

use super::*;

#[test]
fn know_nothing_of_what_an_environment_exposes() {
    keeping_n("", "A -> B: {N}K; B -> A: {N}L;").environment(&format!("{ALICE_AND_BOB} EXPOSED L;")).is_attacked();
}

#[test]
fn a_derivation_that_is_too_long_to_follow_may_exist() {
    let hashes = list(0..100, |i| nested("sha(", 5, &format!("{{{i}, N}}")));
    protocol(&format!(
        "ASSUMPTIONS HOLDS A: B; MESSAGES A -> B: N%U, sha(K), A%T; B -> A: mac(L, T)%mac(L, {{{hashes}}});
         GOALS BELIEVES A: A = B;"
    ))
    .is_attacked();
}

#[test]
fn a_guessable_value_reaches_its_run_before_it_is_made() {
    keeping_n("X, Z: Nonce;", "A -> B: {N}K, A%X; B -> A: Z; A -> B: A; X = Z; B -> C: {Z, N}L; C -> B: N;")
        .is_attacked();
}

#[test]
fn a_run_takes_its_own_fresh_value_for_its_partner() {
    protocol(
        "Kbc: Skey; Z: Nonce; ASSUMPTIONS HOLDS A: B, C; HOLDS B: Kbc; HOLDS C: B, Kbc;
         MESSAGES A -> B: {1, N}K; B -> A: M%T; A -> C: A; C -> B: C; C = M; B -> A: {2, M%Z, N}K; A -> B: N;
         GOALS BELIEVES A: SECRET N;",
    )
    .untyped()
    .is_attacked();
}

#[test]
fn each_way_to_pass_a_test_counts() {
    for (values, test) in [("1%X, 2%Y", "X <= Y"), ("1%X, 1%Y", "X <= Y"), ("1%X, 1%Y", "NOT(X = 1 AND Y = 2)")] {
        keeping_n("X, Y: Nat;", &format!("A -> B: {{{values}, N}}K; {test}; B -> A: N;")).is_attacked();
    }
}

#[test]
fn a_clause_with_a_partner_does_not_subsume_one_without() {
    protocol(
        "ASSUMPTIONS HOLDS A: B; HOLDS B: C; MESSAGES A -> B: {A, B}K; B -> C: A, B; C -> B: {A, B}K%U;
         GOALS PRECEDES A: B;",
    )
    .is_attacked();
}

#[test]
fn a_clause_with_two_like_premises_does_not_subsume_its_own_resolvent() {
    keeping_n("X, Y: Nonce;", "A -> B: {1, N}L, X, {X}K%U, sha(L)%T, A%Y, A%sha({X}K), A%sha({Y}K); B -> A: N;")
        .is_attacked();
}

/// B publishes a value, and gives `N` away once it is sent a proof.
fn for_a_proof(published: &str, proof: &str) -> Case {
    let messages = format!("A -> B: {{N}}K; B -> A: {published}; A -> B: {proof}; B -> A: N;");
    keeping_n("E: Nonce; V, W: Skey;", &messages)
}

#[test]
fn a_power_may_be_built_from_any_of_its_exponents() {
    for power in ["(sha(1)^M)^E", "(sha(1)^E)^M"] {
        for_a_proof("E, (sha(1)^M)%V", &format!("V%sha({power})")).is_attacked();
    }
}

#[test]
fn the_attacker_may_have_raised_the_base_of_a_power() {
    for_a_proof("(sha(1)^M)%W", "W%V, W%sha(V^M); NOT(V = sha(1))").is_attacked();
}

#[test]
fn know_nothing_of_exponents_that_come_off() {
    for_a_proof("(1/E)%W, (sha(M)^E)%V", "V%sha(M)").is_attacked();
}

#[test]
fn a_value_that_stands_only_in_an_idle_premise_may_be_a_list() {
    let messages = "A -> B: {[N, 1]}K%U, ([N, 1]^M)%T; B -> A: B;";
    keeping_n("", messages).laws("VARIABLES Q: List; R: Atom; AXIOMS INVERT Q^R: Q;").is_attacked();
}

#[test]
fn close_the_regress_of_an_onion_beside_powers() {
    protocol(
        "X, Y: Skey, FRESH; Gx, Gy, S: Skey; V, W: Atom; DENOTES Gx = sha(1)^X: A; Gy = sha(1)^Y: B;
         S = sha(Gy^X): A; S = sha(Gx^Y): B; ASSUMPTIONS HOLDS A: B; HOLDS B: C;
         MESSAGES A -> B: Gx; B -> A: {Gx, Gy}sk(B); A -> B: {{N}mac(K, 1)%V}mac(S, 1); B -> C: V%{N}mac(K, 1);
         C -> B: {M}mac(K, 2)%W; B -> A: {W%{M}mac(K, 2)}mac(S, 2); GOALS BELIEVES A: SECRET N;",
    )
    .gives(&["proved"]);
}

#[test]
fn a_power_that_is_too_high_for_them_may_be_known() {
    for_a_proof("E, (sha(1)^M^K^L)%V", "V%sha(sha(1)^E^K^L^M)").is_attacked();
}
