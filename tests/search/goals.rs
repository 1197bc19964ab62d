//! Which runs a goal speaks of, and in which states.

use super::*;

/// A sends N under a key that it checks only later, and then goes on with Q or with R.
fn forked(key: &str, in_r: &str) -> String {
    format!(
        "PROTOCOL Root; VARIABLES A, B: PKUser; K: Pkey, FRESH; E: Pkey; N: Nonce, CRYPTO; M: Nat;
         ASSUMPTIONS HOLDS A: B; HOLDS B: A, M;
         MESSAGES B -> A: pub(K)%E, M; A -> B: {{N}}{key}; B -> A: {{A, pub(K)%E}}sk(B);
           IF M = 1 THEN INCLUDE Q; ELSE INCLUDE R; ENDIF; END;
         PROTOCOL Q; IMPORTS Root; MESSAGES A -> B: 1; GOALS BELIEVES A: SECRET N; END;
         PROTOCOL R; IMPORTS Root; MESSAGES A -> B: {in_r}; END;"
    )
}

#[test]
fn a_secret_of_one_branch_applies_before_the_fork_but_not_in_the_other() {
    assert_eq!(summary(&forked("(E%pub(K))", "2"), Options::default()), ["attack of 1"]);
    assert_eq!(summary(&forked("pk(B)", "N"), Options::default()), ["proved"]);
}

#[test]
fn a_secret_of_one_branch_is_no_lemma_for_the_other() {
    let source = forked("pk(B)", "N; GOALS BELIEVES A: SECRET N");
    assert_eq!(summary(&source, Options::default()), ["proved", "attack of 2"]);
}

#[test]
fn only_the_keys_that_the_roles_use_make_servers_honest() {
    let protocol = |laws: &str, key: &str, environment: &str| {
        let source = format!(
            "TYPESPEC T; FUNCTIONS f(Client): Skey, PRIVATE; VARIABLES C: Client; AXIOMS {laws} END;
             PROTOCOL P; IMPORTS T; VARIABLES A: Client; S: Server; K: Skey; N: Nonce, CRYPTO;
             ASSUMPTIONS HOLDS A: S, K; HOLDS S: A, K; MESSAGES A -> S: {{N}}{key}; GOALS SECRET N: A; END; {environment}"
        );
        summary(&source, Options { scenarios: Scenarios::Open, ..Options::default() })
    };
    let given = "ENVIRONMENT E; IMPORTS P; CONSTANTS Al: Client; AGENT A1 HOLDS A = Al; K = csk(Al); END;";
    assert_eq!(protocol("", "K", given), ["attack of 1"]);
    assert_eq!(protocol("f(C) = csk(C);", "K", ""), ["attack of 1"]);
    assert_eq!(protocol("f(C) = csk(C);", "(f(A)%ssk(S, A))", ""), ["proved"]);
}

#[test]
fn agree_compares_with_a_run_that_goes_on_after_it_has_finished() {
    let source = "PROTOCOL P; VARIABLES A, B: PKUser; M: Nat; V, W: Nonce;
        ASSUMPTIONS HOLDS A: B, M; BELIEVES A: M = 1;
        MESSAGES A -> B: V, W; / IF M = 1 THEN A -> B: A; B -> A: {W}sk(B); ELSE A -> A: 1; ENDIF;
        GOALS AGREE A, B: V | W; END;";
    assert_eq!(summary(source, Options::default()), ["attack of 2"]);
}

#[test]
fn a_run_is_judged_although_a_name_that_it_works_out_is_no_principal() {
    let defined = "PROTOCOL P; VARIABLES A, B, C: PKUser; X: Field; N: Nonce, CRYPTO; DENOTES C = head(X): B;
        ASSUMPTIONS HOLDS A: B, X; HOLDS B: A;
        MESSAGES A -> B: X; IF X = 1 THEN B -> A: N; ELSE B -> A: C, {B, N}pk(A); ENDIF;
        GOALS BELIEVES B: SECRET N; END;";
    let undone =
        "PROTOCOL P; VARIABLES A, B, C: PKUser; N: Nonce, CRYPTO; Y: Atom; ASSUMPTIONS HOLDS A: B, C; HOLDS B: A;
        MESSAGES B -> A: {B, N}pk(A); A -> B: xor(C, N)%Y; C = xor(Y, N); B -> A: C; GOALS BELIEVES B: SECRET N; END;";
    for (source, options) in [(defined, Options::default()), (defined, untyped()), (undone, Options::default())] {
        assert_eq!(summary(source, options), ["attack of 1"]);
    }
}

