//! What a conjecture covers, and when a proof may rest on it.

use super::*;

#[test]
fn proves_nothing_with_a_law_that_is_not_covered() {
    keeping_n("", "A -> B: f(f(K, A), B)%T, {N}f(K, f(A, B))%U;")
        .laws("FUNCTIONS f(Atom, Atom): Atom, ASSOC;")
        .is_not_proved();
}

#[test]
fn proves_nothing_by_a_pass_that_was_cut_short() {
    keeping_n("", &format!("A -> B: w(K, {})%T, {{N}}w(K, 1)%U;", nested("s(", 16, "1")))
        .laws(
            "FUNCTIONS s(Atom): Atom; d(Atom): Atom; w(Skey, Atom): Atom; VARIABLES Q: Skey; R: Atom;
             AXIOMS d(w(Q, s(R))) = w(Q, R);",
        )
        .is_attacked();
}

#[test]
fn a_guessable_value_is_never_premature() {
    protocol(
        "X, Z: Nonce; ASSUMPTIONS HOLDS B: A;
         MESSAGES B -> A: B%X; A -> B: {1, X}K; B -> A: Z; A -> B: A; X = Z; B -> A: M;
         GOALS BELIEVES B: SECRET M;",
    )
    .is_attacked();
}

#[test]
fn a_conjecture_says_nothing_of_what_is_received_after_the_horizon() {
    // A gets to the goal only by a cipher that the attacker asks for once it has N.
    protocol(
        "X: Nonce; ASSUMPTIONS HOLDS A: B, C;
         MESSAGES A -> B: {N}K; B -> A: N; A -> C: N%X; C -> A: {X%N}L; PROVE SECRET N;",
    )
    .is_attacked();
}

#[test]
fn a_conjecture_about_known_values_says_nothing_of_others() {
    // The first branch is dead, as the attacker never knows N. The second does not ask that of it.
    protocol(
        "F: Nat; X, Y: Nonce; ASSUMPTIONS HOLDS B: A, F;
         MESSAGES B -> A: sha(M)%T; /
         IF F = 1 THEN B -> A: 1; A -> B: {N%X}K, A%X; B -> A: M; ELSE B -> A: 2; A -> B: {N%Y}K; B -> A: M; ENDIF;
         GOALS BELIEVES B: SECRET M;",
    )
    .is_attacked();
}

#[test]
fn a_known_part_may_become_known_only_after_its_term_is_received() {
    protocol(
        "X: Nonce; ASSUMPTIONS HOLDS A: B;
         MESSAGES A -> B: {N%X}K; B -> A: {2, X%N}L; A -> B: N%X; B -> A: M; GOALS BELIEVES B: SECRET M;",
    )
    .is_attacked();
}

#[test]
fn a_part_that_the_attacker_had_before_is_no_cargo() {
    protocol(
        "E: Pkey, FRESH; H: Pkey; FUNCTIONS k(Principal, Principal): Skey, SHARED; DENOTES H = pub(E): A;
         ASSUMPTIONS HOLDS A: B; HOLDS B: A; MESSAGES A -> B: H; B -> A: H, mac(k(A, B), H);
         GOALS BELIEVES A: HOLDS B: H;",
    )
    .untyped()
    .gives(&["proved"]);
}

#[test]
fn a_conjecture_covers_a_known_part_only_if_it_covers_all_its_values() {
    protocol(
        "X: Nonce; FUNCTIONS k(Principal, Principal): Skey, SHARED; ASSUMPTIONS HOLDS A: B; HOLDS B: A;
         MESSAGES A -> B: e(k(A, B), X), X; B -> A: e(k(B, A), {A, N}); GOALS BELIEVES A: SECRET N;",
    )
    .laws(CIPHER)
    .untyped()
    .gives(&["proved"]);
}

#[test]
fn two_values_that_the_attacker_has_before_the_secret_add_up_to_it() {
    protocol(
        "Y: Atom; CONSTANTS Alice, Bob: PKUser; ASSUMPTIONS HOLDS A: B; HOLDS B: A; A = Alice; B = Bob;
         MESSAGES B -> A: {1, M}L; A -> B: xor(N, M)%Y, {M, xor(N, M)%Y}K; B -> A: M; GOALS BELIEVES A: SECRET N;",
    )
    .is_attacked();
}

#[test]
fn a_term_that_the_attacker_has_before_the_secret_opens_to_it_at_once() {
    for (token, sent) in [("[N, A]", "xor([N, A], P)%V"), ("{N}G", "{N}G")] {
        protocol(&format!(
            "V: Atom; P: Nonce; Ka, Kb: Skey; CONSTANTS G: Skey; ASSUMPTIONS HOLDS A: B, Ka, Kb; HOLDS B: A, Ka, Kb;
             MESSAGES A -> B: {{N, A}}Ka; B -> A: {{{{{{{{{token}}}Kb}}Kb}}Kb}}Kb; A -> B: {sent};
             GOALS BELIEVES A: SECRET N;"
        ))
        .is_attacked();
    }
}

#[test]
fn what_comes_out_of_a_reading_is_no_cargo_of_the_value() {
    protocol(&format!(
        "{ATOMS} ASSUMPTIONS HOLDS A: B;
         MESSAGES A -> B: xor(M, N)%Y, {{N, xor(M, N)%Y}}K; B -> A: {{1, [xor(Y, N), 2]%X}}L; A -> B: X%V;
         GOALS BELIEVES A: SECRET N;"
    ))
    .is_attacked();
}
