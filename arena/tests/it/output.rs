//! Tables, CSV, files and terminals.

use std::process::Stdio;

use unicode_width::UnicodeWidthStr;

use crate::support::terminal::Terminal;
use crate::support::*;

#[test]
fn the_table_shows_what_the_json_holds() {
    let lab = Lab::with(&SHIPPED[..3]);
    let command = "--tournament class --seed 1 --games 36000";
    let table = lab.arena(command).succeeds().out;
    let results = lab.json(command);
    let lines: Vec<Vec<&str>> = table.lines().map(|line| line.split_whitespace().collect()).collect();
    assert!(table.starts_with("Truel: 3 entries, 36,000 games in "));
    assert_eq!(lines[2], ["#", "entry", "author", "survives", "fixed", "random", "simult."]);
    let hero = standing(&results, "hero");
    assert_eq!(lines[3][..4], ["1", "hero", "Arena", &format!("{:.2}%", 100.0 * number(&hero["score"]))]);
    assert_eq!(lines[3][6], format!("{:.1}", 100.0 * number(&hero["score_by"]["rule"]["random"])));
    assert!(table.ends_with("\nSame again: arena --tournament class --seed 1 --games 36000\n"));
}

#[test]
fn names_in_any_script_line_up_and_stay_text() {
    let lab = Lab::new();
    for (file, author) in [
        ("決闘", "山田"),
        ("e\u{301}\u{1b}[2J\n", "\\033[31m\\r"),
        ("=1+1", "@SUM(A1)"),
        (&"x".repeat(200), "\u{5e9}\u{5dc}"),
    ] {
        lab.add(&compile::shooter(author, "best"), format!("{file}.so"));
    }
    let table = lab.arena("--tournament class --games 999").succeeds().out;
    assert!(!table.replace('\n', "").contains(char::is_control));
    let rows: Vec<&str> = table.lines().filter(|line| line.contains('±')).collect();
    assert!(
        rows.len() == 4 && rows.iter().all(|row| row.width() == rows[0].width() && row.width() < 120),
        "{table}"
    );
    assert_has(&lab.arena("--tournament class --games 1 --format csv").out, ",'=1+1,'@SUM(A1),");
}

#[test]
fn out_keeps_the_results_and_the_files() {
    let lab = Lab::with(&SHIPPED[..3]);
    let command = "--tournament class --seed 1 --games 500";
    assert_eq!(
        lab.arena(&format!("{command} --out a/b --format json")).succeeds().out,
        lab.read("a/b/results.json")
    );
    let sheet = lab.arena(&format!("{command} --format csv")).out;
    assert!(sheet.starts_with("rank,name,author,games,score,low,high,faults,fixed,random,simultaneous\n"));
    assert_eq!((sheet.lines().count(), &sheet), (4, &lab.read("a/b/standings.csv")));
    lab.shell("cmp class/hero.so a/b/entries/$(sha256sum < class/hero.so | cut -c-64).so").succeeds();
    assert_has(&lab.read("a/b/run.json"), "\"seccomp\": true");
}

#[test]
fn a_closed_pipe_is_a_quiet_exit() {
    let lab = Lab::with(&SHIPPED[..3]);
    for arguments in ["--tournament class --games 1", "play hero hero hero", "list class", "--help"] {
        let (reader, writer) = rustix::pipe::pipe_with(rustix::pipe::PipeFlags::CLOEXEC).unwrap();
        drop(reader);
        assert_eq!(Ran::of(lab.command(arguments).stdout(Stdio::from(writer))).succeeds().err, "");
    }
    lab.shell("arena list class > /dev/full").fails(1, "no space left");
}

#[test]
fn colour_needs_a_terminal_and_no_no_color() {
    let lab = Lab::new();
    let command = "arena tournament hero bully crazy --games 1";
    let is_coloured = |script: &str| Terminal::run(&lab, script).finish().1.contains("\u{1b}[1m");
    assert!(is_coloured(command));
    assert!(!is_coloured(&format!("NO_COLOR=1 {command}")));
    assert!(!is_coloured(&format!("{command} | cat")));
}

#[test]
fn a_long_run_shows_a_bar_and_ctrl_c_keeps_its_finished_rounds() {
    let lab = Lab::with(&SHIPPED);
    let mut terminal =
        Terminal::run(&lab, "exec arena --tournament class --games 1e11 --format json > stopped.json");
    terminal.expect("games; Ctrl-C stops early");
    // The work that is done, and not the time that has passed, shows that the first round is over.
    busy_workers(terminal.pid());
    let (status, screen) = terminal.expect("games; Ctrl-C stops early").press("\u{3}").finish();
    assert_eq!(status, Some(0));
    assert_has(&screen, "Interrupted: these are the standings of the finished rounds.");
    let again = screen.split_once("Same again: ").unwrap().1;
    assert!(lab.shell(again).succeeds().out == lab.read("stopped.json"));
}
