//! Axioms, sums and powers: what is covered, and that the rest is named.

use super::*;

#[test]
fn an_uncovered_law_is_named_and_hides_no_attack() {
    let laws = [
        "FUNCTIONS f(Atom, Atom): Atom, ASSOC;",
        "FUNCTIONS f(Atom, Atom): Atom; VARIABLES X, Y, Z: Atom; AXIOMS f(f(X, Y), Z) = f(f(X, Z), Y);",
        "FUNCTIONS f(Atom, Atom): Atom; VARIABLES X, Y: Atom; AXIOMS IF X = Y THEN f(X, Y) = X ENDIF;",
    ];
    for law in laws {
        let safe = summary(&sealed(law, "{f(N, A)%T}k(A, B)"), Options::default());
        assert!(safe[0].starts_with("unknown: the ") && safe[0].contains('f'), "{law}: {safe:?}");
        assert!(summary(&sealed(law, "N, f(N, A)"), Options::default())[0].starts_with("attack"), "{law}");
    }
}

#[test]
fn an_axiom_that_was_added_to_the_cil_by_hand_is_checked_too() {
    let law = "FUNCTIONS f(Atom, Atom): Atom; VARIABLES X, Y: Atom; AXIOMS IF X = Y THEN f(X, Y) = X ENDIF;";
    let mut spec = capslc_compiler::compile_text(&sealed(law, "{f(N, A)%T}k(A, B)")).specs.remove(0);
    spec.axioms.iter_mut().for_each(|axiom| axiom.source = None);
    let outcome = cil_search::verify(&spec, &Options::default()).unwrap();
    assert!(matches!(outcome.results[0].verdict, Verdict::Unknown(Reason::Law(_))));
}

#[test]
fn a_sum_comes_to_a_concatenation() {
    // With Z = 0, B sends {B, N, M}, and A takes M for W.
    let source = "PROTOCOL Wide; VARIABLES A, B: PKUser; N, M: Nonce, CRYPTO; X, Y, Z, W: Atom; K: Skey;
        ASSUMPTIONS HOLDS A: B, K; HOLDS B: A, K;
        MESSAGES A -> B: {{N, M}pk(B)%X, A}K, A%Z; B -> A: {B, xor({X}sk(B), Z)}K%{B, Y, W}K; A -> B: W;
        GOALS BELIEVES A: SECRET M; END;";
    assert_eq!(summary(source, at_most(2)), ["attack of 2"]);
}

#[test]
fn a_list_in_a_sum_is_not_derived_from_itself() {
    let source = "TYPESPEC Cipher; FUNCTIONS f(Atom, Atom): Atom; g(Atom, Atom): Atom; VARIABLES U, V: Atom;
        AXIOMS g(f(U, V), V) = U; f(g(U, V), V) = U; END;
        PROTOCOL Listed; IMPORTS Cipher; VARIABLES A, B: PKUser; X, Y, W, T: Atom; P: Skey, FRESH; N: Nonce, CRYPTO;
        ASSUMPTIONS HOLDS A: B; HOLDS B: A;
        MESSAGES A -> B: A%X; B -> A: sha(P)%T; A -> B: A%f(xor(N, [P, X]), X), A%xor(f(Y, A), [P, X]);
        B -> A: f(Y, A)%W; GOALS BELIEVES B: SECRET P; END;";
    assert_eq!(summary(source, at_most(1)), ["attack of 1"]);
}

#[test]
fn a_blind_signature_can_be_unblinded() {
    let source = "TYPESPEC Blind; FUNCTIONS blind(Atom, Skey): Atom; sign(Pkey, Atom): Atom; unblind(Atom, Skey): Atom;
        VARIABLES X: Atom; R: Skey; K: Pkey; AXIOMS unblind(sign(K, blind(X, R)), R) = sign(K, X); END;
        PROTOCOL Voucher; IMPORTS Blind; VARIABLES A, B: PKUser; Coin: Atom; R: Skey, FRESH; N, M: Nonce, CRYPTO; T: Atom;
        ASSUMPTIONS HOLDS B: A;
        MESSAGES B -> A: B, sign(sk(B), blind(N, R))%T, R, {M}sign(sk(B), N)%Coin; GOALS BELIEVES B: SECRET M; END;";
    assert_eq!(summary(source, Options::default()), ["attack of 1"]);
}

