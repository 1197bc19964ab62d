//! Powers that can be undone, and arithmetic around them.

use super::*;

/// With the secret keys `X`, `Y` and `M`, and the public `G`.
fn powers(laws: &str, messages: &str, goals: &str) -> Vec<String> {
    let source = format!(
        "TYPESPEC T; FUNCTIONS x(Principal): Skey, PRIVATE; {laws} END;
         PROTOCOL P; IMPORTS T; CONSTANTS G: Skey; VARIABLES A, B: PKUser; X, Y, M: Skey, FRESH; U, V, W, K: Skey;
         N: Nonce, CRYPTO; I, T: Atom; ASSUMPTIONS HOLDS A: B; HOLDS B: A; MESSAGES {messages} GOALS {goals} END;"
    );
    let verdicts = summary(&source, Options::default());
    assert_eq!(summary(&source, Options { stress: true, ..Options::default() }), verdicts, "{messages}");
    verdicts
}

const ROOT: &str = "root(Skey, Skey): Skey; VARIABLES Q, R: Skey; AXIOMS root(Q^R, R) = Q;";
const SECRET: &str = "BELIEVES A: SECRET N;";

#[test]
fn a_reciprocal_undoes_an_exponent_for_the_roles() {
    let three_pass = "A -> B: (M^X)%U; B -> A: (U^Y)%V; A -> B: (V^(1/X))%W; M = W^(1/Y);";
    assert_eq!(powers("", three_pass, "SECRET M;"), ["attack of 1", "attack of 1"]);
    let signed = "B -> A: {1, A, (G^Y)%U}sk(B); A -> B: {2, B, U%(G^Y), (U^X)%V}sk(A); K = V^(1/Y);
        B -> A: {3, A}K%{3, A}(G^X);";
    assert_eq!(powers("", signed, "SECRET K; ALIVE B: A;"), ["proved", "proved"]);
}

#[test]
fn the_attacker_takes_off_the_exponents_that_it_knows_and_no_others() {
    for (laws, reciprocal) in [("", ", (1/G)%W"), (ROOT, "")] {
        let verdict = |fields: &str| powers(laws, &format!("A -> B: {fields}{reciprocal};"), SECRET);
        for fields in ["X, (M^X)%U, {N}M%T", "X, (G^X^Y)%U, {N}(G^Y)%T", "X, M, (G^X^Y)%U, {N}(G^Y^M)%T"] {
            assert_eq!(verdict(fields), ["attack of 1"], "{laws} {fields}");
        }
        for fields in ["(M^X)%U, {N}M%T", "X, (G^X^Y^M)%U, {N}(G^Y)%T"] {
            assert_eq!(verdict(fields), ["proved"], "{laws} {fields}");
        }
    }
    // A base that is no key is lowered only by a law for every atom.
    assert_eq!(powers("", "A -> B: X, Y, (({N}G)^X^Y)%U, (1/G)%W;", SECRET), ["attack of 1"]);
}

#[test]
fn the_attacker_takes_off_a_reciprocal_by_raising() {
    assert_eq!(powers("", "A -> B: X, (M^(1/X))%U, {N}M%T;", SECRET), ["attack of 1"]);
    let laws = "TYPES Inverse; FUNCTIONS inv(Skey): Inverse; VARIABLES Q: Atom; R: Skey; AXIOMS Q^R^inv(R) = Q;";
    assert_eq!(powers(laws, "A -> B: X, (M^inv(X))%U, {N}M%T;", SECRET), ["attack of 1"]);
    assert_eq!(powers(laws, "A -> B: inv(X)%I, (M^inv(X))%U, {N}M%T;", SECRET), ["proved"]);
}

#[test]
fn the_attacker_blinds_what_a_run_refuses_to_raise() {
    let messages = "A -> B: A; B -> A: G%U; NOT(U = G); A -> B: (U^X)%V, {N}(G^X)%T;";
    assert_eq!(powers(ROOT, messages, SECRET), ["attack of 1"]);
}

#[test]
fn the_attacker_takes_off_an_exponent_that_it_learns_after_a_run_has_raised_the_power() {
    let messages = "A -> B: (M^Y)%V; B -> A: V%U; A -> B: (U^X)%W; B -> A: {A}sk(B); A -> B: Y, {N}(M^X)%T;";
    assert_eq!(powers(ROOT, messages, SECRET), ["attack of 2"]);
}

