//! This crate's own files, which `arena new` writes into an author's project.

macro_rules! files {
    ($($path:literal)*) => {
        &[$(($path, include_str!(concat!("../", $path)))),*]
    };
}

/// Each file's path in the crate, and its text.
pub const FILES: &[(&str, &str)] = files! {
    "Cargo.toml" "include/arena.h" "src/lib.rs" "src/rng.rs" "src/sources.rs"
    "src/abi/mod.rs" "src/abi/batch.rs" "src/abi/guard.rs" "src/abi/record.rs" "src/abi/table.rs"
    "src/abi/truel.rs" "src/truel/mod.rs" "src/truel/builder.rs" "src/truel/status.rs"
};
