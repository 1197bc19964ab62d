//! Random well-typed protocols, through the verifier, the reports and every exporter.

#![no_main]

use capsl_generator::{Law, Protocol};

libfuzzer_sys::fuzz_target!(|input: (u64, bool)| {
    let (seed, untyped) = input;
    for spec in capsl_fuzz::check_compiler(&Protocol::random(seed, &Law::ALL).to_string()) {
        capsl_fuzz::check_connectors(&spec, untyped);
    }
});
