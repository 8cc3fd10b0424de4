//! Plugins that fail, wherever and however often.

use std::process::Stdio;

use crate::support::compile::misfit;
use crate::support::*;

/// Short limits keep the hangs quick.
const LIMITS: &str = "--time-limit 0.2 --blocked-limit 0.2 --memory-limit 100";

/// Each fault that ends a worker, with what its report says.
const FATAL: [(&str, &str); 9] = [
    ("aborts", "aborted"),
    ("segfaults", "segmentation fault"),
    ("overflows", "stack overflow"),
    ("exits", "called exit(3)"),
    ("loops", "ran for over 200 ms"),
    ("sleeps", "was blocked for over 200 ms"),
    ("hogs", "ran out of memory"),
    ("floods", "for over 200 ms"),
    ("forges", "wrote over the arena's shared memory"),
];

#[test]
fn culprits_are_named_and_leave_the_standings_alone() {
    let lab = Lab::with(&SHIPPED);
    let run = format!("--tournament class --games 100000 --seed 1 {LIMITS}");
    let clean = lab.json(&run);
    let mut expected = Vec::new();
    for (place, words) in [
        ("LOADING", "while loading"),
        ("ENTER_GAME", "in enter_game"),
        ("SHOOT", "in shoot"),
        ("DESTRUCTOR", "in its destructor"),
    ] {
        // No memory is shared with a plugin while it loads.
        for (fault, cause) in FATAL.into_iter().filter(|&(fault, _)| (fault, place) != ("forges", "LOADING"))
        {
            expected.push((fault, place, format!("{cause} {words}")));
        }
    }
    expected.push(("throws", "LOADING", "aborted while loading".into()));
    expected.push(("dawdles", "SHOOT", "too slow".into()));
    for (fault, place, _) in &expected {
        lab.add(&misfit(fault, place, &[]), format!("{fault}-{place}.so"));
    }
    crate::files::add_bad_files(&lab);

    let results = lab.json(&run);
    for (fault, place, cause) in &expected {
        assert_has(reason(&results, &format!("{fault}-{place}.so")), cause);
    }
    assert_eq!(results["standings"].to_string(), clean["standings"].to_string());
}

#[test]
fn a_rare_fault_costs_exactly_its_own_games() {
    // The seatings of a block share their marksmanship, so one low draw gives two faults.
    let run = format!("--tournament class --games 9000 --seed 2 --max-crashes 30 {LIMITS}");
    let play = |plugin: &std::path::Path| {
        let lab = Lab::with(&["hero", "crazy", "gardner"]);
        lab.add(plugin, "rare.so");
        lab.json(&run)
    };
    let forfeiting = play(&misfit("aborts", "SHOOT", &["-DBELOW=0.001", "-DFORFEITS"]));
    assert_eq!(standing(&forfeiting, "rare")["faults"], 0);
    let counts = FATAL.iter().chain([&("throws", "threw an exception")]).map(|(fault, cause)| {
        let results = play(&misfit(fault, "SHOOT", &["-DBELOW=0.001"]));
        assert_has(results["faults"][0]["cause"].as_str().unwrap(), cause);
        for name in names(&forfeiting) {
            assert_eq!(
                standing(&results, name)["score_by"],
                standing(&forfeiting, name)["score_by"],
                "{fault}"
            );
        }
        assert_eq!((&results["games"], &results["endings"]), (&forfeiting["games"], &forfeiting["endings"]));
        number(&standing(&results, "rare")["faults"])
    });
    let counts: Vec<f64> = counts.collect();
    assert!(counts[0] > 0.0 && counts.iter().all(|&count| count == counts[0]), "{counts:?}");
}

#[test]
fn a_failing_destructor_loses_its_game_and_spares_the_others() {
    let run = "play class/rare.so hero crazy --games 3000 --seed 1 --max-crashes 99";
    let play = |fault| {
        let lab = Lab::new();
        lab.add(&misfit(fault, "DESTRUCTOR", &["-DBELOW=0.01"]), "rare.so");
        lab.json(run)["seats"].clone()
    };
    let harmless = play("reads");
    let failing = play("segfaults");
    assert!(harmless[0]["faults"] == 0 && number(&failing[0]["faults"]) > 5.0);
    assert_eq!(items(&failing)[1..], items(&harmless)[1..]);

    let lab = Lab::new();
    lab.add(&misfit("segfaults", "DESTRUCTOR", &[]), "sure.so");
    let lost = lab.json("play class/sure.so pacifist pacifist --marksmanship 1,1,1");
    assert!(some_items(&lost["seats"]).iter().all(|seat| seat["score"] == 0.0), "{lost}");
}

#[test]
fn the_sixth_crash_disqualifies() {
    let lab = Lab::new();
    lab.add(&misfit("aborts", "ENTER_GAME", &[]), "x.so");
    assert_eq!(lab.json("play class/x.so hero hero --games 5")["seats"][0]["faults"], 5);
    lab.arena("play class/x.so hero hero --games 6").fails(1, "x.so is disqualified: aborted in enter_game");
}

