//! Text past a limit is refused before anything recurses over it. These tests run on a thread's small stack.

use capslc_compiler::limits::{MAX_ERRORS, MAX_FILE_BYTES, MAX_NESTING, MAX_TERM_DEPTH};

use crate::{format, parse, syntax_errors};

const MANY: usize = 200_000;

fn goal(goal: &str) -> String {
    format!("PROTOCOL P; MESSAGES A -> B: A; GOALS {goal}; END;")
}

fn nested(open: &str, inside: &str, close: &str, depth: usize) -> String {
    [&open.repeat(depth), inside, &close.repeat(depth)].concat()
}

#[track_caller]
fn check_refused(text: &str) {
    assert_eq!(parse(text).0.diagnostics[0].code, "E0007");
    assert!(syntax_errors(text).len() < 1000, "the long line is not quoted");
}

const NESTS: [(&str, &str); 8] = [
    ("(", ")"),
    ("{", "}"),
    ("[", "]K"),
    ("f(", ")"),
    ("{X}(", ")"),
    ("NOT(", ")"),
    ("KNOWS A: ", ""),
    ("IF a THEN b; ELSE ", " ENDIF"),
];

#[test]
fn deep_nesting_is_refused() {
    for (open, close) in NESTS {
        check_refused(&goal(&nested(open, "X", close, MAX_NESTING + 1)));
        check_refused(&goal(&open.repeat(MANY)));
    }
    check_refused(&goal(&"IF a THEN endif AND ".repeat(MANY)));
    check_refused(&format!("PROTOCOL P; MESSAGES {} END;", "IF a THEN A -> B: A; ".repeat(MAX_NESTING + 1)));
    check_refused(&format!("ENVIRONMENT E; ORDER {}", "(A; ".repeat(MANY)));
}

#[test]
fn nesting_up_to_the_limit_is_read_without_exponential_backtracking() {
    for (open, close) in NESTS {
        assert!(format(&goal(&nested(open, "X", close, MAX_NESTING))).is_some(), "{open}");
        assert_eq!(parse(&goal(&nested(open, "?", close, MAX_NESTING))).0.diagnostics[0].code, "E0001");
    }
    assert_eq!(syntax_errors(&goal(&nested("not(", "X", ") + 1", MAX_NESTING))), "");
    assert_eq!(syntax_errors(&goal(&nested("if(", "X", ")", MAX_NESTING / 2))), "");
}

#[test]
fn long_chains_and_lists_count_as_depth() {
    for length in [MAX_TERM_DEPTH, MANY / 10] {
        check_refused(&goal(&format!("X{}", "+X".repeat(length))));
        check_refused(&goal(&format!("{{X{}}}", ",X".repeat(length))));
    }
    assert_eq!(syntax_errors(&goal(&format!("X{}", "^X".repeat(MAX_TERM_DEPTH - 1)))), "");
    assert_eq!(syntax_errors(&goal(&format!("f(X{})", ",X".repeat(MANY / 10)))), "");
}

#[test]
fn a_long_flat_entry_can_be_formatted() {
    let formatted = format(&goal(&format!("f(X{}){}", ",X".repeat(MANY / 10), " AND X".repeat(MANY / 10)))).unwrap();
    assert!(formatted.lines().all(|line| line.len() <= 100));
}

#[test]
fn a_large_file_is_refused() {
    check_refused(&" ".repeat(MAX_FILE_BYTES + 1));
}

#[test]
fn reading_stops_after_many_errors() {
    assert_eq!(parse(&goal(&"? ;\n".repeat(1000))).0.diagnostics.len(), MAX_ERRORS);
    let headless = parse(&format!("TYPESPEC T; {} END;", "X: T; f(T): T;".repeat(1000))).0;
    assert!(headless.diagnostics.len() == 1 && headless.modules[0].declarations.len() <= MAX_ERRORS);
    assert_eq!(parse(&"é".repeat(MANY)).0.diagnostics.len(), MAX_ERRORS);
}
