//! Measures what one slow entry does to a classmate's `arena test`, and how soon a long run names it.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::Instant;

use serde_json::Value;
use tempfile::TempDir;

use crate::builds::{medians, once, print_row, program};
use crate::measure::{add_test_plugin, class, timed, tournament};

const KINDS: &[&str] = &["hero", "bully", "crazy", "gardner", "retaliator"];
/// A run that has said nothing by then is stopped.
const SILENCE_SECONDS: &str = "20";

pub fn beside_a_slow_entry() {
    for entries in [60, 8] {
        let [usual, slowed] = ["", "work_for(0.0004)"].map(|habit| {
            let class = class(KINDS, entries - 1);
            add_test_plugin(&class, "snail", "untidy.c", &[&format!("-DSHOOT={habit}")]);
            class
        });
        let [usual, beside] = medians([&|| margin_in_test(&usual), &|| margin_in_test(&slowed)]);
        print_row(&format!("the margin of arena test in a class of {entries}"), usual, "points");
        print_row("beside an entry that takes 0.4 ms a shot", beside, "points");
        print_row("against the usual one", beside / usual, "×");
        if entries == 60 {
            print_row("until a run of 1e9 games names it, or 20", once(|| seconds_until_named(&slowed)), "s");
        }
    }
}

fn margin_in_test(class: &TempDir) -> f64 {
    let mut test = Command::new(program("arena"));
    test.arg("test").arg(class.path().join("s0000-hero.so")).arg("--field").arg(class.path());
    let placing: Value = serde_json::from_str(&timed(test.args(["--format", "json"])).1).unwrap();
    50.0 * (placing["interval"][1].as_f64().unwrap() - placing["interval"][0].as_f64().unwrap())
}

fn seconds_until_named(class: &TempDir) -> f64 {
    let run = tournament(class, "--games 1e9");
    let mut bounded = Command::new("timeout");
    bounded.arg(SILENCE_SECONDS).arg(run.get_program()).args(run.get_args());
    let began = Instant::now();
    let mut child = bounded.stderr(Stdio::piped()).spawn().unwrap();
    BufReader::new(child.stderr.take().unwrap())
        .lines()
        .find(|line| line.as_ref().unwrap().contains("snail"));
    let seconds = began.elapsed().as_secs_f64();
    child.wait().unwrap();
    seconds
}
