//! Measures the speed and the memory of truel tournaments, against the baselines and for classes of several sizes.

use std::process::Stdio;
use std::{fs, thread, time::Duration};

use serde_json::Value;
use tempfile::TempDir;

use crate::baselines;
use crate::builds::{medians, once, print_row};
use crate::measure::{class, on_cores, pss_kibibytes, rate, timed, tournament};

const TRIO: &[&str] = &["hero", "bully", "crazy"];
const BASELINE_RULES: &str = "--rule fixed --bullets unlimited";

pub fn baselines() {
    let trio = class(TRIO, 3);
    let arena =
        |cores, flags| on_cores(cores, || rate(&trio, &format!("{BASELINE_RULES} --games 2e7 {flags}")));
    let [bare, pipes, one, unconfined, two] = medians([
        &|| on_cores(1, || baselines::bare_loop(20_000_000)),
        &|| on_cores(1, || baselines::pipes(20_000)),
        &|| arena(1, ""),
        &|| arena(1, "--no-confinement"),
        &|| arena(2, ""),
    ]);
    print_row("the bare loop, games a second", bare, "");
    print_row("a process for each bot over pipes, games a second", pipes, "");
    print_row("the arena on one core, games a second", one, "");
    print_row("against the bare loop", one / bare, "×");
    print_row("against pipes", one / pipes, "×");
    print_row("against no confinement", one / unconfined, "×");
    print_row("two cores against one", two / one, "×");
}

const CLASS: &[&str] = &["hero", "bully", "crazy", "gardner", "hero", "crazy"];

pub fn classes() {
    let [three, thirty, three_hundred] = [3, 30, 300].map(|entries| class(TRIO, entries));
    let arena = |class, games| on_cores(1, || rate(class, &format!("{BASELINE_RULES} --games {games}")));
    let [three, thirty, three_hundred] =
        medians([&|| arena(&three, "2e7"), &|| arena(&thirty, "2e7"), &|| arena(&three_hundred, "2e7")]);
    print_row("30 entries against 3, on one core", thirty / three, "×");
    print_row("300 entries against 3", three_hundred / three, "×");
    let thousand = class(TRIO, 1000);
    print_row("1,000 entries against 3, in one run", once(|| arena(&thousand, "2e7")) / three, "×");

    let fighters = class(TRIO, 30);
    let mixed = class(&["hero", "bully", "crazy", "hero", "bully", "pacifist"], 30);
    let [fighters, mixed] =
        medians([&|| shots(&fighters, &format!("{BASELINE_RULES} --games 2e7")), &|| {
            shots(&mixed, "--games 2e7")
        }]);
    print_row("five pacifists among 30 and the default rules, in shots", mixed / fighters, "×");
}

/// Shots a second, on one core. The run's own time leaves out the writing of the report.
fn shots(class: &TempDir, flags: &str) -> f64 {
    let out = tempfile::tempdir().unwrap();
    let (_, table) = on_cores(1, || timed(tournament(class, flags).arg("--out").arg(out.path())));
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
    print_row("30 entries and 1,000 games, from start to result", start, "s");
    print_row("30 entries, to ±0.1 points", precise, "s");
}

pub fn other_games() {
    let duel = class(&["duel_alphabeta", "duel_minimax"], 2);
    let peter = class(&["peter_reader", "peter_random"], 4);
    let [duel, peter] = medians([&|| on_cores(1, || rate(&duel, "--games 20000")), &|| {
        on_cores(1, || rate(&peter, "--games 500000"))
    }]);
    print_row("the duel on one core, games a second", duel, "");
    print_row("Schwarzer Peter on one core, games a second", peter, "");
}

pub fn memory() {
    for (entries, games) in [(30, "1e7"), (30, "1e8"), (300, "2e7"), (1000, "2e6")] {
        let class = class(TRIO, entries);
        let peak = once(|| peak_mebibytes(&class, games));
        print_row(&format!("peak PSS with {entries} entries and {games} games"), peak, "MiB");
    }
}

fn peak_mebibytes(class: &TempDir, games: &str) -> f64 {
    let mut command = tournament(class, &format!("{BASELINE_RULES} --games {games}"));
    let mut host = command.stdout(Stdio::null()).spawn().unwrap();
    let mut peak = 0;
    while host.try_wait().unwrap().is_none() {
        peak = peak.max(pss_kibibytes(host.id()));
        thread::sleep(Duration::from_millis(500));
    }
    peak as f64 / 1024.0
}
