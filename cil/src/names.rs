//! Safe names and comments for text that another tool will read.

use rustc_hash::{FxHashMap, FxHashSet};

/// Gives each name a spelling that is unique in the target and is none of its reserved words.
#[derive(Clone, Debug)]
pub struct Namer {
    ignore_case: bool,
    taken: FxHashSet<String>,
    given: FxHashMap<String, String>,
}

impl Namer {
    pub fn new<'a>(reserved: impl IntoIterator<Item = &'a str>, ignore_case: bool) -> Namer {
        let mut namer = Namer { ignore_case, taken: FxHashSet::default(), given: FxHashMap::default() };
        namer.taken = reserved.into_iter().map(|word| namer.key(word)).collect();
        namer
    }

    /// The spelling of `name`, the same on every call. `spell` turns it into a legal identifier of the target.
    pub fn name(&mut self, name: &str, spell: impl FnOnce(&str) -> String) -> String {
        if let Some(given) = self.given.get(name) {
            return given.clone();
        }
        let given = self.fresh(&spell(name));
        self.given.insert(name.to_owned(), given.clone());
        given
    }

    /// A spelling that nothing else has: `stem`, with a number after it if need be.
    pub fn fresh(&mut self, stem: &str) -> String {
        let mut candidate = stem.to_owned();
        let mut number = 0;
        while !self.taken.insert(self.key(&candidate)) {
            number += 1;
            candidate = format!("{stem}{number}");
        }
        candidate
    }

    fn key(&self, name: &str) -> String {
        if self.ignore_case { name.to_ascii_lowercase() } else { name.to_owned() }
    }
}

/// Users' text as printable ASCII on one line. The caller still defuses its target's comment delimiters.
pub fn one_line(text: &str) -> String {
    let printable = |c: char| if c.is_ascii_graphic() { c } else { '?' };
    text.split_whitespace().map(|word| word.chars().map(printable).collect::<String>()).collect::<Vec<_>>().join(" ")
}
