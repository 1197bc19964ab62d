//! Each pruning rule of the search has side conditions. Here are protocols whose verdict changes if one is dropped.
//!
//! Most have one attack only, which takes the way that the condition keeps open. Where a goal holds instead, that way
//! is the only one to reach it. They are also checked with the Horn clauses and induction first, as the search would
//! otherwise find the trace before those act.

use std::time::Duration;

use cil_search::{Options, Reason, Scenarios, Verdict};

/// A protocol in which all roles, but not the attacker, have the keys `K` and `L`.
struct Case {
    laws: String,
    body: String,
    environment: String,
    options: Options,
}

fn protocol(body: &str) -> Case {
    let options = Options { timeout: Duration::from_secs(60), ..Options::default() };
    Case { laws: String::new(), body: body.into(), environment: String::new(), options }
}

/// A protocol with the goal that A's `N` is secret. A knows B, and B knows C.
fn keeping_n(variables: &str, messages: &str) -> Case {
    protocol(&format!(
        "{variables} ASSUMPTIONS HOLDS A: B; {} MESSAGES {messages} GOALS BELIEVES A: SECRET N;",
        if messages.contains("B -> C") { "HOLDS B: C;" } else { "" }
    ))
}

impl Case {
    fn laws(self, laws: &str) -> Case {
        Case { laws: laws.into(), ..self }
    }

    fn untyped(self) -> Case {
        Case { options: Options { untyped: true, ..self.options }, ..self }
    }

    /// The goals are checked in this environment alone.
    fn environment(self, agents: &str) -> Case {
        let environment = format!("ENVIRONMENT E; IMPORTS P; CONSTANTS Alice, Bob: PKUser; {agents} END;");
        Case { environment, options: Options { scenarios: Scenarios::Environment("E".into()), ..self.options }, ..self }
    }

    fn verdicts(&self, proofs_first: bool) -> Vec<&'static str> {
        let Case { laws, body, environment, options } = self;
        let compiled = capslc_compiler::compile_text(&format!(
            "TYPESPEC Laws; {laws} END;
             PROTOCOL P; IMPORTS Laws; CONSTANTS K, L: Skey, CRYPTO;
             VARIABLES A, B, C: PKUser; N, M: Nonce, CRYPTO; T, U: Field; {body} END; {environment}"
        ));
        assert!(!compiled.has_errors(), "{}", compiled.render_diagnostics());
        let outcome = cil_search::verify(&compiled.specs[0], &Options { proofs_first, ..options.clone() }).unwrap();
        let word = |result: &cil_search::GoalResult| match result.verdict {
            Verdict::Attack { .. } => "attack",
            Verdict::Proved => "proved",
            Verdict::Unreachable { .. } => "unreachable",
            Verdict::Unknown(Reason::Law(_)) => "uncovered",
            Verdict::Bounded { .. } | Verdict::Unknown(_) => "stopped",
        };
        outcome.results.iter().map(word).collect()
    }

    #[track_caller]
    fn gives(&self, expected: &[&str]) {
        for proofs_first in [false, true] {
            assert_eq!(self.verdicts(proofs_first), expected, "proofs first: {proofs_first}\n{}", self.body);
        }
    }

    #[track_caller]
    fn is_attacked(&self) {
        self.gives(&["attack"]);
    }

    /// For an attack that rests on a law which the search need not cover.
    #[track_caller]
    fn is_not_proved(&self) {
        for verdicts in [false, true].map(|proofs_first| self.verdicts(proofs_first)) {
            assert!(matches!(verdicts[..], ["attack" | "uncovered"]), "{verdicts:?}\n{}", self.body);
        }
    }
}

