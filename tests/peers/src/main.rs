use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use capsl_peers::measure::{self, Runner};
use capsl_peers::{bench, campaign, families};
use clap::Parser;

/// Runs capslc beside whichever of `proverif` and `scyther` are on PATH
#[derive(Parser)]
enum Command {
    /// Print CPU time, peak memory, goals settled and the ratios
    Bench(bench::Options),
    /// Mutate the library's protocols, and report where capslc and a peer disagree
    Mutants(campaign::Options),
    /// Write the benchmark's generated protocols into a folder
    Families { folder: PathBuf },
    #[command(hide = true)]
    Measure {
        seconds: u64,
        #[arg(last = true, required = true)]
        command: Vec<OsString>,
    },
}

fn main() -> Result<ExitCode> {
    let runner = Runner::new(std::env::current_exe()?);
    match Command::parse() {
        Command::Bench(options) => bench::run(&runner, &options)?,
        Command::Mutants(options) if !campaign::run(&runner, &options)? => return Ok(ExitCode::FAILURE),
        Command::Mutants(_) => {}
        Command::Families { folder } => families::write_all(&folder)?,
        Command::Measure { seconds, command } => measure::supervise(seconds, &command)?,
    }
    Ok(ExitCode::SUCCESS)
}