#[test]
fn three_exponents_commute() {
    let source = |leaked: &str| {
        format!(
            "PROTOCOL Three; VARIABLES A, B: Principal; X, Y, Z: Skey, FRESH; M: Nonce, CRYPTO; S, T, U: Atom;
             CONSTANTS G: Atom; ASSUMPTIONS HOLDS A: B;
             MESSAGES A -> B: (G^Z^X)%S, ({leaked})%T, {{M}}(G^X^Y^Z)%U; GOALS SECRET M; END;"
        )
    };
    assert_eq!(summary(&source("Y"), Options::default()), ["attack of 1"]);
    assert_eq!(summary(&source("G^Y^Z"), Options::default()), ["proved"]);
}

#[test]
fn six_exchanges_each_reveal_one_share() {
    let mut source = library("features/xor_two_shares_distinct");
    source +=
        "ENVIRONMENT Six; IMPORTS XorTwoSharesDistinct; CONSTANTS Alice, Bob: Principal; Mallory: Principal, EXPOSED;";
    (0..6).for_each(|i| write!(source, "AGENT A{i} HOLDS A = Alice; B = Bob; AGENT B{i} HOLDS B = Bob;").unwrap());
    // A term that is of no use keeps the proof for the open scenario from serving for the environment.
    source += "EXPOSED sha(Alice); END;";
    let options = Options { scenarios: Scenarios::Environment("Six".into()), ..Options::default() };
    assert_eq!(summary(&source, options), ["proved", "proved"]);
}

#[test]
fn a_long_sum_is_compared_with_itself_at_once() {
    let source = format!(
        "PROTOCOL Count; VARIABLES A, B: Principal; N: Nonce, CRYPTO; K, S: Skey; DENOTES S = N{};
         ASSUMPTIONS HOLDS A: B, K; HOLDS B: K; MESSAGES A -> B: A, {{A, N}}K; B -> A: mac(K, {{B, N}});
         GOALS PRECEDES B: A | S; END;",
        " + 1".repeat(40)
    );
    assert_eq!(summary(&source, Options::default()), ["proved"]);
}

#[test]
fn a_run_that_solves_an_equation_builds_what_the_next_one_needs() {
    // B finds Y = g({N}K), and the attacker applies f to it.
    let source = "TYPESPEC T; FUNCTIONS f(Field): Field; g(Field): Atom; e(Skey, Field): Atom; CONSTANTS K, L: Skey, CRYPTO;
        VARIABLES X: Field; U: Skey; AXIOMS f(g(X)) = sd(K, X); INVERT f(X): X; INVERT g(X): X; INVERT e(U, X): X | U; END;
        PROTOCOL Solved; IMPORTS T; VARIABLES A, B, C: Principal; N, Z: Nonce, CRYPTO; Y, W: Field;
        ASSUMPTIONS HOLDS A: B; HOLDS B: C; HOLDS C: A;
        MESSAGES A -> B: e(L, N)%e(L, f(Y)); B -> C: Y%{Z}K; C -> A: Z%W; GOALS SECRET N; END;";
    assert!(summary(source, Options::default())[0].starts_with("attack"));
}

#[test]
fn an_escrow_key_that_opens_a_cipher_gives_no_internal_error() {
    let source = "TYPESPEC T; FUNCTIONS escrow(PKUser): Skey; VARIABLES U: PKUser; X: Field;
        AXIOMS INVERT ped(pk(U), X): X | escrow(U); END;
        PROTOCOL Escrowed; IMPORTS T; VARIABLES A, B: PKUser; N, M: Nonce, CRYPTO; ASSUMPTIONS HOLDS A: B;
        MESSAGES A -> B: A, {B, N}sk(A), {M}pk(B); GOALS PRECEDES A: B | N; BELIEVES A: SECRET M; END;";
    let verdicts = summary(source, at_most(2));
    assert!(verdicts[0].starts_with("unknown: INVERT") && verdicts[1] == "attack of 1", "{verdicts:?}");
}

#[test]
fn a_variant_that_cancels_again_is_no_attack() {
    let source = "PROTOCOL Twice; VARIABLES A, B: Node; N: Nonce, CRYPTO; ASSUMPTIONS HOLDS A: B;
        MESSAGES A -> B: A, {{N}msk(A, B), 1, B, B, A}msk(B, A); GOALS PRECEDES A: B | N; END;";
    let verdicts = summary(source, Options { runs: Some(3), ..untyped() });
    assert!(verdicts[0] == "proved" || verdicts[0].starts_with("bounded"), "{verdicts:?}");
}

#[test]
fn a_variant_that_cancels_by_commuting_is_no_attack() {
    for product in ["1 * N", "N * 1", "1 + N", "N + 1"] {
        let source = format!(
            "PROTOCOL Scaled; VARIABLES A, B: Principal; N: Nonce; FUNCTIONS k(Principal, Principal): Skey, SHARED;
             ASSUMPTIONS HOLDS A: B; MESSAGES A -> B: A, {{A, {product}}}k(A, B); GOALS PRECEDES A: B | N; END;"
        );
        assert_eq!(summary(&source, Options::default()), ["proved"], "{product}");
    }
}

