//! One protocol, measured in capslc and in each peer at its best setting.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use cil::export::Export;

use super::Bench;
use super::table::{Table, millis, times};
use crate::measure::Usage;
use crate::ours::Verdict;
use crate::peer::Peer;
use crate::{Answer, library};

#[derive(Clone)]
pub struct Score {
    pub usage: Usage,
    pub settled: usize,
    /// The goals that the tool was given.
    pub goals: usize,
}

impl Score {
    pub fn ours(verdicts: &[Verdict], usage: Usage) -> Score {
        let settled = verdicts.iter().filter(|it| Answer::of(&it.verdict).is_settled()).count();
        Score { usage, settled, goals: verdicts.len() }
    }

    pub fn fraction(&self) -> String {
        format!("{}/{}", self.settled, self.goals)
    }

    pub fn cells(&self) -> [String; 3] {
        let cpu = format!("{}{}", if self.usage.timed_out { ">" } else { "" }, millis(self.usage.cpu));
        [cpu, format!("{:.1}", self.usage.megabytes), self.fraction()]
    }
}

#[derive(Clone)]
pub struct Comparison {
    pub name: String,
    pub ours: Score,
    /// The peers that can express the protocol and some goal of it.
    pub peers: BTreeMap<Peer, Score>,
}

impl Comparison {
    /// The least CPU time of a peer, whatever it settled in that time.
    pub fn faster_peer(&self) -> Option<f64> {
        self.peers.values().map(|score| score.usage.cpu).min_by(f64::total_cmp)
    }

    pub fn ratio(&self) -> Option<f64> {
        Some(self.faster_peer()? / self.ours.usage.cpu)
    }
}

impl Bench<'_> {
    pub(super) fn comparison_table(&self, title: &str) -> Table {
        let tools = ["capslc"].into_iter().chain(self.peers.iter().map(|peer| peer.program()));
        let columns: Vec<_> = tools.flat_map(|tool| [format!("{tool} ms"), "MB".into(), "settled".into()]).collect();
        let columns: Vec<_> = columns.iter().map(String::as_str).collect();
        Table::new(title, &[&["protocol"], &columns[..], &["faster peer / capslc"]].concat())
    }

    /// Measures the open scenario, and prints a row.
    pub(super) fn compare(
        &self,
        table: &Table,
        file: &Path,
        peers: &[Peer],
        runs: usize,
        limit: u64,
    ) -> Result<Comparison> {
        let (spec, ours) = (library::load(file)?, self.verify(file, &["--env", "open"])?);
        let mut comparison = Comparison { name: library::stem(file), ours, peers: BTreeMap::new() };
        for &peer in peers {
            let Ok(export) = peer.export(&spec) else { continue };
            comparison.peers.extend(self.best(peer, &export, runs, limit)?.map(|score| (peer, score)));
        }
        let cells = |peer| comparison.peers.get(peer).map_or_else(|| ["-"; 3].map(String::from), Score::cells);
        let mut row = vec![comparison.name.clone()];
        row.extend(comparison.ours.cells().into_iter().chain(self.peers.iter().flat_map(cells)));
        row.push(comparison.ratio().map_or("-".into(), times));
        table.row(&row);
        Ok(comparison)
    }

    /// The setting that settles most, and among those the fastest. Only its own time counts.
    fn best(&self, peer: Peer, export: &Export, runs: usize, mut limit: u64) -> Result<Option<Score>> {
        let mut scores: Vec<Score> = Vec::new();
        for setting in peer.settings(runs) {
            if peer == Peer::Scyther && scores.len() == 2 && scores.iter().all(|score| score.usage.timed_out) {
                break;
            }
            let reply = peer.ask(export, &setting, |command| self.runner.time(command, limit))?;
            let score = Score { usage: reply.usage, settled: reply.settled(), goals: reply.answers.len() };
            if score.settled == score.goals {
                limit = limit.min(score.usage.cpu as u64 + 1);
            }
            scores.push(score);
        }
        let best = scores.into_iter().min_by_key(|score| (Reverse(score.settled), (score.usage.cpu * 1e6) as u64));
        Ok(best.filter(|score| score.goals > 0))
    }
}
