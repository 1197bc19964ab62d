//! The CAPSL language server.
//!
//! It holds no knowledge of the language of its own: each edit runs the compiler's one entry, and each request is
//! answered from that compilation. Goals are verified on a second thread, which the next edit interrupts.
//!
//! ```no_run
//! // This serves until standard input ends.
//! let orderly = capslc_lsp::serve(&capslc_compiler::sources::NoFiles)?;
//! std::process::exit(if orderly { 0 } else { 1 });
//! # Ok::<(), std::io::Error>(())
//! ```

mod analysis;
mod completion;
mod diagnostics;
mod highlight;
mod hover;
mod navigation;
mod outline;
mod positions;
mod requests;
mod server;
mod uri;
mod verdicts;
mod workspace;

use std::io;

use capslc_compiler::sources::Loader;
use lsp_server::Connection;

/// Serves one editor over standard input and output. Files that it has not opened are read through `disk`.
///
/// Returns whether the editor asked for a shutdown before it left.
pub fn serve(disk: &dyn Loader) -> io::Result<bool> {
    let (connection, threads) = Connection::stdio();
    let orderly = server::run(connection, disk)?;
    threads.join()?;
    Ok(orderly)
}
