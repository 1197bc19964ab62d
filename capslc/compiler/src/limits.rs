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

/// The most paths through one protocol.
pub const MAX_PATHS: usize = 4096;

/// The most steps in one protocol, once each `INCLUDE` is replaced by the steps that it names.
pub const MAX_STEPS: usize = cil::limits::MAX_STEPS;

/// The most names in all the messages and actions of one protocol, with definitions written out.
pub const MAX_NAMES: usize = 4_000_000;

/// The most values in all the states of one protocol's rules. Each state lists all that its role holds.
pub const MAX_STATE_ENTRIES: usize = 20_000_000;
