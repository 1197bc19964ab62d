//! Verdicts, attacks and protocols as text, JSON, HTML and charts.
