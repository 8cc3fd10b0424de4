//! Measures Maze's speed: in a tournament, and between `xserver` and `xclients` on a loopback port.

use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::builds::{medians, print_row, program};
use crate::measure::{class, on_cores, timed, tournament};

pub fn speed() {
    let pair = class(&["maze_euclid", "maze_riemann"], 2);
    let out = tempfile::tempdir().unwrap();
    let turns = || {
        let (seconds, _) = on_cores(1, || {
            timed(tournament(&pair, "--players 2 --games 10000").arg("--out").arg(out.path()))
        });
        let run: Value =
            serde_json::from_slice(&std::fs::read(out.path().join("run.json")).unwrap()).unwrap();
        let calls: u64 =
            run["entries"].as_array().unwrap().iter().map(|entry| entry["calls"].as_u64().unwrap()).sum();
        // A game has at most 14 other calls: each player's start and win, and 10 treasures.
        (calls - 14 * 10_000) as f64 / seconds
    };
    let [turns, seconds] = medians([&turns, &long_game]);
    print_row("euclid against riemann on 7×7 and one core, turns a second", turns, "");
    print_row("1,000 rounds of two players over loopback", seconds, "s");
}

/// The seconds of a game that lasts to the round limit, because its goals are off the board.
fn long_game() -> f64 {
    let at = |place: u32| json!({"row#": place, "column#": place});
    let avatar = |colour| json!({"current": at(1), "home": at(1), "goto": at(9), "color": colour});
    let connectors: Vec<Vec<char>> =
        (0..7).map(|row| "┐└┌┘┬├┴┤┼│─".chars().cycle().skip(3 * row).take(7).collect()).collect();
    let state = json!({
        "board": {"connectors": connectors, "treasures": vec![[["alexandrite", "tourmaline"]; 7]; 7]},
        "spare": {"tilekey": "┬", "1-image": "ruby", "2-image": "ruby"},
        "plmt": [avatar("red"), avatar("blue")],
        "last": null,
    });
    let port = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port().to_string();
    let start = |name: &str, flags: [&str; 2], input: Value| {
        let child = Command::new(program(name))
            .arg(&port)
            .args(flags)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        child.stdin.as_ref().unwrap().write_all(input.to_string().as_bytes()).unwrap();
        child
    };
    let began = std::time::Instant::now();
    let server = start("xserver", ["--bind", "127.0.0.1"], state);
    let clients = start("xclients", ["--launch-gap", "0"], json!([["a", "Euclid"], ["b", "Riemann"]]));
    assert!(
        server.wait_with_output().unwrap().stdout.ends_with(b",[]]\n")
            && clients.wait_with_output().unwrap().status.success()
    );
    began.elapsed().as_secs_f64()
}