#[test]
fn a_stored_value_is_lost_with_the_one_player_however_that_is_assumed() {
    let verdicts = |assumption: &str| {
        let source = format!(
            "PROTOCOL P; VARIABLES A, S: Principal; K: Skey; N: Nonce, CRYPTO; CONSTANTS Kdc: Principal; Mk: Skey, CRYPTO;
             DENOTES K = sha(Mk); ASSUMPTIONS HOLDS A: S; HOLDS S: K; {assumption};
             MESSAGES A -> S: {{N}}K; GOALS BELIEVES A: SECRET N; END;"
        );
        summary(&source, Options::default())
    };
    for assumption in ["S = Kdc", "Kdc = S AND NOT(S = A)", "BELIEVES S: S = Kdc"] {
        assert_eq!(verdicts(assumption), ["proved"], "{assumption}");
    }
    assert_eq!(verdicts("BELIEVES A: S = Kdc"), ["attack of 1"]);
}

#[test]
fn a_second_name_for_a_principal_does_not_keep_it_from_being_exposed() {
    let source = |message: &str| {
        format!(
            "PROTOCOL P; VARIABLES A, B, C: PKUser; N: Nonce, CRYPTO; ASSUMPTIONS HOLDS A: B;
             MESSAGES {message}; GOALS BELIEVES A: SECRET N DESPITE EXPOSED B; END;"
        )
    };
    for message in ["C = B; A -> B: {N}(pk(C)%pk(B))", "A -> B: A; B -> A: B%C; C = B; A -> B: {N}pk(B)"] {
        assert_eq!(summary(&source(message), Options::default()), ["attack of 1"], "{message}");
    }
}

#[test]
fn a_second_name_counts_on_its_own_path_however_it_is_tested() {
    let verdicts = |assumed: &str, messages: &str| {
        let source = format!(
            "PROTOCOL P; CONSTANTS Kdc: PKUser; VARIABLES A, B, C: PKUser; N: Nonce, CRYPTO; F: Nat; T: Atom;
             ASSUMPTIONS HOLDS A: B, C, F; {assumed} MESSAGES {messages} GOALS SECRET N DESPITE EXPOSED B; END;"
        );
        summary(&source, Options::default())
    };
    let sent = "A -> B: {N}pk(C)%T;";
    assert_eq!(verdicts("", &format!("IF NOT(C = B) THEN A -> B: 1; ELSE {sent} ENDIF;")), ["attack of 1"]);
    assert_eq!(verdicts("B = Kdc; C = Kdc;", sent), ["attack of 1"]);
    assert_eq!(verdicts("", &format!("IF F = 1 THEN C = B; A -> B: 1; ELSE {sent} ENDIF;")), ["proved"]);
}

#[test]
fn an_environment_can_repeat_the_constant_of_a_subprotocol() {
    let root = "PROTOCOL Root; VARIABLES A, B: PKUser; N: Nonce, CRYPTO; ASSUMPTIONS HOLDS A: B;
        MESSAGES A -> B: A; / INCLUDE Q; END;";
    let rest =
        "PROTOCOL Q; IMPORTS Root; CONSTANTS K: Skey, CRYPTO; MESSAGES A -> B: {N}K; GOALS BELIEVES A: SECRET N; END;";
    let environment =
        "ENVIRONMENT E; IMPORTS Root; CONSTANTS Al: PKUser; K: Skey, CRYPTO; AGENT A1 HOLDS A = Al; EXPOSED K; END;";
    for modules in [[root, rest, environment], [root, environment, rest]] {
        assert_eq!(summary(&modules.join("\n"), Options::default()), ["proved", "attack of 1"]);
    }
}

