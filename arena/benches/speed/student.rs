//! Measures how long a student waits for a first build and for `arena test`. Cargo downloads the project's crates.

use std::fs;
use std::process::Command;

use crate::builds::{medians, once, print_row, program, with_each_build};
use crate::measure::{class, timed};

pub fn path() {
    let class = class(&["hero", "bully", "crazy", "gardner", "retaliator"], 40);
    // Each build gets a home of its own, so that neither finds the other's cache.
    let homes = with_each_build(|| (program("arena"), tempfile::tempdir().unwrap()));
    let home = || homes.iter().find(|(arena, _)| *arena == program("arena")).unwrap().1.path();
    let arena = |words: &[&str]| {
        let mut command = Command::new(program("arena"));
        command.args(words).current_dir(home());
        timed(command.env("XDG_CACHE_HOME", home()).env_remove("CARGO_TARGET_DIR")).0
    };
    let first_build = |name: &str, language: &str| {
        once(|| {
            arena(&["new", name, "--lang", language, "--class", class.path().to_str().unwrap()]);
            if language == "rust" {
                timed(Command::new("cargo").arg("fetch").current_dir(home().join(name)));
            }
            arena(&["play", name])
        })
    };
    print_row("a first build in Rust, after its downloads", first_build("first", "rust"), "s");
    print_row("a first build in C", first_build("third", "c"), "s");
    print_row("a second project in Rust", first_build("second", "rust"), "s");
    let [edit] = medians([&|| {
        let source = home().join("first/src/lib.rs");
        fs::write(&source, "\n".to_owned() + &fs::read_to_string(&source).unwrap()).unwrap();
        arena(&["test", "first"])
    }]);
    print_row("from a saved edit in Rust to a score, in a class of 40", edit, "s");
}
