//! Exports CIL protocols to ProVerif.
