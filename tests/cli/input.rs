//! Files as people save them.

use capslc_compiler::limits::MAX_FILE_BYTES;

use crate::{Desk, NSPK};

/// Every command that reads CAPSL.
const READERS: [&str; 4] = ["", "check", "verify", "fmt"];

#[test]
fn the_way_a_file_is_saved_changes_no_result() {
    let desk = Desk::new();
    let results = || ["nspk.capsl", "check nspk.capsl", "verify nspk.capsl"].map(|arguments| desk.run(arguments));
    let clean = results();
    let variants = [
        NSPK.replace('\n', "\r\n"),
        NSPK.replace('\n', "\r"),
        format!("\u{feff}{NSPK}"),
        NSPK.replace(' ', "\t"),
        NSPK.replace(' ', "\u{a0}"),
        NSPK.trim_end().to_owned(),
        NSPK.replace(";\n", "; // déjà vu – “quoted”\n"),
    ];
    for variant in variants {
        desk.write("nspk.capsl", &variant);
        assert_eq!(results(), clean, "{variant:?}");
    }
}

#[test]
fn a_path_may_have_accents() {
    let desk = Desk::new();
    desk.write("été/clé.capsl", NSPK);
    desk.output("été/clé.capsl --emit json -o été/clé.json");
    let specs = cil::read(&desk.read("été/clé.json")).unwrap();
    assert_eq!(specs[0].goals[0].source.as_ref().unwrap().file, "été/clé.capsl");
}

#[test]
fn a_file_that_cannot_be_used_gets_its_cause() {
    let desk = Desk::new();
    let utf16: Vec<u8> = NSPK.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let mut cases: Vec<(Vec<u8>, &str)> = vec![
        ([b"\n// caf\xe9\n", NSPK.as_bytes()].concat(), "not UTF-8 (byte 0xE9 on line 2)"),
        ([&[0xff, 0xfe], &utf16[..]].concat(), "not UTF-8"),
        (utf16, "UTF-16"),
        (NSPK.replace("->", "–>").into(), "is an en dash"),
        (NSPK.replace("}pk", "}’pk").into(), "is a typographic quote"),
        (Vec::new(), "the file is empty"),
        (vec![b' '; MAX_FILE_BYTES + 1], "larger than the limit of 4 MiB"),
        (NSPK.replacen("A -> B: ", &format!("A -> B: {}", "{".repeat(200_000)), 1).into(), "limit of 100 levels"),
    ];
    for form in ["cil", "json", "yaml"] {
        cases.push((desk.output(&format!("nspk.capsl --emit {form}")).into(), "this is CIL, where CAPSL is expected"));
    }
    for (contents, cause) in cases {
        desk.write("bad.capsl", &contents);
        READERS.iter().for_each(|command| desk.check_refused(&format!("{command} bad.capsl"), cause));
        assert_eq!(std::fs::read(desk.path("bad.capsl")).unwrap(), contents);
    }
    for command in READERS {
        desk.check_refused(&format!("{command} missing.capsl"), "cannot read missing.capsl: ");
        desk.check_refused(&format!("{command} ."), "cannot read .: ");
    }
}

#[test]
fn imports_are_found_beside_the_file_and_on_the_import_path() {
    let desk = Desk::new();
    desk.write("work/main.capsl", NSPK.replacen("VARIABLES", "IMPORTS Near, Far; VARIABLES", 1));
    desk.write("work/Near.cap", "TYPESPEC Near; END;");
    desk.write("lib/Far.capsl", "TYPESPEC Far; END;");
    desk.check_refused("check work/main.capsl", "cannot find a module named `Far`");
    assert_eq!(desk.output("check work/main.capsl -I lib"), "");
    assert_eq!(desk.output("check work/main.capsl lib/Far.capsl work/../lib/Far.capsl"), "");
    desk.write("lib/Far.capsl", b"// \xe9");
    desk.check_refused("check work/main.capsl -I lib", "cannot read lib/Far.capsl: it is not UTF-8");
}

/// A soft limit is raised, and under a hard one the program makes a stack of its own.
#[cfg(unix)]
#[test]
fn deep_input_needs_no_large_stack_from_the_system() {
    let desk = Desk::new();
    let term = format!("{}A{}", "sha(".repeat(99), ")".repeat(99));
    let protocol = "PROTOCOL P; VARIABLES A, B: PKUser; ASSUMPTIONS HOLDS A: B;";
    desk.write("deep.capsl", format!("{protocol} MESSAGES A -> B: A, {term}; GOALS ALIVE A: B; END;"));
    for limit in ["ulimit -S -s 64", "ulimit -s 64"] {
        let script = format!("{limit}; exec \"$0\" verify deep.capsl");
        let mut shell = std::process::Command::new("sh");
        let ended = shell.current_dir(desk.path("")).args(["-c", &script, env!("CARGO_BIN_EXE_capslc")]).output();
        assert_eq!(ended.unwrap().status.code(), Some(1), "{limit}");
    }
}
