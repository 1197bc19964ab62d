//! Which attack is found, and how it is told.

use super::*;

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

#[test]
fn an_attack_of_many_runs_is_found_before_the_smaller_bounds_are_done() {
    // An exposed user picks a nonce that makes the gateway use the mask of another run.
    let source =
        "PROTOCOL P; VARIABLES U, G, S: Principal; Nu, Ng, Ns: Nonce, CRYPTO; T1, T2: Timestamp; Ku, Ks, K: Skey;
        FUNCTIONS k(Principal, Principal): Skey, SHARED; j(Principal, Principal): Skey, SHARED;
        DENOTES Ku = k(U, G): U, G; Ks = j(S, G): S, G; K = sha(xor(xor(Nu, Ng), Ns));
        ASSUMPTIONS HOLDS U: G, S; HOLDS S: G;
        MESSAGES U -> G: U, S, T1, xor(Nu, mac(Ku, T1)), mac(Ku, {S, Nu, T1});
        G -> S: T2, xor(Nu, mac(Ks, T2)), xor(Ng, mac(Ks, Nu)), mac(Ks, {Nu, Ng, T2});
        S -> G: xor(Ns, mac(Ks, Ng)), mac(Ks, {K, Ns});
        G -> U: xor(Ng, mac(Ku, Nu)), xor(Ns, mac(Ku, Ng)), mac(Ku, {K, Ng});
        GOALS BELIEVES U: SECRET K; END;";
    assert_eq!(summary(source, Options::default()), ["attack"]);
}
