//! Two threads against one, by the clock, on work that takes one thread over a second.

use std::ops::RangeInclusive;
use std::path::Path;

use anyhow::Result;

use super::Bench;
use super::table::{Table, millis, times};
use crate::families::FAMILIES;
use crate::measure::{Finished, command};
use crate::{library, ours};

/// Classic protocols that are hard with `--untyped`, each with whether only its first goal is checked.
const UNTYPED: [(&str, bool); 2] = [("kerberos_v5", false), ("encrypted_key_exchange", true)];

/// The bounds that are tried on those.
const RUNS: RangeInclusive<usize> = 3..=20;

/// The fastest of this many runs counts, since other work can only slow one down.
const REPEATS: usize = 3;

impl Bench<'_> {
    pub(super) fn threads(&mut self) -> Result<()> {
        let table = Table::new("Threads", &["work", "one thread, clock ms", "two threads", "ratio", "same output"]);
        let mut results = Vec::new();
        for family in FAMILIES.iter().filter(|family| self.wants(family.name)) {
            let sizes = family.sizes.iter().chain(family.larger);
            let mut members = sizes.map(|&size| {
                let name = format!("{}_{size}", family.name);
                self.race(&table, &name, &self.generate(&name, &(family.text)(size))?, &[])
            });
            results.extend(members.find_map(Result::transpose).transpose()?);
        }
        for (protocol, is_one_goal) in UNTYPED.into_iter().filter(|(protocol, _)| self.wants(protocol)) {
            let file = library::folder("classic").join(format!("{protocol}.capsl"));
            let line = library::place(&library::load(&file)?, 0).0;
            let goal = if is_one_goal { format!(" --goal {line}") } else { String::new() };
            let mut bounds = RUNS.map(|runs| {
                let flags = format!("--untyped --runs {runs}{goal}");
                self.race(&table, &format!("{protocol} `{flags}`"), &file, &Vec::from_iter(flags.split(' ')))
            });
            results.extend(bounds.find_map(Result::transpose).transpose()?);
        }
        self.note("two threads", if results.is_empty() { "nothing takes a second".into() } else { results.join("; ") });
        Ok(())
    }

    /// Prints a row and returns its gist, unless one thread needs under a second.
    fn race(&self, table: &Table, name: &str, file: &Path, flags: &[&str]) -> Result<Option<String>> {
        let timeout = ours::LIMIT.to_string();
        let run = |jobs| {
            let args = [&["verify", "--timeout", &timeout, "--jobs", jobs], flags].concat();
            self.runner.run(&command(&self.capslc, &args, file), ours::LIMIT)
        };
        let mut one = run("1")?;
        if one.usage.cpu < 1.0 {
            return Ok(None);
        }
        let mut two = run("2")?;
        let faster = |a: Finished, b: Finished| if b.usage.wall < a.usage.wall { b } else { a };
        for _ in 1..REPEATS {
            (one, two) = (faster(one, run("1")?), faster(two, run("2")?));
        }
        let (ratio, is_same) = (times(one.usage.wall / two.usage.wall), one.stdout == two.stdout);
        table.row(&[name, &millis(one.usage.wall), &millis(two.usage.wall), &ratio, &is_same.to_string()]);
        Ok(Some(format!("{ratio} on {name}{}", if is_same { "" } else { ", with other output" })))
    }
}
