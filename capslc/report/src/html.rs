//! Reports as one HTML page that needs no other file and no script.

use askama::Template;

use crate::Report;
use crate::attack::{Line, Story};
use crate::chart::Chart;
use crate::finding::Standing;
use crate::prose::{count, printable};

#[derive(Template)]
#[template(path = "report.html")]
struct Document<'a> {
    title: String,
    reports: &'a [Report],
}

pub fn html(reports: &[Report]) -> String {
    let names: Vec<&str> = reports.iter().map(|report| report.protocol.as_str()).collect();
    let title = if names.len() == 1 { names.concat() } else { count(names.len(), "protocol") };
    Document { title, reports }.to_string().lines().map(|line| printable(line) + "\n").collect()
}

impl Standing {
    fn class(self) -> &'static str {
        match self {
            Standing::Passed => "passed",
            Standing::Unsettled => "unsettled",
            Standing::Attacked => "attacked",
        }
    }
}

impl Story {
    /// Whether any are left out, and the last values that the attacker has learned before this step.
    fn known_before(&self, step: usize) -> (bool, Vec<&String>) {
        const MOST: usize = 24;
        let mut newest_first = self.steps[..step].iter().flat_map(|step| &step.learned).rev();
        let mut known: Vec<_> = newest_first.by_ref().take(MOST).collect();
        known.reverse();
        (newest_first.next().is_some(), known)
    }
}
