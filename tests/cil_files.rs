//! CIL as it passes from the compiler to the `cil2*` binaries.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Output;

use assert_cmd::Command;
use capslc::input::Inputs;
use cil::{Form, Spec};

const CAPSLC: &str = env!("CARGO_BIN_EXE_capslc");
const EXPORTERS: [(&str, &str); 5] = [
    ("maude", env!("CARGO_BIN_EXE_cil2maude")),
    ("npa", env!("CARGO_BIN_EXE_cil2npa")),
    ("proverif", env!("CARGO_BIN_EXE_cil2proverif")),
    ("pvs", env!("CARGO_BIN_EXE_cil2pvs")),
    ("scyther", env!("CARGO_BIN_EXE_cil2scyther")),
];

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

/// The specs of each protocol file in the library.
fn library(optimize: bool) -> impl Iterator<Item = (PathBuf, Vec<Spec>)> {
    let folders = ["classic", "modern", "features", "pitfalls", "lecture"].map(|name| root().join("specs").join(name));
    let files = folders.into_iter().flat_map(|folder| fs::read_dir(folder).unwrap()).map(|entry| entry.unwrap().path());
    files.filter(|path| path.extension().is_some_and(|extension| extension == "capsl")).map(move |path| {
        let compiled = Inputs { files: vec![path.clone()], import_paths: Vec::new() }.compile(optimize).unwrap();
        assert!(!compiled.has_errors(), "{}", compiled.render_diagnostics());
        (path, compiled.specs)
    })
}

fn run(binary: &str, args: &[&str], input: impl Into<Vec<u8>>) -> Output {
    Command::new(binary).current_dir(root()).args(args).write_stdin(input).output().unwrap()
}

#[track_caller]
fn printed(output: Output) -> String {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[track_caller]
fn refused(output: Output, cause: &str) {
    let told = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.code() == Some(2) && output.stdout.is_empty() && told.contains(cause), "{told}");
}

#[test]
fn what_the_compiler_writes_reads_back() {
    let forms = [Form::Text, Form::Json, Form::Yaml].into_iter().cycle();
    for ((path, specs), form) in library(true).chain(library(false)).zip(forms) {
        assert_eq!(cil::read(&cil::write(&specs, form)).as_ref(), Ok(&specs), "{path:?} as {form:?}");
    }
}

#[test]
fn what_would_not_read_back_is_not_written() {
    let types: String = (0..cil::limits::MAX_DEPTH).map(|n| format!("T{}: T{n};", n + 1)).collect();
    let source = format!("PROTOCOL P; TYPES T0; {types} VARIABLES A: Principal; MESSAGES A -> A: A; END;");
    refused(run(CAPSLC, &["-"], source), "256 levels");
}

#[test]
fn the_axioms_of_the_library_converge() {
    for (path, specs) in library(true) {
        assert!(specs.iter().all(|spec| cil::convergence::check(spec) == Ok(Vec::new())), "{path:?}");
    }
}

#[test]
fn json_conforms_to_the_schema_and_damaged_json_does_not() {
    let conforms = |json: &str| run("jsonschema", &["cil/cil.schema.json"], json).status.success();
    let stored = fs::read_to_string(root().join("cil/tests/fixtures/version-1.json")).unwrap();
    let specs = cil::read(&stored).unwrap().into_iter().chain(library(true).step_by(10).flat_map(|(_, specs)| specs));
    assert!(conforms(&cil::write(&specs.collect::<Vec<_>>(), Form::Json)));
    assert!(conforms(&stored));
    for (old, new) in [("\"version\": 1", "\"version\": 2"), ("\"slots\"", "\"slot\""), ("\"pvar\"", "\"variable\"")] {
        assert!(!conforms(&stored.replacen(old, new, 1)), "{new}");
    }
}

#[test]
fn emit_prints_what_the_exporter_prints_from_any_form() {
    let emit = |form| printed(run(CAPSLC, &["specs/classic/nsl.capsl", "--emit", form], ""));
    let files = ["cil", "json", "yaml"].map(emit);
    for (target, binary) in EXPORTERS {
        let direct = emit(target);
        assert!(direct.contains("NSL"), "{direct}");
        for file in &files {
            assert_eq!(printed(run(binary, &[], file.as_str())), direct, "{target}");
        }
    }
}

#[test]
fn bad_input_is_named_and_leaves_the_output_alone() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("out");
    fs::write(&out, "old").unwrap();
    let damaged = printed(run(CAPSLC, &["specs/nspk.capsl"], "")).replacen("symbol(Object,", "symbol(Object;", 1);
    for (_, binary) in EXPORTERS {
        let export = |file, input: &[u8]| run(binary, &[file, "-o", out.to_str().unwrap()], input);
        refused(export("specs/nspk.capsl", b""), "specs/nspk.capsl: this is CAPSL");
        refused(export("missing.cil", b""), "cannot read missing.cil");
        refused(export("-", b""), "<stdin>: the input is empty");
        refused(export("-", b"CILspec(\xe9)"), "not UTF-8");
        refused(export("-", damaged.as_bytes()), "<stdin>:3:18: expected `,` or `)`, but found `;`");
        refused(export(out.to_str().unwrap(), b""), "-o may not replace it");
    }
    assert_eq!(fs::read_to_string(out).unwrap(), "old");
}

#[test]
fn an_export_takes_one_of_several_protocols() {
    let files = ["specs/classic/nsl.capsl", "specs/classic/yahalom.capsl"];
    let both = printed(run(CAPSLC, &files, ""));
    let (target, binary) = EXPORTERS[2];
    refused(run(binary, &[], both.as_str()), "there are NSL, Yahalom; choose with --protocol");
    refused(run(binary, &["--protocol", "TMN"], both.as_str()), "no protocol is called TMN");
    let alone = printed(run(CAPSLC, &[files[1], "--emit", target], ""));
    assert_eq!(printed(run(binary, &["--protocol", "Yahalom"], both)), alone);
    assert_eq!(printed(run(CAPSLC, &[files[0], files[1], "--emit", target, "--protocol", "Yahalom"], "")), alone);
}

#[test]
fn each_exporter_has_examples_and_completions() {
    for (target, binary) in EXPORTERS {
        assert!(printed(run(binary, &["--help"], "")).contains(&format!("capslc nspk.capsl | cil2{target}")));
        assert!(printed(run(binary, &["--completions", "fish"], "")).contains(&format!("complete -c cil2{target}")));
    }
}
