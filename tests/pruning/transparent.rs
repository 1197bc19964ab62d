//! Rule 10: which terms stand for their parts.

use super::*;

fn replayed(field: &str) -> Case {
    protocol(&format!("ASSUMPTIONS HOLDS A: B; MESSAGES A -> B: {field}; B -> A: M; GOALS BELIEVES B: SECRET M;"))
}

#[test]
fn not_if_a_second_argument_stays_hidden() {
    replayed("f(N, K)")
        .laws("FUNCTIONS f(Nonce, Skey): Atom; VARIABLES Q: Nonce; R: Skey; AXIOMS INVERT f(Q, R): Q;")
        .is_attacked();
}

#[test]
fn not_if_only_its_owner_can_open_it() {
    replayed("seal(B, mac(K, B))")
        .laws(
            "FUNCTIONS seal(PKUser, Field): Atom; unseal(PKUser, Atom): Field, PRIVATE;
             VARIABLES Q: PKUser; R: Field; AXIOMS unseal(Q, seal(Q, R)) = R;",
        )
        .is_attacked();
}

#[test]
fn not_if_only_its_owner_can_build_it() {
    protocol("ASSUMPTIONS HOLDS A: B; MESSAGES A -> B: A, sign(A, {B, N}); GOALS PRECEDES A: B | N;")
        .laws(
            "FUNCTIONS sign(PKUser, Field): Atom, PRIVATE;
             VARIABLES Q: PKUser; R: Field; AXIOMS INVERT sign(Q, R): R;",
        )
        .is_attacked();
}
