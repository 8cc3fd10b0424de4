//! The Java files that the arena carries as text, and the new project that is made of them. It writes nothing itself.

use crate::games::Info;
use crate::runtimes::runtime::StarterFiles;
use crate::runtimes::starter::Style;
use crate::runtimes::tools::{starter_of, texts};

pub(super) const MAIN_FILE: &str = "Strategy.java";
pub(super) const API: &[(&str, &str)] = texts! { "api":
    "TruelStatus.java" "TruelStatusBuilder.java" "Trueler.java" "Trueller.java" "arena/duel/DuelStatus.java"
    "arena/duel/Duellist.java" "arena/maze/Board.java" "arena/maze/Choice.java" "arena/maze/Coordinate.java"
    "arena/maze/Direction.java" "arena/maze/MazePlayer.java" "arena/maze/MazeState.java"
    "arena/maze/Move.java" "arena/maze/Places.java" "arena/maze/Player.java" "arena/maze/Rotation.java"
    "arena/maze/Slide.java" "arena/maze/Tile.java" "arena/peter/Card.java" "arena/peter/Draw.java"
    "arena/peter/DropOut.java" "arena/peter/PeterPlayer.java" "arena/peter/PeterStatus.java"
    "arena/peter/PeterStatusBuilder.java" "arena/custom/GameStrategy.java"
};
pub(super) const HOST: &[(&str, &str)] = texts! { "host":
    "ArenaHost.java" "ArenaTruelSeats.java" "arena/host/AdaptedSeats.java" "arena/host/Adapter.java"
    "arena/host/BadAnswer.java" "arena/host/DuelAdapter.java" "arena/host/EntryLoader.java"
    "arena/host/Faults.java" "arena/host/Luck.java" "arena/host/Maker.java" "arena/host/MazeAdapter.java"
    "arena/host/PeterAdapter.java" "arena/host/Placeholder.java" "arena/host/SeatRandom.java"
    "arena/host/Seats.java" "arena/host/SharedRandom.java" "arena/host/CustomAdapter.java"
};
const STARTERS: &[(&str, &str)] = texts! { "starters":
    "duel/Strategy.java" "duel/StrategyTest.java" "maze/Strategy.java" "maze/StrategyTest.java"
    "peter/Strategy.java" "peter/StrategyTest.java" "truel/Strategy.java" "truel/StrategyTest.java"
    "custom/Strategy.java" "custom/StrategyTest.java"
};

const STYLE: Style = Style {
    keywords: "abstract assert boolean break byte case catch char class const continue default do double else enum extends \
               false final finally float for goto if implements import instanceof int interface long native new null package \
               private protected public return short static strictfp super switch synchronized this throw throws transient \
               true try void volatile while",
    field: |name, field| {
        let kind = ["int", "double", "boolean"][field.kind as usize];
        field.most.map_or(format!("{kind} {name};"), |_| format!("{kind}[] {name} = {{}};"))
    },
    comment: " // ",
    shows_length: false,
};

/// The API lies beside the strategy, so `javac Strategy.java` and any IDE find it without a setting.
pub(super) fn starter_files(_name: &str, author: &str, game: &Info) -> Result<StarterFiles, String> {
    let mut files = starter_of(STARTERS, MAIN_FILE, author, game);
    if let Some(facts) = game.custom() {
        files.iter_mut().for_each(|(_, text)| *text = STYLE.fill(text, facts));
    }
    let folder = format!("arena/{}/", game.kind());
    let is_own =
        |path: &str| if game.name == "truel" { !path.contains('/') } else { path.starts_with(&folder) };
    let common = [("Makefile", include_str!("starters/Makefile")), (".gitignore", "*.class\n")];
    let api = API.iter().filter(|(path, _)| is_own(path));
    files.extend(api.chain(&common).map(|&(path, text)| (path.to_owned(), text.to_owned())));
    Ok(files)
}
