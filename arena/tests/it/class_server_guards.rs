//! What the class server keeps from whom, its limits, and its life behind a proxy.

use std::io::Write;
use std::process::{Child, Stdio};

use serde_json::Value;

use crate::support::class_server::{ClassServer, IN_C, TEACHER, form, in_c, sound};
use crate::support::server::Reply;
use crate::support::{Lab, assert_has, compile, eventually, free_port, items, some_items};

#[test]
fn it_does_not_start_where_it_cannot_confine() {
    let lab = Lab::new();
    lab.write("roster.csv", "login\ns01\n");
    for call in [libc::SYS_landlock_create_ruleset, libc::SYS_seccomp] {
        let old_kernel =
            compile::cc("old_kernel.c", &[&format!("-DFIRST={call}"), &format!("-DSECOND={call}")]);
        lab.shell(&format!("timeout 60 {old_kernel:?} bin/arena serve new --roster roster.csv --port 0"))
            .fails(1, "a server runs strangers' code");
    }
    assert!(!lab.path("new").exists());
}

#[test]
#[ignore = "needs Landlock"]
fn each_route_is_only_for_its_own_link() {
    let lab = Lab::new();
    let server = ClassServer::start(&lab, IN_C);
    let id = server.submit("s01", "a.c", "secret")["id"].as_str().unwrap().to_owned();
    assert_eq!(server.ask("s01", "PUT", "draft", "\"secret\"").status, 204);
    let own = ["GET submissions/ID", "GET versions/ID", "GET versions/ID/file", "POST versions/ID/again"];
    let teachers = [
        "GET teacher",
        "POST teacher/link",
        "GET links",
        "GET students/s01",
        "POST students/s01/link",
        "POST students/s02/extension",
        "GET final",
        "POST final",
        "POST final/stop",
        "GET final/report",
        "GET final/sheet",
    ];
    let anyones = [
        "GET class",
        "GET me",
        "GET board",
        "GET draft",
        "PUT draft",
        "POST submissions",
        "POST tries",
        "GET nothing",
    ];
    let token = server.token("s02");
    for (routes, to_a_classmate) in [(&own[..], Some(404)), (&teachers, Some(403)), (&anyones, None)] {
        for (method, route) in routes.iter().map(|route| route.split_once(' ').unwrap()) {
            let route = route.replace("ID", &id);
            let status =
                |headers: &str| Reply::read(server.begin(method, &format!("/api/{route}"), headers)).status;
            let wrong = [
                "",
                "Authorization: Bearer \r\n",
                &format!("Authorization: Bearer {}\r\n", &token[1..]),
                &format!("Cookie: token={token}\r\n"),
            ];
            assert_eq!(wrong.map(status), [401; 4], "{route}");
            assert_eq!(
                status(&format!("Authorization: Bearer {token}\r\nOrigin: http://elsewhere.invalid\r\n")),
                403,
                "{route}"
            );
            let reply = server.ask("s02", method, &route, "");
            assert!(
                to_a_classmate.is_none_or(|expected| reply.status == expected)
                    && !reply.body.contains("secret"),
                "{route}: {}",
                reply.body
            );
        }
    }
    for path in ["/s01.c", "/ledger.json", "/server/links.json", "/../links.csv", "/%2e%2e/links.csv"] {
        assert_eq!(Reply::read(server.begin("GET", path, "")).status, 404, "{path}");
    }
    let asked = "Origin: http://elsewhere.invalid\r\nAccess-Control-Request-Method: POST\r\n";
    assert!(!Reply::read(server.begin("OPTIONS", "/api/submissions", asked)).head.contains("access-control"));
    let page = Reply::read(server.begin("GET", "/", ""));
    ["referrer-policy: no-referrer", "script-src 'self';", "frame-ancestors 'none'"]
        .iter()
        .for_each(|header| assert_has(&page.head, header));
}

