//! Measures how much longer a tournament takes with broken entries, at the default limits. It runs the C++ compiler.

use std::path::Path;
use std::process::Command;

use serde_json::Value;

use crate::builds::{once, print_row};
use crate::measure::{class, timed, tournament};

/// The faults of `misfit.cpp` that get an entry disqualified.
const FAULTS: [&str; 11] = [
    "aborts",
    "segfaults",
    "overflows",
    "exits",
    "loops",
    "sleeps",
    "hogs",
    "floods",
    "forges",
    "leaks",
    "dawdles",
];

pub fn cost() {
    let class = class(&["hero", "bully", "crazy", "gardner", "retaliator", "pacifist"], 6);
    let run = || timed(&mut tournament(&class, "--games 100000 --format json"));
    let clean = once(|| run().0);
    let package = Path::new(env!("CARGO_MANIFEST_DIR"));
    for fault in FAULTS {
        timed(
            Command::new("c++")
                .args(["-shared", "-fPIC", "-O2", "-DWHERE=SHOOT", &format!("-DFAULT={fault}"), "-I"])
                .args([package.join("../plugin-api/include"), package.join("tests/plugins/misfit.cpp")])
                .arg("-o")
                .arg(class.path().join(format!("{fault}.so"))),
        );
    }
    let seconds = once(|| {
        let (seconds, results) = run();
        let results: Value = serde_json::from_str(&results).unwrap();
        assert_eq!(results["left_out"].as_array().unwrap().len(), FAULTS.len());
        seconds
    });
    print_row("six entries and 100,000 games", clean, "s");
    print_row("the same beside 11 that crash, hang, leak or flood", seconds, "s");
}
