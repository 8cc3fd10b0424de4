//! An entry is convicted only of what it does in a game of its own, and its second try gives it nothing.

use std::process::Stdio;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

use crate::support::compile::{misfit, untidy};
use crate::support::*;

const WARMS_UP: &str = "SHOOT=if (calls <= 3) work_for(0.4)";

fn assert_clean(results: &Value) {
    assert!(items(&results["faults"]).is_empty() && items(&results["left_out"]).is_empty(), "{results}");
}

/// The standings of a run in which `x` is a plain hero. No habit of a hero's may change them.
fn tidy_standings(lab: &Lab, run: &str) -> Value {
    lab.add(&untidy(&[]), "x.so");
    lab.json(run)["standings"].clone()
}

/// In `evolve` an entry has one, two or three seats of a game. To forfeit is to shoot oneself.
#[test]
fn a_game_is_a_workers_own_however_many_seats_it_has_there() {
    let evolved = |deed: &[&str], fault, below, seed| {
        let lab = Lab::with(&SHIPPED[..2]);
        let plugin = misfit(fault, "SHOOT", &[deed, &[below]].concat());
        ["one.so", "other.so"].into_iter().for_each(|name| lab.add(&plugin, name));
        // The deadline only keeps second tries that never end from hanging the test.
        let run = format!("evolve class --games 2000 --seed {seed} --max-crashes 10000 --format json");
        let shares = |entry: &Value| (entry["name"].clone(), entry["shares"].clone());
        Vec::from_iter(
            items(&lab.shell(&format!("timeout 180 arena {run}")).json()["entries"]).iter().map(shares),
        )
    };
    for (fault, below) in [("throws", "-DBELOW=0.1"), ("aborts", "-DBELOW=0.02")] {
        for seed in 1..=3 {
            assert_eq!(
                evolved(&[], fault, below, seed),
                evolved(&["-DFORFEITS"], fault, below, seed),
                "{fault}, {seed}"
            );
        }
    }
}

#[test]
fn a_leak_is_no_fault_and_check_mentions_it() {
    let lab = Lab::with(&SHIPPED[..3]);
    let run = "--tournament class --games 100000 --memory-limit 32";
    let tidy = tidy_standings(&lab, run);
    for habit in ["ENTER=leak(4096)", "SHOOT=leak(3000)", "ENTER=if (!(sink = malloc(4096))) exit(1)"] {
        lab.add(&untidy(&[habit]), "x.so");
        for jobs in [1, 3] {
            let results = lab.json(&format!("{run} --jobs {jobs} --out out"));
            assert_clean(&results);
            assert_eq!(results["standings"], tidy, "{habit}");
        }
        lab.arena("verify out").succeeds();
    }
    lab.add(&untidy(&["ENTER=leak(4096)"]), "x.so");
    let checked = lab.arena("check class/x.so").succeeds();
    assert_has(&checked.out, "warning: leaks memory");
    let bytes: f64 =
        checked.after("grows by about ").split(' ').next().unwrap().replace(',', "").parse().unwrap();
    assert!((4000.0..4300.0).contains(&bytes), "{bytes}");
    lab.add(&untidy(&["ENTER=leak(4096); free(sink)"]), "x.so");
    assert_has(&lab.arena("check class/x.so").out, "nothing was wrong");
}

#[test]
fn memory_that_only_some_games_need_is_no_fault() {
    let lab = Lab::with(&["hero", "bully"]);
    lab.add(&compile::rust("hoarder", "plugin-api", ""), "x.so");
    assert_clean(&lab.json("--tournament class --games 50000"));
}

