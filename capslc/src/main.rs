use std::process::ExitCode;

fn main() -> ExitCode {
    capslc::process::run(capslc::commands::Cli::run)
}
