//! Reads what a Python file declares from its text. It touches nothing, and runs none of the file's code.

use crate::runtimes::compiler::{MAX_SOURCE_BYTES, too_large};
use crate::runtimes::tools::words;
use crate::runtimes::{CUT_SHORT, Declaration, EMPTY, NO_STRATEGY};
use crate::text::{decoded, printable};

/// Each game, and the class that its strategies build on.
const BASES: [(&str, &str); 4] =
    [("truel", "Trueller"), ("duel", "Duellist"), ("maze", "MazePlayer"), ("peter", "PeterPlayer")];
/// The modules and functions that give the time, or luck that isn't redirected.
const OWN_LUCK: [&str; 7] = ["time", "datetime", "os", "uuid", "secrets", "RandomState", "Generator"];

pub(super) fn check_head(head: &[u8], _file_name: &str) -> Result<(), String> {
    if head.is_empty() { Err(EMPTY.into()) } else { Ok(()) }
}

pub(super) fn read_declaration(bytes: &[u8]) -> Result<Declaration, String> {
    if bytes.len() as u64 > MAX_SOURCE_BYTES {
        return Err(too_large());
    }
    let source = decoded(bytes);
    if source.contains('\0') {
        return Err(CUT_SHORT.into());
    }
    let game = game_of(&source).ok_or_else(|| {
        format!("{NO_STRATEGY}; write its class at the left margin as class Mine(Trueller), or with its game's base class")
    })?;
    Ok(Declaration {
        game: game.to_owned(),
        author: printable(source.lines().find_map(author_in).unwrap_or_default().trim(), 256),
        package: String::new(),
        language: "python",
        debug: false,
    })
}

fn game_of(source: &str) -> Option<&'static str> {
    let from_each_line =
        [source].into_iter().chain(source.match_indices("\nclass ").map(|(at, _)| &source[at + 1..]));
    let headers = from_each_line.filter_map(|rest| rest.strip_prefix("class "));
    // A header ends at its colon. Stopping at the next class too keeps the search linear.
    let parents = headers.flat_map(|rest| {
        words(rest.split("\nclass ").next().unwrap_or(rest).split(':').next().unwrap_or(rest)).skip(1)
    });
    let renamed =
        words(source).zip(words(source).skip(1)).filter(|&(_, next)| next == "as").map(|(name, _)| name);
    parents
        .chain(renamed)
        .find_map(|parent| BASES.iter().find(|(_, base)| *base == parent))
        .map(|(game, _)| *game)
}

/// The text in a line like `AUTHOR = "Your Name"`.
fn author_in(line: &str) -> Option<String> {
    let (name, value) = line.strip_prefix("AUTHOR")?.split_once('=')?;
    let value = value.trim_start();
    let quote = value.chars().next().filter(|&quote| "\"'".contains(quote))?;
    let is_author = name.trim().is_empty() || name.trim_start().starts_with(':');
    let mut characters = value.strip_prefix(&quote.to_string().repeat(3)).unwrap_or(&value[1..]).chars();
    let text = std::iter::from_fn(|| match characters.next()? {
        '\\' => characters.next(),
        character => Some(character).filter(|&character| character != quote),
    });
    is_author.then(|| text.collect())
}

pub(super) fn may_have_own_luck(bytes: &[u8]) -> bool {
    let source = decoded(bytes);
    let code = source.lines().filter(|line| line.contains("import") || line.contains("random."));
    code.flat_map(words).any(|word| OWN_LUCK.contains(&word))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn the_game_and_the_author_are_read_as_people_write_them() {
        for (source, game, author) in [
            ("class A(Trueller):\n  pass", "truel", ""),
            ("\u{feff}AUTHOR='O\\'Neil'  # me\r\nclass A (arena.Duellist) :", "duel", "O'Neil"),
            (
                "AUTHORS = 'x'\nAUTHOR: str = \"Zoë\"\nclass Part:\n  x = MazePlayer\nclass A(\n  Part,\n  PeterPlayer,\n):",
                "peter",
                "Zoë",
            ),
            ("from arena import Duellist as D\nclass A(D): pass", "duel", ""),
            ("AUTHOR = \"\"\"Three Quotes\"\"\"\nclass A(MazePlayer): pass", "maze", "Three Quotes"),
        ] {
            let declared = read_declaration(source.as_bytes()).unwrap();
            assert_eq!((&*declared.game, &*declared.author), (game, author), "{source}");
        }
        for source in ["class Trueller(ABC):", "# class A(Trueller):", "print('plots')"] {
            assert!(read_declaration(source.as_bytes()).unwrap_err().starts_with(NO_STRATEGY), "{source}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn fuzz_any_source_gives_only_safe_text(source in "(AUTHOR|class |Trueller|[ =\"'\\\\:()\né\u{1b}]){0,24}") {
            let text = read_declaration(source.as_bytes()).map_or_else(|reason| reason, |found| found.author);
            prop_assert!(!text.contains(char::is_control));
        }
    }
}
