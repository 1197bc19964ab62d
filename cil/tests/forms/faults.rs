//! Each kind of damage, beside the error that it gets.

use std::fmt::Write;

use cil::{Form, read, write};

use crate::{FORMS, SEVEN_PARTS, nspk};

/// Replaces the first `old` by `new` in a copy of the file for each case, and shows the line that the error blames.
fn errors(file: &str, cases: &[(&str, &str)]) -> String {
    let mut report = String::new();
    for (old, new) in cases {
        assert!(file.contains(old), "{old}");
        let damaged = file.replacen(old, new, 1);
        let error = read(&damaged).expect_err(new);
        let line = error.position.and_then(|at| damaged.lines().nth(at.line - 1)).unwrap_or_default();
        let line: String = line.trim().chars().take(70).collect();
        writeln!(report, "{old:?} => {new:?}\n  {error}\n  | {line}").unwrap();
    }
    report
}

#[test]
fn text_syntax() {
    let cases = [
        ("slot(A,roleA,1),", "slot(A,roleA,1)"),
        ("slot(A,roleA,1)", "slot(A,,1)"),
        ("slot(A,roleA,1)", "slot(A,roleA)"),
        ("slot(A,roleA,1)", "slot(A,roleA,one)"),
        ("slot(A,roleA,1)", "slot(A,role–A,1)"),
        ("slots(", "slot("),
        ("props(FRESH)", "props(NEW)"),
        ("node(roleA,0)", "node(roleA,4294967296)"),
        ("pk(B)", "pk(B())"),
        ("msg(UNK,B,", "msg(A,B,terms()),msg(UNK,B,"),
        ("facts(state(roleB,0,terms(B))))", "facts())"),
        ("  )\n)\n", "  )\n"),
        ("  )\n)\n", "  )\n))"),
        ("name(NSPK)", "name(“NSPK”)"),
        ("name(NSPK)", "name(\"NSPK)"),
        ("name(NSPK)", "title(NSPK)"),
        ("version(1),", ""),
        ("goal(3,roleB)", "goal(4,roleB)"),
        ("goal(3,roleB)", "goal(3,roleA)"),
        ("goal(3,roleB)", "carries(3,2,1)"),
        ("goal(3,roleB)", "carries(3,1,1)"),
        ("final(roleA,3)", "final(roleA,2)"),
        ("final(roleA,3)", "anyAtom(roleC,Na)"),
    ];
    insta::assert_snapshot!(errors(&nspk().to_string(), &cases));
}

#[test]
fn validation() {
    let cases = [
        ("symbol(Alice,", "symbol(42,"),
        ("symbol(Alice,", "symbol(Bob,"),
        ("ids(),Nonce,props(CRYPTO)", "ids(),Nunce,props(CRYPTO)"),
        ("ids(),Nonce,props(CRYPTO)", "ids(Atom),Nonce,props(CRYPTO)"),
        ("Nonce,type,ids(),Atom", "Nonce,type,ids(),Nonce"),
        ("Principal,type,ids(),Atom", "Principal,type,ids(),Object"),
        ("ids(Pkey,Field),Atom", "ids(Field,Pkey),Atom"),
        ("props(PRIVATE)", "props()"),
        ("props(ASSOC)", "props(ASSOC,COMM)"),
        ("props(EXPOSED)", "props(COMM)"),
        ("NSPK,op,ids(),Pspec,props()", "f,op,ids(Nonce,Atom),Atom,props(COMM)"),
        ("NSPK,op,ids(),Pspec,props()", "f,op,ids(Nonce,Nonce),Atom,props(ASSOC)"),
        ("props(EXPOSED)", "props(CRYPTO)"),
        ("ids(),Nonce,props(CRYPTO)", "ids(),PKUser,props()"),
        ("NSPK,op,ids(),Pspec,props()", "f,op,ids(Nonce),Atom,props(PRIVATE)"),
        ("slot(Nb,roleA,4)", "slot(Nb,roleA,3)"),
        ("slot(Nb,roleA,4)", "slot(Nb,roleA,5)"),
        ("slot(Nb,roleA,4)", "slot(Na,roleA,4)"),
        ("slot(Nb,roleA,4)", "slot(Nb,roleC,1)"),
        ("slot(A,roleA,1)", "slot(X,roleA,1)"),
        ("eqn(ped(sk(U),ped(pk(U),X)),X)", "eqn(X,ped(sk(U),X))"),
        ("eqn(ped(sk(U),ped(pk(U),X)),X)", "eqn(sk(U),X)"),
        ("cat(A,Na)", "cat(A,Nc)"),
        ("cat(A,Na)", "cat(A,Na,B)"),
        ("cat(A,Na)", "cat(A,Nonce)"),
        ("cat(A,Na)", "cat(A,UNK)"),
        ("cat(A,Na)", "cat(A,01)"),
        ("cat(A,Na)", "cat(A,Nb)"),
        ("ids(Nb),", "ids(Nb,Na),"),
        ("msg(A,B,terms(ped(pk(B),Nb)))),ids()", "test(not(eqn(X,A)))),ids()"),
        ("rule(facts(),ids()", "rule(facts(),ids(Na)"),
        ("state(roleA,0,terms(A,B))", "state(roleA,0,terms(B,A))"),
        ("state(roleA,1,", "state(roleB,1,"),
        ("state(roleB,3,terms(B,A,Na,Nb))", "state(roleB,2,terms(B,A,Na,Nb))"),
        ("state(roleB,3,terms(B,A,Na,Nb))", "state(roleB,3,terms(B,A,Nb,Na))"),
        ("rule(facts(state(roleB,2,", "rule(facts(state(roleB,7,"),
        ("node(roleB,3)),secret", "node(roleB,9)),secret"),
        ("node(roleB,3)),secret", "node(roleB,0)),secret"),
        ("node(roleB,3)),secret", "node(roleC,3)),secret"),
        ("nodes(node(roleA,3),node(roleB,3)),secret", "nodes(),secret"),
        (",node(roleB,3)),precedes", "),precedes"),
        ("precedes(A,B,ids(Na))", "precedes(A,B,ids(X))"),
        ("precedes(A,B,ids(Na))", "alive(Na,B)"),
        ("precedes(A,B,ids(Na))", "agree(ids(B,B),ids(Na),ids())"),
        ("secret(Nb,ids())", "despite(secret(Nb,ids()),losses(old(X)))"),
        ("holds(A,ids(B))", "eqn(A,B)"),
        ("agent(B1,", "agent(A1,"),
        ("eqns(eqn(B,Bob))", "eqns(eqn(Na,Bob))"),
        ("eqn(B,Bob)", "eqn(B,pk(Bob))"),
        ("eqn(B,Bob)", "eqn(B,Bob),eqn(A,Alice)"),
        ("ped(sk(Alice),Bob)", "Na"),
        ("order()", "order(seq(A1,C1))"),
    ];
    insta::assert_snapshot!(errors(SEVEN_PARTS, &cases));
}

