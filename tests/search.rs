//! What the search promises beyond the verdicts of the library: bounds, smallest attacks, and laws that it names.

use std::fmt::Write;
use std::time::Duration;

use cil::trace::{Attack, Event, ValueKind};
use cil_search::{Options, Reason, Scenarios, Stop, Verdict};

fn verdicts(source: &str, options: Options) -> Vec<Verdict> {
    let compiled = capslc_compiler::compile_text(source);
    assert!(!compiled.has_errors(), "{}", compiled.render_diagnostics());
    let options = Options { timeout: Duration::from_secs(120), ..options };
    let outcome = cil_search::verify(&compiled.specs[0], &options).unwrap();
    outcome.results.into_iter().map(|result| result.verdict).collect()
}

/// Each verdict in a few words.
fn summary(source: &str, options: Options) -> Vec<String> {
    let describe = |verdict| match verdict {
        Verdict::Attack { attack, smallest: true } => format!("attack of {}", attack.execution.trace.runs.len()),
        Verdict::Attack { .. } => "attack".to_owned(),
        Verdict::Proved => "proved".to_owned(),
        Verdict::Bounded { runs, stop } => format!("bounded {runs} {stop:?}"),
        Verdict::Unreachable { uncast } => if uncast { "uncast" } else { "unreachable" }.to_owned(),
        Verdict::Unknown(Reason::Law(law)) => format!("unknown: {law}"),
        Verdict::Unknown(reason) => format!("unknown: {reason:?}"),
    };
    verdicts(source, options).into_iter().map(describe).collect()
}

