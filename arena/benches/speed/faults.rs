//! Measures how much longer a tournament takes with broken entries, at the default limits. It runs the C++ compiler.

use serde_json::Value;

use crate::builds::{medians, once, print_row};
use crate::measure::{add_test_plugin, class, timed, tournament};

/// The faults of `misfit.cpp` that get an entry disqualified.
const FAULTS: [&str; 10] =
    ["aborts", "segfaults", "overflows", "exits", "loops", "sleeps", "hogs", "floods", "forges", "dawdles"];

pub fn cost() {
    let class = class(&["hero", "bully", "crazy", "gardner", "retaliator", "pacifist"], 6);
    let run = || timed(&mut tournament(&class, "--games 100000 --format json"));
    let clean = once(|| run().0);
    for fault in FAULTS {
        add_test_plugin(&class, fault, "misfit.cpp", &["-DWHERE=SHOOT", &format!("-DFAULT={fault}")]);
    }
    let seconds = once(|| {
        let (seconds, results) = run();
        let results: Value = serde_json::from_str(&results).unwrap();
        assert_eq!(results["left_out"].as_array().unwrap().len(), FAULTS.len());
        seconds
    });
    print_row("six entries and 100,000 games", clean, "s");
    print_row("the same beside 10 that crash, hang, dawdle or flood", seconds, "s");
    rare_crashes();
}

fn rare_crashes() {
    let [clean, crashing] = ["reads", "segfaults"].map(|fault| {
        let class = class(&["hero", "bully", "crazy"], 29);
        add_test_plugin(
            &class,
            "rare",
            "misfit.cpp",
            &["-DWHERE=SHOOT", &format!("-DFAULT={fault}"), "-DBELOW=1e-5"],
        );
        class
    });
    let run = |class| timed(&mut tournament(class, "--games 2e7 --max-crashes 99 --format json"));
    let crashes = once(|| {
        let results: Value = serde_json::from_str(&run(&crashing).1).unwrap();
        results["faults"][0]["games"].as_f64().unwrap()
    });
    let [clean, crashing] = medians([&|| run(&clean).0, &|| run(&crashing).0]);
    print_row("crashes of one entry among 30, in 2e7 games", crashes, "");
    print_row("that run against one without them", crashing / clean, "×");
}
