//! The attacker takes exponents off only what it finds in messages, and must know those that no run can have put on.

use super::*;

const VARIABLES: &str = "CONSTANTS G: Skey; VARIABLES S: Skey, FRESH; V, W, X: Skey; Z: Atom;";
const ROOT: &str = "FUNCTIONS root(Atom, Atom): Atom; VARIABLES Q, R: Atom; AXIOMS root(Q^R, R) = Q;";

fn lowering(messages: &str) -> Case {
    keeping_n(VARIABLES, messages).laws(ROOT)
}

fn despite(loss: &str, messages: &str) -> Case {
    protocol(&format!(
        "{VARIABLES} ASSUMPTIONS HOLDS A: B; MESSAGES {messages} GOALS BELIEVES A: SECRET N DESPITE {loss};"
    ))
}

#[test]
fn all_exponents_come_off_a_base_that_the_attacker_never_had() {
    lowering("A -> B: S, {1, (K^S)%V}L, {N}(K^L)%Z; B -> A: (V^L)%W;").is_attacked();
}

#[test]
fn an_exponent_comes_off_once_its_owner_is_lost() {
    despite("LATER A", "A -> B: (K^tag(A))%V; B -> A: V%X; A -> B: (X^L)%W, {N}(K^L)%Z;")
        .laws(
            "FUNCTIONS tag(PKUser): Skey; strip(PKUser, Skey): Skey, PRIVATE; VARIABLES P: PKUser; Q: Skey;
             AXIOMS strip(P, Q^tag(P)) = Q;",
        )
        .is_attacked();
}

#[test]
fn the_key_of_an_inversion_may_be_rewritten() {
    lowering("A -> B: S, (K^g(S))%V, {N}K;")
        .laws("FUNCTIONS g(Skey): Skey; key(Skey): Skey; VARIABLES Q, R: Skey; AXIOMS INVERT Q^R: Q | key(R); key(g(R)) = R;")
        .is_not_proved();
}

#[test]
fn a_base_of_another_type_than_the_law_has_gives_no_attack() {
    lowering("A -> B: S, (N^S)%V;").laws(&ROOT.replace("Atom", "Skey")).gives(&["uncovered"]);
}

#[test]
fn a_blinded_number_is_a_key() {
    lowering("A -> B: (n^s)%Z; B -> A: Z%(X^s); A -> B: X%W, {N}n;")
        .laws(&format!("CONSTANTS n, s: Nat, CRYPTO; {ROOT}"))
        .is_attacked();
}

#[test]
fn a_run_that_is_yet_to_be_added_puts_an_exponent_on_whatever_base() {
    lowering("A -> B: G%V, {N}(G^L)%Z; B -> A: (V^L)%W;").is_attacked();
    lowering("A -> B: (M^K)%V, {N}(M^K^L)%Z; B -> A: (V^L)%W;").is_attacked();
}

#[test]
fn a_run_puts_an_exponent_on_by_taking_its_reciprocal_off() {
    lowering("A -> B: G%(X^K), {N}(G^(1/K))%Z; B -> A: X%W;").laws("").is_attacked();
}

#[test]
fn a_power_comes_from_an_agent_a_loss_or_under_a_function_with_a_law() {
    protocol(&format!(
        "{VARIABLES} ASSUMPTIONS HOLDS A: B, V; MESSAGES A -> B: V, {{N}}(G^L)%Z; GOALS BELIEVES A: SECRET N;"
    ))
    .laws(ROOT)
    .environment("AGENT A1 HOLDS A = Alice; B = Bob; V = G^L;")
    .is_attacked();
    despite("OLD V", "V = G^L; A -> B: {N}V%Z;").laws(ROOT).is_attacked();
    lowering("A -> B: g(G^L)%T, {N}(G^L)%Z;")
        .laws(&format!("FUNCTIONS g(Atom): Atom; {ROOT} INVERT g(Q): Q;"))
        .is_attacked();
}
