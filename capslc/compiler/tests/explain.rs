//! Every diagnostic code has a page, whose first example fails with that code and whose second is clean.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use capslc_compiler::compile_text;
use capslc_compiler::explain::PAGES;

fn examples(page: &str) -> Vec<&str> {
    page.split("```capsl\n").skip(1).filter_map(|block| block.split("```").next()).collect()
}

#[test]
fn failing_examples_give_their_code() {
    for (code, page) in PAGES {
        assert!(page.starts_with(&format!("# {code}: ")), "{code} has the wrong title");
        let failing = examples(page)[0];
        let compiled = compile_text(failing);
        let shown = compiled.render_diagnostics();
        let first = compiled.diagnostics.iter().find(|found| found.is_error() == code.starts_with('E'));
        assert_eq!(first.map(|found| found.code), Some(*code), "{shown}");
        insta::assert_snapshot!(*code, format!("{failing}\n=== gives ===\n{shown}"), "");
    }
}

#[test]
fn mended_examples_are_clean() {
    for (code, page) in PAGES {
        assert_eq!(compile_text(examples(page)[1]).render_diagnostics(), "", "{code}");
    }
}

#[test]
fn the_pages_are_those_of_the_codes_in_use() {
    let mut used = BTreeSet::new();
    collect_codes(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), &mut used);
    assert_eq!(used, PAGES.iter().map(|(code, _)| code.to_string()).collect());
}

fn collect_codes(path: &Path, codes: &mut BTreeSet<String>) {
    if path.is_dir() {
        fs::read_dir(path).unwrap().for_each(|entry| collect_codes(&entry.unwrap().path(), codes));
    } else if path.extension().is_some_and(|extension| extension == "rs") {
        let is_code = |word: &&str| word.len() == 5 && word.starts_with(['E', 'W']) && word[1..].parse::<u16>().is_ok();
        codes.extend(fs::read_to_string(path).unwrap().split('"').filter(is_code).map(String::from));
    }
}
