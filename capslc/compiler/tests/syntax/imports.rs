//! Where a module is found, and in what order modules come.

use std::path::Path;

use capslc_compiler::limits::MAX_IMPORT_DEPTH;
use capslc_compiler::sources::{Loader, SourceFile};
use capslc_compiler::{Compilation, Options, compile, compile_text};

struct Files<'a>(&'a [(&'a str, &'a str)]);

impl Loader for Files<'_> {
    fn load(&self, path: &Path) -> Result<Option<String>, String> {
        match self.0.iter().find(|(name, _)| Path::new(name) == path) {
            Some((_, "")) => Err("permission denied".into()),
            found => Ok(found.map(|(_, text)| text.to_string())),
        }
    }
}

/// Compiles the first few files, with `lib` as the import path.
fn compiled(given: usize, files: &[(&str, &str)]) -> Compilation {
    let given = files[..given].iter().map(|(path, text)| SourceFile::new(path, text.to_string())).collect();
    compile(given, &Files(files), &Options { import_paths: vec!["lib".into()], ..Options::default() })
}

#[track_caller]
fn check_units(given: usize, files: &[(&str, &str)], expected: &[&str]) {
    let compiled = compiled(given, files);
    assert_eq!(compiled.render_diagnostics(), "");
    let units = compiled.program.units.iter();
    let shown = units.map(|unit| {
        format!("{} {} {:?}", compiled.sources[unit.module.span.file].name(), unit.module.name.name, unit.imports)
    });
    assert_eq!(shown.collect::<Vec<_>>(), expected);
}

const MAIN: (&str, &str) = ("a/main.capsl", "TYPESPEC Main; IMPORTS T; END;");
const T: &str = "TYPESPEC T; END;";

#[test]
fn the_nearest_module_wins() {
    let places = [MAIN, ("given.capsl", T), ("a/T.capsl", T), ("a/T.cap", T), ("lib/T.capsl", T)];
    check_units(2, &places, &["given.capsl T []", "a/main.capsl Main [0]"]);
    for first in 2..places.len() {
        let files = [&[MAIN], &places[first..]].concat();
        check_units(1, &files, &[&format!("{} T []", places[first].0), "a/main.capsl Main [0]"]);
    }
    let both = [("x", "TYPESPEC Main; IMPORTS T; END; TYPESPEC T; END;"), ("y", T)];
    check_units(2, &both, &["x T []", "x Main [0]", "y T []"]);
}

#[test]
fn a_file_is_read_once() {
    let files =
        [("m", "TYPESPEC M; IMPORTS U, T, U, SPKE; END;"), ("U.cap", "TYPESPEC U; IMPORTS T; END;"), ("T.cap", T)];
    check_units(1, &files, &["T.cap T []", "U.cap U [0]", "m M [1, 0]"]);
    check_units(2, &[("T.cap", T), ("T.cap", T)], &["T.cap T []"]);
}

#[test]
fn an_included_protocol_is_found_like_an_import() {
    let first = "PROTOCOL P; VARIABLES A, B: Principal; ASSUMPTIONS HOLDS A: B; MESSAGES A -> B: A; INCLUDE Q; END;";
    let files = [("p.capsl", first), ("Q.capsl", "PROTOCOL Q; IMPORTS P; MESSAGES B -> A: B; END;")];
    check_units(1, &files, &["p.capsl P []", "Q.capsl Q [0]"]);
    assert_eq!(compiled(1, &files).program.units[0].includes, [("Q".into(), 1)]);
}

#[test]
fn failures_name_their_cause() {
    let cases = [
        compiled(1, &[MAIN, ("a/T.capsl", "")]),
        compiled(1, &[MAIN, ("a/T.capsl", "TYPESPEC Other; END;")]),
        compiled(1, &[MAIN, ("a/T.capsl", "TYPESPEC T; IMPORTS Main; END;")]),
        compiled(1, &[("a/main.capsl", "TYPESPEC Main; IMPORTS Main; END;")]),
        compiled(3, &[MAIN, ("one.capsl", T), ("two.capsl", T)]),
    ];
    insta::assert_snapshot!(cases.map(|case| case.render_diagnostics()).concat());
}

#[test]
fn a_chain_of_imports_has_a_limit() {
    let chain = |length: usize| {
        let links = (0..length).map(|n| format!("TYPESPEC T{n}; IMPORTS T{}; END;\n", n + 1));
        compile_text(&format!("{} TYPESPEC T{length}; END;", links.collect::<String>()))
    };
    assert!(!chain(MAX_IMPORT_DEPTH).has_errors());
    assert_eq!(chain(MAX_IMPORT_DEPTH + 1).diagnostics[0].code, "E0007");
    assert_eq!(chain(5000).diagnostics[0].code, "E0007");
}

#[test]
fn a_file_comes_before_the_prelude() {
    let main = ("m", "TYPESPEC M; IMPORTS XOR; END;");
    check_units(1, &[main, ("XOR.capsl", "TYPESPEC XOR; END;")], &["XOR.capsl XOR []", "m M [0]"]);
    check_units(1, &[("XOR.capsl", main.1)], &["XOR.capsl M []"]);
}
