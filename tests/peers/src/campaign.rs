//! The mutation campaign: capslc and its peers judge the same mutants, and must never contradict each other.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use cil::Spec;
use fastrand::Rng;

use crate::measure::{Runner, command};
use crate::ours::Verdict;
use crate::peer::Peer;
use crate::{Answer, library, mutate, ours};

/// The mutations in a row that may give nothing new that compiles, before the protocols count as used up.
const PATIENCE: usize = 10_000;

#[derive(Debug, clap::Args)]
pub struct Options {
    /// The protocols to mutate [default: the classic, features, pitfalls and modern shelves]
    files: Vec<PathBuf>,
    /// The number of different mutants that compile
    #[arg(long, default_value_t = 300)]
    count: usize,
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Ask this command first, with the file as its last argument. It prints `LINE ROLE TOOL:VERDICT...` for each goal,
    /// or fails if it does not apply; the exports are used then
    #[arg(long, value_name = "COMMAND")]
    oracle: Option<String>,
    /// The CPU seconds for each run of a tool
    #[arg(long, value_name = "SECONDS", default_value_t = 1)]
    limit: u64,
    /// Scyther's bound on runs
    #[arg(long, default_value_t = 3)]
    runs: usize,
    /// Where to keep the mutants that need a look
    #[arg(long, value_name = "DIR", default_value = "target/mutants")]
    keep: PathBuf,
    #[command(flatten)]
    binary: ours::Binary,
}

/// A judge's name, and its answer for the goal at a line and role.
type Opinion = (String, (u32, String), Answer);

/// The mutants that a judge took, and its settled goals.
#[derive(Default)]
struct Score {
    mutants: usize,
    agreed: usize,
    contradicted: usize,
    /// Those that capslc left open.
    alone: usize,
}

struct Campaign<'a> {
    runner: &'a Runner,
    options: &'a Options,
    capslc: PathBuf,
    peers: Vec<Peer>,
    /// By judge.
    scores: BTreeMap<String, Score>,
    verdicts: BTreeMap<String, usize>,
    /// The mutants on which a tool failed.
    failures: usize,
}

/// Returns whether no tool failed or contradicted another.
pub fn run(runner: &Runner, options: &Options) -> Result<bool> {
    let (peers, capslc) = (Peer::installed(), options.binary.find()?);
    ensure!(!peers.is_empty() || options.oracle.is_some(), "neither proverif nor scyther is on PATH");
    let mut files = options.files.clone();
    if files.is_empty() {
        files = library::shelves(&["classic", "features", "pitfalls", "modern"])?;
    }
    let texts = files.iter().map(fs::read_to_string).collect::<Result<Vec<_>, _>>()?;
    fs::create_dir_all(&options.keep)?;

    let (scores, verdicts) = Default::default();
    let mut campaign = Campaign { runner, options, capslc, peers, scores, verdicts, failures: 0 };
    let (mut rng, mut seen) = (Rng::with_seed(options.seed), BTreeSet::from_iter(texts.iter().cloned()));
    let (mut judged, mut misses) = (0, 0);
    while judged < options.count && misses < PATIENCE {
        let which = rng.usize(..files.len());
        let mutant = (0..rng.u8(1..=3)).try_fold(texts[which].clone(), |text, _| mutate::mutate(&text, &mut rng));
        let mutant = mutant.filter(|mutant| seen.insert(mutant.clone()));
        let spec = mutant.clone().and_then(|mutant| library::compile(&files[which], mutant).ok());
        let Some((mutant, spec)) = mutant.zip(spec.filter(|spec| !spec.goals.is_empty())) else {
            misses += 1;
            continue;
        };
        (judged, misses) = (judged + 1, 0);
        let file = options.keep.join(format!("{}_{}_{judged}.capsl", library::stem(&files[which]), options.seed));
        fs::write(&file, mutant)?;
        let needs_a_look = campaign.judge(&file, &files[which], &spec).unwrap_or_else(|error| {
            println!("failure\t{}\t{}", file.display(), cil::names::one_line(&format!("{error:#}")));
            campaign.failures += 1;
            true
        });
        if !needs_a_look {
            fs::remove_file(file)?;
        }
    }
    campaign.summarize(judged);
    Ok(campaign.failures == 0 && campaign.scores.values().all(|score| score.contradicted == 0))
}

