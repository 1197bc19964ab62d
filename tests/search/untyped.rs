//! What changes with `--untyped`.

use super::*;

#[test]
fn without_types_a_key_says_nothing_of_the_partner_that_it_is_shared_with() {
    let source = "PROTOCOL Named; VARIABLES A, B, S: Principal; Kas, Kbs: Skey; N: Nonce, CRYPTO; T, U: Field;
        ASSUMPTIONS HOLDS A: B, S, Kas; HOLDS S: Kas, Kbs; HOLDS B: S, Kbs;
        MESSAGES A -> S: A; S -> A: {2}Kbs%U; A -> S: U%{2}Kbs, {1, B}Kas, {1, N}Kas%T; S -> B: B; GOALS SECRET N; END;";
    assert_eq!(summary(source, untyped()), ["attack of 2"]);
}

#[test]
fn without_types_a_server_takes_a_secret_for_the_name_of_its_partner() {
    let source = "PROTOCOL Named; VARIABLES A, B, S: Principal; Kas, Kbs: Skey; N: Nonce, CRYPTO; T: Field;
        ASSUMPTIONS HOLDS A: B, S, Kas; HOLDS S: Kas, Kbs; HOLDS B: S, Kbs;
        MESSAGES A -> S: A, {1, B}Kas, {1, N}Kas%T; S -> B: B, {2, A}Kbs; GOALS SECRET N; END;";
    assert_eq!(summary(source, Options::default()), ["proved"]);
    assert_eq!(summary(source, untyped()), ["attack of 2"]);
}

#[test]
fn without_types_a_goal_is_still_seen_to_be_reached() {
    let options = Options { runs: Some(3), line: Some(17), ..untyped() };
    let verdicts = summary(&library("classic/nsl_three_party"), options);
    assert!(!verdicts.is_empty() && verdicts.iter().all(|verdict| !verdict.starts_with("unknown")), "{verdicts:?}");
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
fn an_attack_that_keeps_to_types_is_found_however_many_runs_it_takes() {
    let wrapped = (0..7).fold("N".to_owned(), |inner, _| format!("{{{inner}}}K"));
    let source = format!(
        "PROTOCOL P; CONSTANTS K: Skey, CRYPTO; VARIABLES A, B: PKUser; N: Nonce, CRYPTO; X, Y: Atom;
         ASSUMPTIONS HOLDS A: B; MESSAGES A -> B: {wrapped}%{{X}}K; B -> A: X%Y; GOALS BELIEVES A: SECRET N; END;"
    );
    assert_eq!(summary(&source, untyped()), ["attack of 8"]);
}

#[test]
fn without_types_lists_are_told_apart_by_their_last_items() {
    // Read from the left alone, two of its hashed lists have endless ways to line up.
    let verdicts = summary(&library("modern/aka_5g"), untyped());
    assert!(verdicts.iter().all(|verdict| verdict == "proved" || verdict.starts_with("attack")), "{verdicts:?}");
}
