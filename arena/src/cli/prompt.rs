//! Asks a person at a terminal. It writes to standard error, and reads standard input.

use std::io::{self, BufRead, IsTerminal, Read, Write};

use super::console;
use crate::actions::Error;

const MAX_LINE: u64 = 4096;

pub(super) struct InputEnded;

impl From<InputEnded> for Error {
    fn from(_: InputEnded) -> Self {
        Self::Failed("the input ended before an answer; run it again, or give the answer as a flag".into())
    }
}

/// Whether someone can see a question and answer it.
pub(super) fn has_terminal() -> bool {
    io::stdin().is_terminal() && io::stderr().is_terminal()
}

/// Asks until `parse` accepts the answer. An empty one stands for `default`, if there is one.
pub(super) fn ask<T>(
    question: &str,
    default: Option<&str>,
    mut parse: impl FnMut(&str) -> Result<T, String>,
) -> Result<T, InputEnded> {
    loop {
        let offer = default.map_or(String::new(), |default| format!(" [{default}]"));
        let mut line = Vec::new();
        let asked = write!(anstream::stderr(), "{}{offer}: ", question.trim_end_matches(':'));
        let read = asked.and_then(|()| io::stdin().lock().take(MAX_LINE).read_until(b'\n', &mut line));
        if !read.is_ok_and(|bytes| bytes > 0) {
            console::note([""]);
            return Err(InputEnded);
        }
        let typed = String::from_utf8_lossy(&line);
        match parse(default.filter(|_| typed.trim().is_empty()).unwrap_or(typed.trim())) {
            Ok(answer) => return Ok(answer),
            Err(problem) => console::note([format!("  {problem}")]),
        }
    }
}
