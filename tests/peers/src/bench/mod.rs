//! The benchmark. `docs/performance.md` has its method.

mod compare;
mod paths;
mod table;
mod threads;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::ValueEnum;
use tempfile::TempDir;

use self::compare::{Comparison, Score};
use self::table::{Table, millis, times};
use crate::families::{self, FAMILIES, Family, SCENARIOS};
use crate::measure::{Runner, command};
use crate::peer::Peer;
use crate::{library, ours};

/// Scyther's own bound on runs.
const RUNS: usize = 5;

/// ProVerif gets a multiple of the limit on the modern protocols, and both peers on the generated ones.
const MODERN_PATIENCE: u64 = 5;
const FAMILY_PATIENCE: u64 = 3;

#[derive(Debug, clap::Args)]
pub struct Options {
    /// The parts to run [default: all]
    parts: Vec<Part>,
    /// Only the protocols whose names contain this
    #[arg(long, value_name = "TEXT", default_value = "")]
    only: String,
    /// Take the shelves, such as `classic` and `modern`, from this folder instead of the library
    #[arg(long, value_name = "DIR")]
    specs: Option<PathBuf>,
    /// The CPU seconds for each run of a peer; three times as many on generated protocols, and five times for
    /// ProVerif on modern ones
    #[arg(long, value_name = "SECONDS", default_value_t = 2)]
    limit: u64,
    /// Measure capslc alone
    #[arg(long)]
    no_peers: bool,
    #[command(flatten)]
    binary: ours::Binary,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
enum Part {
    Classic,
    Modern,
    Settled,
    Families,
    Environments,
    Threads,
    Paths,
}

struct Bench<'a> {
    runner: &'a Runner,
    options: &'a Options,
    capslc: PathBuf,
    peers: Vec<Peer>,
    scratch: TempDir,
    /// The CPU seconds of a process that does nothing.
    empty: f64,
    /// The headline figures, each with what it measures.
    summary: Vec<[String; 2]>,
}

pub fn run(runner: &Runner, options: &Options) -> Result<()> {
    let peers = if options.no_peers { Vec::new() } else { Peer::installed() };
    let empty = runner.time(&["true".into()], 1)?.usage;
    let (capslc, scratch) = (options.binary.find()?, tempfile::tempdir()?);
    let mut bench = Bench { runner, options, capslc, peers, scratch, empty: empty.cpu, summary: Vec::new() };
    bench.note("an empty process", format!("{} ms, {:.1} MB", millis(empty.cpu), empty.megabytes));
    for part in Part::value_variants().iter().filter(|part| options.parts.is_empty() || options.parts.contains(part)) {
        match part {
            Part::Classic => bench.classic(),
            Part::Modern => bench.modern(),
            Part::Settled => bench.settled(),
            Part::Families => bench.families(),
            Part::Environments => bench.environments(),
            Part::Threads => bench.threads(),
            Part::Paths => bench.paths(),
        }?;
    }
    let table = Table::new("Summary", &["work", "result"]);
    bench.summary.iter().for_each(|row| table.row(row));
    Ok(())
}

