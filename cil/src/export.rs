//! What every exporting connector returns.

use crate::roles::RoleError;

/// One self-contained file for another tool.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Export {
    pub text: String,
    /// Each names a goal that was left out, and why.
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ExportError {
    #[error("{target} cannot express {construct}")]
    Unsupported { target: &'static str, construct: String },
    #[error(transparent)]
    Roles(#[from] RoleError),
}
