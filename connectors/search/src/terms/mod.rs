//! Symbolic terms and their unification, shared by the backward search and the Horn clauses.
//!
//! Terms here are always in normal form for the rewrite rules, which are compiled away elsewhere. What remains are the
//! laws that only rearrange a term, and each has a unifier:
//!
//! | law | file |
//! |---|---|
//! | COMM, `kas`, sets of principals | `permute.rs` |
//! | associativity of `cat` | `concat.rs` |
//! | exponents commute | `exponent.rs` |
//! | `xor` | `xor.rs`, `tangle.rs` |
//!
//! [`Store::unify`] does all that has one answer and defers the rest as equations. The caller then branches on the
//! alternatives of each. Every unifier is complete, or else drops the equation and records that in
//! [`Store::approximation`], so a set of solutions is never too small.

mod compare;
mod concat;
mod exponent;
mod permute;
mod sort;
mod store;
mod tangle;
#[cfg(test)]
mod tests;
mod unify;
mod xor;

pub use compare::Digest;
pub use sort::{Sort, Sorts};
pub use store::{Approximation, Block, Head, Kind, Shift, Store, Sym, Term, Terms};
pub use unify::Equation;
pub use xor::Pivot;
