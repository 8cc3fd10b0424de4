//! The ways in which a plugin can fail, and the words for each. It reads the user's limits.

use std::io;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;

use crate::linux::denied::Denied;
use crate::linux::{crash, ulimit};
use crate::runtimes::TOO_LARGE_TO_LOAD;

pub(super) const VALUE_TOO_LARGE: &str =
    "its strategy's value is larger than the memory limit; make it smaller";

/// What a plugin did wrong.
#[derive(Clone, Debug, PartialEq)]
pub enum Cause {
    /// It panicked or threw, with this report.
    Panic(String),
    /// It gave an answer that the rules forbid, and this is what it did.
    Foul(String),
    /// It panicked with this report, and that ended its process.
    Abort(String),
    Signal(i32),
    Exit(i32),
    StackOverflow,
    /// It ran out of memory, at this limit in MiB.
    OutOfMemory(u64),
    /// It wrote where only the arena may.
    Scribbled,
    /// One call used this many seconds of CPU time.
    Endless(f64),
    /// One call was blocked for this many seconds.
    Blocked(f64),
    /// Its calls take longer on average than this many seconds.
    TooSlow(f64),
    /// It couldn't be loaded, or it crashed after something was denied. These words say all.
    Refused(String),
}

impl Cause {
    /// Whether it ends the worker. A panic or a foul costs only its game.
    pub fn is_crash(&self) -> bool {
        !matches!(self, Self::Panic(_) | Self::Foul(_))
    }

    /// Whether the worker was killed by the system or by a person. A confined plugin can't send that signal.
    pub(crate) fn is_from_outside(&self) -> bool {
        *self == Self::Signal(libc::SIGKILL)
    }

    /// Why this can't be put on the plugin, if the machine gave it less than the `memory_limit` in MiB, or no chance.
    pub(crate) fn machines_doing(&self, memory_limit: u64) -> Option<io::Error> {
        let lacks_memory = || {
            let limit = ulimit::below_memory(memory_limit << 20)?;
            Some(format!(
                "a plugin ran out of memory, but it can't have its {memory_limit} MiB under {limit}; raise that, or lower --memory-limit"
            ))
        };
        let message = match self {
            Self::Signal(libc::SIGKILL) => Some(match ulimit::on_cpu() {
                Some(limit) => format!("the system keeps killing workers, probably because of {limit}; raise it"),
                None => "the system keeps killing workers, probably for lack of memory; lower --jobs or --memory-limit".into(),
            }),
            Self::OutOfMemory(_) => lacks_memory(),
            Self::Refused(reason) if [TOO_LARGE_TO_LOAD, VALUE_TOO_LARGE].contains(&&**reason) => lacks_memory(),
            Self::StackOverflow => ulimit::below_stack().map(|limit| {
                format!("a plugin ran out of stack, but it can't have its 8 MiB under {limit}; raise that")
            }),
            _ => None,
        };
        message.map(ulimit::trouble)
    }

    /// Puts a denied attempt before a crash that it may well have led to, as a null `FILE *` does.
    pub(crate) fn after(self, denied: Option<Denied>, place: &str) -> Self {
        let may_follow = matches!(
            self,
            Self::Abort(_) | Self::Signal(_) | Self::Exit(_) | Self::Blocked(_) | Self::Endless(_)
        );
        match denied.filter(|_| may_follow && !self.is_from_outside()) {
            Some(denied) => Self::Refused(denied.before(&self.describe(place))),
            None => self,
        }
    }

    /// Why a worker died, from its status, its crash note and the last panic's text.
    pub(super) fn of_death(status: ExitStatus, note: u32, panic: Option<String>, memory_limit: u64) -> Self {
        match (status.signal(), note, panic) {
            (_, crash::OUT_OF_MEMORY, _) => Self::OutOfMemory(memory_limit),
            (None, ..) => Self::Exit(status.code().unwrap_or_default()),
            (_, crash::STACK_OVERFLOW, _) => Self::StackOverflow,
            (_, crash::WROTE_TO_QUESTIONS, _) => Self::Scribbled,
            (Some(libc::SIGABRT), _, Some(text)) => Self::Abort(text),
            (Some(signal), ..) => Self::Signal(signal),
        }
    }

    /// One clause for a student. `place` is as in `in shoot` or `while loading`.
    pub fn describe(&self, place: &str) -> String {
        match self {
            Self::Panic(text) | Self::Foul(text) => format!("{text} ({place})"),
            Self::Abort(text) => format!("{text} ({place}), and aborted"),
            Self::Signal(libc::SIGSEGV) => format!("segmentation fault {place} (a bad pointer or index)"),
            Self::Signal(libc::SIGABRT) => format!("aborted {place}"),
            Self::Signal(libc::SIGFPE) => format!("arithmetic error {place} (a division by zero)"),
            Self::Signal(libc::SIGILL) => {
                format!("illegal instruction {place} (a trap, or a build for a newer processor)")
            }
            Self::Signal(signal) => {
                let name = signal_hook::low_level::signal_name(*signal);
                format!("killed by {} {place}", name.map_or(format!("signal {signal}"), str::to_owned))
            }
            Self::Exit(code) => format!("called exit({code}) {place}"),
            Self::StackOverflow => {
                format!("stack overflow {place} (endless recursion, or a huge local array)")
            }
            Self::OutOfMemory(limit) => format!("ran out of memory {place} (the limit is {limit} MiB)"),
            Self::Scribbled => format!("wrote over the arena's shared memory {place}"),
            Self::Endless(limit) => format!("ran for over {} {place} (an endless loop?)", seconds(*limit)),
            Self::Blocked(limit) => {
                format!("was blocked for over {} {place} (asleep, or waiting)", seconds(*limit))
            }
            Self::TooSlow(limit) => format!("too slow: its calls take over {} on average", seconds(*limit)),
            Self::Refused(reason) => reason.clone(),
        }
    }
}

fn seconds(time: f64) -> String {
    if time < 1.0 { format!("{} ms", (time * 1e6).round() / 1e3) } else { format!("{time} s") }
}
