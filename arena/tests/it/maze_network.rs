//! `xserver` and `xclients`, as real processes on loopback.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::Child;
use std::time::Duration;

use serde_json::{Value, json};

use crate::maze::{AMPLE_SECONDS, all_at_once, cases, example};
use crate::support::*;

/// `flags`, with an ample time for each of `waits` that they don't set.
fn with_ample(waits: &[&str], flags: &str) -> String {
    let unset = waits.iter().filter(|wait| !flags.contains(**wait));
    unset.fold(flags.to_owned(), |flags, wait| format!("{flags} {wait} {AMPLE_SECONDS}"))
}

fn server(lab: &Lab, port: u16, flags: &str, state: &Value) -> Child {
    let flags = with_ample(&["--signup-wait", "--name-timeout", "--call-timeout"], flags);
    // If a test fails halfway, its server mustn't wait for players for long.
    lab.start(&format!("exec timeout 300 xserver {port} --bind 127.0.0.1 {flags}"), &state.to_string())
}

fn clients(lab: &Lab, port: u16, flags: &str, players: &str) -> Child {
    let flags = with_ample(&["--connect-wait", "--call-timeout"], flags);
    lab.start(&format!("exec timeout 300 xclients {port} {flags}"), players)
}

fn connect(port: u16, first_words: &str) -> TcpStream {
    let mut stream = eventually(|| TcpStream::connect(("127.0.0.1", port)).ok());
    stream.write_all(first_words.as_bytes()).unwrap();
    stream
}

/// `ALL_CASES=1` runs them all.
#[test]
#[ignore = "needs Maze's published cases in ../shared"]
fn published_server_cases_pass() {
    let lab = Lab::new();
    let step = if std::env::var_os("ALL_CASES").is_some() { 1 } else { 4 };
    all_at_once(&cases("xserver").into_iter().step_by(step).collect::<Vec<_>>(), |case| {
        with_longer_limits(1, |seconds| {
            let port = free_port();
            let flags = format!("--launch-gap 0 --signup-wait {} --call-timeout {seconds}", 3 * seconds);
            let client_flags = format!("{flags} --connect-wait {}", 20 * seconds);
            let playing = clients(&lab, port, &client_flags, &case["input"][0].to_string());
            let result = Ran::from(server(&lab, port, &flags, &case["input"][1]));
            assert!(Ran::from(playing).status.is_some_and(|status| status < 2));
            assert_eq!(result.json(), case["output"], "{}", case["name"]);
        });
    });
}

#[test]
fn the_youngest_moves_first_and_a_plugin_can_play() {
    let lab = Lab::with(&["maze_euclid"]);
    let port = free_port();
    let players = r#"[["ann","class/euclid.so"],["a b","Euclid"],["Bot","Riemann"]]"#;
    let playing = clients(&lab, port, "127.0.0.1 --launch-gap 0.01", players);
    assert_eq!(Ran::from(server(&lab, port, "", &example())).json(), json!([["ann"], []]));
    assert_eq!(
        Ran::from(playing).succeeds().err,
        "'ann' won\n'a b' was dropped: a name has 1 to 20 letters and digits\n'Bot' lost\n"
    );
}

