//! An output file is replaced whole or not at all.

use std::fs;

use crate::{Desk, NSPK};

#[test]
fn an_output_file_gets_what_standard_output_would() {
    let desk = Desk::new();
    desk.write("out", "old");
    assert_eq!(desk.output("nspk.capsl -o out"), "");
    assert_eq!(desk.read("out"), desk.output("nspk.capsl -o -"));
    assert_eq!(fs::read_dir(desk.path("")).unwrap().count(), 2, "no draft is left");
}

#[test]
fn an_error_leaves_the_old_file() {
    let desk = Desk::new();
    desk.write("out", "old");
    desk.write("bad.capsl", "PROTOCOL");
    desk.check_refused("bad.capsl -o out", "error[E0001]");
    assert_eq!(desk.read("out"), "old");
    desk.check_refused("nspk.capsl -o nowhere/out", "cannot write nowhere/out: ");
    desk.check_refused("nspk.capsl -o .", "cannot write .: ");
}

#[test]
fn an_input_is_never_replaced() {
    let desk = Desk::new();
    desk.check_refused("nspk.capsl -o ./nspk.capsl", "nspk.capsl is an input");
    assert_eq!(desk.read("nspk.capsl"), NSPK);
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let desk = Desk::new();
    let ended = desk.command("nspk.capsl").stdout(writer).output().unwrap();
    assert_eq!((ended.status.code(), ended.stderr), (Some(0), Vec::new()));
}

#[cfg(unix)]
#[test]
fn a_link_stays_a_link_and_a_file_keeps_its_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let desk = Desk::new();
    desk.write("real", "old");
    fs::set_permissions(desk.path("real"), fs::Permissions::from_mode(0o640)).unwrap();
    symlink("real", desk.path("link")).unwrap();
    desk.output("nspk.capsl -o link");
    assert!(desk.path("link").is_symlink() && desk.read("real").starts_with("CILspec("));
    let mode = |name| fs::metadata(desk.path(name)).unwrap().permissions().mode() & 0o777;
    assert_eq!(mode("real"), 0o640);
    desk.output("nspk.capsl -o new");
    assert_eq!(mode("new"), mode("nspk.capsl"));
}

/// A limit on file size stands in for a full disk when its signal is ignored, and else kills the writer midway.
#[cfg(unix)]
#[test]
fn a_full_disk_or_a_kill_leaves_the_old_file() {
    let desk = Desk::new();
    let untidy = format!("// {}\n{}", "long ".repeat(500), NSPK.replace(" -> ", "->"));
    for (trap, status) in [("trap '' XFSZ;", Some(2)), ("", None)] {
        for arguments in ["nspk.capsl -o old.capsl", "fmt old.capsl"] {
            desk.write("old.capsl", &untidy);
            let script = format!("{trap} ulimit -c 0; ulimit -f 1; exec \"$0\" {arguments}");
            let mut shell = std::process::Command::new("sh");
            let ended = shell.current_dir(desk.path("")).args(["-c", &script, env!("CARGO_BIN_EXE_capslc")]).output();
            assert_eq!(ended.unwrap().status.code(), status);
            assert_eq!(desk.read("old.capsl"), untidy);
        }
    }
}
