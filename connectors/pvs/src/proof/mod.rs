//! The proofs that the export finds for PVS to check.

mod execution;
mod invariant;
mod prover;
mod relevance;
mod sequent;
mod unify;

pub use execution::Execution;
pub use invariant::{Form, Invariant, Obligation};
pub use prover::{Proof, Use};
pub use relevance::relevant;
pub use sequent::{Conclusion, Sequent};
