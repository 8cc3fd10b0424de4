//! `arena serve` as students and teachers use it without a browser: receipts, what counts, deadlines, links and the marks.

use std::os::unix::fs::PermissionsExt;

use jiff::Timestamp;
use serde_json::{Value, json};

use crate::support::class_server::{ClassServer, IN_C, TEACHER, in_c, sound};
use crate::support::server::Reply;
use crate::support::{
    Lab, assert_has, compile, eventually, free_port, items, names, number, reason, repository, standing,
};

const PAST: &str = "deadline = \"2020-01-01 12:00 UTC\"\n";

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

/// The ids of a student's versions that count.
fn counting(server: &ClassServer<'_>, who: &str) -> Vec<Value> {
    let me = server.get(who, "me");
    items(&me["versions"]).iter().filter(|own| own["counts"] == true).map(|own| own["id"].clone()).collect()
}

fn mark(server: &ClassServer<'_>, rubric: &str, plays: bool) -> Value {
    let request = json!({"rubric": rubric, "column": "Truel", "plays": plays}).to_string();
    assert_eq!(server.ask(TEACHER, "POST", "final", request).status, 202);
    server.wait_for(TEACHER, "final", |run| ["done", "failed"].contains(&text(&run["state"])))
}

#[test]
#[ignore = "needs Landlock"]
fn the_manuals_commands_take_a_class_from_curl_to_verified_marks() {
    let lab = Lab::new();
    let server = ClassServer::start(&lab, IN_C);
    let link = server.link("s01");
    let (url, token) = link.split_once("/#").unwrap();
    assert_eq!(url, format!("http://127.0.0.1:{}", server.port));
    assert!(token.len() >= 32 && token.bytes().all(|digit| digit.is_ascii_hexdigit()), "{token}");

    lab.write("mine.c", sound(1));
    let before = Timestamp::now().as_second();
    let sent = lab.shell(&format!(
        "curl -s -w %{{http_code}} -H 'Authorization: Bearer {token}' -F file=@mine.c {url}/api/submissions"
    ));
    let receipt: Value = serde_json::from_str(sent.out.strip_suffix("202").unwrap()).unwrap();
    assert_eq!(receipt["sha256"], lab.shell("sha256sum mine.c").out[..64]);
    let arrived: Timestamp = text(&receipt["arrived"]).parse().unwrap();
    assert!(
        (before..=Timestamp::now().as_second()).contains(&arrived.as_second())
            && text(&receipt["arrived"]).len() == 20
    );
    let first = server.verdict("s01", &receipt);
    assert_eq!([&first["status"], &first["message"]], ["accepted", "mine.c passes its check."]);

    // Neither a try nor a refused upload changes what plays.
    let playing = std::fs::read(lab.path("served/s01.so")).unwrap();
    let tried = server.upload("s01", "tries", "mine.c", sound(2)).json(202);
    assert!(text(&server.verdict("s01", &tried)["score"]["score"]).ends_with('%'));
    let broken = server.submit("s01", "mine.c", in_c("return nowhere;"));
    assert_eq!(server.details("s01", &broken)["marks"][0]["line"], 7);
    let crashing = server.submit("s01", "mine.c", in_c("return *(volatile int *)0;"));
    assert_has(text(&crashing["message"]), "fails its check");
    assert_eq!([&broken["status"], &crashing["status"]], ["refused"; 2]);
    assert_eq!(counting(&server, "s01"), [first["id"].clone()]);
    assert!(std::fs::read(lab.path("served/s01.so")).unwrap() == playing);

    let second = server.submit("s01", "mine.c", sound(3));
    assert_eq!(counting(&server, "s01"), [second["id"].clone()]);
    let again = server.ask("s01", "POST", &format!("versions/{}/again", text(&first["id"])), "").json(202);
    assert_eq!(server.verdict("s01", &again)["sha256"], first["sha256"]);
    assert_eq!(counting(&server, "s01"), [again["id"].clone()]);

    assert!(server.details("s01", &second)["score"].is_object());

    // The same through arena submit, with a project and with a file.
    let project =
        format!("arena new mine --lang c --author A && cd mine && arena submit '{}'", server.link("s02"));
    assert_has(&lab.shell(&project).succeeds().out, "It is handed in.");
    lab.write("a;b,c.c", in_c("return nowhere;"));
    let refused = lab.arena(&format!("submit 'a;b,c.c' '{}'", server.link("s03")));
    assert_has(&refused.out, "a-b-c.c doesn't build");
    assert_eq!(refused.status, Some(1));
    lab.arena(&format!("submit mine.c '{url}/#0123'")).fails(1, "This link isn't known here");
    lab.arena(&format!("submit mine.c {url}")).fails(2, "that link isn't whole");

    lab.write("rubric.toml", "plays = 4\nno-faults = 1");
    let commands = &Lab::blocks_of("server.md", "sh")[1];
    lab.shell(&format!("set -e\n{}", commands.replace("class --precision 0.1", "served"))).succeeds();
    assert_eq!(lab.columns("marks.csv", &["login", "Mark"])[..4], ["s01 5", "s02 5", "s03", "s04"]);
    assert_has(reason(&lab.read_json("lab/results.json"), "s03.c"), "doesn't build");
    let mode = |name| lab.path(name).metadata().unwrap().permissions().mode() & 0o7777;
    assert_eq!(
        ["served", "served/s01.so", "served/server/links.json", "links.csv"].map(mode),
        [0o700, 0o600, 0o600, 0o600]
    );
    assert!(!lab.read("server.log").contains(token) && !lab.read("lab/report.html").contains(token));
}

