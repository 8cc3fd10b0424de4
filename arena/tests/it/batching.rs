//! The ways in which games are batched, ordered and saved change no result.

use std::process::Stdio;
use std::sync::atomic::AtomicBool;
use std::thread::sleep;
use std::time::Duration;

use arena::games::Game;
use arena::games::truel::Truel;
use arena::linux::confine::Layers;
use arena::worker::{Code, Isolation, Layout, Limits, Prints, Reply, Worker};
use serde_json::Value;

use crate::support::compile::{misfit, shooter, untidy};
use crate::support::{Lab, children, eventually, items, number};

/// Each entry's wins, and how the games ended.
fn counts(results: &Value) -> (Vec<&Value>, &Value) {
    let tallies = &results["tallies"];
    (items(&tallies["entries"]).iter().map(|entry| &entry["wins"]).collect(), &tallies["endings"])
}

fn faults(results: &Value) -> f64 {
    items(&results["tallies"]["entries"]).iter().map(|entry| number(&entry["faults"])).sum()
}

/// A C plugin plays in sweeps. The C++ one has a destructor, so its games are ordinary ones, and its field is played in tiles.
#[test]
fn a_large_field_has_one_result_in_sweeps_in_tiles_and_with_few_workers() {
    let in_c = shooter("Tester", "(me + (truel_is_alive(game, (me + 1) % 3) ? 1 : 2)) % 3");
    let [swept, ordinary] = [in_c, misfit("aborts", "SHOOT", &["-DBELOW=0"])].map(|plugin| {
        let lab = Lab::with(&["crazy", "pacifist", "gardner", "retaliator"]);
        (0..130).for_each(|number| lab.add(&plugin, format!("s{number}.so")));
        lab
    });
    let run = "--tournament class --games 20000 --seed 5";
    let expected = ordinary.json(run);
    assert_eq!(items(&expected["standings"]).len(), 134);
    assert_eq!(swept.json(run)["tallies"], expected["tallies"]);
    let few = swept.shell(&format!("ulimit -n 280; arena {run} --format json")).json();
    assert_eq!(few["tallies"], expected["tallies"]);
}

/// Two entries crash with age, so they fail in the middle of sweeps, and sometimes in the same one.
#[test]
fn a_crash_in_a_sweep_is_charged_only_if_it_is_the_games_own() {
    let class = |habit: &str| {
        let lab = Lab::with(&["bully", "crazy", "pacifist"]);
        let plugin = untidy(&[habit]);
        ["one.so", "other.so"].into_iter().for_each(|name| lab.add(&plugin, name));
        lab.json("--tournament class --games 100000 --seed 3 --max-crashes 1000 --jobs 1")
    };
    let tidy = class("ENTER=");
    for habit in ["ENTER=if (games == 20000) abort()", "SHOOT=if (calls == 50000) abort()"] {
        assert_eq!(class(habit)["tallies"], tidy["tallies"], "{habit}");
    }
    // To forfeit is to shoot oneself.
    let [crashing, giving_up] =
        ["abort()", "return me"].map(|deed| class(&format!("SHOOT=if (mine < 0.0005) {deed}")));
    assert_eq!(counts(&crashing), counts(&giving_up));
    assert!(faults(&crashing) > 10.0 && faults(&giving_up) == 0.0);
}

/// The sleepers make a pass take 5 s on any machine, and are spread evenly over it. So the last two passes have a checkpoint in
/// their middle.
#[test]
fn a_checkpoint_lists_the_jobs_in_flight_and_a_resumed_run_plays_them() {
    let class = |sleeps_below| {
        let lab = Lab::with(&["pacifist", "crazy"]);
        let habit = format!("ENTER=if (truel_marksmanship(game, number) < {sleeps_below}) usleep(4000)");
        let plugins = [untidy(&[&habit]), shooter("Tester", "best"), shooter("Tester", "worst")];
        (0..28).for_each(|number| lab.add(&plugins[number % 3], format!("s{number:02}.so")));
        lab
    };
    let run = "tournament class --games 584640 --seed 9 --jobs 1";
    let lab = class(0.009);
    let mut host =
        lab.command(&format!("{run} --out out")).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let unfinished = || {
        assert_eq!(host.try_wait().unwrap(), None, "the run has ended with no such checkpoint");
        let saved: Value =
            serde_json::from_slice(&std::fs::read(lab.path("out/checkpoint.json")).ok()?).unwrap();
        saved["checkpoint"]["open_step"]["unfinished"]
            .as_array()
            .filter(|jobs| !jobs.is_empty())
            .map(Vec::len)
    };
    eventually(unfinished);
    host.kill().and_then(|()| host.wait()).unwrap();
    lab.arena("tournament --out out --resume").succeeds();
    assert_eq!(lab.read_json("out/results.json")["tallies"], class(0.0).json(run)["tallies"]);
}

