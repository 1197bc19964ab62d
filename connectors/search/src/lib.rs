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

fn tune() -> &'static [u32] {
    static T: std::sync::LazyLock<Vec<u32>> = std::sync::LazyLock::new(|| {
        std::env::var("TUNE")
            .unwrap_or("2,1,1,0,1,1,2,2,0,500,1,2,1,8,1".into())
            .split(',')
            .map(|x| x.parse().unwrap())
            .collect()
    });
    &T
}
