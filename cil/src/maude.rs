//! Names and declarations for the two targets that are written in Maude.

use std::cell::RefCell;
use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use crate::names::Namer;

/// The words of Maude's own syntax, and the sorts of its prelude.
const WORDS: &str = "and Bool ceq Char cmb crl else endfm endm eq false fi FindResult fmod Formula if implies in is mb \
    mod ModelCheckResult Nat not NzNat op ops or Prop Qid rl RuleName s sort sorts State String subsort subsorts such \
    that then Transition TransitionList true Universal var vars Zero";

/// Gives each name one plain token that nothing else has.
pub struct Tokens(RefCell<Namer>);

impl Tokens {
    pub fn new<'a>(reserved: impl IntoIterator<Item = &'a str>) -> Tokens {
        Tokens(Namer::new(WORDS.split_whitespace().chain(reserved), false).into())
    }

    /// A token like `stem`, the same for the same `kind` and `stem`. In Maude, `_` marks the place of an argument.
    pub fn coined(&self, kind: &str, stem: &str) -> String {
        self.0.borrow_mut().name(&format!("{kind} {stem}"), |_| {
            let prefix = if stem.starts_with(|first: char| first.is_ascii_alphabetic()) { "" } else { "x" };
            format!("{prefix}{}", stem.replace('_', "-"))
        })
    }

    /// The function that gives the values which runs make for a variable.
    pub fn maker(&self, variable: &str) -> String {
        self.coined("maker", &format!("new-{variable}"))
    }

    /// The function that gives the long-term values of a family.
    pub fn family(&self, name: &str) -> String {
        self.coined("family", &format!("shared-{}", name.trim_end_matches('\'')))
    }
}

/// The variables of one module.
#[derive(Default)]
pub struct Variables {
    by_sort: BTreeMap<String, Vec<String>>,
    declared: FxHashSet<(String, String)>,
}

impl Variables {
    pub fn declare(&mut self, name: &str, sort: &str) {
        if self.declared.insert((name.into(), sort.into())) {
            self.by_sort.entry(sort.into()).or_default().push(name.into());
        }
    }

    pub fn has(&self, name: &str, sort: &str) -> bool {
        self.declared.contains(&(name.into(), sort.into()))
    }

    /// One line for each sort.
    pub fn declarations(&self) -> String {
        let line = |(sort, names): (&String, &Vec<String>)| {
            format!("  var{} {} : {sort} .\n", if names.len() > 1 { "s" } else { "" }, names.join(" "))
        };
        self.by_sort.iter().map(line).collect()
    }
}
