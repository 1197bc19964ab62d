//! Reports as one JSON object.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::Report;
use crate::attack::{Line, Run, Step};
use crate::finding::{Finding, Standing, VerdictKind};
use crate::report::Scenario;

#[derive(Serialize)]
struct Document<'a> {
    results: Vec<GoalEntry<'a>>,
    protocols: Vec<ProtocolEntry<'a>>,
}

#[derive(Serialize)]
struct GoalEntry<'a> {
    file: &'a str,
    line: Option<u32>,
    protocol: &'a str,
    goal: &'a str,
    role: &'a str,
    scenario: &'a str,
    verdict: &'a str,
    passed: bool,
    runs: Option<usize>,
    detail: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    attack: Option<AttackEntry<'a>>,
    trace: Vec<StepEntry<'a>>,
}

#[derive(Serialize)]
struct AttackEntry<'a> {
    number: usize,
    smallest: bool,
    attacker: &'a str,
    runs: Vec<RunEntry<'a>>,
    conclusion: &'a str,
    caveats: &'a [String],
    abbreviations: BTreeMap<&'a str, &'a str>,
}

#[derive(Serialize)]
struct RunEntry<'a> {
    principal: &'a str,
    role: &'a str,
    agent: Option<&'a str>,
    partners: BTreeMap<&'a str, &'a str>,
}

#[derive(Serialize)]
struct StepEntry<'a> {
    kind: &'a str,
    #[serde(flatten)]
    message: Option<MessageEntry<'a>>,
    how: Option<&'a str>,
    learned: &'a [String],
}

#[derive(Serialize)]
struct MessageEntry<'a> {
    step: &'a str,
    from: &'a str,
    to: &'a str,
    message: &'a str,
}

#[derive(Serialize)]
struct ProtocolEntry<'a> {
    file: &'a str,
    name: &'a str,
    readings: &'a [String],
    unsent: Vec<&'a String>,
    finishing: Vec<EndingEntry<'a>>,
    suggested_goals: &'a [String],
}

#[derive(Serialize)]
struct EndingEntry<'a> {
    role: &'a str,
    scenario: &'a str,
    finishes: Option<bool>,
}

pub fn json(reports: &[Report]) -> String {
    let results = reports.iter().flat_map(|report| {
        let findings = report.scenarios.iter().flat_map(|it| it.findings.iter().map(move |finding| (it, finding)));
        findings.map(move |(scenario, finding)| goal_entry(report, scenario, finding))
    });
    let document = Document { results: results.collect(), protocols: reports.iter().map(protocol_entry).collect() };
    serde_json::to_string_pretty(&document).expect("all keys are strings") + "\n"
}

fn goal_entry<'a>(report: &'a Report, scenario: &'a Scenario, finding: &'a Finding) -> GoalEntry<'a> {
    let told = finding.attack.as_ref().map(|breach| (breach, &report.attacks[breach.story]));
    GoalEntry {
        file: finding.file.as_ref().unwrap_or(&report.file),
        line: finding.line,
        protocol: &report.protocol,
        goal: &finding.goal,
        role: &finding.role,
        scenario: scenario.name(),
        verdict: finding.verdict.word(),
        passed: finding.standing == Standing::Passed,
        runs: finding.runs,
        detail: &finding.detail,
        reason: (finding.verdict == VerdictKind::Unknown).then_some(&finding.detail),
        attack: told.map(|(breach, story)| AttackEntry {
            number: breach.story + 1,
            smallest: breach.smallest,
            attacker: &story.attacker,
            runs: breach.runs.iter().map(run_entry).collect(),
            conclusion: &breach.conclusion,
            caveats: &breach.caveats,
            abbreviations: table(&story.glossary.abbreviations),
        }),
        trace: told.iter().flat_map(|(breach, story)| &story.steps[..breach.steps]).map(step_entry).collect(),
    }
}

fn table(pairs: &[(String, String)]) -> BTreeMap<&str, &str> {
    pairs.iter().map(|(key, value)| (key.as_str(), value.as_str())).collect()
}

fn run_entry(run: &Run) -> RunEntry<'_> {
    let partners = table(&run.partners);
    RunEntry { principal: &run.principal, role: &run.role, agent: run.agent.as_deref(), partners }
}

fn step_entry(step: &Step) -> StepEntry<'_> {
    let (message, how) = match &step.line {
        Line::Message { from, to, fields } => (
            Some(MessageEntry { step: &step.number, from: &from.name, to: &to.name, message: fields }),
            step.how.as_deref(),
        ),
        Line::Leak(text) => (None, Some(text.as_str())),
    };
    StepEntry { kind: step.kind.word(), message, how, learned: &step.learned }
}

fn protocol_entry(report: &Report) -> ProtocolEntry<'_> {
    let finishing = report.scenarios.iter().flat_map(|scenario| {
        scenario.endings.iter().map(|it| EndingEntry {
            role: &it.role,
            scenario: scenario.name(),
            finishes: it.finishes,
        })
    });
    ProtocolEntry {
        file: &report.file,
        name: &report.protocol,
        readings: &report.readings,
        unsent: report.scenarios.iter().flat_map(|scenario| &scenario.unsent).collect(),
        finishing: finishing.collect(),
        suggested_goals: &report.suggestions,
    }
}
