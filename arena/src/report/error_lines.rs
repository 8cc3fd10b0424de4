//! Finds the lines of a student's source that a message names, for an editor to mark. It is pure.

use serde::{Deserialize, Serialize};

use crate::runtimes;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ErrorLine {
    pub file: String,
    /// Both count from 1.
    pub line: usize,
    pub column: Option<usize>,
    pub text: String,
}

/// `message` is a reason for refusal, or the cause of a fault.
pub(crate) fn error_lines(message: &str) -> Vec<ErrorLine> {
    let mut found: Vec<ErrorLine> = Vec::new();
    let errors = message.rsplit_once("; fix the first error").map_or(message, |(errors, _)| errors);
    // A compiler's errors are joined by this, which a message may also have of its own.
    for part in errors.split(" / ") {
        match (part.split(' ').find_map(|word| Some((word, place(word)?))), found.last_mut()) {
            (Some((word, (file, line, column))), _) => {
                let after = part.split_once(word).map_or("", |(_, after)| after.trim());
                let is_compilers = after.split(':').next().is_some_and(|kind| kind.contains("error"));
                found.push(ErrorLine {
                    file,
                    line,
                    column,
                    text: if is_compilers { after } else { part }.to_owned(),
                });
            }
            (None, Some(last)) => last.text += &format!(" / {part}"),
            (None, None) => {}
        }
    }
    found
}

/// Reads a word such as `./src/lib.rs:20:14:`.
fn place(word: &str) -> Option<(String, usize, Option<usize>)> {
    let mut parts = word.trim_end_matches([',', ';', ')']).split(':');
    // A whole path is that of a library.
    let path = parts.next().filter(|path| !path.starts_with('/') && !path.contains(runtimes::API_FOLDER))?;
    let file = path.rsplit('/').next().filter(|name| runtimes::is_source(name))?;
    let mut numbers = parts.map(|part| part.parse().ok().filter(|&number| number > 0));
    Some((file.to_owned(), numbers.next()??, numbers.next().flatten()))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn each_language_names_its_lines() {
        for (message, expected) in [
            (
                "doesn't build: ./strategy.c:17:11: error: bad a / b / ./strategy.c:18:2: error: c; fix the first error",
                &["strategy.c 17 11 error: bad a / b", "strategy.c 18 2 error: c"][..],
            ),
            (
                "doesn't build: Strategy.java:34: error: cannot find symbol / symbol: x; fix the first error (this is Java 17)",
                &["Strategy.java 34 0 error: cannot find symbol / symbol: x"],
            ),
            ("./src/lib.rs:20:14: error[E0609]: no field", &["lib.rs 20 14 error[E0609]: no field"]),
            ("mine.py:3: syntax error: expected ':'", &["mine.py 3 0 syntax error: expected ':'"]),
            ("raised KeyError at mine.py:35: 7", &["mine.py 35 0 raised KeyError at mine.py:35: 7"]),
            ("panicked at /rustc/library/core/src/time.rs:9: overflow", &[]),
            ("took longer than 1 s at 12:30", &[]),
        ] {
            let shown =
                |at: &ErrorLine| format!("{} {} {} {}", at.file, at.line, at.column.unwrap_or(0), at.text);
            assert_eq!(error_lines(message).iter().map(shown).collect::<Vec<_>>(), expected);
        }
    }

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn a_line_is_never_zero(message in "(a\\.py|[:0-9/ é]|error){0,20}") {
            prop_assert!(error_lines(&message).iter().all(|at| at.line > 0 && at.column != Some(0)));
        }
    }
}
