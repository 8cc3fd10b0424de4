//! Shards, resuming and Slurm.

use std::process::Stdio;

use crate::support::compile::{misfit, shooter};
use crate::support::*;

fn shards(lab: &Lab, run: &str, count: usize) -> String {
    let folders = (1..=count).map(|shard| {
        lab.arena(&format!("--tournament {run} --shard {shard}/{count} --jobs {shard} --out part{shard}"))
            .succeeds();
        format!("part{shard}")
    });
    folders.collect::<Vec<_>>().join(" ")
}

#[test]
fn merged_shards_are_the_unsharded_run() {
    let lab = Lab::with(&SHIPPED);
    lab.add(&misfit("throws", "SHOOT", &["-DBELOW=0.01"]), "shaky.so");
    lab.write("class/notes.so", "no plugin");
    for run in [
        "class --games 500",
        "class --games 300000",
        "hero bully crazy --games 200000",
        "--game peter reader lazy eager random --games 3000",
    ] {
        let run = format!("{run} --seed 5");
        lab.arena(&format!("--tournament {run} --out whole")).succeeds();
        lab.arena(&format!("merge {} --out merged", shards(&lab, &run, 3))).succeeds();
        for file in ["results.json", "standings.csv", "authors.csv"] {
            assert!(
                lab.read(&format!("merged/{file}")) == lab.read(&format!("whole/{file}")),
                "{run}: {file}"
            );
        }
        let games = |folder: &str| number(&lab.read_json(&format!("{folder}/results.json"))["games"]);
        assert!(games("part2") > 0.25 * games("whole") && games("part2") < 0.45 * games("whole"), "{run}");
    }
}

#[test]
fn merge_names_what_is_missing_repeated_or_mismatched() {
    let lab = Lab::with(&SHIPPED);
    shards(&lab, "class --games 5000 --seed 5", 3);
    lab.arena("merge part2").fails(1, "shards 1 and 3 of 3 are missing");
    lab.arena("merge part1 part2 part3 part2/").fails(1, "part2 and part2/ are both shard 2/3");
    for (flags, cause) in [
        ("--seed 6", "the seed is another"),
        ("--games 9000", "another --games"),
        ("--marksmanship normal", "marksmanship is normal, and was uniform"),
        ("--exclude hero", "hero doesn't play"),
        ("--shard 3/4", "shard 3/4, and not one of 3"),
    ] {
        lab.arena(&format!("--tournament class --games 5000 --seed 5 --shard 3/3 --out odd {flags}"))
            .succeeds();
        lab.arena("merge part1 part2 odd").fails(1, cause);
    }
    lab.arena("report part1").fails(1, "only shard 1/3");
    lab.shell("arena --tournament class --games 5000 --shard 1/3 --out x")
        .fails(2, "give --seed and --games");
    lab.arena("--tournament class --games 5000 --seed 1 --shard 4/3 --out x").fails(2, "from 1 to 3");
}

#[test]
fn faults_that_add_up_to_a_disqualification_come_with_the_command() {
    let lab = Lab::with(&SHIPPED[..3]);
    lab.add(&misfit("aborts", "ENTER_GAME", &["-DBELOW=0.001"]), "rare.so");
    let crashes = number(
        &standing(&lab.json("--tournament class --games 30000 --seed 1 --max-crashes 1000"), "rare")["faults"],
    );
    let run = format!("class --games 30000 --seed 1 --max-crashes {}", crashes - 1.0);
    let refusal = lab.arena(&format!("merge {}", shards(&lab, &run, 3)));
    assert_eq!(refusal.status, Some(1));
    assert_has(&refusal.err, "disqualify rare");
    let without = lab.shell(&format!("{} --format json", refusal.after("as: "))).json();
    assert_eq!(
        (names(&without), without["left_out"][0]["kind"].as_str()),
        (vec!["bully", "crazy", "hero"], Some("disqualified"))
    );
}

/// With an entry that sleeps in one game of a hundred, so that a run takes seconds on any machine.
fn slow_class() -> Lab {
    let lab = Lab::with(&SHIPPED[..4]);
    lab.add(&misfit("dawdles", "ENTER_GAME", &["-DBELOW=0.01"]), "slow.so");
    lab.add(&misfit("aborts", "SHOOT", &[]), "broken.so");
    lab
}

