//! The truel's speed.

use std::process::Stdio;
use std::{fs, thread, time::Duration};

use serde_json::Value;
use tempfile::TempDir;

use crate::bench::{class, kibibytes, medians, pinned, rate, row, timed, tournament};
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

const CLASS: &[&str] = &["hero", "bully", "crazy", "gardner", "hero", "crazy"];

pub fn classes() {
    let [three, thirty, three_hundred] = [3, 30, 300].map(|entries| class(TRIO, entries));
    let arena = |class, games| pinned(1, || rate(class, &format!("{WORK} --games {games}")));
    let [three, thirty, three_hundred] =
        medians([&|| arena(&three, "2e7"), &|| arena(&thirty, "2e7"), &|| arena(&three_hundred, "2e7")]);
    row("30 entries against 3, on one core", thirty / three, "×", "at least 0.7");
    row("300 entries against 3", three_hundred / three, "×", "at least 0.33");
    row("1,000 entries against 3, in one run", arena(&class(TRIO, 1000), "2e7") / three, "×", "");

    let (fighters, mixed) =
        (class(TRIO, 30), class(&["hero", "bully", "crazy", "hero", "bully", "pacifist"], 30));
    let [fighters, mixed] =
        medians([&|| shots(&fighters, &format!("{WORK} --games 2e7")), &|| shots(&mixed, "--games 2e7")]);
    row("five pacifists among 30 and the default rules, in shots", mixed / fighters, "×", "at least 0.7");
}

/// Shots a second, on one core. The run's own time leaves out the writing of the report.
fn shots(class: &TempDir, flags: &str) -> f64 {
    let out = tempfile::tempdir().unwrap();
    let (_, table) = pinned(1, || timed(tournament(class, flags).arg("--out").arg(out.path())));
    let run: Value = serde_json::from_slice(&fs::read(out.path().join("run.json")).unwrap()).unwrap();
    let calls: f64 =
        run["entries"].as_array().unwrap().iter().map(|entry| entry["calls"].as_f64().unwrap()).sum();
    let games: f64 = table.split_whitespace().last().unwrap().parse().unwrap();
    (calls - 3.0 * games) / run["seconds"].as_f64().unwrap()
}

pub fn waiting() {
    let class = class(CLASS, 30);
    let [start, precise] = medians([&|| timed(&mut tournament(&class, "--games 1000")).0, &|| {
        timed(&mut tournament(&class, "--precision 0.1")).0
    }]);
    row("30 entries and 1,000 games, from start to result", start, "s", "under 0.3");
    row("30 entries, to ±0.1 points", precise, "s", "");
}

pub fn memory() {
    for (entries, games, target) in
        [(30, "1e7", "under 100"), (30, "1e8", "the same"), (300, "2e7", "under 500"), (1000, "2e6", "")]
    {
        let class = class(TRIO, entries);
        let mut host =
            tournament(&class, &format!("{WORK} --games {games}")).stdout(Stdio::null()).spawn().unwrap();
        let mut peak = 0;
        while host.try_wait().unwrap().is_none() {
            peak = peak.max(kibibytes(host.id()));
            thread::sleep(Duration::from_millis(500));
        }
        row(
            &format!("peak PSS with {entries} entries and {games} games"),
            peak as f64 / 1024.0,
            "MiB",
            target,
        );
    }
}
