//! The limits on source text. Input past one is refused before any pass recurses over it.

/// The most bytes in one file.
pub const MAX_FILE_BYTES: usize = 4 << 20;

/// How deep brackets, `IF`s and `BELIEVES` may nest.
pub const MAX_NESTING: usize = 100;

/// How deep a term may be once its `{ }`, `[ ]` and operators are written as functions of two arguments.
pub const MAX_TERM_DEPTH: usize = cil::limits::MAX_DEPTH;

/// The longest chain of modules in which each imports the next.
pub const MAX_IMPORT_DEPTH: usize = 64;

/// After this many syntax errors, the rest of a file is not read.
pub const MAX_ERRORS: usize = 50;