#[test]
fn a_failure_that_needs_earlier_games_is_no_fault() {
    let lab = Lab::with(&SHIPPED[..3]);
    let run = "--tournament class --games 20000 --time-limit 0.2 --max-crashes 0";
    let tidy = tidy_standings(&lab, run);
    for habit in [
        "ENTER=if (games > 3000) *(volatile int *)0 = 1",
        "SHOOT=while (games > 6000) work_for(1)",
        "SHOOT=if (games > 3000) exit(0)",
    ] {
        lab.add(&untidy(&[habit]), "x.so");
        let results = lab.json(run);
        assert_clean(&results);
        assert_eq!(results["standings"], tidy, "{habit}");
    }
    // Only the long life of `check` gets as far as the second, and only once.
    lab.add(&untidy(&["ENTER=if (games == 40000) abort()"]), "y.so");
    for check in ["check class/x.so", "check class/y.so"] {
        assert_has(&lab.arena(check).succeeds().out, "fails when its process has played other games");
    }
}

#[test]
fn warming_up_has_an_allowance_and_staying_slow_has_none() {
    let lab = Lab::with(&SHIPPED[..3]);
    lab.add(&untidy(&[WARMS_UP]), "x.so");
    lab.add(&untidy(&["SHOOT=work_for(0.004)"]), "y.so");
    // Each of its batches is over long before the host would look.
    lab.add(&untidy(&["SHOOT=usleep(6000)"]), "z.so");
    // One match is far too few games to judge an average by, so the trial must do it.
    let results = lab.json("--tournament class --games 1 --jobs 1");
    assert_eq!(standing(&results, "x")["faults"], 0);
    assert_has(reason(&results, "y.so"), "too slow");
    assert_has(reason(&results, "z.so"), "too slow");
}

#[test]
fn long_calls_that_come_together_convict_no_entry_that_keeps_to_the_average() {
    let lab = Lab::with(&SHIPPED[..3]);
    // Its calls take 0.5 ms on average. All its games in a match have one marksmanship, and then take seconds.
    lab.add(&untidy(&["SHOOT=if (mine < 0.002) usleep(200000)"]), "x.so");
    assert_clean(&lab.json("--tournament class --games 20000 --seed 2 --jobs 4"));
}

#[test]
fn check_tells_warming_up_from_being_too_slow() {
    let lab = Lab::new();
    lab.add(&untidy(&["SHOOT=if (calls == 1) work_for(0.3)"]), "x.so");
    assert_has(&lab.arena("check class/x.so --average-limit 0.0001").succeeds().out, "nothing was wrong");
    lab.add(&misfit("dawdles", "SHOOT", &[]), "x.so");
    let ran = lab.arena("check class/x.so");
    assert_eq!(
        (ran.status, ran.after("fault: ")),
        (Some(1), "too slow: its calls take over 1 ms on average")
    );
}

/// Runs the arena, and sends one of its workers each of these signals in turn, now and then. It returns how many it sent.
fn run_disturbed(lab: &Lab, arguments: &str, signals: &[Signal]) -> usize {
    let mut host = lab.command(arguments).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let mut luck = plugin_api::Rng::new(1);
    let mut sent = 0;
    loop {
        if let Some(status) = host.try_wait().unwrap() {
            assert!(status.success(), "{arguments}");
            return sent;
        }
        let workers = children(host.id());
        if !workers.is_empty() {
            let worker = Pid::from_raw(workers[luck.below(workers.len())] as i32).unwrap();
            sent += usize::from(kill_process(worker, signals[sent % signals.len()]).is_ok());
        }
        std::thread::sleep(Duration::from_millis(40));
    }
}

