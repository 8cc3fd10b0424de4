//! Reads what a Python file declares from its text. It touches nothing, and runs none of the file's code.

use crate::games::custom::{self, Claim, View};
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
        game,
        author: printable(constant(&source, "AUTHOR").trim(), 256),
        package: String::new(),
        language: "python",
        debug: false,
    })
}

fn game_of(source: &str) -> Option<String> {
    let from_each_line =
        [source].into_iter().chain(source.match_indices("\nclass ").map(|(at, _)| &source[at + 1..]));
    let headers = from_each_line.filter_map(|rest| rest.strip_prefix("class "));
    // A header ends at its colon. Stopping at the next class too keeps the search linear.
    let parents = headers.flat_map(|rest| {
        words(rest.split("\nclass ").next().unwrap_or(rest).split(':').next().unwrap_or(rest)).skip(1)
    });
    let renamed =
        words(source).zip(words(source).skip(1)).filter(|&(_, next)| next == "as").map(|(name, _)| name);
    let parents: Vec<&str> = parents.chain(renamed).collect();
    if let Some((game, _)) = parents.iter().find_map(|parent| BASES.iter().find(|(_, base)| base == parent)) {
        return Some(game.to_string());
    }
    // Many a script has classes of these two names, so they count only beside the arena's package. A strategy may have a copy
    // of the rules in it, to look ahead with.
    let builds_on = |base| parents.contains(&base) && words(source).any(|word| word == "arena");
    if builds_on("Strategy") {
        return Some(Claim::new(&constant(source, "GAME"), view_in(source)).to_string());
    }
    builds_on("Game").then(|| custom::RULES.to_owned())
}

/// The fields of the class `View`, if it has one whose types are all plain to see.
fn view_in(source: &str) -> Option<View> {
    let is_header = |line: &&str| words(line).take(2).eq(["class", "View"]) && line.starts_with("class");
    let mut lines = source.lines().skip_while(|line| !is_header(line));
    lines.next()?;
    let lines =
        lines.map(|line| line.split('#').next().unwrap_or(line)).filter(|line| !line.trim().is_empty());
    let body = lines.take_while(|line| line.starts_with([' ', '\t']) && !line.trim_start().starts_with('@'));
    let body = Vec::from_iter(body.take_while(|line| !line.trim_start().starts_with("def "))).join("\n");
    // Every other part is inside a docstring.
    let fields = body.split("\"\"\"").step_by(2).flat_map(str::lines).filter_map(|line| line.split_once(':'));
    let declaration = |(name, kind): (&str, &str)| {
        let kind = Vec::from_iter(words(kind.split('=').next()?));
        let (item, most) = match kind[..] {
            [item] => (item, ""),
            ["list" | "List", item] => (item, "0"),
            ["Annotated", "list" | "List", item, most] => (item, most),
            _ => return None,
        };
        Some(format!("{}[{most}] {name};", item.replace("float", "double")))
    };
    View::parse(&fields.map(declaration).collect::<Option<String>>()?).ok()
}

/// The line of the method or the class with this name, or else the first line that gives it a type or a value.
pub(super) fn line_of(bytes: &[u8], name: &str) -> Option<usize> {
    let source = decoded(bytes);
    let lines = || (1..).zip(source.lines().map(str::trim_start));
    let declares =
        |line: &str| ["def", "class"].iter().any(|keyword| words(line).take(2).eq([*keyword, name]));
    let sets =
        |line: &str| line.strip_prefix(name).is_some_and(|rest| rest.trim_start().starts_with([':', '=']));
    let found = lines().find(|(_, line)| declares(line) && !line.starts_with('#'));
    found
        .or(lines().find(|(_, line)| sets(line)))
        .or(lines().find(|(_, line)| line.strip_prefix("self.").is_some_and(sets)))
        .map(|(number, _)| number)
}

/// The text of a constant at the left margin. It is empty if there is none.
fn constant(source: &str, name: &str) -> String {
    source.lines().find_map(|line| text_in(line, name)).unwrap_or_default()
}

/// The text in a line like `AUTHOR = "Your Name"`.
fn text_in(line: &str, constant: &str) -> Option<String> {
    let (name, value) = line.strip_prefix(constant)?.split_once('=')?;
    let value = value.trim_start();
    let quote = value.chars().next().filter(|&quote| "\"'".contains(quote))?;
    let is_meant = name.trim().is_empty() || name.trim_start().starts_with(':');
    let mut characters = value.strip_prefix(&quote.to_string().repeat(3)).unwrap_or(&value[1..]).chars();
    let text = std::iter::from_fn(|| match characters.next()? {
        '\\' => characters.next(),
        character => Some(character).filter(|&character| character != quote),
    });
    is_meant.then(|| text.collect())
}

pub(super) fn may_have_own_luck(bytes: &[u8]) -> bool {
    let source = decoded(bytes);
    let code = source.lines().filter(|line| line.contains("import") || line.contains("random."));
    code.flat_map(words).any(|word| OWN_LUCK.contains(&word))
}

pub(super) fn uses_random(bytes: &[u8]) -> bool {
    let is_import = |line: &&str| matches!(words(line).next(), Some("import" | "from"));
    decoded(bytes)
        .lines()
        .filter(|line| !line.trim_start().starts_with('#'))
        .filter(is_import)
        .flat_map(words)
        .any(|word| word == "random")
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
