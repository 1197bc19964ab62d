//! Verdicts, attacks and protocols as text, JSON, HTML and charts.
//!
//! A [`Report`] puts a search's outcome into words once. Each format then only lays those words out, so the formats
//! cannot disagree.
//!
//! ```
//! use capslc_report::{Page, Report, text};
//!
//! let source = "PROTOCOL Hello; VARIABLES A, B: PKUser; N: Nonce, CRYPTO; ASSUMPTIONS HOLDS A: B;
//!               MESSAGES A -> B: {A, N}pk(B); GOALS SECRET N; END;";
//! let spec = &capslc_compiler::compile_text(source).specs[0];
//! let outcome = cil_search::verify(spec, &Default::default())?;
//! let report = Report::new("hello.capsl", spec, &outcome, false)?;
//! assert!(text(&report, Page::default()).contains("SECRET N"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod attack;
mod chart;
mod finding;
mod html;
mod json;
mod prose;
mod protocol;
mod readings;
mod report;
mod states;
mod suggest;
mod text;

pub use chart::{latex, mermaid, svg};
pub use finding::{Standing, verdict_line};
pub use html::html;
pub use json::json;
pub use report::Report;
pub use states::dot;
pub use text::{Page, attack_text, text};
