//! What roles can send, read and compute.

use crate::check;

#[test]
fn a_key_may_come_later_in_the_message() {
    check(
        "a_key_may_come_later_in_the_message",
        "
        PROTOCOL P; VARIABLES A, B: PKUser; N: Nonce; K, L: Skey, FRESH; ASSUMPTIONS HOLDS A: B;
        MESSAGES A -> B: {N}K, {K}L, {{L, B}sk(A)}pk(B), A; END;",
    );
}

#[test]
fn an_answer_goes_to_an_unknown_receiver() {
    check(
        "an_answer_goes_to_an_unknown_receiver",
        "
        PROTOCOL P; VARIABLES A, B: Principal; N: Nonce; ASSUMPTIONS HOLDS A: B;
        MESSAGES A -> B: N; B -> A: sha(N); END;",
    );
}

#[test]
fn brackets_and_operators() {
    check(
        "brackets_and_operators",
        "
        PROTOCOL P; VARIABLES A, B: Principal; M, N: Nonce; K: Skey; ASSUMPTIONS HOLDS A: B, K; HOLDS B: K;
        MESSAGES A -> B: {{A, M}, {N}}, [A, M, N], [{A, M}, N]K, {N}'K, {A}(M + 007 * N ^ 2), cat(cat(A, B), M), [M]; END;",
    );
}

#[test]
fn a_signed_part_is_resent_whole() {
    check(
        "a_signed_part_is_resent_whole",
        "
        PROTOCOL P; VARIABLES A, B, C: PKUser; N: Nonce; ASSUMPTIONS HOLDS A: B; HOLDS B: C;
        MESSAGES A -> B: A, {N}sk(A); B -> C: A, B, {{N}sk(A), B}sk(B); END;",
    );
}

#[test]
fn what_an_opened_part_hides_is_not_learned() {
    check(
        "what_an_opened_part_hides_is_not_learned",
        "
        TYPESPEC Coins; FUNCTIONS enc(Pkey, Nonce, Field): Atom; dec(Pkey, Atom): Field;
        VARIABLES U: PKUser; R: Nonce; X: Field; AXIOMS dec(sk(U), enc(pk(U), R, X)) = X; END;
        PROTOCOL P; IMPORTS Coins; VARIABLES A, B: PKUser; R, M: Nonce, CRYPTO; ASSUMPTIONS HOLDS A: B;
        MESSAGES A -> B: A, enc(pk(B), R, M), sha(enc(pk(B), R, M)); B -> A: {enc(pk(B), R, M)}sk(B); A -> B: R; END;",
    );
}

#[test]
fn an_equation_that_verifies_checks_an_opened_signature() {
    check(
        "an_equation_that_verifies_checks_an_opened_signature",
        "
        TYPESPEC Signing; FUNCTIONS sign(Pkey, Field): Atom; text(Atom): Field; verify(Pkey, Atom): Boolean;
        VARIABLES U: PKUser; K: Pkey; X: Field; AXIOMS text(sign(K, X)) = X; verify(pk(U), sign(sk(U), X)) = true; END;
        PROTOCOL P; IMPORTS Signing; VARIABLES A, B: PKUser; N: Nonce; ASSUMPTIONS HOLDS A: B;
        MESSAGES A -> B: sign(sk(A), {A, N}); END;",
    );
}

#[test]
fn a_receiver_computes_by_any_equation() {
    check(
        "a_receiver_computes_by_any_equation",
        "
        TYPESPEC Static; FUNCTIONS priv(Principal): Skey, PRIVATE; half(Principal): Pval;
        VARIABLES U: Principal; AXIOMS half(U) = kap(priv(U)); END;
        PROTOCOL P; IMPORTS Static; VARIABLES C: Client; S: Server; M, N: Nonce; ASSUMPTIONS HOLDS C: S;
        MESSAGES C -> S: C, {M}csk(C), mac(kas(half(S), priv(C)), M); S -> C: {M, N}ssk(S, C); END;",
    );
}

#[test]
fn a_sender_computes_as_written() {
    check(
        "a_sender_computes_as_written",
        "
        PROTOCOL P; VARIABLES C: Client; S: Server; N: Nonce; ASSUMPTIONS HOLDS S: C;
        MESSAGES S -> C: {N}csk(C); END;",
    );
}

#[test]
fn both_nodes_compute_their_key() {
    check(
        "both_nodes_compute_their_key",
        "
        PROTOCOL P; VARIABLES A, B: Node; N: Nonce; ASSUMPTIONS HOLDS A: B;
        MESSAGES A -> B: A, {N}msk(A, B); B -> A: {N, B}msk(A, B); END;",
    );
}

#[test]
fn keys_open_through_assignments_and_axioms() {
    check(
        "keys_open_through_assignments_and_axioms",
        "
        TYPESPEC Keys; FUNCTIONS open(Principal): Pkey, PRIVATE; lock(Principal): Pkey; seal(Principal): Pkey, PRIVATE; unseal(Principal): Pkey;
        VARIABLES U: Principal; AXIOMS keypair(open(U), lock(U)); unseal(U) = pub(seal(U)); END;
        PROTOCOL P; IMPORTS Keys; VARIABLES A, B: Principal; D: Pkey, FRESH; E: Pkey; N: Nonce, CRYPTO; ASSUMPTIONS HOLDS A: B;
        MESSAGES E = pub(D); A -> B: {A, {E}seal(A)}lock(B); B -> A: {N}E; END;",
    );
}

