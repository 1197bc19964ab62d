//! Links the C library into the binaries where the system can, since loading it takes a sixth of a short `verify`.
//!
//! `-C target-feature=+crt-static` does the same, but a package cannot ask for it. So the linker finds, under the name
//! of each shared library, a script that gives it the archives.

use std::env;
use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

/// What `std` asks the linker for on GNU/Linux.
const LIBRARIES: [&str; 7] = ["gcc_s", "util", "rt", "pthread", "m", "dl", "c"];
const SCRIPT: &str =
    "GROUP(-l:libgcc_eh.a -l:libgcc.a -l:libutil.a -l:librt.a -l:libpthread.a -l:libm.a -l:libdl.a -l:libc.a)";

/// Threads and unwinding are what a static link may break.
const PROBE: &str = "fn main() { std::thread::spawn(|| panic!()).join().unwrap_err(); }";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    let setting = |name| env::var(name).unwrap_or_default();
    let is_native = setting("TARGET") == setting("HOST") && setting("TARGET").ends_with("-linux-gnu");
    // Whoever sets flags or a linker, as a distribution does, also decides how to link.
    if !is_native || !setting("CARGO_ENCODED_RUSTFLAGS").is_empty() || !setting("RUSTC_LINKER").is_empty() {
        return Ok(());
    }
    let out = PathBuf::from(env::var("OUT_DIR")?);
    LIBRARIES.iter().try_for_each(|library| fs::write(out.join(format!("lib{library}.so")), SCRIPT))?;
    let arguments = [format!("-L{}", out.display()), "-static-pie".to_owned()];
    if probe_runs(&out, &arguments)? {
        arguments.iter().for_each(|argument| println!("cargo::rustc-link-arg-bins={argument}"));
    }
    Ok(())
}

/// Does a program link and run with these arguments? Some systems do not install the archives.
fn probe_runs(out: &Path, arguments: &[String]) -> Result<bool, Box<dyn Error>> {
    let (source, probe) = (out.join("probe.rs"), out.join("probe"));
    fs::write(&source, PROBE)?;
    let mut rustc = Command::new(env::var("RUSTC")?);
    rustc.arg(source).arg("-o").arg(&probe).args(arguments.iter().map(|argument| format!("-Clink-arg={argument}")));
    let succeeds = |command: &mut Command| command.output().is_ok_and(|output| output.status.success());
    Ok(succeeds(&mut rustc) && succeeds(&mut Command::new(probe)))
}