#[test]
fn a_public_long_term_value_that_is_tested_against_a_constant_allows_no_proof() {
    let source = |test: &str| {
        format!(
            "PROTOCOL P; VARIABLES A, B: PKUser; Mode: Nat; N: Nonce, CRYPTO; ASSUMPTIONS HOLDS A: B, Mode; HOLDS B: A, Mode;
             MESSAGES A -> B: {{N}}pk(B); / IF {test} THEN A -> B: N; ELSE A -> B: 0; ENDIF; GOALS BELIEVES A: SECRET N; END;
             ENVIRONMENT E; IMPORTS P; CONSTANTS Al: PKUser; AGENT A1 HOLDS A = Al; Mode = 2; END;"
        )
    };
    let unknown = "unknown: that the long-term value Mode may be a constant";
    assert_eq!(summary(&source("Mode = 1"), Options::default()), [unknown, "proved"]);
    assert_eq!(summary(&source("Mode < 1"), Options::default()), ["attack of 1", "proved"]);
}

#[test]
fn a_principal_that_an_axiom_renames_is_cast_by_its_other_name() {
    let source = "PROTOCOL P; VARIABLES A, B: PKUser; N: Nonce, CRYPTO; ASSUMPTIONS HOLDS A: B;
        MESSAGES A -> B: A, {N}pk(B); GOALS BELIEVES B: SECRET N; END;
        ENVIRONMENT E; IMPORTS P; CONSTANTS Al, Bo: PKUser; Ma: PKUser, EXPOSED; AXIOMS Al = Ma; AGENT B1 HOLDS B = Bo; END;";
    assert_eq!(summary(source, Options::default()), ["attack of 1", "attack of 1"]);
    assert!(
        capslc_compiler::compile_text(&source.replace("Al = Ma", "Ma = Al")).render_diagnostics().contains("E0109")
    );
}

#[test]
fn a_loss_that_needs_a_run_to_finish_is_unknown_before_an_undefined_subprotocol() {
    let source = "PROTOCOL P; VARIABLES A, B: PKUser; K: Skey, FRESH; M: Nonce, CRYPTO; CONSTANTS Rest: Pspec;
        ASSUMPTIONS HOLDS A: B; MESSAGES A -> B: {A, {B, K}sk(A)}pk(B); PROVE AGREE B, A: K; B -> A: {M}K; INCLUDE Rest;
        GOALS BELIEVES A: SECRET K; BELIEVES A: SECRET K DESPITE LATER B; BELIEVES B: SECRET M DESPITE OLD K; END;";
    let unknown = "unknown: UndefinedSubprotocol";
    assert_eq!(summary(source, Options::default()), [unknown, "proved", unknown, unknown]);
}

#[test]
fn an_order_holds_between_agents_that_are_not_next_to_each_other() {
    let source = |order: &str| {
        format!(
            "PROTOCOL P; CONSTANTS K: Skey, CRYPTO; VARIABLES A, B: PKUser; ASSUMPTIONS HOLDS A: B; HOLDS B: A;
             MESSAGES A -> B: {{A}}K; GOALS ALIVE A: B; END;
             ENVIRONMENT E; IMPORTS P; CONSTANTS Al, Bo: PKUser; AGENT A1 HOLDS A = Al; B = Bo; AGENT A2 HOLDS A = Bo; B = Bo;
             AGENT B1 HOLDS B = Bo; A = Al; ORDER {order}; END;"
        )
    };
    assert_eq!(summary(&source("(A1; A2; B1)"), Options::default())[1], "proved");
    assert_eq!(summary(&source("(B1; A2; A1)"), Options::default())[1], "unreachable");
}

#[test]
fn a_name_that_is_taken_from_a_variable_of_another_type_need_be_no_principal() {
    for definitions in ["C = X: B;", "C = D: B; D = head(X): B;"] {
        let source = format!(
            "PROTOCOL P; VARIABLES A, B, C, D: PKUser; X: Field; N: Nonce, CRYPTO; DENOTES {definitions}
             ASSUMPTIONS HOLDS A: B, X; HOLDS B: A;
             MESSAGES A -> B: X; IF X = 1 THEN B -> A: N; ELSE B -> A: C, {{B, N}}pk(A); ENDIF;
             GOALS BELIEVES B: SECRET N; END;"
        );
        assert_eq!(summary(&source, Options::default()), ["attack of 1"], "{definitions}");
    }
}