#[test]
#[ignore = "needs Landlock"]
fn an_extension_holds_on_the_server_and_in_every_command() {
    let lab = Lab::new();
    lab.write("roster.csv", "login,name,deadline\ns01,One,\ns02,Two,2999-01-01 UTC\ns03,Three,\n");
    let server = ClassServer::start(&lab, &format!("{IN_C}{PAST}"));
    assert_has(
        text(&server.upload("s01", "submissions", "a.c", sound(1)).json(403)["error"]),
        "2020-01-01 12:00:59 UTC",
    );
    assert_eq!(server.get("s01", "me")["deadline"], "2020-01-01T12:00:59Z");
    assert_eq!(server.upload("s01", "tries", "a.c", "x").status, 202);
    assert_eq!(server.submit("s02", "a.c", sound(2))["is_late"], false);

    let extend = |who: &str, until: Value| {
        server
            .ask(TEACHER, "POST", &format!("students/{who}/extension"), json!({"until": until}).to_string())
            .status
    };
    assert_eq!(extend("s01", "2019-01-01T00:00:00Z".into()), 400);
    assert_eq!(extend("s99", "2999-01-01T00:00:00Z".into()), 404);
    assert_eq!(extend("s01", "2999-01-01T00:00:00Z".into()), 204);
    assert_eq!(server.submit("s01", "a.c", sound(1))["status"], "accepted");

    lab.write("served/arena.toml", format!("{IN_C}{PAST}Late_Work = yes"));
    server.wait_for("s03", "me", |me| me["late_work"] == true);
    assert_eq!(server.submit("s03", "a.c", sound(3))["is_late"], true);
    // The ledger has the extensions, so they hold without the roster.
    let results = lab.json("--tournament served");
    assert!(names(&results).ends_with(&["s01", "s02"]), "{:?}", names(&results));
    assert_has(reason(&results, "s03+late.so"), "late: it arrived");

    assert_eq!([extend("s03", "2999-01-01T00:00:00Z".into()), extend("s01", Value::Null)], [204; 2]);
    let results = lab.json("--tournament served");
    assert!(names(&results).ends_with(&["s02", "s03"]), "{:?}", names(&results));
    assert_eq!(
        items(&results["left_out"]).iter().map(|out| text(&out["file"])).collect::<Vec<_>>(),
        ["s01+late.so"]
    );

    // This is a day and a half ago, so two days of lateness have begun.
    let until = Timestamp::now() - jiff::SignedDuration::from_hours(36);
    assert_eq!(extend("s01", until.to_string().into()), 204);
    let run = mark(&server, "plays = 10\nlate = \"10% a day\"", true);
    assert_eq!(
        items(&run["marks"]).iter().map(|own| number(&own["mark"])).collect::<Vec<_>>(),
        [8.0, 10.0, 10.0],
        "{run}"
    );
}

