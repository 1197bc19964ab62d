//! What an editor gets: fixes that work, and an index even for a file with errors.

use capslc_compiler::{Options, compile_text};

use crate::compile_with;

/// Applies the fix with this title, and requires that nothing is then left to report.
#[track_caller]
fn mend(text: &str, title: &str) {
    let compiled = compile_text(text);
    let mut fixes = compiled.diagnostics.iter().flat_map(|diagnostic| &diagnostic.fixes);
    let mut edits = fixes.find(|fix| fix.title == title).expect(title).edits.clone();
    edits.sort_by_key(|edit| edit.span);
    let mut mended = text.to_owned();
    edits.iter().rev().for_each(|edit| mended.replace_range(edit.span.range(), &edit.text));
    assert_eq!(compile_text(&mended).render_diagnostics(), "", "{mended}");
}

#[test]
fn fixes_mend_the_file() {
    let protocol = |rest: &str| format!("PROTOCOL P; VARIABLES A, B: PKUser; Nonce1: Nonce; {rest} END;");
    let addressed = |messages: &str| protocol(&format!("ASSUMPTIONS HOLDS A: B; MESSAGES {messages}"));
    mend(&addressed("A -> B: Noncel;"), "Change to `Nonce1`");
    mend(&protocol("MESSAGES A -> B: Nonce1;"), "Add `HOLDS A: B;`");
    mend(&addressed("A -> B: {Nonce1}sk(A);"), "Add `HOLDS B: A;`");
    mend(&addressed("A -> B: {A, {Nonce1}pk(A)}pk(B);"), "Receive it unread, as `T`");
    mend(&addressed("A -> B: 1 + sha(Nonce1);"), "Receive it unread, as `T`");
    mend(&addressed("A -> B: Nonce1; NOT(A = B); A -> B: A;"), "Give the action to A");
}

#[test]
fn the_index_survives_errors() {
    let text = "PROTOCOL P; VARIABLES A, B: PKUser; N: Nonce, CRYPTO; ASSUMPTIONS HOLDS A: B;
                MESSAGES A -> B: {A, N}pk(B), sha(N); B -> A: N, Typo; GOALS SECRET N; END;";
    let compiled = compile_with(text, &Options { index: true, describe_messages: true, ..Options::default() });
    assert_eq!(compiled.diagnostics.len(), 1);
    let index = &compiled.index;
    let nonce = index.declarations.iter().position(|declaration| declaration.name == "N").unwrap();
    assert_eq!(index.declarations[nonce].signature, "N: Nonce, CRYPTO, FRESH");
    assert_eq!(index.uses.iter().filter(|&&(_, declaration)| declaration == nonce).count(), 4);
    let [first, second] = &index.messages[..] else { panic!("{:?}", index.messages) };
    assert_eq!(first.learns, ["A", "N"]);
    assert_eq!(first.checks, ["sha(N)"]);
    assert_eq!(first.holds[1], ("B".to_owned(), ["B", "A", "N"].map(String::from).to_vec()));
    assert_eq!(second.checks, ["N"]);
    assert!(compile_text(text).index.declarations.is_empty());
}
