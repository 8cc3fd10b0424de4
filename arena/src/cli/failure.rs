//! How a command ends when it doesn't succeed.

use std::panic;
use std::path::Path;
use std::process::ExitCode;

use super::console;
use crate::entries::shown;
use crate::linux::staged::Staged;
use crate::text::{plain, printable};

pub(super) type Result<T = (), E = Failure> = std::result::Result<T, E>;

/// Each message is one line, with the cause and the cure.
pub(super) enum Failure {
    /// A flag is wrong: status 2.
    Usage(String),
    /// Status 1.
    Failed(String),
    /// All has been said, and this is the status.
    Silent(u8),
}

impl Failure {
    /// Its line, if it has one.
    pub fn message(self) -> String {
        match self {
            Self::Usage(message) | Self::Failed(message) => message,
            Self::Silent(_) => String::new(),
        }
    }
}

impl<E: std::error::Error + 'static> From<E> for Failure {
    fn from(error: E) -> Self {
        match (&error as &dyn std::error::Error).downcast_ref::<clap::Error>() {
            Some(usage) => {
                // It fails only if nobody is reading.
                let _ = usage.print();
                Self::Silent(usage.exit_code() as u8)
            }
            None => Self::Failed(error.to_string()),
        }
    }
}

/// Runs a program's work, and reports its failure.
pub(super) fn exit_status(work: impl FnOnce() -> Result) -> ExitCode {
    if std::env::var_os("RUST_BACKTRACE").is_none() {
        panic::set_hook(Box::new(|info| {
            let what = printable(&info.to_string().replace("panicked at", "at"), 500);
            console::error(&format!(
                "a fault in the arena itself, {what}; please report it, with your command"
            ));
            std::process::exit(1);
        }));
    }
    let (status, message) = match work() {
        Ok(()) => (0, None),
        Err(Failure::Silent(status)) => (status, None),
        Err(Failure::Failed(message)) => (1, Some(message)),
        Err(Failure::Usage(message)) => (2, Some(message)),
    };
    if let Some(message) = message {
        console::error(&message);
    }
    status.into()
}

/// Writes the file that `flag` names, whole or not at all.
pub(super) fn write_file(path: &Path, text: &str, flag: &str) -> Result {
    Staged::new(path, text.as_bytes()).and_then(Staged::commit).map_err(|error| {
        Failure::Failed(format!("can't write {} ({}); give {flag} another path", shown(path), plain(&error)))
    })
}
