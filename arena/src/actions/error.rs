//! Why an action failed. It touches nothing.

use crate::classroom::settings::BadSetting;
use crate::entries::LeftOutKind;
use crate::report::command::Replays;
use crate::report::notes;
use crate::tournament::{Culprit, Stopped};

pub(crate) type Result<T = (), E = Error> = std::result::Result<T, E>;

/// Each message is one line, with the cause and the fix. It isn't a `std::error::Error`, so that `?` can convert
/// from all that are.
pub(crate) enum Error {
    /// What was asked for makes no sense, as with a bad flag.
    Usage(String),
    Failed(String),
}

impl Error {
    pub fn message(self) -> String {
        let (Self::Usage(message) | Self::Failed(message)) = self;
        message
    }

    pub fn cannot_play(file: &str, reason: &str) -> Self {
        Self::Failed(format!("{file} can't play: {reason}"))
    }

    /// For work that can't go on without this entry.
    pub(super) fn caused_by(culprit: &Culprit, replays: &Replays) -> Self {
        let file = culprit.entry.label();
        if culprit.kind != LeftOutKind::Disqualified {
            return Self::cannot_play(file, &culprit.reason);
        }
        Self::Failed(format!("{file} is disqualified: {}", notes::on_culprit(culprit, replays)))
    }

    pub(super) fn stopped(stopped: Stopped, replays: &Replays) -> Self {
        match stopped {
            Stopped::By(culprit) => Self::caused_by(&culprit, replays),
            Stopped::Error(error) => error.into(),
        }
    }
}

impl<E: std::error::Error> From<E> for Error {
    fn from(error: E) -> Self {
        Self::Failed(error.to_string())
    }
}

impl From<BadSetting> for Error {
    fn from(bad: BadSetting) -> Self {
        if bad.is_from_file { Self::Failed(bad.message) } else { Self::Usage(bad.message) }
    }
}
