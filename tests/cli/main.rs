//! `capslc` as a user calls it: compiling, `check`, `fmt`, `explain`, and the files that go in and out.

mod commands;
mod input;
mod output;

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use tempfile::TempDir;

const NSPK: &str = include_str!("../../specs/nspk.capsl");

/// An empty folder in which `capslc` runs.
struct Desk(TempDir);

#[derive(Debug, PartialEq, Eq)]
struct Ran {
    status: i32,
    stdout: String,
    stderr: String,
}

impl Desk {
    /// It starts with `nspk.capsl`.
    fn new() -> Desk {
        let desk = Desk(TempDir::new().unwrap());
        desk.write("nspk.capsl", NSPK);
        desk
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_capslc"));
        command.current_dir(self.0.path()).args(arguments.split_whitespace());
        command
    }

    fn run(&self, arguments: &str) -> Ran {
        self.pipe(arguments, "")
    }

    fn pipe(&self, arguments: &str, input: &str) -> Ran {
        let output = assert_cmd::Command::from_std(self.command(arguments)).write_stdin(input).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Ran { status: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    /// The output of a call that succeeds and has nothing else to say.
    #[track_caller]
    fn output(&self, arguments: &str) -> String {
        let ran = self.run(arguments);
        assert_eq!((ran.status, ran.stderr.as_str()), (0, ""), "{arguments}");
        ran.stdout
    }

    #[track_caller]
    fn check_refused(&self, arguments: &str, cause: &str) {
        let ran = self.run(arguments);
        assert_eq!((ran.status, ran.stdout.as_str()), (2, ""), "{arguments}");
        assert!(ran.stderr.contains(cause), "{arguments}: {}", ran.stderr);
    }
}
