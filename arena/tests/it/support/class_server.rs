//! Starts `arena serve` in a lab, and asks it as a student or the teacher would.

use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};
use std::time::Duration;

use serde_json::Value;

use super::server::Reply;
use super::{Lab, eventually, free_port};

/// In place of a login.
pub const TEACHER: &str = "the teacher";
const BOUNDARY: &str = "----boundary-that-no-file-has";

/// It serves the lab's `served/` to `roster.csv`, writes `links.csv`, and logs to `server.log`.
pub struct ClassServer<'a> {
    lab: &'a Lab,
    pub child: Child,
    pub port: u16,
    flags: String,
    pub teachers_link: String,
}

impl<'a> ClassServer<'a> {
    /// `settings` go into its `arena.toml`. Unless the lab has a roster, it gets one of s01 to s12.
    pub fn start(lab: &'a Lab, settings: &str) -> Self {
        lab.write("served/arena.toml", settings);
        Self::with_flags(lab, free_port(), "")
    }

    pub fn with_flags(lab: &'a Lab, port: u16, flags: &str) -> Self {
        if !lab.path("roster.csv").exists() {
            let rows = (1..=12).map(|number| format!("s{number:02},Student {number}\n"));
            lab.write("roster.csv", rows.fold("login,name\n".to_owned(), |text, row| text + &row));
        }
        let log = File::options().create(true).append(true).open(lab.path("server.log")).unwrap();
        let mut command =
            lab.command(&format!("serve served --roster roster.csv --links links.csv --port {port} {flags}"));
        let mut child = command.stdout(Stdio::piped()).stderr(log).spawn().unwrap();
        let lines: Vec<String> =
            BufReader::new(child.stdout.take().unwrap()).lines().take(4).map(Result::unwrap).collect();
        let first = lines.first().unwrap_or_else(|| panic!("it didn't start: {}", lab.read("server.log")));
        Self {
            lab,
            child,
            port,
            flags: flags.to_owned(),
            teachers_link: first.rsplit(' ').next().unwrap().to_owned(),
        }
    }

    /// Kills it without warning, does `meanwhile`, and starts it with the same command.
    pub fn restart(self, meanwhile: impl FnOnce()) -> Self {
        let (lab, port, flags) = (self.lab, self.port, self.flags.clone());
        drop(self);
        meanwhile();
        Self::with_flags(lab, port, &flags)
    }

    pub fn link(&self, who: &str) -> String {
        if who == TEACHER {
            return self.teachers_link.clone();
        }
        let rows = self.lab.sheet("links.csv");
        rows.iter().find(|row| row["login"] == who).expect("a link for this login")["link"]
            .as_str()
            .unwrap()
            .to_owned()
    }

    pub fn token(&self, who: &str) -> String {
        self.link(who).split_once('#').unwrap().1.to_owned()
    }

    /// Sends a request's head. `headers` each end in a line break.
    pub fn begin(&self, method: &str, path: &str, headers: &str) -> TcpStream {
        let mut stream = TcpStream::connect(("127.0.0.1", self.port)).unwrap();
        write!(stream, "{method} {path} HTTP/1.1\r\nHost: 127.0.0.1:{}\r\n{headers}\r\n", self.port).unwrap();
        stream
    }

    /// Sends the head of a request for a route under `api/`, whose body is to have `length` bytes.
    pub fn begin_as(&self, who: &str, method: &str, route: &str, length: usize) -> TcpStream {
        let kind = format!("Content-Type: multipart/form-data; boundary={BOUNDARY}");
        let headers =
            format!("Authorization: Bearer {}\r\n{kind}\r\nContent-Length: {length}\r\n", self.token(who));
        self.begin(method, &format!("/api/{route}"), &headers)
    }

    pub fn ask(&self, who: &str, method: &str, route: &str, body: impl AsRef<[u8]>) -> Reply {
        let mut stream = self.begin_as(who, method, route, body.as_ref().len());
        // The server may refuse it before it has read all of it.
        let _ = stream.write_all(body.as_ref());
        Reply::read(stream)
    }

    #[track_caller]
    pub fn get(&self, who: &str, route: &str) -> Value {
        self.ask(who, "GET", route, "").json(200)
    }

    /// Asks until `is_there`, slowly enough for a student's limit.
    pub fn wait_for(&self, who: &str, route: &str, is_there: impl Fn(&Value) -> bool) -> Value {
        eventually(|| {
            Some(self.get(who, route)).filter(&is_there).or_else(|| {
                std::thread::sleep(Duration::from_millis(60));
                None
            })
        })
    }

    /// `route` is `submissions` or `tries`.
    pub fn upload(&self, who: &str, route: &str, name: &str, bytes: impl AsRef<[u8]>) -> Reply {
        self.ask(who, "POST", route, form(name, bytes.as_ref()))
    }

    /// The version that a receipt is for, once it is accepted or refused.
    pub fn verdict(&self, who: &str, receipt: &Value) -> Value {
        self.wait_for(who, &format!("submissions/{}", receipt["id"].as_str().unwrap()), |own| {
            own["status"] != "waiting"
        })
    }

    /// The same with its details, once no more is to come of it.
    pub fn details(&self, who: &str, receipt: &Value) -> Value {
        self.wait_for(who, &format!("versions/{}", receipt["id"].as_str().unwrap()), |own| {
            own["is_busy"] == false
        })
    }

    /// Hands a file in, and gives its verdict.
    #[track_caller]
    pub fn submit(&self, who: &str, name: &str, bytes: impl AsRef<[u8]>) -> Value {
        self.verdict(who, &self.upload(who, "submissions", name, bytes).json(202))
    }

    /// Its file's name, and its text.
    pub fn starter(&self, who: &str, language: &str) -> (String, String) {
        let class = self.get(who, "class");
        let own = super::items(&class["languages"]).iter().find(|own| own["name"] == language).unwrap();
        (own["file"].as_str().unwrap().to_owned(), own["starter"].as_str().unwrap().to_owned())
    }
}

/// The body of an upload.
pub fn form(name: &str, bytes: &[u8]) -> Vec<u8> {
    let head =
        format!("--{BOUNDARY}\r\nContent-Disposition: form-data; name=\"file\"; filename=\"{name}\"\r\n\r\n");
    [head.as_bytes(), bytes, format!("\r\n--{BOUNDARY}--\r\n").as_bytes()].concat()
}

impl Drop for ClassServer<'_> {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

/// The quickest language, and short runs.
pub const IN_C: &str = "languages = [\"c\"]\ngames = 3000\n";

/// The source of a strategy in C whose `shoot` has this body. `left` and `right` are its neighbours' seats.
pub fn in_c(body: &str) -> String {
    format!(
        "#include <arena.h>\n#include <stdio.h>\ntypedef struct {{ int me; }} Strategy;\n\
         static void enter_game(Strategy *self, int number, const TruelStatus *game) {{ self->me = number; }}\n\
         static int shoot(Strategy *self, const TruelStatus *game, ArenaRng *rng) {{\n\
         int left = (self->me + 1) % 3, right = (self->me + 2) % 3;\n{body}\n}}\n\
         ARENA_TRUELLER(Strategy, \"declared author\", enter_game, shoot)\n"
    )
}

/// One that plays properly. Each `number` gives other bytes.
pub fn sound(number: usize) -> String {
    in_c(&format!(
        "return arena_random(rng) < 1.0 / {} ? TRUEL_AIR : truel_is_alive(game, left) ? left : right;",
        number + 20
    ))
}
