//! Links the binaries for a quick start where the system can, since much of a short `verify` goes into loading.
//!
//! - The C library is linked in. `-C target-feature=+crt-static` does the same, but a package cannot ask for it. So the
//!   linker finds, under the name of each shared library, a script that gives it the archives.
//! - The address is fixed, so no page is copied to relocate it.
//! - In a release, `hot-code.ld` puts the code that `verify` runs together, so fewer pages are mapped.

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
    println!("cargo::rerun-if-changed=hot-code.ld");
    let setting = |name| env::var(name).unwrap_or_default();
    let is_native = setting("TARGET") == setting("HOST") && setting("TARGET").ends_with("-linux-gnu");
    // Whoever sets flags or a linker, as a distribution does, also decides how to link.
    if !is_native || !setting("CARGO_ENCODED_RUSTFLAGS").is_empty() || !setting("RUSTC_LINKER").is_empty() {
        return Ok(());
    }
    let out = PathBuf::from(env::var("OUT_DIR")?);
    LIBRARIES.iter().try_for_each(|library| fs::write(out.join(format!("lib{library}.so")), SCRIPT))?;
    let fixed = vec![format!("-L{}", out.display()), "-static".to_owned(), "-no-pie".to_owned()];
    let ordered = [&fixed[..], &[format!("-T{}/hot-code.ld", setting("CARGO_MANIFEST_DIR"))]].concat();
    for arguments in (setting("PROFILE") == "release").then_some(ordered).into_iter().chain([fixed]) {
        if probe_runs(&out, &arguments)? {
            arguments.iter().for_each(|argument| println!("cargo::rustc-link-arg-bins={argument}"));
            break;
        }
    }
    Ok(())
}

/// Does a program link and run with these arguments? Some systems lack the archives, and some linkers the script's
/// `INSERT`.
fn probe_runs(out: &Path, arguments: &[String]) -> Result<bool, Box<dyn Error>> {
    let (source, probe) = (out.join("probe.rs"), out.join("probe"));
    fs::write(&source, PROBE)?;
    let mut rustc = Command::new(env::var("RUSTC")?);
    rustc.arg(source).arg("-o").arg(&probe).args(arguments.iter().map(|argument| format!("-Clink-arg={argument}")));
    let succeeds = |command: &mut Command| command.output().is_ok_and(|output| output.status.success());
    Ok(succeeds(&mut rustc) && succeeds(&mut Command::new(probe)))
}
