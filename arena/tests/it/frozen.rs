//! Entries and rules that were written for release 1.1.0 still load, and give the results that it gave.
//! `tests/frozen/README.md` describes them. All the languages' forms of an entry must give the same results.

use std::path::PathBuf;

use crate::support::transcript::json_difference;
use crate::support::*;

const LOTS: &str = "random last --set players=3 --set tax=0.5 --games 120 --game";

fn release() -> PathBuf {
    repository().join("arena/tests/frozen/1.1.0")
}

fn lab_with_entries() -> Lab {
    let lab = Lab::new();
    lab.shell(&format!("cp -r {:?}/entries/* .", release())).succeeds();
    lab
}

#[track_caller]
fn assert_plays_as_before(lab: &Lab, expected: &str, arguments: &str) {
    let results = lab.json(&format!("tournament {arguments} --seed 1 --jobs 1"));
    let difference = json_difference("", &results, &lab.read_json(&format!("expected/{expected}.json")));
    assert_eq!(difference, None, "{arguments}: {} {}", results["left_out"], results["faults"]);
}

#[test]
fn java_and_python_entries_play_as_they_did() {
    let lab = lab_with_entries();
    for (game, entry, others) in [
        ("truel", "TruelProbe", "hero crazy --games 720"),
        ("duel", "DuelProbe", "random --games 200"),
        ("maze", "MazeProbe", "euclid --players 2 --board 5x5 --goals 1 --games 60"),
        ("peter", "PeterProbe", "random eager --games 300"),
        ("lots", "LotsProbe", &format!("{LOTS} lots.py")),
    ] {
        for file in [format!("{entry}.py"), format!("compiled/{entry}.jar")] {
            assert_plays_as_before(&lab, game, &format!("{file} {others}"));
        }
    }
    let lucky = "gambler.py compiled/Dice.class hero --rule random --bullets 3 --games 300";
    assert_plays_as_before(&lab, "luck", lucky);
}

#[test]
fn java_source_still_builds() {
    let lab = lab_with_entries();
    let api = repository().join("arena/src/runtimes/java/api");
    lab.shell(&format!("javac -sourcepath {api:?} -d built *.java")).succeeds();
    assert_plays_as_before(&lab, "truel", "TruelProbe.java hero crazy --games 720");
}

#[test]
fn rules_and_strategies_in_rust_and_c_play_as_they_did() {
    let lab = lab_with_entries();
    let (api, entries) = (release().display().to_string(), release().join("entries"));
    let in_c = entries.join("LotsProbe.c").display().to_string();
    for (built, name) in [
        (compile::rust_file(&entries.join("lots.rs"), &api, ""), "lots.so"),
        (compile::rust_file(&entries.join("LotsProbe.rs"), &api, ""), "rust/LotsProbe.so"),
        (compile::plugin(&in_c, &[&format!("-I{api}/include")]), "c/LotsProbe.so"),
    ] {
        lab.write(name, std::fs::read(built).unwrap());
    }
    // The arena builds source against today's API.
    for (entry, rules) in [
        ("rust/LotsProbe.so", "lots.so"),
        ("c/LotsProbe.so", "lots.py"),
        ("LotsProbe.rs", "lots.so"),
        ("LotsProbe.c", "lots.rs"),
    ] {
        assert_plays_as_before(&lab, "lots", &format!("{entry} {LOTS} {rules}"));
    }
    // Seat 0 bids all that it has for the first lot, and sells it.
    for rules in ["lots.py", "lots.so"] {
        let story = lab.arena(&format!("play last first --set money=beans --game {rules}")).succeeds().out;
        for part in ["last pays 6 beans.", "sell", "X $$|", "O $$$$$$|"] {
            assert_has(&story, part);
        }
    }
}
