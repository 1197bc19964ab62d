//! Runs ProVerif or Scyther on an export, and maps its output back to goals.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;

use anyhow::{Result, ensure};
use cil::Spec;
use cil::export::{Export, ExportError};

use crate::Answer;
use crate::measure::{Finished, Usage, command};

/// Spares ProVerif the printing of attacks. It still reconstructs them.
const QUIET: &str = "set traceDisplay = none.\nset displayDerivation = false.\n";

/// Spares Scyther the search for a shorter attack once it has one.
const FIRST_ATTACK: &str = "--prune=0 --max-attacks=1";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Peer {
    ProVerif,
    Scyther,
}

/// One way to run a peer.
#[derive(Clone, Debug)]
pub struct Setting {
    /// `set` lines for ProVerif, or options for Scyther, which override those of the export.
    text: String,
    /// The outcome of the earlier settings after which it is worth a try, or `None` for any.
    pub after: Option<Outcome>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Settled,
    /// It ended, but left goals open.
    GaveUp,
    TimedOut,
}

impl Outcome {
    pub fn of(is_settled: bool, usage: &Usage) -> Outcome {
        match (is_settled, usage.timed_out) {
            (true, _) => Outcome::Settled,
            (false, false) => Outcome::GaveUp,
            (false, true) => Outcome::TimedOut,
        }
    }
}

impl Setting {
    /// For Scyther, which prints nothing if it is stopped. Its own timer slows it, but lets it print what it has.
    pub fn with_timer(&self, seconds: u64) -> Setting {
        Setting { text: format!("{} --timer={seconds}", self.text), after: self.after }
    }
}

pub struct Reply {
    /// By index into `Spec::goals`, for each goal that the export has.
    pub answers: BTreeMap<usize, Answer>,
    pub usage: Usage,
}

impl Reply {
    pub fn settled(&self) -> usize {
        self.answers.values().filter(|answer| answer.is_settled()).count()
    }
}

impl Peer {
    pub const ALL: [Peer; 2] = [Peer::ProVerif, Peer::Scyther];

    pub fn program(self) -> &'static str {
        match self {
            Peer::ProVerif => "proverif",
            Peer::Scyther => "scyther",
        }
    }

    /// The peers whose programs are on `PATH`.
    pub fn installed() -> Vec<Peer> {
        let path = std::env::var_os("PATH").unwrap_or_default();
        let is_installed =
            |peer: &Peer| std::env::split_paths(&path).any(|folder| folder.join(peer.program()).is_file());
        Peer::ALL.into_iter().filter(is_installed).collect()
    }

    pub fn export(self, spec: &Spec) -> Result<Export, ExportError> {
        match self {
            Peer::ProVerif => cil_proverif::export(spec),
            Peer::Scyther => cil_scyther::export(spec),
        }
    }

    /// The settings that are worth a try, in order. All are sound. Scyther looks at up to `runs` runs in all but the
    /// last.
    pub fn settings(self, runs: usize) -> Vec<Setting> {
        let proverif = |line: &str, after| Setting { text: format!("{QUIET}{line}\n"), after };
        let scyther = |option, after| Setting { text: format!("{FIRST_ATTACK} --max-runs={runs} {option}"), after };
        match self {
            Peer::ProVerif => vec![
                proverif("", None),
                proverif("set redundantHypElim = false.", Some(Outcome::Settled)),
                proverif("set maxHyp = 12.", Some(Outcome::TimedOut)),
                proverif("set preciseActions = true.", Some(Outcome::GaveUp)),
            ],
            Peer::Scyther => vec![
                scyther("", None),
                scyther("--heuristic=676", None),
                scyther("--heuristic=162", None),
                scyther("--unbounded", Some(Outcome::GaveUp)),
            ],
        }
    }

    /// Has `run` execute the peer on an export. If time runs out, the answers printed until then count.
    pub fn ask(
        self,
        export: &Export,
        Setting { text: setting, .. }: &Setting,
        run: impl Fn(&[OsString]) -> Result<Finished>,
    ) -> Result<Reply> {
        let (suffix, flags, text): (_, &[&str], _) = match self {
            Peer::ProVerif => (".pv", &[], format!("{setting}{}", export.text)),
            Peer::Scyther => (".spdl", &["--plain"], format!("{}option \"{setting}\";\n", export.text)),
        };
        let file = tempfile::Builder::new().suffix(suffix).tempfile()?;
        fs::write(&file, text)?;
        let Finished { stdout, stderr, usage } = run(&command(self.program(), flags, file.path()))?;
        let said = || [stdout.lines().rev().take(4).collect::<Vec<_>>().join("\n"), stderr.clone()].join("\n");
        // Scyther ends with 3 when it has checked a claim.
        ensure!(
            usage.timed_out || matches!(usage.status, Some(0 | 3)),
            "{} rejects the export: {}",
            self.program(),
            said()
        );
        let answers = match self {
            Peer::ProVerif => read_proverif(&export.text, &stdout),
            Peer::Scyther => read_scyther(&export.text, &stdout),
        };
        Ok(Reply { answers, usage })
    }
}

