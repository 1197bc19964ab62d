//! Names, types, axioms and environments.

use crate::{check, compile_valid};

#[test]
fn a_hidden_prelude_name_is_renamed() {
    check(
        "a_hidden_prelude_name_is_renamed",
        "
        PROTOCOL P; VARIABLES Client, Server: PKUser; UNK, Fx: Nonce; K: Skey, FRESH; CONSTANTS roleClient: Atom;
        FUNCTIONS se(Skey, Nonce): Atom; pls(Nonce): Atom; ASSUMPTIONS HOLDS Client: Server;
        MESSAGES Client -> Server: K, {UNK}K, se(K, UNK), UNK + Fx, pls(Fx), roleClient; END;",
    );
}

#[test]
fn the_narrowest_overload_is_taken() {
    check(
        "the_narrowest_overload_is_taken",
        "
        PROTOCOL P; TYPES Leaf: Branch; Branch: Nonce; VARIABLES A, B: Principal; X: Leaf; N: Nonce;
        FUNCTIONS f(Field): Atom; f(Branch): Atom; f(Nonce): Atom; f(Field, Field): Atom; ASSUMPTIONS HOLDS A: B;
        MESSAGES A -> B: A, X, N, f(A), f(X), f(N), f(X, N); END;",
    );
}

#[test]
fn the_prelude_may_be_spelt_out_again() {
    check(
        "the_prelude_may_be_spelt_out_again",
        "
        TYPESPEC Again; TYPES Skey; Node: Principal; FUNCTIONS xor(Atom, Atom): Skey, ASSOC, COMM; msk(Node, Node): Skey, PRIVATE;
        VARIABLES K: Atom; X: Field; U, V: Node; Y, Z: Skey;
        AXIOMS xor(K, K) = 0; msk(U, V) = msk(V, U); sd(K, se(K, X)) = X; INVERT se(K, X): X | K; kas(kap(Y), Z) = kas(kap(Z), Y); END;
        PROTOCOL P; IMPORTS Again; VARIABLES U, V: Node; K: Skey, FRESH; ASSUMPTIONS HOLDS U: V; MESSAGES U -> V: U, xor(K, msk(U, V)); END;",
    );
}

#[test]
fn axioms_of_every_kind() {
    check(
        "axioms_of_every_kind",
        "
        TYPESPEC Laws; CONSTANTS G: Atom; FUNCTIONS f(Atom, Atom): Atom; g(Atom): Atom; good(Atom): Boolean;
        VARIABLES X, Y, Twice: Atom; DENOTES Twice = f(X, X);
        AXIOMS f(X, Y) = f(Y, X) AND good(G); IF good(X) THEN g(X) = X ENDIF; g(G) = Y; INVERT g(Twice): X; END;
        PROTOCOL P; IMPORTS Laws; VARIABLES A, B: Principal; ASSUMPTIONS HOLDS A: B; MESSAGES A -> B: g(G); END;",
    );
}

#[test]
fn protocols_in_one_file_keep_their_own_names() {
    check(
        "protocols_in_one_file_keep_their_own_names",
        "
        PROTOCOL P; VARIABLES A, B: PKUser; N: Nonce; ASSUMPTIONS HOLDS A: B; MESSAGES A -> B: N; END;
        PROTOCOL Q; VARIABLES A, B: Node; N: Nat; ASSUMPTIONS HOLDS A: B, N; MESSAGES A -> B: N; END;",
    );
}

#[test]
fn environments_have_their_own_symbols_and_axioms() {
    check(
        "environments_have_their_own_symbols_and_axioms",
        "
        PROTOCOL P; VARIABLES A, B: PKUser; K: Skey; CONSTANTS Root: PKUser; ASSUMPTIONS HOLDS A: B, K; MESSAGES A -> B: {K}pk(B); END;
        ENVIRONMENT One; IMPORTS P; CONSTANTS Alice, Bob, Root: PKUser; FUNCTIONS leak(Atom): Field; VARIABLES X: Field; Token: Atom;
        DENOTES Token = {Bob}sk(Alice); AXIOMS leak({X}pk(Bob)) = X; AGENT A1 HOLDS A = Alice; B = Bob; K = sha({A, B}); EXPOSED Token; END;
        ENVIRONMENT Two; IMPORTS One; AGENT B1 HOLDS B = Bob; ORDER (A1; B1); END;
        ENVIRONMENT Three; IMPORTS P; CONSTANTS Alice: PKUser, EXPOSED; AGENT A1 HOLDS A = Alice; END;",
    );
}

#[test]
fn each_type_error_is_reported() {
    check(
        "each_type_error_is_reported",
        "
        PROTOCOL P; VARIABLES A, B: Principal; N: Nonse; F: Field; K: Skey;
        DENOTES K = {A, B};
        MESSAGES A -> B: N, sha(A, B), {A}F, true, sha, K(A);
        F -> B: mac(first(F), A);
        F;
        END;
        ENVIRONMENT E; IMPORTS P; CONSTANTS Alice: Principal;
        AGENT A1 HOLDS A = Alice; K = Alice; F = B;
        ORDER (A2);
        END;",
    );
}

