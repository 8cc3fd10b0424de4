//! What broken entries cost a teacher, at the default limits.

use std::path::Path;
use std::process::Command;

use serde_json::Value;

use crate::bench::{class, row, timed, tournament};

/// Those of `misfit.cpp` that get an entry disqualified.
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
    let (clean, _) = run();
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
    let (seconds, results) = run();
    let results: Value = serde_json::from_str(&results).unwrap();
    assert_eq!(results["left_out"].as_array().unwrap().len(), FAULTS.len());
    row("six entries and 100,000 games", clean, "s", "");
    row("the same beside 11 that crash, hang, leak or flood", seconds, "s", "under 30");
}
