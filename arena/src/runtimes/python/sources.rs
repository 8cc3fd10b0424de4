//! The Python files that the arena carries as text, and the new project that is made of them. It writes nothing itself.

use crate::games::Info;
use crate::games::custom::Field;
use crate::runtimes::runtime::{RulesStarter, StarterFiles};
use crate::runtimes::starter::Style;
use crate::runtimes::tools::{starter_of, texts};

pub(super) const MAIN_FILE: &str = "strategy.py";
pub(super) const API: &[(&str, &str)] = texts! { "api":
    "arena/__init__.py" "arena/custom.py" "arena/duel.py" "arena/maze.py" "arena/maze_board.py"
    "arena/maze_parts.py" "arena/peter.py" "arena/py.typed" "arena/rng.py" "arena/truel.py"
};
pub(super) const HOST: &[(&str, &str)] = texts! { "host":
    "__init__.py" "adapters.py" "custom.py" "denied.py" "entry.py" "facts.py" "luck.py" "mailbox.py"
    "main.py" "rules.py" "seats.py" "views.py"
};
const STARTERS: &[(&str, &str)] = texts! { "starters":
    "duel/strategy.py" "duel/test_strategy.py" "maze/strategy.py" "maze/test_strategy.py" "peter/strategy.py"
    "peter/test_strategy.py" "truel/strategy.py" "truel/test_strategy.py" "custom/strategy.py"
    "custom/test_strategy.py"
};
pub(super) const RULES: RulesStarter = RulesStarter {
    main_file: "rules.py",
    plugin: "rules.py",
    build: None,
    files: |_| {
        Ok(with_package(vec![(RULES.main_file.into(), include_str!("starters/rules/rules.py").into())]))
    },
};

const STYLE: Style = Style {
    keywords: "False None True and as assert async await break class continue def del elif else except finally for from \
               global if import in is lambda nonlocal not or pass raise return try while with yield",
    field: |name, field| {
        let kind = ["int", "float", "bool"][field.kind as usize];
        let kind = field.most.map_or(kind.to_owned(), |_| format!("list[{kind}]"));
        format!("{name}: {kind}")
    },
    comment: "  # ",
    shows_length: false,
};

pub(super) fn starter_files(_name: &str, author: &str, game: &Info) -> Result<StarterFiles, String> {
    let mut files = starter_of(STARTERS, MAIN_FILE, author, game);
    if let Some(facts) = game.custom() {
        let empty = |field: &Field| {
            let value = field.most.map_or(["0", "0.0", "False"][field.kind as usize], |_| "[]");
            format!("{}={value}", STYLE.name_of(field))
        };
        let values = Vec::from_iter(facts.view.fields.iter().map(empty)).join(", ");
        files
            .iter_mut()
            .for_each(|(_, text)| *text = STYLE.fill(&text.replace("__FIELDS__=0", &values), facts));
    }
    Ok(with_package(files))
}

/// The package lies beside the author's files, so Python, pytest and any editor find it without a setting.
fn with_package(mut files: StarterFiles) -> StarterFiles {
    let common = [(".gitignore", "__pycache__/\n")];
    files.extend(API.iter().chain(&common).map(|&(path, text)| (path.to_owned(), text.to_owned())));
    files
}