const ALICE_AND_BOB: &str = "AGENT A1 HOLDS A = Alice; B = Bob; AGENT B1 HOLDS B = Bob;";
const ATOMS: &str = "V, W, X, Y, Z: Atom;";
/// A cipher that does not cancel.
const CIPHER: &str = "FUNCTIONS e(Skey, Field): Atom; VARIABLES Q: Skey; R: Field; AXIOMS INVERT e(Q, R): R | Q;";
/// A function that anyone can undo.
const WRAPPER: &str = "FUNCTIONS g(Atom): Atom; VARIABLES Q: Atom; AXIOMS INVERT g(Q): Q;";
const COMMUTING: &str = "FUNCTIONS f(Atom, Atom): Atom, COMM; VARIABLES Q, R: Atom; AXIOMS INVERT f(Q, R): Q | R;";
/// It has a solution, X = 1 and Y = 2, but each variable is inside a hash.
const TANGLED: &str = "xor(xor(X, sha(Y)), xor(Y, sha(X))) = xor(xor(1, sha(1)), xor(2, sha(2)));";

/// `inner` inside `count` layers, each of which begins with `opening`.
fn nested(opening: &str, count: usize, inner: &str) -> String {
    format!("{}{inner}{}", opening.repeat(count), ")".repeat(count))
}

fn list(numbers: impl Iterator<Item = usize>, item: impl Fn(usize) -> String) -> String {
    numbers.map(item).collect::<Vec<_>>().join(", ")
}

mod once_stale_and_normal {
    use super::*;

    #[test]
    fn a_signature_next_to_a_sum_is_both_opened_and_passed_on() {
        protocol(
            "V: Atom; S: Nonce, CRYPTO; ASSUMPTIONS HOLDS A: B;
             MESSAGES A -> B: {1, [{2, N}sk(A), xor(S, K)]%V}L; B -> A: V%{2, N}sk(A), B%N; A -> B: M;
             GOALS BELIEVES A: SECRET M;",
        )
        .is_attacked();
    }

    #[test]
    fn what_one_branch_sends_in_clear_is_still_news_on_the_other() {
        protocol(
            "ASSUMPTIONS HOLDS A: B; NOT(A = B);
             MESSAGES A -> B: sha(N)%T; / IF A = B THEN A -> B: 1, N; ELSE A -> B: 2, N; ENDIF;
             GOALS BELIEVES A: SECRET N;",
        )
        .is_attacked();
    }

    #[test]
    fn a_sum_may_shrink_to_a_type_that_a_rule_does_not_match() {
        // If A is B, the sum is K, which is no nonce.
        protocol(
            "V: Atom; ASSUMPTIONS HOLDS A: B; MESSAGES A -> B: A; V = f(xor(sha(A), xor(sha(B), K))); GOALS V = 1;",
        )
        .laws("FUNCTIONS f(Atom): Atom; VARIABLES Q: Nonce; AXIOMS f(Q) = 1;")
        .is_not_proved();
    }
}

mod partner {
    use super::*;

    #[test]
    fn a_run_that_has_taken_no_step_is_not_alive() {
        protocol("ASSUMPTIONS HOLDS A: B; A = B; MESSAGES PROVE ALIVE B: A; A -> B: A;").is_attacked();
    }

    #[test]
    fn a_run_does_not_hold_what_it_has_yet_to_work_out() {
        protocol(
            "V: Skey; ASSUMPTIONS HOLDS A: B;
             MESSAGES A -> B: A, {B}sk(A); V = sha(A); B -> A: B; V = sha(A); A -> B: A; GOALS PRECEDES A: B | V;",
        )
        .is_attacked();
    }

    // In these, each run of B wants two runs of A, so it takes three runs of B to outnumber them.

    #[test]
    fn a_partner_that_names_some_run_is_not_tied_to_this_one() {
        protocol(
            "Z, W: Nonce; ASSUMPTIONS HOLDS B: A;
             MESSAGES B -> A: B, {N}K; A -> B: {B, Z}sk(A), {B, Z%W}sk(A); NOT(Z = W); GOALS INJECTIVE PRECEDES A: B;",
        )
        .is_attacked();
    }