#[test]
fn a_run_puts_an_exponent_on_a_power_that_it_hands_on_by_way_of_a_test() {
    let messages = "A -> B: A; B -> A: G%U; {V, W} = {U^X, U}; A -> B: V%K, {N}(G^X)%T;";
    assert_eq!(powers(ROOT, messages, SECRET), ["attack of 1"]);
}

#[test]
fn arithmetic_in_a_power_allows_no_proof() {
    for (power, text) in [("G^(X*Y)", "G^(X * Y)"), ("(M*X)^Y", "(M * X)^Y"), ("G^(1/(X+Y))", "G^(1 / (X + Y))")] {
        let messages = format!("A -> B: {{N}}({power})%T;");
        assert_eq!(powers("", &messages, SECRET), [format!("unknown: the arithmetic of {text}")]);
    }
    assert_eq!(powers("", "A -> B: {N}(M * G^X)%T;", SECRET), ["proved"]);
}

#[test]
fn the_attacker_gets_a_base_of_another_type_than_the_variable_that_it_blinds_it_for() {
    let laws =
        "root(Atom, Skey): Atom; CONSTANTS s: Skey, CRYPTO; VARIABLES Q: Atom; R: Skey; AXIOMS root(Q^R, R) = Q;";
    assert_eq!(powers(laws, "A -> B: (N^s)%V; B -> A: V%(U^s); A -> B: U%V;", SECRET), ["attack of 1"]);
}

#[test]
fn a_power_comes_out_of_the_key_of_a_cipher_that_a_run_solves_for_its_text() {
    let laws = format!("key(Atom): Skey; {ROOT} key({{Nx}}'Q) = Q;").replace("VARIABLES", "VARIABLES Nx: Nonce;");
    let messages = "B -> A: G%{I}(G^x(A)); A -> B: I%T; B -> A: G%sha(G^x(A));";
    assert_eq!(powers(&laws, messages, "ALIVE B: A;"), ["attack of 1"]);
}

#[test]
fn arithmetic_is_seen_through_other_names() {
    for actions in ["U = X * Y; V = U;", "{V, W} = {X * Y, G};"] {
        let verdicts = powers("", &format!("{actions} A -> B: {{N}}(G^V)%T;"), SECRET);
        assert!(verdicts[0].starts_with("unknown: the arithmetic of G^"), "{actions} {verdicts:?}");
    }
}

#[test]
fn arithmetic_is_seen_in_one_branch_in_another_role_and_in_an_axiom() {
    let branch = "IF X = Y THEN V = X * Y; A -> B: {N}(G^V)%T; ELSE V = X; A -> B: {N}(G^V)%T; ENDIF;";
    let times = "times(Skey, Skey): Skey; VARIABLES Q, R: Skey; AXIOMS times(Q, R) = Q * R;";
    let same = "own(Skey): Skey; same(Skey): Skey; VARIABLES Q: Skey; AXIOMS own(Q) = Q; same(Q) = own(Q);";
    let header = "header(Principal, Principal): Field; VARIABLES Q, R: Principal; AXIOMS header(Q, R) = {Q, R};";
    let nested = "pow(Field): Skey; pair(Skey, Skey): Field; VARIABLES Q, R: Skey;
        AXIOMS pow([Q, R]) = Q^R; pair(R, Q) = [R, Q];";
    for (laws, messages) in [
        ("", branch),
        ("", "A -> B: (X * Y)%V; B -> A: (G^V)%U; A -> B: {N}(G^X)%T;"),
        ("", "A -> B: {X * Y, A}G%I; {V, A} = {I}'G; B -> A: (G^V)%U; A -> B: {N}(G^X)%T;"),
        (times, "A -> B: {N}(G^times(X, Y))%T;"),
        ("", "A -> B: {N}(G^xor(xor(X * Y, M), M))%T;"),
        ("", "I = xor({X * Y}M, Y); V = {xor(I, Y)}'M; A -> B: {N}(G^V)%T;"),
        (header, "{A, B, V} = {header(A, B), X * Y}; A -> B: {N}(G^V)%T;"),
        (nested, "A -> B: {N}pow(pair(G, X * Y))%T;"),
        (same, "A -> B: {N}(G^same(X * Y))%T;"),
        ("CONSTANTS C, D, E: Skey, CRYPTO; AXIOMS E = C * D;", "A -> B: {N}(G^E)%T;"),
    ] {
        let verdicts = powers(laws, messages, SECRET);
        assert!(verdicts[0].starts_with("unknown: the arithmetic of G^"), "{messages} {verdicts:?}");
    }
    assert_eq!(powers("", "A -> B: (X + Y)%V; B -> A: (G^x(B))%U; A -> B: {N}(G^X)%T;", SECRET), ["proved"]);
}

