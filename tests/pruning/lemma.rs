//! Rule 7: what a proved secret says of a pattern.

use super::*;

#[test]
fn says_nothing_of_a_run_that_has_not_got_to_its_step() {
    // X is secret once A has confirmed it. Before that it may be one that A gave to the attacker.
    protocol(
        "X: Skey, FRESH; ASSUMPTIONS HOLDS A: B;
         MESSAGES A -> B: A, {B, {1, X}sk(A)}pk(B), mac(X, B); PROVE PRECEDES A: B | X;
         B -> A: B; A -> B: {B, sha(X)}sk(A); GOALS BELIEVES B: SECRET X;",
    )
    .gives(&["attack", "proved"]);
}

#[test]
fn says_nothing_of_the_same_variable_in_another_run() {
    protocol(
        "X: Nonce; ASSUMPTIONS HOLDS A: B; MESSAGES A -> B: {A, N}pk(B), {N}K%T; B -> A: T%{X}K, B%X; A -> B: M;
         GOALS BELIEVES A: SECRET N; BELIEVES A: SECRET M;",
    )
    .gives(&["proved", "attack"]);
}

#[test]
fn says_nothing_of_a_run_that_goes_on_to_an_exposed_partner() {
    protocol(
        "Kab: Skey; ASSUMPTIONS HOLDS A: B, Kab; HOLDS B: A, Kab;
         MESSAGES A -> B: {A, N}Kab; B -> A: B%C; A -> B: {N}pk(C)%T; GOALS SECRET N;",
    )
    .gives(&["proved", "attack"]);
}

#[test]
fn the_claim_itself_is_none_if_old_values_leak() {
    protocol(
        "S: Skey, FRESH; X, Kab: Skey; ASSUMPTIONS HOLDS A: B, Kab; HOLDS B: A, Kab;
         MESSAGES A -> B: {S}Kab; B -> A: {S%X}Kab, mac(S%X, B); A -> B: {S}X%T;
         GOALS BELIEVES A: SECRET S DESPITE OLD S;",
    )
    .is_attacked();
}

#[test]
fn a_fresh_value_that_the_attacker_has_in_time_can_be_built_on() {
    protocol("ASSUMPTIONS HOLDS A: B; MESSAGES A -> B: A, {1, N}sk(A), {2, B}N; GOALS PRECEDES A: B | N;")
        .is_attacked();
}

#[test]
fn one_about_honest_partners_says_nothing_of_a_partner_that_is_a_nonce() {
    protocol(
        "X, Z: Nonce; ASSUMPTIONS HOLDS A: B;
         MESSAGES A -> B: {1, Z%C}K; B -> A: {2, B, C%Z, N%X}K; A -> B: X%T, {M}X%U;
         GOALS BELIEVES B: SECRET N; BELIEVES A: SECRET M;",
    )
    .untyped()
    .gives(&["unreachable", "attack"]);
}

/// So many fields that the search tries for lemmas at once.
fn ballast() -> String {
    list(0..101, |i| format!("sha({{{i}, L}})"))
}

#[test]
fn a_lax_one_is_proved_for_a_partner_that_is_a_nonce_too() {
    protocol(&format!(
        "X, Z: Nonce; ASSUMPTIONS HOLDS A: B;
         MESSAGES A -> B: {{1, Z%C}}K, {}; B -> A: {{2, B, C%Z, N%X}}K; A -> B: X%T; B -> A: B%sha(X);
         GOALS BELIEVES A: X = Z;",
        ballast()
    ))
    .untyped()
    .is_attacked();
}

#[test]
fn a_lax_one_says_nothing_of_an_exposed_partner() {
    protocol(&format!(
        "X: Nonce; ASSUMPTIONS HOLDS A: B; HOLDS B: C;
         MESSAGES A -> B: {}; B -> A: {{N}}pk(C)%T, {{B, N%X}}K, B%sha(X); GOALS BELIEVES A: NOT(X = X);",
        ballast()
    ))
    .untyped()
    .is_attacked();
}

#[test]
fn says_nothing_of_the_time_after_a_later_loss() {
    protocol(
        "ASSUMPTIONS HOLDS A: B; MESSAGES A -> B: {A, N}pk(B); B -> A: B;
         GOALS BELIEVES A: SECRET N; BELIEVES A: SECRET N DESPITE LATER B;",
    )
    .gives(&["proved", "attack"]);
}

#[test]
fn says_nothing_where_a_principal_is_lost_from_the_start() {
    protocol(
        "ASSUMPTIONS HOLDS A: B; MESSAGES A -> B: {A, N}pk(B), {1, N}pk(A)%T; B -> A: sha(N); A -> B: A;
         GOALS BELIEVES A: SECRET N; ALIVE B: A DESPITE EXPOSED A;",
    )
    .gives(&["proved", "attack"]);
}
