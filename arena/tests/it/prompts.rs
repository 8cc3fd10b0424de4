//! Questions at a real terminal.

use crate::support::terminal::Terminal;
use crate::support::*;

#[test]
fn play_asks_for_players_and_rules_and_prints_the_same_as_a_command() {
    let lab = Lab::new();
    lab.add(&compile::shooter("Mate", "best"), "mate.so");
    lab.arena("new mine --lang c --class class").succeeds();
    let mut terminal = Terminal::run(&lab, "cd mine; arena play");
    terminal.expect("1  mine").expect("your project").expect("by Mate").expect("human");
    terminal.expect("Seat 0 [mine]: ").press("\n");
    terminal.expect("Seat 1").press("mtae\n").expect("did you mean mate?").expect("Seat 1").press("Mate\n");
    terminal.expect("Seat 2").press("99\n").expect("from 1 to").expect("Seat 2").press("3\n");
    terminal
        .expect("Firing rule")
        .press("randm\n")
        .expect("did you mean random?")
        .expect("Firing rule")
        .press("random\n");
    terminal.expect("Bullets").press("2\n").expect("Marksmanship").press("0,3 0,6 0,9\n");
    let (status, screen) = terminal.finish();
    assert_eq!(status, Some(0));
    let story = &screen[screen.find("Three meet").unwrap()..];
    assert_has(
        story,
        "by lot, with 2 bullets each.\n  Seat 0: mine, who hits 30% of the time.\n  Seat 1: mate",
    );
    assert_eq!(lab.shell(&format!("cd mine; {}", story.split_once("Same again: ").unwrap().1)).out, story);
}

#[test]
fn a_person_takes_a_seat() {
    let lab = Lab::new();
    // Its crash starts the game again, and the person must not be asked twice.
    lab.add(&compile::misfit("aborts", "SHOOT", &[]), "x.so");
    let mut terminal = Terminal::run(&lab, "arena play human class/x.so pacifist --marksmanship 1,0.5,0");
    terminal.expect("Your shot, human. Aim at 1 (x, 50%), 2 (pacifist, 0%) or air: ").press("left\n");
    terminal
        .expect("'left' is no target")
        .expect("Your shot")
        .press("air\n")
        .expect("human fires")
        .expect("x's pistol blows up");
    terminal.expect("Aim at 2 (pacifist, 0%) or air: ").press("2\n").expect("human is the last one standing");
    assert_eq!(terminal.finish().0, Some(0));
}

#[test]
fn the_end_of_the_input_ends_the_questions() {
    let lab = Lab::new();
    assert_eq!(
        Terminal::run(&lab, "arena play")
            .expect("Seat 0")
            .press("\u{4}")
            .expect("the input ended")
            .finish()
            .0,
        Some(1)
    );
    Terminal::run(&lab, "arena play human")
        .expect("Your shot")
        .press("\u{4}")
        .expect("left the table")
        .finish();
}

#[test]
fn without_a_terminal_nothing_waits_for_input() {
    let lab = Lab::new();
    // The FIFO stays open and empty, so a read would never return.
    assert_has(&lab.shell("mkfifo silent; arena play <> silent").succeeds().out, "Seat 2: crazy");
    lab.shell("arena play human <> silent").fails(2, "at a terminal");
}
