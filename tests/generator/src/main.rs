//! Prints the random protocol of a seed.

use std::process::ExitCode;

use capsl_generator::{Law, Protocol};

fn main() -> ExitCode {
    let Some(seed) = std::env::args().nth(1).and_then(|seed| seed.parse().ok()) else {
        eprintln!("usage: capsl-generator SEED");
        return ExitCode::from(2);
    };
    print!("{}", Protocol::random(seed, &Law::ALL));
    ExitCode::SUCCESS
}
