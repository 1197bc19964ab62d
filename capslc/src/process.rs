//! How every binary starts and ends.

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

/// Room for recursion over the deepest input that the limits allow, whatever stack the system gives a process.
const STACK_BYTES: usize = 64 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Success = 0,
    /// There is an attack, or `fmt --check` found a file to change.
    Failure = 1,
    /// The input or the call is wrong, and the user has been told why.
    BadInput = 2,
    /// There is no attack, but some result is not a proof.
    Unsettled = 3,
}

/// Why a command cannot go on. It ends with [`Status::BadInput`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Error {
    Message(String),
    /// The user has seen the diagnostics.
    Reported,
}

impl Error {
    pub fn new(message: impl Display) -> Error {
        Error::Message(message.to_string())
    }

    /// Tells the user, if that is still to do.
    pub fn report(self) -> Status {
        if let Error::Message(message) = self {
            tell(format_args!("error: {message}\n"));
        }
        Status::BadInput
    }
}

/// Reads the command line, runs the command, and reports its error.
pub fn run<Arguments: clap::Parser>(command: fn(Arguments) -> Result<Status, Error>) -> ExitCode {
    let run = || command(Arguments::parse()).unwrap_or_else(Error::report);
    // A second stack on this thread starts faster than a thread would.
    let status = if deepen_stack() { run() } else { stacker::grow(STACK_BYTES, run) };
    ExitCode::from(status as u8)
}

/// Lets the main thread's own stack grow to [`STACK_BYTES`], if the hard limit allows it. Linux keeps twice as much
/// free below that stack.
#[cfg(target_os = "linux")]
fn deepen_stack() -> bool {
    use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
    let (limit, wanted) = (getrlimit(Resource::Stack), STACK_BYTES as u64);
    limit.current.is_none_or(|current| current >= wanted)
        || setrlimit(Resource::Stack, Rlimit { current: Some(wanted), ..limit }).is_ok()
}

#[cfg(not(target_os = "linux"))]
fn deepen_stack() -> bool {
    false
}

/// Writes to standard error. If that is closed, there is nobody to tell.
pub fn tell(text: impl Display) {
    let _ = io::stderr().write_all(text.to_string().as_bytes());
}

/// What the system said, without its error number.
pub fn cause(error: &io::Error) -> String {
    let text = error.to_string();
    text.split(" (os error").next().unwrap_or(&text).to_owned()
}
