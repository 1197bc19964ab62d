use serde_json::Value;

use crate::PROTOCOL;
use crate::client::{Editor, at, position, whole_document};

fn verdicts(editor: &mut Editor, name: &str) -> Vec<Value> {
    editor.diagnostics(name, |published| published["diagnostics"][0].is_object())
}

fn starts(items: &[Value], field: &str) -> Vec<String> {
    items.iter().map(|item| item[field].as_str().unwrap().split(':').next().unwrap().to_owned()).collect()
}

#[test]
fn each_goal_shows_its_verdicts_and_hovering_shows_the_attack() {
    let mut editor = Editor::start();
    editor.open("a.capsl", PROTOCOL);
    let found = verdicts(&mut editor, "a.capsl");
    assert_eq!(starts(&found, "message"), ["proved for A", "attack for B"]);
    assert_eq!(found[1]["range"]["start"], position(PROTOCOL, "SECRET"));
    let hints = editor.ask("inlayHint", "a.capsl", whole_document()).unwrap();
    assert_eq!(starts(hints.as_array().unwrap(), "label"), ["proved for A, attack for B"]);
    assert_eq!(hints[0]["position"], position(PROTOCOL, "\nEND"));
    let hover = editor.ask("hover", "a.capsl", at(PROTOCOL, "SECRET")).unwrap();
    assert!(hover["contents"]["value"].as_str().unwrap().contains("}pk("), "{hover}");
}

#[test]
fn an_edit_discards_the_verdicts_on_the_old_text() {
    let mut editor = Editor::start();
    editor.open("a.capsl", PROTOCOL);
    assert!(editor.edit("a.capsl", &PROTOCOL.replace("sha(Na)", "Na")).is_empty());
    assert_eq!(starts(&verdicts(&mut editor, "a.capsl"), "message"), ["attack for A", "attack for B"]);
}

#[test]
fn an_environment_shows_the_verdicts_on_the_protocol_that_it_imports() {
    let mut editor = Editor::start();
    let text = "ENVIRONMENT Test; IMPORTS Hello; CONSTANTS Al: PKUser; AGENT A1 HOLDS A = Al; B = Al; END;";
    editor.save("Hello.capsl", PROTOCOL);
    editor.open("test.capsl", text);
    let found = verdicts(&mut editor, "test.capsl");
    assert_eq!(starts(&found, "message")[0], "proved for A in Test");
    assert_eq!(found[0]["range"]["start"], position(text, "Test"));
}
