//! Finds attacks on CIL protocols and proves their goals.

mod backward;
mod budget;
mod claim;
mod horn;
mod job;
mod model;
mod outcome;
mod schedule;
mod terms;
mod verdict;

pub use outcome::*;
pub use schedule::verify;

fn debug() -> bool {
    static T: std::sync::LazyLock<bool> = std::sync::LazyLock::new(|| std::env::var_os("TUNE").is_some());
    *T
}
