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
use syntax::ast::{Comparison, Statement, StatementKind, Term, TermKind};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=explain");
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    let mut prelude = syntax::parse(sources::FileId::PRELUDE, sources::PRELUDE);
    assert_eq!(prelude.diagnostics, [], "the prelude has syntax errors");
    let axioms: Vec<Statement> = prelude.modules.iter_mut().flat_map(|module| module.axioms.drain(..)).collect();
    fs::write(out.join("laws.bin"), postcard::to_stdvec(&axioms.iter().map(law).collect::<Vec<_>>())?)?;
    fs::write(out.join("prelude.bin"), postcard::to_stdvec(&prelude.modules)?)?;
    Ok(fs::write(out.join("explain.rs"), explain_table()?)?)
}

/// An axiom as `prelude.rs` reads it.
fn law(axiom: &Statement) -> (bool, Vec<(&str, usize)>) {
    match &axiom.kind {
        StatementKind::Compare(left, Comparison::Equal, right) => (true, [left, right].map(heads).concat()),
        StatementKind::Invert { term, part, keys } => {
            (false, [term, part].into_iter().chain(keys).flat_map(heads).collect())
        }
        _ => panic!("an axiom of the prelude is an equation or an INVERT"),
    }
}

fn heads(term: &Term) -> Vec<(&str, usize)> {
    match &term.kind {
        TermKind::Name(name) => vec![(&name.name, 0)],
        TermKind::Call { function, args } => {
            [(function.name.as_str(), args.len())].into_iter().chain(args.iter().flat_map(heads)).collect()
        }
        _ => panic!("an axiom of the prelude has only names and calls"),
    }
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
