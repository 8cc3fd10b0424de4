//! `xserver` and `xclients`, as real processes on loopback.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::Child;
use std::sync::atomic::{AtomicU16, Ordering};
use std::time::Duration;

use serde_json::{Value, json};

use crate::maze::{all_at_once, cases, example};
use crate::support::*;

/// Below the range from which the kernel hands out ports, so that nothing takes it meanwhile.
fn free_port() -> u16 {
    static NEXT: AtomicU16 = AtomicU16::new(0);
    let next = || 10_000 + (std::process::id() % 100 * 200) as u16 + NEXT.fetch_add(1, Ordering::Relaxed);
    std::iter::repeat_with(next).find(|&port| TcpListener::bind(("127.0.0.1", port)).is_ok()).unwrap()
}

fn server(lab: &Lab, port: u16, flags: &str, state: &Value) -> Child {
    lab.start(&format!("xserver {port} --bind 127.0.0.1 {flags}"), &state.to_string())
}

fn connect(port: u16, first_words: &str) -> TcpStream {
    let mut stream = eventually(|| TcpStream::connect(("127.0.0.1", port)).ok());
    stream.write_all(first_words.as_bytes()).unwrap();
    stream
}

/// `ALL_CASES=1` runs them all.
#[test]
fn published_server_cases_pass() {
    let (lab, step) = (Lab::new(), if std::env::var_os("ALL_CASES").is_some() { 1 } else { 4 });
    all_at_once(&cases("xserver").into_iter().step_by(step).collect::<Vec<_>>(), |case| {
        let (port, flags) = (free_port(), "--launch-gap 0 --signup-wait 3 --call-timeout 1");
        let clients = lab.start(&format!("xclients {port} {flags}"), &case["input"][0].to_string());
        assert_eq!(
            Ran::from(server(&lab, port, flags, &case["input"][1])).json(),
            case["output"],
            "{}",
            case["name"]
        );
        assert!(Ran::from(clients).status.is_some_and(|status| status < 2));
    });
}

#[test]
fn the_youngest_moves_first_and_a_plugin_can_play() {
    let (lab, port) = (Lab::with(&["maze_euclid"]), free_port());
    let clients = lab.start(
        &format!("xclients {port} 127.0.0.1 --launch-gap 0.01"),
        r#"[["ann","class/euclid.so"],["a b","Euclid"],["Bot","Riemann"]]"#,
    );
    assert_eq!(Ran::from(server(&lab, port, "", &example())).json(), json!([["ann"], []]));
    assert_eq!(
        Ran::from(clients).succeeds().err,
        "'ann' won\n'a b' was dropped: a name has 1 to 20 letters and digits\n'Bot' lost\n"
    );
}

#[test]
fn a_client_in_another_language_gets_the_same_result_as_our_own() {
    let (lab, port, mut state) = (Lab::new(), free_port(), example());
    state["goals"] = (0..9).map(|goal| json!({"row#": goal % 2, "column#": goal * 3 % 4})).collect();
    let serving = server(&lab, port, "--signup-wait 60 --call-timeout 60", &state);
    drop(connect(port, ""));
    let mut python = lab
        .start(&format!("python3 {:?} {port} snake", repository().join("arena/tests/peers/client.py")), "");
    python.stdout.as_mut().unwrap().read_exact(&mut [0; 10]).unwrap();
    lab.feed(&format!("xclients {port}"), r#"[["own","Riemann"]]"#).succeeds();
    let expected =
        lab.feed("arena maze xbad2", &format!(r#"[["own","Riemann"],["snake","Euclid"]]{state}"#)).json();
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
        let (lab, port, reply) = (Lab::new(), free_port(), reply.as_str().unwrap());
        let serving = server(&lab, port, "--signup-wait 60 --call-timeout 2", &example());
        let mut bad = connect(port, "\"bad\"");
        let good = lab.start(&format!("xclients {port}"), r#"[["good","Euclid"]]"#);
        BufReader::new(&bad).read_line(&mut String::new()).unwrap();
        match reply {
            "hang up" => bad.shutdown(std::net::Shutdown::Both).unwrap(),
            "drip" => drop(b"\"void\"".iter().try_for_each(|byte| {
                bad.write_all(&[*byte]).map(|()| std::thread::sleep(Duration::from_secs(1)))
            })),
            // The server may hang up in the middle.
            _ => drop(bad.write_all(reply.as_bytes())),
        }
        assert_eq!(Ran::from(serving).json(), json!([["good"], ["bad"]]), "{reply:.20}");
        Ran::from(good).succeeds();
    });
}

#[test]
fn nobody_can_hold_up_the_sign_up() {
    let (lab, port) = (Lab::new(), free_port());
    let serving = server(&lab, port, "--signup-wait 600 --name-timeout 600", &example());
    let _idlers: Vec<TcpStream> = ["", "\"half", "17", "\"no spaces\"", "[\"x\"]", "\"\""]
        .iter()
        .cycle()
        .take(120)
        .map(|words| connect(port, words))
        .collect();
    lab.feed(&format!("xclients {port} --launch-gap 0"), r#"[["ann","Euclid"],["Bot","Riemann"]]"#)
        .succeeds();
    assert_eq!(Ran::from(serving).json(), json!([["ann"], []]));
}

#[test]
fn a_late_name_takes_no_seat_and_a_lone_player_gets_no_call() {
    let (lab, port) = (Lab::new(), free_port());
    let serving = server(&lab, port, "--signup-wait 2 --name-timeout 0.5", &example());
    let (mut late, mut lone) = (connect(port, "\"la"), connect(port, "\"lone\""));
    assert_eq!(late.read(&mut [0]).unwrap(), 0);
    assert_eq!((Ran::from(serving).json(), lone.read(&mut [0]).unwrap_or(0)), (json!([[], []]), 0));
}

#[test]
fn a_busy_port_and_a_missing_server_get_a_message() {
    let (lab, port, players) = (Lab::new(), free_port(), r#"[["ann","Euclid"]]"#);
    lab.feed(&format!("xclients {port} --connect-wait 0.2"), players).fails(1, "no server came up");
    let listener = TcpListener::bind(("127.0.0.1", port)).unwrap();
    Ran::from(server(&lab, port, "", &example())).fails(1, "address already in use); choose another port");
    for (words, message) in
        [("", "closed the connection: it went away"), ("[\"dance\",[]]", "call[0] is \"dance\"")]
    {
        let clients = lab.start(&format!("xclients {port}"), players);
        let (mut stream, _) = listener.accept().unwrap();
        stream.read_exact(&mut [0; 6]).and_then(|()| stream.write_all(words.as_bytes())).unwrap();
        drop(stream);
        let ran = Ran::from(clients);
        assert!(ran.status == Some(1) && ran.after("error: ").contains(message), "{ran:?}");
    }
}
