//! File URIs and paths.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use gen_lsp_types::Uri;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b':').remove(b'.').remove(b'-').remove(b'_');

/// A buffer that is no file gets its URI as its path.
pub fn to_path(uri: &Uri) -> PathBuf {
    let path = percent_decode_str(uri.0.strip_prefix("file://").unwrap_or(&uri.0)).decode_utf8_lossy();
    // On Windows, `/c:/folder` is `c:/folder`.
    PathBuf::from(path.strip_prefix('/').filter(|_| cfg!(windows)).unwrap_or(&path))
}

pub fn from_path(path: &Path) -> Uri {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let path = path.to_string_lossy().replace(MAIN_SEPARATOR, "/");
    format!("file:///{}", utf8_percent_encode(path.trim_start_matches('/'), ESCAPED)).into()
}
