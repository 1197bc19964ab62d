//! Walks the two outer levels of a file, `CILspec(..)` and its parts, and parses one entry at a time. So reading takes
//! little more memory than the specs themselves.

use super::tree::{Fault, Tree, check_nesting, parse_entry, word};

#[derive(Clone)]
pub struct Cursor<'a> {
    file: &'a str,
    /// What is still to read. It begins with no white space.
    rest: &'a str,
}

impl<'a> Cursor<'a> {
    pub fn new(file: &'a str) -> Result<Self, Fault> {
        check_nesting(file)?;
        Ok(Cursor { file, rest: file.trim_start() })
    }

    /// The byte offset in the file.
    pub fn at(&self) -> usize {
        self.file.len() - self.rest.len()
    }

    pub fn is_at_end(&self) -> bool {
        self.rest.is_empty()
    }

    /// The word that comes next, which may be empty.
    pub fn word(&self) -> &'a str {
        word(self.rest)
    }

    /// Passes over this token if it comes next.
    pub fn accept(&mut self, token: &str) -> bool {
        self.rest.strip_prefix(token).map(|rest| self.rest = rest.trim_start()).is_some()
    }

    pub fn expect(&mut self, token: &str, expected: &str) -> Result<(), Fault> {
        if self.accept(token) { Ok(()) } else { Err(Fault::syntax(self.file, self.at(), expected)) }
    }

    /// Passes over `head(`.
    pub fn open(&mut self, head: &str) -> Result<(), Fault> {
        if self.word() != head || !self.accept(head) {
            return Err(Fault::syntax(self.file, self.at(), &format!("`{head}(..)`")));
        }
        self.expect("(", "`(`")
    }

    /// The entries of `head(..)`, each as `read` gives it.
    pub fn part<T>(
        &mut self,
        head: &str,
        mut read: impl FnMut(&Tree<'a>) -> Result<T, Fault>,
    ) -> Result<Vec<T>, Fault> {
        self.open(head)?;
        let mut entries = Vec::new();
        while !self.accept(")") {
            if !entries.is_empty() {
                self.expect(",", "`,` or `)`")?;
            }
            entries.push(read(&self.entry()?)?);
        }
        Ok(entries)
    }

    pub fn entry(&mut self) -> Result<Tree<'a>, Fault> {
        let (tree, end) = parse_entry(self.file, self.at())?;
        self.rest = self.file[end..].trim_start();
        Ok(tree)
    }
}