    #[test]
    fn a_value_that_fits_the_nonces_of_several_runs_names_none() {
        for value in ["sha({T, Y, U})", "sha(xor(Y, V))"] {
            protocol(&format!(
                "Z, W, Y: Nonce; H: Skey; V: Atom; ASSUMPTIONS HOLDS B: A;
                 MESSAGES B -> A: B, Y, sha(Y)%H;
                 A -> B: A%T, A%U, A%V, {{B, Z, H%{value}}}sk(A), {{B, Z%W, H%{value}}}sk(A); NOT(Z = W);
                 GOALS INJECTIVE PRECEDES A: B;"
            ))
            .is_attacked();
        }
    }
}

mod lemma {
    use super::*;

    #[test]
    fn says_nothing_of_a_run_that_has_not_got_to_its_step() {
        // X is secret once A has confirmed it. Before that it may be one that A gave to the attacker.
        protocol(
            "X: Skey, FRESH; ASSUMPTIONS HOLDS A: B;
             MESSAGES A -> B: A, {B, {1, X}sk(A)}pk(B), mac(X, B); PROVE PRECEDES A: B | X;
             B -> A: B; A -> B: {B, sha(X)}sk(A); GOALS BELIEVES B: SECRET X;",
        )
        .gives(&["attack", "proved"]);
    }

    #[test]
    fn says_nothing_of_the_same_variable_in_another_run() {
        protocol(
            "X: Nonce; ASSUMPTIONS HOLDS A: B; MESSAGES A -> B: {A, N}pk(B), {N}K%T; B -> A: T%{X}K, B%X; A -> B: M;
             GOALS BELIEVES A: SECRET N; BELIEVES A: SECRET M;",
        )
        .gives(&["proved", "attack"]);
    }

    #[test]
    fn says_nothing_of_a_run_that_goes_on_to_an_exposed_partner() {
        protocol(
            "Kab: Skey; ASSUMPTIONS HOLDS A: B, Kab; HOLDS B: A, Kab;
             MESSAGES A -> B: {A, N}Kab; B -> A: B%C; A -> B: {N}pk(C)%T; GOALS SECRET N;",
        )
        .gives(&["proved", "attack"]);
    }

    #[test]
    fn the_claim_itself_is_none_if_old_values_leak() {
        protocol(
            "S: Skey, FRESH; X, Kab: Skey; ASSUMPTIONS HOLDS A: B, Kab; HOLDS B: A, Kab;
             MESSAGES A -> B: {S}Kab; B -> A: {S%X}Kab, mac(S%X, B); A -> B: {S}X%T;
             GOALS BELIEVES A: SECRET S DESPITE OLD S;",
        )
        .is_attacked();
    }

    #[test]
    fn a_fresh_value_that_the_attacker_has_in_time_can_be_built_on() {
        protocol("ASSUMPTIONS HOLDS A: B; MESSAGES A -> B: A, {1, N}sk(A), {2, B}N; GOALS PRECEDES A: B | N;")
            .is_attacked();
    }

    #[test]
    fn one_about_honest_partners_says_nothing_of_a_partner_that_is_a_nonce() {
        protocol(
            "X, Z: Nonce; ASSUMPTIONS HOLDS A: B;
             MESSAGES A -> B: {1, Z%C}K; B -> A: {2, B, C%Z, N%X}K; A -> B: X%T, {M}X%U;
             GOALS BELIEVES B: SECRET N; BELIEVES A: SECRET M;",
        )
        .untyped()
        .gives(&["unreachable", "attack"]);
    }

    /// So many fields that the search tries for lemmas at once.
    fn ballast() -> String {
        list(0..101, |i| format!("sha({{{i}, L}})"))
    }

    #[test]
    fn a_lax_one_is_proved_for_a_partner_that_is_a_nonce_too() {
        protocol(&format!(
            "X, Z: Nonce; ASSUMPTIONS HOLDS A: B;
             MESSAGES A -> B: {{1, Z%C}}K, {}; B -> A: {{2, B, C%Z, N%X}}K; A -> B: X%T; B -> A: B%sha(X);
             GOALS BELIEVES A: X = Z;",
            ballast()
        ))
        .untyped()
        .is_attacked();
    }