impl Bench<'_> {
    fn note(&mut self, work: impl Into<String>, result: String) {
        self.summary.push([work.into(), result]);
    }

    fn wants(&self, name: &str) -> bool {
        name.contains(&self.options.only)
    }

    fn shelves(&self, names: &[&str]) -> Result<Vec<PathBuf>> {
        let folder = |name| self.options.specs.as_ref().map_or_else(|| library::folder(name), |specs| specs.join(name));
        let files = names.iter().map(|&name| library::files_in(&folder(name))).collect::<Result<Vec<_>>>()?;
        Ok(files.into_iter().flatten().filter(|file| self.wants(&library::stem(file))).collect())
    }

    fn generate(&self, name: &str, text: &str) -> Result<PathBuf> {
        let file = self.scratch.path().join(format!("{name}.capsl"));
        fs::write(&file, text)?;
        Ok(file)
    }

    fn verify(&self, file: &Path, flags: &[&str]) -> Result<Score> {
        let command = command(&self.capslc, &[&["verify", "--format", "json"], flags].concat(), file);
        let finished = self.runner.time(&command, ours::LIMIT)?;
        Ok(Score::ours(&ours::verdicts(file, &finished)?, finished.usage))
    }

    fn compare_shelf(&self, title: &str, shelf: &str, limit: impl Fn(Peer) -> u64) -> Result<Vec<Comparison>> {
        let table = self.comparison_table(title);
        let compare = |file: &PathBuf| self.compare(&table, file, &self.peers, RUNS, &limit);
        self.shelves(&[shelf])?.iter().map(compare).collect()
    }

    fn classic(&mut self) -> Result<()> {
        let all = self.compare_shelf("Classic protocols", "classic", |_| self.options.limit)?;
        self.note("classic goals settled by capslc", share(all.iter().map(|it| &it.ours)));
        for peer in self.peers.clone() {
            let pairs: Vec<_> = all.iter().filter_map(|it| Some((&it.ours, it.peers.get(&peer)?))).collect();
            let net = |score: &Score| (score.usage.cpu - self.empty).max(0.0);
            let (ours, theirs) = pairs.iter().fold((0.0, 0.0), |sum, (a, b)| (sum.0 + net(a), sum.1 + net(b)));
            let late = pairs.iter().filter(|(_, theirs)| theirs.usage.timed_out).count();
            let totals = format!("{} ms against {} ms, with {late} time-outs", millis(ours), millis(theirs));
            self.note(format!("classic goals settled by {peer:?}"), share(pairs.iter().map(|pair| pair.1)));
            let work = format!("net CPU on the {} classic protocols that {peer:?} takes", pairs.len());
            self.note(work, format!("{}: {totals}", times(theirs / ours)));
        }
        let is_fast = |it: &Comparison| it.ours.usage.cpu < 0.0025 || it.ratio().is_some_and(|ratio| ratio >= 2.0);
        self.note("classic protocols at 2x the faster peer, or under 2.5 ms", tally(&all, is_fast));
        let peak = all.iter().map(|it| it.ours.usage.megabytes).fold(0.0, f64::max);
        self.note("most memory on a classic protocol", format!("{peak:.1} MB"));
        self.note_memory("classic", &all);
        Ok(())
    }

    fn modern(&mut self) -> Result<()> {
        let limit = |peer| self.options.limit * if peer == Peer::ProVerif { MODERN_PATIENCE } else { 1 };
        let all = self.compare_shelf("Modern protocols", "modern", limit)?;
        let is_fast = |it: &Comparison| {
            let cpu = it.ours.usage.cpu;
            cpu < 1.0 && it.peers.get(&Peer::ProVerif).is_none_or(|theirs| theirs.usage.cpu >= 10.0 * cpu)
        };
        self.note("modern protocols under 1 s, and at 10x ProVerif where it ran", tally(&all, is_fast));
        let proverif: Vec<_> = all.iter().filter_map(|it| it.peers.get(&Peer::ProVerif)).collect();
        if !proverif.is_empty() {
            self.note("modern goals settled by ProVerif", share(proverif.into_iter()));
        }
        self.note_memory("modern", &all);
        Ok(())
    }

    fn note_memory(&mut self, shelf: &str, all: &[Comparison]) {
        let compared: Vec<_> = all.iter().filter(|it| it.peers.contains_key(&Peer::ProVerif)).collect();
        let is_smaller = |it: &Comparison| it.ours.usage.megabytes < it.peers[&Peer::ProVerif].usage.megabytes;
        if !compared.is_empty() {
            self.note(format!("{shelf} protocols in less memory than ProVerif"), tally(compared, is_smaller));
        }
    }

    fn settled(&mut self) -> Result<()> {
        let table = Table::new("Protocols with goals that capslc leaves open", &["protocol", "ms", "settled"]);
        let mut scores = Vec::new();
        for file in self.shelves(&["features", "pitfalls", "modern"])? {
            let score = self.verify(&file, &[])?;
            if !score.is_complete() {
                table.row(&[library::stem(&file), millis(score.usage.cpu), score.fraction()]);
            }
            scores.push(score);
        }
        self.note("goals of features, pitfalls and modern settled by capslc", share(scores.iter()));
        Ok(())
    }

    /// A peer that runs out of time is not asked about the larger members.
    fn families(&mut self) -> Result<()> {
        for family in FAMILIES.iter().filter(|family| self.options.only.is_empty() || family.name == self.options.only)
        {
            let (table, mut peers, mut all) =
                (self.comparison_table(&format!("Family {}", family.name)), self.peers.clone(), Vec::new());
            for &size in family.sizes {
                let file = self.generate(&format!("{}_{size}", family.name), &(family.text)(size))?;
                let runs = RUNS.max((family.runs)(size));
                let comparison = self.compare(&table, &file, &peers, runs, |_| FAMILY_PATIENCE * self.options.limit)?;
                peers.retain(|peer| comparison.peers.get(peer).is_some_and(|score| !score.usage.timed_out));
                all.push((size, comparison));
            }
            let Some((size, last)) = all.last() else { continue };
            let growth = self.growth(family, *size, &last.ours)?;
            let slow = all.iter().filter(|(_, it)| it.faster_peer().is_some_and(|cpu| cpu > 0.1));
            let least = slow.filter_map(|(_, it)| it.ratio()).min_by(f64::total_cmp);
            let least = least
                .map_or(String::new(), |it| format!("; at least {} where the faster peer needs over 0.1 s", times(it)));
            let cost = format!("{} ms, {} settled, {growth}", millis(last.ours.usage.cpu), last.ours.fraction());
            self.note(format!("{} at {size}", family.name), cost + &least);
        }
        Ok(())
    }

    /// How capslc's time grows from a member of a family to one that is too large for the peers.
    fn growth(&self, family: &Family, size: usize, score: &Score) -> Result<String> {
        let large = family.larger[1];
        let file = self.generate(&format!("{}_{large}", family.name), &(family.text)(large))?;
        let cpu = self.verify(&file, &[])?.usage.cpu;
        let exponent = ((cpu - self.empty) / (score.usage.cpu - self.empty)).log(large as f64 / size as f64);
        Ok(format!("growing as n^{exponent:.1} to {} ms at {large}", millis(cpu)))
    }

    fn environments(&mut self) -> Result<()> {
        let table = Table::new("Environments", &["protocol", "agents", "ms", "MB", "settled"]);
        let mut scores = Vec::new();
        for protocol in SCENARIOS.0.into_iter().filter(|protocol| self.wants(protocol)) {
            for &agents in SCENARIOS.1 {
                let file = self.generate(protocol, &families::crowd(protocol, agents)?)?;
                let score = self.verify(&file, &["--env", families::ENVIRONMENT])?;
                table.row(&[&[protocol.into(), agents.to_string()], &score.cells()[..]].concat());
                scores.push(score);
            }
        }
        let slowest = scores.iter().map(|score| score.usage.cpu).fold(0.0, f64::max);
        self.note(
            "environments of 2 to 12 agents",
            format!("{} ms at most, {} settled", millis(slowest), share(scores.iter())),
        );
        Ok(())
    }
}

fn share<'s>(scores: impl Iterator<Item = &'s Score>) -> String {
    let (settled, goals) = scores.fold((0, 0), |sum, score| (sum.0 + score.settled, sum.1 + score.goals));
    format!("{settled} of {goals} ({:.1}%)", 100.0 * settled as f64 / goals.max(1) as f64)
}

/// How many protocols pass a test, and the names of the others.
fn tally<'c>(all: impl IntoIterator<Item = &'c Comparison>, passes: impl Fn(&Comparison) -> bool) -> String {
    let (passed, others): (Vec<_>, Vec<_>) = all.into_iter().partition(|it| passes(it));
    let names: Vec<_> = others.iter().map(|it| it.name.as_str()).collect();
    let but = if names.is_empty() { String::new() } else { format!("; not {}", names.join(", ")) };
    format!("{} of {}{but}", passed.len(), passed.len() + others.len())
}