#[test]
fn properties_pass_to_variables_and_to_the_constants_of_environments() {
    use cil::Property::{Crypto, Exposed, Fresh};
    let compiled = crate::compile_valid(
        "PROTOCOL P; TYPES Open: Skey, EXPOSED; Coin: Atom, RANDOM; Spy: Principal, EXPOSED;
         VARIABLES A, B: Principal; O: Open; C: Coin; CONSTANTS G: Skey; Hidden: Atom, CRYPTO;
         ASSUMPTIONS HOLDS A: B, O; MESSAGES A -> B: O, C; END;
         ENVIRONMENT E; IMPORTS P; CONSTANTS Kept: Skey; Lost: Skey, EXPOSED; Sam: Spy; AGENT A1 HOLDS A = Sam; END;",
    );
    let signature = cil::Signature::new(&compiled.specs[0].symbols);
    let expected: [(&str, &[cil::Property]); 7] = [
        ("O", &[]),
        ("C", &[Crypto, Fresh]),
        ("G", &[]),
        ("Hidden", &[Crypto]),
        ("Kept", &[Crypto]),
        ("Lost", &[Exposed]),
        ("Sam", &[]),
    ];
    for (name, properties) in expected {
        assert_eq!(signature.get(name).unwrap().props, properties, "{name}");
    }
}

#[test]
fn a_definition_keeps_its_type_through_other_variables() {
    for (defined, assigned) in [("W = N;", ""), ("", "W = N;")] {
        let text = format!(
            "PROTOCOL P; VARIABLES A, B: Principal; K: Skey; W: Atom; N: Nonce; DENOTES K = W; {defined}
             ASSUMPTIONS HOLDS A: B; MESSAGES {assigned} A -> B: N, mac(K, A)%mac(sha(N), B); END;"
        );
        assert_eq!(capslc_compiler::compile_text(&text).diagnostics[0].code, "E0105");
    }
}

#[test]
fn only_roles_share_values() {
    let codes = |definitions: &str, holdings: &str, ending: &str| {
        let text = format!(
            "PROTOCOL P; VARIABLES A, B, S: Principal; K: Skey; T: Atom; CONSTANTS Master: Skey, CRYPTO; Next: Pspec;
             {definitions} ASSUMPTIONS HOLDS A: B, S; {holdings} MESSAGES A -> B: {{A}}K%T; {ending} END;"
        );
        capslc_compiler::compile_text(&text).diagnostics.iter().map(|found| found.code).collect::<Vec<_>>()
    };
    assert_eq!(codes("", "HOLDS S: K; HOLDS A: K;", ""), ["E0134"]);
    assert_eq!(codes("", "HOLDS A: K; HOLDS S: K;", "INCLUDE Next;")[0], "E0134");
    assert_eq!(codes("", "HOLDS A: K; HOLDS S: K;", "B -> A: K;"), ["W0105", "E0117"]);
    assert_eq!(codes("DENOTES K = mac(Master, A);", "HOLDS S: K;", ""), ["E0134"]);
    assert_eq!(codes("", "HOLDS A: K; HOLDS S: B;", ""), ["W0105"]);
}

#[test]
fn an_agent_cannot_fix_a_defined_variable() {
    check(
        "agent_fixes_a_defined_variable",
        "PROTOCOL P; VARIABLES A, B: Principal; K: Skey; CONSTANTS Master: Skey, CRYPTO;
         DENOTES K = mac(Master, {A, B}); ASSUMPTIONS HOLDS A: B, K; MESSAGES A -> B: A, {B}K; END;
         ENVIRONMENT E; IMPORTS P; CONSTANTS Al: Principal; K1: Skey;
         AGENT A1 HOLDS A = Al; K = K1; END;",
    );
}

#[test]
fn a_key_that_is_derived_for_a_third_party_needs_a_function() {
    let protocol = |more: &str| {
        format!(
            "PROTOCOL P; VARIABLES A, B, S: Principal; Kas, Kab: Skey; DENOTES Kab = mac(Kas, B);{more}
             ASSUMPTIONS HOLDS A: B, S, Kas; HOLDS S: A, Kas;
             HOLDS B: A, S, Kab;
             MESSAGES A -> B: {{A}}Kab; B -> S: A, B; END;"
        )
    };
    check("key_derived_for_a_third_party", &protocol(""));
    let advised = protocol("FUNCTIONS key(Principal, Principal): Skey, SHARED; DENOTES Kas = key(A, S);");
    assert_eq!(compile_valid(&advised).render_diagnostics(), "");
}