#[test]
#[ignore = "needs Landlock"]
fn the_teacher_sees_who_is_stuck_and_marks_the_class() {
    let lab = Lab::new();
    lab.write("roster.csv", "login,name\ns01,One\ns02,Two\ns03,Three\ns04,Four\n");
    let server = ClassServer::start(&lab, IN_C);
    server.submit("s01", "a.c", sound(1));
    let broken = server.submit("s02", "a.c", in_c("return nowhere;"));
    let class = server.get(TEACHER, "teacher");
    assert_eq!(
        items(&class["students"]).iter().map(|own| text(&own["state"])).collect::<Vec<_>>(),
        ["handed_in", "stuck", "nothing", "nothing"]
    );
    assert_has(text(&class["students"][1]["problem"]), "nowhere");
    assert_eq!(
        server.ask(TEACHER, "GET", &format!("versions/{}/file", text(&broken["id"])), "").body,
        in_c("return nowhere;")
    );

    let slip = json!({"rubric": "plais = 4", "plays": true}).to_string();
    assert_has(text(&server.ask(TEACHER, "POST", "final", slip).json(400)["error"]), "line 1");
    // The run waits for this one, which has only its receipt.
    server.upload("s03", "submissions", "a.c", sound(3)).json(202);
    let example = server.get(TEACHER, "final")["rubric"].clone();
    let run = mark(&server, text(&example), true);
    assert_eq!(
        (&run["state"], &run["total"], &run["is_outdated"]),
        (&"done".into(), &10.0.into(), &false.into()),
        "{run}"
    );
    mark(&server, "plays = 2,5", false);
    let sheet = server.ask(TEACHER, "GET", "final/sheet", "").body;
    assert_eq!(
        sheet.lines().collect::<Vec<_>>(),
        ["login,name,Truel", "s01,One,2.5", "s02,Two,", "s03,Three,2.5", "s04,Four,"]
    );
    assert_has(&server.ask(TEACHER, "GET", "final/report", "").body, "s03");
    lab.arena("verify served/server/results").succeeds();
    server.submit("s04", "a.c", sound(4));
    assert_eq!(server.get(TEACHER, "final")["is_outdated"], true);

    lab.write("served/arena.toml", "languages = c\ngames = 1000000000000");
    let endless = json!({"rubric": "plays = 1", "plays": true}).to_string();
    assert_eq!([0; 2].map(|_| server.ask(TEACHER, "POST", "final", &endless).status), [202, 409]);
    server.ask(TEACHER, "POST", "final/stop", "");
    assert_eq!(
        server.wait_for(TEACHER, "final", |run| run["state"] == "failed")["message"],
        "It was stopped."
    );
    assert_eq!(server.ask(TEACHER, "GET", "final/sheet", "").status, 404);
}

#[test]
#[ignore = "needs Landlock"]
fn links_follow_the_roster_and_a_leaked_one_is_replaced() {
    let lab = Lab::new();
    lab.write("roster.csv", "\u{feff}Login;Name\r\n S01@campus.example ;One\r\n\r\ns02;Two\r\n");
    let server = ClassServer::start(&lab, IN_C);
    assert_eq!(lab.columns("links.csv", &["login"]), ["s01", "s02"]);
    let status_of = |token: &str| {
        Reply::read(server.begin("GET", "/api/me", &format!("Authorization: bearer {token}\r\n"))).status
    };
    let (kept, leaked) = (server.submit("s01", "a.c", sound(1)), server.token("s01"));
    let new = server.ask(TEACHER, "POST", "students/s01/link", "").json(200);
    assert_eq!(new["link"], server.link("s01"));
    assert_eq!([&leaked, &server.token("s01")].map(|token| status_of(token)), [401, 200]);
    assert_eq!(counting(&server, "s01"), [kept["id"].clone()]);

    let token = server.token("s01");
    lab.write("roster.csv", "login\ns02\ns03\n");
    eventually(|| (lab.columns("links.csv", &["login"]) == ["s02", "s03"]).then_some(()));
    assert_eq!((status_of(&token), lab.path("served/s01.so").exists()), (401, false));
    lab.write("roster.csv", "nothing of use");
    let problems = server.wait_for(TEACHER, "teacher", |class| !items(&class["problems"]).is_empty());
    assert_has(text(&problems["problems"][0]), "The earlier settings and roster still hold");
    assert_eq!(status_of(&server.token("s03")), 200);
    lab.write("roster.csv", "login\ns01\n");
    eventually(|| lab.path("served/s01.so").exists().then_some(()));
    assert_eq!(status_of(&token), 200);
}

