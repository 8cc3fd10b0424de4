//! Measures the class server over a loopback port: an edit on a quiet day, the minute before a deadline, and its memory.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, sleep};
use std::time::{Duration, Instant};

use jiff::{SignedDuration, Timestamp};
use serde_json::Value;
use tempfile::TempDir;

use crate::builds::program;
use crate::measure::{on_cores, own_pss_kibibytes, timed};

const LANGUAGES: [&str; 4] = ["python", "java", "c", "rust"];
const QUIET_CLASS: usize = 20;
const LARGE_CLASS: usize = 300;
const OPEN_PAGES: usize = 100;
const MINUTE: Duration = Duration::from_secs(60);

pub fn class_server() {
    on_cores(2, || {
        quiet_day();
        deadline();
    });
}

fn print(label: &str, value: f64, unit: &str) {
    println!("  {label:<62}{value:>10.2} {unit}");
}

fn quiet_day() {
    let server = Server::start(QUIET_CLASS);
    let sources: Vec<_> = (0..QUIET_CLASS).map(|student| server.starter(student)).collect();
    for (student, (name, text)) in sources.iter().enumerate() {
        server.upload(student, "submissions", name, text);
    }
    let rest = || {
        server.wait_for_class(|own| own["latest"]["is_busy"] == false && own["place"]["is_settled"] == true);
    };
    for (student, language) in LANGUAGES.iter().enumerate() {
        let (name, text) = &sources[student];
        let mut seconds = [1, 2, 3].map(|edit| {
            rest();
            let began = Instant::now();
            let receipt = server.upload(student, "tries", name, &(text.clone() + &"\n".repeat(edit)));
            let route = format!("versions/{}", receipt["id"].as_str().unwrap());
            while server.get(&server.tokens[student], &route)["score"].is_null() {
                assert!(began.elapsed() < MINUTE, "it gets no score");
                sleep(Duration::from_millis(100));
            }
            began.elapsed().as_secs_f64()
        });
        seconds.sort_by(f64::total_cmp);
        print(&format!("from an edit in {language} to its score, among {QUIET_CLASS}"), seconds[1], "s");
    }
    rest();
    let mut test = Command::new(program("arena"));
    test.args(["test", "class/s0.py", "--field", "class"]).current_dir(&server.folder);
    print("the baseline: arena test in that class", timed(&mut test).0, "s");
}

fn deadline() {
    let server = &Server::start(LARGE_CLASS);
    let sources: Vec<_> = (0..LARGE_CLASS).map(|student| server.starter(student)).collect();
    let idle = with_pages_open(server, || sleep(Duration::from_secs(10))).1;
    let deadline = Timestamp::now() + SignedDuration::from_secs(61);
    let settings = format!("late-work = true\ndeadline = \"{}\"", deadline.strftime("%F %T UTC"));
    fs::write(server.folder.path().join("class/arena.toml"), settings).unwrap();

    let began = Instant::now();
    let (receipts, pages) = with_pages_open(server, || {
        thread::scope(|scope| {
            let hand_in = |(student, (name, text)): (usize, &(String, String))| {
                // They come ever faster, and the last fifth in the last six seconds.
                sleep(MINUTE.mul_f64((student as f64 / LARGE_CLASS as f64).sqrt()));
                let began = Instant::now();
                (server.upload(student, "submissions", name, text), began.elapsed().as_secs_f64())
            };
            let threads: Vec<_> =
                sources.iter().enumerate().map(|own| scope.spawn(move || hand_in(own))).collect();
            threads.into_iter().map(|thread| thread.join().unwrap()).collect::<Vec<_>>()
        })
    });
    let mut slowest_write: f64 = 0.0;
    for (number, (_, text)) in sources.iter().enumerate() {
        let began = Instant::now();
        let mut file = File::create(server.folder.path().join(number.to_string())).unwrap();
        file.write_all(text.as_bytes()).and_then(|()| file.sync_all()).unwrap();
        slowest_write = slowest_write.max(began.elapsed().as_secs_f64());
    }
    let class = server.wait_for_class(|own| own["state"] != "waiting");
    let counts = |(own, (receipt, _)): &(&Value, &(Value, f64))| {
        own["state"] == "handed_in" && own["counts"]["id"] == receipt["id"]
    };
    print(
        &format!("of {LARGE_CLASS} receipts, those that count as on time"),
        class.iter().zip(&receipts).filter(counts).count() as f64,
        "",
    );
    print(
        "the slowest receipt",
        1e3 * receipts.iter().map(|&(_, seconds)| seconds).fold(0.0, f64::max),
        "ms",
    );
    print("the baseline: the slowest plain write and sync of those", 1e3 * slowest_write, "ms");
    print(&format!("{OPEN_PAGES} pages' requests, at the 99th percentile"), 1e3 * pages, "ms");
    print("the baseline: the same with nobody handing in", 1e3 * idle, "ms");
    print("from the deadline until all are checked", (began.elapsed() - MINUTE).as_secs_f64(), "s");

    for round in 1..=10 {
        // Each of these is refused without a build, and its record stays.
        for (student, (_, text)) in sources.iter().enumerate().filter(|_| round > 1) {
            server.upload(student, "submissions", "notes.txt", text);
        }
        server.wait_for_class(|own| own["latest"]["status"] != "waiting");
        if [1, 5, 10].contains(&round) {
            let memory = own_pss_kibibytes(server.child.id()) as f64 / 1024.0;
            print(&format!("the server's PSS after {} uploads", round * LARGE_CLASS), memory, "MiB");
        }
    }
}

