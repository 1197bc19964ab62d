//! The commands other than a plain `verify`, on a small input and on large ones.

use std::ffi::OsString;
use std::fs;
use std::path::Path;

use anyhow::Result;

use super::Bench;
use super::table::{Table, millis};
use crate::measure::command;
use crate::{families, ours};

const FORMS: [&str; 3] = ["cil", "json", "yaml"];
const TARGETS: [&str; 5] = ["maude", "pvs", "npa", "proverif", "scyther"];

impl Bench<'_> {
    pub(super) fn paths(&mut self) -> Result<()> {
        let inputs = [("nsl_2", families::nsl(2)), ("nsl_12", families::nsl(12)), ("chain_100", families::chain(100))];
        let mut rows: Vec<Vec<String>> = Vec::new();
        let mut slowest = (0.0, String::new());
        for (name, text) in &inputs {
            let file = self.generate(name, text)?;
            for (index, (title, command)) in self.commands(&file)?.into_iter().enumerate() {
                let usage = self.runner.time(&command, ours::LIMIT)?.usage;
                if usage.cpu > slowest.0 {
                    slowest = (usage.cpu, format!("{title} on {name}"));
                }
                if index == rows.len() {
                    rows.push(vec![title]);
                }
                rows[index].push(if matches!(usage.status, Some(0 | 1 | 3)) {
                    millis(usage.cpu)
                } else {
                    "fails".into()
                });
            }
        }
        let table = Table::new("Other paths, in ms", &[&["command"][..], &inputs.map(|(name, _)| name)].concat());
        rows.iter().for_each(|row| table.row(row));
        self.note("slowest other path", format!("{} ms: {}", millis(slowest.0), slowest.1));
        Ok(())
    }

    fn commands(&self, file: &Path) -> Result<Vec<(String, Vec<OsString>)>> {
        let capslc = |args: &[&str]| (format!("`capslc {}`", args.join(" ")), command(&self.capslc, args, file));
        let mut commands = vec![capslc(&["check"]), capslc(&["verify"])];
        commands.extend([capslc(&["verify", "--untyped", "--runs", "3"]), capslc(&["verify", "--untyped"])]);
        commands.extend(FORMS.iter().chain(&TARGETS).map(|form| capslc(&["--emit", form])));
        for form in FORMS {
            let compiled = file.with_extension(form);
            fs::write(&compiled, self.runner.run(&capslc(&["--emit", form]).1, ours::LIMIT)?.stdout)?;
            for reader in ["cil2proverif", "cil-search"] {
                let program = self.capslc.with_file_name(reader);
                commands.push((format!("`{reader}` on {form}"), command(program, &[], &compiled)));
            }
        }
        Ok(commands)
    }
}