#[test]
#[ignore = "needs Landlock"]
fn no_compiler_or_entry_gets_a_classmates_work() {
    let lab = Lab::new();
    let server = ClassServer::start(&lab, "languages = \"c, python\"\ngames = 3000");
    let source = in_c(
        "puts(\"a secret print\"); return truel_is_alive(game, left) ? left : right; /* a secret comment */",
    );
    let theirs = server.submit("s01", "secret.c", &source);
    server.submit("s02", "secret.c", sound(2));
    let upload = lab.path(format!("served/server/students/s01/{}.upload", theirs["id"].as_str().unwrap()));
    assert_eq!(std::fs::read_to_string(&upload).unwrap(), source);

    for (path, include) in
        [(upload.clone(), "#include PATH"), (lab.path("links.csv"), "asm(\".incbin \" TEXT(PATH));")]
    {
        let spy = format!(
            "#define QUOTED(x) #x\n#define TEXT(x) QUOTED(x)\n#define PATH {path:?}\n{include}\n{}",
            sound(3)
        );
        let seen = server.submit("s03", "spy.c", spy);
        assert!(seen["status"] == "refused" && !seen.to_string().contains("secret"), "{seen}");
    }
    let paths =
        [upload, lab.path("served/s01.so"), lab.path("served/server/links.json"), lab.path("links.csv")];
    let spy = format!(
        "from arena import Trueller\nclass Spy(Trueller):\n    def shoot(self, game, rng):\n        for path in {paths:?}:\n\
         \x20           try:\n                print('read', open(path, 'rb').read(20))\n            except OSError:\n\
         \x20               print('denied')\n        return None\n"
    );
    let seen = server.details("s03", &server.upload("s03", "tries", "spy.py", spy).json(202));
    let games = some_items(&seen["games"]);
    let prints: Vec<&Value> = games.iter().chain([&seen]).flat_map(|own| items(&own["prints"])).collect();
    assert!(
        prints.contains(&&"denied".into())
            && prints.iter().all(|line| !line.as_str().unwrap().starts_with("read")),
        "{prints:?}"
    );
    assert!(
        ["secret", "s01", "s02", "declared author"].iter().all(|word| !seen.to_string().contains(word)),
        "{seen}"
    );
}

#[test]
#[ignore = "needs Landlock"]
fn each_limit_is_one_students_alone() {
    let lab = Lab::new();
    let server = ClassServer::start(&lab, IN_C);
    let sized = |bytes: usize| server.upload("s01", "submissions", "a.txt", vec![b'x'; bytes]).status;
    assert_eq!([8 << 20, (8 << 20) + 1, 20 << 20, 0].map(sized), [202, 413, 413, 400]);
    assert_eq!(server.ask("s01", "POST", "submissions", "no form").status, 400);
    assert_eq!(server.ask("s01", "PUT", "draft", vec![b' '; (1 << 20) + 1]).status, 413);
    // An upload that doesn't say its size is cut off at the limit too.
    lab.write("large.txt", vec![b'x'; 9 << 20]);
    let curl = format!(
        "curl -s -H 'Transfer-Encoding: chunked' -H 'Authorization: Bearer {}' -F file=@large.txt 127.0.0.1:{}/api/tries",
        server.token("s01"),
        server.port
    );
    assert_has(&lab.shell(&curl).out, "over the limit of 8 MiB");

    // The limits let more through as time passes, so a slow machine only gets further.
    for (who, route, burst) in [("s02", "submissions", 10), ("s03", "tries", 12)] {
        let taken = (0..90).take_while(|_| server.upload(who, route, "a.txt", "x").status == 202).count();
        assert!((burst..90).contains(&taken), "{route}: {taken}");
    }
    let flood: Vec<_> = (0..300).map(|_| server.begin_as("s04", "GET", "draft", 0)).collect();
    assert!(flood.into_iter().any(|stream| Reply::read(stream).status == 429));

    let body = form("a.txt", b"x");
    let stall = || server.begin_as("s05", "POST", "submissions", body.len());
    let mut stalled = Vec::from([(); 4].map(|()| stall()));
    // A draft that overtakes one of the four takes its place, and then another must make up for it.
    while !server.ask("s05", "PUT", "draft", "1").body.contains("4 files of yours are still on their way") {
        assert!(stalled.len() < 10, "there is no limit on transfers");
        stalled.push(stall());
    }
    let _idle: Vec<_> = (0..300).map(|_| server.begin("GET", "/", "Never: ending")).collect();
    assert_eq!(server.submit("s06", "../../$(a) <b>.c", sound(6))["file"], "a-b.c");
    // It arrives with its last byte, and so after the deadline that has come meanwhile.
    lab.write("served/arena.toml", format!("{IN_C}deadline = 2020-01-01"));
    server.wait_for(TEACHER, "teacher", |class| class["deadline"].is_string());
    stalled[0].write_all(&body).unwrap();
    assert_eq!(Reply::read(stalled.remove(0)).status, 403);
}