/// Does `work` while pages ask as often as they do when they wait for a verdict. It also gives their 99th percentile.
fn with_pages_open<T>(server: &Server, work: impl FnOnce() -> T) -> (T, f64) {
    let is_over = &AtomicBool::new(false);
    let page = |student: usize| {
        sleep(Duration::from_millis(30 * student as u64));
        let turns = (0..).take_while(|_| !is_over.load(Ordering::Relaxed));
        let ask = |turn: usize| {
            sleep(Duration::from_millis(400));
            let (token, route) = match (student, turn % 8) {
                (0, 0) => (&server.teacher, "teacher"),
                (_, 0) => (&server.tokens[student], "board"),
                _ => (&server.tokens[student], "me"),
            };
            let began = Instant::now();
            server.ask(token, &format!("GET /api/{route}"), "");
            began.elapsed().as_secs_f64()
        };
        turns.map(ask).collect::<Vec<_>>()
    };
    thread::scope(|scope| {
        let pages: Vec<_> = (0..OPEN_PAGES).map(|student| scope.spawn(move || page(student))).collect();
        let result = work();
        is_over.store(true, Ordering::Relaxed);
        let mut seconds: Vec<f64> = pages.into_iter().flat_map(|page| page.join().unwrap()).collect();
        seconds.sort_by(f64::total_cmp);
        (result, seconds[seconds.len() * 99 / 100])
    })
}

struct Server {
    child: Child,
    host: String,
    teacher: String,
    /// In the roster's order.
    tokens: Vec<String>,
    folder: TempDir,
}

impl Server {
    fn start(students: usize) -> Self {
        // The system's temporary folder may be in memory, where a sync costs nothing.
        let folder = TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
        let roster = (0..students).fold("login\n".to_owned(), |text, student| format!("{text}s{student}\n"));
        fs::write(folder.path().join("roster.csv"), roster).unwrap();
        let mut serve = Command::new(program("arena"));
        serve
            .args("serve class --roster roster.csv --links links.csv --port 0".split(' '))
            .current_dir(&folder);
        let mut child = serve.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let lines: Vec<String> =
            BufReader::new(child.stdout.take().unwrap()).lines().take(4).map(Result::unwrap).collect();
        let (host, teacher) =
            lines[0].split_once("http://").and_then(|(_, link)| link.split_once("/#")).unwrap();
        let links = fs::read_to_string(folder.path().join("links.csv")).unwrap();
        let tokens = links.lines().filter_map(|line| Some(line.split_once('#')?.1.to_owned())).collect();
        Self { child, host: host.to_owned(), teacher: teacher.to_owned(), tokens, folder }
    }

    /// Any refusal ends the benchmark.
    fn ask(&self, token: &str, request: &str, body: &str) -> String {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        let form = format!("Content-Type: multipart/form-data; boundary=b\r\nContent-Length: {}", body.len());
        let text = format!("{request} HTTP/1.1\r\nAuthorization: Bearer {token}\r\n{form}\r\n\r\n{body}");
        let mut answer = String::new();
        stream.write_all(text.as_bytes()).and_then(|()| stream.read_to_string(&mut answer)).unwrap();
        assert!(answer.starts_with("HTTP/1.1 20"), "{request}: {answer}");
        answer.split_once("\r\n\r\n").unwrap().1.to_owned()
    }

    fn get(&self, token: &str, route: &str) -> Value {
        serde_json::from_str(&self.ask(token, &format!("GET /api/{route}"), "")).unwrap()
    }

    fn upload(&self, student: usize, route: &str, name: &str, text: &str) -> Value {
        let form = format!(
            "--b\r\nContent-Disposition: form-data; name=\"file\"; filename=\"{name}\"\r\n\r\n{text}\r\n--b--\r\n"
        );
        serde_json::from_str(&self.ask(&self.tokens[student], &format!("POST /api/{route}"), &form)).unwrap()
    }

    /// The students take turns with the languages. Each starter has its own author, and so its own bytes.
    fn starter(&self, student: usize) -> (String, String) {
        let class = self.get(&self.tokens[student], "class");
        let mut languages = class["languages"].as_array().unwrap().iter();
        let own = languages.find(|own| own["name"] == LANGUAGES[student % LANGUAGES.len()]).unwrap();
        (own["file"].as_str().unwrap().to_owned(), own["starter"].as_str().unwrap().to_owned())
    }

    /// Gives the teacher's rows, once this holds for each.
    fn wait_for_class(&self, is_there: impl Fn(&Value) -> bool) -> Vec<Value> {
        let began = Instant::now();
        loop {
            let Value::Array(students) = self.get(&self.teacher, "teacher")["students"].take() else {
                panic!("no class")
            };
            match students.iter().find(|own| !is_there(own)) {
                None => return students,
                Some(own) => assert!(began.elapsed() < 20 * MINUTE, "it stays at {own}"),
            }
            sleep(Duration::from_millis(500));
        }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