#[test]
fn a_client_in_another_language_gets_the_same_result_as_our_own() {
    let lab = Lab::new();
    let port = free_port();
    let mut state = example();
    state["goals"] = (0..9).map(|goal| json!({"row#": goal % 2, "column#": goal * 3 % 4})).collect();
    let serving = server(&lab, port, "", &state);
    drop(connect(port, ""));
    let mut python = lab
        .start(&format!("python3 {:?} {port} snake", repository().join("arena/tests/peers/client.py")), "");
    python.stdout.as_mut().unwrap().read_exact(&mut [0; 10]).unwrap();
    Ran::from(clients(&lab, port, "", r#"[["own","Riemann"]]"#)).succeeds();
    let harness = format!("arena maze xbad2 --call-timeout {AMPLE_SECONDS}");
    let expected = lab.feed(&harness, &format!(r#"[["own","Riemann"],["snake","Euclid"]]{state}"#)).json();
    assert_eq!((Ran::from(serving).json(), &expected[1]), (expected.clone(), &json!([])));
    assert_eq!(
        Ran::from(python).succeeds().out,
        if items(&expected[0]).contains(&"snake".into()) { "won\n" } else { "lost\n" }
    );
}

#[test]
fn a_bad_client_is_ejected_and_the_other_plays_on() {
    let replies = [
        "",
        "nonsense",
        "\"PASS\"",
        "\"void\"\"void\"",
        "\"void\"[-2,\"UP\",0,{}]",
        "\"void\"[1,\"UP\",0,{\"row#\":0,\"column#\":0}]",
    ];
    let floods = ["[".repeat(99), format!("\"{}", "x".repeat(1 << 17)), "hang up".into(), "drip".into()];
    let cases: Vec<Value> = replies.map(String::from).into_iter().chain(floods).map(Value::from).collect();
    all_at_once(&cases, |reply| {
        with_longer_limits(2, |seconds| assert_ejects(reply.as_str().unwrap(), seconds))
    });
}

/// A client that gives `reply` to its first call is ejected, where a call may take so many seconds.
fn assert_ejects(reply: &str, seconds: u64) {
    let lab = Lab::new();
    let port = free_port();
    let serving = server(&lab, port, &format!("--call-timeout {seconds}"), &example());
    let mut bad = connect(port, "\"bad\"");
    let good = clients(&lab, port, "", r#"[["good","Euclid"]]"#);
    BufReader::new(&bad).read_line(&mut String::new()).unwrap();
    match reply {
        "hang up" => bad.shutdown(std::net::Shutdown::Both).unwrap(),
        // Each byte comes within the timeout, but the whole reply doesn't.
        "drip" => drop(b"\"void\"".iter().try_for_each(|byte| {
            bad.write_all(&[*byte]).map(|()| std::thread::sleep(Duration::from_secs(seconds) / 2))
        })),
        // The server may hang up in the middle.
        _ => drop(bad.write_all(reply.as_bytes())),
    }
    assert_eq!(Ran::from(serving).json(), json!([["good"], ["bad"]]), "{reply:.20}");
    Ran::from(good).succeeds();
}

#[test]
fn nobody_can_hold_up_the_sign_up() {
    let lab = Lab::new();
    let port = free_port();
    let serving = server(&lab, port, "", &example());
    let _idlers: Vec<TcpStream> = ["", "\"half", "17", "\"no spaces\"", "[\"x\"]", "\"\""]
        .iter()
        .cycle()
        .take(120)
        .map(|words| connect(port, words))
        .collect();
    Ran::from(clients(&lab, port, "--launch-gap 0", r#"[["ann","Euclid"],["Bot","Riemann"]]"#)).succeeds();
    assert_eq!(Ran::from(serving).json(), json!([["ann"], []]));
}

#[test]
fn a_late_name_takes_no_seat_and_a_lone_player_gets_no_call() {
    with_longer_limits(2, |seconds| {
        let lab = Lab::new();
        let port = free_port();
        let flags = format!("--signup-wait {seconds} --name-timeout {}ms", 250 * seconds);
        let serving = server(&lab, port, &flags, &example());
        let mut late = connect(port, "\"la");
        let mut lone = connect(port, "\"lone\"");
        assert_eq!(late.read(&mut [0]).unwrap(), 0);
        assert_eq!((Ran::from(serving).json(), lone.read(&mut [0]).unwrap_or(0)), (json!([[], []]), 0));
    });
}

#[test]
fn a_busy_port_and_a_missing_server_get_a_message() {
    let lab = Lab::new();
    let port = free_port();
    let players = r#"[["ann","Euclid"]]"#;
    lab.feed(&format!("xclients {port} --connect-wait 0.2"), players).fails(1, "no server came up");
    let listener = TcpListener::bind(("127.0.0.1", port)).unwrap();
    Ran::from(server(&lab, port, "", &example())).fails(1, "address already in use); choose another port");
    for (words, message) in
        [("", "closed the connection: it went away"), ("[\"dance\",[]]", "call[0] is \"dance\"")]
    {
        let playing = clients(&lab, port, "", players);
        let (mut stream, _) = listener.accept().unwrap();
        stream.read_exact(&mut [0; 6]).and_then(|()| stream.write_all(words.as_bytes())).unwrap();
        drop(stream);
        let ran = Ran::from(playing);
        assert!(ran.status == Some(1) && ran.after("error: ").contains(message), "{ran:?}");
    }
}
