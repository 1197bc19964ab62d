//! Reading and writing CIL in its three forms.

mod faults;
mod round_trip;

use cil::{Form, Node, Property, Spec};

const FORMS: [Form; 3] = [Form::Text, Form::Json, Form::Yaml];

/// NSPK as SRI's translator would write it, with no notes.
const SEVEN_PARTS: &str = include_str!("../fixtures/seven-parts.cil");

fn nspk() -> Spec {
    cil::read(SEVEN_PARTS).unwrap().remove(0)
}

#[test]
fn what_seven_parts_leave_unsaid_is_inferred() {
    let spec = nspk();
    assert_eq!(spec.name, "NSPK");
    assert_eq!(spec.finals, ["roleA", "roleB"].map(|role| Node { role: role.into(), label: 3 }));
    assert_eq!(spec.symbols.iter().find(|s| s.name == "Na").unwrap().props, [Property::Crypto, Property::Fresh]);
    let goals: Vec<_> = spec.goals.iter().map(ToString::to_string).collect();
    let expected = [
        "loc(nodes(node(roleA,3)),secret(Nb,ids()))",
        "loc(nodes(node(roleB,3)),secret(Nb,ids()))",
        "loc(nodes(node(roleB,3)),precedes(A,B,ids(Na)))",
    ];
    assert_eq!(goals, expected);
}

#[test]
fn an_axiom_that_is_not_the_preludes_gets_a_source() {
    let file = SEVEN_PARTS.replace("terms(pk(U))", "terms()");
    let axioms = cil::read(&file).unwrap().remove(0).axioms;
    let texts: Vec<_> = axioms.iter().map(|axiom| Some(axiom.source.as_ref()?.text.as_str())).collect();
    assert_eq!(texts, [None, None, None, Some("invertible(ped(sk(U),X),X,terms())")]);
}

#[test]
fn text_keeps_the_layout_of_the_seven_parts() {
    let written = nspk().to_string();
    for (from, to) in [("  slots(", "  assums("), ("  rules(", "  goals("), ("  envs(", "\n  )\n)")] {
        let part = &SEVEN_PARTS[SEVEN_PARTS.find(from).unwrap()..SEVEN_PARTS.find(to).unwrap()];
        assert!(written.contains(part), "{written}");
    }
}

#[test]
fn files_as_editors_save_them_read_the_same() {
    let specs = [nspk()];
    for form in FORMS {
        let file = cil::write(&specs, form);
        let mut variants = vec![
            file.replace('\n', "\r\n"),
            format!("\u{feff}{file}"),
            format!("\n\n{}", file.trim_end()),
            file.replace(' ', "\u{a0}"),
        ];
        if form != Form::Yaml {
            variants.extend([file.replace("  ", "\t"), file.replace([' ', '\n'], ""), file.replace('(', " ( ")]);
        }
        for variant in variants {
            assert_eq!(cil::read(&variant).unwrap(), specs, "{variant}");
        }
    }
}

/// Never write these files again: they stand for what users have stored.
#[test]
fn stored_files_of_version_1_still_read() {
    let text = include_str!("../fixtures/version-1.cil");
    let specs = cil::read(text).unwrap();
    assert_eq!(cil::read(include_str!("../fixtures/version-1.json")).unwrap(), specs);
    assert_eq!(cil::read(include_str!("../fixtures/version-1.yaml")).unwrap(), specs);
    assert_eq!(cil::write(&specs, Form::Text), text, "some of the content was lost");
}

#[test]
fn the_published_schema_is_current() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/cil.schema.json");
    if std::env::var_os("UPDATE_SCHEMA").is_some() {
        std::fs::write(path, cil::form::schema()).unwrap();
    }
    assert_eq!(std::fs::read_to_string(path).unwrap(), cil::form::schema(), "run again with UPDATE_SCHEMA=1");
}
