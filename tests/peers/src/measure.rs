//! The CPU time and peak memory of one process.
//!
//! Linux counts the memory of a parent in the peak of the child that it starts. So a new, small copy of this program
//! starts each tool. It also limits the tool's CPU time, which unlike a clock does not depend on the machine's load.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result};
use nix::sys::resource::{Resource, UsageWho, getrusage, setrlimit};
use nix::sys::time::TimeValLike;
use serde::{Deserialize, Serialize};

/// A short measurement is repeated, up to this many times and this much CPU time.
const REPEATS: (usize, f64) = (15, 0.1);

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Usage {
    /// In seconds, user and system, and never more than the limit.
    pub cpu: f64,
    /// In seconds.
    pub wall: f64,
    pub megabytes: f64,
    /// The exit status, unless a signal ended it.
    pub status: Option<i32>,
    pub timed_out: bool,
}

pub struct Finished {
    pub stdout: String,
    pub stderr: String,
    pub usage: Usage,
}

pub struct Runner {
    supervisor: PathBuf,
}

impl Runner {
    /// `supervisor` is this package's binary.
    pub fn new(supervisor: impl Into<PathBuf>) -> Runner {
        Runner { supervisor: supervisor.into() }
    }

    /// Runs a command once, for at most this much CPU time.
    pub fn run(&self, command: &[OsString], seconds: u64) -> Result<Finished> {
        let mut supervisor = Command::new(&self.supervisor);
        let output = supervisor.args(["measure", &seconds.to_string(), "--"]).args(command).output()?;
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        let (said, usage) = stderr.trim_end().rsplit_once('\n').unwrap_or(("", &stderr));
        let usage = serde_json::from_str(usage).with_context(|| format!("cannot run {command:?}: {stderr}"))?;
        Ok(Finished { stdout, stderr: said.to_owned(), usage })
    }

    /// Runs a command several times if it is short, and returns the run with the median CPU time.
    pub fn time(&self, command: &[OsString], seconds: u64) -> Result<Finished> {
        let mut runs: Vec<Finished> = Vec::new();
        while runs.len() < REPEATS.0 && runs.iter().map(|run| run.usage.cpu).sum::<f64>() < REPEATS.1 {
            runs.push(self.run(command, seconds)?);
        }
        runs.sort_by(|a, b| a.usage.cpu.total_cmp(&b.usage.cpu));
        Ok(runs.swap_remove(runs.len() / 2))
    }
}

/// Runs the command, and reports its [`Usage`] on the last line of standard error.
pub fn supervise(seconds: u64, command: &[OsString]) -> Result<()> {
    setrlimit(Resource::RLIMIT_CPU, seconds, seconds)?;
    let start = Instant::now();
    let status = Command::new(&command[0]).args(&command[1..]).stdin(Stdio::null()).status()?;
    let wall = start.elapsed().as_secs_f64();
    let used = getrusage(UsageWho::RUSAGE_CHILDREN)?;
    let cpu = (used.user_time() + used.system_time()).num_microseconds() as f64 / 1e6;
    let timed_out = status.code().is_none() && cpu > 0.5 * seconds as f64;
    let (cpu, megabytes) = (cpu.min(seconds as f64), used.max_rss() as f64 / 1024.0);
    eprintln!("\n{}", serde_json::to_string(&Usage { cpu, wall, megabytes, status: status.code(), timed_out })?);
    Ok(())
}

/// A command line.
pub fn command(program: impl Into<OsString>, args: &[&str], file: impl Into<OsString>) -> Vec<OsString> {
    [program.into()].into_iter().chain(args.iter().map(OsString::from)).chain([file.into()]).collect()
}
