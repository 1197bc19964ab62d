//! Exports CIL protocols to Scyther.
