//! Ctrl-C and progress during a search. Neither needs a thread unless a person is watching.

use std::io::{self, IsTerminal};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use cil_search::Monitor;
use indicatif::ProgressBar;
use signal_hook::consts::SIGINT;
use signal_hook::flag;

/// A search that ends sooner shows no progress.
const PATIENCE: Duration = Duration::from_secs(1);
const TICK: Duration = Duration::from_millis(100);

pub struct Watch {
    interrupted: Arc<AtomicBool>,
}

impl Watch {
    /// From now on Ctrl-C stops every search with what it has settled, and a second Ctrl-C ends the process.
    pub fn new() -> Watch {
        let interrupted = Arc::new(AtomicBool::new(false));
        // Where no handler can be set, Ctrl-C keeps its usual effect.
        let _ = flag::register_conditional_default(SIGINT, interrupted.clone())
            .and_then(|_| flag::register(SIGINT, interrupted.clone()));
        Watch { interrupted }
    }

    pub fn monitor(&self) -> Monitor {
        Monitor { stop: self.interrupted.clone(), ..Monitor::default() }
    }

    /// Runs the search. If it takes long, a line on the terminal shows how far it is, and goes when it ends.
    pub fn showing_progress<T>(&self, protocol: &str, monitor: &Monitor, search: impl FnOnce() -> T) -> T {
        if !io::stderr().is_terminal() {
            return search();
        }
        let began = Instant::now();
        thread::scope(|scope| {
            let (_searching, ended) = mpsc::channel::<()>();
            scope.spawn(move || {
                if ended.recv_timeout(PATIENCE) != Err(RecvTimeoutError::Timeout) {
                    return;
                }
                let spinner = ProgressBar::new_spinner();
                while ended.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                    let [settled, total] = [&monitor.settled, &monitor.total].map(|it| it.load(Ordering::Relaxed));
                    let seconds = began.elapsed().as_secs();
                    spinner.set_message(format!(
                        "{protocol}: {settled} of {total} checks settled after {seconds} s; Ctrl-C reports those"
                    ));
                    spinner.tick();
                }
                spinner.finish_and_clear();
            });
            search()
        })
    }
}
