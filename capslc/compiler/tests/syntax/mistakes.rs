//! One mistake gives one message, which names its place and cause.

use crate::{parse, syntax_errors};

const PROTOCOL: &str = "\
PROTOCOL P;
VARIABLES
  A, B: PKUser;
  Na: Nonce, CRYPTO;
ASSUMPTIONS
  HOLDS A: B;
MESSAGES
  1. A -> B: {A, Na}pk(B);
  2. B -> A: Na;
GOALS
  SECRET Na;
  PRECEDES B: A | Na;
END;
";

/// Makes each change to the protocol in turn. A fix, where one is offered, must mend it.
#[track_caller]
fn check(name: &str, changes: &[(&str, &str)]) {
    let mut shown = String::new();
    for (right, wrong) in changes {
        let text = PROTOCOL.replacen(right, wrong, 1);
        let (diagnostics, errors) = (parse(&text).0.diagnostics, syntax_errors(&text));
        assert_eq!(diagnostics.len(), 1, "{errors}");
        for edit in diagnostics[0].fixes.iter().map(|fix| &fix.edits[0]) {
            let mut mended = text.clone();
            mended.replace_range(edit.span.range(), &edit.text);
            assert_eq!(syntax_errors(&mended), "");
        }
        shown += &format!("=== {right:?} written as {wrong:?} ===\n{errors}");
    }
    insta::assert_snapshot!(name, shown, "");
}

#[test]
fn punctuation() {
    check(
        "punctuation",
        &[
            ("P;", "P"),
            ("P;", "My-Protocol;"),
            ("VARIABLES", "VARIABLES:"),
            ("GOALS", "GOALS:"),
            ("A, B:", "A B:"),
            ("CRYPTO;", "CRYPTO"),
            ("Nonce, CRYPTO;", ""),
            ("1.", "1)"),
            ("A -> B:", "A -> B"),
            ("A -> B", "A => B"),
            ("Na}", "Na"),
            ("}pk(B);", "}"),
            ("A, Na}", "A; Na}"),
            ("A: Na;", "A: Na,;"),
            ("A: Na;", "A: Na;;"),
            ("A: Na;", "A: \"hello\";"),
            ("SECRET Na", "SECRET {Na}K"),
            ("SECRET Na", "SECRET Na DESPITE A"),
        ],
    );
}

#[test]
fn keywords() {
    check(
        "keywords",
        &[
            ("PROTOCOL", "PROTOCL"),
            ("VARIABLES", "Variable"),
            ("CRYPTO", "CRYPT"),
            ("CRYPTO", "SECRET"),
            ("HOLDS", "HOLD"),
            ("GOALS", "GOAL"),
            ("PRECEDES", "PRECEEDS"),
            ("END", "EDN"),
        ],
    );
}

#[test]
fn characters() {
    check(
        "characters",
        &[
            ("->", "—>"),
            ("->", "⟶"),
            ("}pk", "}’pk"),
            ("-> B", "-> В"),
            ("Na:", "Nå:"),
            ("Na:", "N\u{200b}a:"),
            ("PKUser;", "PKUser；"),
            ("A: Na", "A: Na ⊕ A"),
            ("A: Na", "A: \u{1b}[2JNa"),
        ],
    );
}

#[test]
fn structure() {
    check(
        "structure",
        &[
            ("PROTOCOL P;\n", ""),
            ("VARIABLES\n", ""),
            ("ASSUMPTIONS\n", ""),
            ("MESSAGES\n", ""),
            ("GOALS\n", ""),
            ("GOALS", "AXIOMS"),
            ("GOALS", "GOALS GOALS"),
            ("END;", ""),
            ("END;", "END; That is all."),
            ("  2. B", "  IF A = B\n  2. B"),
            ("  2. B", "  IF A = B THEN\n  2. B"),
            ("  2. B", "  IF A = B THEN ELSE ELSE ENDIF\n  2. B"),
            ("GOALS", "ENDIF;\nGOALS"),
            ("HOLDS A: B", "INVERT A: B"),
            ("A: Na;", "A: Na; A = B AND IF A = B THEN B = A ENDIF;"),
            (PROTOCOL, "PROTOCOL P; END;"),
            (PROTOCOL, "\u{feff}\r\n"),
            (PROTOCOL, "P\0R\0O\0"),
            (PROTOCOL, "CILspec(symbols())"),
            (PROTOCOL, "{\"version\": 1, \"specs\": []}"),
            (PROTOCOL, "version: 1\nspecs: []"),
        ],
    );
}

#[test]
fn one_run_reports_several_mistakes_and_keeps_the_rest() {
    let text = PROTOCOL.replace("B: PKUser", "B PKUser").replace("pk(B);", "pk(B;").replace("SECRET", "SECERT");
    let (parsed, sources) = parse(&text);
    let lines: Vec<_> = parsed.diagnostics.iter().map(|found| found.record(&sources).line).collect();
    assert_eq!(lines, [3, 8, 11]);
    let module = &parsed.modules[0];
    assert_eq!((module.declarations.len(), module.messages.steps.len(), module.goals.len()), (1, 1, 1));
}

#[test]
fn each_missing_semicolon_is_reported() {
    let diagnostics = parse(&PROTOCOL.replace(';', "")).0.diagnostics;
    assert_eq!(diagnostics.iter().map(|found| found.message.as_str()).collect::<Vec<_>>(), ["missing `;`"; 8]);
}