#[test]
#[ignore = "needs Landlock"]
fn the_board_has_aliases_or_names_or_is_hidden() {
    let lab = Lab::new();
    let server = ClassServer::start(&lab, IN_C);
    for (number, who) in ["s01", "s02", "s03"].iter().enumerate() {
        server.submit(who, "secret-name.c", sound(number));
    }
    let me = server.wait_for("s01", "me", |me| me["place"]["of"] == 3 && me["place"]["is_settled"] == true);
    let board = |who| server.ask(who, "GET", "board", "");
    let seen = board("s02").body;
    assert_has(&seen, text(&me["board_name"]));
    assert!(
        ["s01", "Student", "secret-name", "declared author"].iter().all(|word| !seen.contains(word)),
        "{seen}"
    );
    assert_has(&board(TEACHER).body, "Student 1");

    lab.write("served/arena.toml", format!("{IN_C}leaderboard = Names"));
    eventually(|| server.ask(TEACHER, "GET", "board?public", "").body.contains("Student 1").then_some(()));
    assert_has(&board("s02").body, "Student 1");
    lab.write("served/arena.toml", format!("{IN_C}leaderboard = hidden"));
    assert_eq!(server.wait_for("s01", "me", |me| me["board_name"].is_null())["place"], Value::Null);
    assert_eq!([board("s02").status, board(TEACHER).status], [403, 200]);
    let tried = server.verdict("s04", &server.upload("s04", "tries", "a.c", sound(4)).json(202));
    assert!(tried["score"]["score"].is_string() && tried["score"]["place"].is_null(), "{tried}");
    // Nor does an earlier score still tell of the class.
    let earlier = &server.get("s03", "me")["versions"][0]["score"];
    assert!(["place", "of", "best", "worst"].iter().all(|key| earlier[key].is_null()), "{earlier}");
    for told in [earlier, &tried["score"]].iter().flat_map(|score| items(&score["opponents"])) {
        assert!(
            ["the built-in", "a practice opponent"].iter().any(|kind| text(told).contains(kind)),
            "{told}"
        );
    }
}

#[test]
#[ignore = "needs Landlock"]
fn a_try_in_a_large_class_is_placed_where_a_tournament_puts_it() {
    let lab = Lab::new();
    let server = ClassServer::start(&lab, "languages = c\ngames = 400000");
    // The more often one aims at the weaker opponent, the worse it does.
    let careless = |share: f64| {
        let target = format!("arena_random(rng) < {share} ? worst : best");
        std::fs::read(compile::shooter("A", &target)).unwrap()
    };
    let receipts: Vec<_> =
        (1..=11).map(|own| (format!("s{own:02}"), careless(f64::from(own - 1) / 10.0))).collect();
    for (who, plugin) in receipts {
        server.upload(&who, "submissions", "a.so", plugin).json(202);
    }
    server.wait_for("s01", "me", |me| me["place"]["of"] == 11 && me["place"]["is_settled"] == true);
    let score =
        server.verdict("s12", &server.upload("s12", "tries", "a.so", careless(0.25)).json(202))["score"]
            .clone();
    assert_has(text(&score["note"]), "from games against 8 classmates");
    // A busy machine may play too few games for an opponent to stand out.
    let board = server.ask("s12", "GET", "board", "").body;
    for told in items(&score["opponents"]) {
        let name = text(told).split_once(" against ").unwrap().1.split(':').next().unwrap();
        assert_has(&board, &format!("data-key=\"{name}\""));
    }

    lab.write("class/mine.so", careless(0.25));
    let results = lab.json("--tournament served class/mine.so --games 1500000");
    let place = 1 + items(&results["standings"]).iter().position(|own| own["name"] == "mine").unwrap();
    let [estimate, margin] =
        ["score", "margin"].map(|key| text(&score[key]).trim_matches(['%', '±']).parse::<f64>().unwrap());
    // Twice a 95% margin fails by luck in one run of many thousands.
    assert!(
        (estimate - 100.0 * number(&standing(&results, "mine")["score"])).abs() < 2.0 * margin + 0.3,
        "{score} {results}"
    );
    assert!(
        (number(&score["place"]) - place as f64).abs() <= 3.0 && score["of"] == 12,
        "{score}, and it is at {place}"
    );
}

