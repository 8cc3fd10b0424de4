//! This crate's own files, which `arena new` writes into an author's project.

macro_rules! files {
    ($($path:literal)*) => {
        &[$(($path, include_str!(concat!("../", $path)))),*]
    };
}

/// Each file's path in the crate, and its text.
pub const FILES: &[(&str, &str)] = files! {
    "Cargo.toml" "include/arena.h" "src/abi/batch.rs" "src/abi/custom.rs" "src/abi/duel.rs" "src/abi/guard.rs"
    "src/abi/maze.rs" "src/abi/mod.rs" "src/abi/peter.rs" "src/abi/record.rs" "src/abi/rules.rs"
    "src/abi/table.rs" "src/abi/truel.rs" "src/custom/game.rs" "src/custom/mod.rs" "src/custom/view.rs"
    "src/duel.rs" "src/lib.rs" "src/maze/board.rs" "src/maze/mod.rs" "src/maze/packed.rs" "src/maze/places.rs"
    "src/maze/state.rs" "src/maze/tile.rs" "src/peter/card.rs" "src/peter/mod.rs" "src/peter/status.rs"
    "src/rng.rs" "src/sources.rs" "src/truel/builder.rs" "src/truel/mod.rs" "src/truel/status.rs"
};