    #[test]
    fn a_lax_one_says_nothing_of_an_exposed_partner() {
        protocol(&format!(
            "X: Nonce; ASSUMPTIONS HOLDS A: B; HOLDS B: C;
             MESSAGES A -> B: {}; B -> A: {{N}}pk(C)%T, {{B, N%X}}K, B%sha(X); GOALS BELIEVES A: NOT(X = X);",
            ballast()
        ))
        .untyped()
        .is_attacked();
    }
}

/// Each attack needs a run of an exposed principal.
mod played {
    use super::*;

    #[test]
    fn a_role_opens_what_the_attacker_cannot() {
        for opening in ["{N}K;", "{N, M}K%T; {N, M} = {T}'K;", "xor(N, K);", "xor(K, N);"] {
            keeping_n("", &format!("A -> B: A, {opening} B -> A: {{N}}pk(B)%U;")).is_attacked();
        }
    }

    #[test]
    fn a_role_uses_a_secret_constant_on_its_last_branch_only() {
        protocol(
            "F: Nat; ASSUMPTIONS HOLDS A: B; HOLDS B: F;
             MESSAGES A -> B: A, {N}K%T; IF F = 1 THEN B -> A: 1; ELSE B -> A: 2, {K}pk(B)%U; ENDIF;
             GOALS BELIEVES A: SECRET N;",
        )
        .is_attacked();
    }

    #[test]
    fn a_role_leaks_a_secret_constant_that_it_never_sends() {
        protocol(
            "V: Skey; CONSTANTS Eve: PKUser, EXPOSED; ASSUMPTIONS HOLDS A: B; BELIEVES B: B = Eve;
             MESSAGES V = sha(A); A -> B: {N}K%T; V = K; GOALS BELIEVES A: SECRET N DESPITE OLD V;",
        )
        .is_attacked();
    }

    #[test]
    fn agree_compares_with_the_run() {
        protocol(
            "V: Nonce; CONSTANTS Eve: PKUser, EXPOSED; ASSUMPTIONS HOLDS A: B; HOLDS B: C; BELIEVES C: C = Eve;
             MESSAGES A -> B: N, V; B -> C: N, V; GOALS AGREE A, C: V | N;",
        )
        .is_attacked();
    }

    #[test]
    fn an_agent_waits_for_the_run() {
        keeping_n("", "A -> B: N; B -> A: B;")
            .environment(
                "Eve: PKUser, EXPOSED; AGENT A1 HOLDS A = Alice; B = Bob; AGENT B1 HOLDS B = Eve; ORDER (B1; A1);",
            )
            .is_attacked();
    }
}

mod twin {
    use super::*;

    #[test]
    fn an_agent_that_waits_is_no_twin_of_a_free_one() {
        keeping_n("", "A -> B: {N}K; B -> A: N;")
            .environment(&format!("{ALICE_AND_BOB} AGENT A2 HOLDS A = Alice; B = Bob; ORDER (B1; A1);"))
            .is_attacked();
    }

    #[test]
    fn an_agent_that_is_waited_for_is_no_twin_of_a_free_one() {
        // C1 lets only one agent finish, and that must be A2.
        protocol(
            "ASSUMPTIONS HOLDS A: B, C; HOLDS B: C;
             MESSAGES A -> C: M; C -> A: {M}L; A -> B: {N}K; B -> C: N%T; GOALS BELIEVES A: SECRET N;",
        )
        .environment(
            "AGENT A1 HOLDS A = Alice; B = Bob; C = Bob; AGENT A2 HOLDS A = Alice; B = Bob; C = Bob;
             AGENT B1 HOLDS B = Bob; C = Bob; AGENT C1 HOLDS C = Bob; ORDER (A2; B1);",
        )
        .is_attacked();
    }
}

mod transparent {
    use super::*;

    fn replayed(field: &str) -> Case {
        protocol(&format!("ASSUMPTIONS HOLDS A: B; MESSAGES A -> B: {field}; B -> A: M; GOALS BELIEVES B: SECRET M;"))
    }

    #[test]
    fn not_if_a_second_argument_stays_hidden() {
        replayed("f(N, K)")
            .laws("FUNCTIONS f(Nonce, Skey): Atom; VARIABLES Q: Nonce; R: Skey; AXIOMS INVERT f(Q, R): Q;")
            .is_attacked();
    }

