//! Parses the prelude with the crate's own parser, and lists the pages in `explain/`.

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs, io};

#[path = "src"]
#[allow(dead_code, unused_imports, reason = "only the parser is called")]
mod parser {
    pub mod diagnostic;
    pub mod limits;
    pub mod sources;
    pub mod syntax;
}

use parser::{diagnostic, limits, sources, syntax};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=explain");
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    let prelude = syntax::parse(sources::FileId::PRELUDE, sources::PRELUDE);
    assert_eq!(prelude.diagnostics, [], "the prelude has syntax errors");
    fs::write(out.join("prelude.bin"), postcard::to_stdvec(&prelude.modules)?)?;
    Ok(fs::write(out.join("explain.rs"), explain_table()?)?)
}

/// An expression that pairs each code with its page.
fn explain_table() -> io::Result<String> {
    let mut files = fs::read_dir("explain")?.map(|entry| Ok(entry?.file_name())).collect::<io::Result<Vec<_>>>()?;
    files.sort();
    let mut table = String::new();
    for code in files.iter().filter_map(|file| file.to_str()?.strip_suffix(".md")) {
        table += &format!(r#"("{code}", include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/explain/{code}.md"))),"#);
    }
    Ok(format!("&[{table}]"))
}