/// The goal whose number follows the first `marker` in a line.
fn goal_after(line: &str, marker: &str) -> Option<usize> {
    let digits = line.split_once(marker)?.1.split(|c: char| !c.is_ascii_digit()).next()?;
    digits.parse::<usize>().ok()?.checked_sub(1)
}

/// A goal may have several checks. It holds if all of them pass, and has an attack if one fails.
fn tally(
    checks: impl Iterator<Item = usize>,
    results: impl Iterator<Item = (usize, Answer)>,
) -> BTreeMap<usize, Answer> {
    let mut unproved: BTreeMap<usize, usize> = BTreeMap::new();
    checks.for_each(|goal| *unproved.entry(goal).or_default() += 1);
    let mut answers: BTreeMap<_, _> = unproved.keys().map(|&goal| (goal, Answer::Open)).collect();
    for (goal, answer) in results {
        let Some(count) = unproved.get_mut(&goal) else { continue };
        *count -= usize::from(answer == Answer::Holds);
        if answer == Answer::Attack || *count == 0 {
            answers.insert(goal, answer);
        }
    }
    answers
}

fn read_proverif(export: &str, output: &str) -> BTreeMap<usize, Answer> {
    let queries = export.lines().filter(|line| line.trim_start().trim_start_matches("inj-").starts_with("event(g"));
    let result = |line: &str| {
        let goal = goal_after(line.strip_prefix("RESULT ")?, "event(g")?;
        // A remark in brackets is about a weaker query, so only its failure says something.
        let is_false = line.trim_end_matches(')').ends_with(" is false.");
        is_false.then_some((goal, Answer::Attack)).or(line.ends_with(" is true.").then_some((goal, Answer::Holds)))
    };
    tally(queries.filter_map(|line| goal_after(line, "event(g")), output.lines().filter_map(result))
}

fn read_scyther(export: &str, output: &str) -> BTreeMap<usize, Answer> {
    let claims = export.lines().filter(|line| line.trim_start().starts_with("claim_g"));
    let result = |line: &str| match line.split('\t').collect::<Vec<_>>()[..] {
        ["claim", _, label, _, "Fail", ..] => Some((goal_after(label, "_g")?, Answer::Attack)),
        ["claim", _, label, _, "Ok", "[proof of correctness]", ..] => Some((goal_after(label, "_g")?, Answer::Holds)),
        _ => None,
    };
    tally(claims.filter_map(|line| goal_after(line, "_g")), output.lines().filter_map(result))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_goal_of_proverif_holds_only_if_all_its_queries_do() {
        let export = "query\n  event(g1_a);\n  event(g1_b);\n  inj-event(g2_c) ==> x;\n  event(g3_d);\n  event(g12_e).";
        let output = "RESULT not event(g1_a) is true.\nRESULT not event(g1_b) cannot be proved.\n\
            RESULT inj-event(g2_c) ==> x cannot be proved.\nRESULT (but event(g2_c) ==> x is true.)\n\
            RESULT not event(g3_d) is false.\nRESULT not event(g12_e) is true.";
        let expected = [(0, Answer::Open), (1, Answer::Open), (2, Answer::Attack), (11, Answer::Holds)];
        assert_eq!(read_proverif(export, output), expected.into());
    }

    #[test]
    fn a_bounded_claim_of_scyther_is_open() {
        let export = "claim_g1(A,Secret,N);\nclaim_g2(A,Alive,B);\nclaim_g3(B,Secret,N);\nclaim_g4(B,Alive,A);";
        let output = "claim\tP,A\tSecret_g1\tN\tOk\t[proof of correctness]\n\
            claim\tP,A\tAlive_g2\tB\tOk\t[no attack within bounds]\n\
            claim\tP,B\tSecret_g3\tN\tFail\t[at least 1 attack]\t[read the warnings for more information]";
        let expected = [(0, Answer::Holds), (1, Answer::Open), (2, Answer::Attack), (3, Answer::Open)];
        assert_eq!(read_scyther(export, output), expected.into());
    }
}
