//! Finds attacks on CIL protocols and proves their goals.

mod outcome;

pub use outcome::*;
