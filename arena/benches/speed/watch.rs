//! Measures the live leaderboard's delay and memory, over a loopback port.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

use crate::builds::{Figure, print_row, program, with_each_build};
use crate::measure::{class, pss_kibibytes};

/// How often a file is removed and handed in again.
const RESUBMISSIONS: usize = 100;

pub fn leaderboard() {
    let builds = with_each_build(resubmit);
    let [slowest, early, late] = [0, 1, 2].map(|index| Figure(builds.map(|build| build[index])));
    print_row("from a dropped file to its score, among 60, at worst", slowest, "s");
    print_row(&format!("PSS when idle, after {} changes", RESUBMISSIONS / 5), early, "MiB");
    print_row(&format!("after {} changes", 2 * RESUBMISSIONS), late, "MiB");
}

/// Gives the longest delay, and the idle memory after a tenth of the changes and after all.
fn resubmit() -> [f64; 3] {
    let class = class(&["hero", "bully", "crazy", "gardner", "retaliator"], 60);
    let file = class.path().join("s0000-hero.so");
    let bytes = fs::read(&file).unwrap();
    let mut server = Command::new(program("arena"))
        .arg("watch")
        .arg(class.path())
        .args(["--port", "0"])
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(server.stdout.take().unwrap()).lines();
    let greeting = lines.next().unwrap().unwrap();
    let host = greeting.split("//").nth(1).and_then(|rest| rest.split('/').next()).unwrap();
    let is_ranked = |page: &str| page.contains(r#"data-key="s0000-hero""#);
    let idle_memory = || {
        seconds_until(host, |page| page.contains("settled"));
        thread::sleep(Duration::from_secs(1));
        pss_kibibytes(server.id()) as f64 / 1024.0
    };

    let mut slowest = 0.0;
    let mut memory = Vec::new();
    seconds_until(host, is_ranked);
    for number in 1..=RESUBMISSIONS {
        fs::remove_file(&file).unwrap();
        seconds_until(host, |page| !is_ranked(page));
        // The bytes are new each time, so that the server can't reuse what it knows of the earlier file.
        fs::write(&file, [&bytes[..], &number.to_le_bytes()].concat()).unwrap();
        slowest = seconds_until(host, is_ranked).max(slowest);
        memory.extend([RESUBMISSIONS / 10, RESUBMISSIONS].contains(&number).then(idle_memory));
    }
    server.kill().and_then(|()| server.wait()).unwrap();
    [slowest, memory[0], memory[1]]
}

fn seconds_until(host: &str, is_there: impl Fn(&str) -> bool) -> f64 {
    let began = Instant::now();
    loop {
        let mut stream = TcpStream::connect(host).unwrap();
        let mut page = String::new();
        write!(stream, "GET /now HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\n\r\n").unwrap();
        stream.read_to_string(&mut page).unwrap();
        if is_there(&page) {
            return began.elapsed().as_secs_f64();
        }
        assert!(began.elapsed().as_secs() < 300, "the page stays as it is: {page}");
        thread::sleep(Duration::from_millis(20));
    }
}
