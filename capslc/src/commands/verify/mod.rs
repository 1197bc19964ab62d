//! `capslc verify`: finds attacks and proves goals. `cil-search` shares all of it but the compiler.

mod watch;

use std::collections::BTreeSet;
use std::io;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use capslc_report::{Page, Report, Standing};
use cil::Spec;
use cil_search::{Options, Scenarios};

use crate::input::{Inputs, shown};
use crate::output::{Output, wants_colour};
use crate::process::{Error, Status};
use watch::Watch;

const EXAMPLES: &str = "\
Examples:
  capslc verify nspk.capsl                              check every goal
  capslc verify nspk.capsl --goal 13 --env open         only the goal on line 13, and no environment
  capslc verify nspk.capsl --format html -o nspk.html   draw the attacks
  capslc verify specs/*.capsl --runs 4 --format json    for a script

Exit status: 2 for an error in the input or the call; else 1 for an attack; else 3 for a goal that is not proved; else 0.";

/// Find attacks on a protocol's goals, or prove them
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Verify {
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    search: Search,
}

impl Verify {
    pub fn run(self) -> Result<Status, Error> {
        let specs = self.inputs.specs(true, &self.search.output)?;
        self.search.run(&specs, Input { path: shown(&self.inputs.files[0]), is_capsl: true })
    }
}

/// Where the specs were read from.
#[derive(Clone, Copy, Debug)]
pub struct Input<'a> {
    /// It stands for the file of a spec that does not name one.
    pub path: &'a Path,
    /// If so, the compiler has checked the axioms.
    pub is_capsl: bool,
}

/// What to search for, and how to show the results.
#[derive(Debug, clap::Args)]
pub struct Search {
    /// Look at no more than N runs, and let "no attack with up to N runs" pass
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    runs: Option<u16>,
    /// Let any variable but a role's own name take any value, to find type confusions
    #[arg(long)]
    untyped: bool,
    /// Check only this ENVIRONMENT, or only the open scenario
    #[arg(long = "env", value_name = "NAME|open")]
    environment: Option<String>,
    /// Check only the goal on this line
    #[arg(long, value_name = "LINE")]
    goal: Option<u32>,
    /// The time for each file. What is settled by then is reported
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = seconds)]
    timeout: Duration,
    /// Use at most N threads [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// How to show the results
    #[arg(long, default_value = "text")]
    format: Format,
    #[command(flatten)]
    pub output: Output,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    /// A table of verdicts, and each attack step by step
    Text,
    /// One object, for scripts
    Json,
    /// One self-contained page, with charts
    Html,
}

fn seconds(text: &str) -> Result<Duration, String> {
    const YEAR: f64 = 365.0 * 24.0 * 3600.0;
    let seconds = text.parse().ok().filter(|seconds| *seconds > 0.0 && *seconds <= YEAR);
    seconds.map(Duration::from_secs_f64).ok_or_else(|| format!("give a number of seconds above 0 and up to {YEAR}"))
}

impl Search {
    /// Checks the specs and writes the results.
    pub fn run(&self, specs: &[Spec], input: Input) -> Result<Status, Error> {
        let (specs, path) = (self.select(specs)?, input.path.to_string_lossy());
        let files: Vec<&str> =
            specs.iter().map(|spec| spec.arrows.first().map_or(&*path, |arrow| &arrow.source.file)).collect();
        let watch = Watch::new();
        let is_live = self.format == Format::Text && self.output.is_terminal();
        let (mut reports, mut failed, mut file_began) = (Vec::new(), false, Instant::now());
        for (index, (spec, &file)) in specs.iter().zip(&files).enumerate() {
            if index > 0 && files[index - 1] != file {
                file_began = Instant::now();
            }
            // The protocols of one file share its time, and each leaves what it does not use to the rest.
            let sharing = files[index..].iter().take_while(|&&other| other == file).count();
            let timeout = self.timeout.saturating_sub(file_began.elapsed()).div_f64(sharing as f64);
            let options = Options { compiled: input.is_capsl, timeout, ..self.options(&watch) };
            match check(spec, file, &options, &watch) {
                Ok(report) => {
                    if is_live {
                        let gap = if reports.is_empty() { "" } else { "\n" };
                        self.output.write(&format!("{gap}{}", capslc_report::text(&report, self.page())))?;
                    }
                    reports.push(report);
                }
                Err(error) => {
                    Error::new(format!("{file}: {error}")).report();
                    failed = true;
                }
            }
        }
        if failed {
            return Err(Error::Reported);
        }
        if !is_live {
            self.output.write(&self.render(&reports))?;
        }
        Ok(match reports.iter().map(Report::standing).max().unwrap_or_default() {
            Standing::Passed => Status::Success,
            Standing::Unsettled => Status::Unsettled,
            Standing::Attacked => Status::Failure,
        })
    }

    /// The specs that have the environment and the goal that were asked for.
    fn select<'s>(&self, specs: &'s [Spec]) -> Result<Vec<&'s Spec>, Error> {
        let mut specs: Vec<&Spec> = specs.iter().collect();
        if let Scenarios::Environment(wanted) = self.scenarios() {
            let names = specs.iter().flat_map(|spec| &spec.environments).map(|environment| environment.name.as_str());
            let choices = ["open"].into_iter().chain(names).collect::<Vec<_>>().join(", ");
            specs.retain(|spec| spec.environments.iter().any(|environment| environment.name == wanted));
            if specs.is_empty() {
                return Err(Error::new(format!("there is no environment `{wanted}`; --env takes one of: {choices}")));
            }
        }
        if let Some(wanted) = self.goal {
            let lines_of = |spec: &'s Spec| spec.goals.iter().filter_map(|goal| Some(goal.source.as_ref()?.line));
            let lines: BTreeSet<u32> = specs.iter().copied().flat_map(lines_of).collect();
            specs.retain(|spec| lines_of(spec).any(|line| line == wanted));
            if specs.is_empty() {
                let lines = lines.iter().map(u32::to_string).collect::<Vec<_>>().join(", ");
                let hint = if lines.is_empty() {
                    ", or on any other".into()
                } else {
                    format!("; --goal takes one of: {lines}")
                };
                return Err(Error::new(format!("no goal starts on line {wanted}{hint}")));
            }
        }
        Ok(specs)
    }

    fn scenarios(&self) -> Scenarios {
        match self.environment.as_deref() {
            None => Scenarios::All,
            Some("open") => Scenarios::Open,
            Some(name) => Scenarios::Environment(name.into()),
        }
    }

    fn options(&self, watch: &Watch) -> Options {
        Options {
            runs: self.runs.map(usize::from),
            untyped: self.untyped,
            scenarios: self.scenarios(),
            line: self.goal,
            jobs: self.jobs.map_or(0, usize::from),
            monitor: Arc::new(watch.monitor()),
            ..Options::default()
        }
    }

    fn render(&self, reports: &[Report]) -> String {
        match self.format {
            Format::Text => {
                reports.iter().map(|it| capslc_report::text(it, self.page())).collect::<Vec<_>>().join("\n")
            }
            Format::Json => capslc_report::json(reports),
            Format::Html => capslc_report::html(reports),
        }
    }

    fn page(&self) -> Page {
        if self.output.is_terminal() {
            Page { columns: console::Term::stdout().size().1.into(), colour: wants_colour(io::stdout()) }
        } else {
            Page::default()
        }
    }
}

fn check(spec: &Spec, file: &str, options: &Options, watch: &Watch) -> Result<Report, cil_search::Error> {
    let outcome = watch.showing_progress(&spec.name, &options.monitor, || cil_search::verify(spec, options))?;
    Ok(Report::new(file, spec, &outcome, options.untyped)?)
}
