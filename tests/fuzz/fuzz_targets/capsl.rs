//! Any text, through the compiler and the formatter.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    capsl_fuzz::check_compiler(text);
    capsl_fuzz::check_formatter(text);
});