#[test]
fn types() {
    let cases = [
        ("ped(pk(B),cat(A,Na))", "ped(pk(Na),cat(A,Na))"),
        ("ped(pk(B),cat(A,Na))", "ped(cat(A,B),Na)"),
        ("ped(pk(B),cat(A,Na))", "NSPK"),
        ("msg(A,B,", "msg(A,Na,"),
        ("state(roleB,0,terms(B)),msg", "state(roleB,0,terms(B)),test(B),msg"),
        ("state(roleB,0,terms(B)),msg", "state(roleB,0,terms(B)),test(not(eqn(B,NSPK))),msg"),
        ("state(roleB,0,terms(B)),msg", "state(roleB,0,terms(B)),test(lt(B,NSPK)),msg"),
        (
            "ids(Na),facts(state(roleA,1,terms(A,B,Na)),msg(A,B,terms(ped(pk(B),cat(A,Na))))",
            "ids(),facts(state(roleA,1,terms(A,B,pk(A)))",
        ),
        ("eqn(ped(sk(U),ped(pk(U),X)),X)", "eqn(pk(U),U)"),
        ("eqn(ped(sk(U),ped(pk(U),X)),X)", "keypair(pk(U),U)"),
        ("terms(sk(U))", "terms(NSPK)"),
        ("secret(Nb,ids())", "eqn(pk(Nb),Na)"),
        ("ped(sk(Alice),Bob)", "ped(Alice,Bob)"),
    ];
    insta::assert_snapshot!(errors(SEVEN_PARTS, &cases));
}

#[test]
fn a_term_of_a_wider_type_may_have_a_value_that_fits() {
    assert!(read(&SEVEN_PARTS.replacen("ped(pk(B),Nb)", "ped(ped(sk(A),Na),Nb)", 1)).is_ok());
}

#[test]
fn a_symbol_of_an_environment_exists_nowhere_else() {
    let listing = |symbol: &str| {
        let mut spec = nspk();
        spec.environments.push(cil::Environment {
            name: "E".into(),
            symbols: vec![symbol.into()],
            ..Default::default()
        });
        spec.to_string()
    };
    refused(&listing("Bob"), "in environment 1: `Bob` exists only in the environments that list it");
    refused(&listing("pk"), "in axiom 1: `pk` exists only");
    refused(&listing("Atom"), "`Atom` is built in");
}

#[test]
fn json() {
    let cases = [
        ("\"slots\"", "\"slot\""),
        ("\"slots\"", "“slots”"),
        ("\"position\": 4", "\"position\": -4"),
        ("\"name\": \"Alice\"", "\"name\": \"Alice) eq\""),
        ("cat(A,Na)", "cat(A,Na"),
        ("cat(Na,Nb)", "cat(Na,Nc)"),
    ];
    insta::assert_snapshot!(errors(&write(&[nspk()], Form::Json), &cases));
}