/// The verdicts on a protocol in which A sends N to C, with B exposed.
fn despite_b(held: &str, messages: &str) -> Vec<String> {
    let source = format!(
        "PROTOCOL P; CONSTANTS K: Skey, CRYPTO; VARIABLES A, B, C, D: PKUser; N: Nonce, CRYPTO; F: Nat; T, U: Atom;
         ASSUMPTIONS HOLDS A: B, {held}; MESSAGES {messages} GOALS BELIEVES A: SECRET N DESPITE EXPOSED B; END;"
    );
    summary(&source, Options::default())
}

#[test]
fn a_second_name_is_seen_inside_a_term_and_through_other_variables() {
    for test in ["{C, F} = {B, F}", "sha(C) = sha(B)", "U = B; U = C", "U = [B, F]; [C, F] = U"] {
        assert_eq!(despite_b("C, F", &format!("{test}; A -> B: {{N}}pk(C)%T;")), ["attack of 1"], "{test}");
    }
}

#[test]
fn a_principal_that_is_never_exposed_alone_allows_no_proof() {
    let verdicts = despite_b("F", "A -> B: {B, F}K; B -> A: {F, B%D, B%C, 1}K; A -> B: {N}pk(C)%T;");
    assert_eq!(verdicts, ["proved"]);
    let verdicts = despite_b("F", "A -> B: A; B -> A: {B, B%C}K; A -> B: {N}pk(C)%T;");
    assert_eq!(verdicts, ["unknown: NeverApart(\"B\")"]);
}

#[test]
fn nor_does_one_that_is_never_exposed_alone_on_one_branch() {
    for hidden in ["U = [B, F]; C = head(U);", "A -> B: A; B -> A: {B, B%C}K;"] {
        let messages = format!("IF F = 1 THEN {hidden} A -> B: {{N}}pk(C)%T; ELSE A -> B: {{N}}pk(A)%T, 2; ENDIF;");
        assert_eq!(despite_b("F", &messages), ["unknown: NeverApart(\"B\")"], "{hidden}");
    }
    assert_eq!(despite_b("F", "IF A = B THEN A -> B: 1; ELSE A -> B: {N}pk(A)%T, 2; ENDIF;"), ["proved"]);
}

#[test]
fn an_attack_on_another_goal_does_not_show_that_a_principal_is_exposed_alone() {
    let source = "PROTOCOL P; CONSTANTS K: Skey, CRYPTO; VARIABLES A, B, C: PKUser; N, M: Nonce, CRYPTO; T: Atom;
        ASSUMPTIONS HOLDS A: B; MESSAGES A -> B: A; B -> A: {B, B%C}K; A -> B: {N}pk(C)%T, M;
        GOALS BELIEVES A: SECRET M; BELIEVES A: SECRET N DESPITE EXPOSED B; END;";
    assert_eq!(summary(source, Options::default()), ["attack of 2", "unknown: NeverApart(\"B\")"]);
}

#[test]
fn a_later_loss_that_never_comes_allows_no_proof() {
    let source = "PROTOCOL P; CONSTANTS K: Skey, CRYPTO; VARIABLES A, B: PKUser; N: Nonce, CRYPTO;
        ASSUMPTIONS HOLDS A: B; MESSAGES A -> B: {A, N}pk(B); B -> A: {N, 1}K%{N, 2}K;
        GOALS BELIEVES A: SECRET N DESPITE LATER B; END;";
    assert_eq!(summary(source, Options::default()), ["unknown: NeverFinishes"]);
}

#[test]
fn second_names_join_neither_two_branches_nor_two_roles() {
    let branches = "A -> B: {N}pk(D)%T; / IF F = 1 THEN C = B; A -> B: 1; ELSE C = D; A -> B: 2; ENDIF;";
    assert_eq!(despite_b("C, D, F", branches), ["proved"]);
    let roles = "A -> B: {N}pk(A)%T; / IF F = 1 THEN C = B; C = A; A -> B: 1; ELSE A -> B: 2; ENDIF;";
    assert_eq!(despite_b("C, F", roles), ["proved"]);
}

