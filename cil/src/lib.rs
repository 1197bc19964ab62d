//! CIL, the multiset-rewriting form of a security protocol.

pub mod algebra;
mod assertion;
pub mod convergence;
mod deduction;
pub mod explore;
pub mod export;
#[cfg(test)]
mod fixtures;
pub mod form;
pub mod goals;
pub mod interpreter;
pub mod limits;
pub mod names;
pub mod notation;
pub mod plain;
pub mod prelude;
pub mod roles;
mod signature;
mod spec;
mod term;
pub mod theory;
pub mod trace;
mod validate;

pub use assertion::{Assertion, Loss, Statement};
pub use form::{Form, ReadError, read, write};
pub use signature::Signature;
pub use spec::*;
pub use term::{Name, Term};
pub use validate::{Invalid, Part, validate};
