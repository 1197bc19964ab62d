//! Each attack takes a way into a message that is listed ahead of the search.

use super::*;

#[test]
fn a_cipher_cancels_and_bares_its_text() {
    protocol("ASSUMPTIONS HOLDS A: B, C; MESSAGES A -> B: ({{N}pk(C)}sk(A))%T; GOALS BELIEVES A: SECRET N;")
        .is_attacked();
    protocol(&format!(
        "{ATOMS} ASSUMPTIONS HOLDS A: B; HOLDS B: C; BELIEVES B: B = C;
         MESSAGES A -> B: 1%X, {{N}}K%Y; B -> C: ({{{{xor(X, K), 1}}pk(C)}}sk(B))%T; GOALS BELIEVES A: SECRET N;"
    ))
    .is_attacked();
}

#[test]
fn two_rules_give_different_arguments() {
    protocol(
        "F: Nat; ASSUMPTIONS HOLDS A: B; MESSAGES A -> B: 1%T; B -> A: 1%F; A -> B: f(F, M, N)%U;
         GOALS BELIEVES A: SECRET N; BELIEVES A: SECRET M;",
    )
    .laws("FUNCTIONS f(Nat, Nonce, Nonce): Atom; VARIABLES Q, R: Nonce; AXIOMS f(1, Q, R) = Q; f(2, Q, R) = R;")
    .gives(&["attack", "attack"]);
}

#[test]
fn a_commutative_function_opens_either_way() {
    let law = |variables: &str, invert: &str| {
        format!("FUNCTIONS f(Atom, Atom): Atom, COMM; VARIABLES {variables} AXIOMS INVERT {invert};")
    };
    let (narrow, twice) = (law("Q: Atom; R: Nat;", "f(Q, R): Q | R"), law("Q: Atom;", "f(Q, Q): Q"));
    for pair in ["f(N, X)", "f(X, N)"] {
        let chosen = format!("A -> B: A; B -> A: 1%X; A -> B: {pair}%T;");
        keeping_n(ATOMS, &chosen).laws(COMMUTING).is_attacked();
        keeping_n(ATOMS, &chosen).laws(&narrow).is_attacked();
        keeping_n(ATOMS, &format!("A -> B: {{N}}K%T; B -> A: T%{{X}}K; A -> B: {pair}%U;")).laws(&twice).is_attacked();
    }
}
