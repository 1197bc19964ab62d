//! A role that opens a part knows no more of it than its axioms can tell.

use super::*;

const BOX: &str = "box(Pkey, Pkey, Field): Atom; unbox(Pkey, Pkey, Atom): Field; VARIABLES U, V: PKUser; X: Field;
    AXIOMS unbox(sk(V), pk(U), box(sk(U), pk(V), X)) = X; unbox(sk(U), pk(V), box(sk(U), pk(V), X)) = X;";
const SEAL: &str = "seal(PKUser, PKUser, Field): Atom, PRIVATE; open(Skey, Atom): Field; x(PKUser): Skey, PRIVATE;
    y(PKUser): Pval; z(PKUser): Skey; k(PKUser, PKUser): Skey, SHARED, COMM; j(PKUser, PKUser): Skey, SHARED;
    CONSTANTS G: Skey; VARIABLES U, V: PKUser; X: Field; AXIOMS y(U) = kap(x(U)); z(U) = G^x(U);";
const SIGN: &str = "sign(Pkey, Field): Atom; none(Field): Atom; check(Pkey, Atom): Field; text(Atom): Field;
    ok(Pkey, Atom): Boolean; CONSTANTS Weak: Pkey; VARIABLES U: PKUser; P: Pkey; X: Field; AXIOMS";

fn source(laws: &str, messages: &str) -> String {
    format!(
        "TYPESPEC T; FUNCTIONS {laws} END;
         PROTOCOL P; IMPORTS T; VARIABLES A, B: PKUser; N, M, O: Nonce, CRYPTO; K: Skey, FRESH; T, C, D, E: Atom;
         ASSUMPTIONS HOLDS A: B; MESSAGES A -> B: A, {messages}; GOALS PRECEDES A: B | N; END;"
    )
}

/// Whether B can tell that the message is from A.
fn verdict(laws: &str, messages: &str) -> String {
    summary(&source(laws, messages), Options::default()).concat()
}

#[test]
fn a_box_that_its_sender_can_open_too_may_be_reflected() {
    let action = "box(sk(A), pk(B), N)%T; box(sk(A), pk(B), N) = T";
    let nested = "box(sk(A), pk(B), K), {box(sk(A), pk(B), N)}K";
    for messages in ["box(sk(A), pk(B), N)", "box(sk(A), pk(B), box(sk(A), pk(B), N))", action, nested] {
        assert_eq!(verdict(BOX, messages), "attack of 2", "{messages}");
        assert_eq!(verdict(BOX, &messages.replace("N)", "{A, N})")), "proved", "{messages}");
    }
}

#[test]
fn a_second_equation_of_a_check_lets_other_terms_pass() {
    let opens = "check(pk(U), sign(sk(U), X)) = X;";
    let tests = "text(sign(P, X)) = X; ok(pk(U), sign(sk(U), X)) = true;";
    for (first, second, expected) in [
        (opens, "check(pk(U), none(X)) = X;", "attack of 1"),
        (opens, "check(pk(U), none(X)) = X; INVERT sign(P, X): X;", "attack of 1"),
        (opens, "check(pk(U), none(X)) = X; INVERT sign(sk(U), X): X | pk(U);", "attack of 1"),
        (opens, "check(pk(U), none(X)) = X; text(sign(P, X)) = X;", "proved"),
        (opens, "check(Weak, none(X)) = X;", "proved"),
        (tests, "ok(pk(U), sign(Weak, X)) = true;", "attack of 1"),
        (tests, "ok(pk(U), sign(Weak, X)) = false;", "proved"),
    ] {
        assert_eq!(verdict(&format!("{SIGN} {first} {second}"), "sign(sk(A), {A, B, N})"), expected, "{second}");
    }
}

#[test]
fn a_key_that_is_the_same_both_ways_does_not_tell_the_sender() {
    for (key, expected) in [
        ("k(U, V)", "attack of 2"),
        ("kas(kap(x(U)), x(V))", "attack of 2"),
        ("(G^x(U))^x(V)", "attack of 2"),
        ("j(U, V)", "proved"),
        ("sha({y(U), x(V)})", "proved"),
    ] {
        let laws = format!("{SEAL} INVERT seal(U, V, X): X | {key};");
        assert_eq!(verdict(&laws, "seal(A, B, N)"), expected, "{key}");
        assert_eq!(verdict(&laws, "seal(A, B, {A, N})"), "proved", "{key}");
    }
    assert_eq!(verdict(&format!("{SEAL} open(k(U, V), seal(U, V, X)) = X;"), "seal(A, B, N)"), "attack of 2");
}