#[test]
fn a_function_on_a_value_of_another_type_hides_nothing() {
    let laws = "TYPESPEC Laws; FUNCTIONS enc(Skey, Field): Atom; dec(Skey, Atom): Field;
        seal(Skey, Field): Atom; unseal(Skey, Atom): Field; VARIABLES Key: Skey; X: Field;
        AXIOMS dec(Key, enc(Key, X)) = X; unseal(Key, seal(Key, X)) = [1, X]; END;";
    // The attacker sends the first message again for the second, and B takes a public value for the key.
    let cases = [
        ("Skey", "{A, xor(N, Kab)}Kab; A -> B: {A, xor(K, Kab)}Kab; B -> A: enc(K, M)"),
        ("Pkey", "{A, N + Kab}Kab; A -> B: {A, K + Kab}Kab; B -> A: {M}pub(K)"),
        ("Skey", "{A, N}Kab; A -> B: {K}Kab%T; B -> A: {M}({T}'Kab)%{M}K"),
        ("Skey", "{A, N}Kab, N; B -> A: enc((N + Kab) - Kab, M)%T"),
        ("Skey", "{A, xor(N, Kab)}Kab; A -> B: {A, xor(K, Kab)}Kab; B -> A: seal(K, M)%T"),
    ];
    for (key, messages) in cases {
        let source = format!(
            "{laws} PROTOCOL Strayed; IMPORTS Laws;
             VARIABLES A, B: Principal; Kab: Skey; K: {key}, FRESH; N: Nonce; M: Nonce, CRYPTO; T: Atom;
             ASSUMPTIONS HOLDS A: B, Kab; HOLDS B: A, Kab; MESSAGES A -> B: {messages}; GOALS BELIEVES B: SECRET M; END;"
        );
        let verdicts = summary(&source, Options::default());
        assert!(
            verdicts[0].starts_with("unknown: ") && verdicts[0].contains("another type"),
            "{messages}: {verdicts:?}"
        );
    }
}

#[test]
fn rules_that_only_types_keep_apart_give_no_proof_where_both_match() {
    let laws = "FUNCTIONS f(Atom): Atom; VARIABLES X: Nonce; Y: Skey; AXIOMS f(X) = 1; f(Y) = 2;";
    let (plain, with_bits) = (sealed(laws, "{N, f(A)%T}k(A, B)"), sealed(laws, "{N, f(N + 1)%T}k(A, B)"));
    let on_items = sealed(&laws.replace("f(Y)", "f({Y, Y})").replace("f(Atom)", "f(Field)"), "{N, f(A)%T}k(A, B)");
    assert_eq!(summary(&plain, Options::default()), ["proved"]);
    for verdicts in [summary(&plain, untyped()), summary(&on_items, untyped()), summary(&with_bits, Options::default())]
    {
        assert!(verdicts[0].starts_with("unknown: the axiom f(") && verdicts[0].contains("two values"), "{verdicts:?}");
    }
}

#[test]
fn a_sum_beside_a_counter_is_proved() {
    let source = "PROTOCOL Masked; FUNCTIONS pw(PKUser, PKUser): Skey, SHARED;
        VARIABLES A, S: PKUser; N1, N2, Ra, Rb: Nonce, CRYPTO; T: Timestamp; K: Skey, FRESH; ASSUMPTIONS HOLDS A: S;
        MESSAGES A -> S: {A, N1, N2, {T}pw(A, S)}pk(S), Ra; S -> A: {N1, xor(K, N2)}pw(A, S), {Ra + 1, Rb}K;
        A -> S: {Rb + 1}K; GOALS SECRET K; END;";
    assert_eq!(summary(source, Options::default()), ["proved", "proved"]);
}

/// B raises what it is sent. It has shown a power of the secret base with some exponents, and gives those away last.
fn raised_secret_base(exponents: &[&str], given_away: &[&str]) -> Vec<String> {
    let (all, power, given_away) = (exponents.join(", "), exponents.join("^"), given_away.join(", "));
    let source = format!(
        "PROTOCOL Hidden; CONSTANTS P: Skey, CRYPTO; VARIABLES A, B: Principal; {all}, E: Skey, FRESH; T, U, X, K: Skey;
         DENOTES K = X^E: B; ASSUMPTIONS HOLDS B: A;
         MESSAGES B -> A: (P^{power})%T, (P^E)%U; A -> B: T%X; B -> A: {given_away}; GOALS BELIEVES B: SECRET K; END;"
    );
    summary(&source, Options::default())
}