#[test]
fn a_report_gives_the_command_that_replays_the_fault() {
    let lab = Lab::with(&["hero", "crazy"]);
    lab.write("class/arena.toml", "marksmanship = \"normal\"\nmemory-limit = 64");
    lab.add(&compile::rust("panicky", "plugin-api", ""), "it's mine.so");
    lab.add(&misfit("hogs", "SHOOT", &["-DBELOW=0.2"]), "hog.so");
    let ran = lab.arena("--tournament class --games 20000 --seed 1").succeeds();
    for cause in
        ["panicked at src/lib.rs:17: index out of bounds", "ran out of memory in shoot (the limit is 64 MiB)"]
    {
        let command = ran.after(cause).split_once("see it with: ").unwrap().1;
        assert_has(lab.shell(command).succeeds().after("forfeited: "), cause);
    }
}

#[test]
fn a_panic_forfeits_and_never_disqualifies() {
    let lab = Lab::new();
    lab.add(&compile::rust("panicky", "plugin-api", ""), "x.so");
    for (skill, cause) in
        [("0.25", "not ready (in enter_game)"), ("1", "(in shoot)"), ("0.5", "not done (in its destructor)")]
    {
        for mode in ["", "--in-process"] {
            let played = lab.json(&format!(
                "play class/x.so pacifist pacifist --marksmanship {skill},0,0 --games 99 {mode}"
            ));
            assert_has(played["seats"][0]["first_fault"]["cause"].as_str().unwrap(), cause);
            let seats =
                items(&played["seats"]).iter().map(|seat| (number(&seat["score"]), number(&seat["faults"])));
            assert_eq!(seats.collect::<Vec<_>>(), [(0.0, 99.0), (1.0, 0.0), (1.0, 0.0)]);
        }
    }
    // Every dependency is compiled again for this. As in a starter, the largest isn't optimised.
    let aborts = "[profile.release]\npanic = \"abort\"\npackage.abi_stable.opt-level = 0";
    lab.add(&compile::rust("panicky", "plugin-api", aborts), "y.so");
    assert_has(
        lab.arena("play class/y.so --marksmanship 1,0,0").after("forfeited: "),
        "src/lib.rs:17: index out of bounds",
    );
}

#[test]
fn garbage_in_the_shared_memory_hurts_nobody_else() {
    let lab = Lab::with(&SHIPPED[..3]);
    let run = format!("--tournament class --games 20000 --seed 1 {LIMITS}");
    for place in ["ENTER_GAME", "SHOOT", "DESTRUCTOR"] {
        lab.add(&misfit("reads", place, &[]), "x.so");
        let harmless = lab.json(&run);
        lab.add(&misfit("scribbles", place, &[]), "x.so");
        assert_eq!(lab.json(&run)["standings"], harmless["standings"]);
    }
}

#[test]
fn prints_are_kept_short_and_shown_as_text() {
    let lab = Lab::with(&["hero", "bully"]);
    lab.add(&misfit("chatters", "SHOOT", &[]), "chatty.so");
    lab.add(&misfit("throws", "SHOOT", &[]), "thrower.so");
    for command in ["--tournament class", "play class/chatty.so class/thrower.so hero"] {
        let ran = lab.arena(&format!("{command} --games 20000 --format json"));
        assert_has(&ran.err, "chatty printed:\n  | \\u{1b}[31mthinking\n");
        assert_has(&ran.err, "threw an exception: no plan \\u{1b}[2J (in shoot)");
        assert!(ran.err.len() < 10_000 && !ran.err.contains(['\u{1b}', '\r']));
        ran.json();
    }
    lab.json("--tournament class --games 1 --in-process");
}

#[test]
fn a_plugin_never_gets_the_users_input() {
    let lab = Lab::new();
    lab.add(&misfit("reads", "SHOOT", &[]), "x.so");
    assert_eq!(
        lab.shell("yes | arena play class/x.so --games 9 --format json").json()["seats"][0]["faults"],
        0
    );
}

#[test]
fn a_crowded_machine_convicts_nobody() {
    let lab = Lab::with(&SHIPPED);
    let run = "--tournament class --games 300000 --seed 1 --format json --time-limit 0.1 --blocked-limit 0.1";
    let core = (0..1024).find(|&core| rustix::thread::sched_getaffinity(None).unwrap().is_set(core)).unwrap();
    let pinned = |script: &str| {
        let mut command = lab.program("taskset");
        command.args(["-c", &core.to_string(), "bash", "-c", script]);
        command
    };
    let mut hogs: Vec<_> = (0..4)
        .map(|_| pinned("while ! read -t 0; do :; done").stdin(Stdio::piped()).spawn().unwrap())
        .collect();
    let crowded = Ran::of(&mut pinned(&format!("arena {run} --jobs 16")));
    hogs.iter_mut().for_each(|hog| drop(hog.wait()));
    assert_eq!(crowded.json(), lab.arena(run).json());
}

#[test]
fn a_strategy_that_needs_much_memory_for_each_game_is_not_convicted_by_batching() {
    let lab = Lab::with(&["hero", "bully"]);
    lab.add(&compile::plugin("hoarder.cpp", &[]), "hoarder.so");
    assert_eq!(standing(&lab.json("--tournament class --games 20000"), "hoarder")["faults"], 0);
}