#[test]
fn an_untidy_class_has_no_fault_and_one_result_however_it_is_run() {
    let lab = Lab::with(&["bully", "crazy"]);
    for (name, habit) in [
        ("leaky", "ENTER=leak(4096)"),
        (
            "cache",
            "SHOOT=static char *cache[4096]; char **kept = &cache[(int)(mine * 4096)]; if (!*kept) leak(20000), *kept = sink",
        ),
        ("warming", "SHOOT=if (calls <= 2) work_for(0.02)"),
        ("deep", "SHOOT=if (mine < 0.001) recurse(4000)"),
        ("chatty", "SHOOT=if (mine < 0.05) printf(\"aiming with %f\\n\", mine)"),
    ] {
        lab.add(&untidy(&[habit]), format!("{name}.so"));
    }
    let run = "--tournament class --games 150000 --seed 7";
    let calm = lab.json(run);
    assert_clean(&calm);
    let tight = "--memory-limit 40 --blocked-limit 0.2 --max-crashes 0";
    let mut sent = 0;
    for (flags, signals) in [
        ("--jobs 1 --out one", &[Signal::STOP][..]),
        (&format!("--jobs 4 {tight} --out four"), &[Signal::STOP, Signal::STOP, Signal::KILL]),
        (&format!("--jobs 2 {tight} --shard 1/2 --out first"), &[Signal::STOP]),
        (&format!("--jobs 3 {tight} --shard 2/2 --out second"), &[Signal::STOP]),
    ] {
        sent += run_disturbed(&lab, &format!("{run} {flags}"), signals);
    }
    assert!(sent >= 4);
    lab.arena("merge first second --out merged").succeeds();
    assert_eq!(lab.read_json("one/results.json"), calm);
    assert!(lab.read("merged/results.json") == lab.read("four/results.json"));
    // The limits are among the settings, and all else is the same.
    let mut tightly = lab.read_json("four/results.json");
    tightly["settings"] = calm["settings"].clone();
    assert_eq!(tightly, calm);
    assert_eq!(lab.read_json("merged/run.json")["impure"], Value::Array(Vec::new()));
}

#[test]
fn a_second_try_takes_no_move_back_and_gives_no_new_dice() {
    let lab = Lab::new();
    let run = "play class/x.so hero crazy --games 3000 --jobs 1 --no-confinement --average-limit none";
    lab.add(&untidy(&[]), "x.so");
    let honest = lab.json(run);
    // Its first shot didn't end the game, so it leaves its successor a note and crashes. Only without confinement can
    // it do that. The successor is asked for that first shot again, and fires it into the air instead.
    let note = lab.path("note");
    let on_entering =
        format!("ENTER=if (games == 1 && unlink({note:?}) == 0) regrets = 1, puts(\"trying again\")");
    let on_shooting = format!(
        "SHOOT=if (regrets && games == 1 && self->shots == 1) return TRUEL_AIR; \
         if (games > 300 && self->shots == 2) fclose(fopen({note:?}, \"w\")), abort()"
    );
    lab.add(&untidy(&["DECLARE=static int regrets", &on_entering, &on_shooting]), "x.so");
    let ran = lab.arena(&format!("{run} --format json"));
    assert!(ran.err.matches("trying again").count() > 3, "{}", ran.err);
    assert_eq!(ran.json(), honest);
}

#[test]
fn a_rivals_crash_restarts_nobody_and_shows_nobody_a_roll_twice() {
    let lab = Lab::new();
    lab.add(&misfit("aborts", "SHOOT", &["-DBELOW=0.003"]), "crash.so");
    // A game's marksmanship is as good as its name.
    let witness = [
        "DECLARE=static double seen[3000]",
        "ENTER=if (games == 1) puts(\"born\"); seen[games - 1] = truel_marksmanship(game, 0); \
         for (unsigned old = 0; old + 1 < games; old++) if (seen[old] == seen[games - 1]) puts(\"seen before\"); \
         if (games == 3000) puts(\"saw all\")",
    ];
    lab.add(&untidy(&witness), "witness.so");
    let ran = lab.arena(
        "play class/crash.so class/witness.so hero --games 3000 --jobs 1 --max-crashes 99 --format json",
    );
    let printed: Vec<_> =
        ran.err.lines().filter_map(|line| line.strip_prefix("  | ")).map(String::from).collect();
    assert_eq!(printed, ["born", "saw all"]);
    assert!(number(&ran.json()["seats"][0]["faults"]) > 2.0);
}
