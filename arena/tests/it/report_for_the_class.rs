//! `arena report --top`: what it hides, and what becomes of the full report.

use crate::support::compile::{misfit, shooter};
use crate::support::*;

#[test]
fn a_report_for_the_class_has_no_trace_of_the_lower_ranks_or_of_faults() {
    let lab = Lab::with(&SHIPPED[..3]);
    lab.add(&shooter("Unlucky", "me"), "hopeless.so");
    lab.add(&misfit("throws", "SHOOT", &["-DBELOW=0.01"]), "shaky.so");
    lab.add(&shooter("Moody", "calls % 50 ? best : worst"), "moody.so");
    lab.write("class/broken.so", "");
    lab.arena("--tournament class --games 100000 --seed 1 --out lab").succeeds();
    let whole = lab.read("lab/report.html");
    lab.shell("rm lab/report.html && arena report lab && arena report lab --top 5 --out top.html").succeeds();
    assert!(lab.read("lab/report.html") == whole);
    let top = lab.read("top.html");
    ["shaky", "does best against, among these ranks"].iter().for_each(|shown| assert_has(&top, shown));
    for hidden in ["hopeless", "Unlucky", "no plan", "broken.so", "--seed", ">varies<"] {
        assert!(whole.contains(hidden) && !top.contains(hidden), "{hidden}");
    }
    // A game's id has each player's place among all the names, and the duel's endings count its forfeits.
    for hidden in ["fixed-3.", "Endings:"] {
        assert!(whole.contains(hidden) && !top.contains(hidden), "{hidden}");
    }
}

#[test]
fn the_finale_has_no_fault_even_if_an_older_arena_stored_one() {
    let lab = Lab::with(&SHIPPED[..2]);
    lab.add(&misfit("throws", "SHOOT", &["-DBELOW=0.5"]), "shaky.so");
    // With this seed, the first long game among the three has a forfeit in it.
    lab.arena("--tournament class --games 500 --seed 2 --out lab").succeeds();
    let mut details = lab.read_json("lab/details.json");
    assert_has(&details["finale"]["names"].to_string(), "shaky");
    assert!(!details.to_string().contains("forfeit"), "{}", details["finale"]);

    let fault = &lab.read_json("lab/results.json")["faults"][0];
    let story = lab.arena(&format!("replay lab {}", fault["game_id"].as_str().unwrap())).succeeds().out;
    let told = story.lines().find(|line| line.contains("shaky's pistol")).unwrap();
    details["finale"]["frames"][1][0] = told.replace("shaky", "{0}").into();
    lab.write("lab/details.json", details.to_string());
    lab.arena("report lab --top 3").succeeds();
    assert!(!lab.read("lab/report.html").contains("it forfeits"));
}

#[test]
fn the_full_report_is_moved_aside_and_never_lost_or_left_out_of_date() {
    let lab = Lab::new();
    let run = "--tournament hero bully pacifist --games 2000 --seed 1 --out lab";
    lab.arena(run).succeeds();
    let full = lab.read("lab/report.html");
    for (flags, told) in [("", "was moved to"), ("", "is still in"), ("--out lab", "is still in")] {
        let ran = lab.arena(&format!("report lab --top 1 {flags}")).succeeds();
        assert_has(&ran.out, &format!("The full one {told} lab/report-full.html."));
        assert!(lab.read("lab/report-full.html") == full);
        assert_has(&lab.read("lab/report.html"), "These are the first rank's results");
    }
    lab.arena("report lab --top 1 --out lab/report-full.html").fails(2, "is kept for the full report");

    for again in ["report lab", run] {
        lab.arena(again).succeeds();
        assert!(!lab.path("lab/report-full.html").exists(), "{again}");
        let ran = lab.arena("report lab --top 1 --out lab/../lab/report.html").succeeds();
        assert_has(&ran.out, "was moved to");
    }

    // A file of the teacher's own with that name is neither removed nor replaced.
    lab.write("lab/report-full.html", "mine");
    lab.arena("report lab").succeeds();
    lab.arena("report lab --top 1").fails(1, "another file has that name");
    assert_eq!(lab.read("lab/report-full.html"), "mine");
    assert_has(&lab.read("lab/report.html"), "The same again");
}
