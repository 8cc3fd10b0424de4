//! The truel's speed.

use crate::bench::{class, medians, pinned, rate, row};
use crate::yardstick;

const TRIO: &[&str] = &["hero", "bully", "crazy"];
const WORK: &str = "--rule fixed --bullets unlimited";

pub fn baselines() {
    let trio = class(TRIO, 3);
    let arena = |cores, flags| pinned(cores, || rate(&trio, &format!("{WORK} --games 2e7 {flags}")));
    let [bare, pipes, one, unconfined, two] = medians([
        &|| pinned(1, || yardstick::bare_loop(20_000_000)),
        &|| pinned(1, || yardstick::pipes(20_000)),
        &|| arena(1, ""),
        &|| arena(1, "--no-confinement"),
        &|| arena(2, ""),
    ]);
    row("the bare loop, games a second", bare, "", "");
    row("a process for each bot over pipes, games a second", pipes, "", "");
    row("the arena on one core, games a second", one, "", "");
    row("against the bare loop", one / bare, "×", "at least 0.5");
    row("against pipes", one / pipes, "×", "at least 200");
    row("against no confinement", one / unconfined, "×", "at least 0.95");
    row("two cores against one", two / one, "×", "at least 1.7");
}
