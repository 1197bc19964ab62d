//! Lists the pages in `explain/`, so that a new diagnostic code needs only its page.

use std::path::PathBuf;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=explain");
    let mut files = fs::read_dir("explain")?.map(|entry| Ok(entry?.file_name())).collect::<io::Result<Vec<_>>>()?;
    files.sort();
    let mut table = String::new();
    for code in files.iter().filter_map(|file| file.to_str()?.strip_suffix(".md")) {
        table += &format!(r#"("{code}", include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/explain/{code}.md"))),"#);
    }
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    fs::write(out.join("explain.rs"), format!("&[{table}]"))
}
