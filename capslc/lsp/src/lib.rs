//! The CAPSL language server.
