//! How a program ends: it prints the failure, or the help, and sets the exit status. It installs the panic hook.

use std::ffi::OsString;
use std::panic;
use std::process::ExitCode;

use super::{Failure, Result, console};
use crate::actions::Error;
use crate::linux::ulimit;
use crate::text::printable;

/// A request for the help or the version ends the program, as a mistake does.
pub(super) fn parse<T: clap::Parser>(words: impl IntoIterator<Item = OsString>) -> Result<T> {
    parse_with(T::command(), words)
}

/// As [`parse`], with a changed copy of `T`'s own command.
pub(super) fn parse_with<T: clap::Parser>(
    command: clap::Command,
    words: impl IntoIterator<Item = OsString>,
) -> Result<T> {
    command.try_get_matches_from(words).and_then(|matches| T::from_arg_matches(&matches)).map_err(|error| {
        // This fails only if nobody is reading.
        let _ = error.print();
        Failure::Status(error.exit_code() as u8)
    })
}

/// Runs a program's work, and reports its failure.
pub(super) fn status_of(work: impl FnOnce() -> Result) -> ExitCode {
    if std::env::var_os("RUST_BACKTRACE").is_none() {
        panic::set_hook(Box::new(|info| {
            let what = printable(&info.to_string().replace("panicked at", "at"), 500);
            console::error(&format!(
                "a fault in the arena itself, {what}; please report it, with your command"
            ));
            std::process::exit(1);
        }));
    }
    if let Err(message) = ulimit::name_when_reached() {
        console::error(&message);
        return ExitCode::FAILURE;
    }
    match work() {
        Ok(()) => ExitCode::SUCCESS,
        Err(Failure::Status(status)) => status.into(),
        Err(Failure::Error(error)) => {
            let status = if matches!(error, Error::Usage(_)) { 2 } else { 1 };
            console::error(&error.message());
            status.into()
        }
    }
}