#[test]
#[ignore = "needs Landlock"]
fn endless_builds_keep_nobody_else_from_a_verdict() {
    let lab = Lab::new();
    // This compiler waits for as long as the source says so, and uses no time for it.
    lab.write(
        "bin/cc",
        "#!/bin/sh\nif grep -qs endless ./*.c; then exec sleep 100; fi\nexec /usr/bin/cc \"$@\"\n",
    );
    lab.chmod("bin/cc", 0o755);
    let server = ClassServer::start(&lab, IN_C);
    let endless =
        |who| (who, server.upload(who, "submissions", "a.c", in_c("/* endless */ return left;")).json(202));
    let receipts = ["s01", "s01", "s01", "s02", "s03", "s04"].map(endless);
    assert_eq!(server.submit("s05", "a.c", sound(5))["status"], "accepted");
    for (who, receipt) in receipts {
        assert_eq!(
            server.get(who, &format!("submissions/{}", receipt["id"].as_str().unwrap()))["status"],
            "waiting"
        );
    }
}

struct Nginx(Child);

impl Drop for Nginx {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

#[test]
#[ignore = "needs Landlock"]
fn it_works_behind_nginx_with_tls_and_a_path() {
    let lab = Lab::new();
    let (port, outer) = (free_port(), free_port());
    lab.write("served/arena.toml", IN_C);
    let url = format!("https://localhost:{outer}/arena");
    let server = ClassServer::with_flags(&lab, port, &format!("--url {url}/"));
    assert!(
        server.link("s01").starts_with(&format!("{url}/#"))
            && server.teachers_link.starts_with(&format!("{url}/#"))
    );

    let certificate = "-newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -keyout key.pem -out site.pem -subj /CN=localhost";
    lab.shell(&format!("openssl req -x509 {certificate} -addext subjectAltName=DNS:localhost")).succeeds();
    let manual = Lab::blocks_of("server.md", "nginx")[0].replace("8080", &port.to_string());
    let stripping =
        manual.replace("/arena/", "/stripped/").replace(&format!("{port};"), &format!("{port}/;"));
    let temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
        .map(|kind| format!("{kind}_temp_path tmp;"))
        .concat();
    lab.write(
        "nginx.conf",
        format!(
            "daemon off; master_process off; pid nginx.pid; events {{}} http {{ access_log access.log; {temporary} server {{ \
             listen 127.0.0.1:{outer} ssl; ssl_certificate site.pem; ssl_certificate_key key.pem; {manual} {stripping} }} }}"
        ),
    );
    let mut nginx = lab.program("/usr/sbin/nginx");
    let _nginx = Nginx(
        nginx
            .args(["-e", "error.log", "-c", "nginx.conf", "-p"])
            .arg(lab.path(""))
            .stderr(Stdio::null())
            .spawn()
            .unwrap(),
    );
    let shell =
        |script: &str| lab.shell(&format!("export CURL_CA_BUNDLE=site.pem no_proxy=localhost\n{script}"));
    let page =
        eventually(|| Some(shell(&format!("curl -sfL {url}"))).filter(|ran| ran.status == Some(0))).out;
    assert_has(&page, "src=\"class.js\"");

    lab.write("mine.c", sound(1) + &" ".repeat(2 << 20));
    for (who, base) in [("s01", url.clone()), ("s02", url.replace("/arena", "/stripped"))] {
        let token = server.token(who);
        assert_has(
            &shell(&format!("arena submit mine.c '{base}/#{token}'")).succeeds().out,
            "It is handed in.",
        );
        // A browser says where its page came from, and the proxy gives the server another host.
        let headers = format!("-H 'Origin: https://localhost:{outer}' -H 'Authorization: Bearer {token}'");
        shell(&format!("curl -sf {headers} -X PUT -d 1 {base}/api/draft && curl -sf {base}/editor.js"))
            .succeeds();
        assert!(["access.log", "error.log", "server.log"].iter().all(|log| !lab.read(log).contains(&token)));
    }
    assert_has(&lab.read("access.log"), "POST /arena/api/submissions");
}
