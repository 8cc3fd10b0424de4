//! What a release stored opens in every later one. `tests/stored/` has a sample from each; never edit one.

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