#[test]
fn a_received_public_key_opens_nothing() {
    check(
        "a_received_public_key_opens_nothing",
        "
        PROTOCOL P; VARIABLES A, B: PKUser; Kb: Pkey; N: Nonce; ASSUMPTIONS HOLDS B: A;
        MESSAGES B -> A: pk(B)%Kb; B -> A: ({N}pk(B))%({N}Kb); END;",
    );
}

#[test]
fn a_held_field_may_stand_anywhere() {
    check(
        "a_held_field_may_stand_anywhere",
        "
        PROTOCOL P; VARIABLES A, B: Principal; X, Y: Field; ASSUMPTIONS HOLDS A: B, X, Y;
        MESSAGES A -> B: {X, A, Y}, X; B -> A: {X, Y, B}, [Y, X]; END;",
    );
}

#[test]
fn a_definition_is_plain_until_it_can_be_computed() {
    check(
        "a_definition_is_plain_until_it_can_be_computed",
        "
        PROTOCOL P; VARIABLES A, B: PKUser; N, M: Nonce, CRYPTO; H, K, J: Skey;
        DENOTES K = mac(H, B); H = sha(N); J = sha(M); ASSUMPTIONS HOLDS A: B;
        MESSAGES A -> B: H, {A}K, J, {M}J; A -> B: N; H = sha(N); GOALS PRECEDES A: B | K, H; END;",
    );
}

#[test]
fn a_role_may_start_with_a_certificate() {
    check(
        "a_role_may_start_with_a_certificate",
        "
        PROTOCOL P; VARIABLES A, B: PKUser; Cert: Atom; CONSTANTS Root: PKUser;
        DENOTES Cert = {A, pk(A)}sk(Root): A; ASSUMPTIONS HOLDS A: B, Cert;
        MESSAGES A -> B: Cert%{A, pk(A)}sk(Root); END;",
    );
}

#[test]
fn undoing_an_operator_gives_any_atom() {
    check(
        "undoing_an_operator_gives_any_atom",
        "
        PROTOCOL P; VARIABLES A, B: Principal; L, M, N, S: Nonce; K: Skey; ASSUMPTIONS HOLDS A: B, K; HOLDS B: K;
        MESSAGES A -> B: A, xor(A, K), xor(xor(K, M), A), K - N, {L}K * 2; S = M + N; END;",
    );
}

#[test]
fn assignments_that_may_not_fit_are_tests() {
    check(
        "assignments_that_may_not_fit_are_tests",
        "
        PROTOCOL P; VARIABLES A, B: PKUser; N, M: Nonce; T, S, U: Atom; F: Field; H: Skey; ASSUMPTIONS HOLDS A: B;
        MESSAGES A -> B: A, {N}pk(B)%T; M = {T}sk(B) AND F = {T}sk(B) AND S = {T}sk(B); H = sha(M) AND U = {A, H}H AND NOT(U = T); B -> A: U; END;",
    );
}

#[test]
fn an_assignment_backward() {
    check(
        "an_assignment_backward",
        "
        PROTOCOL P; VARIABLES A, B: Principal; H: Skey; ASSUMPTIONS HOLDS A: B;
        MESSAGES A -> B: A; sha(A) = H; END;",
    );
}

#[test]
fn one_mistake_is_reported_once() {
    check(
        "one_mistake_is_reported_once",
        "
        PROTOCOL P; VARIABLES A, B: Principal; K: Skey; N: Nonce; ASSUMPTIONS HOLDS A: B, K;
        MESSAGES A -> B: {A, N}K; B -> A: {N}K; A -> B: sha(N); GOALS SECRET N; PRECEDES A: B | N; END;",
    );
}

#[test]
fn a_kept_part_is_read_again_with_a_new_key() {
    check(
        "a_kept_part_is_read_again_with_a_new_key",
        "
        TYPESPEC T; FUNCTIONS box(Skey, Skey, Nonce, Nonce): Atom; VARIABLES K, L: Skey; X, Y: Nonce;
        AXIOMS INVERT box(K, L, X, Y): X | K; INVERT box(K, L, X, Y): Y | L; END;
        PROTOCOL P; IMPORTS T; VARIABLES A, B: Principal; K: Skey; L: Skey, FRESH; X, Y: Nonce; F: Atom;
        ASSUMPTIONS HOLDS A: B, K; HOLDS B: K;
        MESSAGES A -> B: box(K, L, X, Y); F = box(K, L, X, Y); / A -> B: L, box(K, L, X, Y); B -> A: Y; END;",
    );
}

#[test]
fn a_key_from_another_role_must_have_a_public_half() {
    check(
        "a_key_from_another_role_must_have_a_public_half",
        "
        PROTOCOL P; VARIABLES A, B: Principal; K: Pkey, FRESH; M, N: Nonce; ASSUMPTIONS HOLDS A: B;
        MESSAGES A -> B: K, {M}K; B -> A: {N}pub(K); A -> B: {N}K; END;",
    );
}

#[test]
fn a_shared_variable_is_defined_for_all_its_holders() {
    let text = "PROTOCOL P; VARIABLES A, B: Principal; K: Skey; FUNCTIONS k(Principal, Principal): Skey, PRIVATE;
                DENOTES K = k(A, B): A; ASSUMPTIONS HOLDS A: B, K; HOLDS B: K; MESSAGES A -> B: {A}K; END;";
    assert_eq!(capslc_compiler::compile_text(text).diagnostics[0].code, "E0123");
}
