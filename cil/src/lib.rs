//! CIL, the multiset-rewriting form of a security protocol.
//!
//! A [`Spec`] is one compiled protocol. A connector [`read`]s it from text, JSON or YAML, and most then walk its
//! [`roles`].
//!
//! ```
//! let file = include_str!("../tests/fixtures/seven-parts.cil");
//! let specs = cil::read(file)?;
//! let roles = cil::roles::Roles::new(&specs[0])?;
//! let opening = &roles.played_by("A").unwrap().steps[1].sends[0];
//! assert_eq!(opening.fields[0].to_string(), "ped(pk(B),cat(A,Na))");
//!
//! let json = cil::write(&specs, cil::Form::Json);
//! assert_eq!(cil::read(&json)?, specs);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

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
pub mod maude;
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
mod values;

pub use assertion::{Assertion, Loss, Statement};
pub use form::{Form, ReadError, read, write};
pub use signature::Signature;
pub use spec::*;
pub use term::{Name, Term};
pub use validate::{Invalid, Part, validate};
pub use values::Values;
