//! Ctrl-C and progress during a search. Neither needs a thread unless a person is watching.

use std::io::{self, IsTerminal};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use cil_search::Monitor;
use console::Term;
use signal_hook::consts::SIGINT;
use signal_hook::flag;

use crate::process::tell;

/// A search that ends sooner shows no progress.
const PATIENCE: Duration = Duration::from_secs(1);
const TICK: Duration = Duration::from_millis(100);
const SPINNER: &str = "⠁⠉⠙⠚⠒⠂⠒⠲⠴⠤⠄⠤⠠⠤⠦⠖⠒⠐⠒⠓⠋⠉⠈";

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
        if !io::stderr().is_terminal() || std::env::var_os("TERM").is_none_or(|name| name == "dumb") {
            return search();
        }
        let began = Instant::now();
        thread::scope(|scope| {
            let (_searching, ended) = mpsc::channel::<()>();
            scope.spawn(move || {
                if ended.recv_timeout(PATIENCE) != Err(RecvTimeoutError::Timeout) {
                    return;
                }
                let terminal = Term::stderr();
                for frame in SPINNER.chars().cycle() {
                    if ended.recv_timeout(TICK) != Err(RecvTimeoutError::Timeout) {
                        break;
                    }
                    let [settled, total] = [&monitor.settled, &monitor.total].map(|it| it.load(Ordering::Relaxed));
                    let seconds = began.elapsed().as_secs();
                    let line = format!(
                        "{frame} {protocol}: {settled} of {total} checks settled after {seconds} s; Ctrl-C reports those"
                    );
                    // A line that wrapped could not be cleared.
                    let width = usize::from(terminal.size().1).saturating_sub(1);
                    let _ = terminal.clear_line();
                    tell(line.chars().take(width).collect::<String>());
                }
                let _ = terminal.clear_line();
            });
            search()
        })
    }
}
