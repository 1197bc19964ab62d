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
