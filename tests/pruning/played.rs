//! Each attack needs a run of an exposed principal.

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
