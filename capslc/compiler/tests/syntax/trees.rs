//! What well-formed text means.

use capslc_compiler::syntax::ast::*;

use crate::{EVERYTHING, parse, shape, syntax_errors};

fn protocol(messages: &str) -> String {
    format!("PROTOCOL P; MESSAGES {messages} END;")
}

#[track_caller]
fn module(text: &str) -> Module {
    assert_eq!(syntax_errors(text), "");
    parse(text).0.modules.remove(0)
}

#[track_caller]
fn check_same(messages: &str, explicit: &str) {
    assert_eq!(shape(&protocol(messages)), shape(&protocol(explicit)));
}

#[test]
fn operators_have_the_usual_precedence_and_group_to_the_left() {
    check_same("X = A + B * C ^ D % E - F;", "X = (A + (B * (C ^ D))) % (E - F);");
    check_same("X = A - B - C / D / G ^ X ^ Y;", "X = (A - B) - ((C / D) / ((G ^ X) ^ Y));");
    check_same("X = {A}K + 1;", "X = ({A}K) + 1;");
    check_same("X = 007 + 000;", "X = 7 + 0;");
}

#[test]
fn a_keyword_after_a_bracket_is_no_key() {
    check_same(
        "IF X = {A} and Y = [B] then A -> B: {A} else B -> A: {B} endif",
        "IF X = ({A}) AND Y = ([B]) THEN A -> B: ({A}); ELSE B -> A: ({B}); ENDIF;",
    );
    check_same("PROVE X = {A} DESPITE OLD K;", "PROVE X = ({A}) DESPITE OLD K;");
}

#[test]
fn every_keyword_also_works_as_a_name() {
    let text =
        "PROTOCOL W; TYPES W: Atom; W, V; VARIABLES W: W; W, V: W; FUNCTIONS W(W): W; W (W): W; DENOTES W = W(W): W;
        ASSUMPTIONS HOLDS W: W; W = W; W(W) = W;
        MESSAGES W -> W: W; W. W -> W: {W}; W = W; W + 1 = W; W(W) = W; W(W, W); IF W = W THEN W = W; ENDIF;
        GOALS SECRET W; W = W; PRECEDES W: W | W; END;
        ENVIRONMENT E; IMPORTS W; AGENT W HOLDS W = W; W = W; EXPOSED W; ORDER (W; W); END;";
    let with = |word: &str| text.replace('W', word);
    for keyword in capslc_compiler::syntax::keywords() {
        let word = keyword.to_lowercase();
        let plain = shape(&with("plain")).replace("\"plain\"", &format!("\"{word}\""));
        assert_eq!(shape(&with(&word)), plain, "{word}");
    }
}

#[test]
fn a_keyword_before_a_parenthesis_is_a_function_only_if_they_touch() {
    let steps = module(&protocol("PROVE (X + 1) = Y; prove(X) = Y; GOALS (X) = Y;"));
    let kinds: Vec<_> = steps.messages.steps.iter().map(|step| &step.kind).collect();
    assert!(matches!(kinds[..], [StepKind::Prove(_), StepKind::Action(_)]));
    assert_eq!(steps.goals.len(), 1);
    assert_eq!(module("TYPESPEC T; FUNCTIONS f(A): B; AXIOMS(X + Y) - Y = X; END;").axioms.len(), 1);
}

#[test]
fn not_is_a_function_when_it_is_compared() {
    let axioms = module("TYPESPEC T; AXIOMS not(X) = Y; not(X); END;").axioms;
    assert!(matches!(axioms[0].kind, StatementKind::Compare(..)));
    assert!(matches!(axioms[1].kind, StatementKind::Not(_)));
}

#[test]
fn branches_nest() {
    let steps = module(&protocol("IF a THEN IF b THEN x; ELSE y; z; ENDIF; ELSE INCLUDE Q; ENDIF;")).messages;
    let BranchKind::If { then, otherwise: Some(otherwise), .. } = steps.branch.unwrap().kind else { panic!() };
    assert!(matches!(otherwise.branch.unwrap().kind, BranchKind::Include(_)));
    let BranchKind::If { then, otherwise: Some(otherwise), .. } = then.branch.unwrap().kind else { panic!() };
    assert_eq!((then.steps.len(), otherwise.steps.len()), (1, 2));
}

#[test]
fn in_an_order_the_double_bar_binds_tighter() {
    let order = |text| shape(&format!("ENVIRONMENT E; ORDER {text}; END;"));
    assert_eq!(order("(A; B || C; D)"), order("(A; (B || C); (D))"));
    assert_ne!(order("(A; B || C)"), order("((A; B) || C)"));
}

#[test]
fn spans_cover_an_entry_without_its_semicolon() {
    let (parsed, sources) = parse(EVERYTHING);
    let first = &parsed.modules[1];
    assert_eq!(sources.text(first.goals[1].span), "INJECTIVE PRECEDES A: B | Na, K");
    let source = sources.source(first.declarations[2].span);
    assert_eq!((source.line, source.column, source.text.as_str()), (32, 3, "T = {A, Na}'K: A, B"));
    assert_eq!(sources.text(parsed.modules[2].agents[0].span), "A1 HOLDS A = Alice; B = Mallory");
}
