//! Exports CIL protocols to PVS.
