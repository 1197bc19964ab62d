//! A pass is split only once it is long, so each attack lies behind a branch that takes many steps to die.

use super::*;

/// B takes one of the `layers` off N, either for eight different numbers out of seven, or else after `steps`.
fn behind_a_long_branch(layers: usize, steps: &str, agents: &str) -> Case {
    let (holes, pigeons) = (list(1..8, |i| format!("{{{i}}}K")), list(0..8, |i| format!("{{1%X{i}}}K")));
    let tests: String = (0..8).flat_map(|i| (0..i).map(move |j| format!("NOT(X{i} = X{j}); "))).collect();
    let sealed = nested("e(L, ", layers, "N");
    protocol(&format!(
        "Row: Field; Y: Atom; F, {}: Nat; ASSUMPTIONS HOLDS A: B; HOLDS B: C;
         MESSAGES A -> B: {sealed}%e(L, T), {holes}, 1%F;
         IF F = 1 THEN B -> A: 1; A -> B: {pigeons}; {tests} B -> A: T%U; ELSE {steps} B -> A: 2, T%U; ENDIF;
         GOALS BELIEVES A: SECRET N;",
        list(0..8, |i| format!("X{i}"))
    ))
    .laws(CIPHER)
    // A term that is of no use keeps the open scenario from being searched too.
    .environment(&format!("{ALICE_AND_BOB} {agents} EXPOSED sha(Alice);"))
}

#[test]
fn an_attack_lies_in_a_later_part_and_a_later_round() {
    assert_eq!(
        behind_a_long_branch(3, "", "AGENT B2 HOLDS B = Bob; AGENT B3 HOLDS B = Bob;").verdicts(false),
        ["attack"]
    );
}

#[test]
fn only_a_later_part_needs_more_runs() {
    let steps = format!("B -> C: {}%e(K, Y); C -> B: Y%M;", nested("e(K, ", 4, "M"));
    let agents: String = (1..=4).map(|i| format!("AGENT C{i} HOLDS C = Bob;")).collect();
    assert_eq!(behind_a_long_branch(1, &steps, &agents).verdicts(false), ["attack"]);
}

#[test]
fn only_a_later_part_meets_a_law_that_is_not_covered() {
    // `Row` is a row of more ones than the unifier counts.
    let shorter: String =
        (1..12).map(|length| format!("NOT(Row = {{{}}}); ", list(0..length, |_| "1".into()))).collect();
    let steps = format!("B -> A: 3; A -> B: A%Row; {{Row, 1}} = {{1, Row}}; {shorter}");
    assert_eq!(behind_a_long_branch(1, &steps, "").verdicts(false), ["uncovered"]);
}