#[test]
fn arithmetic_is_seen_in_a_constant_that_an_agent_holds() {
    let source = "PROTOCOL P; CONSTANTS G: Skey; VARIABLES A, B: PKUser; W, Z: Skey; ASSUMPTIONS HOLDS A: B, W;
        MESSAGES Z = G^W; A -> B: A; GOALS BELIEVES A: SECRET Z; END;
        ENVIRONMENT E; IMPORTS P; CONSTANTS Al, Bo: PKUser; C, D: Skey; AXIOMS C = D * D;
        AGENT A1 HOLDS A = Al; B = Bo; W = C; EXPOSED G^D; END;";
    assert!(summary(source, Options::default())[1].starts_with("unknown: the arithmetic of G^"));
}

#[test]
fn arithmetic_is_seen_in_the_argument_of_a_function_that_raises() {
    let laws = "pow(Skey, Skey): Skey; VARIABLES Q, R: Skey; AXIOMS pow(Q, R) = Q^R;";
    assert_eq!(powers(laws, "A -> B: {N}pow(G, X * Y)%T;", SECRET), ["unknown: the arithmetic of G^(X * Y)"]);
    assert_eq!(powers(laws, "A -> B: {N}(M * pow(G, X))%T;", SECRET), ["proved"]);
}

#[test]
fn arithmetic_beside_a_power_is_not_taken_to_be_in_it() {
    let opened = "A -> B: {G^X, Y * G}G%I; {V, U} = {I}'G; B -> A: (V^x(B))%W; A -> B: {N}M%T;";
    assert_eq!(powers("", opened, SECRET), ["proved"]);
    assert_eq!(powers("", "M < X * Y; A -> B: (M^G)%U, {N}M%T;", SECRET), ["proved"]);
    let laws = "dh(Skey, Skey): Skey; kdf(Skey): Skey; VARIABLES Q, R: Skey; AXIOMS dh(Q, R) = Q^R; kdf(R) = sha(R);";
    assert_eq!(powers(laws, "A -> B: {N}kdf(dh(G, X) + 1)%T;", SECRET), ["proved"]);
}

#[test]
fn a_reciprocal_that_no_law_undoes_allows_no_proof() {
    let verdicts = powers("VARIABLES Q: Skey; AXIOMS Q^1 = Q;", "A -> B: X, (M^(1/X))%U, {N}M%T;", SECRET);
    assert_eq!(verdicts, ["unknown: the arithmetic of M^(1 / X)"]);
}

#[test]
fn a_power_with_many_known_exponents_replays() {
    let power = (1..=12).fold("M".to_owned(), |power, exponent| format!("{power}^sha({exponent})"));
    assert_eq!(powers(ROOT, &format!("A -> B: ({power})%U, {{N}}M%T;"), SECRET), ["attack of 1"]);
}

#[test]
fn a_secret_is_proved_under_a_key_that_is_lowered_and_raised_from_whatever_was_sent() {
    let laws = "y(Principal): Skey; CONSTANTS g: Skey; VARIABLES Z: Principal; AXIOMS y(Z) = g^x(Z);";
    let messages = "A -> B: (y(B)^X)%U; B -> A: (y(A)^Y)%V; A -> B: {N}sha(V^(1/x(A))^X)%T;";
    assert_eq!(powers(laws, messages, SECRET), ["proved"]);
}

#[test]
fn a_run_takes_off_one_of_several_equal_exponents() {
    for (own, other) in [("(1/s)", "s"), ("s", "(1/s)")] {
        let messages = format!("A -> B: {{(M^{own}^{own})%U}}s, {{N}}(M^{own})%T; B -> A: (U^{other})%V;");
        assert_eq!(powers("CONSTANTS s: Skey, CRYPTO;", &messages, SECRET), ["attack of 2"], "{own}");
    }
}

#[test]
fn an_attack_with_few_exponents_is_found_where_runs_can_pile_up_many() {
    let messages = "A -> B: A, (M^X)%U; B -> A: {2, (U^Y)%V}sk(B); A -> B: {3, (V^X)%W}sk(A);
        B -> A: {N}(W^Y)%T, (G^Y)%I;";
    assert!(powers("", messages, "BELIEVES B: SECRET N;")[0].starts_with("attack"));
}