#[test]
fn a_run_that_has_finished_keeps_its_secret_whichever_way_it_goes_on() {
    let source =
        "PROTOCOL Root; VARIABLES A, B: PKUser; N: Nonce, CRYPTO; F: Nat; ASSUMPTIONS HOLDS A: B; HOLDS B: A, F;
          MESSAGES A -> B: {A, N}pk(B); IF F = 1 THEN INCLUDE Q; ELSE INCLUDE R; ENDIF; END;
        PROTOCOL Q; IMPORTS Root; VARIABLES E: Nat; ASSUMPTIONS HOLDS B: E;
          MESSAGES IF E = 1 THEN B -> B: 1; ELSE B -> A: 2; ENDIF; GOALS BELIEVES A: SECRET N; END;
        PROTOCOL R; IMPORTS Root; MESSAGES B -> A: 3; A -> B: N; END;";
    assert_eq!(summary(source, Options::default()), ["attack of 1"]);
}

#[test]
fn a_tested_long_term_value_is_seen_in_a_list_a_function_or_a_message() {
    let verdicts = |messages: &str| {
        let source = format!(
            "TYPESPEC T; FUNCTIONS fast(Nat): Boolean; weak(Nat): Boolean; seal(Nat, Field): Atom; VARIABLES Y: Nat; Z: Field;
             AXIOMS fast(1) = true; weak(Y) = fast(Y); INVERT seal(0, Z): Z; END;
             PROTOCOL P; IMPORTS T; VARIABLES A, B: PKUser; Mode, M: Nat; N: Nonce, CRYPTO; K: Skey;
             ASSUMPTIONS HOLDS A: B, Mode, K; HOLDS B: A, Mode, K;
             MESSAGES A -> B: {{A, N}}pk(B); {messages} GOALS BELIEVES A: SECRET N; END;"
        );
        summary(&source, Options::default())
    };
    let tested = |test: &str| format!("/ IF {test} THEN A -> B: N; ELSE A -> B: 0; ENDIF;");
    let sent = "A -> B: {Mode%M}K; IF M = 1 THEN B -> A: N; ELSE B -> A: 0; ENDIF;";
    let tests = [
        "fast(Mode)",
        "weak(Mode)",
        "{Mode, A} = {1, A}",
        "head([Mode, A]) = 1",
        "Mode <= 1 AND Mode >= 1",
        "xor(Mode, 1) = 0",
        "Mode - 1 = 2",
    ];
    for messages in tests.map(tested).into_iter().chain([sent.into(), "A -> B: seal(Mode, N);".into()]) {
        assert_eq!(verdicts(&messages), [MODE_DOUBT], "{messages}");
    }
    assert_eq!(verdicts("A -> B: {Mode, 1}K;"), ["proved"]);
}

const MODE_DOUBT: &str = "unknown: that the long-term value Mode may be a constant";

/// The verdicts of a protocol whose roles share `Mode` and `K`, from its messages on.
fn with_mode(rest: &str) -> Vec<String> {
    let source = format!(
        "TYPESPEC T; FUNCTIONS enc(Skey, Field): Atom; kdf(Skey, Nat, Nat): Skey; same(Nat, Nat): Boolean;
         VARIABLES Q, R: Nat; S: Skey; Z: Field;
         AXIOMS INVERT enc(S, Z): Z | S; kdf(S, Q, R) = mac(S, {{Q, R}}); same(Q, Q) = true; END;
         PROTOCOL P; IMPORTS T; VARIABLES A, B: PKUser; Mode: Nat; N: Nonce, CRYPTO; M: Nonce; K: Skey; U: Atom;
         ASSUMPTIONS HOLDS A: B, Mode, K; HOLDS B: A, Mode, K; MESSAGES {rest} END;"
    );
    summary(&source, Options::default())
}