#[test]
fn a_run_that_is_killed_again_and_again_ends_with_the_same_bytes() {
    let lab = slow_class();
    let mut progress = 0.0;
    let saved = || {
        Some(
            serde_json::from_slice::<serde_json::Value>(
                &std::fs::read(lab.path("out/checkpoint.json")).ok()?,
            )
            .unwrap()["checkpoint"]
                .clone(),
        )
    };
    for (kill, arguments) in ["class --games 500000 --rule fixed,random", "class", ""].into_iter().enumerate()
    {
        let mut run = lab
            .command(&format!("tournament {arguments} --out out --resume --jobs 1"))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        progress = eventually(|| {
            saved()
                .map(|saved| number(&saved["results"]["tallies"]["matches"]))
                .filter(|&now| kill == 0 || now > progress)
        });
        run.kill().and_then(|()| run.wait()).unwrap();
        assert!(kill == 2 || saved().unwrap()["is_complete"] == false);
    }
    let finished = lab.arena("tournament class --out out --resume").succeeds();
    let unbroken =
        lab.shell(&format!("{} --format json --jobs 8", finished.after("Same again: "))).succeeds();
    assert!(unbroken.out == lab.read("out/results.json"));
    assert_eq!(lab.read_json("out/results.json")["settings"]["options"]["rule"], "fixed,random");
}

#[test]
fn resume_refuses_changes_and_can_use_the_kept_files() {
    let lab = Lab::with(&SHIPPED[..4]);
    lab.arena("--tournament class --games 5000 --out out").succeeds();
    let first = lab.read("out/results.json");
    for (flags, cause) in [
        ("--seed 2", "the seed"),
        ("--bullets 2", "bullets is 2"),
        ("--games 9000", "--games"),
        ("--exclude hero", "hero doesn't play"),
    ] {
        lab.arena(&format!("--tournament class --out out --resume {flags}")).fails(1, cause);
    }
    lab.add(&shooter("Another", "worst"), "hero.so");
    lab.arena("--tournament class --out out --resume").fails(1, "hero has other bytes");
    lab.shell("rm -r class out/results.json && arena tournament --out out --resume").succeeds();
    assert!(lab.read("out/results.json") == first);
    lab.arena("tournament --out nowhere --resume").fails(1, "holds no run to resume");
}

