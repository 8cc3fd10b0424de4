//! Work that didn't play in the run: it is measured against the same field, and moves nobody else's mark.

use crate::collect::{CANVAS, MOODLE, plugins};
use crate::rubric::{MARKS, RUBRIC, ranked_class, summary};
use crate::support::compile::{misfit, shooter};
use crate::support::*;

#[test]
fn an_entry_under_an_extension_is_placed_and_verified() {
    let lab = ranked_class();
    let published = lab.json(MARKS);
    let kept = || lab.shell("cd lab; sha256sum results.json run.json *.csv").out;
    let before = kept();
    // The run's time is kept to the second.
    std::thread::sleep(std::time::Duration::from_millis(1100));
    lab.add(&shooter("s05", "best"), "s05-mine.so");
    lab.add(&shooter("s06", "worst"), "s06-mine.so");
    lab.add(&shooter("s04", "best"), "s04-mine.so");
    lab.write("class.csv", lab.read("class.csv").replace("s05,", "s05,2999-01-01"));

    let with_field = format!("{MARKS} --field class");
    let marks = lab.json(&with_field);
    assert_eq!(summary(&marks)[..4], summary(&published)[..4]);
    assert_eq!(summary(&marks)[4..], ["s05 ranked 8.0", "s06 late null"]);
    assert_has(marks["marks"][5]["reason"].as_str().unwrap(), "the rubric has no key late");

    // Each gets the mark of the entry that it is a copy of, less a tenth.
    lab.write("rubric.toml", format!("{RUBRIC}late = \"10% a day\""));
    let marks = lab.json(&format!("{with_field} --feedback pages"));
    assert_eq!(summary(&marks)[2..], ["s03 ranked 5.67", "s04 late 7.2", "s05 ranked 8.0", "s06 late 5.1"]);
    assert_eq!(marks["marks"][5]["parts"]["late"], -0.57);
    assert_has(&lab.read("pages/s06.html"), "It came 1 day late.");
    assert_has(&lab.read("pages/s06.html"), "your entry");

    lab.shell("rm -r class").succeeds();
    assert_eq!((lab.json(MARKS), kept()), (marks, before));
    assert_has(&lab.arena("verify lab --jobs 1").succeeds().out, "3 late entries were measured again");
    lab.shell("sed -i 's/\"rank\": 3/\"rank\": 1/' lab/late.json && arena verify lab")
        .fails(1, "late.json was changed");
}

#[test]
fn late_work_that_fails_is_named_and_stops_nothing() {
    let lab = ranked_class();
    lab.add(&misfit("segfaults", "SHOOT", &[]), "s05-mine.so");
    lab.write("class/s06-mine.so", "");
    lab.add(&shooter("Stranger", "best"), "mine.so");
    lab.write("rubric.toml", format!("{RUBRIC}late = 1 point a day"));
    let ran = lab.arena(&format!("{MARKS} --field class --format json"));
    assert_has(&ran.err, "mine.so came after the run, and it isn't clear which student's it is");
    assert_eq!(summary(&ran.json())[4..], ["s05 disqualified null", "s06 refused null"]);
    lab.arena("verify lab").succeeds();
}

#[test]
fn a_late_mark_takes_its_days_from_the_roster() {
    let lab = Lab::new();
    let [best, worst, quiet] = plugins();
    lab.zip(
        "in.zip",
        &[
            ("a_3101_1_a.so", &best),
            ("b_LATE_3102_2_b.so", &best),
            ("c_3103_3_c.so", &worst),
            ("d_3104_4_d.so", &quiet),
        ],
    );
    lab.write("class.csv", CANVAS);
    lab.write("rubric.toml", "plays = 6\nrank = 4\nlate = 15% a day");
    lab.arena("collect in.zip class --roster class.csv").succeeds();
    lab.arena("--tournament class --games 100000 --roster class.csv --out lab").succeeds();
    let ran = lab.arena(&format!("{MARKS} --format json"));
    assert_has(&ran.err, "s02 gets no mark: ");
    assert_has(&ran.err, "a column of the roster called days late");
    assert_eq!(summary(&ran.json())[1], "s02 late null");
    for (days, expected) in [("2", "s02 late 7.0"), ("0", "s02 ranked 10.0"), ("9", "s02 late 0.0")] {
        lab.write(
            "class.csv",
            CANVAS.replace("Score\n", "Score,Days late\n").replace("s02,A,,", &format!("s02,A,,,{days}")),
        );
        assert_eq!(
            summary(&lab.json(MARKS)),
            ["s01 ranked 10.0", expected, "s03 ranked 8.0", "s04 ranked 6.0"]
        );
    }
    lab.write("class.csv", lab.read("class.csv").replace("s01,A,,", "s01,A,,,3"));
    assert_has(&lab.arena(&format!("{MARKS} --out import.csv")).succeeds().err, "days late cost s01 nothing");
    assert_eq!(lab.read("import.csv").lines().next(), CANVAS.lines().next());
}