#[test]
fn yaml() {
    let cases = [
        ("slots:", "slot:"),
        ("  slots:", "\tslots:"),
        ("position: 4", "position: -4"),
        ("name: Alice", "name: Alice) eq"),
        ("cat(A,Na)", "cat(A,Na"),
        ("cat(Na,Nb)", "cat(Na,Nc)"),
    ];
    insta::assert_snapshot!(errors(&write(&[nspk()], Form::Yaml), &cases));
}

#[track_caller]
fn refused(file: &str, cause: &str) {
    let error = read(file).unwrap_err();
    assert!(error.message.contains(cause), "{error}");
}

#[test]
fn other_kinds_of_file_are_named() {
    refused("\u{feff} \r\n", "empty");
    refused("/* Lowe */ PROTOCOL NSL;", "this is CAPSL");
    refused("typespec T; END;", "this is CAPSL");
    refused("// NSPK\n{\"version\": 1}", "begins with a comment");
    refused("Dear reader", "this is not CIL");
    refused(r#"{"version": 1, "specs": []}"#, "no spec");
}

#[test]
fn a_newer_version_is_named_before_anything_else() {
    refused("CILspec(laws(),notes(version(2),new()))", "version 2, which is newer");
    refused(r#"{"modules": [], "version": 2}"#, "version 2, which is newer");
    refused("version: 2\nmodules: []\n", "version 2, which is newer");
    refused("version: 2\nspecs: []\n", "version 2, which is newer");
}

#[test]
fn deep_or_unclosed_brackets_are_refused() {
    for form in FORMS {
        let file = write(&[nspk()], form);
        refused(&file.replacen("cat(A,Na)", &"pk(".repeat(200_000), 1), "limit of 256 levels");
    }
    for open in ["[", "{\"a\":"] {
        assert!(read(&format!("{{\"specs\":{}", open.repeat(200_000))).is_err());
        assert!(read(&format!("specs: {}", open.repeat(200_000))).is_err());
    }
}

#[test]
fn aliases_may_share_but_not_multiply() {
    let file = write(&[nspk()], Form::Yaml);
    let shared = file.replacen("type: PKUser", "type: &user PKUser", 1).replace("type: PKUser", "type: *user");
    assert_eq!(read(&shared), Ok(vec![nspk()]));

    let many = |alias: &str| alias.repeat(2_000);
    let to = "{role: r, label: 0, terms: []}";
    let message = format!("&m {{sender: A, receiver: B, fields: [{}]}}", many("A,"));
    let rules = format!("[&r {{to: {to}, sends: [{message},{}]}},{}]", many("*m,"), many("*r,"));
    refused(&format!("version: 1\nspecs: [{{rules: {rules}}}]"), "too large");
    let long = format!("[&t {},{}]", "A".repeat(100_000), many("*t,"));
    refused(&format!("version: 1\nspecs: [{{environments: [{{exposed: {long}}}]}}]"), "too large");
}

#[test]
fn assignments_that_double_a_term_are_refused() {
    let mut spec = nspk();
    let (template, mut state) = (spec.symbols[14].clone(), spec.rules[5].to.clone());
    for position in 5..65 {
        let name = cil::Name::from(format!("V{position}"));
        let mut to = state.clone();
        to.label += 1;
        let doubled = cil::Term::apply("cat", vec![state.terms.last().unwrap().clone(); 2]);
        to.terms = state.terms.iter().cloned().chain([doubled]).collect();
        let from = Some(state.clone());
        state.label += 1;
        state.terms = state.terms.iter().cloned().chain([cil::Term::name(name.clone())]).collect();
        spec.rules.push(cil::Rule { from, receive: None, tests: vec![], fresh: vec![], to, sends: vec![] });
        spec.slots.push(cil::Slot { variable: name.clone(), role: "roleB".into(), position });
        spec.symbols.push(cil::Symbol { name, ..template.clone() });
    }
    refused(&spec.to_string(), "larger than the limit");
}

#[test]
fn a_slot_cannot_get_another_value_than_its_variable_has_in_the_rule() {
    let mut spec = nspk();
    let rule = spec.rules.iter_mut().find(|rule| !rule.fresh.is_empty()).unwrap();
    let doubled = |name: &cil::Name| {
        (*name == rule.fresh[0]).then(|| cil::Term::apply("cat", vec![cil::Term::name(name.clone()); 2]))
    };
    rule.to.terms = rule.to.terms.iter().map(|term| term.substitute(&doubled)).collect();
    let problem = cil::validate(&spec).unwrap_err().to_string();
    assert!(problem.contains("put another value in its slot"), "{problem}");
}
