//! A cipher cancels and bares a value that is no atom, and a run puts that into a sum.

use super::*;

#[test]
fn a_sum_comes_to_several_items() {
    for (sent, read) in [("", "N, M"), (", 1", "N, M, 1")] {
        keeping_n(
            ATOMS,
            &format!("A -> B: {{N, M}}K%X, A%Y; B -> A: {{xor({{X}}'K, Y){sent}}}L%{{{read}}}L; A -> B: N;"),
        )
        .is_attacked();
    }
}

#[test]
fn a_variable_takes_one_of_those_items() {
    for more in ["", ", 2"] {
        let split = format!("{{xor({{X}}'K, Y){more}}}L%{{1, V{more}}}L");
        keeping_n(ATOMS, &format!("A -> B: {{1, N}}K%X, A%Y; B -> C: {split}; C -> B: V%W;")).is_attacked();
    }
}

#[test]
fn a_sum_comes_to_a_field_that_is_no_concatenation() {
    let laws = "FUNCTIONS f(Nonce): Field; c(Nonce): Atom; d(Atom): Atom; VARIABLES Q: Nonce; AXIOMS d(c(Q)) = f(Q);";
    for (sealed, opened) in [("{f(N)}K", "{X}'K"), ("c(N)", "d(X)")] {
        keeping_n(ATOMS, &format!("A -> B: {sealed}%X, A%Y; B -> A: {{xor({opened}, Y)}}L%{{f(N)}}L; A -> B: N;"))
            .laws(laws)
            .is_attacked();
    }
}

#[test]
fn concatenations_and_lists_cancel_as_summands() {
    let twice = |sum: &str| format!("xor({sum}, N)%V, {sum}%W");
    let opened = twice("xor({X}'K, {Y}'K)");
    keeping_n(ATOMS, &format!("A -> B: {{1, M}}K%X, {{2, M}}K%Y, {{N}}L; B -> A: {opened};")).is_attacked();
    keeping_n(ATOMS, &format!("A -> B: {{{{1, M}}%X}}K, {{{{2, M}}%Y}}K, {{N}}L; B -> A: {};", twice("xor(X, Y)")))
        .untyped()
        .is_attacked();
    keeping_n(ATOMS, &format!("A -> B: {};", twice("xor([1, M], [2, M])"))).is_attacked();
}

#[test]
fn a_source_that_may_give_anything_is_the_value_of_a_mix() {
    keeping_n(
        ATOMS,
        "A -> B: A; B -> A: B%Y; A -> B: {xor(Y, N)}L%{Z}L, {{xor({Y}'K, M), 1}K}L%U;
         B -> A: 1; A -> B: mac(K, N)%mac(K, Z); B -> A: Z%W;",
    )
    .is_attacked();
}

#[test]
fn only_an_attacker_who_adds_to_a_concatenation_has_an_attack() {
    let messages =
        "A -> B: A; B -> A: B%X; A -> B: {xor(X, A)}L%T, sha(xor({X}'K, A))%U; B -> A: T%{1, 2}L; A -> B: N;";
    keeping_n(ATOMS, messages).gives(&["uncovered"]);
    keeping_n(ATOMS, messages).untyped().is_attacked();
}

#[test]
fn what_a_role_undoes_is_an_atom_whether_or_not_other_sums_are_wide() {
    for other in ["", ", sha(xor({X}'K, B))%U"] {
        let messages = format!("A -> B: {{1, 2}}%xor(X, K); B -> A: {{xor(X, K)}}L%{{1, 2}}L{other}; A -> B: N;");
        keeping_n(ATOMS, &messages).gives(&["unreachable"]);
        keeping_n(ATOMS, &messages).untyped().is_attacked();
    }
    let deep = |inner| nested("e(L, ", 6, &format!("e(K, {inner})"));
    let message = format!("A -> B: {}%{};", deep("{N, M}"), deep("xor(X, B)"));
    protocol(&format!("{ATOMS} ASSUMPTIONS HOLDS A: B; MESSAGES {message} GOALS BELIEVES B: X = X;"))
        .laws(CIPHER)
        .gives(&["unreachable"]);
}