#[test]
#[ignore = "needs Landlock"]
fn a_teachers_own_game_is_served_from_the_flags() {
    let lab = Lab::new();
    let dilemma = repository().join("strategies/dilemma");
    let flags = format!(
        "--game {:?} --set noise=0.1 --languages Python --deadline '2999-03-01 17:00' --late-work",
        dilemma.join("rules.py")
    );
    let server = ClassServer::with_flags(&lab, free_port(), &flags);
    let class = server.get("s01", "class");
    assert_eq!((&class["game"]["kind"], items(&class["languages"]).len()), (&"custom".into(), 1));
    assert_has(text(&class["rules"]), "0.1");
    let (name, starter) = server.starter("s01", "python");
    assert_eq!(server.submit("s01", &name, starter)["status"], "accepted");
    assert_has(text(&server.submit("s02", "a.c", sound(1))["message"]), "which this class doesn't take");
    assert_has(
        text(&server.submit("s02", "a.so", std::fs::read(compile::shipped("hero")).unwrap())["message"]),
        "written in rust",
    );
    assert_has(
        text(&server.submit("s02", "rules.py", std::fs::read(dilemma.join("rules.py")).unwrap())["message"]),
        "no strategy",
    );
    server.wait_for("s01", "me", |me| me["place"].is_object() && me["late_work"] == true);

    // The same command starts it again without a word, and another says that the file holds.
    let server = server.restart(|| ());
    assert!(!lab.read("server.log").contains("warning"), "{}", lab.read("server.log"));
    drop(server);
    let _server = ClassServer::with_flags(&lab, free_port(), "--leaderboard names");
    assert_has(&lab.read("server.log"), "to have leaderboard = \"names\", write that into it");
}

#[test]
#[ignore = "needs Landlock"]
fn a_mistake_at_the_start_is_named_and_changes_nothing() {
    let lab = Lab::new();
    lab.write("roster.csv", "login\ns01\n");
    lab.write("home/thesis.tex", "");
    lab.write("tools/bin/x", "");
    let serve = |arguments: &str| {
        lab.shell(&format!("PATH=$PWD/tools/bin:$PATH timeout 60 arena serve --port 0 {arguments}"))
    };
    for (arguments, status, expected) in [
        ("new --roster none.csv", 1, "none.csv can't be read"),
        ("new --roster roster.csv --links roster.csv", 1, "is no list of links"),
        ("new --roster roster.csv --links none/links.csv", 1, "can't write none/links.csv"),
        ("new --roster roster.csv --url example.org", 2, "write it as in https://"),
        ("new --roster roster.csv --languages pyton", 2, "did you mean python?"),
        ("new --roster roster.csv --leaderboard secret", 2, "use names, aliases or hidden"),
        ("home --roster roster.csv", 1, "holds thesis.tex"),
        ("tools/lib/class --roster roster.csv", 1, "which students' code may read"),
    ] {
        serve(arguments).fails(status, expected);
    }
    assert!(!lab.path("new").exists() && !lab.path("home/server").exists());
    let _server = ClassServer::start(&lab, IN_C);
    serve("served --roster roster.csv").fails(1, "another arena serves served already");
}