    #[test]
    fn not_if_only_its_owner_can_open_it() {
        replayed("seal(B, mac(K, B))")
            .laws(
                "FUNCTIONS seal(PKUser, Field): Atom; unseal(PKUser, Atom): Field, PRIVATE;
                 VARIABLES Q: PKUser; R: Field; AXIOMS unseal(Q, seal(Q, R)) = R;",
            )
            .is_attacked();
    }

    #[test]
    fn not_if_only_its_owner_can_build_it() {
        protocol("ASSUMPTIONS HOLDS A: B; MESSAGES A -> B: A, sign(A, {B, N}); GOALS PRECEDES A: B | N;")
            .laws(
                "FUNCTIONS sign(PKUser, Field): Atom, PRIVATE;
                 VARIABLES Q: PKUser; R: Field; AXIOMS INVERT sign(Q, R): R;",
            )
            .is_attacked();
    }
}

mod horn_clauses {
    use super::*;

    #[test]
    fn know_nothing_of_what_an_environment_exposes() {
        keeping_n("", "A -> B: {N}K; B -> A: {N}L;").environment(&format!("{ALICE_AND_BOB} EXPOSED L;")).is_attacked();
    }

    #[test]
    fn a_derivation_that_is_too_long_to_follow_may_exist() {
        let hashes = list(0..100, |i| nested("sha(", 5, &format!("{{{i}, N}}")));
        protocol(&format!(
            "ASSUMPTIONS HOLDS A: B; MESSAGES A -> B: N%U, sha(K), A%T; B -> A: mac(L, T)%mac(L, {{{hashes}}});
             GOALS BELIEVES A: A = B;"
        ))
        .is_attacked();
    }

    #[test]
    fn a_guessable_value_reaches_its_run_before_it_is_made() {
        keeping_n("X, Z: Nonce;", "A -> B: {N}K, A%X; B -> A: Z; A -> B: A; X = Z; B -> C: {Z, N}L; C -> B: N;")
            .is_attacked();
    }

    #[test]
    fn a_run_takes_its_own_fresh_value_for_its_partner() {
        protocol(
            "Kbc: Skey; Z: Nonce; ASSUMPTIONS HOLDS A: B, C; HOLDS B: Kbc; HOLDS C: B, Kbc;
             MESSAGES A -> B: {1, N}K; B -> A: M%T; A -> C: A; C -> B: C; C = M; B -> A: {2, M%Z, N}K; A -> B: N;
             GOALS BELIEVES A: SECRET N;",
        )
        .untyped()
        .is_attacked();
    }

    #[test]
    fn each_way_to_pass_a_test_counts() {
        for (values, test) in [("1%X, 2%Y", "X <= Y"), ("1%X, 1%Y", "X <= Y"), ("1%X, 1%Y", "NOT(X = 1 AND Y = 2)")] {
            keeping_n("X, Y: Nat;", &format!("A -> B: {{{values}, N}}K; {test}; B -> A: N;")).is_attacked();
        }
    }

    #[test]
    fn a_clause_with_a_partner_does_not_subsume_one_without() {
        protocol(
            "ASSUMPTIONS HOLDS A: B; HOLDS B: C; MESSAGES A -> B: {A, B}K; B -> C: A, B; C -> B: {A, B}K%U;
             GOALS PRECEDES A: B;",
        )
        .is_attacked();
    }

    #[test]
    fn a_clause_with_two_like_premises_does_not_subsume_its_own_resolvent() {
        keeping_n("X, Y: Nonce;", "A -> B: {1, N}L, X, {X}K%U, sha(L)%T, A%Y, A%sha({X}K), A%sha({Y}K); B -> A: N;")
            .is_attacked();
    }
}

mod sums {
    use super::*;

    #[test]
    fn a_summand_is_built_from_what_another_run_reveals() {
        keeping_n(ATOMS, "A -> B: {M}K, xor(xor(N, sha(M)), sha({1, M}))%X; B -> A: M;").is_attacked();
    }

