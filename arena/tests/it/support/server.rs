//! Starts one of the arena's servers on a free loopback port, and sends it HTTP requests as plain text.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use super::Lab;

pub struct Server {
    pub child: Child,
    /// As in `127.0.0.1:40123`.
    pub host: String,
    /// The path in the address that it printed.
    pub path: String,
    /// The line in which it says how to reach it through ssh.
    pub tunnel: String,
}

pub struct Reply {
    pub status: u16,
    pub version: String,
    pub head: String,
    pub body: String,
}

impl Reply {
    /// The status is 0 if the server just hangs up.
    pub fn read(mut stream: TcpStream) -> Self {
        let mut text = String::new();
        let _ = stream.read_to_string(&mut text);
        let (head, body) = text.split_once("\r\n\r\n").unwrap_or_default();
        let version = head.lines().find_map(|line| line.strip_prefix("arena-version: ")).unwrap_or_default();
        Self {
            status: head.get(9..12).map_or(0, |status| status.parse().unwrap()),
            version: version.to_owned(),
            head: head.to_owned(),
            body: body.to_owned(),
        }
    }

    #[track_caller]
    pub fn json(self, status: u16) -> serde_json::Value {
        assert_eq!(self.status, status, "{}", self.body);
        serde_json::from_str(&self.body).unwrap()
    }
}

impl Server {
    pub fn start(lab: &Lab, arguments: &str) -> Self {
        Self::on_port(lab, arguments, 0)
    }

    pub fn on_port(lab: &Lab, arguments: &str, port: u16) -> Self {
        let mut child =
            lab.command(&format!("{arguments} --port {port}")).stdout(Stdio::piped()).spawn().unwrap();
        let lines: Vec<String> =
            BufReader::new(child.stdout.take().unwrap()).lines().take(3).map(Result::unwrap).collect();
        let (host, path) = lines[0].split_once("http://").unwrap().1.split_once('/').unwrap();
        Self { child, host: host.to_owned(), path: format!("/{path}"), tunnel: lines[1].clone() }
    }

    pub fn url(&self) -> String {
        format!("http://{}{}", self.host, self.path)
    }

    /// Sends a request, or the start of one. The server may hang up before it has read all of it.
    pub fn begin(&self, request: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        let _ = stream.write_all(request.as_bytes());
        stream
    }

    pub fn begin_get(&self, path: &str) -> TcpStream {
        self.begin(&format!("GET {path} HTTP/1.1\r\nHost: {}\r\n\r\n", self.host))
    }

    pub fn send(&self, request: &str) -> Reply {
        Reply::read(self.begin(request))
    }

    pub fn get(&self, path: &str) -> Reply {
        Reply::read(self.begin_get(path))
    }

    pub fn post(&self, path: &str, body: &str) -> Reply {
        self.send(&format!(
            "POST {path} HTTP/1.1\r\nHost: {}\r\nContent-Length: {}\r\n\r\n{body}",
            self.host,
            body.len()
        ))
    }

    /// Follows a page as a browser does, until `is_there`. Unlike a browser, it never tries a failed request again.
    pub fn follow(&self, path: &str, is_there: impl Fn(&str) -> bool) -> String {
        let mut version = String::new();
        super::eventually(|| {
            let reply = self.get(&format!("{path}now?after={version}"));
            assert_eq!(reply.status, 200, "{path}: {}", reply.body);
            version = reply.version;
            is_there(&reply.body).then_some(reply.body)
        })
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
