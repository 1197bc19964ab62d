//! Compile, verify and export security protocols written in CAPSL.
//!
//! This library is the command line, and the plumbing that every binary shares. It owns files, terminals and exit
//! statuses, which the compiler and the connectors never touch.

pub mod commands;
pub mod export;
pub mod input;
pub mod output;
pub mod process;
