//! A starter as one file, for a student who has a browser and no terminal. It is pure.

use crate::games::Info;
use crate::runtimes::Language;

/// A starter's first comment lists these, each on a line of its own.
const COMMANDS: [&str; 4] = ["arena ", "cargo test", "make test", "pytest"];

/// Its file's name and its text. `None` if the game has no starter in this language.
pub(crate) fn starter_file(language: &Language, game: &Info, author: &str) -> Option<(&'static str, String)> {
    let files = (language.starter_files)("mine", author, game).ok()?;
    let (_, text) = files.into_iter().find(|(path, text)| path == language.main_file && !text.is_empty())?;
    // Nothing on the server runs the unit tests at the end of Rust's.
    let text = text.split("\n#[cfg(test)]").next()?;
    Some((language.main_file.rsplit('/').next()?, without_commands(text)))
}

fn without_commands(starter: &str) -> String {
    let words = |line: &str| line.trim_start_matches(['/', '!', '*', ' ']).to_owned();
    let is_command = |line: &&str| COMMANDS.iter().any(|command| words(line).starts_with(command));
    let lines: Vec<&str> = starter.lines().collect();
    let Some(start) = lines.iter().position(is_command) else { return starter.to_owned() };
    let end = start + lines[start..].iter().take_while(|line| is_command(line)).count();
    let mut before = lines[..start].to_vec();
    while before.last().is_some_and(|line| words(line).is_empty()) {
        before.pop();
    }
    let close = if lines[end - 1].ends_with("*/") { " */" } else { "" };
    format!("{}{close}\n{}\n", before.join("\n"), lines[end..].join("\n"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{games, runtimes};

    #[test]
    fn no_starter_sends_a_student_to_a_terminal() {
        for (game, language) in
            games::all().into_iter().flat_map(|game| runtimes::languages().map(move |own| (game, own)))
        {
            let (_, text) = starter_file(language, game, "A").unwrap();
            assert!(
                text.contains("Your ") && !text.contains("arena submit") && !text.contains("arena test"),
                "{text}"
            );
            assert_eq!(text.matches("/*").count(), text.matches("*/").count(), "{text}");
        }
    }
}
