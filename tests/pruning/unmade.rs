//! In each attack a value seems to be in a term before it is made.

use super::*;

/// B has C confirm the attacker's `Y`, and only then gets a value from C, to which `Y` must answer.
fn confirmed_first(answer: &str) -> Case {
    protocol(&format!(
        "{ATOMS} S: Timestamp; F: Nat; ASSUMPTIONS HOLDS A: B; HOLDS B: C; HOLDS C: B;
         MESSAGES A -> B: 1%X; B -> C: X%Y, mac(L, X)%mac(L, Y); {answer} C -> B: M; GOALS BELIEVES C: SECRET M;"
    ))
}

fn keeping_m(messages: &str) -> Case {
    protocol(&format!(
        "{ATOMS} S: Timestamp; ASSUMPTIONS HOLDS A: B; HOLDS B: A;
         MESSAGES {messages} B -> A: M; GOALS BELIEVES B: SECRET M;"
    ))
}

#[test]
fn the_attacker_guesses_a_public_value() {
    confirmed_first("C -> B: S; B -> C: 2; Y = S;").is_attacked();
    keeping_m("A -> B: 1%X; B -> A: S; A -> B: 2; 5 = {X}'S;").is_attacked();
}

#[test]
fn the_value_cancels_against_a_later_choice() {
    confirmed_first("C -> B: N; B -> C: 2%F; Y = xor(F, N);").is_attacked();
}

#[test]
fn a_cipher_under_the_value_is_received_after_it_is_made() {
    keeping_m("B -> A: N; A -> B: 1%X; 5 = {X}'N;").is_attacked();
}
