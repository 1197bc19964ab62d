//! Bounds on runs, memory and threads.

use super::*;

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
fn a_long_pass_is_shared_among_threads_with_the_same_result() {
    let source = library("classic/nsl_three_party");
    let options = |jobs| Options { runs: Some(3), line: Some(17), jobs, ..untyped() };
    let one = summary(&source, options(1));
    assert_eq!(one[0], format!("bounded 3 {:?}", Stop::Runs));
    assert_eq!(summary(&source, options(3)), one);
}

#[test]
fn a_replay_ends_although_a_law_makes_ever_more_values() {
    let source = "TYPESPEC Rsa; FUNCTIONS rsa(Pkey, Atom): Atom; mul(Atom, Atom): Atom; VARIABLES X, Y: Atom; K: Pkey;
        AXIOMS mul(rsa(K, X), rsa(K, Y)) = rsa(K, X * Y); END;
        PROTOCOL Many; IMPORTS Rsa; VARIABLES A, B: PKUser; N, M, S: Nonce, CRYPTO; T, U: Atom; ASSUMPTIONS HOLDS A: B;
        MESSAGES A -> B: rsa(pk(B), N)%T, rsa(pk(B), M)%U; B -> A: 1; A -> B: 2; B -> A: 3; A -> B: 4; B -> A: 5; A -> B: S;
        GOALS BELIEVES A: SECRET S; END;";
    assert_eq!(summary(source, Options::default()), ["attack of 1"]);
}

#[test]
fn a_replay_ends_although_a_law_gives_back_what_the_attacker_has_built() {
    let source = "TYPESPEC Laws; FUNCTIONS w(Field): Atom; f(Field): Atom; VARIABLES X: Field;
        AXIOMS f(w(sha(sha(X)))) = sha(sha(X)); END;
        PROTOCOL Hashed; IMPORTS Laws; VARIABLES A, B: PKUser; N: Nonce, CRYPTO; T: Atom; ASSUMPTIONS HOLDS A: B;
        MESSAGES A -> B: sha(N)%T, N; GOALS BELIEVES A: SECRET N; END;";
    assert_eq!(summary(source, Options::default()), ["attack of 1"]);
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

#[test]
fn a_term_that_doubles_with_each_run_ends_the_search_by_itself() {
    // An environment has no induction to fall back on. The term that it exposes keeps the open proof from serving it.
    let agents: String = (0..12).map(|n| format!("AGENT B{n} HOLDS B = Bob; S = Bob;")).collect();
    let source = format!(
        "PROTOCOL Doubled; VARIABLES A, B, S: Principal; X, Y: Field; CONSTANTS K: Skey, CRYPTO;
         ASSUMPTIONS HOLDS A: B; HOLDS B: S;
         MESSAGES A -> B: A%{{1, X}}K; B -> S: {{1, X, X, X, X, X, X, X, X}}K%{{1, Y}}K; GOALS BELIEVES S: Y = S; END;
         ENVIRONMENT E; IMPORTS Doubled; CONSTANTS Bob: Principal; AGENT S1 HOLDS S = Bob; {agents} EXPOSED sha(Bob); END;"
    );
    let stopped = format!("unknown: {:?}", Reason::Stopped(Stop::Memory));
    assert_eq!(summary(&source, Options::default()), ["unreachable", &stopped]);
}