    #[test]
    fn two_sums_of_one_form_are_two_readings() {
        keeping_n(
            ATOMS,
            "A -> B: xor(K, sha({1, L}))%X, xor(xor(sha({1, L}), sha({2, L})), N)%Y,
             xor(sha({2, L}), M)%Z, xor(M, K)%W;",
        )
        .is_attacked();
    }

    #[test]
    fn the_attacker_sends_a_sum_before_it_knows_the_variable_in_it() {
        keeping_n(
            ATOMS,
            "A -> B: A; B -> A: sha(M)%T; A -> B: A%xor(X, M); B -> A: M%U, X; B -> A: {1, X}L; A -> B: N;",
        )
        .is_attacked();
    }

    #[test]
    fn a_variable_does_not_absorb_a_sum_that_has_its_hash() {
        keeping_n(ATOMS, "A -> B: A; B -> A: B%X; xor(X, sha(X)) = xor(A, sha(A)); A -> B: N;").is_attacked();
    }

    #[test]
    fn a_hash_may_vanish_into_a_variable_that_it_does_not_contain() {
        keeping_n(ATOMS, &format!("A -> B: A; B -> A: B%X, B%Y; {TANGLED} A -> B: N;")).is_not_proved();
        protocol(
            "Kab: Skey; S: Skey, FRESH; ASSUMPTIONS HOLDS A: B, Kab; HOLDS B: Kab;
             MESSAGES A -> B: A, S; B -> A: {xor(mac(sha({A, B}), S), S)}Kab; GOALS PRECEDES B: A | Kab;",
        )
        .gives(&["proved"]);
    }

    #[test]
    fn a_tangled_sum_may_be_known() {
        // The attacker sends 0 for Z, and later M for X and S for Y.
        keeping_n(
            &format!("{ATOMS} S: Nonce, CRYPTO;"),
            "A -> B: sha({M, S})%T; B -> A: B%Z; A -> B: M%U, S%W; B -> A: B%X, B%Y;
             Z = xor(xor(xor(X, sha(X)), xor(Y, sha(Y))), xor(xor(M, sha(M)), xor(S, sha(S)))); A -> B: N;",
        )
        .is_not_proved();
    }

    #[test]
    fn a_sum_lies_in_a_list_that_is_passed_on() {
        keeping_n(ATOMS, "A -> B: {1, [A, xor(N, M)]%Z}L, M; B -> A: Z%T;").is_attacked();
    }
}

mod readings {
    use super::*;

    #[test]
    fn a_run_undoes_a_sum_that_it_finds_in_a_cipher() {
        keeping_n("", "A -> B: {xor(1, N)}pk(B); B -> A: N;").is_attacked();
    }

    #[test]
    fn a_given_value_is_the_attackers_own() {
        keeping_n(ATOMS, "A -> B: {1, B, N}L, {mac(K, B)%Y}pk(B); B -> A: xor(Y, N)%W;").is_attacked();
    }

    #[test]
    fn a_given_value_is_an_application_that_does_not_rewrite() {
        keeping_n(ATOMS, "A -> B: {1, A%Y}L, {N}d(K, A)%T; B -> A: xor(d(K, Y), B)%W;")
            .laws(
                "FUNCTIONS c(Skey, Atom): Atom; d(Skey, Atom): Atom; VARIABLES Q: Skey; R: Atom;
                 AXIOMS d(Q, c(Q, R)) = R;",
            )
            .is_attacked();
    }

    /// C sends on, as it is or in a mix, what it finds in a cipher that B may have made.
    fn relayed(first: &str, mixed: &str) {
        for sent in ["Z", "xor(Z, C)"] {
            keeping_n(ATOMS, &format!("A -> B: {first}, A%Y; B -> C: {{2, {mixed}%Z}}L; C -> B: {sent}%W;"))
                .is_attacked();
        }
    }

    #[test]
    fn a_value_is_the_mix_of_a_new_run() {
        relayed("{1, N}L", "xor(Y, N)");
    }

