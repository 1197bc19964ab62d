//! Threads, which start when there is first work for two.

use std::sync::OnceLock;

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

const STACK_BYTES: usize = 64 << 20;

pub struct Threads {
    /// 0 for one on each core.
    count: usize,
    pool: OnceLock<Option<ThreadPool>>,
}

impl Threads {
    pub fn new(count: usize) -> Self {
        Threads { count, pool: OnceLock::new() }
    }

    /// `None` if the user allows one thread only, or the system gives no more.
    fn pool(&self) -> Option<&ThreadPool> {
        let start = || ThreadPoolBuilder::new().num_threads(self.count).stack_size(STACK_BYTES).build().ok();
        self.pool.get_or_init(|| (self.count != 1).then(start)?).as_ref()
    }

    pub fn map<I: Send, T: Send>(&self, items: Vec<I>, work: impl Fn(I) -> T + Send + Sync) -> Vec<T> {
        match (items.len() > 1).then(|| self.pool()) {
            Some(Some(pool)) => pool.install(|| items.into_par_iter().with_max_len(1).map(work).collect()),
            _ => items.into_iter().map(work).collect(),
        }
    }

    pub fn join<A: Send, B: Send>(&self, a: impl FnOnce() -> A + Send, b: impl FnOnce() -> B + Send) -> (A, B) {
        match self.pool() {
            Some(pool) => pool.join(a, b),
            None => (a(), b()),
        }
    }
}
