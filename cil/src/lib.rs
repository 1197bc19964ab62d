//! CIL, the multiset-rewriting form of a security protocol.

pub mod algebra;
mod assertion;
pub mod export;
#[cfg(test)]
mod fixtures;
pub mod limits;
pub mod names;
pub mod notation;
pub mod prelude;
pub mod roles;
mod signature;
mod spec;
mod term;
pub mod trace;

pub use assertion::{Assertion, Loss, Statement};
pub use signature::Signature;
pub use spec::*;
pub use term::{Name, Term};
