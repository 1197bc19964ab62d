//! The bounds on CIL. The readers refuse what exceeds them, so the compiler must not write it.

/// The most levels in one term, statement, assertion or order, where a name is one level. A statement counts the
/// levels of its terms too, and each item of a `cat` or `con` is one level deeper than the item before it.
pub const MAX_DEPTH: usize = 256;

/// The most names in one term, once the variables that a role assigns are replaced by their values.
pub const MAX_TERM_SIZE: usize = 100_000;

/// The most steps in one role, once shared continuations are unfolded.
pub const MAX_STEPS: usize = 100_000;

/// The most bytes in one CIL file.
pub const MAX_BYTES: usize = 128 << 20;
