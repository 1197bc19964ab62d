//! Verdicts, attacks and protocols as text, JSON, HTML and charts.
//!
//! A [`Report`] puts a search's outcome into words once. Each format then only lays those words out, so the formats
//! cannot disagree.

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