#[test]
fn a_later_download_is_flagged_excused_or_refused_but_never_counted_twice() {
    let lab = Lab::new();
    let [best, worst, quiet] = plugins();
    lab.write("class.csv", CANVAS);
    lab.write("rubric.toml", "plays = 6\nrank = 4");
    lab.zip("1.zip", &[("a_3101_1_a.so", &best), ("b_LATE_3102_2_b.so", &worst), ("mystery.so", &quiet)]);
    lab.zip("2.zip", &[("b_3102_2_b.so", &worst), ("d_3104_4_d.so", &best)]);
    lab.arena("collect 1.zip class --roster class.csv --assign mystery.so=s03").succeeds();
    lab.arena("--tournament class --games 30000 --roster class.csv --out lab").succeeds();
    assert_has(
        &lab.arena("collect 2.zip class --roster class.csv").succeeds().out,
        "arena marks --field class",
    );
    let ran = lab.arena(&format!("{MARKS} --field class --format json"));
    assert_has(&ran.err, "after the run, s04-d.so has the same bytes as s01's s01-a.so");
    let marks = ran.json();
    assert_eq!((&marks["marks"][1]["status"], &lab.json(MARKS)), (&"ranked".into(), &marks));

    let corrected = lab.arena("collect 1.zip class --roster class.csv --assign mystery.so=s04").succeeds();
    assert_has(&corrected.err, "mystery.so is now s04's, and was s03's");
    lab.arena(&format!("{MARKS} --field class")).fails(1, "the folder now says that it is s04's");
}

#[test]
fn a_platforms_time_is_counted_from_the_deadline_through_shards_and_resumes() {
    let lab = Lab::new();
    let [best, worst, quiet] = plugins();
    let name = |person: &str| format!("{person}_assignsubmission_file/mine.so");
    lab.zip("in.zip", &[(name("A_101"), &best), (name("B_102"), &quiet), (name("C_103"), &worst)]);
    lab.write("class.csv", MOODLE);
    lab.write("rubric.toml", "plays = 10\nlate = 10% a day");
    lab.arena("collect in.zip class --roster class.csv").succeeds();
    let run = "arena --tournament class --games 999 --seed 1 --deadline '2021-03-01 17:00'";
    for way in [
        format!("{run} --out lab && arena tournament --out lab --resume"),
        format!("{run} --shard 1/2 --out a && {run} --shard 2/2 --out b && arena merge a b --out lab"),
        format!("{run} --snapshot --out c && arena tournament --like c --games 999 --out lab"),
    ] {
        lab.shell(&format!("rm -rf lab && {way}")).succeeds();
        // It came 31 hours late.
        let marks = lab.json(MARKS);
        assert_eq!(summary(&marks)[..3], ["s01 ranked 10.0", "s02 late 8.0", "s03 ranked 10.0"], "{way}");
    }
    lab.shell("rm lab/late.json").succeeds();
    // A late file that is lost costs only its own student a mark.
    lab.shell("for kept in lab/entries/*; do ! cmp -s $kept class/s02-mine.so || rm $kept; done").succeeds();
    assert_eq!(summary(&lab.json(MARKS))[..2], ["s01 ranked 10.0", "s02 late null"]);
}

#[test]
fn the_teacher_can_take_back_a_mark_without_moving_any_other() {
    let lab = ranked_class();
    let published = summary(&lab.json(MARKS));
    lab.write("class.csv", "login,deadline\ns01,\ns02,\ns03,\ns04,\ns05,2999-01-01\ns06,2999-01-01\n");
    let with_field = |flags: &str| summary(&lab.json(&format!("{MARKS} --field class {flags}")));
    lab.add(&shooter("Your Name", "best"), "s05-\u{200f}\t.so");
    assert_eq!(with_field("")[4..], ["s05 ranked 8.0", "s06 missing null"]);
    lab.shell("mv class/s05-* class/s06-old.so").succeeds();
    assert_eq!(with_field("")[4..], ["s05 missing null", "s06 ranked 8.0"]);
    assert_eq!(summary(&lab.json(MARKS))[4], "s05 missing null");
    let banned = with_field("--disqualify s06 --disqualify S01 --reason 's06=a copy'");
    assert_eq!(
        (&*banned[0], &banned[1..5], &*banned[5]),
        ("s01 disqualified null", &published[1..5], "s06 disqualified null")
    );
    lab.arena(&format!("{MARKS} --disqualify s60")).fails(2, "did you mean s06?");
    lab.write("class/arena.toml", "exclude = '*-old'");
    assert_eq!(with_field("")[5], "s06 excluded null");
}

#[test]
fn a_login_that_only_the_roster_explains_is_still_disqualified() {
    let lab = Lab::new();
    for (file, author, target) in
        [("s03.so", "Cy Dee", "best"), ("s03-v2.so", "Cy Dee", "worst"), ("s01.so", "Your Name", "-1")]
    {
        lab.add(&shooter(author, target), file);
    }
    lab.arena("--tournament class --games 300 --disqualify s03 --out lab").succeeds();
    lab.write("class.csv", "login\ns01\ns02\ns03\n");
    lab.write("rubric.toml", "plays = 1");
    assert_eq!(summary(&lab.json(MARKS)), ["s01 ranked 1.0", "s02 missing null", "s03 disqualified null"]);
    lab.shell("mv class/s01.so class/s02.so").succeeds();
    lab.arena(&format!("{MARKS} --field class"))
        .fails(1, "the folder now says that it is s02's; run the tournament again");
}
