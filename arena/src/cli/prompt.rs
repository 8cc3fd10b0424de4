//! Questions for a person at a terminal. They go to standard error.

use std::io::{self, BufRead, IsTerminal, Read, Write};

use super::{Failure, console};

const MAX_LINE: u64 = 4096;

/// The input has ended.
pub(super) struct Left;

impl From<Left> for Failure {
    fn from(_: Left) -> Self {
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
) -> Result<T, Left> {
    loop {
        let offer = default.map_or(String::new(), |default| format!(" [{default}]"));
        let mut line = Vec::new();
        let asked = write!(anstream::stderr(), "{}{offer}: ", question.trim_end_matches(':'));
        if !asked
            .and_then(|()| io::stdin().lock().take(MAX_LINE).read_until(b'\n', &mut line))
            .is_ok_and(|bytes| bytes > 0)
        {
            console::aside([""]);
            return Err(Left);
        }
        let typed = String::from_utf8_lossy(&line);
        match parse(default.filter(|_| typed.trim().is_empty()).unwrap_or(typed.trim())) {
            Ok(answer) => return Ok(answer),
            Err(problem) => console::aside([format!("  {problem}")]),
        }
    }
}