#[test]
fn workers_that_are_copies_of_one_process_have_their_own_addresses_and_no_other_file() {
    let habit = r#"ENTER=int fcntl(int, int, ...), open = 0; for (int file = 3; file < 100; file++) open += fcntl(file, 1) >= 0; printf("%d %p %p %p", open, (void *)&games, (void *)&open, malloc(3000)); for (int size = 8; size < 1000; size += 16) printf(" %x", (unsigned)(long)malloc(size) >> 4 & 0xffff)"#;
    let plugin = arena::linux::memory::sealed_copy(&std::fs::read(untidy(&[habit])).unwrap()).unwrap();
    let isolation =
        Isolation::Workers { program: env!("CARGO_BIN_EXE_arena").into(), layers: Layers::available() };
    let layout = Layout { capacity: 8, question_size: 64, answer_size: 8 };
    let (prints, cancel): ([Prints; 6], _) = (Default::default(), AtomicBool::new(false));
    let workers = prints.each_ref().map(|prints| {
        let code = Code::Plugin(&plugin, prints);
        let mut worker =
            Worker::start(code, Truel::INFO, layout, &isolation, Limits::of(Truel::INFO), &cancel).unwrap();
        worker.exchange([1, 0, 0, 0, 0, 0], &mut Reply::default(), &cancel).unwrap();
        worker
    });
    drop(workers);
    let printed = prints.map(|prints| prints.lines().concat());
    let column = |index| printed.iter().map(move |line| line.split(' ').nth(index).unwrap().trim());
    // These are a static, the stack, and the heap for a large size and for each small one.
    for index in 1..=65 {
        assert!(column(index).any(|address| Some(address) != column(index).next()), "{index}: {printed:?}");
    }
    assert!(column(0).all(|open| open == "0"), "{printed:?}");
}

/// The run has mounts of its own, in which a file stands for its control group's limit. Its 12 entries take 20 MiB each.
#[test]
#[ignore = "needs root"]
fn heavy_workers_get_fewer_threads_and_are_retired_if_that_is_not_enough() {
    let lab = Lab::with_accounts(&[]);
    let heavy = untidy(&["ENTER=if (games == 1) leak(20 << 20)"]);
    (0..12).for_each(|number| lab.add(&heavy, format!("s{number}.so")));
    for (mebibytes, workers) in [(1200, 24), (600, 12), (200, 8)] {
        let script = format!(
            "mount -t tmpfs none /sys/fs/cgroup && cd /sys/fs/cgroup && mkdir memory \
             && echo $(({mebibytes} << 20)) | tee memory.max >memory/memory.limit_in_bytes && cd - \
             && exec arena --tournament class --games 1e11 --jobs 4 --out out{mebibytes}"
        );
        let mut unshare = lab.program("unshare");
        unshare.args(["--mount", "bash", "-c", &script]).stdout(Stdio::null()).stderr(Stdio::null());
        let mut host = unshare.spawn().unwrap();
        eventually(|| lab.path(format!("out{mebibytes}/checkpoint.json")).exists().then_some(()));
        // One child is the forker.
        let live = || children(host.id()).len().saturating_sub(1);
        eventually(|| (live() >= workers).then_some(()));
        let steady = || {
            sleep(Duration::from_millis(20));
            // A worker that ends while they are counted may be counted beside its successor.
            live().min(live()).min(live())
        };
        let most = std::iter::repeat_with(steady).take(50).max();
        host.kill().and_then(|()| host.wait()).unwrap();
        assert_eq!(most, Some(workers), "in {mebibytes} MiB");
    }
}
