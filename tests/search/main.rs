//! What the search promises beyond the verdicts of the library: bounds, smallest attacks, and laws that it names.

mod attacks;
mod goals;
mod injectivity;
mod laws;
mod limits;
mod openers;
mod powers;
mod regressions;
mod roles;
mod untyped;

use std::fmt::Write;
use std::time::Duration;

use cil::trace::{Attack, Event, ValueKind};
use cil_search::{Options, Reason, Scenarios, Stop, Verdict};

fn verdicts(source: &str, options: Options) -> Vec<Verdict> {
    let compiled = capslc_compiler::compile_text(source);
    assert!(!compiled.has_errors(), "{}", compiled.render_diagnostics());
    let options = Options { timeout: Duration::from_secs(120), ..options };
    let outcome = cil_search::verify(&compiled.specs[0], &options).unwrap();
    outcome.results.into_iter().map(|result| result.verdict).collect()
}

/// Each verdict in a few words.
fn summary(source: &str, options: Options) -> Vec<String> {
    let describe = |verdict| match verdict {
        Verdict::Attack { attack, smallest: true } => format!("attack of {}", attack.execution.trace.runs.len()),
        Verdict::Attack { .. } => "attack".to_owned(),
        Verdict::Proved => "proved".to_owned(),
        Verdict::Bounded { runs, stop } => format!("bounded {runs} {stop:?}"),
        Verdict::Unreachable { uncast } => if uncast { "uncast" } else { "unreachable" }.to_owned(),
        Verdict::Unknown(Reason::Law(law)) => format!("unknown: {law}"),
        Verdict::Unknown(reason) => format!("unknown: {reason:?}"),
    };
    verdicts(source, options).into_iter().map(describe).collect()
}

fn library(name: &str) -> String {
    std::fs::read_to_string(format!("{}/../specs/{name}.capsl", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn at_most(runs: usize) -> Options {
    Options { runs: Some(runs), ..Options::default() }
}

/// A nonce under a shared key, with a typespec before it.
fn sealed(typespec: &str, message: &str) -> String {
    format!(
        "TYPESPEC Laws; {typespec} END;
         PROTOCOL Sealed; IMPORTS Laws; VARIABLES A, B: Principal; N: Nonce, CRYPTO; T: Atom;
         FUNCTIONS k(Principal, Principal): Skey, SHARED; ASSUMPTIONS HOLDS A: B;
         MESSAGES A -> B: A, {message}; GOALS BELIEVES A: SECRET N; END;"
    )
}

fn untyped() -> Options {
    Options { untyped: true, ..Options::default() }
}
