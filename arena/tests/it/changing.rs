//! Entries that change with time, or from process to process.

use serde_json::json;

use crate::support::compile::{misfit, untidy};
use crate::support::*;

const TIRES: &str = "SHOOT=if (games > 20000) return TRUEL_AIR";
const BY_THE_CLOCK: &str =
    "SHOOT=static int style = -1; if (style < 0) srand(time(0)), style = rand() % 2; if (style) return first";

#[test]
fn one_that_changes_is_flagged_beside_its_score_and_not_in_the_results() {
    let lab = Lab::with(&SHIPPED[..3]);
    lab.add(&untidy(&[TIRES]), "tires.so");
    lab.add(
        &untidy(&[
            "SHOOT=static int style = -1; if (style < 0) style = time(0) % 2; if (style) return first",
        ]),
        "clock.so",
    );
    lab.add(&untidy(&["SHOOT=sink = (char *)time(0)"]), "steady.so");
    let ran = lab.arena("--tournament class --games 100000 --jobs 1 --out out").succeeds();
    let flagged = |line: &&str| line.contains('±') && line.contains(" varies ");
    let mut flagged: Vec<_> =
        ran.out.lines().filter(flagged).map(|line| line.split_whitespace().nth(1).unwrap()).collect();
    flagged.sort();
    assert_eq!(flagged, ["clock", "tires"]);
    assert_eq!(lab.read_json("out/run.json")["impure"], json!(["clock", "tires"]));
    let report = lab.read("out/report.html");
    assert_eq!(report.matches("<span class=\"flags\">").count(), 2);
    assert!(
        !lab.read("out/results.json").contains("impure") && !lab.read("out/results.json").contains("varies")
    );

    // The finished run plays no game here, so only its checkpoint can tell.
    lab.arena("tournament --resume --out out").succeeds();
    assert_eq!(lab.read_json("out/run.json")["impure"], json!(["clock", "tires"]));
}

#[test]
fn check_says_why() {
    let lab = Lab::new();
    for (habit, cause) in [(TIRES, "keeps state between games"), (BY_THE_CLOCK, "randomness of its own")] {
        lab.add(&untidy(&[habit]), "x.so");
        // Twelve seeds from the clock all give one style once in 4,096 times.
        eventually(|| lab.arena("check class/x.so").succeeds().out.contains(cause).then_some(()));
    }
}

#[test]
fn a_rivals_crash_changes_nothing_for_it() {
    let lab = Lab::new();
    lab.add(&untidy(&["ENTER=if (games == 20001) puts(\"tired\")"]), "tires.so");
    lab.add(&misfit("aborts", "SHOOT", &["-DBELOW=0.0002"]), "rival.so");
    let ran = lab.arena(
        "play class/tires.so class/rival.so hero --games 20001 --jobs 1 --max-crashes 99 --format json",
    );
    assert_has(&ran.err, "| tired");
    assert!(number(&ran.json()["seats"][1]["faults"]) > 0.0);
}
