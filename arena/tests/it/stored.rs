//! What a release stored opens in every later one. `tests/stored/` has a sample from each; never edit one.

use crate::rubric::{MARKS, summary};
use crate::support::*;

#[test]
fn each_stored_format_still_opens_whole() {
    let releases: Vec<_> = std::fs::read_dir(repository().join("arena/tests/stored")).unwrap().collect();
    assert!(!releases.is_empty());
    for release in releases {
        let lab = Lab::new();
        lab.shell(&format!("cp -r {:?}/* .", release.unwrap().path())).succeeds();
        for game in ["truel", "maze", "duel", "peter"] {
            lab.arena(&format!("verify {game}")).succeeds();
            lab.arena(&format!("report {game}")).succeeds();
            assert_has(&lab.read(&format!("{game}/report.html")), "data-game=");
        }
        assert_has(&lab.read("truel/report.html"), "take over a population");
        assert_has(&lab.arena("explain truel hero").succeeds().out, "lost games");
        let standings = lab.read_json("truel/results.json")["standings"].clone();
        assert_eq!(lab.json("merge shard-1 shard-2")["standings"], standings);
        assert_eq!(lab.json("tournament --resume --out unfinished")["standings"], standings);
        assert_eq!(lab.json("--tournament class --seed 1")["standings"], standings);
    }
}

/// The sample has a ledger, a run's record of its class and a late entry, and none of the plugins.
#[test]
fn a_stored_class_still_gets_its_marks() {
    let lab = Lab::new();
    lab.shell(&format!("cp -r {:?}/* .", repository().join("arena/tests/stored-class"))).succeeds();
    assert_has(reason(&lab.json("list class"), "s04-strategy.c"), "source code");
    // The ranks are 1 and 2, and the late copy of the first loses two tenths.
    assert_eq!(
        summary(&lab.json(MARKS)),
        ["s01 ranked 10.0", "s02 late 8.0", "s03 ranked 6.0", "s04 refused null"]
    );
}
