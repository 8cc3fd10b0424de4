//! Slow entries: a look shares its time, and a run of fixed length names them.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::compile::{shooter, untidy};
use crate::support::server::Server;
use crate::support::*;

const SLOW: &str = "SHOOT=work_for(0.0004)";

fn margin(standing: &Value) -> f64 {
    (number(&standing["interval"][1]) - number(&standing["interval"][0])) / 2.0
}

/// A class of students' entries in five styles. `s0` holds its fire while all stand, which its rivals feel.
fn class_of(count: usize) -> Lab {
    let lab = Lab::new();
    let styles = ["best", "worst", "first", "last", "both && mine < 0.3 ? TRUEL_AIR : best"];
    for index in 0..count {
        let plugin =
            std::fs::read(shooter("A", if index == 0 { "TRUEL_AIR" } else { styles[index % 5] })).unwrap();
        lab.write(format!("class/s{index}.so"), [&plugin[..], format!("{index}").as_bytes()].concat());
    }
    lab
}

#[test]
fn a_look_shares_its_time_and_can_be_played_again() {
    let lab = class_of(8);
    lab.add(&untidy(&[SLOW]), "snail.so");
    let ran = lab.arena("--tournament class --out look").succeeds();
    assert_has(&ran.out, "snail is slow, so only ");
    assert_has(&ran.out, "In a class of 9, 25% of everyone's games are against it");
    assert!(ran.out.lines().any(|line| line.contains(" snail ") && line.contains(" slow ")), "{}", ran.out);
    let results = lab.read_json("look/results.json");
    assert_eq!(results["sharing"]["slow"], json!(["snail"]));
    let [snail, other] = ["snail", "s1"].map(|name| standing(&results, name));
    assert_eq!(snail["games"], results["sharing"]["slow_games"]);
    assert!(
        number(&other["games"]) > 5.0 * number(&snail["games"]) && margin(other) < margin(snail),
        "{results}"
    );
    assert_has(&lab.read("look/report.html"), ">slow</span>");

    let again = lab.shell(&format!("{} --format json --jobs 3", ran.after("Same again: "))).succeeds();
    assert!(again.out == lab.read("look/results.json"));
    lab.arena("verify look").succeeds();
    lab.write("class.csv", "login\ns1\n");
    lab.write("rubric.toml", "");
    lab.arena("marks look --roster class.csv --rubric rubric.toml").fails(1, "too little time for snail");
}

#[test]
fn a_shared_look_can_be_edited_no_more_than_any_run() {
    let lab = class_of(5);
    lab.arena("--tournament class --games 20000 --slow s0 --slow-games 360 --out look").succeeds();
    assert!(
        lab.arena("tournament --like look --format json").succeeds().out == lab.read("look/results.json")
    );
    lab.arena("replay look fixed-3.0-1-2.9").succeeds();
    lab.write(
        "look/results.json",
        lab.read("look/results.json").replace("\"slow_games\": 360", "\"slow_games\": 720"),
    );
    lab.arena("verify look").fails(1, "not confirmed");
    let ran = lab.arena("--tournament class --games 99 --slow nobody --slow-games 1").succeeds();
    assert_has(&ran.err, "matches no entry");
}

#[test]
fn test_and_compare_name_a_slow_classmate() {
    let lab = class_of(5);
    lab.add(&untidy(&[SLOW]), "snail.so");
    let tested = lab.arena("test class/s1.so --field class").succeeds();
    assert_has(&tested.out, "snail is slow");
    let compared = lab.shell("arena compare class/s1.so class/s0.so --field class --format json");
    assert_has(&compared.err, "snail (");
    let shared = compared.json();
    assert_has(&lab.shell("arena compare class/snail.so class/s0.so --field class").err, "snail (");
    // The same opponents, with the snail's twin in its place, give the truth.
    lab.add(&untidy(&[]), "snail.so");
    let truth = lab.json("compare class/s1.so class/s0.so --field class");
    let gap = (number(&shared["difference"]) - number(&truth["difference"])).abs();
    assert!(gap < 2.0 * margin(&shared).hypot(margin(&truth)), "{shared} {truth}");
}

#[test]
fn a_class_without_a_slow_entry_is_not_shared() {
    let lab = class_of(5);
    lab.add(&untidy(&["SHOOT=if (calls <= 3) work_for(0.1)"]), "warming.so");
    let ran = lab.arena("test class/s1.so --field class").succeeds();
    assert!(!ran.out.contains("slow"), "{}", ran.out);
}

