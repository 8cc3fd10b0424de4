//! Why the class server doesn't do what it was asked. It is plain data.

use std::io;

use crate::text::io_reason;

pub(crate) type Answer<T = ()> = Result<T, Refusal>;

pub(crate) struct Refusal {
    pub kind: RefusalKind,
    /// Whole sentences, with the cause and the fix.
    pub message: String,
}

#[derive(Clone, Copy)]
pub(crate) enum RefusalKind {
    BadRequest,
    UnknownLink,
    Forbidden,
    NotFound,
    TooSlow,
    Conflict,
    TooLarge,
    TooMany,
    DiskFull,
    Broken,
}

impl RefusalKind {
    pub fn because(self, message: impl Into<String>) -> Refusal {
        Refusal { kind: self, message: message.into() }
    }
}

impl From<io::Error> for Refusal {
    fn from(error: io::Error) -> Self {
        let is_full = matches!(error.kind(), io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded);
        let kind = if is_full { RefusalKind::DiskFull } else { RefusalKind::Broken };
        kind.because(format!(
            "The server can't use its disk ({}), so nothing was done. Keep your work, try again, and tell whoever runs \
             the server if it goes on.",
            io_reason(&error)
        ))
    }
}