fn library(name: &str) -> String {
    std::fs::read_to_string(format!("{}/../specs/{name}.capsl", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn at_most(runs: usize) -> Options {
    Options { runs: Some(runs), ..Options::default() }
}

/// A nonce under a shared key, with a typespec before it.
fn sealed(typespec: &str, message: &str) -> String {
    format!(
        "TYPESPEC Laws; {typespec} END;
         PROTOCOL Sealed; IMPORTS Laws; VARIABLES A, B: Principal; N: Nonce, CRYPTO; T: Atom;
         FUNCTIONS k(Principal, Principal): Skey, SHARED; ASSUMPTIONS HOLDS A: B;
         MESSAGES A -> B: A, {message}; GOALS BELIEVES A: SECRET N; END;"
    )
}

#[test]
fn an_attack_that_needs_four_runs_is_missed_with_three_and_found_with_four() {
    let source = library("classic/ffgg3");
    assert_eq!(summary(&source, at_most(3))[0], format!("bounded 3 {:?}", Stop::Runs));
    assert_eq!(summary(&source, at_most(4))[0], "attack of 4");
    assert_eq!(summary(&source, Options::default())[0], "attack of 4");
}

#[test]
fn a_proof_that_fits_the_bound_is_a_proof() {
    assert!(summary(&library("classic/nsl"), at_most(6)).iter().all(|verdict| verdict == "proved"));
}

#[test]
fn a_bound_too_small_to_reach_the_goal_gives_no_pass() {
    let source = library("classic/wide_mouthed_frog");
    assert_eq!(summary(&source, at_most(1))[2], format!("unknown: {:?}", Reason::Stopped(Stop::Runs)));
}

#[test]
fn a_replay_takes_two_runs_and_one_partner() {
    assert_eq!(summary(&library("features/ladder_precedes"), Options::default()), ["proved", "proved", "attack of 3"]);
}

#[test]
fn a_challenge_that_the_goal_does_not_name_still_makes_it_injective() {
    let source = "PROTOCOL Tied; VARIABLES A, B: PKUser; N: Nonce; H: Skey; ASSUMPTIONS HOLDS B: A;
        MESSAGES B -> A: B, sha(N)%H; A -> B: {B, H%sha(N)}sk(A); GOALS INJECTIVE PRECEDES A: B; END;";
    assert_eq!(summary(source, Options::default()), ["proved"]);
}

#[test]
fn two_partners_for_two_runs_do_not_prove_injectivity() {
    // Each run of B wants two different signatures, so it takes three runs of B to outnumber the runs of A.
    let source = "PROTOCOL Twice; VARIABLES A, B: PKUser; N, M: Nonce; ASSUMPTIONS HOLDS A: B;
        MESSAGES A -> B: A, {B, N}sk(A), {B, N%M}sk(A); NOT(N = M); GOALS INJECTIVE PRECEDES A: B; END;";
    assert_eq!(summary(source, Options::default()), ["attack of 5"]);
}

#[test]
fn an_attack_keeps_principals_apart_where_it_can() {
    let honest = |attack: &Attack| {
        let values = attack.execution.trace.values.iter();
        values.filter(|value| value.kind == ValueKind::Principal { exposed: false }).count()
    };
    for (name, goal, principals) in [("classic/nspk", 1, 2), ("features/reflection_self", 1, 1)] {
        let Verdict::Attack { attack, .. } = &verdicts(&library(name), Options::default())[goal] else {
            panic!("{name}")
        };
        assert_eq!(honest(attack), principals, "{name}");
    }
}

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
fn xor_on_a_cipher_that_cancels_to_a_concatenation_gives_no_proof() {
    // With Z = 0, B sends {B, N, M}, and A takes M for W.
    let source = "PROTOCOL Wide; VARIABLES A, B: PKUser; N, M: Nonce, CRYPTO; X, Y, Z, W: Atom; K: Skey;
        ASSUMPTIONS HOLDS A: B, K; HOLDS B: A, K;
        MESSAGES A -> B: {{N, M}pk(B)%X, A}K, A%Z; B -> A: {B, xor({X}sk(B), Z)}K%{B, Y, W}K; A -> B: W;
        GOALS BELIEVES A: SECRET M; END;";
    assert_eq!(summary(source, at_most(2)), ["unknown: xor on a value that may be a concatenation"]);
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
fn a_long_pass_is_shared_among_threads_with_the_same_result() {
    let source = library("classic/nsl_three_party");
    let options = |jobs| Options { runs: Some(3), line: Some(17), jobs, ..untyped() };
    let one = summary(&source, options(1));
    assert_eq!(one[0], format!("bounded 3 {:?}", Stop::Runs));
    assert_eq!(summary(&source, options(3)), one);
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
fn an_environment_without_an_honest_cast_says_so() {
    let source = library("classic/nsl")
        + "ENVIRONMENT Alone; IMPORTS NSL; CONSTANTS Alice, Bob: PKUser; Mallory: PKUser, EXPOSED;
           AGENT A1 HOLDS A = Alice; B = Mallory; AGENT B1 HOLDS B = Bob; END;";
    let options = Options { scenarios: Scenarios::Environment("Alone".into()), ..Options::default() };
    assert_eq!(summary(&source, options)[..2], ["uncast", "unreachable"]);
}

#[test]
fn a_nonce_is_lost_through_a_message_that_its_own_run_sent() {
    let source = "PROTOCOL Echo; VARIABLES A, B: PKUser; N: Nonce, CRYPTO; ASSUMPTIONS HOLDS A: B;
        MESSAGES A -> B: {A, N}pk(B); B -> A: N; GOALS BELIEVES A: SECRET N; END;";
    assert_eq!(summary(source, Options::default()), ["attack of 2"]);
}

#[test]
fn an_exposed_principal_runs_a_role_that_has_a_secret_constant() {
    let source = "PROTOCOL Master; VARIABLES A, B: PKUser; N: Nonce, CRYPTO; T: Atom; CONSTANTS K: Skey, CRYPTO;
        ASSUMPTIONS HOLDS A: B; MESSAGES A -> B: A, {N}K; B -> A: {K}pk(B)%T; GOALS BELIEVES A: SECRET N; END;";
    assert_eq!(summary(source, Options::default()), ["attack of 2"]);
}

#[test]
fn an_attack_may_leave_the_first_agent_of_a_role_idle() {
    let source = library("classic/nspk")
        + "ENVIRONMENT Both; IMPORTS NSPK; CONSTANTS Alice, Bob: PKUser; Mallory: PKUser, EXPOSED;
           AGENT A1 HOLDS A = Alice; B = Bob; AGENT A2 HOLDS A = Alice; B = Mallory; AGENT B1 HOLDS B = Bob; END;";
    let options = Options { scenarios: Scenarios::Environment("Both".into()), ..Options::default() };
    assert_eq!(summary(&source, options)[3], "attack of 2");
}

#[test]
fn the_horn_clauses_keep_a_long_attack_that_ends_in_a_decryption() {
    // Each run of B moves M one place forward, and gives what is in front to whoever asks.
    let source =
        "PROTOCOL Shift; VARIABLES A, B: PKUser; M: Nonce, CRYPTO; N, X1, X2, X3, X4, X5, X6: Nonce; T, U: Atom;
        ASSUMPTIONS HOLDS A: B;
        MESSAGES A -> B: A, {N%X1, N%X2, N%X3, N%X4, N%X5, M%X6}pk(B);
                 B -> A: {X1}pk(A)%T, {X2, X3, X4, X5, X6, X1}pk(B)%U;
        GOALS SECRET M; END;";
    assert_eq!(summary(source, Options::default()), ["attack of 7"]);
}

#[test]
fn the_horn_clauses_keep_the_items_of_a_pair_that_lies_too_deep_for_them() {
    for layers in 12..=14 {
        let sealed = (0..layers).fold("{N, M}".to_owned(), |inner, _| format!("e(K, {inner})"));
        let source = format!(
            "TYPESPEC E; FUNCTIONS e(Skey, Field): Atom; VARIABLES U: Skey; V: Field; AXIOMS INVERT e(U, V): V | U; END;
             PROTOCOL Peel; IMPORTS E; VARIABLES A, B: Principal; N, M: Nonce, CRYPTO; X, T: Field;
             CONSTANTS K: Skey, CRYPTO; ASSUMPTIONS HOLDS A: B;
             MESSAGES A -> B: {sealed}%e(K, X); B -> A: X%T; GOALS SECRET N; END;"
        );
        assert!(summary(&source, Options::default())[0].starts_with("attack"), "{layers}");
    }
}

#[test]
fn a_partner_that_names_the_last_run_does_not_make_it_injective_despite_an_old_key() {
    // A run of B that began before K leaked is given the V of a later run. It takes many runs of C to get that far.
    let sealed = (0..24).fold("W".to_owned(), |inner, _| format!("e(L, {inner})"));
    let source = format!(
        "TYPESPEC E; FUNCTIONS e(Skey, Field): Atom; VARIABLES U: Skey; F: Field; AXIOMS INVERT e(U, F): F | U; END;
         PROTOCOL Late; IMPORTS E; VARIABLES A, B, C: Principal; Kab: Skey; K: Skey, FRESH; V: Timestamp;
         N: Nonce, CRYPTO; X: Field; CONSTANTS L, W: Skey, CRYPTO;
         ASSUMPTIONS HOLDS A: B, Kab; HOLDS B: Kab, A, C; HOLDS C: A;
         MESSAGES B -> A: N; A -> B: {{A, B, N, K}}Kab, V, mac(K, V); PROVE INJECTIVE PRECEDES A: B | V DESPITE OLD K;
         B -> C: {sealed}%e(L, X); C -> A: X%W; END;"
    );
    let spec = &capslc_compiler::compile_text(&source).specs[0];
    let outcome = cil_search::verify(spec, &Options { timeout: Duration::from_secs(2), ..Options::default() }).unwrap();
    assert!(!matches!(outcome.results[0].verdict, Verdict::Proved));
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
fn the_horn_clauses_keep_a_run_that_learns_from_its_own_fresh_value() {
    let sealed = (0..9).fold("N".to_owned(), |inner, _| format!("e(K, {inner})"));
    let source = format!(
        "TYPESPEC E; FUNCTIONS e(Skey, Field): Atom; VARIABLES U: Skey; F: Field; AXIOMS INVERT e(U, F): F | U; END;
         PROTOCOL Own; IMPORTS E; VARIABLES A, B: Principal; N: Nonce, CRYPTO; X, T: Field; V, W: Skey;
         CONSTANTS K: Skey, CRYPTO; ASSUMPTIONS HOLDS A: B;
         MESSAGES {{V, W}} = {{sha(N), sha({{N, A}})}}; A -> B: {sealed}%e(K, X); B -> A: X%T; GOALS SECRET N; END;"
    );
    assert_eq!(summary(&source, Options::default()), ["attack of 10"]);
}

#[test]
fn without_types_a_key_says_nothing_of_the_partner_that_it_is_shared_with() {
    let source = "PROTOCOL Named; VARIABLES A, B, S: Principal; Kas, Kbs: Skey; N: Nonce, CRYPTO; T, U: Field;
        ASSUMPTIONS HOLDS A: B, S, Kas; HOLDS S: Kas, Kbs; HOLDS B: S, Kbs;
        MESSAGES A -> S: A; S -> A: {2}Kbs%U; A -> S: U%{2}Kbs, {1, B}Kas, {1, N}Kas%T; S -> B: B; GOALS SECRET N; END;";
    assert_eq!(summary(source, Options { untyped: true, ..Options::default() }), ["attack of 2"]);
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
fn without_types_a_server_takes_a_secret_for_the_name_of_its_partner() {
    let source = "PROTOCOL Named; VARIABLES A, B, S: Principal; Kas, Kbs: Skey; N: Nonce, CRYPTO; T: Field;
        ASSUMPTIONS HOLDS A: B, S, Kas; HOLDS S: Kas, Kbs; HOLDS B: S, Kbs;
        MESSAGES A -> S: A, {1, B}Kas, {1, N}Kas%T; S -> B: B, {2, A}Kbs; GOALS SECRET N; END;";
    assert_eq!(summary(source, Options::default()), ["proved"]);
    assert_eq!(summary(source, Options { untyped: true, ..Options::default() }), ["attack of 2"]);
}

#[test]
fn a_variant_that_cancels_again_is_no_attack() {
    let source = "PROTOCOL Twice; VARIABLES A, B: Node; N: Nonce, CRYPTO; ASSUMPTIONS HOLDS A: B;
        MESSAGES A -> B: A, {{N}msk(A, B), 1, B, B, A}msk(B, A); GOALS PRECEDES A: B | N; END;";
    let verdicts = summary(source, Options { untyped: true, runs: Some(3), ..Options::default() });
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
fn without_types_a_goal_is_still_seen_to_be_reached() {
    let options = Options { untyped: true, runs: Some(3), line: Some(17), ..Options::default() };
    let verdicts = summary(&library("classic/nsl_three_party"), options);
    assert!(!verdicts.is_empty() && verdicts.iter().all(|verdict| !verdict.starts_with("unknown")), "{verdicts:?}");
}

#[test]
fn the_memory_limit_ends_a_search() {
    let options = Options { memory: 0, ..Options::default() };
    let expected = format!("unknown: {:?}", Reason::Stopped(Stop::Memory));
    assert!(summary(&library("classic/nsl"), options).iter().all(|verdict| *verdict == expected));
}

#[test]
fn an_execution_whose_values_double_with_each_message_ends_at_the_memory_limit() {
    let variables: String = (1..=60).map(|n| format!("V{n}: Field; ")).collect();
    let echo = |n: usize| format!("{}: {{{n}, [V{1}, V{1}]%V{n}}}msk(A, B);", ["B -> A", "A -> B"][n % 2], n - 1);
    let messages: String = (1..=60).map(echo).collect();
    let source = format!(
        "PROTOCOL Echo; VARIABLES A, B: Node; N, V0: Nonce, CRYPTO; {variables} ASSUMPTIONS HOLDS A: B; HOLDS B: A;
         MESSAGES {messages} A -> B: N; GOALS BELIEVES A: SECRET N; END;"
    );
    let summary = summary(&source, Options::default());
    assert!(summary[0].contains("Memory"), "{summary:?}");
}

fn untyped() -> Options {
    Options { untyped: true, ..Options::default() }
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
fn without_types_a_server_is_still_honest() {
    let source = "PROTOCOL Served; VARIABLES C: Client; S: Server; N: Nonce, CRYPTO; ASSUMPTIONS HOLDS C: S;
        MESSAGES C -> S: C, {N}csk(C)%{N}ssk(S, C); GOALS SECRET N; END;";
    assert_eq!(summary(source, untyped()), ["proved", "proved"]);
}

#[test]
fn two_long_concatenations_do_not_have_all_their_unifiers_listed() {
    let names = |stem: &str| (0..14).map(|i| format!("{stem}{i}")).collect::<Vec<_>>().join(", ");
    let (xs, ys) = (names("X"), names("Y"));
    let source = format!(
        "PROTOCOL Long; VARIABLES A, B: PKUser; N: Nonce, CRYPTO; {xs}, {ys}: Nonce; T: Atom; ASSUMPTIONS HOLDS A: B;
         MESSAGES A -> B: A, {xs}, {ys}; B -> A: sha({{{{N}}sha({{{xs}}})}}'sha({{{ys}}}))%T; GOALS PRECEDES A: B; END;"
    );
    assert_eq!(summary(&source, untyped()), ["attack of 1"]);
}

#[test]
fn a_value_leaks_where_its_run_has_finished_although_the_run_goes_on() {
    let source = "PROTOCOL Optional; VARIABLES A, B: PKUser; K: Skey, FRESH; M, N: Nonce, CRYPTO; F: Nat;
        ASSUMPTIONS HOLDS A: B; HOLDS B: F; MESSAGES A -> B: A, {{B, K}sk(A)}pk(B);
        IF F = 1 THEN B -> A: {B, N}K; A -> B: {N, sha(K), B}sk(A); B -> A: {M}K; ELSE F = 2; ENDIF;
        GOALS BELIEVES B: SECRET M DESPITE OLD K; END;";
    let Verdict::Attack { attack, .. } = &verdicts(source, Options::default())[0] else { panic!("no attack") };
    let events = &attack.execution.trace.events;
    let leak = events.iter().position(|event| matches!(event, Event::Leak { .. }));
    let start = events.iter().position(|event| matches!(event, Event::Fire { run: 0, .. }));
    assert!(leak.is_some() && leak < start, "{events:?}");
}

#[test]
fn induction_settles_protocols_in_which_a_concatenation_can_grow_without_end() {
    let verdicts = summary(&library("classic/nsl"), untyped());
    let proved = verdicts.iter().map(|verdict| verdict == "proved");
    // A takes two of B's nonces for one, and so agrees with no run of B.
    assert!(proved.eq([true, true, true, true, true, true, false, true, false]), "{verdicts:?}");
    assert_eq!(summary(&library("classic/wide_mouthed_frog"), untyped())[0], "proved");
    assert_eq!(summary(&library("classic/ns_signature"), untyped())[0], "proved");
}

#[test]
fn a_wider_conjecture_still_covers_a_boolean() {
    let source =
        "PROTOCOL Vote; VARIABLES A, B: Principal; K: Skey; N: Nonce; FUNCTIONS vote(Skey, Nonce, Boolean): Atom;
        ASSUMPTIONS HOLDS A: B, K; HOLDS B: A, K; MESSAGES A -> B: N, vote(K, N, true); GOALS PRECEDES A: B | N; END;";
    assert_eq!(summary(source, Options { proofs_first: true, ..Options::default() }), ["attack of 2"]);
}

#[test]
fn a_term_that_doubles_with_each_run_ends_the_search_by_itself() {
    let source = "PROTOCOL Doubled; VARIABLES A, B, S: Principal; N, M: Nonce, CRYPTO; X, Y: Field; T: Atom;
        CONSTANTS K: Skey, CRYPTO; ASSUMPTIONS HOLDS A: B; HOLDS B: S;
        MESSAGES A -> B: A%{1, X}K; B -> S: {1, X, X, X, X, X, X, X, X}K%{1, Y}K; S -> B: xor(N, M)%T;
        GOALS BELIEVES S: Y = S; END;";
    assert_eq!(summary(source, Options::default()), [format!("unknown: {:?}", Reason::Stopped(Stop::Memory))]);
}

#[test]
fn a_goal_that_a_tie_proves_waits_for_nothing_else() {
    let source = "PROTOCOL Certified; CONSTANTS Kdc: PKUser;
        VARIABLES A, B, S: PKUser; Na, Nb: Nonce, CRYPTO; K: Skey, FRESH; Pa, Pb: Pkey;
        ASSUMPTIONS HOLDS A: B, S; HOLDS B: S; S = Kdc;
        MESSAGES A -> S: A, B; S -> A: {B, pk(B)%Pb}sk(S); A -> B: {Na, A}Pb%{Na, A}pk(B); B -> S: B, A, {Na}pk(S);
        S -> B: {A, pk(A)%Pa}sk(S), {{Na, K, A, B}sk(S)}pk(B);
        B -> A: {{Na, K, A, B}sk(S), Nb}Pa%{{Na, K, A, B}sk(S), Nb}pk(A); A -> B: {Nb}K;
        GOALS INJECTIVE PRECEDES A: B | K; END;";
    assert_eq!(summary(source, Options::default()), ["proved"]);
}

#[test]
fn a_counter_that_runs_pass_back_and_forth_is_proved_by_induction() {
    let source = "PROTOCOL Counted; VARIABLES A, B: Principal; K: Skey; N: Nonce, CRYPTO;
        ASSUMPTIONS HOLDS A: B, K; HOLDS B: A, K;
        MESSAGES A -> B: {A, B, N}K; B -> A: {A, B, N + 1}K; A -> B: {A, B, N - 1}K; GOALS SECRET N; END;";
    assert_eq!(summary(source, Options::default()), ["proved", "proved"]);
}

#[test]
fn a_sum_beside_a_counter_is_proved() {
    let source = "PROTOCOL Masked; FUNCTIONS pw(PKUser, PKUser): Skey, SHARED;
        VARIABLES A, S: PKUser; N1, N2, Ra, Rb: Nonce, CRYPTO; T: Timestamp; K: Skey, FRESH; ASSUMPTIONS HOLDS A: S;
        MESSAGES A -> S: {A, N1, N2, {T}pw(A, S)}pk(S), Ra; S -> A: {N1, xor(K, N2)}pw(A, S), {Ra + 1, Rb}K;
        A -> S: {Rb + 1}K; GOALS SECRET K; END;";
    assert_eq!(summary(source, Options::default()), ["proved", "proved"]);
}

#[test]
fn a_term_sent_again_is_new_under_another_key_or_before_the_first_is_sent() {
    let cases = [
        ("A -> B: {N}k(A, B); B -> A: {N, B}k(A, B)", "proved"),
        ("A -> B: {N}k(A, B); B -> A: {N, B}sha(A)", "attack of 2"),
        ("A -> B: {N}sha(A), {N, B}sha(A)", "attack of 1"),
    ];
    for (messages, verdict) in cases {
        let source = format!(
            "PROTOCOL Again; VARIABLES A, B: Principal; N: Nonce, CRYPTO; FUNCTIONS k(Principal, Principal): Skey, SHARED;
             ASSUMPTIONS HOLDS A: B; HOLDS B: A; MESSAGES {messages}; GOALS BELIEVES A: SECRET N; END;"
        );
        assert_eq!(summary(&source, Options::default()), [verdict], "{messages}");
    }
}

#[test]
fn an_attack_guesses_no_value_that_it_can_wait_for() {
    let source = "PROTOCOL Waited; VARIABLES A, B: Principal; Ra, Rb: Nonce; M: Nonce, CRYPTO;
        FUNCTIONS k(Principal, Principal): Skey, SHARED; ASSUMPTIONS HOLDS A: B;
        MESSAGES A -> B: A, Ra; B -> A: Rb, mac(k(A, B), {Ra, Rb}); A -> B: {M}mac(k(A, B), Rb);
        GOALS BELIEVES B: SECRET M DESPITE LATER A; END;";
    let Verdict::Attack { attack, .. } = &verdicts(source, Options::default())[0] else { panic!("no attack") };
    let events = &attack.execution.trace.events;
    let runs = events.iter().filter_map(|event| match event {
        Event::Fire { run, bindings, .. } if bindings.iter().any(|(name, _)| name == "Ra") => Some(*run),
        _ => None,
    });
    assert!(runs.eq([1, 0]), "{events:?}");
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
fn two_branches_may_make_one_value_of_their_fresh_ones() {
    let source = "PROTOCOL Sorted; VARIABLES A, B: PKUser; N, X: Nonce, CRYPTO; V: Atom;
        ASSUMPTIONS HOLDS A: B; HOLDS B: A; MESSAGES B -> A: N; A -> B: X;
        IF N < X THEN V = [N, X]; B -> A: V; A -> B: {A, B, V}sk(A); ELSE V = [X, N]; B -> A: V; A -> B: {A, B, V}sk(A); ENDIF;
        GOALS INJECTIVE PRECEDES A: B | V; END;";
    assert_eq!(summary(source, Options::default()), ["attack of 3"]);
}