#[test]
fn a_class_that_has_no_game_without_its_slow_entry_plays_evenly() {
    let lab = class_of(2);
    lab.add(&untidy(&[SLOW]), "snail.so");
    let results = lab.json("--tournament class");
    assert!(results.get("sharing").is_none(), "{results}");
    let told = lab.arena("--tournament class --games 360 --slow snail --slow-games 360").succeeds();
    assert_has(&told.out, "snail is slow, and the class is too small to play without it.");
}

/// The share of intervals that hold the truth over 200 seeds, for the slow entry and for the others.
fn coverage(entries: usize, flags: &str, shares: &str) -> [f64; 2] {
    let lab = class_of(entries);
    let run = format!("--tournament class --in-process --jobs 1 {flags}");
    let truth = lab.json(&format!("{run} --precision 0.08 --seed 0"));
    let mut covered = [0.0; 2];
    for seed in 1..=200 {
        let look = lab.json(&format!("{run} {shares} --seed {seed}"));
        for own in items(&look["standings"]) {
            let name = own["name"].as_str().unwrap();
            covered[usize::from(name != "s0")] +=
                f64::from(covers(own, number(&standing(&truth, name)["score"])));
        }
    }
    [covered[0] / 200.0, covered[1] / 200.0 / (entries - 1) as f64]
}

#[test]
fn shared_intervals_cover_the_truth() {
    // The others each meet the slow entry in about two matches, as in a large class. The bounds are three standard
    // errors below 95%, and above it what would show intervals that are needlessly wide.
    let [slow, others] = coverage(20, "", "--games 40000 --slow s0 --slow-games 480");
    assert!(slow > 0.90 && (0.935..0.99).contains(&others), "{slow} {others}");
    let [slow, others] = coverage(6, "", "--games 10000 --slow s0 --slow s3 --slow-games 2400");
    assert!(slow > 0.90 && (0.93..0.995).contains(&others), "{slow} {others}");
}

#[test]
fn a_run_of_fixed_length_names_a_slow_entry_and_the_time_left() {
    for (class, plugin) in [
        (&SHIPPED[..3], untidy(&["SHOOT=work_for(0.0007)"])),
        (&["duel_alphabeta"][..], compile::plugin("slow_duel.c", &[])),
    ] {
        let lab = Lab::with(class);
        lab.add(&plugin, "snail.so");
        let mut host = lab.command("--tournament class --games 1e8").stderr(Stdio::piped()).spawn().unwrap();
        let said = BufReader::new(host.stderr.take().unwrap()).lines().next().unwrap().unwrap();
        host.kill().and_then(|()| host.wait()).unwrap();
        assert!(said.starts_with("snail (") && said.contains("for a call) is slow"), "{said}");
        assert!(said.contains("hours are left") || said.contains("days are left"), "{said}");
    }
}

#[test]
fn a_slow_turn_is_not_measured_and_the_others_are_ranked() {
    let lab = Lab::with(&["duel_alphabeta", "duel_minimax"]);
    lab.add(&compile::plugin("slow_duel.c", &[]), "snail.so");
    let ran = lab.arena("--tournament class --out look").succeeds();
    let results = lab.read_json("look/results.json");
    assert_eq!(names(&results).len(), 2);
    assert_has(reason(&results, "snail.so"), "not measured yet");
    let again = lab.shell(&format!("{} --format json", ran.after("Same again: "))).succeeds();
    assert!(again.out == lab.read("look/results.json"));
    lab.arena("verify look").succeeds();
    assert_has(
        &lab.arena("test class/minimax.so --field class").succeeds().out,
        "snail.so is not measured yet",
    );
    lab.arena("test class/snail.so --field class").fails(1, "snail.so is not measured yet");
}

#[test]
fn the_leaderboard_goes_on_beside_slow_entries() {
    let lab = Lab::with(&["duel_alphabeta", "duel_minimax"]);
    lab.add(&compile::plugin("slow_duel.c", &[]), "snail.so");
    let server = Server::start(&lab, "watch class --games 100");
    server.follow("/", |page| page.contains("settled") && page.contains("not measured yet"));

    let lab = class_of(5);
    lab.add(&untidy(&[SLOW]), "snail.so");
    Server::start(&lab, "watch class").follow("/", |page| page.contains("<span class=\"flags\">"));
}
