//! Compile, verify and export security protocols written in CAPSL.
