//! Measures how long the report, the solver and the coach take.

use std::process::Command;

use crate::builds::{medians, print_row, program};
use crate::measure::{class, timed, tournament};

pub fn waiting() {
    let class = class(&["hero", "bully", "crazy", "gardner", "retaliator"], 60);
    let out = tempfile::tempdir().unwrap();
    let arena =
        |words: &str| timed(Command::new(program("arena")).args(words.split(' ')).current_dir(&out)).0;
    let [marks, report, solve, coach] = medians([
        &|| timed(tournament(&class, "--games 1e6 --out lab").current_dir(&out)).0,
        &|| arena("report lab"),
        &|| arena("solve --marksmanship 1/3,2/3,1 --bullets 30"),
        &|| arena("coach bully --seed 1"),
    ]);
    print_row("60 entries and a million games, with the marks and the report", marks, "s");
    print_row("that report again", report, "s");
    print_row("solve with 30 bullets, in fractions", solve, "s");
    print_row("coach against the built-ins", coach, "s");
}
