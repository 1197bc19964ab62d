//! Each attack needs a run with an exposed principal.

use super::*;

#[test]
fn a_role_opens_what_the_attacker_cannot() {
    for opening in ["{N}K;", "{N, M}K%T; {N, M} = {T}'K;", "xor(N, K);", "xor(K, N);"] {
        keeping_n("", &format!("A -> B: A, {opening} B -> A: {{N}}pk(B)%U;")).is_attacked();
    }
}

#[test]
fn a_role_uses_a_secret_constant_on_its_last_branch_only() {
    protocol(
        "F: Nat; ASSUMPTIONS HOLDS A: B; HOLDS B: F;
         MESSAGES A -> B: A, {N}K%T; IF F = 1 THEN B -> A: 1; ELSE B -> A: 2, {K}pk(B)%U; ENDIF;
         GOALS BELIEVES A: SECRET N;",
    )
    .is_attacked();
}

#[test]
fn a_role_leaks_a_secret_constant_that_it_never_sends() {
    protocol(
        "V: Skey; CONSTANTS Eve: PKUser, EXPOSED; ASSUMPTIONS HOLDS A: B; BELIEVES B: B = Eve;
         MESSAGES V = sha(A); A -> B: {N}K%T; V = K; GOALS BELIEVES A: SECRET N DESPITE OLD V;",
    )
    .is_attacked();
}

#[test]
fn agree_compares_with_the_run() {
    protocol(
        "V: Nonce; CONSTANTS Eve: PKUser, EXPOSED; ASSUMPTIONS HOLDS A: B; HOLDS B: C; BELIEVES C: C = Eve;
         MESSAGES A -> B: N, V; B -> C: N, V; GOALS AGREE A, C: V | N;",
    )
    .is_attacked();
}

#[test]
fn an_agent_waits_for_the_run() {
    keeping_n("", "A -> B: N; B -> A: B;")
        .environment("Eve: PKUser, EXPOSED; AGENT A1 HOLDS A = Alice; B = Bob; AGENT B1 HOLDS B = Eve; ORDER (B1; A1);")
        .is_attacked();
}

#[test]
fn a_goal_speaks_of_a_run_with_an_exposed_partner() {
    protocol("ASSUMPTIONS HOLDS A: B, C; MESSAGES A -> B: {N}pk(C)%T; GOALS BELIEVES A: SECRET N: B;").is_attacked();
    protocol(
        "V: Nonce; CONSTANTS Eve: PKUser, EXPOSED; ASSUMPTIONS HOLDS A: B; HOLDS B: C; BELIEVES B: C = Eve;
         MESSAGES A -> B: N, V; B -> C: N, V; GOALS AGREE A, B: V | N;",
    )
    .is_attacked();
}

#[test]
fn the_exposed_partner_lacks_a_key_of_the_player() {
    keeping_n("", "A -> B: {N}pk(B); B -> C: {N}pk(C);").is_attacked();
    let branches = "IF F = 1 THEN B -> C: 1; ELSE B -> C: 2, {{T}sk(B)}pk(C)%U; ENDIF;";
    keeping_n("F: Nat;", &format!("A -> B: {{N}}pk(B)%T, 1%F; {branches}")).is_attacked();
    protocol(
        "V: Field; CONSTANTS Eve: PKUser, EXPOSED; ASSUMPTIONS HOLDS A: B; HOLDS B: C; BELIEVES B: C = Eve;
         MESSAGES V = sha(A); A -> B: {N}pk(B)%T; V = sk(B); GOALS BELIEVES A: SECRET N DESPITE OLD V;",
    )
    .is_attacked();
}

#[test]
fn an_equation_that_opens_a_cipher_does_not_open_one_that_has_cancelled() {
    // B is given A for its {T}J, and sends {A}'J to an exposed C.
    keeping_n("X, Y: Field;", "A -> B: {N}({A}'J)%X, {A}J%{T}J; B -> C: {T}pk(C)%Y;")
        .laws("CONSTANTS J: Skey, CRYPTO; FUNCTIONS peek(Field): Field; VARIABLES F: Field; AXIOMS peek(se(J, F)) = F;")
        .is_attacked();
}
