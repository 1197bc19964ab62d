//! What a variable can hold.

use super::*;

#[test]
fn a_partner_is_learned_in_clear_on_one_branch_only() {
    protocol(
        "Kbc: Skey; F: Nat; ASSUMPTIONS HOLDS A: B, C; HOLDS B: Kbc; HOLDS C: B, Kbc, F;
         MESSAGES A -> C: {1, N}K%T; IF F = 1 THEN C -> B: C; ELSE C -> B: 2, {1, C}K; B -> C: C; ENDIF;
         GOALS BELIEVES A: SECRET N;",
    )
    .untyped()
    .is_attacked();
}

#[test]
fn a_term_is_built_only_to_be_held_and_leaks() {
    protocol(
        "V: Atom; X: Skey; ASSUMPTIONS HOLDS A: B; MESSAGES V = {1, L}K; A -> B: {N}L%T, A%{1, X}K; B -> A: X%U;
         GOALS BELIEVES A: SECRET N DESPITE OLD V;",
    )
    .is_attacked();
}

fn given(value: &str, messages: &str) -> Case {
    protocol(&format!("{ATOMS} ASSUMPTIONS HOLDS A: B, V; MESSAGES {messages} GOALS BELIEVES A: SECRET N;"))
        .environment(&format!("AGENT A1 HOLDS A = Alice; B = Bob; V = {value}; AGENT B1 HOLDS B = Bob;"))
}

#[test]
fn an_agent_is_given_a_cipher_or_a_sum() {
    given("{1, L}K", "A -> B: {N}L%T, V%{1, X}K; B -> A: X%U;").is_attacked();
    given("xor(K, L)", "A -> B: xor(N, xor(K, L))%W, V;").is_attacked();
}

#[test]
fn a_term_is_built_only_to_be_matched() {
    keeping_n("X: Nonce;", "{1, X}K = {1, N}K; A -> B: X;").is_attacked();
}

#[test]
fn a_run_builds_the_cipher_that_would_decrypt_to_what_it_got() {
    keeping_n("X: Nonce; Y: Atom;", "A -> B: {1, N%{Y}'K}L; B -> C: Y%{X}K; C -> B: X%T;").is_attacked();
}

#[test]
fn an_action_takes_an_item_out_of_a_field() {
    for action in ["{X, Y} = T;", "X = first(T);"] {
        keeping_n("X, Y: Nonce;", &format!("A -> B: {{N, M}}K%{{T}}K; {action} B -> A: X;")).is_attacked();
    }
}

#[test]
fn an_item_has_another_type_than_its_list() {
    keeping_n("X, Y: Nonce; V: List;", "A -> B: {1, [N, M]%V}K; B -> C: {2, V%[X, Y]}K; C -> B: X;").is_attacked();
}

#[test]
fn a_sum_shrinks_to_a_list() {
    keeping_n("X, Y: Nonce;", "A -> B: {1, xor(xor(sha(A), sha(B)), [N, M])%[X, Y]}K; B -> A: X;").is_attacked();
}

#[test]
fn the_attacker_turns_a_mix_into_a_list() {
    keeping_n(
        "X, Z: Nonce; V, Y: Atom;",
        "A -> B: xor([N, M], K)%V; B -> A: V%Y; A -> B: {1, xor(Y, K)%[X, Z]}L; B -> A: X;",
    )
    .is_attacked();
}

#[test]
fn arguments_that_commute_line_up_either_way() {
    keeping_n("X: Nonce;", "A -> B: f(K, N)%f(X, K); B -> A: X;").laws(COMMUTING).is_attacked();
}

#[test]
fn an_agreed_key_has_a_half_in_it_that_nobody_built() {
    keeping_n("X, Y, Z: Skey, FRESH; V: Field;", "A -> B: kas(kap(X), Y)%T, X%U, {N}Y%V, A%kap(Z); B -> A: Z;")
        .laws(
            "FUNCTIONS log(PKUser, Pval): Skey, PRIVATE; VARIABLES Q: PKUser; R: Skey; G: Pval;
             AXIOMS log(Q, kap(R)) = R; INVERT kas(G, R): G | R;",
        )
        .is_attacked();
}

#[test]
fn a_nonce_variable_holds_a_sum() {
    keeping_n("X: Nonce;", "A -> B: {1, xor(N, M)%X}L, M; B -> A: X;").is_attacked();
}

