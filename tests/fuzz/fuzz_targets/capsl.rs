//! Any text, through the compiler and the formatter.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    capsl_fuzz::check_compiler(text);
    capsl_fuzz::check_formatter(text);
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    capsl_fuzz::mutate(data, size, max_size, seed)
});
