//! One protocol, measured in capslc and in each peer at its best setting.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use cil::Spec;

use super::Bench;
use super::table::{Table, millis, times};
use crate::measure::Usage;
use crate::ours::Verdict;
use crate::peer::{Outcome, Peer, Setting};
use crate::{Answer, library};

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

    pub fn is_complete(&self) -> bool {
        self.settled == self.goals
    }

    /// The better of two settles more, or else is faster.
    fn better(self, other: Score) -> Score {
        let is_better = (other.settled, -other.usage.cpu) > (self.settled, -self.usage.cpu);
        if is_better { other } else { self }
    }

    /// The seconds within which another way of asking must end to be better.
    fn to_beat(&self, limit: u64) -> f64 {
        if self.is_complete() { self.usage.cpu } else { limit as f64 }
    }

    pub fn fraction(&self) -> String {
        format!("{}/{}", self.settled, self.goals)
    }

    pub fn cells(&self) -> [String; 3] {
        let cpu = format!("{}{}", if self.usage.timed_out { ">" } else { "" }, millis(self.usage.cpu));
        [cpu, format!("{:.1}", self.usage.megabytes), self.fraction()]
    }
}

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
        limit: impl Fn(Peer) -> u64,
    ) -> Result<Comparison> {
        let (spec, ours) = (library::load(file)?, self.verify(file, &["--env", "open"])?);
        let mut comparison = Comparison { name: library::stem(file), ours, peers: BTreeMap::new() };
        for &peer in peers {
            comparison.peers.extend(self.best(peer, &spec, runs, limit(peer))?.map(|score| (peer, score)));
        }
        let cells = |peer| comparison.peers.get(peer).map_or_else(|| ["-"; 3].map(String::from), Score::cells);
        let mut row = vec![comparison.name.clone()];
        row.extend(comparison.ours.cells().into_iter().chain(self.peers.iter().flat_map(cells)));
        row.push(comparison.ratio().map_or("-".into(), times));
        table.row(&row);
        Ok(comparison)
    }

    /// The best of the ways to ask a peer, unless it can express no goal. Only the time of that way counts.
    fn best(&self, peer: Peer, spec: &Spec, runs: usize, limit: u64) -> Result<Option<Score>> {
        let settings = peer.settings(runs);
        let Some(mut best) = self.ask(peer, spec, &settings[0], limit)? else { return Ok(None) };
        for setting in &settings[1..] {
            if setting.after.is_none_or(|after| after == Outcome::of(best.is_complete(), &best.usage)) {
                let score = self.ask(peer, spec, setting, best.to_beat(limit).ceil() as u64)?;
                best = score.into_iter().fold(best, Score::better);
            }
        }
        let last = match peer {
            Peer::ProVerif => self.ask_apart(peer, spec, &settings[0], best.to_beat(limit))?,
            Peer::Scyther if best.usage.timed_out => {
                let score = self.ask(peer, spec, &settings[0].with_timer(limit), limit + 1)?;
                score.map(|score| Score { usage: best.usage, ..score })
            }
            Peer::Scyther => None,
        };
        Ok(Some(last.into_iter().fold(best, Score::better)))
    }

    fn ask(&self, peer: Peer, spec: &Spec, setting: &Setting, limit: u64) -> Result<Option<Score>> {
        let Ok(export) = peer.export(spec) else { return Ok(None) };
        let reply = peer.ask(&export, setting, |command| self.runner.time(command, limit))?;
        let score = Score { usage: reply.usage, settled: reply.settled(), goals: reply.answers.len() };
        Ok((score.goals > 0).then_some(score))
    }

    /// Gives each goal an export and a process of its own. They have so many seconds in all, and each an equal share.
    fn ask_apart(&self, peer: Peer, spec: &Spec, setting: &Setting, seconds: f64) -> Result<Option<Score>> {
        let mut total = Score { usage: Usage::default(), settled: 0, goals: 0 };
        let share = (seconds / spec.goals.len() as f64).ceil() as u64;
        for goal in &spec.goals {
            let alone = Spec { goals: vec![goal.clone()], ..spec.clone() };
            let Some(Score { usage, settled, goals }) = self.ask(peer, &alone, setting, share)? else { continue };
            (total.settled, total.goals) = (total.settled + settled, total.goals + goals);
            total.usage.cpu += usage.cpu;
            total.usage.megabytes = total.usage.megabytes.max(usage.megabytes);
            total.usage.timed_out |= usage.timed_out;
            if total.usage.cpu > seconds {
                return Ok(None);
            }
        }
        Ok(Some(total))
    }
}
