//! Exports CIL protocols to Maude.
