//! Why a command doesn't succeed. It touches nothing.

use crate::actions::Error;

pub(super) type Result<T = (), E = Failure> = std::result::Result<T, E>;

pub(super) enum Failure {
    /// Its message is yet to be printed.
    Error(Error),
    /// Everything has been printed, and this is the exit status.
    Status(u8),
}

impl Failure {
    pub fn usage(message: impl Into<String>) -> Self {
        Self::Error(Error::Usage(message.into()))
    }
}

impl<E: Into<Error>> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::Error(error.into())
    }
}