    #[test]
    fn a_value_that_could_be_a_mix_is_none() {
        relayed("{2, N}L%T", "xor(Y, K)");
        relayed("{2, xor(N, M)}L%T, M%U", "xor(Y, K)");
    }

    #[test]
    fn a_value_is_an_earlier_mix_of_the_same_run() {
        keeping_n(
            ATOMS,
            "A -> B: A; B -> A: B%Y; A -> B: {2, xor(Y, N), M}L%T; B -> A: T%{2, Z, M}L; A -> B: xor(Z, A)%W;",
        )
        .is_attacked();
    }

    #[test]
    fn an_earlier_mix_with_another_value_leaves_a_value_as_it_is() {
        keeping_n(ATOMS, "A -> B: {2, xor(N, M)}L%T, M%U, A%Y; B -> C: {2, xor(Y, K)%Z}L, {3}L; C -> B: Z%W;")
            .is_attacked();
    }

    #[test]
    fn a_mix_of_the_same_step_or_a_later_one_leaves_a_value_as_it_is() {
        keeping_n(ATOMS, "A -> B: {2, N%Z}L, {3, 0%Y}L; B -> A: xor(Z, B)%W, {2, xor(Z, Y)}L%T;").is_attacked();
        keeping_n(ATOMS, "A -> B: {2, N%Z}L; B -> A: xor(Z, M)%W; A -> B: {3, 0%Y}L; B -> A: {2, xor(Z, Y)}L%T, M;")
            .is_attacked();
    }

    #[test]
    fn a_mix_is_read_wherever_it_lies_in_a_value() {
        for value in ["xor(Y, N)", "[B, xor(Y, N)]", "g(xor(Y, N))"] {
            keeping_n(
                ATOMS,
                &format!("A -> B: xor(M, N)%Y, {{1, xor(M, N)%Y, N}}L; B -> C: {{2, {value}%Z}}L; C -> B: Z%T;"),
            )
            .laws(WRAPPER)
            .is_attacked();
        }
    }
}

mod flows {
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
}

mod induction {
    use super::*;

    #[test]
    fn proves_nothing_with_a_law_that_is_not_covered() {
        keeping_n("", "A -> B: f(f(K, A), B)%T, {N}f(K, f(A, B))%U;")
            .laws("FUNCTIONS f(Atom, Atom): Atom, ASSOC;")
            .is_not_proved();
    }

    #[test]
    fn proves_nothing_by_a_pass_that_was_cut_short() {
        keeping_n("", &format!("A -> B: w(K, {})%T, {{N}}w(K, 1)%U;", nested("s(", 16, "1")))
            .laws(
                "FUNCTIONS s(Atom): Atom; d(Atom): Atom; w(Skey, Atom): Atom; VARIABLES Q: Skey; R: Atom;
                 AXIOMS d(w(Q, s(R))) = w(Q, R);",
            )
            .is_attacked();
    }

    #[test]
    fn a_guessable_value_is_never_premature() {
        protocol(
            "X, Z: Nonce; ASSUMPTIONS HOLDS B: A;
             MESSAGES B -> A: B%X; A -> B: {1, X}K; B -> A: Z; A -> B: A; X = Z; B -> A: M;
             GOALS BELIEVES B: SECRET M;",
        )
        .is_attacked();
    }

    #[test]
    fn a_conjecture_says_nothing_of_what_is_received_after_the_horizon() {
        // A gets to the goal only by a cipher that the attacker asks for once it has N.
        protocol(
            "X: Nonce; ASSUMPTIONS HOLDS A: B, C;
             MESSAGES A -> B: {N}K; B -> A: N; A -> C: N%X; C -> A: {X%N}L; PROVE SECRET N;",
        )
        .is_attacked();
    }

    #[test]
    fn a_conjecture_about_known_values_says_nothing_of_others() {
        // The first branch is dead, as the attacker never knows N. The second does not ask that of it.
        protocol(
            "F: Nat; X, Y: Nonce; ASSUMPTIONS HOLDS B: A, F;
             MESSAGES B -> A: sha(M)%T; /
             IF F = 1 THEN B -> A: 1; A -> B: {N%X}K, A%X; B -> A: M; ELSE B -> A: 2; A -> B: {N%Y}K; B -> A: M; ENDIF;
             GOALS BELIEVES B: SECRET M;",
        )
        .is_attacked();
    }

