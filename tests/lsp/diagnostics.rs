use serde_json::{Value, json};

use crate::PROTOCOL;
use crate::client::{Editor, apply, at, position, whole_document};

fn errors(diagnostics: &[Value]) -> Vec<&Value> {
    diagnostics.iter().filter(|diagnostic| diagnostic["severity"] == 1).collect()
}

#[test]
fn diagnostics_follow_each_change() {
    let (mut editor, name) = (Editor::start(), "clé à moi.capsl");
    assert!(editor.open(name, PROTOCOL).is_empty());
    for ending in ["\n", "\r\n"] {
        let broken = PROTOCOL.replace("Na}", "Nb}").replace('\n', ending);
        let found = editor.edit(name, &broken);
        let range = json!({ "start": position(&broken, "Nb}"), "end": position(&broken, "}pk") });
        assert_eq!(errors(&found)[0]["range"], range);
    }
    assert!(editor.edit(name, PROTOCOL).is_empty());
}

#[test]
fn a_quick_fix_mends_the_mistake() {
    let mut editor = Editor::start();
    editor.open("a.capsl", "");
    let opaque =
        PROTOCOL.replace("sha(Na);", "sha(Na), {Na}pk(B), {B}Kb;").replace("  A, B:", "  Kb: Skey, FRESH; A, B:");
    let mistakes = [
        (PROTOCOL.replace("B: PKUser", "B: PKUsr"), "PKUser"),
        (PROTOCOL.replace("  HOLDS A: B;\n", ""), "HOLDS"),
        (PROTOCOL.replace("ASSUMPTIONS\n  HOLDS A: B;\n", ""), "HOLDS"),
        (PROTOCOL.replace("A -> B", "A –> B"), "->"),
        (opaque, "unread"),
    ];
    for (text, title) in mistakes {
        assert_eq!(errors(&editor.edit("a.capsl", &text)).len(), 1, "{text}");
        let actions = editor.ask("codeAction", "a.capsl", whole_document()).unwrap();
        let action = actions.as_array().unwrap().iter().find(|it| it["title"].as_str().unwrap().contains(title));
        let mended =
            apply(&text, &action.unwrap_or_else(|| panic!("{actions}"))["edit"]["changes"][editor.uri("a.capsl")]);
        assert_eq!(errors(&editor.edit("a.capsl", &mended)), [&Value::Null; 0], "{mended}");
    }
}

#[test]
fn an_unsaved_import_counts_until_it_is_closed() {
    let mut editor = Editor::start();
    let main = PROTOCOL.replace("VARIABLES", "IMPORTS Keys;\nVARIABLES").replace("B: PKUser", "B: Phone");
    editor.save("lib/Keys.capsl", "TYPESPEC Keys; TYPES Phone PKUser; END;");
    let found = editor.open("main.capsl", &main);
    assert_eq!(found[0]["range"]["start"], position(&main, "Keys"));
    assert_eq!(found[0]["relatedInformation"][0]["location"]["uri"], editor.uri("lib/Keys.capsl"));

    editor.open("lib/Keys.capsl", "TYPESPEC Keys; TYPES Phone: PKUser; END;");
    assert!(editor.diagnostics("main.capsl", |_| true).is_empty());

    editor.notify("textDocument/didClose", json!({ "textDocument": { "uri": editor.uri("lib/Keys.capsl") } }));
    editor.diagnostics("main.capsl", |published| published["diagnostics"][0]["code"] == "E0001");

    editor.save("lib/Keys.capsl", "TYPESPEC Keys; TYPES Phone: PKUser; END;");
    let changes = json!([{ "uri": editor.uri("lib/Keys.capsl"), "type": 2 }]);
    editor.notify("workspace/didChangeWatchedFiles", json!({ "changes": changes }));
    assert!(editor.diagnostics("main.capsl", |_| true).is_empty());
}

#[test]
fn no_half_typed_file_stops_the_server() {
    let mut editor = Editor::start();
    editor.open("a.capsl", "");
    for (end, _) in PROTOCOL.char_indices() {
        let typed = &PROTOCOL[..end];
        editor.edit("a.capsl", typed);
        for method in ["hover", "definition", "completion", "documentSymbol", "semanticTokens/full", "formatting"] {
            editor.ask(method, "a.capsl", at(typed, "")).unwrap();
        }
    }
    assert!(editor.edit("a.capsl", PROTOCOL).is_empty());
}

#[test]
fn a_wrong_request_gets_an_error_and_the_server_goes_on() {
    let mut editor = Editor::start();
    editor.open("a.capsl", PROTOCOL);
    editor.notify("textDocument/didChange", json!({ "nonsense": 1 }));
    assert!(editor.call("capslc/nothing", Value::Null).unwrap_err().starts_with("unknown request"));
    assert!(editor.ask("hover", "a.capsl", json!({ "position": 7 })).unwrap_err().starts_with("position: "));
    assert_eq!(editor.ask("hover", "closed.capsl", at(PROTOCOL, "Na")), Ok(Value::Null));
    assert_eq!(editor.call("shutdown", Value::Null), Ok(Value::Null));
    assert_eq!(editor.leave(), Some(0));
    assert_eq!(Editor::start().leave(), Some(1), "an exit without a shutdown");
}
