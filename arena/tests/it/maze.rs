//! Maze on the engine, and its harnesses.

use serde_json::{Value, json};

use crate::support::terminal::Terminal;
use crate::support::*;

/// So long that no call of an honest player reaches it on any machine.
pub const AMPLE_SECONDS: u64 = 600;

/// The published cases of a harness. They are other people's files, so they lie beside the repository.
pub fn cases(harness: &str) -> Vec<Value> {
    let path = repository().join(format!("../shared/cases/maze/{harness}.jsonl"));
    let text = std::fs::read_to_string(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// Two rows, four columns, and one further goal. With Euclid first and Riemann second, Riemann wins.
pub fn example() -> Value {
    let at = |row: u32, column: u32| json!({"row#": row, "column#": column});
    let gems =
        |first: &str, last: &str| ["beryl", "garnet", "jasper", last].map(|second| json!([first, second]));
    json!({
        "board": {"connectors": [["┌", "─", "┐", "│"], ["│", "┼", "─", "┤"]], "treasures": [gems("ruby", "spinel"), gems("zircon", "zircon")]},
        "spare": {"tilekey": "└", "1-image": "emerald", "2-image": "diamond"},
        "goals": [at(1, 3)],
        "plmt": [
            {"current": at(1, 1), "home": at(1, 1), "goto": at(1, 3), "color": "red"},
            {"current": at(0, 0), "home": at(1, 3), "goto": at(1, 1), "color": "00A0FF"},
        ],
        "last": [0, "RIGHT"],
    })
}

/// Runs `check` on all the cases, many at a time, since most of their time is spent waiting.
pub fn all_at_once(cases: &[Value], check: impl Fn(&Value) + Sync) {
    assert!(!cases.is_empty(), "there are no cases");
    std::thread::scope(|scope| {
        cases
            .chunks(cases.len().div_ceil(12))
            .for_each(|part| drop(scope.spawn(|| part.iter().for_each(&check))))
    });
}

/// Runs a harness. Only a player that never answers, which has a fourth field, needs the timeout to pass.
fn assert_harness_prints(lab: &Lab, harness: &str, input: &str, players: &Value, expected: &Value) {
    let attempt = |seconds| {
        let ran = lab.feed(&format!("arena maze {harness} --call-timeout {seconds}"), input);
        assert_eq!(&ran.json(), expected, "{harness} {input}");
    };
    if players.as_array().is_some_and(|players| players.iter().any(|player| player.get(3).is_some())) {
        with_longer_limits(1, attempt);
    } else {
        attempt(AMPLE_SECONDS);
    }
}

#[test]
#[ignore = "needs Maze's published cases in ../shared"]
fn every_published_case_of_the_harnesses_passes() {
    let lab = Lab::new();
    for harness in ["xboard", "xstate", "xchoice", "xgames", "xbad", "xbad2"] {
        all_at_once(&cases(harness), |case| {
            let input: String = items(&case["input"]).iter().map(Value::to_string).collect();
            assert_harness_prints(&lab, harness, &input, &case["input"][0], &case["output"]);
        });
    }
}

#[test]
fn the_worked_example_plays_out_with_built_ins_and_with_plugins() {
    let lab = Lab::with(&["maze_euclid"]);
    lab.add(&compile::plugin("riemann.c", &[]), "c.so");
    lab.add(&compile::plugin("riemann.c", &["-DFOUL=*(volatile MazeChoice *)0"]), "crash.so");
    for (players, expected) in [
        (json!([["ann", "Euclid"], ["Bot", "Riemann"]]), json!([["Bot"], []])),
        (json!([["ann", "class/euclid.so"], ["Bot", "class/c.so"]]), json!([["Bot"], []])),
        (json!([["ann", "Euclid"], ["Bot", "Riemann", "win", 1]]), json!([[], ["Bot"]])),
        (json!([["ann", "class/crash.so"], ["Bot", "Riemann", "setUp"]]), json!([[], ["Bot", "ann"]])),
    ] {
        let input = format!("\u{feff}{players:#}\r\n{}", example());
        assert_harness_prints(&lab, "xbad2", &input, &players, &expected);
    }
}

#[test]
fn a_state_without_meaning_names_its_field() {
    let lab = Lab::new();
    let players = json!([["a", "Euclid"], ["b", "Euclid"]]);
    for (pointer, value, message) in [
        (
            "/plmt/1/current/row#",
            json!(2),
            "state.plmt[1].current is {\"column#\":0,\"row#\":2}; it must be on the board",
        ),
        ("/plmt/0/goto", Value::Null, "state.plmt[0].goto.row# is missing"),
        ("/board/connectors/1/2", json!("x"), "state.board.connectors[1][2] is \"x\""),
        (
            "/board/connectors/1",
            json!(["│"]),
            "state.board.connectors[1] is [\"│\"]; it must be an array of 4",
        ),
        ("/board/connectors", json!(vec![["│"]; 65]), "an array of 1 to 64"),
        ("/spare/1-image", json!("\u{1b}[2J"), "state.spare.1-image"),
        ("/last", json!([-2, "UP"]), "state.last[0] is -2"),
        ("/plmt", json!([]), "state.plmt has 0 avatars, for 2 players"),
    ] {
        let mut state = example();
        *state.pointer_mut(pointer).unwrap() = value;
        lab.feed("arena maze xbad", &format!("{players}{state}")).fails(1, message);
    }
    lab.feed("arena maze xgames", &format!("[[\"a\",\"Gauss\"]]{}", example()))
        .fails(1, "players[0][1] is \"Gauss\"");
    lab.feed("arena maze xstate", &format!("{} 1 \"UP\" 0", example()))
        .fails(1, "index is 1; it must be even");
    lab.feed("arena maze xboard", "{}").fails(1, "ends before its coordinate");
    lab.feed("arena maze xboard", &"[".repeat(9999)).fails(1, "isn't valid JSON");
}

#[test]
fn the_headers_tools_agree_with_the_crates_on_small_and_large_boards() {
    let lab = Lab::new();
    lab.add(&compile::plugin("riemann.c", &[]), "riemann.so");
    for rules in ["--board 5x6", "--board 9x8 --goals 1"] {
        let play = |first: &str| lab.json(&format!("play {first} euclid scout --games 12 --seed 1 {rules}"));
        assert_eq!(play("class/riemann.so"), play("builtin:riemann"));
    }
}

#[test]
fn an_illegal_move_ejects_with_the_reason_and_the_others_play_on() {
    let lab = Lab::new();
    for (foul, reason) in [
        ("maze_move(1, MAZE_UP, 0, self->goal)", "can't slide column 1 up"),
        ("maze_move(state->last_index, state->last_direction ^ 2, 0, self->goal)", "undoes the last slide"),
        (
            "maze_move(state->last_index, state->last_direction, 0, (MazePlace){70, 0})",
            "no path leads to (70, 0)",
        ),
        ("maze_move(0, MAZE_UP, 45, self->goal)", "45 degrees is none of"),
    ] {
        lab.add(&compile::plugin("riemann.c", &[&format!("-DFOUL={foul}")]), "x.so");
        let ran = lab.arena("play class/x.so euclid --seed 1").succeeds();
        assert_has(ran.after("   3. x is ejected for an illegal move: "), reason);
        assert!(
            ran.out.contains("   4. euclid slides")
                && ran.out.contains("euclid wins.")
                && ran.out.contains("spare ")
        );
    }
    let ranked = lab.arena("tournament class euclid riemann scout --games 8").succeeds();
    assert_has(&lab.shell(ranked.after("see it with: ")).out, "x is ejected");
}

#[test]
fn scout_clearly_beats_both() {
    let results = Lab::new().json("tournament scout euclid riemann --players 3 --games 4000 --seed 1");
    for other in ["euclid", "riemann"] {
        assert!(
            number(&standing(&results, "scout")["interval"][0])
                > number(&standing(&results, other)["interval"][1]) + 0.1,
            "{}",
            results["standings"]
        );
    }
}

#[test]
fn a_person_is_asked_again_after_an_illegal_move_and_sees_no_other_goal() {
    let lab = Lab::new();
    let mut terminal = Terminal::run(&lab, "arena play human euclid riemann --seed 1");
    terminal
        .expect("your goal is")
        .press("1 up 0 1 1\n")
        .expect("can't slide column 1 up")
        .press("pass\n")
        .expect("1. human passes.");
    let (_, screen) = terminal.expect("your goal is").press("\u{4}").finish();
    assert_eq!((screen.matches("and after ").count(), screen.matches("Next: ").count()), (1, 0), "{screen}");
}