    #[test]
    fn a_known_part_may_become_known_only_after_its_term_is_received() {
        protocol(
            "X: Nonce; ASSUMPTIONS HOLDS A: B;
             MESSAGES A -> B: {N%X}K; B -> A: {2, X%N}L; A -> B: N%X; B -> A: M; GOALS BELIEVES B: SECRET M;",
        )
        .is_attacked();
    }

    #[test]
    fn a_part_that_the_attacker_had_before_is_no_cargo() {
        protocol(
            "E: Pkey, FRESH; H: Pkey; FUNCTIONS k(Principal, Principal): Skey, SHARED; DENOTES H = pub(E): A;
             ASSUMPTIONS HOLDS A: B; HOLDS B: A; MESSAGES A -> B: H; B -> A: H, mac(k(A, B), H);
             GOALS BELIEVES A: HOLDS B: H;",
        )
        .untyped()
        .gives(&["proved"]);
    }

    #[test]
    fn a_conjecture_covers_a_known_part_only_if_it_covers_all_its_values() {
        protocol(
            "X: Nonce; FUNCTIONS k(Principal, Principal): Skey, SHARED; ASSUMPTIONS HOLDS A: B; HOLDS B: A;
             MESSAGES A -> B: e(k(A, B), X), X; B -> A: e(k(B, A), {A, N}); GOALS BELIEVES A: SECRET N;",
        )
        .laws(CIPHER)
        .untyped()
        .gives(&["proved"]);
    }
}

mod probe {
    use super::*;

    #[test]
    fn a_culprit_that_needs_more_runs_is_not_dead() {
        // With X = 1 the cipher has no source. With X = 2 it takes a run of A and one of C.
        let mut case = protocol(
            "X, Y: Nat; V: Field; ASSUMPTIONS HOLDS A: C; HOLDS C: B;
             MESSAGES A -> C: {4, 2%Y}K; C -> B: {2, Y, 1}K%T, {2, Y, 2}K%U, {2, Y, 3}K%{2, X, V}K;
             NOT(NOT(X = 1) AND NOT(X = 2)); GOALS BELIEVES B: X = 3;",
        );
        case.is_attacked();
        case.options.runs = Some(2);
        case.gives(&["stopped"]);
    }

    #[test]
    fn a_cut_before_it_is_not_forgotten() {
        protocol(
            "FUNCTIONS k(Principal, Principal): Skey, SHARED; ASSUMPTIONS HOLDS A: B; HOLDS B: A;
             MESSAGES A -> B: e(k(A, B), N); IF A < B THEN B -> A: e(k(A, B), 2); ELSE ENDIF; GOALS PRECEDES A: B | N;",
        )
        .laws(CIPHER)
        .untyped()
        .is_attacked();
    }
}

/// A pass is split only once it is long, so each attack lies behind a branch that takes many steps to die.
mod parts {
    use super::*;

    /// B takes one of the `layers` off N, either for eight different numbers out of seven, or else after `steps`.
    fn behind_a_long_branch(layers: usize, steps: &str, agents: &str) -> Case {
        let (holes, pigeons) = (list(1..8, |i| format!("{{{i}}}K")), list(0..8, |i| format!("{{1%X{i}}}K")));
        let tests: String = (0..8).flat_map(|i| (0..i).map(move |j| format!("NOT(X{i} = X{j}); "))).collect();
        let sealed = nested("e(L, ", layers, "N");
        protocol(&format!(
            "{ATOMS} F, {}: Nat; ASSUMPTIONS HOLDS A: B; HOLDS B: C;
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
        let steps = format!("B -> A: 3; A -> B: A%X, A%Y; {TANGLED}");
        let verdicts = behind_a_long_branch(1, &steps, "").verdicts(false);
        assert!(matches!(verdicts[..], ["attack" | "uncovered"]), "{verdicts:?}");
    }
}
