//! Compile, verify and export security protocols written in CAPSL.
//!
//! This library is the command line, and the plumbing that every binary shares. It owns files, terminals and exit
//! statuses, which the compiler and the connectors never touch.
//!
//! ```
//! let source = "PROTOCOL Hello; VARIABLES A, B: PKUser; N: Nonce, CRYPTO; ASSUMPTIONS HOLDS A: B;
//!               MESSAGES A -> B: {A, N}pk(B); GOALS SECRET N; END;";
//! let spec = &capslc_compiler::compile_text(source).specs[0];
//! let model = capslc::export::export(cil_proverif::export, std::slice::from_ref(spec));
//! assert!(model.unwrap().contains("query"));
//! ```

pub mod commands;
pub mod export;
pub mod input;
pub mod output;
pub mod process;
