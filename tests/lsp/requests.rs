use std::fs;

use serde_json::{Value, json};

use crate::PROTOCOL;
use crate::client::{Editor, apply, at, position};

const NAME: &str = "Hello.capsl";
const ENVIRONMENT: &str =
    "ENVIRONMENT Test; IMPORTS Hello; CONSTANTS Alice: PKUser; AGENT A1 HOLDS A = Alice; B = Alice; END;";

fn opened(text: &str) -> Editor {
    let mut editor = Editor::start();
    editor.open(NAME, text);
    editor
}

fn strings<'a>(items: &'a Value, field: &str) -> Vec<&'a str> {
    items.as_array().unwrap().iter().map(|item| item[field].as_str().unwrap()).collect()
}

fn rename(editor: &mut Editor, position: Value, new: &str) -> Result<Value, String> {
    editor.ask("rename", NAME, json!({ "position": position, "newName": new }))
}

#[test]
fn hover_gives_a_type_and_what_a_message_changes() {
    let hover = opened(PROTOCOL).ask("hover", NAME, at(PROTOCOL, "Na);")).unwrap();
    insta::assert_snapshot!(hover["contents"]["value"].as_str().unwrap());
}

#[test]
fn definitions_lead_to_this_file_an_import_or_the_prelude() {
    let mut editor = opened(PROTOCOL);
    let own = editor.ask("definition", NAME, at(PROTOCOL, "Na;")).unwrap();
    assert_eq!(own["range"]["start"], position(PROTOCOL, "Na:"));

    editor.open("test.capsl", ENVIRONMENT);
    for (name, declared) in [("Hello", "Hello"), ("B =", "B: PKUser")] {
        let imported = editor.ask("definition", "test.capsl", at(ENVIRONMENT, name)).unwrap();
        assert_eq!(imported["uri"], editor.uri(NAME));
        assert_eq!(imported["range"]["start"], position(PROTOCOL, declared));
    }

    let built_in = editor.ask("definition", NAME, at(PROTOCOL, "sha")).unwrap();
    let prelude = fs::read_to_string(built_in["uri"].as_str().unwrap().strip_prefix("file://").unwrap()).unwrap();
    assert_eq!(built_in["range"]["start"], position(&prelude, "sha(Field)"));
    editor.call("shutdown", Value::Null).unwrap();
    editor.leave();
}

#[test]
fn references_are_the_uses_of_one_declaration() {
    let mut editor = opened(PROTOCOL);
    for (with_declaration, count) in [(true, 4), (false, 3)] {
        let params =
            json!({ "position": position(PROTOCOL, "Na;"), "context": { "includeDeclaration": with_declaration } });
        assert_eq!(editor.ask("references", NAME, params).unwrap().as_array().unwrap().len(), count);
    }
}

#[test]
fn rename_reaches_the_unopened_files_that_import_the_name() {
    let mut editor = opened(PROTOCOL);
    editor.save("test.capsl", ENVIRONMENT);
    editor.save("unrelated.capsl", &PROTOCOL.replace("Hello", "Other"));
    let changes = &rename(&mut editor, position(PROTOCOL, "B: PKUser"), "Bob").unwrap()["changes"];
    assert_eq!(changes.as_object().unwrap().len(), 2);
    assert_eq!(apply(PROTOCOL, &changes[editor.uri(NAME)]), PROTOCOL.replace(" B", " Bob").replace("(B)", "(Bob)"));
    assert_eq!(apply(ENVIRONMENT, &changes[editor.uri("test.capsl")]), ENVIRONMENT.replace("B =", "Bob ="));
}

#[test]
fn rename_refuses_what_could_change_the_meaning() {
    let mut editor = opened(PROTOCOL);
    let refusals = [
        ("Na;", "B", "already declared"),
        ("Na;", "N a", "not a name"),
        ("Na;", "then", "keyword"),
        ("sha", "hash", "prelude"),
        ("Hello", "Bye", "module"),
    ];
    for (old, new, cause) in refusals {
        assert!(rename(&mut editor, position(PROTOCOL, old), new).unwrap_err().contains(cause), "{new}");
    }
    editor.edit(NAME, &PROTOCOL.replace("sha(Na)", "sha(Na"));
    assert!(rename(&mut editor, position(PROTOCOL, "Na:"), "N").unwrap_err().contains("syntax errors"));
}

#[test]
fn completion_offers_what_fits_the_place() {
    let text = PROTOCOL.replace("sha(Na);", "N").replace("VARIABLES", "IMPORTS ;\nVARIABLES");
    let mut editor = opened(&text);
    editor.save("lib/Keys.capsl", "");
    let mut check = |place: &str, offered: &[&str], not_offered: &[&str]| {
        let items = editor.ask("completion", NAME, at(&text, place)).unwrap();
        let labels = strings(&items, "label");
        assert!(offered.iter().all(|label| labels.contains(label)), "{labels:?}");
        assert!(!not_offered.iter().any(|label| labels.contains(label)), "{labels:?}");
    };
    check("\nGOALS", &["Na", "pk", "PROVE"], &["Nonce", "Fx"]);
    check("Nonce", &["Nonce", "CRYPTO"], &["Na"]);
    check(";\nVARIABLES", &["Keys"], &["Na", "END"]);
    check("é", &[], &["Na", "END"]);
}

#[test]
fn the_outline_lists_declarations_messages_and_goals() {
    let outline = opened(PROTOCOL).ask("documentSymbol", NAME, json!({})).unwrap();
    assert_eq!(strings(&outline, "name"), ["Hello"]);
    let children = ["A", "B", "Na", "1. A -> B: {A, Na}pk(B)", "2. B -> A: sha(Na)", "SECRET Na"];
    assert_eq!(strings(&outline[0]["children"], "name"), children);
}

#[test]
fn semantic_tokens_tell_a_name_from_a_keyword() {
    let text = "typespec T; /* 🔑\r\n */ variables Variables: Nonce; end;";
    let tokens = opened(text).ask("semanticTokens/full", NAME, json!({})).unwrap();
    let (keyword, comment, module, ty, variable) = (0, 2, 3, 4, 5);
    let expected = [
        [0, 0, 8, keyword, 0],
        [0, 9, 1, module, 1],
        [0, 3, 5, comment, 0],
        [1, 0, 3, comment, 0],
        [0, 4, 9, keyword, 0],
        [0, 10, 9, variable, 1],
        [0, 11, 5, ty, 2],
        [0, 7, 3, keyword, 0],
    ];
    assert_eq!(tokens["data"], json!(expected.concat()));
}

#[test]
fn formatting_gives_the_canonical_layout() {
    let untidy = PROTOCOL.replace(" -> ", "->");
    let mut editor = opened(&untidy);
    assert_eq!(apply(&untidy, &editor.ask("formatting", NAME, json!({})).unwrap()), PROTOCOL);
    editor.edit(NAME, "PROTOCOL   broken");
    assert_eq!(editor.ask("formatting", NAME, json!({})), Ok(json!([])));
}