#[test]
fn no_verdict_rests_on_a_step_that_only_a_constant_mode_allows() {
    let secret = "GOALS BELIEVES A: SECRET N;";
    let environment = "END; ENVIRONMENT E; IMPORTS P; CONSTANTS Alice, Bob: PKUser; AGENT A1 HOLDS A = Alice; B = Bob;";
    // The text does not give the last one away: only the search finds that no run passes it.
    for test in ["Mode >= 1 AND Mode <= 1", "Mode - 1 = 2", "same(Mode, 1)", "xor(Mode, xor(1, K)) = K"] {
        assert_eq!(with_mode(&format!("IF {test} THEN A -> B: N; ENDIF; {secret}")), [MODE_DOUBT], "{test}");
        let last = with_mode(&format!("A -> B: {{N}}K, M; {test}; GOALS AGREE A, B: M | N;"));
        assert_eq!(last, [MODE_DOUBT], "{test}");
        let branches = format!("IF {test} THEN A -> B: N; ELSE A -> B: {{N}}K, 0; ENDIF; {secret} {environment}");
        assert_eq!(with_mode(&branches), [MODE_DOUBT; 2], "{test}");
    }
}

#[test]
fn a_law_that_opens_a_term_for_a_constant_mode_allows_no_proof() {
    for (laws, field) in [
        ("Z^1 = Z;", "N^Mode"),
        ("INVERT seal({F, 1}): F;", "seal({N, A, Mode})"),
        ("pair(Q, Z) = {Q, Z}; INVERT seal({1, F}): F;", "seal({pair(Mode, A), N})"),
        ("mix(1, Z) = Z;", "mix(N, Mode)"),
        ("INVERT seal([0, Z]): Z;", "seal([xor(Mode, 1), N])"),
        ("key(1, Z) = sha(1); INVERT seal([Q, Z]): Z | key(Q, Z);", "seal([Mode, N])"),
    ] {
        let source = format!(
            "TYPESPEC T; FUNCTIONS seal(Field): Atom; pair(Nat, Atom): Field; mix(Atom, Atom): Atom, COMM;
             key(Nat, Atom): Skey; VARIABLES Q: Nat; Z: Atom; F: Field; AXIOMS {laws} END;
             PROTOCOL P; IMPORTS T; VARIABLES A, B: PKUser; Mode: Nat; N: Nonce, CRYPTO; U: Atom;
             ASSUMPTIONS HOLDS A: B, Mode; HOLDS B: A, Mode; MESSAGES A -> B: ({field})%U;
             GOALS BELIEVES A: SECRET N; END;"
        );
        assert_eq!(summary(&source, Options::default()), [MODE_DOUBT], "{laws}");
    }
}

#[test]
fn equations_that_give_too_much_to_follow_may_test_a_mode() {
    let keys: String = (1..=12).map(|level| format!("K{level}: Skey; ")).collect();
    let schedule: String = (0..12).map(|old| format!("K{} = kdf(K{old}, sha(K{old})); ", old + 1)).collect();
    let source = format!(
        "TYPESPEC T; FUNCTIONS kdf(Skey, Skey): Skey; seal(Nat, Field): Atom; VARIABLES Q, R: Skey; Z: Field;
         AXIOMS kdf(Q, R) = mac(Q, R); INVERT seal(1, Z): Z; END;
         PROTOCOL P; IMPORTS T; VARIABLES A, B: PKUser; Mode: Nat; N: Nonce, CRYPTO; U, W: Atom; K0: Skey; {keys}
         DENOTES {schedule} ASSUMPTIONS HOLDS A: B, Mode, K0; HOLDS B: A, Mode, K0;
         MESSAGES A -> B: K12%W, seal(Mode, N)%U; GOALS BELIEVES A: SECRET N; END;"
    );
    assert_eq!(summary(&source, Options::default()), [MODE_DOUBT]);
}

#[test]
fn a_long_term_value_beside_a_tag_is_not_tested_against_it() {
    for messages in [
        "A -> B: enc(K, {1, Mode, N});",
        "A -> B: {N}kdf(K, Mode, 1);",
        "A -> B: {1, Mode, N}K%U; {1, Mode, N} = {U}'K;",
    ] {
        assert_eq!(with_mode(&format!("{messages} GOALS BELIEVES A: SECRET N;")), ["proved"], "{messages}");
    }
}