#[test]
fn nor_does_a_part_that_is_the_same_both_ways() {
    let laws = format!("{SEAL} open(k(U, V), seal(U, V, {{sha(k(U, V)), X}})) = {{sha(k(U, V)), X}};");
    assert_eq!(verdict(&laws, "seal(A, B, {sha(k(A, B)), N})"), "attack of 2");
}

#[test]
fn a_part_is_read_the_same_where_an_equation_abbreviates_it() {
    let laws = |second: &str| {
        format!(
            "token(PKUser, Field): Atom, PRIVATE; {SIGN} token(U, X) = [U, sign(sk(U), X)];
             check(pk(U), sign(sk(U), X)) = X; {second}"
        )
    };
    for messages in ["token(A, {A, B, N})", "sha(token(A, {A, B, N})), token(A, {A, B, N})"] {
        assert_eq!(verdict(&laws("check(pk(U), none(X)) = X;"), messages), "attack of 1", "{messages}");
        assert_eq!(verdict(&laws(""), messages), "proved", "{messages}");
    }
}

#[test]
fn or_abbreviates_a_key_or_what_lies_around_it() {
    let laws = format!(
        "tag(PKUser, PKUser, Field): Skey, PRIVATE; two(PKUser, PKUser, Field): List, PRIVATE; {BOX}
         tag(U, V, X) = sha(box(sk(U), pk(V), X)); two(U, V, X) = [1, [2, box(sk(U), pk(V), X)]];"
    );
    for messages in ["{1}tag(A, B, N), box(sk(A), pk(B), N)", "tail(two(A, B, N))", "[1, two(A, B, N)]"] {
        assert_eq!(verdict(&laws, messages), "attack of 2", "{messages}");
        assert_eq!(verdict(&laws, &messages.replace("N)", "{A, N})")), "proved", "{messages}");
    }
}

#[test]
fn a_hidden_value_keeps_its_type_in_a_list_and_is_the_same_in_two_places() {
    let laws = |axiom: &str| {
        format!(
            "e(Skey, Field): Atom; both(Atom, Atom): Atom; d(Skey, Atom): Field; j(PKUser, PKUser): Skey, SHARED;
             VARIABLES Q: Skey; R: Nonce; X, Y: Field; AXIOMS {axiom}"
        )
    };
    let padded = "e(j(A, B), {M, N}), e(j(A, B), {M, 1, O})%T";
    assert_eq!(verdict(&laws("d(Q, e(Q, {R, X})) = X;"), padded), "proved");
    let tagged = "both(e(j(A, B), [M, 1]), e(j(A, B), [M, N])), e(j(A, B), [O, O])%T";
    assert_eq!(verdict(&laws("d(Q, both(e(Q, [R, 1]), e(Q, [R, X]))) = X;"), tagged), "proved");
}

#[test]
fn a_value_that_a_function_undoes_from_a_sum_is_any_atom() {
    let laws = "ctr(Skey, Atom): Skey; j(PKUser, PKUser): Skey, SHARED; VARIABLES Q: Skey; Z: Atom;
        AXIOMS ctr(Q, Z) = xor(sha(Q), Z);";
    for rest in ["ctr(k, N), mac(k, N)", "ctr(k, N)%C, mac(k, N)%D; N = ctr(k, C); D = mac(k, N)"] {
        let messages = format!("ctr(k, K)%E, mac(k, K)%T, {rest}").replace("(k,", "(j(A, B),");
        assert_eq!(verdict(laws, &messages), "attack of 2", "{rest}");
    }
}

#[test]
fn keys_that_fix_a_part_leave_it_a_pattern() {
    for keys in ["j(U, V)", "y(U), x(V)", "z(U), sha({V, U})"] {
        let source = source(&format!("{SEAL} INVERT seal(U, V, X): X | {keys};"), "seal(A, B, N)");
        let spec = &capslc_compiler::compile_text(&source).specs[0];
        assert!(spec.symbols.iter().all(|symbol| !symbol.name.starts_with("Unread")), "{keys}");
    }
}
