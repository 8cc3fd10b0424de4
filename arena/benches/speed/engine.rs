//! Measures the speed and the memory of truel tournaments, against the baselines and for classes of several sizes.

use std::process::Stdio;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};
use std::{fs, thread};

use arena::games::Game;
use arena::games::truel::Truel;
use arena::linux::confine::Layers;
use arena::linux::memory::sealed_copy;
use arena::worker::{Code, Isolation, Layout, Limits, Prints, Worker};
use serde_json::Value;
use tempfile::TempDir;

use crate::baselines;
use crate::builds::{Figure, medians, medians_of, once, print_row, program};
use crate::measure::{ClassMaker, LANGUAGES, class, on_cores, pss_kibibytes, rate, timed, tournament};

const TRIO: &[&str] = &["hero", "bully", "crazy"];
const BASELINE_RULES: &str = "--rule fixed --bullets unlimited";

pub fn baselines() {
    let trio = class(TRIO, 3);
    let arena =
        |cores, flags| on_cores(cores, || rate(&trio, &format!("{BASELINE_RULES} --games 2e7 {flags}")));
    let [bare, pipes, one, unconfined, two] = medians_of(
        5,
        [
            &|| on_cores(1, || baselines::bare_loop(20_000_000)),
            &|| on_cores(1, || baselines::pipes(20_000)),
            &|| arena(1, ""),
            &|| arena(1, "--no-confinement"),
            &|| arena(2, ""),
        ],
    );
    print_row("the bare loop, games a second", bare, "");
    print_row("a process for each bot over pipes, games a second", pipes, "");
    print_row("the arena on one core, games a second", one, "");
    print_row("against the bare loop", one / bare, "×");
    print_row("against pipes", one / pipes, "×");
    print_row("against no confinement", one / unconfined, "×");
    print_row("two cores against one", two / one, "×");
}

const CLASS: &[&str] = &["hero", "bully", "crazy", "gardner", "hero", "crazy"];
const SIZES: [usize; 4] = [3, 30, 300, 1000];

pub fn classes() {
    let arena = |class: &TempDir| on_cores(1, || rate(class, &format!("{BASELINE_RULES} --games 2e7")));
    for (language, class) in LANGUAGES {
        let [three, thirty, three_hundred, thousand] = &SIZES.map(|size| class(TRIO, size));
        let [bare, three, thirty, three_hundred] = medians_of(
            3,
            [
                &|| on_cores(1, || baselines::bare_loop(20_000_000)),
                &|| arena(three),
                &|| arena(thirty),
                &|| arena(three_hundred),
            ],
        );
        let rates = [three, thirty, three_hundred, once(|| arena(thousand))];
        for (size, rate) in SIZES.into_iter().zip(rates) {
            print_row(&format!("{size} entries in {language}, games a second"), rate, "");
            let (name, other) = if size == 3 { ("the bare loop", bare) } else { ("3", three) };
            print_row(&format!("  against {name}"), rate / other, "×");
        }
        pacifists(class);
    }
}

fn pacifists(class: ClassMaker) {
    let fighters = (class(TRIO, 30), format!("{BASELINE_RULES} --games 2e7"));
    let mixed =
        (class(&["hero", "bully", "crazy", "hero", "bully", "pacifist"], 30), "--games 2e7".to_owned());
    let shots = [&fighters, &mixed].map(|(class, flags)| shots(class, flags));
    let seconds = |(class, flags): &(TempDir, String)| on_cores(1, || timed(&mut tournament(class, flags)).0);
    let [fighters, mixed] =
        medians_of(3, [&|| shots[0] / seconds(&fighters), &|| shots[1] / seconds(&mixed)]);
    print_row("five pacifists among 30 and the default rules, shots a second", mixed, "");
    print_row("  against 30 that fight", mixed / fighters, "×");
}

/// The shots of a run: its calls, less those that enter a game.
pub fn shots(class: &TempDir, flags: &str) -> f64 {
    let out = tempfile::tempdir().unwrap();
    let (_, table) = timed(tournament(class, flags).arg("--out").arg(out.path()));
    let run: Value = serde_json::from_slice(&fs::read(out.path().join("run.json")).unwrap()).unwrap();
    let calls: f64 =
        run["entries"].as_array().unwrap().iter().map(|entry| entry["calls"].as_f64().unwrap()).sum();
    calls - 3.0 * table.split_whitespace().last().unwrap().parse::<f64>().unwrap()
}

pub fn waiting() {
    let seconds = |class: &TempDir, flags| timed(&mut tournament(class, flags)).0;
    for (language, class) in LANGUAGES {
        let [small, large] = [30, 300].map(|entries| class(CLASS, entries));
        let [start, precise] =
            medians([&|| seconds(&small, "--games 1000"), &|| seconds(&small, "--precision 0.1")]);
        print_row(&format!("30 entries in {language} and 1,000 games, from start to result"), start, "s");
        print_row("30 entries, to ±0.1 points", precise, "s");
        print_row("300 entries and 1,000 games", once(|| seconds(&large, "--games 1000")), "s");
        let large = once(|| seconds(&large, "--precision 0.1"));
        print_row("300 entries, to ±0.1 points", large, "s");
        print_row("  against 30", large / precise, "×");
        let start = on_cores(1, || start_milliseconds(&class(TRIO, 1)));
        print_row("starting a worker, on one core", Figure([start, f64::NAN]), "ms");
    }
}

/// The time until a confined worker has loaded a class's only plugin. It goes through this tree's library, so the release has no figure.
fn start_milliseconds(class: &TempDir) -> f64 {
    const WORKERS: usize = 200;
    let path = fs::read_dir(class).unwrap().next().unwrap().unwrap().path();
    let plugin = sealed_copy(&fs::read(path).unwrap()).unwrap();
    let isolation = Isolation::Workers { program: program("arena"), layers: Layers::available() };
    let layout = Layout { capacity: 8192, question_size: 64, answer_size: 8 };
    let (prints, limits, cancel) = (Prints::default(), Limits::of(Truel::INFO), AtomicBool::new(false));
    let start = |_| {
        Worker::start(Code::Plugin(&plugin, &prints), Truel::INFO, layout, &isolation, limits, &cancel)
            .unwrap()
    };
    let began = Instant::now();
    let _workers: Vec<Worker> = (0..WORKERS).map(start).collect();
    1000.0 * began.elapsed().as_secs_f64() / WORKERS as f64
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
    for (language, class) in LANGUAGES {
        for (entries, games) in [(30, "1e7"), (30, "1e8"), (300, "2e7"), (1000, "2e6")] {
            let class = class(TRIO, entries);
            let peak = once(|| peak_mebibytes(&class, games));
            print_row(
                &format!("peak PSS with {entries} entries in {language} and {games} games"),
                peak,
                "MiB",
            );
        }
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
