//! The page that describes each diagnostic code, with a failing and a mended example.

/// Each code with its page in Markdown, in order. `build.rs` lists the files in `explain/`.
pub const PAGES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/explain.rs"));

pub fn page(code: &str) -> Option<&'static str> {
    PAGES.iter().find(|(known, _)| known.eq_ignore_ascii_case(code)).map(|(_, page)| *page)
}
