//! The live leaderboard's delay and memory.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

use crate::bench::{ARENA, class, kibibytes, row};

/// Each is a file dropped and removed again.
const VISITS: usize = 100;

pub fn leaderboard() {
    let class = class(&["hero", "bully", "crazy", "gardner", "retaliator"], 60);
    let file = class.path().join("s0000-hero.so");
    let bytes = fs::read(&file).unwrap();
    let mut server = Command::new(ARENA)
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
        kibibytes(server.id()) as f64 / 1024.0
    };

    let (mut slowest, mut memory) = (0.0, Vec::new());
    seconds_until(host, is_ranked);
    for visit in 1..=VISITS {
        fs::remove_file(&file).unwrap();
        seconds_until(host, |page| !is_ranked(page));
        // Bytes that it has never seen, so that nothing kept from the last visit fits.
        fs::write(&file, [&bytes[..], &visit.to_le_bytes()].concat()).unwrap();
        slowest = seconds_until(host, is_ranked).max(slowest);
        memory.extend([VISITS / 10, VISITS].contains(&visit).then(idle_memory));
    }
    server.kill().and_then(|()| server.wait()).unwrap();
    row("from a dropped file to its score, among 60, at worst", slowest, "s", "under 3");
    row(&format!("PSS when idle, after {} changes", VISITS / 5), memory[0], "MiB", "");
    row(&format!("after {} changes", 2 * VISITS), memory[1], "MiB", "the same");
}

fn seconds_until(host: &str, is_there: impl Fn(&str) -> bool) -> f64 {
    let began = Instant::now();
    loop {
        let (mut stream, mut page) = (TcpStream::connect(host).unwrap(), String::new());
        write!(stream, "GET /now HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\n\r\n").unwrap();
        stream.read_to_string(&mut page).unwrap();
        if is_there(&page) {
            return began.elapsed().as_secs_f64();
        }
        assert!(began.elapsed().as_secs() < 300, "the page stays as it is: {page}");
        thread::sleep(Duration::from_millis(20));
    }
}
