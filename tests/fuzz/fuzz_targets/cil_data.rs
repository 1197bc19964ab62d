//! Any text but CIL text, through the readers of JSON and YAML and their validation.

#![no_main]

use cil::Form;
use libfuzzer_sys::{Corpus, fuzz_target};

fuzz_target!(|file: &str| -> Corpus {
    if Form::of(file) == Ok(Form::Text) {
        return Corpus::Reject;
    }
    capsl_fuzz::check_reader(file);
    Corpus::Keep
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    capsl_fuzz::mutate(data, size, max_size, seed)
});
