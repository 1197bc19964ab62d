//! Rule 15: the first power that the attacker has on its way to another.

use super::*;

const VARIABLES: &str = "CONSTANTS G: Skey; VARIABLES S: Skey, FRESH; V, W, X, Y: Skey;";
const ROOT: &str = "FUNCTIONS root(Atom, Atom): Atom; VARIABLES Q, R: Atom; AXIOMS root(Q^R, R) = Q;";

/// After the messages, A sends `N` under a hash of the power.
fn under(power: &str, messages: &str) -> Case {
    keeping_n(VARIABLES, &format!("{messages} A -> B: {{N}}sha({power})%U;"))
}

#[test]
fn the_attacker_may_know_an_exponent_that_it_has_to_work_for() {
    under("W^S", "A -> B: {S}G%T, (G^L)%Y; B -> A: G%W;").is_attacked();
}

#[test]
fn the_attacker_need_not_know_an_exponent_that_it_might() {
    under("W^S", "A -> B: {S}sha(K)%T, (G^S)%Y; B -> A: G%W;").is_attacked();
}

#[test]
fn an_earlier_power_of_another_base_is_no_divisor() {
    under("X^L", "A -> B: K^L; B -> A: (G^L)%W, G%X;").is_attacked();
}

#[test]
fn an_earlier_power_does_not_serve_if_it_has_an_exponent_too_seldom() {
    under("W^L^L", "A -> B: G%V; B -> A: (V^L)%W;").is_attacked();
}

#[test]
fn an_earlier_power_with_a_further_exponent_is_no_divisor() {
    under("X^L", "A -> B: G^L^K; B -> A: (G^L)%W, G%X;").is_attacked();
}

#[test]
fn a_later_power_is_no_rival() {
    under("W^S", "A -> B: (G^S)%V; B -> A: V%W;").is_attacked();
}

#[test]
fn an_exponent_of_the_divisor_may_hide_in_the_base_of_the_power() {
    under("W^K", "A -> B: (K^S)%V; B -> A: (V^K^G)%W;").is_attacked();
}

#[test]
fn an_exponent_of_the_divisor_may_come_off_by_the_attacker() {
    under("K^L", "A -> B: S, (K^L^S)%V; B -> A: V%W; A -> B: (W^(1/K))%X;").is_attacked();
}

#[test]
fn an_exponent_of_the_divisor_may_come_off_by_a_run() {
    under("K^L", "A -> B: (K^L^S)%V; B -> A: V%W; A -> B: (W^(1/S))%X;").is_attacked();
}

#[test]
fn the_divisor_may_lie_inside_a_ticket() {
    under("X^L", "A -> B: {1, ({G^L}G)%T}L; B -> A: T%Y, G%X;").laws(ROOT).is_attacked();
}
