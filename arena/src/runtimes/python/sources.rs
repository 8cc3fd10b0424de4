//! The Python files that the arena carries as text, and the new project that is made of them. It writes nothing itself.

use crate::games::Info;
use crate::runtimes::runtime::StarterFiles;
use crate::runtimes::tools::{starter_of, texts};

pub(super) const MAIN_FILE: &str = "strategy.py";
pub(super) const API: &[(&str, &str)] = texts! { "api":
    "arena/__init__.py" "arena/duel.py" "arena/maze.py" "arena/maze_board.py" "arena/maze_parts.py"
    "arena/peter.py" "arena/py.typed" "arena/rng.py" "arena/truel.py"
};
pub(super) const HOST: &[(&str, &str)] = texts! { "host":
    "__init__.py" "adapters.py" "denied.py" "entry.py" "luck.py" "mailbox.py" "main.py" "seats.py"
};
const STARTERS: &[(&str, &str)] = texts! { "starters":
    "duel/strategy.py" "duel/test_strategy.py" "maze/strategy.py" "maze/test_strategy.py" "peter/strategy.py"
    "peter/test_strategy.py" "truel/strategy.py" "truel/test_strategy.py"
};

/// The package lies beside the strategy, so Python, pytest and any editor find it without a setting.
pub(super) fn starter_files(_name: &str, author: &str, game: &Info) -> Result<StarterFiles, String> {
    let mut files = starter_of(STARTERS, MAIN_FILE, author, game);
    let common = [(".gitignore", "__pycache__/\n")];
    files.extend(API.iter().chain(&common).map(|&(path, text)| (path.to_owned(), text.to_owned())));
    Ok(files)
}