#[test]
fn a_power_of_a_secret_base_is_safe_while_one_of_its_exponents_is() {
    assert_eq!(raised_secret_base(&["N1", "N2"], &["N1"]), ["proved"]);
    assert_eq!(raised_secret_base(&["N1", "N2"], &["N1", "N2"]), ["attack of 1"]);
}

#[test]
fn an_attack_may_hide_many_exponents_in_a_variable() {
    let many = ["N1", "N2", "N3", "N4"];
    assert_eq!(raised_secret_base(&many, &many), ["attack of 1"]);
}

#[test]
fn what_a_law_gives_back_is_taken_apart_in_turn() {
    let functions = "FUNCTIONS w(Field): Atom; f(Atom): Atom; c(Atom): Atom; VARIABLES X, Y: Atom;";
    for (axioms, field) in [
        ("f(w([X, Y])) = [X, Y];", "w([N, A])"),
        ("f(w(c(X))) = c(X); INVERT c(X): X;", "w(c(N))"),
        ("INVERT w(xor(X, 1)): xor(X, 1);", "w(xor(N, 1))"),
    ] {
        let source = sealed(&format!("{functions} AXIOMS {axioms}"), &format!("{field}%T"));
        assert_eq!(summary(&source, Options::default())[0], "attack of 1", "{axioms}");
    }
}

#[test]
fn the_attacker_applies_an_equation_to_the_other_half_of_a_key() {
    let source = "TYPESPEC T; FUNCTIONS f(Skey): Skey; g(Skey): Skey; h(Skey, Skey): Skey; VARIABLES Q, R: Skey;
        AXIOMS kas(kap(f(Q)), g(R)) = h(Q, R); END;
        PROTOCOL P; IMPORTS T; VARIABLES A, B: Principal; N, M, S: Skey, FRESH; X, Y, Z: Atom; ASSUMPTIONS HOLDS A: B;
        MESSAGES A -> B: kap(g(M))%Y, f(N)%X, {S}h(N, M)%Z; GOALS SECRET S; END;";
    assert_eq!(summary(source, Options::default()), ["attack of 1"]);
}

#[test]
fn a_key_with_two_inverses_allows_no_proof() {
    let source = |laws: &str| {
        format!(
            "TYPESPEC T; FUNCTIONS one(PKUser): Pkey; other(PKUser): Pkey; VARIABLES U: PKUser; F: Field; AXIOMS {laws} END;
             PROTOCOL P; IMPORTS T; VARIABLES A, B: PKUser; N: Nonce; ASSUMPTIONS HOLDS A: B;
             MESSAGES A -> B: A, {{B, N}}sk(A); GOALS PRECEDES A: B | N; END;"
        )
    };
    for laws in ["keypair(pk(U), one(U));", "ped(pk(U), ped(one(U), F)) = F;"] {
        assert!(summary(&source(laws), Options::default())[0].starts_with("unknown: the axiom"), "{laws}");
    }
    assert_eq!(summary(&source("keypair(one(U), other(U));"), Options::default()), ["proved"]);
}

#[test]
fn the_attacker_chooses_the_key_of_an_inversion_to_suit_an_equation() {
    let laws =
        "CONSTANTS a: Atom; FUNCTIONS c(Field): Atom; g(Field, Field): Atom; h(Field): Field; VARIABLES Q, R: Field;
        AXIOMS INVERT c(Q): g(Q, R) | R; h(g(Q, a)) = Q;";
    assert_eq!(summary(&sealed(laws, "c(N)%T"), Options::default()), ["attack of 1"]);
}

#[test]
fn the_attacker_inverts_a_key_that_it_makes_from_the_other_half() {
    let laws = "CONSTANTS s: Skey, CRYPTO; VARIABLES P: Pval; R: Skey; AXIOMS INVERT kas(P, R): R;";
    assert_eq!(summary(&sealed(laws, "kap(s)%T, {N}s"), Options::default()), ["attack of 1"]);
}

#[test]
fn a_key_pair_may_be_written_as_equations_or_inversions() {
    let declared = "FUNCTIONS pk(Principal): Pkey; sk(Principal): Pkey, PRIVATE; VARIABLES U: Principal; X: Field;";
    for laws in ["ped(sk(U), ped(pk(U), X)) = X;", "INVERT ped(pk(U), X): X | sk(U);"] {
        let source = sealed(&format!("{declared} AXIOMS {laws}"), "{N}pk(B)");
        assert_eq!(summary(&source, Options::default()), ["proved"], "{laws}");
    }
    let unpaired = capslc_compiler::compile_text(&sealed(declared, "{N}pk(B)"));
    assert!(unpaired.render_diagnostics().contains("pair it with another key by a `keypair` axiom"));
}
