use super::*;
use crate::fixtures::{prelude_axioms, prelude_symbols, symbols, term, terms};
use crate::{Message, Rule, Slot, State};

/// A protocol whose one role `A` receives some fields and then sends others.
fn echo(received: &str, sent: &str) -> Spec {
    let message = |fields| Message { sender: Term::unknown(), receiver: Term::unknown(), fields, arrow: None };
    let state = |label| State { role: "roleA".into(), label, terms: terms("A").into() };
    let start = Rule { from: None, receive: None, tests: vec![], fresh: vec![], to: state(0), sends: vec![] };
    let (receive, sends) = (Some(message(terms(received))), vec![message(terms(sent))]);
    let step = Rule { from: Some(state(0)), receive, to: state(1), sends, ..start.clone() };
    Spec {
        symbols: [prelude_symbols(), symbols(Status::Pvar, "A, B: PKUser; M, N: Nonce; T: Atom; F, G: Field")].concat(),
        axioms: prelude_axioms(),
        slots: vec![Slot { variable: "A".into(), role: "roleA".into(), position: 1 }],
        rules: vec![start, step],
        ..Spec::default()
    }
}

#[test]
fn tickets_and_clear_cats_are_left_to_the_network() {
    let spec = echo("cat(N,T),F", "T,sha(F)");
    let plain = Plain::new(&spec, "a tool").unwrap();
    let step = &plain.roles()[0].steps[1];
    assert_eq!(step.receive.as_ref().unwrap().fields, terms("N,F"));
    assert_eq!(step.sends[0].fields, terms("sha(F)"));
}

#[test]
fn a_cipher_may_cancel_only_over_what_may_be_a_ciphertext() {
    for (sent, expected) in [
        ("ped(sk(A),F)", true),
        ("se(N,T)", true),
        ("ped(pk(B),ped(sk(A),N))", true),
        ("ped(pk(B),ped(pk(A),N))", false),
        ("ped(sk(A),sha(F))", false),
        ("ped(sk(A),cat(N,T))", false),
        ("se(N,se(N,N))", false),
    ] {
        let spec = echo("B,N,T,F", sent);
        assert_eq!(Plain::new(&spec, "a tool").unwrap().may_cancel(&term(sent)), expected, "{sent}");
    }
}

#[test]
fn cats_regroup_only_where_types_let_items_shift() {
    for (sent, expected) in [
        ("sha(cat(A,T)),sha(cat(A,cat(M,N)))", Regrouping::None),
        ("sha(cat(F,A)),sha(cat(A,cat(M,N)))", Regrouping::None),
        ("sha(cat(A,F)),sha(cat(A,cat(M,N)))", Regrouping::Last),
        ("sha(cat(F,N)),sha(cat(A,cat(M,N)))", Regrouping::Inner(term("cat(F,N)"))),
        ("sha(cat(F,G))", Regrouping::Inner(term("cat(F,G)"))),
    ] {
        let spec = echo("M,N,T,F,G", sent);
        assert_eq!(Plain::new(&spec, "a tool").unwrap().regrouping(), expected, "{sent}");
    }
}

#[test]
fn keys_and_hashed_values_are_not_extractable() {
    let spec = echo("B,N", "ped(sk(A),cat(N,pk(B))),sha(kap(sha(N)))");
    let plain = Plain::new(&spec, "a tool").unwrap();
    let extractable = plain.extractable();
    assert_eq!(["pk", "sk", "kap"].map(|name| extractable.contains(&Name::from(name))), [true, false, false]);
}

#[test]
fn xor_is_refused_by_name() {
    let error = Plain::new(&echo("M,N", "xor(M,N)"), "a tool").err().unwrap();
    assert_eq!(error.to_string(), "a tool cannot express xor, as the values of xor and of + - * / fit every type");
    let error = Plain::new(&echo("M,N", "div(M,N)"), "a tool").err().unwrap();
    assert!(error.to_string().starts_with("a tool cannot express /, "), "{error}");
}

#[test]
fn zero_is_refused_only_where_two_types_may_meet_in_it() {
    for (sent, is_refused) in [
        ("0,sha(N),sha(A)", false),
        ("sha(cat(1,N)),sha(cat(2,0))", false),
        ("sha(cat(1,N)),sha(cat(1,T)),sha(cat(2,F)),sha(cat(2,0))", false),
        ("sha(N),sha(0)", true),
        ("sha(cat(1,N)),sha(cat(1,T)),sha(cat(2,T)),sha(cat(2,0))", true),
    ] {
        assert_eq!(Plain::new(&echo("N,T,F", sent), "a tool").is_err(), is_refused, "{sent}");
    }
}