#[test]
fn a_changed_checkpoint_is_refused_and_kept() {
    let lab = Lab::with(&SHIPPED[..3]);
    lab.arena("--tournament class --games 1000 --out out").succeeds();
    let saved = lab.read("out/checkpoint.json");
    let resume = "tournament --out out --resume";
    lab.write("out/checkpoint.json", format!("\u{feff}{saved}\r\n"));
    lab.arena(resume).succeeds();
    for (text, cause) in [
        (saved.replacen(r#""matches":"#, r#""matches":1"#, 1), "was changed after it was saved"),
        (saved[..saved.rfind(',').unwrap()].to_owned() + "}", "was changed after it was saved"),
        (saved[..500].to_owned(), "cut short"),
    ] {
        lab.write("out/checkpoint.json", text);
        lab.arena(resume).fails(1, cause);
    }
    assert_has(&lab.arena("--tournament class --games 1000 --out out").succeeds().err, "checkpoint.old.json");
    assert_eq!(lab.read("out/checkpoint.old.json"), saved[..500]);
}

#[test]
fn neither_a_shard_nor_an_interrupted_run_replaces_finished_results() {
    let lab = Lab::with(&SHIPPED[..3]);
    lab.arena("--tournament class --games 1000 --out out").succeeds();
    let finished = lab.read("out/results.json");
    lab.arena("--tournament class --games 1000 --seed 1 --shard 1/2 --out out").fails(1, "holds results");
    let run = lab.start("exec env --default-signal=INT arena --tournament class --games 1e11 --out out", "");
    busy_workers(run.id());
    signal(run.id(), rustix::process::Signal::INT);
    assert_has(&Ran::from(run).succeeds().out, "stay as they were");
    assert!(lab.read("out/results.json") == finished);
}

#[test]
#[ignore = "needs root"]
fn a_full_disk_is_reported_before_any_game_and_harms_nothing() {
    let lab = Lab::with_accounts(&SHIPPED);
    let script = "mkdir disk && mount -t tmpfs -o size=8m none disk && arena --tournament class --games 1000 --out disk &>/dev/null \
    && cp disk/results.json before && { cat /dev/zero >disk/filler 2>/dev/null; arena --tournament class --games 1e11 --out disk; status=$?; } \
    ; cmp before disk/results.json && exit $status";
    lab.shell(&format!("unshare --mount bash -c '{script}'")).fails(1, "free some space");
}

#[test]
fn an_entry_that_holds_the_run_up_is_named() {
    let lab = Lab::with(&SHIPPED[..3]);
    lab.add(&misfit("dawdles", "SHOOT", &[]), "slow.so");
    let ran = lab.arena("--tournament class --games 2000 --jobs 1 --average-limit none").succeeds();
    assert_has(ran.after("slow held the run up: it took "), " ms for a call where most take ");
    let tested = lab.arena("test class/hero.so --field class --games 2000 --jobs 1 --average-limit none");
    assert_has(&tested.succeeds().out, "slow held the run up: it took ");
}

#[test]
#[ignore = "needs root"]
fn slurm_plays_the_shards_and_then_only_the_one_that_was_killed() {
    let lab = Lab::with_accounts(&SHIPPED);
    // The first try at shard 2 waits, once it has begun, for the test to kill it.
    lab.write(
        "bin/stalling",
        r#"#!/bin/bash
echo "$*" >>"${0%/*}/../calls"
[[ $* == *2/3* && ! -e 2 ]] || exec arena "$@"
arena "$@" &
until [ -e 2/checkpoint.json ]; do sleep 0.01; done
kill -STOP $! && rm -f 2/results.json
touch stalled && sleep 600
"#,
    );
    lab.chmod("bin/stalling", 0o755);
    lab.write(
        "term",
        r#"set -e
submit() { ARENA=stalling arena-slurm class --games 3e6 --shards 3 --out 'the lab' --rule fixed -- --time 5; }
drain() { while [ -n "$(squeue --noheader)" ]; do sleep 0.2; done; }
job=$(submit | sed -n 's/.*1-3 as job \([0-9]*\).*/\1/p')
for _ in $(seq 1000); do [ -e 'the lab/shards/stalled' ] || sleep 0.2; done
squeue --noheader --jobs "${job}_2" --format 'limit %l'
submit
scancel --signal KILL --full "${job}_2"
drain
cat 'the lab/shards/merge.log'
mv class/hero.so class/hero.moved
submit && drain && submit
"#,
    );
    let ran =
        lab.shell(&format!("{:?} bash term", repository().join("arena/tests/peers/with-slurm"))).succeeds();
    for text in [
        "limit 5:00",
        "still queued or running",
        "shard 2 of 3 is missing",
        "Submitted shards 2 as job",
        "It is finished.",
    ] {
        assert_has(&ran.out, text);
    }
    let seed = lab.read_json("the lab/results.json")["seed"].as_str().unwrap().to_owned();
    assert!(seed.len() == 32 && !lab.read("calls").contains(&seed));
    let whole = lab.shell(&format!("mv class/hero.moved class/hero.so && arena --tournament class --games 3e6 --rule fixed --seed {seed} --format json")).succeeds();
    assert!(whole.out == lab.read("the lab/results.json"));
}

#[test]
#[ignore = "needs root"]
fn slurm_plays_more_shards_than_an_array_has_tasks_and_a_refused_plan_blocks_no_other() {
    let lab = Lab::with_accounts(&SHIPPED);
    lab.write(
        "term",
        r#"set -e
if arena-slurm class --games 1e5 --shards 99 --out lab -- --partition nowhere; then exit 1; fi
arena-slurm class --games 1e5 --shards 7 --seed 1 --out lab
while [ -n "$(squeue --noheader)" ]; do sleep 0.2; done
"#,
    );
    let script =
        format!("MAX_ARRAY_SIZE=3 {:?} bash term", repository().join("arena/tests/peers/with-slurm"));
    assert_has(&lab.shell(&script).succeeds().out, "2 tasks at most here, so each plays up to 4 shards");
    assert_eq!(lab.json("--tournament class --games 1e5"), lab.read_json("lab/results.json"));
}
