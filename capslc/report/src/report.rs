//! Everything that is said about one protocol, in no particular format.

use cil::roles::RoleError;
use cil::{Arrow, Spec};
use cil_search::{Outcome, Stop};

use crate::attack::{self, Story};
use crate::chart::Chart;
use crate::finding::{Ending, Finding, Standing, VerdictKind};
use crate::prose::{count, distinct};
use crate::protocol::Protocol;
use crate::readings::readings;
use crate::suggest::suggest_goals;

#[derive(Clone, Debug)]
pub struct Report {
    pub(crate) file: String,
    pub(crate) protocol: String,
    pub(crate) chart: Chart,
    pub(crate) scenarios: Vec<Scenario>,
    pub(crate) attacks: Vec<Story>,
    /// How the spec was read, where the designer might have meant something else.
    pub(crate) readings: Vec<String>,
    /// Goals to try, if the protocol has none.
    pub(crate) suggestions: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Scenario {
    /// `None` for the open scenario.
    pub environment: Option<String>,
    pub findings: Vec<Finding>,
    pub endings: Vec<Ending>,
    /// A sentence for each message that is never sent.
    pub unsent: Vec<String>,
}

impl Scenario {
    pub fn name(&self) -> &str {
        self.environment.as_deref().unwrap_or("open")
    }

    pub fn heading(&self) -> String {
        match &self.environment {
            Some(name) => format!("Environment {name}: only its agents run"),
            None => "Open scenario: anyone may run any role, any number of times".to_owned(),
        }
    }
}

impl Report {
    /// Puts into words the `outcome` of a search on `spec`, which came from `file`.
    pub fn new(file: &str, spec: &Spec, outcome: &Outcome, untyped: bool) -> Result<Report, RoleError> {
        let protocol = Protocol::new(spec)?;
        let (attacks, mut breaches) = attack::tell_all(&protocol, &outcome.results);
        let searched = outcome.results.iter().map(|result| result.environment);
        let searched = distinct(searched.chain(outcome.finishing.iter().map(|finishing| finishing.environment)));
        let scenario = |environment: Option<usize>| {
            let results = outcome.results.iter().zip(&mut breaches).filter(|(it, _)| it.environment == environment);
            let finishing = outcome.finishing.iter().filter(|finishing| finishing.environment == environment);
            Scenario {
                environment: environment.map(|index| spec.environments[index].name.to_string()),
                findings: results.map(|(result, breach)| Finding::new(&protocol, result, breach.take())).collect(),
                endings: finishing.map(|finishing| Ending::new(&protocol, finishing)).collect(),
                unsent: outcome
                    .unsent
                    .iter()
                    .filter(|_| environment.is_none())
                    .map(|&it| unsent(&protocol, it))
                    .collect(),
            }
        };
        Ok(Report {
            file: file.to_owned(),
            protocol: spec.name.to_string(),
            chart: Chart::of_protocol(spec, &protocol.notation),
            scenarios: searched.into_iter().map(scenario).collect(),
            attacks,
            readings: readings(&protocol, untyped),
            suggestions: if spec.goals.is_empty() { suggest_goals(&protocol) } else { Vec::new() },
        })
    }

    /// The worst of its results.
    pub fn standing(&self) -> Standing {
        let endings = self.scenarios.iter().flat_map(|scenario| &scenario.endings).map(|ending| ending.standing);
        self.findings().map(|finding| finding.standing).chain(endings).max().unwrap_or_default()
    }

    pub(crate) fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.scenarios.iter().flat_map(|scenario| &scenario.findings)
    }

    /// The verdicts in one sentence, and what to do about a limit that was reached.
    pub(crate) fn summary(&self) -> String {
        let total = self.findings().count();
        if total == 0 {
            return "There are no goals, so this says nothing about security.".to_owned();
        }
        let tally = |verdict: VerdictKind| match self.findings().filter(|finding| finding.verdict == verdict).count() {
            0 => None,
            number if verdict == VerdictKind::Attack => {
                Some(format!("{number} broken by {}", count(self.attacks.len(), "attack")))
            }
            number => Some(format!("{number} {}", verdict.word())),
        };
        let tallies: Vec<_> = VerdictKind::ALL.into_iter().filter_map(tally).collect();
        let stopped_by = |stop| self.findings().any(|finding| finding.stop == Some(stop));
        let may_be_bounded = |stop| self.findings().any(|finding| finding.stop == Some(stop) && !finding.needs_a_law);
        let advice = if may_be_bounded(Stop::Time) {
            " Allow more time with --timeout, or settle for a bound with --runs."
        } else if stopped_by(Stop::Time) {
            " Allow more time with --timeout."
        } else if may_be_bounded(Stop::Memory) {
            " Settle for a bound with --runs."
        } else if stopped_by(Stop::Runs) {
            " Allow more runs with --runs."
        } else {
            ""
        };
        format!("{}: {}.{advice}", count(total, "check"), tallies.join(", "))
    }
}

fn unsent(protocol: &Protocol, arrow: usize) -> String {
    let Arrow { label, sender, source, .. } = &protocol.spec.arrows[arrow];
    format!(
        "With honest partners, {} never gets to send message {label} on line {}. If that is not meant, mend the steps \
         before it: a proof may rest on it.",
        protocol.name(sender),
        source.line
    )
}