#[test]
fn a_ticket_holds_a_cipher_that_might_have_cancelled() {
    keeping_n(
        "V: Atom; W: Field;",
        "A -> B: A; B -> A: B%W; A -> B: {1, [A, {W}K]%V}L; B -> A: V%T, B%{W}K; A -> B: N;",
    )
    .is_attacked();
}

#[test]
fn a_ticket_opens_to_a_part_that_is_no_fixed_argument() {
    let deep = "FUNCTIONS f(Field): Atom; g(Field): Atom; VARIABLES Q: Field; AXIOMS INVERT f(g(Q)): Q;";
    for (laws, ticket) in [(deep, "f(g(N))"), (COMMUTING, "f(N, A)")] {
        keeping_n("V: Atom;", &format!("A -> B: {{1, {ticket}%V}}L; B -> A: V%T;")).laws(laws).is_attacked();
    }
}

#[test]
fn a_variable_is_learned_by_undoing_a_commutative_function() {
    for sum in ["X + M", "M + X", "X * M", "X + 1"] {
        let sent = sum.replace('X', "Y");
        keeping_n(
            ATOMS,
            &format!("A -> B: {{1, M}}K; B -> A: 2; Y = N; A -> B: {{2, {sent}}}K%{{2, {sum}}}K; B -> A: X%V;"),
        )
        .is_attacked();
    }
    // A takes N off the attacker's value, and so makes a term that gives N away.
    keeping_n(ATOMS, "A -> B: sha(N)%V; B -> A: 1%X + N; A -> B: X%W;").is_attacked();
}

#[test]
fn the_right_side_of_a_rule_holds_its_arguments() {
    let laws = "FUNCTIONS e(Skey, Atom): Atom; f(Atom, Atom): Atom; g(Atom): Atom; h(Atom): Atom; VARIABLES Q, R: Atom; S: Skey;
                AXIOMS f(h(Q), R) = g(R); INVERT g(Q): Q; INVERT e(S, Q): Q | S;";
    keeping_n(ATOMS, "A -> B: e(K, N%X), h(1)%Y; B -> A: f(Y, X)%Z;").laws(laws).is_attacked();
}

#[test]
fn a_root_gives_a_base_or_a_power_that_nobody_has_built() {
    let laws = "FUNCTIONS root(Skey, Skey): Skey; VARIABLES Q, R: Skey; AXIOMS root(Q^R, R) = Q;";
    let keys = "D, E: Skey, FRESH; S: Skey; V, W, Z: Atom; CONSTANTS G: Skey;";
    keeping_n(keys, "A -> B: E, (D^E)%V, {N}D%W;").laws(laws).is_attacked();
    keeping_n(keys, "A -> B: D, (K^D^E)%V, {N}(K^E)%W;").laws(laws).is_attacked();
    keeping_n(keys, "A -> B: (K^L)%V; B -> A: 1%S; NOT(S = K^L); A -> B: root(S, L)%W, {N}(K^G)%Z;")
        .laws(laws)
        .is_attacked();
}

#[test]
fn a_run_builds_the_value_that_suits_a_cipher_which_it_also_uses_as_a_key() {
    for inner in ["{X}B", "X + 1"] {
        protocol(&format!(
            "{ATOMS} ASSUMPTIONS HOLDS A: B;
             MESSAGES A -> B: 1%{{{inner}}}K, 1%{{Y}}'X; B -> A: ({inner})%Z; GOALS BELIEVES B: SECRET X;"
        ))
        .is_attacked();
    }
}

#[test]
fn the_key_of_a_rule_stands_in_the_argument_that_is_solved_for_too() {
    keeping_n(ATOMS, "A -> B: {1, N}K, M%f(Z, N); B -> A: Z%U;")
        .laws(
            "FUNCTIONS f(Atom, Atom): Atom; u(Atom, Atom): Atom; VARIABLES Q: Nonce; R, S: Atom;
             AXIOMS f([Q, R], R) = Q; u(f(S, R), R) = S; u(Q, R) = [Q, R];",
        )
        .is_attacked();
}

#[test]
fn a_key_that_a_run_computes_tells_nothing_of_the_variables_in_it() {
    for key in ["{{sha(X)}L}'E", "xor({{sha(X)}L}'E, B)"] {
        let messages = format!("A -> B: sha(1)%E, {{N%X}}K, A%{{Y}}({key}); B -> A: X%U;");
        keeping_n("E: Skey; X, Y: Field;", &messages).is_attacked();
    }
}
