//! The modules of one compilation, with the names that link them resolved.

use super::ast::{Module, Name};

#[derive(Clone, Debug)]
pub struct Program {
    /// The modules of the prelude, in source order. Every module sees them all.
    pub prelude: &'static [Module],
    /// The users' modules. Each comes after those that it imports, and otherwise in source order. Modules of different
    /// files may share a name.
    pub units: Vec<Unit>,
}

#[derive(Clone, Debug)]
pub struct Unit {
    pub module: Module,
    /// Is it in a file that was given, and not one found through `IMPORTS` or `INCLUDE`?
    pub given: bool,
    /// The units that it imports directly, each once. An import of a prelude module is left out.
    pub imports: Vec<usize>,
    /// The unit of each name after `INCLUDE` that some module has.
    pub includes: Vec<(Name, usize)>,
}