impl Campaign<'_> {
    /// Prints each goal on which a judge contradicts capslc or knows more, and returns whether there is one.
    fn judge(&mut self, file: &Path, original: &Path, spec: &Spec) -> Result<bool> {
        let (imports, limit) = (original.parent().unwrap_or(original).join("."), self.options.limit.to_string());
        let imports = imports.to_string_lossy();
        let args = ["verify", "--env", "open", "--format", "json", "--timeout", &limit, "-I", &imports];
        let verdicts = ours::verdicts(file, &self.runner.run(&command(&self.capslc, &args, file), ours::LIMIT)?)?;
        verdicts.iter().for_each(|it| *self.verdicts.entry(it.verdict.clone()).or_default() += 1);

        let opinions = match self.ask_oracle(file)? {
            Some(opinions) => opinions,
            None => self.ask_peers(spec)?,
        };
        for judge in opinions.iter().map(|(judge, ..)| judge).collect::<BTreeSet<_>>() {
            self.scores.entry(judge.clone()).or_default().mutants += 1;
        }
        let mut needs_a_look = false;
        for (judge, (line, role), theirs) in opinions.into_iter().filter(|(.., answer)| answer.is_settled()) {
            let mut matching = verdicts.iter().filter(|it| it.line == line && it.role == role);
            let (Some(own), None) = (matching.next(), matching.next()) else { continue };
            let score = self.scores.entry(judge.clone()).or_default();
            let (count, finding) = match Answer::of(&own.verdict) {
                answer if answer == theirs => (&mut score.agreed, None),
                Answer::Open => (&mut score.alone, Some("unsettled")),
                _ => (&mut score.contradicted, Some("contradiction")),
            };
            *count += 1;
            if let Some(finding) = finding {
                let (file, Verdict { goal, verdict, .. }) = (file.display(), own);
                println!("{finding}\t{file}:{line}\t{goal} for {role}\tcapslc:{verdict}\t{judge}:{theirs:?}");
                needs_a_look = true;
            }
        }
        Ok(needs_a_look)
    }

    fn ask_oracle(&self, file: &Path) -> Result<Option<Vec<Opinion>>> {
        let words: Vec<_> = self.options.oracle.iter().flat_map(|oracle| oracle.split_whitespace()).collect();
        let Some((program, args)) = words.split_first() else { return Ok(None) };
        let finished = self.runner.run(&command(program, args, file), self.options.limit)?;
        let row = |row: &str| {
            let mut columns = row.split_whitespace();
            let place = (columns.next()?.parse().ok()?, columns.next()?.to_owned());
            let opinion = |(tool, verdict)| (format!("{tool} by oracle"), place.clone(), Answer::of(verdict));
            Some(columns.filter_map(|column| column.split_once(':')).map(opinion).collect::<Vec<_>>())
        };
        Ok((finished.usage.status == Some(0)).then(|| finished.stdout.lines().filter_map(row).flatten().collect()))
    }

    fn ask_peers(&self, spec: &Spec) -> Result<Vec<Opinion>> {
        let mut opinions = Vec::new();
        for peer in &self.peers {
            let Ok(export) = peer.export(spec) else { continue };
            let run = |command: &[_]| self.runner.run(command, self.options.limit);
            let reply = peer.ask(&export, &peer.settings(self.options.runs)[0], run)?;
            let judge = format!("{} by export", peer.program());
            opinions
                .extend(reply.answers.into_iter().map(|(goal, it)| (judge.clone(), library::place(spec, goal), it)));
        }
        Ok(opinions)
    }

    fn summarize(&self, mutants: usize) {
        let verdicts: Vec<_> = self.verdicts.iter().map(|(verdict, count)| format!("{count} {verdict}")).collect();
        println!("\n{mutants} mutants from seed {}. capslc: {}.\n", self.options.seed, verdicts.join(", "));
        println!(
            "| judge | mutants | goals agreed | contradicted | settled by the judge alone |\n|---|--:|--:|--:|--:|"
        );
        for (judge, Score { mutants, agreed, contradicted, alone }) in &self.scores {
            println!("| {judge} | {mutants} | {agreed} | {contradicted} | {alone} |");
        }
    }
}
