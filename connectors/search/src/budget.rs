//! Limits on one piece of work. The count of steps is what usually ends it, so results do not depend on the clock.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use crate::{Options, Stop};

/// The clock is read once in this many steps.
pub const CLOCK_PERIOD: u64 = 64;

#[derive(Clone)]
pub struct Budget {
    steps: u64,
    deadline: Option<Instant>,
    memory: usize,
    interrupted: Arc<AtomicBool>,
    /// A limit that more steps would not lift.
    pub stop: Option<Stop>,
}

impl Budget {
    pub fn new(steps: u64, deadline: Option<Instant>, options: &Options) -> Self {
        // Each of two threads gets half, however many there are, so that their number changes no result.
        let mut budget = Budget {
            steps,
            deadline,
            memory: options.memory / 2,
            interrupted: options.monitor.stop.clone(),
            stop: None,
        };
        budget.read_clock();
        budget
    }

    /// Takes one step, with this many bytes in use. False if the work has to stop.
    pub fn spend(&mut self, bytes: usize) -> bool {
        self.spend_many(1, bytes)
    }

    pub fn spend_many(&mut self, steps: u64, bytes: usize) -> bool {
        if bytes > self.memory {
            self.stop = Some(Stop::Memory);
        } else if self.steps % CLOCK_PERIOD < steps {
            self.read_clock();
        }
        self.steps = self.steps.saturating_sub(steps);
        !self.is_spent()
    }

    pub fn is_spent(&self) -> bool {
        self.steps == 0 || self.stop.is_some()
    }

    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// Runs `work` on this many further steps.
    pub fn extra<T>(&mut self, steps: u64, work: impl FnOnce(&mut Self) -> T) -> T {
        let kept = std::mem::replace(&mut self.steps, steps);
        let result = work(self);
        self.steps = kept;
        result
    }

    /// Runs `work` on no more than this many of the steps.
    pub fn share<T>(&mut self, steps: u64, work: impl FnOnce(&mut Self) -> T) -> T {
        let kept = self.steps.saturating_sub(steps);
        self.steps -= kept;
        let result = work(self);
        self.steps += kept;
        result
    }

    /// The same limits, but on steps.
    pub fn unlimited(&self) -> Budget {
        Budget { steps: u64::MAX, ..self.clone() }
    }

    /// Pays for the work that was done on an unlimited budget.
    pub fn charge(&mut self, other: &Budget) {
        self.steps = self.steps.saturating_sub(u64::MAX - other.steps);
        self.stop = self.stop.or(other.stop);
    }

    fn read_clock(&mut self) {
        if self.interrupted.load(Ordering::Relaxed) {
            self.stop = Some(Stop::Interrupted);
        } else if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            self.stop = Some(Stop::Time);
        }
    }
}
