//! The game of `docs/adding-a-game.md`, in `tests/games/nim.rs`. It gets all of this with no change to the arena.
//!
//! The expected values are worked out by hand. Of 21 stones, whoever leaves a multiple of four wins, so `perfect` beats
//! both built-ins from either seat. Between `timid` and `greedy`, four stones go in each round, so the first seat wins.

use crate::support::browser::Browser;
use crate::support::terminal::Terminal;
use crate::support::*;

const PERFECT: &str = "stones % 4 ? stones % 4 : 1";
const RUN: &str = "--tournament class --sparring --games 600 --seed 1";

/// A lab whose `arena` is the program in `nim.rs`. Its class has these entries, each with the expression for its move.
fn lab_with(entries: &[(&str, &str)]) -> Lab {
    let lab = Lab::new();
    std::fs::remove_file(lab.path("bin/arena")).unwrap();
    std::os::unix::fs::symlink(compile::example("nim"), lab.path("bin/arena")).unwrap();
    for (name, take) in entries {
        let flags = [format!("-DAUTHOR=\"{name}\""), format!("-DTAKE={take}")];
        lab.add(&compile::plugin("../games/nim.c", &[&flags[0], &flags[1]]), format!("{name}.so"));
    }
    lab
}

#[test]
fn it_takes_under_200_lines() {
    assert!(include_str!("../games/nim.rs").lines().count() < 200);
}

#[test]
fn a_tournament_gives_the_known_scores_and_can_be_verified() {
    let lab = lab_with(&[("perfect", PERFECT)]);
    let results = lab.json(&format!("{RUN} --out lab"));
    assert_eq!(results["game"], "nim");
    let scores = ["perfect", "timid", "greedy"].map(|name| number(&standing(&results, name)["score"]));
    assert_eq!(scores, [1.0, 0.25, 0.25]);
    assert_eq!(lab.json(&format!("{RUN} --in-process --jobs 1")), results);
    assert_has(&lab.arena("verify lab").succeeds().out, "Confirmed");
    assert_has(&lab.read("lab/authors.csv"), "perfect");
    assert_eq!(lab.json("compare class/perfect.so timid")["verdict"], "better");
}

#[test]
fn a_foul_forfeits_a_crash_disqualifies_and_both_can_be_seen_again() {
    let lab = lab_with(&[("fouls", "stones == 21 ? 4 : 1"), ("crashes", "abort(), stones")]);
    let ran = lab.arena(&format!("{RUN} --out lab --format json"));
    let seen_again = lab.shell(ran.after("see it with: "));
    assert_has(&(seen_again.out + &seen_again.err), "forfeit");

    let results = ran.json();
    assert_has(reason(&results, "crashes.so"), "aborted in choose");
    let [faults] = items(&results["faults"]) else { panic!("{}", results["faults"]) };
    assert_eq!(faults["name"], "fouls");
    let story = lab.arena(&format!("replay lab {}", faults["game_id"])).succeeds().out;
    assert_has(&story, "took 4 of 21 stones, and may take one to three");
    assert_eq!(lab.arena("check class/fouls.so").status, Some(1));
}

#[test]
fn a_replay_lists_the_moves_and_the_report_shows_it() {
    let lab = lab_with(&[("perfect", PERFECT)]);
    lab.json(&format!("{RUN} --out lab"));
    // The entries are numbered in the order of their names, so this is greedy against perfect.
    let story = lab.arena("replay lab game.0-1.1").succeeds().out;
    let moves: Vec<_> = story.lines().filter_map(|line| line.split_once(" answers ")).collect();
    let taken: Vec<_> = moves.iter().map(|(_, taken)| taken.trim_end_matches('.')).collect();
    assert_eq!(taken, ["3", "2", "3", "1", "3", "1", "3", "1", "3", "1"], "{story}");

    let mut browser = Browser::start(&lab);
    let page = browser.open(&format!("file://{}", lab.path("lab/report.html").display()));
    let mut tab = browser.tab(&page);
    assert_has(&tab.text("h1"), "Nim");
    assert!(tab.click("[data-game]"));
    tab.eval(
        "(slider => (slider.value = slider.max, slider.oninput()))(document.querySelector('#cinema input'))",
    );
    let id = tab.eval("document.querySelector('[data-game]').dataset.game");
    let story = lab.arena(&format!("replay lab {id}")).succeeds().out;
    assert_has(&tab.text(".caption").replace(['\u{2068}', '\u{2069}'], ""), story.lines().last().unwrap());
    assert_eq!(browser.errors, [""; 0]);
}

#[test]
fn a_person_can_play_it_without_a_keyboard_of_its_own() {
    let lab = lab_with(&[]);
    let mut terminal = Terminal::run(&lab, "arena play human greedy --game nim --seed 1");
    terminal.expect("21").press("one\n").expect("whole number");
    for stones in ["21", "17", "13", "9", "5", "1"] {
        terminal.expect(&format!("you see {stones}.")).press("1\n");
    }
    let (status, screen) = terminal.finish();
    assert_eq!(status, Some(0));
    assert_has(&screen, "human wins");
}

#[test]
fn what_it_does_not_provide_is_refused_with_a_reason() {
    let lab = lab_with(&[]);
    lab.arena("new mine --game nim").fails(1, "the game nim has no starter");
    lab.arena("play timid greedy --bullets 3").fails(2, "nim has no such option");
}
