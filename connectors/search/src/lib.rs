//! Finds attacks on CIL protocols and proves their goals.
//!
//! [`verify`] gives each goal a [`Verdict`] in the open scenario and in each environment. Every attack that it returns
//! has been replayed by [`cil::interpreter`].
//!
//! ```
//! use cil_search::{Options, Verdict, verify};
//!
//! // A makes a nonce and sends it in clear.
//! let specs = cil::read(
//!     "CILspec(
//!        symbols(symbol(Object,type,ids(),Object,props()), symbol(Field,type,ids(),Object,props()),
//!          symbol(Atom,type,ids(),Field,props()), symbol(Principal,type,ids(),Atom,props()),
//!          symbol(A,pvar,ids(),Principal,props()), symbol(N,pvar,ids(),Atom,props(FRESH,CRYPTO))),
//!        slots(slot(A,roleA,1), slot(N,roleA,2)), axioms(), assums(),
//!        rules(rule(facts(),ids(),facts(state(roleA,0,terms(A)))),
//!          rule(facts(state(roleA,0,terms(A))),ids(N),facts(state(roleA,1,terms(A,N)),msg(A,UNK,terms(N))))),
//!        goals(loc(nodes(node(roleA,1)),secret(N,ids()))), envs())",
//! )?;
//! let outcome = verify(&specs[0], &Options::default())?;
//! assert!(matches!(outcome.results[0].verdict, Verdict::Attack { smallest: true, .. }));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod accomplice;
mod backward;
mod budget;
mod claim;
mod horn;
mod job;
mod model;
mod outcome;
mod schedule;
mod terms;
mod threads;
mod verdict;

pub use outcome::*;
pub use schedule::verify;
