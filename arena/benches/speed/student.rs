//! What a student waits for.

use std::fs;
use std::process::Command;

use crate::bench::{ARENA, class, medians, row, timed};

pub fn path() {
    let (class, home) =
        (class(&["hero", "bully", "crazy", "gardner", "retaliator"], 40), tempfile::tempdir().unwrap());
    let arena = |words: &[&str]| {
        let mut command = Command::new(ARENA);
        timed(
            command
                .args(words)
                .current_dir(&home)
                .env("XDG_CACHE_HOME", home.path())
                .env_remove("CARGO_TARGET_DIR"),
        )
        .0
    };
    let first_build = |name: &str, language: &str| {
        arena(&["new", name, "--lang", language, "--class", class.path().to_str().unwrap()]);
        if language == "rust" {
            timed(Command::new("cargo").arg("fetch").current_dir(home.path().join(name)));
        }
        arena(&["play", name])
    };
    row("a first build in Rust, after its downloads", first_build("first", "rust"), "s", "under 40");
    row("a first build in C", first_build("third", "c"), "s", "under 1");
    row("a second project in Rust", first_build("second", "rust"), "s", "under 5");
    let source = home.path().join("first/src/lib.rs");
    let [edit] = medians([&|| {
        fs::write(&source, "\n".to_owned() + &fs::read_to_string(&source).unwrap()).unwrap();
        arena(&["test", "first"])
    }]);
    row("from a saved edit in Rust to a score, in a class of 40", edit, "s", "under 3");
}
