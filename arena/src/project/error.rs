//! The errors of working with projects and class folders. It touches nothing.

use std::io;
use std::path::Path;

use crate::entries::LeftOut;
use crate::runtimes::tools::io_message;

/// A message that gives the cause and how to fix it.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct ProjectError(pub(crate) String);

impl ProjectError {
    pub(super) fn io(action: &str, path: &Path, error: &io::Error) -> Self {
        Self(io_message(action, path, error))
    }
}

pub(crate) enum BuildError {
    Failed(ProjectError),
    /// The project builds, but what it builds can't play.
    Refused(LeftOut),
}
