//! The compiler from CAPSL to CIL.
