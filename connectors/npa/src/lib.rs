//! Exports CIL protocols to Maude-NPA.
