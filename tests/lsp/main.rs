//! `capslc lsp` over its real standard input and output, and in a real editor.

mod client;
mod diagnostics;
mod editors;
mod requests;
mod verdicts;

/// A character of two UTF-16 units, and one of two bytes, come before each use of `Na`.
const PROTOCOL: &str = "\
PROTOCOL Hello;
VARIABLES
  A, B: PKUser;
  /* 🔑é */
  Na: Nonce, CRYPTO;
ASSUMPTIONS
  HOLDS A: B;
MESSAGES
  1. A -> B: {A, /* 🔑é */ Na}pk(B);
  2. B -> A: sha(Na);
GOALS
  SECRET /* 🔑é */ Na;
END;
";
